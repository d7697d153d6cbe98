//! Finding an element again after the page has drawn it anew. A match is beyond doubt, or there is none.

use std::collections::{HashMap, HashSet};

use super::{
    Page,
    blocks::{hash, text_of_row},
    known,
    tree::{Key, Node},
};

fn block_keys(page: &Page) -> HashSet<Key> {
    page.all().flat_map(|node| &node.details().blocks).filter_map(|block| block.key).collect()
}

/// The nodes under each signature, or `None` where there are several.
type Signatures = HashMap<u64, Option<Key>>;

/// `rows` stands for the text of the rows around these nodes, and `lasting` has the blocks that were not drawn anew.
fn sign(nodes: &[Node], rows: Option<u64>, lasting: &HashSet<Key>, into: &mut Signatures) {
    for node in nodes {
        let rows = match &*node.role {
            _ if node.is_row() => Some(hash((rows, text_of_row(node)))),
            // A menu's items are not about each other, whatever their counts say.
            "navigation" => Some(hash((rows, &node.name))),
            _ => rows,
        };
        let blocks = node.details().blocks.iter().filter(|_| rows.is_none());
        let blocks: Vec<_> =
            blocks.map(|block| block.key.filter(|key| lasting.contains(key)).ok_or(block.text)).collect();
        let signature = hash((node.key.doc, &node.role, &node.name, &node.details().hint, rows, blocks));
        into.entry(signature).and_modify(|only| *only = None).or_insert(Some(node.key));
        sign(&node.children, rows, lasting, into);
    }
}

/// Each wanted node that `after` lacks, with the new one that has its role, its name and its row's text, where neither
/// reading has a second. Whether the old one has really left the page, and is not just hidden, is still to be asked.
pub fn successors(before: &Page, after: &Page, is_wanted: impl Fn(Key) -> bool) -> Vec<(Key, Key)> {
    // A row is compared as one, so it is followed with its controls.
    let holds_wanted = |row: &Node| row.is_row() && row.children.iter().any(|child| is_wanted(child.key));
    let wanted = before.all().filter(|node| is_wanted(node.key) || holds_wanted(node));
    let mut lost: HashSet<_> = wanted.map(|node| node.key).collect();
    for node in after.all() {
        lost.remove(&node.key);
    }
    if before.url != after.url && !lost.is_empty() {
        // At another address, the same button is about something else.
        let furniture: HashSet<_> = known::furniture(&before.nodes).into_iter().map(|(key, _)| key).collect();
        lost.retain(|key| furniture.contains(key));
    }
    if lost.is_empty() {
        return Vec::new();
    }
    let lasting = &block_keys(before) & &block_keys(after);
    let [old, new] = [before, after].map(|page| {
        let mut signatures = Signatures::new();
        sign(&page.nodes, None, &lasting, &mut signatures);
        signatures
    });
    let earlier: HashSet<_> = before.all().map(|node| node.key).collect();
    let pairs = old.iter().filter_map(|(signature, only)| only.zip(*new.get(signature)?));
    pairs.filter(|(old, new)| lost.contains(old) && !earlier.contains(new)).collect()
}
