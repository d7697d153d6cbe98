//! Like blocks as the rows of a table: results, cards, or a table made of `div`s.

use std::collections::{HashMap, HashSet};

use super::{
    cell::{Cell, is_placeholder},
    model::{Grid, Row, is_table},
};
use crate::page::{
    layout::{Place, Places},
    tables::LARGEST_ROW,
    tree::{Flags, Key, Node},
};

/// Each block of text is a cell, and so is each control that is no link.
fn cells_in(nodes: &[Node], places: &Places, cells: &mut Vec<Cell>) {
    let has_blocks = |node: &Node| {
        !node.is_field()
            && node.children.iter().flat_map(Node::all).skip(1).any(|inner| inner.flags.contains(Flags::STARTS_BLOCK))
    };
    let stands_alone = |node: &Node| has_blocks(node) || !matches!(&*node.role, "" | "link" | "img" | "code");
    let continues = |a: &Node, b: &Node| !b.flags.contains(Flags::STARTS_BLOCK) && !stands_alone(a) && !stands_alone(b);
    for run in nodes.chunk_by(continues) {
        match run {
            [only] if has_blocks(only) => {
                let first = cells.len();
                cells_in(&only.children, places, cells);
                let href = only.details().href.clone().filter(|_| only.role == "link");
                if let Some((cell, href)) = cells[first..].iter_mut().find(|cell| !cell.text.is_empty()).zip(href) {
                    cell.links.push((cell.text.clone(), href));
                }
            }
            _ => {
                let cell = Cell::of(run, places);
                let holds_place = run.iter().any(|node| node.role == "cell" || node.is_field());
                cells.extend((holds_place || cell.is_waiting || !cell.text.is_empty()).then_some(cell));
            }
        }
    }
}

pub fn row_of(node: &Node, places: &Places) -> Row {
    let mut cells = Vec::new();
    let is_one = node.children.is_empty() || node.role == "link";
    cells_in(if is_one { std::slice::from_ref(node) } else { &node.children }, places, &mut cells);
    let is_waiting = is_placeholder(node, cells.iter());
    Row { key: node.key, place: places.get(node.key), cells: cells.into_iter().enumerate().collect(), is_waiting }
}

/// The texts on one line just above a list, if they stand over its columns.
fn header_above(before: &[Node], first: &Row, places: &Places) -> Option<Row> {
    let mut cells = Vec::new();
    cells_in(&before[before.len().saturating_sub(first.cells.len() * 2)..], places, &mut cells);
    let last = cells.last()?.place;
    cells.retain(|cell| (cell.place.y - last.y).abs() < last.height / 2.0);
    let overlaps = |a: Place, b: Place| a.x < b.x + b.width && b.x < a.x + a.width;
    let is_over = |cell: &Cell| first.cells.values().filter(|below| overlaps(cell.place, below.place)).count() <= 1;
    let is_header =
        cells.len() > 1 && cells.len() * 2 > first.cells.len() && last.y < first.place.y && cells.iter().all(is_over);
    let place = Place { y: last.y, ..first.place };
    (is_header && first.place.y - last.y < 4.0 * last.height).then(|| Row {
        place,
        cells: cells.into_iter().enumerate().collect(),
        ..Row::default()
    })
}

/// The lists among some siblings, and the keys of their rows. `before` has what precedes their parent.
pub fn among(nodes: &[Node], before: &[Node], places: &Places) -> (Vec<Grid>, HashSet<Key>) {
    let mut groups: HashMap<_, Vec<usize>> = HashMap::new();
    for (at, node) in nodes.iter().enumerate().filter(|(_, node)| node.flags.contains(Flags::STARTS_BLOCK)) {
        let place = places.get(node.key);
        let kind = if matches!(&*node.role, "listitem" | "article" | "option" | "row") { 0 } else { place.kind };
        groups.entry((place.parent, &node.role, kind)).or_default().push(at);
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort();
    let (mut lists, mut taken) = (Vec::new(), HashSet::new());
    for group in groups {
        let members = || group.iter().map(|&at| &nodes[at]);
        let is_item = matches!(&*nodes[group[0]].role, "listitem" | "article" | "row")
            || nodes[group[0]].flags.contains(Flags::REPEATED);
        let is_layout =
            |node: &Node| !node.has_at_most(LARGEST_ROW) || node.all().any(is_table) || holds_list(node, places);
        let is_stacked = members().any(|node| places.get(node.key).y != places.get(nodes[group[0]].key).y);
        if group.len() < if is_item { 2 } else { 3 } || members().any(is_layout) || !(is_stacked || is_item) {
            continue;
        }
        let mut rows: Vec<_> = members().map(|node| row_of(node, places)).collect();
        if rows.iter().all(Row::is_blank) {
            continue;
        }
        rows.sort_by(|a, b| a.place.y.total_cmp(&b.place.y));
        let is_bold = |row: &Row| {
            row.cells.len() > 1 && row.cells.values().all(|cell| cell.place.is_bold || cell.text.is_empty())
        };
        let header = match is_bold(&rows[0]) && !is_bold(&rows[1]) {
            true => Some(rows.remove(0)),
            false => header_above(if group[0] > 0 { &nodes[..group[0]] } else { before }, &rows[0], places),
        };
        taken.extend(members().map(|node| node.key));
        let Row { key, place, .. } = rows[0];
        let total = place.row_count.map(|count| count as usize);
        let (key, header) = (Key { id: place.parent, ..key }, header.into_iter().collect());
        lists.push(Grid { key, header, rows, total, is_list: true, ..Grid::default() });
    }
    (lists, taken)
}

/// A few like sections hold the lists that are meant. A card may hold a few tags or buttons.
fn holds_list(node: &Node, places: &Places) -> bool {
    let is_row =
        |inner: &&Node| (inner.role == "listitem" || inner.flags.contains(Flags::REPEATED)) && inner.children.len() > 1;
    node.all().any(|outer| {
        let tops: HashSet<_> = outer.children.iter().filter(is_row).map(|row| places.get(row.key).y as i64).collect();
        tops.len() > 2
    })
}
