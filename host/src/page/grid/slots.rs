//! A table's cells in their rows and columns, after https://html.spec.whatwg.org/multipage/tables.html#forming-a-table.

use std::collections::{BTreeMap, HashMap};

use bridge_protocol::limits::TABLE_COLUMNS;

use super::{
    cell::{Cell, is_placeholder},
    model::{Grid, Row, is_table},
};
use crate::page::{
    layout::{Place, Places, Section},
    tables::is_cell,
    tree::Node,
};

/// The outermost nodes of a kind, but none of an inner table.
fn outermost<'a>(nodes: &'a [Node], is_wanted: fn(&Node) -> bool, found: &mut Vec<&'a Node>) {
    for node in nodes.iter().filter(|node| !is_table(node)) {
        if is_wanted(node) { found.push(node) } else { outermost(&node.children, is_wanted, found) }
    }
}

/// A row whose cells have no columns yet.
struct Loose {
    row: Row,
    cells: Vec<Cell>,
}

/// In the order on the screen. Pinned columns make a row several elements, of one number or side by side.
fn loose_rows(table: &Node, places: &Places) -> Vec<Loose> {
    let mut nodes = Vec::new();
    outermost(&table.children, |node| node.role == "row", &mut nodes);
    let (mut rows, mut known) = (Vec::<Loose>::new(), HashMap::new());
    for node in nodes {
        let mut inner = Vec::new();
        outermost(&node.children, is_cell, &mut inner);
        let cells: Vec<_> = inner.iter().map(|cell| Cell::of(std::slice::from_ref(cell), places)).collect();
        let own = places.get(node.key);
        let place = Place { row: own.row.or(cells.first().and_then(|cell| cell.place.row)), ..own };
        let is_waiting = is_placeholder(node, cells.iter());
        let identity = place.row.ok_or(place.y as i64);
        let is_beside = |at: &&usize| place.row.is_some() || rows[**at].row.place.x != place.x;
        match known.get(&identity).filter(is_beside) {
            Some(&at) => {
                rows[at].cells.extend(cells);
                rows[at].row.is_waiting |= is_waiting;
            }
            None => {
                known.insert(identity, rows.len());
                rows.push(Loose { row: Row { key: node.key, place, is_waiting, ..Row::default() }, cells });
            }
        }
    }
    // A header may stick to the top of the view, and so lie among the rows.
    let is_head = |loose: &Loose| loose.row.place.section == Some(Section::Head);
    let leading = rows.iter().take_while(|loose| is_head(loose) || is_all_headers(loose.cells.iter())).count();
    if rows.iter().all(|loose| loose.row.place.row.is_some()) {
        rows.sort_by_key(|loose| loose.row.place.row);
    } else {
        rows[leading..].sort_by(|a, b| a.row.place.y.total_cmp(&b.row.place.y));
    }
    rows
}

fn is_all_headers<'a>(mut cells: impl Iterator<Item = &'a Cell> + Clone) -> bool {
    cells.clone().any(|cell| cell.is_header) && cells.all(|cell| cell.is_header || cell.text.is_empty())
}

/// Gives each cell its column. One that spans rows stands in each of them.
fn slotted(rows: Vec<Loose>, is_reversed: bool) -> Vec<Row> {
    let mut hanging: BTreeMap<usize, (Cell, u32)> = BTreeMap::new();
    let mut parent = None;
    let slot = |Loose { mut row, mut cells }: Loose| {
        // No span reaches into another group of rows.
        if parent.replace(row.place.parent) != Some(row.place.parent) {
            hanging.clear();
        }
        row.cells.extend(hanging.iter().map(|(column, (cell, _))| (*column, cell.clone())));
        hanging.retain(|_, (_, left)| {
            *left -= 1;
            *left > 0
        });
        // Cells of a real table are drawn in their order, and a pinned one only seems to move.
        if cells.iter().all(|cell| cell.place.column.is_none() && cell.place.column_span.is_none()) {
            cells.sort_by(
                |a, b| if is_reversed { b.place.x.total_cmp(&a.place.x) } else { a.place.x.total_cmp(&b.place.x) },
            );
        }
        let mut next = row.place.column.map_or(0, |first| (first as usize).saturating_sub(1));
        for mut cell in cells {
            while let Some((start, over)) =
                row.cells.range(..=next).next_back().filter(|(start, over)| **start + over.span > next)
            {
                next = start + over.span;
            }
            let column = cell.place.column.map_or(next, |number| (number as usize).saturating_sub(1));
            cell.span = (cell.place.column_span.unwrap_or(1) as usize).clamp(1, TABLE_COLUMNS);
            next = column + cell.span;
            // Zero means all the rest.
            let below = cell.place.row_span.map_or(0, |span| span.wrapping_sub(1));
            if below > 0 {
                hanging.insert(column, (cell.clone(), below));
            }
            row.cells.insert(column, cell);
        }
        row
    };
    rows.into_iter().map(slot).collect()
}

/// `None` for one that only lays out a page.
pub fn table(node: &Node, places: &Places) -> Option<Grid> {
    let place = places.get(node.key);
    let mut rows = slotted(loose_rows(node, places), place.is_reversed);
    let has_headers = rows.iter().any(|row| row.cells.values().any(|cell| cell.is_header));
    let holds_page = node.all().skip(1).any(|inner| is_table(inner) || inner.role == "main");
    let has_columns = rows.iter().any(|row| row.cells.len() > 1);
    if rows.is_empty() || (node.role == "table" && !has_headers && (holds_page || !has_columns)) {
        return None;
    }
    let is_head = |row: &Row| row.place.section == Some(Section::Head) || is_all_headers(row.cells.values());
    let mut leading = rows.iter().take_while(|row| is_head(row)).count();
    let is_bold = |row: &Row| row.cells.values().all(|cell| cell.place.is_bold || cell.text.is_empty());
    if let ([first, second, ..], false) = (&rows[..], has_headers) {
        leading = leading.max(usize::from(is_bold(first) && !first.is_blank() && !is_bold(second)));
    }
    // A lone heading under the columns' names is the title of the first group of rows.
    while leading > 1 && rows[leading - 1].cells.len() == 1 && rows[leading - 1].place.section.is_none() {
        leading -= 1;
    }
    let header: Vec<_> = rows.drain(..leading).collect();
    // A long table says its header again, perhaps without the controls that the first has.
    let repeats = |row: &Row, head: &Row| {
        let mut named = row.cells.iter().filter(|(_, cell)| !cell.text.is_empty()).peekable();
        named.peek().is_some()
            && named.all(|(at, cell)| head.cells.get(at).is_some_and(|own| own.text.starts_with(&cell.text)))
    };
    let is_repeat =
        |row: &Row| row.cells.values().any(|cell| cell.is_header) && header.iter().any(|head| repeats(row, head));
    rows.retain(|row| (!row.cells.is_empty() || row.place.row.is_some()) && !is_repeat(row));
    let (footer, rows): (Vec<_>, _) = rows.into_iter().partition(|row| row.place.section == Some(Section::Foot));
    Some(Grid {
        key: node.key,
        name: node.name.clone(),
        total: place.row_count.map(|count| (count as usize).saturating_sub(header.len() + footer.len())),
        column_count: place.column_count.map(|count| count as usize),
        is_virtual: node.all().any(|inner| inner.details().virtualized),
        header,
        rows,
        footer,
        ..Grid::default()
    })
}
