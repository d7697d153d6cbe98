//! The cells of tables, and of repeated blocks that are laid out as one.

use std::{collections::HashSet, mem};

use super::{
    naming::named_by_its_text,
    tree::{BAR, Flags, Node},
};

/// Anything bigger is a part of the page's layout.
pub const LARGEST_ROW: usize = 80;
const LONGEST_TEXT_ROW: usize = 600;
const LONGEST_JOINED_CELL: usize = 120;
const MOST_JOINED_CELLS: usize = 16;

pub fn is_cell(node: &Node) -> bool {
    matches!(&*node.role, "cell" | "gridcell" | "columnheader" | "rowheader")
}

/// What to say of a list that draws only some of its rows.
pub fn undrawn_note(list: &Node) -> Option<String> {
    let details = list.details();
    let total = details.row_count.map(|count| format!(", of {}", grouped(count as usize))).unwrap_or_default();
    details.virtualized.then(|| format!("only some rows are drawn{total}"))
}

/// With commas between its thousands.
pub fn grouped(number: usize) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// A cell stays a line only if it can be used or has something of its own to say.
fn is_telling(cell: &Node) -> bool {
    let holds_control = matches!(&cell.children[..], [only] if only.is_control());
    (cell.is_control() && !holds_control)
        || !cell.name.is_empty()
        || cell.details().states.iter().any(|state| state != "focused")
}

fn is_text_cell(cell: &Node) -> bool {
    is_cell(cell) && !is_telling(cell) && cell.children.iter().all(Node::is_text)
}

fn is_empty(cell: &Node) -> bool {
    is_text_cell(cell) && cell.children.iter().all(|text| text.name.trim().is_empty())
}

/// Marks the empty cells that hold a column open: those between texts, or where the header or a like row has something.
pub fn mark_empty_cells(siblings: &mut [Node]) {
    let is_row = |node: &Node| node.role == "row" || node.role == "listitem" || node.flags.contains(Flags::REPEATED);
    for cell in
        siblings.iter_mut().filter(|node| node.flags.contains(Flags::REPEATED) && node.role == "cell" && is_empty(node))
    {
        // A grid with no element for a row holds its cells itself.
        cell.role.clear();
        cell.flags |= Flags::CELL;
    }
    let rows = || siblings.iter().filter(|node| is_row(node));
    if !rows().any(|row| row.children.iter().any(is_empty)) {
        return;
    }
    let mut filled = HashSet::new();
    for row in rows() {
        let columns = row.children.iter().enumerate().filter(|(_, cell)| !is_empty(cell));
        filled.extend(columns.map(|(column, _)| (row.children.len(), column)));
    }
    for row in siblings.iter_mut().filter(|node| is_row(node)) {
        // A row of `div`s has its header elsewhere, and the page has reported only cells that take room.
        let (width, is_table) = (row.children.len(), row.role == "row");
        if row.children.iter().all(is_empty) {
            continue;
        }
        let mut texts = (0..width).filter(|&at| is_text_cell(&row.children[at]) && !is_empty(&row.children[at]));
        let between = texts.next().unwrap_or(0)..texts.next_back().unwrap_or(0);
        for (column, cell) in row.children.iter_mut().enumerate() {
            if is_empty(cell) && (!is_table || between.contains(&column) || filled.contains(&(width, column))) {
                cell.flags |= Flags::CELL;
            }
        }
    }
}

/// Puts each cell's content in its place. An empty one that holds a column open becomes an empty text.
pub fn without_cells(nodes: Vec<Node>) -> Vec<Node> {
    let mut kept = Vec::with_capacity(nodes.len());
    for mut node in nodes {
        if !is_cell(&node) {
            kept.push(node);
        } else if is_telling(&node) {
            kept.push(named_by_its_text(node));
        } else if node.flags.contains(Flags::CELL) {
            kept.push(Node::new(node.key, "", "", node.flags));
        } else {
            node.children.iter_mut().skip(1).for_each(|inner| inner.flags |= Flags::SHARES_CELL);
            kept.extend(node.children);
        }
    }
    kept
}

fn is_short_text(node: &Node) -> bool {
    node.is_text() && node.name.len() <= LONGEST_JOINED_CELL && !node.details().native && !node.details().verbatim
}

/// Lets the texts around an empty cell share a line with it.
pub fn join_around_empty_cells(nodes: &mut [Node]) {
    if nodes.iter().any(|node| node.flags.contains(Flags::CELL)) {
        nodes.iter_mut().filter(|node| is_short_text(node)).for_each(|text| text.flags |= Flags::CELL);
    }
}

/// A row of plain text is one line, with bars between its cells.
pub fn simplify_row(mut row: Node, kept: &mut Vec<Node>) {
    let mut cells = mem::take(&mut row.children);
    let text_of = |cell: &Node| cell.children.iter().map(|text| text.name.as_str()).collect::<Vec<_>>().join(" ");
    let is_layout = cells.len() < 2 && !row.is_control();
    let joined = cells.iter().all(is_text_cell).then(|| cells.iter().map(text_of).collect::<Vec<_>>().join(BAR));
    row.flags
        .set(Flags::HEADER, cells.len() > 1 && cells.iter().all(|cell| cell.role == "columnheader" || is_empty(cell)));
    for cell in cells.iter_mut().filter(|cell| is_cell(cell) && !is_telling(cell)) {
        if let [only] = &mut cell.children[..] {
            only.flags.set(Flags::CELL, is_short_text(only) && !is_layout);
        }
    }
    let mut inside = without_cells(cells);
    let is_plain = !row.is_control() && row.name.is_empty();
    match joined {
        _ if inside.is_empty() && row.name.is_empty() => {}
        Some(joined) if !is_layout && row.name.is_empty() && joined.len() <= LONGEST_TEXT_ROW => {
            kept.push(as_text_row(row, joined, inside));
        }
        _ if is_plain && (is_layout || inside.len() < 2 || inside.len() > LARGEST_ROW) => {
            inside.retain(|node| !is_blank(node));
            inside.iter_mut().for_each(|node| node.flags -= Flags::CELL | Flags::SHARES_CELL);
            kept.extend(inside);
        }
        _ => kept.push(Node { children: inside, ..row }),
    }
}

pub fn is_blank(node: &Node) -> bool {
    node.is_text() && node.name.is_empty()
}

fn as_text_row(mut row: Node, name: String, mut texts: Vec<Node>) -> Node {
    texts.retain(|text| !is_blank(text));
    row.details_mut().folded = texts;
    Node { name, role: "row".into(), ..row }
}

/// Like blocks that are a few short texts each are the rows of a table too.
pub fn join_text_blocks(siblings: &mut [Node], is_wrapper: impl Fn(&Node) -> bool) {
    let is_text_block = |node: &Node| {
        (node.flags.contains(Flags::REPEATED) || node.role == "listitem")
            && (2..=MOST_JOINED_CELLS).contains(&node.children.len())
            && node.children.iter().all(is_short_text)
            && is_wrapper(node)
    };
    if siblings.iter().filter(|node| is_text_block(node)).nth(1).is_none() {
        return;
    }
    for block in siblings.iter_mut().filter(|node| is_text_block(node)) {
        let texts = mem::take(&mut block.children);
        let name = texts.iter().map(|text| &*text.name).collect::<Vec<_>>().join(BAR);
        *block = as_text_row(mem::take(block), name, texts);
    }
}

/// Each run of plain cells in a row: its first text, and the line that it is shown as.
pub fn joined_cells(row: &Node) -> impl Iterator<Item = (&Node, String)> {
    let runs = row.children.chunk_by(|before, node| node.joins(before)).filter(|run| run.len() > 1);
    runs.map(|run| (&run[0], run.iter().map(|text| &*text.name).collect::<Vec<_>>().join(BAR)))
}
