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

/// A row may have its name in a field.
fn identity_of(row: &Node) -> u64 {
    hash((text_of_row(row), row.all().filter_map(|field| field.details().value.as_ref()).collect::<Vec<_>>()))
}

/// `rows` stands for the text of the rows around these nodes, and `lasting` has the blocks that were not drawn anew.
fn sign(nodes: &[Node], rows: Option<u64>, lasting: &HashSet<Key>, into: &mut Signatures) {
    for node in nodes {
        let rows = match &*node.role {
            _ if node.is_row() => Some(hash((rows, identity_of(node)))),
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

/// What a page says outside its rows, menus and notices, by which it is about one record and not another.
fn statements<'a>(nodes: &'a [Node], with_overlays: bool, found: &mut Vec<(&'a Node, String)>) {
    for node in nodes.iter().filter(|node| with_overlays || !node.is_overlay()) {
        if node.role == "navigation" || node.is_announcement() || (node.is_row() && !node.children.is_empty()) {
            continue;
        }
        let words = match node.details().value.as_ref() {
            Some(value) => value.clone(),
            // `Inbox (3)` is still the inbox, but `Invoice 2` is not invoice 1.
            None if node.heading_level().is_some() => node.name.split(" (").next().unwrap_or_default().into(),
            None if node.is_text() || node.is_row() => node.name.replace(char::is_numeric, ""),
            None => String::new(),
        };
        found.extend(words.contains(char::is_alphanumeric).then_some((node, words)));
        statements(&node.children, with_overlays, found);
    }
}

/// Where the page begins to be about something else: a heading, or several other statements, have given way to new ones.
fn change_of_subject(before: &Page, after: &Page) -> Option<Key> {
    let with_overlays = [before, after].iter().all(|page| page.all().any(Node::is_overlay));
    let [old, new] = [before, after].map(|page| {
        let mut found = Vec::new();
        statements(&page.nodes, with_overlays, &mut found);
        found
    });
    let [then, now] = [&old, &new].map(|said| said.iter().map(|(_, words)| words).collect::<HashSet<_>>());
    let gone: Vec<_> = old.iter().filter(|(_, words)| !now.contains(words)).map(|(node, _)| node).collect();
    let is_telling = gone.len() > 1 || gone.iter().any(|node| node.heading_level().is_some());
    gone.first().filter(|_| is_telling && !now.is_subset(&then)).map(|first| first.key)
}

/// What keeps its meaning whatever the page is about: a menu's links, and the rows before the place where that changed.
fn bystanders(page: &Page, change: Option<Key>) -> HashSet<Key> {
    let furniture: HashSet<_> = known::furniture(&page.nodes).into_iter().map(|(key, _)| key).collect();
    let leads_away = |node: &&Node| matches!(&*node.role, "link" | "clickable" | "tab") || node.is_chrome();
    let menus = page.all().filter(leads_away).filter(|node| furniture.contains(&node.key));
    let earlier = page.all().take_while(|node| change.is_some_and(|change| change != node.key));
    menus.chain(earlier.filter(|node| node.is_row()).flat_map(Node::all)).map(|node| node.key).collect()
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
    if lost.is_empty() {
        return Vec::new();
    }
    // At another address, or under another title, the same button is about something else.
    let change = change_of_subject(before, after).filter(|_| before.url == after.url);
    if change.is_some() || before.url != after.url {
        lost = &lost & &bystanders(before, change);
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
