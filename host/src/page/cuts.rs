//! Lines that stand for others, with their count and a ref that opens them.

use super::tree::{self, Flags, Node};

/// A `more` line that stands for these nodes, and opens them.
pub fn cut_for(nodes: Vec<Node>, note: &str) -> Node {
    let flags = nodes.iter().fold(Flags::empty(), |flags, one| flags | (one.flags & Flags::IN_VIEW));
    let mut cut = Node::new(nodes.first().map(|first| first.key).unwrap_or_default(), "more", "", flags);
    mark_as_tucked(&mut cut, tree::descend(&nodes).count(), note);
    cut.details_mut().folded = nodes;
    cut
}

pub fn mark_as_tucked(node: &mut Node, count: usize, note: &str) {
    node.flags |= Flags::OPENS;
    let details = node.details_mut();
    (details.omitted, details.note) = (count, Some(note.into()));
    details.states.retain(|state| state != "scrollable");
}
