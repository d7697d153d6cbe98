//! Changes as lines, within a budget that goes to what is new.

use std::collections::{HashMap, HashSet};

use bridge_protocol::{
    Line,
    text::{excerpt, shorten},
};

use super::{Change, Kind, LONGEST_ADDED};
use crate::page::{
    brief::{self, List},
    line,
    refs::{Anchor, Namer},
    tree::{BAR, Flags, Node, options_text},
    view::OVERLAY_BUTTONS,
};

const REMOVALS_SHOWN: usize = 3;
const CONTEXT: usize = 25;
/// What the lines that count the rest may take.
const RESERVE: usize = 70;

#[derive(Debug, Clone, Copy, Default)]
pub struct Plan {
    pub budget: Option<usize>,
    /// Repeated rows are one line each.
    pub is_brief: bool,
    /// Controls go by their names, so one that reads the same as before is no news.
    pub is_terse: bool,
}

/// Most wanted first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    OverlayButton,
    Overlay,
    Alert,
    Changed,
    InView,
    Elsewhere,
    Replaced,
    Removed,
}

impl Change<'_> {
    /// Of a long list that changed, only the options that went or came. If they were merely sorted, all come.
    fn telling_options(&self) -> Option<String> {
        let other = self.old.filter(|other| other.is_long_list() && self.node.is_long_list())?;
        let [mine, others] = [self.node, other].map(|list| list.options().collect::<HashSet<_>>());
        let differing: Vec<_> = self.node.options().filter(|option| !others.contains(option)).collect();
        (mine != others || self.kind == Kind::Removed).then(|| options_text(&differing))
    }

    /// Of a text too long to show whole, what follows shortly before the first difference.
    fn telling_tail(&self) -> Option<String> {
        let (mine, other) = (&self.node.name, &self.old?.name);
        let is_long = self.node.is_text() && mine != other && mine.len().max(other.len()) > LONGEST_ADDED;
        let alike = mine.chars().zip(other.chars()).take_while(|(mine, other)| mine == other).count();
        (is_long && alike > CONTEXT).then(|| std::iter::once('…').chain(mine.chars().skip(alike - CONTEXT)).collect())
    }

    /// Plain cells share a line where their row came with them.
    fn continues(&self, before: &Self) -> bool {
        self.depth > 0 && (self.depth, self.kind) == (before.depth, before.kind) && self.node.joins(before.node)
    }

    /// Whether another line says it, or it says nothing that this agent needs.
    fn is_needless(&self, namer: &Namer, Plan { is_brief, is_terse, .. }: Plan) -> bool {
        let has_lost_ref = |old: &Node| {
            (old.is_control() || old.is_row()) && namer.known(old.key).is_some() && namer.current(old.key) == old.key
        };
        let count = if self.is_whole { usize::MAX } else { 1 };
        let is_unknown =
            self.kind == Kind::Replaced && !self.old.into_iter().flat_map(Node::all).take(count).any(has_lost_ref);
        // What was inside a removed line went with it, and the options of a long list are in the list.
        let is_implied = self.depth > 0 && (self.kind == Kind::Removed || self.node.is_long_list());
        let is_label = is_brief && self.old.is_none() && brief::is_said_beside(self.siblings, self.place);
        let is_nameless = || !self.node.is_control() && self.node.all().all(|node| node.words().is_empty());
        let is_no_news = is_terse && (self.kind == Kind::Replaced || (self.kind == Kind::Removed && is_nameless()));
        is_unknown
            || is_implied
            || is_label
            || is_no_news
            || self.telling_options().is_some_and(|options| options.is_empty())
    }

    /// `outer` is the rank of the line that it came inside of.
    fn rank(&self, outer: Option<Rank>) -> Rank {
        match self.kind {
            // A text that changed in place is a line that goes and one that comes.
            Kind::Removed if self.old.is_some() => Rank::Changed,
            Kind::Removed => Rank::Removed,
            Kind::Replaced => Rank::Replaced,
            _ if self.node.is_overlay() || outer == Some(Rank::Overlay) => Rank::Overlay,
            _ if self.node.is_announcement() || outer == Some(Rank::Alert) => Rank::Alert,
            Kind::Changed => Rank::Changed,
            Kind::Added if self.old.is_some() => Rank::Changed,
            _ if self.node.flags.contains(Flags::IN_VIEW) => Rank::InView,
            _ => Rank::Elsewhere,
        }
    }

    /// The lines for its node, as `shown` has it: one, or more for a row.
    fn lines(&self, shown: &Node, number: &mut dyn FnMut(&Node) -> Option<u32>) -> Vec<Line> {
        let (sign, state, longest) = match self.kind {
            Kind::Added => ('+', None, LONGEST_ADDED),
            Kind::Removed => ('-', None, 60),
            Kind::Changed => ('~', None, LONGEST_ADDED),
            Kind::Moved => ('~', (self.depth == 0).then_some("moved"), LONGEST_ADDED),
            Kind::Replaced => ('~', Some("replaced"), 200),
        };
        let mut lines = vec![line::of(shown, self.depth, number(shown))];
        if self.is_whole && self.kind != Kind::Removed {
            push_inner(&shown.children, self.depth + 1, number, &mut lines);
        }
        let first = &mut lines[0];
        let name = self.telling_options().or_else(|| self.telling_tail());
        let name =
            name.unwrap_or_else(|| if self.kind == Kind::Removed { shown.label() } else { shown.shown_name() }.into());
        first.name = shorten(&name, longest).into_owned();
        first.states.extend(state.map(str::to_owned));
        if self.kind == Kind::Moved && self.depth == 0 && self.node.is_row() {
            let title = self.siblings[..self.place].iter().rfind(|node| !node.is_row() && !node.name.is_empty());
            first.note = first.note.take().or(title.map(|title| format!("under {}", excerpt(&title.name, 60))));
        }
        lines.iter_mut().for_each(|line| line.change = Some(sign));
        lines
    }
}

fn push_inner(nodes: &[Node], depth: usize, number: &mut dyn FnMut(&Node) -> Option<u32>, lines: &mut Vec<Line>) {
    for run in nodes.chunk_by(|before, node| node.joins(before)).filter(|run| !run[0].is_long_list()) {
        let name = run.iter().map(Node::shown_name).collect::<Vec<_>>().join(BAR);
        lines.push(Line { name, ..line::of(&run[0], depth, number(&run[0])) });
        push_inner(&run[0].children, depth + 1, number, lines);
    }
}

/// A change that is worth a line.
struct Item<'a> {
    change: &'a Change<'a>,
    /// The item that it came inside of.
    outer: Option<usize>,
    rank: Rank,
    /// Set once it is chosen.
    shown: Option<std::borrow::Cow<'a, Node>>,
}

fn items_of<'a>(changes: &'a [Change<'a>], plan: Plan, namer: &Namer) -> Vec<Item<'a>> {
    let (mut items, mut open) = (Vec::<Item>::new(), Vec::<usize>::new());
    // A control of a dialog that has taken another's place is news, even if that had one like it.
    let is_title = |node: &Node| node.role == "heading" && node.is_overlay();
    let is_other_layer = changes.iter().any(|change| change.kind == Kind::Added && is_title(change.node));
    let is_inherited = |change: &Change| is_other_layer && change.kind == Kind::Replaced && change.node.is_overlay();
    for change in changes.iter().filter(|change| is_inherited(change) || !change.is_needless(namer, plan)) {
        if change.kind != Kind::Removed {
            open.truncate(change.depth);
        }
        let outer = open.last().copied().filter(|_| change.depth > 0);
        open.extend((change.kind != Kind::Removed).then_some(items.len()));
        items.push(Item { change, outer, rank: change.rank(outer.map(|at| items[at].rank)), shown: None });
    }
    let mut overlay: Vec<_> = items.iter_mut().filter(|item| item.rank == Rank::Overlay).collect();
    overlay.iter_mut().take(1).for_each(|first| first.rank = Rank::OverlayButton);
    let buttons = overlay.into_iter().rev().filter(|item| item.change.node.role == "button");
    buttons.take(OVERLAY_BUTTONS).for_each(|button| button.rank = Rank::OverlayButton);
    items
}

/// Gives the items that fit their form, in the order of their ranks.
fn choose<'a>(items: &mut [Item<'a>], plan: Plan, widest: u32) {
    let mut order: Vec<_> = (0..items.len()).collect();
    // Of what went, a row or a heading says more than a loose text.
    let is_telling = |node: &Node| node.has_ref() || node.role == "heading";
    order.sort_by_key(|&at| (items[at].rank, items[at].rank == Rank::Removed && !is_telling(items[at].change.node)));
    let removals = items.iter().filter(|item| item.rank == Rank::Removed).count();
    if plan.budget.is_some() && removals > REMOVALS_SHOWN {
        order.truncate(items.len() - removals + 1);
    }
    // A name still reaches these, and the cut's ref gives their new refs.
    if plan.is_brief && items.iter().filter(|item| item.rank == Rank::Replaced).count() > REMOVALS_SHOWN {
        order.retain(|&at| items[at].rank != Rank::Replaced);
    }
    let mut allowance = plan.budget.unwrap_or(usize::MAX).saturating_sub(RESERVE);
    let mut lists = HashMap::new();
    for at in order {
        let unshown =
            std::iter::successors(Some(at), |&at| items[at].outer).take_while(|&at| items[at].shown.is_none());
        let mut forms = Vec::new();
        for at in unshown {
            let &Change { kind, node, old, siblings, is_whole, .. } = items[at].change;
            let mut form = std::borrow::Cow::Borrowed(node);
            if is_whole && plan.is_brief && kind != Kind::Removed {
                let list = lists.entry(siblings.as_ptr()).or_insert_with(|| List::of(siblings));
                if let Some(old) = old {
                    list.learn(old);
                }
                form = std::borrow::Cow::Owned(list.shorten(node, old));
            }
            forms.push((at, form));
        }
        let cost = |(at, form): &(usize, std::borrow::Cow<Node>)| {
            line::join(&items[*at].change.lines(form, &mut |node| node.has_ref().then_some(widest))).len() + 1
        };
        let Some(left) = allowance.checked_sub(forms.iter().map(cost).sum()) else { return };
        allowance = left;
        forms.into_iter().for_each(|(at, form)| items[at].shown = Some(form));
    }
}

/// The lines that fit, and the changes that were cut. An overlay comes first, and removals last.
pub fn render<'a>(changes: &'a [Change<'a>], plan: Plan, namer: &mut Namer) -> (Vec<Line>, Vec<&'a Change<'a>>) {
    let mut items = items_of(changes, plan, namer);
    choose(&mut items, plan, namer.widest(plan.budget.unwrap_or(0) / 4));
    let place = |item: &Item| {
        let outermost = std::iter::successors(Some(item), |item| item.outer.map(|at| &items[at])).last();
        (outermost.is_some_and(|outermost| outermost.rank > Rank::Overlay), item.rank == Rank::Removed)
    };
    let mut shown: Vec<_> = items.iter().filter_map(|item| Some((item, item.shown.as_deref()?))).collect();
    shown.sort_by_key(|(item, _)| place(item));
    let (mut lines, mut last) = (Vec::<Line>::new(), None::<&Change>);
    for (&Item { change, .. }, node) in shown {
        let is_next_cell = last.replace(change).is_some_and(|before| change.continues(before));
        match lines.last_mut().filter(|_| is_next_cell) {
            Some(line) => line.name.extend([BAR, &node.name]),
            None if change.kind == Kind::Removed => lines.extend(change.lines(node, &mut |node| namer.known(node.key))),
            None => lines.extend(
                change.lines(node, &mut |node| node.has_ref().then(|| namer.show(Anchor::Node(node.key), node))),
            ),
        }
    }
    let unshown = items.iter().filter(|item| item.shown.is_none()).map(|item| item.change);
    let (gone, cut): (Vec<_>, Vec<_>) = unshown.partition(|change| change.kind == Kind::Removed);
    if !gone.is_empty() {
        lines.push(Line { change: Some('-'), ..line::cut(0, None, gone.len()) });
    }
    if let Some(first) = cut.first() {
        let number = namer.show_cut(first.node, 0, cut.iter().map(|change| change.node.key).collect());
        lines.push(Line { change: Some('+'), ..line::cut(0, Some(number), cut.len()) });
    }
    (lines, cut)
}
