//! Which lines of a page an agent has already been shown, so that a terse view need not repeat them.

use std::{collections::HashSet, sync::Arc};

use bridge_protocol::Line;

use super::{
    Page,
    blocks::hash,
    brief,
    diff::{Change, Kind},
    line,
    tree::{self, Key, Node},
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
        if !self.lines.is_empty() && page.all().nth(LARGEST_PAGE).is_none() {
            self.left.insert(0, page);
            self.left.truncate(MOST_PAGES);
        }
    }

    pub fn left_at(&self, url: &str) -> Option<Arc<Page>> {
        self.left.iter().find(|left| left.url == url).cloned()
    }

    /// The lines that were shown and have not changed since. Headings stay, since they tell where the agent is,
    /// and so does all beside a line that went, or in a list that changed, since "as before" would hide that.
    pub fn repeated(&self, now: &Page, changes: &[Change]) -> HashSet<Key> {
        let news = || changes.iter().filter(|change| change.kind != Kind::Replaced);
        let changed: HashSet<_> = news().flat_map(Change::nodes).map(|node| node.key).collect();
        let has_new_rows = news().any(|change| change.node.is_row());
        let gaps =
            news().filter(|change| change.kind == Kind::Removed && change.depth == 0 && !change.node.is_overlay());
        let beside = gaps.flat_map(|gap| gap.siblings.iter().skip(gap.place.saturating_sub(1)).take(3));
        let beside: HashSet<_> = beside.map(|node| hash((&node.role, &node.name))).collect();
        let is_repeated = |node: &&Node| {
            let is_context = node.role == "heading"
                || (has_new_rows && node.is_row())
                || beside.contains(&hash((&node.role, &node.name)));
            !is_context
                && !changed.contains(&node.key)
                && self.lines.contains(&wording(&line::of(node, 0, None), &now.url))
        };
        tree::descend(&brief::of(&now.nodes)).filter(is_repeated).map(|node| node.key).collect()
    }
}
