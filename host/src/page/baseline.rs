//! What an agent knows of a page: the latest reading, with the changes that it was not shown taken back.

use std::collections::{HashMap, HashSet};

use super::{
    diff::{self, Change, Kind},
    tree::{self, Key, Node},
};

/// A test of whether these lines told of a change, even if the page has drawn its element anew since.
pub fn told_by<'a>(shown: &'a [Change]) -> impl Fn(&Change) -> bool + 'a {
    let keys: HashSet<_> = shown.iter().map(|change| change.node.key).collect();
    let gone =
        shown.iter().filter_map(|change| if change.kind == Kind::Removed { Some(change.node) } else { change.old });
    let gone: HashSet<_> = gone.map(|node| (&node.role, &node.name)).collect();
    move |Change { kind, node, .. }| {
        keys.contains(&node.key) || (*kind == Kind::Removed && gone.contains(&(&node.role, &node.name)))
    }
}

/// `None` if every change from `known` was shown, so that `now` itself will do.
pub fn rewound(known: &[Node], now: &[Node], was_shown: impl Fn(&Change) -> bool) -> Option<Vec<Node>> {
    let changes: Vec<_> = diff::between(known, now).into_iter().filter(|change| !was_shown(change)).collect();
    if changes.is_empty() {
        return None;
    }
    let (mut undone, mut displaced) = (HashMap::new(), HashMap::new());
    for &Change { kind, node, old, depth, .. } in &changes {
        let same = old.filter(|old| old.key == node.key);
        match kind {
            Kind::Removed if same.is_some() || depth > 0 => {}
            Kind::Removed => drop(displaced.insert(node.key, node.bare())),
            Kind::Added => drop(undone.insert(node.key, same)),
            Kind::Changed | Kind::Replaced => drop(undone.insert(node.key, old)),
            Kind::Moved => {
                undone.insert(node.key, None);
                displaced.insert(node.key, old.unwrap_or(node).bare());
            }
        }
    }
    // What went or moved is put back before the next node that stayed.
    let present: HashSet<_> = tree::descend(now).map(|node| node.key).collect();
    let (mut returning, mut waiting) = (HashMap::new(), Vec::new());
    for key in tree::descend(known).map(|node| node.key) {
        match displaced.remove(&key) {
            Some(node) => waiting.push(node),
            None if present.contains(&key) && !waiting.is_empty() => {
                drop(returning.insert(key, std::mem::take(&mut waiting)))
            }
            None => {}
        }
    }
    let mut nodes = Vec::new();
    copy(now, &undone, &mut returning, &mut nodes);
    nodes.extend(waiting);
    Some(nodes)
}

fn copy(
    nodes: &[Node],
    undone: &HashMap<Key, Option<&Node>>,
    returning: &mut HashMap<Key, Vec<Node>>,
    into: &mut Vec<Node>,
) {
    for node in nodes {
        into.extend(returning.remove(&node.key).into_iter().flatten());
        match undone.get(&node.key).copied().unwrap_or(Some(node)).map(Node::bare) {
            Some(mut kept) => {
                copy(&node.children, undone, returning, &mut kept.children);
                into.push(kept);
            }
            None => copy(&node.children, undone, returning, into),
        }
    }
}
