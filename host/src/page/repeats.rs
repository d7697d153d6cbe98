//! Which lines of a page an agent has already been shown, so that a terse view need not repeat them.

use std::{collections::HashSet, sync::Arc};

use bridge_protocol::Line;

use super::{
    Page,
    blocks::hash,
    brief,
    diff::{Change, Kind},
    line,
    tree::{self, Flags, Key, Node},
};

const MOST_LINES: usize = 10_000;
const MOST_PAGES: usize = 4;
const LARGEST_PAGE: usize = 5000;

/// What a line says at an address, less its ref and its depth.
fn wording(line: &Line, url: &str) -> u64 {
    let states: Vec<_> =
        line.states.iter().filter(|state| !matches!(state.as_str(), "focused" | "scrollable")).collect();
    hash((url, &line.role, &line.name, &line.value, line.secret, &line.hint, states))
}

#[derive(Default)]
pub struct Shown {
    lines: HashSet<u64>,
    /// The pages that the agent has left, each as it knew it last.
    left: Vec<Arc<Page>>,
}

impl Shown {
    pub fn note(&mut self, lines: &[Line], url: &str) {
        if self.lines.len() > MOST_LINES {
            self.lines.clear();
        }
        self.lines.extend(lines.iter().filter(|line| line.change != Some('-')).map(|line| wording(line, url)));
    }

    pub fn leave(&mut self, page: Arc<Page>) {
        self.left.retain(|left| left.url != page.url);
        if !self.is_empty() && page.all().nth(LARGEST_PAGE).is_none() {
            self.left.insert(0, page);
            self.left.truncate(MOST_PAGES);
        }
    }

    pub fn left_at(&self, url: &str) -> Option<Arc<Page>> {
        self.left.iter().find(|left| left.url == url).cloned()
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// The lines that were shown and have not changed since. The others count as shown no longer, as a view may cut them.
    /// There are no `changes` if the page is not known from before.
    pub fn take_stock(&mut self, now: &Page, changes: Option<&[Change]>) -> HashSet<Key> {
        let nodes = brief::of(&now.nodes);
        let said = |node: &Node| wording(&line::of(node, 0, None), &now.url);
        let is_news = changes.and_then(news_in);
        for node in tree::descend(&nodes).filter(|node| is_news.as_ref().is_none_or(|is_news| is_news(node))) {
            self.lines.remove(&said(node));
        }
        // A heading tells where the agent is, and an overlay that is not shown has gone.
        let is_repeated =
            |node: &&Node| node.role != "heading" && !node.is_overlay() && self.lines.contains(&said(node));
        tree::descend(&nodes).filter(is_repeated).map(|node| node.key).collect()
    }
}

/// A test for the lines that tell of changes: those that differ, all rows if any does, and those beside one that went.
/// `None` if one went that had none beside it.
fn news_in(changes: &[Change]) -> Option<impl Fn(&Node) -> bool + use<>> {
    let news = || changes.iter().filter(|change| change.kind != Kind::Replaced);
    let changed: HashSet<_> = news().flat_map(Change::nodes).map(|node| node.key).collect();
    let has_new_rows = news().any(|change| change.node.is_row());
    let name_of = |node: &Node| hash((&node.role, &node.name));
    let mut beside = HashSet::new();
    let is_gap = |change: &&Change| change.kind == Kind::Removed && change.depth == 0 && change.old.is_none();
    for gap in news().filter(is_gap).filter(|gap| !gap.node.flags.contains(Flags::FLOATS)) {
        if gap.siblings.iter().all(|node| changed.contains(&node.key)) {
            return None;
        }
        beside.extend(gap.siblings.iter().take(gap.place + 2).skip(gap.place.saturating_sub(1)).map(name_of));
    }
    Some(move |node: &Node| {
        changed.contains(&node.key) || (has_new_rows && node.is_row()) || beside.contains(&name_of(node))
    })
}
