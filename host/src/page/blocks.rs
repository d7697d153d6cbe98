//! What a row or a small block says, by which its controls are told from look-alikes.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::tree::{self, Block, Node};

/// A larger block is a part of the page, and not one thing that its controls belong to.
const LARGEST_BLOCK: usize = 12;

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn hash_names<'a>(nodes: impl Iterator<Item = &'a Node>) -> Option<u64> {
    // Striking a row out, or starring it, does not make it another.
    let words = nodes.filter(|node| node.name.contains(char::is_alphanumeric));
    words.map(|node| hash(node.name.trim_matches('~'))).reduce(|all, one| hash((all, one)))
}

/// A row's texts, or the names of its controls if it has none.
pub fn text_of_row(row: &Node) -> u64 {
    let inside = || tree::with_folded(std::slice::from_ref(row));
    hash_names(inside().filter(|node| node.is_wording())).or_else(|| hash_names(inside())).unwrap_or(0)
}

/// Notes on the controls and texts of a small block what it says. A list's only row is such a block.
pub fn note_block(node: &mut Node) {
    let is_item = matches!(&*node.role, "listitem" | "article");
    if node.children.is_empty() || !node.has_at_most(LARGEST_BLOCK) || !node.children.iter().any(Node::has_ref) {
        return;
    }
    let has_words = !node.name.is_empty() || node.all().any(|inner| inner.is_text() || inner.role == "heading");
    if !(has_words || (is_item && node.children.len() > 1)) || node.children.iter().any(Node::is_row) {
        return;
    }
    let block = Block { key: (!is_item).then_some(node.key), text: text_of_row(node) };
    let mut waiting: Vec<_> = node.children.iter_mut().collect();
    while let Some(inner) = waiting.pop() {
        if inner.is_control() || inner.is_text() {
            inner.details_mut().blocks.push(block);
        }
        waiting.extend(&mut inner.children);
    }
}

/// Whether a node is in the smallest block around a text.
pub fn is_beside(text: &Node, node: &Node) -> bool {
    text.is_text() && text.details().blocks.first().is_some_and(|block| node.details().blocks.contains(block))
}
