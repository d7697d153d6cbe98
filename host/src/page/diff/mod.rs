//! What changed between two readings.

pub mod lines;

use std::{
    collections::{HashMap, HashSet},
    hash::{DefaultHasher, Hash, Hasher},
    time::{Duration, Instant},
};

use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};

use super::{
    brief,
    tree::{Key, Node},
};

/// Past this, the comparison settles for a longer diff.
const PATIENCE: Duration = Duration::from_millis(300);
/// A longer text is not shown whole.
const LONGEST_ADDED: usize = 1000;
/// In a shorter list, finding what is unchanged saves nothing.
const LONG_LIST: usize = 100;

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
    /// The node's siblings, and its place among them.
    pub siblings: &'a [Node],
    pub place: usize,
    /// It stands for all that is inside its row too.
    pub is_whole: bool,
    /// How many of its ancestors were added or removed with it.
    pub depth: usize,
    /// Only numbers differ from a line that went or came: the way clocks and counters change.
    pub is_numeric: bool,
}

impl<'a> Change<'a> {
    fn new(kind: Kind, entry: &Entry<'a>, old: Option<&'a Node>, depth: usize) -> Self {
        let &Entry { node, siblings, place, is_whole, .. } = entry;
        Self { kind, node, old, siblings, place, is_whole, depth, is_numeric: false }
    }

    /// The nodes that it tells of, as they are and as they were.
    pub fn nodes(&self) -> impl Iterator<Item = &'a Node> {
        let count = if self.is_whole { usize::MAX } else { 1 };
        std::iter::once(self.node).chain(self.old).flat_map(move |node| node.all().take(count))
    }
}

struct Entry<'a> {
    node: &'a Node,
    key: Key,
    siblings: &'a [Node],
    place: usize,
    is_whole: bool,
    parent: Option<usize>,
    content: u64,
}

/// What is compared with what.
#[derive(Clone, Copy, PartialEq)]
enum Grain {
    /// Each node, and only facts.
    Evidence,
    /// A row as one, and guessed states too.
    Shown,
}

/// Gathers the rows at both ends of each long list that are just as they were.
fn gather_unchanged(before: &[Node], after: &[Node], found: &mut HashSet<Key>) {
    let is_long = after.len() >= LONG_LIST;
    let mut is_aligned = |(old, new): &(&Node, &Node)| {
        if is_long && old == new {
            found.insert(new.key);
        } else if old.key == new.key {
            gather_unchanged(&old.children, &new.children, found);
        }
        old.key == new.key
    };
    let leading = before.iter().zip(after).take_while(&mut is_aligned).count();
    before[leading..].iter().rev().zip(after[leading..].iter().rev()).take_while(is_aligned).for_each(drop);
}

/// `split` has the rows that are not compared as one, whatever their size. The `unchanged` only hold their places.
fn flatten<'a>(
    nodes: &'a [Node],
    grain: Grain,
    [split, unchanged]: [&HashSet<Key>; 2],
    parent: Option<usize>,
    entries: &mut Vec<Entry<'a>>,
) {
    for (place, node) in nodes.iter().enumerate() {
        if unchanged.contains(&node.key) {
            entries.push(Entry {
                node,
                key: node.key,
                siblings: nodes,
                place,
                is_whole: grain == Grain::Shown,
                parent,
                content: 0,
            });
            continue;
        }
        let is_whole = grain == Grain::Shown && brief::is_unit(node) && !split.contains(&node.key);
        let mut hasher = DefaultHasher::new();
        for part in node.all().take(if is_whole { usize::MAX } else { 1 }) {
            fingerprint(part, |text| text.into(), &mut hasher);
            if grain == Grain::Shown {
                (&part.details().looks, &part.details().colour).hash(&mut hasher);
            }
        }
        entries.push(Entry { node, key: node.key, siblings: nodes, place, is_whole, parent, content: hasher.finish() });
        if !is_whole {
            flatten(&node.children, grain, [split, unchanged], Some(entries.len() - 1), entries);
        }
    }
}

/// Focus, and whether a pane overflows, are not content.
fn fingerprint(node: &Node, normal: impl Fn(&str) -> std::borrow::Cow<str>, hasher: &mut DefaultHasher) {
    let details = node.details();
    (
        &node.role,
        normal(&node.name),
        details.value.as_deref().map(&normal),
        details.secret,
        [&details.note, &details.shows],
    )
        .hash(hasher);
    details
        .states
        .iter()
        .filter(|state| !matches!(state.as_str(), "focused" | "scrollable"))
        .for_each(|state| state.hash(hasher));
}

fn without_numbers(node: &Node) -> u64 {
    let mut hasher = DefaultHasher::new();
    let is_kept = |c: &char| !c.is_numeric() && !".,".contains(*c);
    fingerprint(node, |text| text.chars().filter(is_kept).collect::<String>().into(), &mut hasher);
    hasher.finish()
}

/// A node that is in both readings is matched by identity, any other by what it says.
#[derive(PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Token {
    Same(Key),
    Content(u64),
}

/// Node by node, for a verdict.
pub fn between<'a>(before: &'a [Node], after: &'a [Node]) -> Vec<Change<'a>> {
    let mut changes = compare(before, after, Grain::Evidence, |key| key);
    mark_numeric(&mut changes);
    changes
}

/// For a reply. `current` gives the element that has taken a redrawn one's place.
pub fn to_show<'a>(before: &'a [Node], after: &'a [Node], current: impl Fn(Key) -> Key) -> Vec<Change<'a>> {
    compare(before, after, Grain::Shown, current)
}

/// Drops the changes that a page made by itself. A row stays if anything else in it changed, as `finely` tells.
pub fn leave_out<'a>(changes: &mut Vec<Change>, unprompted: &HashSet<Key>, finely: impl FnOnce() -> Vec<Change<'a>>) {
    let is_touched = |change: &Change| change.nodes().any(|node| unprompted.contains(&node.key));
    let has_mixed = !unprompted.is_empty() && changes.iter().any(|change| change.is_whole && is_touched(change));
    let fine = if has_mixed { finely() } else { Vec::new() };
    let prompted: HashSet<_> =
        fine.iter().map(|change| change.node.key).filter(|key| !unprompted.contains(key)).collect();
    changes.retain(|change| match change.is_whole {
        true => !is_touched(change) || change.nodes().any(|node| prompted.contains(&node.key)),
        false => !unprompted.contains(&change.node.key),
    });
}

fn compare<'a>(before: &'a [Node], after: &'a [Node], grain: Grain, current: impl Fn(Key) -> Key) -> Vec<Change<'a>> {
    let index =
        |entries: &[Entry]| entries.iter().enumerate().map(|(at, entry)| (entry.key, at)).collect::<HashMap<_, _>>();
    let (mut split, mut unchanged) = (HashSet::new(), HashSet::new());
    gather_unchanged(before, after, &mut unchanged);
    let (old, new, old_at, new_at) = loop {
        let (mut old, mut new) = (Vec::new(), Vec::new());
        flatten(before, grain, [&split, &unchanged], None, &mut old);
        flatten(after, grain, [&split, &unchanged], None, &mut new);
        old.iter_mut().for_each(|entry| entry.key = current(entry.key));
        let (old_at, new_at) = (index(&old), index(&new));
        // A row that outgrows a unit, as when a list opens in it, would seem to have gained all that it holds.
        let pairs = old.iter().filter_map(|was| Some([was, &new[*new_at.get(&was.key)?]]));
        let count = split.len();
        split.extend(pairs.filter(|[was, is]| was.is_whole != is.is_whole).flatten().map(|entry| entry.node.key));
        if split.len() == count {
            break (old, new, old_at, new_at);
        }
    };
    let tokens =
        |entries: &[Entry], other: &HashMap<Key, usize>| -> Vec<Token> {
            entries
                .iter()
                .map(|entry| {
                    if other.contains_key(&entry.key) { Token::Same(entry.key) } else { Token::Content(entry.content) }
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
        let (from, to) = (was.parent.map(|at| old[at].key), is.parent.map(|at| new[at].key));
        was.key == is.key
            && from != to
            && from.is_none_or(|key| new_at.contains_key(&key))
            && to.is_none_or(|key| old_at.contains_key(&key))
    };
    for operation in operations {
        if let DiffOp::Equal { old_index, new_index, len } = operation {
            for (was, is) in old[old_index..].iter().zip(&new[new_index..]).take(len) {
                if was.content != is.content {
                    changes.extend(altered(was, is));
                } else if is_rehomed(was, is) || (was.key != is.key && (is.node.has_ref() || is.is_whole)) {
                    let kind = if was.key == is.key { Kind::Moved } else { Kind::Replaced };
                    changes.push(Change::new(kind, is, Some(was.node), 0));
                }
            }
            continue;
        }
        for at in operation.old_range().filter(|&at| !new_at.contains_key(&old[at].key)) {
            changes.push(Change::new(Kind::Removed, &old[at], None, nest(&mut old_depths, &old, at)));
        }
        for at in operation.new_range() {
            let was = old_at.get(&new[at].key).map(|&at| old[at].node);
            let kind = if was.is_some() { Kind::Moved } else { Kind::Added };
            changes.push(Change::new(kind, &new[at], was, nest(&mut new_depths, &new, at)));
        }
    }
    pair_long_texts(&mut changes);
    changes
}

/// Without a ref, a changed line could not be told from a new one, so it goes and comes.
fn altered<'a>(was: &Entry<'a>, is: &Entry<'a>) -> Vec<Change<'a>> {
    let change = |kind, entry, other: &Entry<'a>| Change::new(kind, entry, Some(other.node), 0);
    if is.node.has_ref() || is.is_whole {
        vec![change(Kind::Changed, is, was)]
    } else {
        vec![change(Kind::Removed, was, is), change(Kind::Added, is, was)]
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
