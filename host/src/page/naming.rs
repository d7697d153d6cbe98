//! Naming a node by the text inside it.

use std::mem;

use super::tree::Node;

const LONGEST_ANNOUNCEMENT: usize = 400;

pub fn is_plain(node: &Node) -> bool {
    matches!(&*node.role, "" | "img" | "heading")
        && !node.details().native
        && node.children.is_empty()
        && !node.is_control()
}

/// `status "Saved"` in place of a status with a text under it.
pub fn named_by_its_text(mut node: Node) -> Node {
    let length: usize = node.children.iter().map(|child| child.name.len()).sum();
    let is_all_text = !node.children.is_empty() && node.children.iter().all(is_plain);
    if node.name.is_empty() && !node.is_field() && is_all_text && length <= LONGEST_ANNOUNCEMENT {
        node.name = node.children.iter().map(|child| child.name.as_str()).collect::<Vec<_>>().join(" ");
        let folded = mem::take(&mut node.children);
        let details = node.details_mut();
        (details.folded, details.hint) = (folded, None);
    }
    node
}
