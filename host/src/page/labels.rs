//! A nameless field's label: its column's header, or the text beside it.

use bridge_protocol::{Action, text::shorten};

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

/// Each text with the field or drawn list that it is the label of, where nothing but their places says so.
pub fn before_fields(nodes: &[Node]) -> impl Iterator<Item = (&Node, &Node)> {
    before(nodes).filter(|(_, next)| takes_label(next))
}

fn takes_label(node: &Node) -> bool {
    node.details().unlabelled || node.looks_like_list() || node.flags.contains(Flags::LABELLED)
}

/// What a verb means by a text: for a click the switch that it labels, for an entry or a choice the control after it.
pub fn control_for<'a>(nodes: &'a [Node], text: &Node, action: Action) -> Option<&'a Node> {
    let after_text = |(own, next): (&Node, &'a Node)| (own.key == text.key).then_some(next);
    match action {
        Action::Fill | Action::Type | Action::Paste => before_fields(nodes).find_map(after_text),
        // A button that hides no list is refused later.
        Action::Select => before(nodes)
            .find_map(after_text)
            .filter(|next| takes_label(next) || matches!(&*next.role, "button" | "clickable")),
        Action::Click => siblings(nodes).find(|list| list.iter().any(|own| own.key == text.key)).and_then(|list| {
            let is_labelled = |node: &&Node| node.flags.contains(Flags::LABELLED) && node.words() == text.name;
            let mut toggles = list.iter().filter(|node| is_toggle(node)).filter(is_labelled);
            toggles.next().filter(|_| toggles.next().is_none())
        }),
        _ => None,
    }
}

fn siblings(nodes: &[Node]) -> impl Iterator<Item = &[Node]> {
    std::iter::once(nodes).chain(tree::descend(nodes).map(|node| &node.children[..]))
}

/// Each text that could be a label, with what follows it.
fn before(nodes: &[Node]) -> impl Iterator<Item = (&Node, &Node)> {
    // `Country: Norway` is a statement.
    let is_open = |text: &Node| is_label(text) && !text.name.trim_end_matches([' ', '*', ':']).contains(':');
    let pairs = siblings(nodes).flat_map(|list| list.windows(2)).map(|pair| (&pair[0], &pair[1]));
    pairs.filter(move |(text, _)| is_open(text))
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

/// A field follows its label, and a box to tick comes before one on its line.
fn label_by_neighbours(nodes: &mut [Node]) {
    for at in 0..nodes.len() {
        if !needs_label(&nodes[at]) {
            continue;
        }
        let before = at.checked_sub(1).map(|before| &nodes[before]).filter(|text| is_label(text));
        let after = nodes.get(at + 1).filter(|text| is_label(text) && !text.flags.contains(Flags::STARTS_BLOCK));
        let text = if nodes[at].is_checkable() { after.or(before) } else { before };
        if let Some(text) = text.map(|text| text.name.clone()) {
            label(&mut nodes[at], &text);
        }
    }
}
