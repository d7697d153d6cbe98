//! Naming a node by the text inside it.

use std::mem;

use super::tree::{Node, STRUCK, STRUCK_MARK};

const LONGEST_ANNOUNCEMENT: usize = 400;

pub fn is_plain(node: &Node) -> bool {
    matches!(&*node.role, "" | "img" | "heading")
        && !node.details().native
        && node.children.is_empty()
        && !node.is_control()
        && node.details().hint.is_none()
}

/// Struck-out text as `~~$50~~`. The page marks each of its pieces, and those that touch become one.
pub fn with_tildes(marked: &str) -> String {
    let pieces: Vec<_> = marked.split(STRUCK_MARK).collect();
    let mut text = String::new();
    for (at, piece) in pieces.iter().enumerate() {
        let is_gap =
            |at: usize| at.is_multiple_of(2) && at > 0 && at + 1 < pieces.len() && pieces[at].trim().is_empty();
        text.extend([if at > 0 && !is_gap(at) && !is_gap(at - 1) { STRUCK } else { "" }, piece]);
    }
    text
}

/// `status "Saved"` in place of a status with a text under it.
pub fn named_by_its_text(mut node: Node) -> Node {
    let length: usize = node.children.iter().map(|child| child.name.len()).sum();
    let is_all_text = !node.children.is_empty() && node.children.iter().all(is_plain);
    if node.name.is_empty() && !node.is_field() && is_all_text && length <= LONGEST_ANNOUNCEMENT {
        node.children.retain(|child| !child.name.is_empty());
        node.name = node.children.iter().map(|child| child.name.as_str()).collect::<Vec<_>>().join(" ");
        let folded = mem::take(&mut node.children);
        let details = node.details_mut();
        (details.folded, details.hint) = (folded, None);
    }
    node
}
