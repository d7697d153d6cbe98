//! What changed between two readings.

use std::{
    collections::{HashMap, HashSet},
    hash::{DefaultHasher, Hash, Hasher},
    time::{Duration, Instant},
};

use bridge_protocol::{Line, text::shorten};
use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};

use super::{
    line,
    refs::{Anchor, Namer},
    tree::{Key, Node, options_text},
};

/// Past this, the comparison settles for a longer diff.
const PATIENCE: Duration = Duration::from_millis(300);
const REMOVALS_SHOWN: usize = 8;
const LONGEST_ADDED: usize = 1000;
const CONTEXT: usize = 25;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Added,
    Removed,
    Changed,
    Moved,
    /// A new element that reads the same: no change to a person, but its ref is new.
    Replaced,
}

#[derive(Debug, Clone)]
pub struct Change<'a> {
    pub kind: Kind,
    pub node: &'a Node,
    pub old: Option<&'a Node>,
    /// How many of its ancestors were added or removed with it.
    pub depth: usize,
    /// Only numbers differ from a line that went or came: the way clocks and counters change.
    pub is_numeric: bool,
}

struct Entry<'a> {
    node: &'a Node,
    parent: Option<usize>,
    content: u64,
}

fn flatten<'a>(nodes: &'a [Node], parent: Option<usize>, entries: &mut Vec<Entry<'a>>) {
    for node in nodes {
        entries.push(Entry { node, parent, content: fingerprint(node, |text| text.into()) });
        flatten(&node.children, Some(entries.len() - 1), entries);
    }
}

/// Focus, and whether a pane overflows, are not content.
fn fingerprint(node: &Node, normal: impl Fn(&str) -> std::borrow::Cow<str>) -> u64 {
    let details = node.details();
    let mut hasher = DefaultHasher::new();
    (&node.role, normal(&node.name), details.value.as_deref().map(&normal), details.secret, &details.note)
        .hash(&mut hasher);
    details
        .states
        .iter()
        .filter(|state| !matches!(state.as_str(), "focused" | "scrollable"))
        .for_each(|state| state.hash(&mut hasher));
    hasher.finish()
}

fn without_numbers(node: &Node) -> u64 {
    fingerprint(node, |text| text.chars().filter(|c| !c.is_numeric() && !".,".contains(*c)).collect::<String>().into())
}

/// A node that is in both readings is matched by identity, any other by what it says.
#[derive(PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Token {
    Same(Key),
    Content(u64),
}

pub fn between<'a>(before: &'a [Node], after: &'a [Node]) -> Vec<Change<'a>> {
    let (mut old, mut new) = (Vec::new(), Vec::new());
    flatten(before, None, &mut old);
    flatten(after, None, &mut new);
    let index = |entries: &[Entry]| {
        entries.iter().enumerate().map(|(at, entry)| (entry.node.key, at)).collect::<HashMap<_, _>>()
    };
    let (old_at, new_at) = (index(&old), index(&new));
    let tokens = |entries: &[Entry], other: &HashMap<Key, usize>| -> Vec<Token> {
        entries
            .iter()
            .map(|entry| {
                if other.contains_key(&entry.node.key) {
                    Token::Same(entry.node.key)
                } else {
                    Token::Content(entry.content)
                }
            })
            .collect()
    };
    let operations = capture_diff_slices_deadline(
        Algorithm::Myers,
        &tokens(&old, &new_at),
        &tokens(&new, &old_at),
        Some(Instant::now() + PATIENCE),
    );

    let mut changes = Vec::new();
    let (mut old_depths, mut new_depths) = (HashMap::new(), HashMap::new());
    let nest = |depths: &mut HashMap<usize, usize>, entries: &[Entry], at: usize| {
        let depth = entries[at].parent.and_then(|parent| depths.get(&parent)).map_or(0, |depth| depth + 1);
        depths.insert(at, depth);
        depth
    };
    // A node can keep its place in the order and still go from one container to another.
    let is_rehomed = |was: &Entry, is: &Entry| {
        let (from, to) = (was.parent.map(|at| old[at].node.key), is.parent.map(|at| new[at].node.key));
        was.node.key == is.node.key
            && from != to
            && from.is_none_or(|key| new_at.contains_key(&key))
            && to.is_none_or(|key| old_at.contains_key(&key))
    };
    for operation in operations {
        if let DiffOp::Equal { old_index, new_index, len } = operation {
            for (was, is) in old[old_index..].iter().zip(&new[new_index..]).take(len) {
                if was.content != is.content {
                    changes.extend(altered(was.node, is.node));
                } else if is_rehomed(was, is) || (was.node.key != is.node.key && is.node.has_ref()) {
                    changes.push(Change {
                        kind: if was.node.key == is.node.key { Kind::Moved } else { Kind::Replaced },
                        node: is.node,
                        old: Some(was.node),
                        depth: 0,
                        is_numeric: false,
                    });
                }
            }
            continue;
        }
        for at in operation.old_range().filter(|&at| !new_at.contains_key(&old[at].node.key)) {
            changes.push(Change {
                kind: Kind::Removed,
                node: old[at].node,
                old: None,
                depth: nest(&mut old_depths, &old, at),
                is_numeric: false,
            });
        }
        for at in operation.new_range() {
            let was = old_at.get(&new[at].node.key).map(|&at| old[at].node);
            let kind = if was.is_some() { Kind::Moved } else { Kind::Added };
            changes.push(Change {
                kind,
                node: new[at].node,
                old: was,
                depth: nest(&mut new_depths, &new, at),
                is_numeric: false,
            });
        }
    }
    pair_long_texts(&mut changes);
    mark_numeric(&mut changes);
    changes
}

/// Without a ref, a changed line could not be told from a new one, so it goes and comes.
fn altered<'a>(was: &'a Node, is: &'a Node) -> Vec<Change<'a>> {
    let change = |kind, node, old| Change { kind, node, old, depth: 0, is_numeric: false };
    if is.has_ref() {
        vec![change(Kind::Changed, is, Some(was))]
    } else {
        vec![change(Kind::Removed, was, Some(is)), change(Kind::Added, is, Some(was))]
    }
}

/// A long list or text that was drawn anew goes and comes, but may differ in little.
fn pair_long_texts(changes: &mut [Change]) {
    for at in 1..changes.len() {
        let is_long = |&Change { kind, node, depth, .. }: &Change, wanted| {
            kind == wanted && depth == 0 && (node.is_long_list() || (node.is_text() && node.name.len() > LONGEST_ADDED))
        };
        if is_long(&changes[at - 1], Kind::Removed) && is_long(&changes[at], Kind::Added) {
            (changes[at - 1].old, changes[at].old) = (Some(changes[at].node), Some(changes[at - 1].node));
        }
    }
}

fn mark_numeric(changes: &mut [Change]) {
    let shapes = |kind| {
        changes
            .iter()
            .filter(|change| change.kind == kind)
            .map(|change| without_numbers(change.node))
            .collect::<HashSet<_>>()
    };
    let (gone, come) = (shapes(Kind::Removed), shapes(Kind::Added));
    for change in changes {
        let shape = without_numbers(change.node);
        let is_bare_number = change.node.is_text()
            && !change.node.name.contains(char::is_alphabetic)
            && change.node.name.contains(char::is_numeric);
        change.is_numeric = match change.kind {
            Kind::Added => is_bare_number || (gone.contains(&shape) && change.node.name.contains(char::is_numeric)),
            Kind::Removed => is_bare_number || (come.contains(&shape) && change.node.name.contains(char::is_numeric)),
            Kind::Changed => change.old.is_some_and(|old| without_numbers(old) == shape),
            Kind::Moved | Kind::Replaced => false,
        };
    }
}

impl Change<'_> {
    /// Of a long list that changed, only the options that went or came. If they were merely sorted, all come.
    fn telling_options(&self) -> Option<String> {
        let other = self.old.filter(|other| other.is_long_list() && self.node.is_long_list())?;
        let [own, others] = [self.node, other].map(|list| list.options().collect::<HashSet<_>>());
        let differing: Vec<_> = self.node.options().filter(|option| !others.contains(option)).collect();
        (own != others || self.kind == Kind::Removed).then(|| options_text(&differing))
    }

    /// Of a text too long to show whole, what follows shortly before the first difference.
    fn telling_tail(&self) -> Option<String> {
        let (own, other) = (&self.node.name, &self.old?.name);
        let is_long = self.node.is_text() && own != other && own.len().max(other.len()) > LONGEST_ADDED;
        let alike = own.chars().zip(other.chars()).take_while(|(own, other)| own == other).count();
        (is_long && alike > CONTEXT).then(|| std::iter::once('…').chain(own.chars().skip(alike - CONTEXT)).collect())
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
