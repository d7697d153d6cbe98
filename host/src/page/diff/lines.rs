//! Changes as lines, within a budget.

use std::collections::HashSet;

use bridge_protocol::{Line, text::shorten};

use super::{Change, Kind, LONGEST_ADDED};
use crate::page::{
    line,
    refs::{Anchor, Namer},
    tree::{Node, options_text},
};

const REMOVALS_SHOWN: usize = 8;
const CONTEXT: usize = 25;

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

    fn line(&self, number: Option<u32>) -> Line {
        let mut line = line::of(self.node, self.depth, number);
        let (sign, state, longest) = match self.kind {
            Kind::Added => ('+', None, LONGEST_ADDED),
            Kind::Removed => ('-', None, 60),
            Kind::Changed => ('~', None, 200),
            Kind::Moved => ('~', (self.depth == 0).then_some("moved"), 200),
            Kind::Replaced => ('~', Some("replaced"), 200),
        };
        line.change = Some(sign);
        line.name =
            shorten(&self.telling_options().or_else(|| self.telling_tail()).unwrap_or(line.name), longest).into_owned();
        line.states.extend(state.map(str::to_owned));
        line
    }
}

/// The lines that fit, and how many of the changes they stand for.
pub fn render(changes: &[Change], budget: Option<usize>, namer: &mut Namer) -> (Vec<Line>, usize) {
    let mut allowance = budget.unwrap_or(usize::MAX).saturating_sub(100);
    let widest = namer.widest(changes.len());
    let (mut lines, mut removals, mut skipped) = (Vec::<Line>::new(), 0, 0);
    let mut cut: Option<(&Node, usize)> = None;
    let mut shown: Option<&Change> = None;
    let mut told = changes.len();
    for (at, change) in changes.iter().enumerate() {
        let is_removal = change.kind == Kind::Removed;
        let is_unknown = change.kind == Kind::Replaced && change.old.is_none_or(|old| namer.known(old.key).is_none());
        // What was inside a removed line went with it, and the options of a long list are in the list.
        let is_implied = change.depth > 0 && (is_removal || change.node.is_long_list());
        if is_unknown || is_implied || change.telling_options().is_some_and(|options| options.is_empty()) {
            continue;
        }
        removals += usize::from(is_removal);
        let cost = line::text(&change.line(change.node.has_ref().then_some(widest))).len() + 1;
        if is_removal && (cost > allowance || cut.is_some() || (budget.is_some() && removals > REMOVALS_SHOWN)) {
            skipped += 1;
        } else if cost > allowance || cut.is_some() {
            told = told.min(at);
            cut.get_or_insert((change.node, 0)).1 += 1;
        } else {
            allowance -= cost;
            let number = if is_removal {
                namer.known(change.node.key)
            } else {
                change.node.has_ref().then(|| namer.show(Anchor::Node(change.node.key), change.node))
            };
            let is_next_cell = shown.replace(change).is_some_and(|before| change.continues(before));
            match lines.last_mut().filter(|_| is_next_cell) {
                Some(last) => last.name.extend([&*change.node.bars(), &change.node.name]),
                None => lines.push(change.line(number)),
            }
        }
    }
    if skipped > 0 {
        lines.push(Line { change: Some('-'), ..line::cut(0, None, skipped) });
    }
    if let Some((first, count)) = cut {
        lines.push(Line {
            change: Some('+'),
            ..line::cut(0, Some(namer.show(Anchor::Rest(first.key, 0), first)), count)
        });
    }
    (lines, told)
}
