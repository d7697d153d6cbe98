//! What changed between two readings.

pub mod lines;

use std::{
    collections::{HashMap, HashSet},
    hash::{DefaultHasher, Hash, Hasher},
    time::{Duration, Instant},
};

use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};

use super::tree::{Key, Node};

/// Past this, the comparison settles for a longer diff.
const PATIENCE: Duration = Duration::from_millis(300);
/// A longer text is not shown whole.
const LONGEST_ADDED: usize = 1000;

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
    (
        &node.role,
        normal(&node.name),
        details.value.as_deref().map(&normal),
        details.secret,
        [&details.note, &details.shows],
    )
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
