//! A nameless field's label: its column's header, or the text beside it.

use bridge_protocol::text::shorten;

use super::{
    tables::is_cell,
    tree::{self, Flags, Node, STRUCK_MARK},
};

const LONGEST_LABEL: usize = 80;
const LARGEST_BLOCK: usize = 8;

/// A switch that only its looks tell.
fn is_toggle(node: &Node) -> bool {
    node.is_control()
        && node.children.is_empty()
        && node.details().looks.iter().any(|look| look == "on" || look == "off")
}

fn needs_label(node: &Node) -> bool {
    (is_toggle(node) || node.is_field() || node.is_checkable() || matches!(&*node.role, "slider" | "listbox"))
        && node.name.is_empty()
        && !node.flags.contains(Flags::LABELLED)
}

fn label(field: &mut Node, text: &str) {
    field.details_mut().hint = Some(shorten(text.replace(STRUCK_MARK, "").trim(), LONGEST_LABEL).into_owned());
    field.flags |= Flags::LABELLED;
}

fn is_label(node: &Node) -> bool {
    node.is_text() && node.name.contains(char::is_alphabetic) && node.name.trim().chars().nth(LONGEST_LABEL).is_none()
}

fn siblings(nodes: &[Node]) -> impl Iterator<Item = &[Node]> {
    std::iter::once(nodes).chain(tree::descend(nodes).map(|node| &node.children[..]))
}

/// The drawn switch that a text labels, if their block has no other.
pub fn switch_beside<'a>(nodes: &'a [Node], text: &Node) -> Option<&'a Node> {
    let list = siblings(nodes).find(|list| list.iter().any(|own| own.key == text.key))?;
    let mut toggles = list.iter().filter(|node| is_toggle(node));
    toggles
        .next()
        .filter(|only| only.flags.contains(Flags::LABELLED) && only.words() == text.name && toggles.next().is_none())
}

/// Each text with the field or drawn list that it is the label of, where nothing but their places says so.
pub fn before_fields(nodes: &[Node]) -> impl Iterator<Item = (&Node, &Node)> {
    let takes_label =
        |next: &Node| next.details().unlabelled || next.looks_like_list() || next.flags.contains(Flags::LABELLED);
    // `Country: Norway` is a statement.
    let is_open = |text: &Node| is_label(text) && !text.name.trim_end_matches([' ', '*', ':']).contains(':');
    let pairs = siblings(nodes).flat_map(|list| list.windows(2)).map(|pair| (&pair[0], &pair[1]));
    pairs.filter(move |(text, next)| takes_label(next) && is_open(text))
}

/// For the unpruned tree.
pub fn add_labels(nodes: &mut [Node]) {
    if nodes.iter().any(|node| node.all().any(needs_label)) {
        label_within(nodes);
    }
}

fn label_within(nodes: &mut [Node]) {
    label_by_columns(nodes);
    for node in nodes.iter_mut().filter(|node| !node.children.is_empty()) {
        label_by_block(node);
        label_within(&mut node.children);
    }
    label_by_neighbours(nodes);
}

/// The nameless field that is all there is to use in a node, or in something to click.
fn only_field(node: &mut Node) -> Option<&mut Node> {
    let is_used = |node: &Node| node.is_control() && !node.is_holder();
    let is_alone = node.all().filter(|inner| is_used(inner)).count() == 1;
    let mut at = node;
    while is_alone && !is_used(at) {
        at = at.children.iter_mut().find(|child| child.all().any(is_used))?;
    }
    Some(at).filter(|field| is_alone && needs_label(field))
}

fn words_of(cell: &Node) -> String {
    let words = cell.all().map(|inner| inner.name.trim()).filter(|name| !name.is_empty());
    if cell.name.is_empty() { words.collect::<Vec<_>>().join(" ") } else { cell.name.clone() }
}

/// The header is a row of header cells, or a first block of texts above like blocks.
fn label_by_columns(rows: &mut [Node]) {
    let is_header = |row: &Node| {
        // A block with a figure in it is a name and its value.
        let is_title = |cell: &Node| {
            is_cell(cell) || (cell.is_text() && (is_label(cell) || !cell.name.contains(char::is_numeric)))
        };
        let is_of_texts = row.flags.contains(Flags::REPEATED) && row.children.iter().all(is_title);
        row.children.len() > 1 && (is_of_texts || row.children.iter().all(|cell| cell.role == "columnheader"))
    };
    let Some(at) = rows.iter().take(4).position(is_header) else { return };
    let headers: Vec<_> = rows[at].children.iter().map(words_of).collect();
    for row in rows[at + 1..].iter_mut().filter(|row| row.children.len() == headers.len()) {
        for (cell, header) in row.children.iter_mut().zip(&headers).filter(|(_, header)| !header.is_empty()) {
            only_field(cell).into_iter().for_each(|field| label(field, header));
        }
    }
}

/// In a small block with one field, the first words are its label, and any others explain it.
fn label_by_block(block: &mut Node) {
    let is_wrapper = matches!(&*block.role, "generic" | "listitem" | "row" | "clickable");
    if !is_wrapper || !block.has_at_most(LARGEST_BLOCK) {
        return;
    }
    let Some(text) = block.all().find(|inner| is_label(inner)).map(|text| text.name.clone()) else { return };
    only_field(block).into_iter().for_each(|field| label(field, &text));
}

/// A field follows its label, and a box to tick comes before one on its line. Switches all go as the first does.
fn label_by_neighbours(nodes: &mut [Node]) {
    let toggles_lead = nodes.iter().position(is_toggle).is_some_and(|at| !nodes[..at].last().is_some_and(is_label));
    for at in 0..nodes.len() {
        if !needs_label(&nodes[at]) {
            continue;
        }
        let before = at.checked_sub(1).map(|before| &nodes[before]).filter(|text| is_label(text));
        let after = nodes.get(at + 1).filter(|text| is_label(text) && !text.flags.contains(Flags::STARTS_BLOCK));
        let text = match &nodes[at] {
            node if node.is_checkable() => after.or(before),
            node if toggles_lead && is_toggle(node) => after,
            _ => before,
        };
        if let Some(text) = text.map(|text| text.name.clone()) {
            label(&mut nodes[at], &text);
        }
    }
}
