//! What an agent knows of a page: the latest reading, with the changes that it was not shown taken back.

use std::collections::{HashMap, HashSet};

use super::{
    diff::{self, Change, Kind},
    tree::{self, Key, Node},
};

/// A test of whether these lines told of a change, even if the page has drawn its element anew since.
pub fn told_by<'a>(shown: &[&Change<'a>]) -> impl Fn(&Change) -> bool + use<'a> {
    let keys: HashSet<_> = shown.iter().flat_map(|change| change.nodes()).map(|node| node.key).collect();
    let gone = shown.iter().filter(|change| change.kind != Kind::Added || change.old.is_some());
    let gone: HashSet<_> = gone.flat_map(|change| change.nodes()).map(|node| (&node.role, &node.name)).collect();
    move |change| {
        keys.contains(&change.node.key)
            || (change.kind == Kind::Removed && gone.contains(&(&change.node.role, &change.node.name)))
    }
}

/// `None` if every change from `known` was shown, so that `now` itself will do.
pub fn rewound(
    known: &[Node],
    now: &[Node],
    current: impl Fn(Key) -> Key,
    was_shown: impl Fn(&Change) -> bool,
) -> Option<Vec<Node>> {
    let mut changes = diff::to_show(known, now, &current);
    changes.retain(|change| !was_shown(change));
    if changes.is_empty() {
        return None;
    }
    let (mut undone, mut displaced) = (HashMap::new(), HashMap::new());
    // A row was compared whole, so it is taken back whole.
    let whole: HashSet<_> = changes.iter().filter(|change| change.is_whole).map(|change| change.node.key).collect();
    let copy_of = |node: &Node, key: Key| if whole.contains(&key) { node.clone() } else { node.bare() };
    for &Change { kind, node, old, depth, .. } in &changes {
        let same = old.filter(|old| current(old.key) == current(node.key));
        match kind {
            Kind::Removed if same.is_some() || depth > 0 => {}
            Kind::Removed => drop(displaced.insert(current(node.key), copy_of(node, node.key))),
            Kind::Added => drop(undone.insert(node.key, same)),
            Kind::Changed | Kind::Replaced => drop(undone.insert(node.key, old)),
            Kind::Moved => {
                undone.insert(node.key, None);
                displaced.insert(node.key, copy_of(old.unwrap_or(node), node.key));
            }
        }
    }
    // What went or moved is put back before the next node that stayed.
    let present: HashSet<_> = tree::descend(now).map(|node| node.key).collect();
    let (mut returning, mut waiting) = (HashMap::new(), Vec::new());
    for key in tree::descend(known).map(|node| current(node.key)) {
        match displaced.remove(&key) {
            Some(node) => waiting.push(node),
            None if present.contains(&key) && !waiting.is_empty() => {
                drop(returning.insert(key, std::mem::take(&mut waiting)))
            }
            None => {}
        }
    }
    let mut nodes = Vec::new();
    copy(now, &undone, &whole, &mut returning, &mut nodes);
    nodes.extend(waiting);
    Some(nodes)
}

fn copy(
    nodes: &[Node],
    undone: &HashMap<Key, Option<&Node>>,
    whole: &HashSet<Key>,
    returning: &mut HashMap<Key, Vec<Node>>,
    into: &mut Vec<Node>,
) {
    for node in nodes {
        into.extend(returning.remove(&node.key).into_iter().flatten());
        match undone.get(&node.key).copied().unwrap_or(Some(node)) {
            known if whole.contains(&node.key) => into.extend(known.cloned()),
            Some(known) => {
                let mut kept = known.bare();
                copy(&node.children, undone, whole, returning, &mut kept.children);
                into.push(kept);
            }
            None => copy(&node.children, undone, whole, returning, into),
        }
    }
}
