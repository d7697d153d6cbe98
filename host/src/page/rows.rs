//! Rows: those of tables, and repeated blocks whose controls only their row tells apart.

use std::{collections::HashMap, mem, sync::Arc};

use super::{
    naming::named_by_its_text,
    tree::{BAR, Flags, Key, Node, RowMark},
};

/// Anything bigger is a part of the page's layout.
const LARGEST_ROW: usize = 80;
const LONGEST_TEXT_ROW: usize = 600;
const LONGEST_JOINED_CELL: usize = 120;

pub fn is_cell(node: &Node) -> bool {
    matches!(&*node.role, "cell" | "gridcell" | "columnheader" | "rowheader")
}

/// A cell stays a line only if it can be used or has something of its own to say.
fn is_telling(cell: &Node) -> bool {
    let holds_control = matches!(&cell.children[..], [only] if only.is_control());
    (cell.is_control() && !holds_control)
        || !cell.name.is_empty()
        || cell.details().states.iter().any(|state| state != "focused")
}

pub fn without_cells(nodes: Vec<Node>) -> Vec<Node> {
    let mut kept = Vec::new();
    for node in nodes {
        match (is_cell(&node), is_telling(&node)) {
            (true, false) => kept.extend(node.children),
            (true, true) => kept.push(named_by_its_text(node)),
            (false, _) => kept.push(node),
        }
    }
    kept
}

/// A row of plain text is one line, with bars between its cells.
pub fn simplify_table_row(mut row: Node, kept: &mut Vec<Node>) {
    let cells = mem::take(&mut row.children);
    let is_text_cell = |cell: &Node| is_cell(cell) && !is_telling(cell) && cell.children.iter().all(Node::is_text);
    let text_of = |cell: &Node| cell.children.iter().map(|text| text.name.as_str()).collect::<Vec<_>>().join(" ");
    let is_layout = cells.len() < 2 && !row.is_control();
    let joined = cells.iter().all(is_text_cell).then(|| cells.iter().map(text_of).collect::<Vec<_>>().join(BAR));
    let gaps =
        |at: usize| cells[..at].iter().rev().take_while(|cell| is_text_cell(cell) && cell.children.is_empty()).count();
    let plain: HashMap<_, _> = (cells.iter().enumerate().filter(|(_, cell)| is_text_cell(cell)))
        .filter_map(|(at, cell)| Some((short_text(cell)?, gaps(at))))
        .collect();
    let mut inside = without_cells(cells);
    match joined {
        _ if inside.is_empty() && row.name.is_empty() => {}
        Some(joined) if !is_layout && row.name.is_empty() && joined.len() <= LONGEST_TEXT_ROW => {
            row.name = joined;
            row.details_mut().folded = inside;
            kept.push(row);
        }
        _ if !row.is_control()
            && row.name.is_empty()
            && (is_layout || inside.len() < 2 || inside.len() > LARGEST_ROW) =>
        {
            kept.extend(inside)
        }
        _ => {
            for text in &mut inside {
                let Some(&gaps) = plain.get(&text.key) else { continue };
                text.flags |= Flags::CELL;
                if gaps > 0 {
                    text.details_mut().gaps = gaps;
                }
            }
            kept.push(Node { children: inside, ..row });
        }
    }
}

fn short_text(cell: &Node) -> Option<Key> {
    matches!(&cell.children[..], [only] if only.name.len() <= LONGEST_JOINED_CELL).then(|| cell.children[0].key)
}

/// Each run of plain cells in a row: its first text, and the line that it is shown as.
pub fn joined_cells(row: &Node) -> impl Iterator<Item = (&Node, String)> {
    let runs = row.children.chunk_by(|before, node| node.joins(before)).filter(|run| run.len() > 1);
    runs.map(|run| (&run[0], run[1..].iter().fold(run[0].name.clone(), |line, text| line + &text.bars() + &text.name)))
}

/// A wrapper that is worth a line only as a row.
fn is_optional(node: &Node) -> bool {
    let is_wrapper = matches!(&*node.role, "generic" | "listitem" | "article" | "region");
    is_wrapper
        && node.name.is_empty()
        && !node.is_control()
        && node.details().states.iter().all(|state| state == "focused")
}

fn may_be_row(node: &Node) -> bool {
    let is_repeated = node.flags.contains(Flags::REPEATED) || matches!(&*node.role, "row" | "listitem" | "article");
    is_repeated && (1..=LARGEST_ROW).contains(&node.children.len())
}

/// What a row itself says: its name and its nodes, but not those of rows inside it.
fn nodes_outside_subrows(row: &Node) -> Vec<&Node> {
    let mut found = vec![row];
    let mut stack: Vec<_> = row.children.iter().rev().collect();
    while let Some(node) = stack.pop().filter(|_| found.len() <= 2 * LARGEST_ROW) {
        if !node.flags.contains(Flags::ROW) && !node.details().native {
            found.push(node);
            stack.extend(node.children.iter().rev());
        }
    }
    found
}

/// The first words that no sibling row has, or failing that the first number.
fn label_of(members: &[&Node], counts: &HashMap<&str, usize>) -> Option<String> {
    let mut unique = members.iter().map(|node| node.name.as_str()).filter(|name| counts.get(name) == Some(&1));
    unique.clone().find(|name| name.contains(char::is_alphabetic)).or_else(|| unique.next()).map(str::to_owned)
}

/// For each sibling that is a row with controls, its label if it has one.
fn find_rows(siblings: &[Node]) -> Vec<Option<Option<String>>> {
    let row_members: Vec<_> =
        siblings.iter().map(|node| if may_be_row(node) { nodes_outside_subrows(node) } else { Vec::new() }).collect();
    let mut names: HashMap<&str, usize> = HashMap::new();
    let mut controls: HashMap<(&str, &str), usize> = HashMap::new();
    for members in &row_members {
        let mut said: Vec<_> = members.iter().map(|node| node.name.as_str()).filter(|name| !name.is_empty()).collect();
        said.sort_unstable();
        said.dedup();
        said.into_iter().for_each(|name| *names.entry(name).or_default() += 1);
        let mut usable: Vec<_> =
            members.iter().skip(1).filter(|node| node.is_control()).map(|node| (&*node.role, &*node.name)).collect();
        usable.sort_unstable();
        usable.dedup();
        usable.into_iter().for_each(|control| *controls.entry(control).or_default() += 1);
    }
    let candidates = row_members.iter().filter(|members| !members.is_empty()).count();
    let judge = |(row, members): (&Node, &Vec<&Node>)| {
        let mut inner = members.iter().skip(1).filter(|node| node.is_control());
        let is_shared = |node: &&Node| controls.get(&(&*node.role, &*node.name)).is_some_and(|&rows| rows > 1);
        let is_item = row.role == "listitem" || row.role == "row";
        // In running text the same link recurs by chance; a row's own link is in most rows.
        let recurs = |node: &&Node| {
            node.role != "link"
                || controls
                    .get(&(&*node.role, &*node.name))
                    .is_some_and(|&rows| rows * 2 > candidates && members.len() <= 30)
        };
        let is_row = inner.any(|node| (is_shared(node) && recurs(node)) || (is_item && node.role != "link"));
        (is_row && (members.len() > 2 || !row.name.is_empty())).then(|| label_of(members, &names))
    };
    siblings.iter().zip(&row_members).map(judge).collect()
}

fn mark_controls(node: &mut Node, mark: &Arc<RowMark>) {
    if node.has_ref() && node.name != mark.label {
        node.row = Some(Arc::clone(mark));
    }
    for child in node.children.iter_mut().filter(|child| !child.flags.contains(Flags::ROW)) {
        mark_controls(child, mark);
    }
}

/// Keeps the wrappers that are rows with controls, and puts the content of the others in their place.
pub fn keep_telling_rows(siblings: Vec<Node>) -> Vec<Node> {
    if !siblings.iter().any(|node| may_be_row(node) || is_optional(node)) {
        return siblings;
    }
    let rows = find_rows(&siblings);
    let mut kept = Vec::with_capacity(siblings.len());
    for (mut node, row) in siblings.into_iter().zip(rows) {
        match row {
            Some(label) => {
                if let Some(label) = label {
                    let mark = Arc::new(RowMark { key: node.key, label });
                    mark_controls(&mut node, &mark);
                }
                if is_optional(&node) && matches!(&*node.role, "generic" | "region") {
                    node.role = "group".into();
                }
                node.flags |= Flags::ROW;
                kept.push(node);
            }
            None if is_optional(&node) => kept.extend(node.children),
            None => kept.push(node),
        }
    }
    kept
}
