//! Tables, grids and lists of like rows, as rows and columns. It reads the unpruned tree and its layout.

mod cell;
mod coordinates;
pub mod gather;
mod lists;
mod model;
mod sheet;
mod slots;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use self::model::is_table;
pub use self::{
    cell::Cell,
    model::{Grid, Row},
};
use super::{Page, layout::Places, tree::Node};

#[derive(Clone, Copy, Default)]
struct Around {
    is_virtual: bool,
    is_chrome: bool,
}

/// `before` has what precedes the nodes' parent.
fn collect(nodes: &[Node], before: &[Node], places: &Places, around: Around, grids: &mut Vec<Grid>) {
    let (found, taken) = lists::among(nodes, before, places);
    grids.extend(found.into_iter().map(|list| list.placed(places, around)));
    for (at, node) in nodes.iter().enumerate().filter(|(_, node)| !taken.contains(&node.key)) {
        let around = Around {
            is_virtual: around.is_virtual || node.details().virtualized,
            is_chrome: around.is_chrome || node.is_chrome() || matches!(&*node.role, "menu" | "menubar" | "tablist"),
        };
        match is_table(node).then(|| slots::table(node, places)).flatten() {
            Some(table) => {
                let table = table.placed(places, around);
                // A header that stays in view is often a table of its own.
                match grids.pop_if(|head| head.heads(&table)) {
                    Some(head) => grids.push(Grid { header: head.header, ..table }),
                    None => grids.push(table),
                }
                collect_tables(&node.children, places, around, grids);
            }
            None => collect(&node.children, if at > 0 { &nodes[..at] } else { before }, places, around, grids),
        }
    }
}

fn collect_tables(nodes: &[Node], places: &Places, around: Around, grids: &mut Vec<Grid>) {
    for node in nodes {
        match is_table(node) {
            true => collect(std::slice::from_ref(node), &[], places, around, grids),
            false => collect_tables(&node.children, places, around, grids),
        }
    }
}

/// In the order of the document.
pub fn all(page: &Page) -> Vec<Grid> {
    let mut grids = Vec::new();
    collect(&page.nodes, &[], &page.places, Around::default(), &mut grids);
    grids
}

/// Those of the kind that is most like a table: real ones, else lists with columns, else any.
pub fn likeliest<'a>(grids: impl Iterator<Item = &'a Grid>) -> Vec<&'a Grid> {
    let rank = |grid: &Grid| match grid.is_list {
        _ if grid.is_chrome => 3,
        // One row with no header is a toolbar.
        false if grid.header.is_empty() && grid.rows.len() < 2 => 2,
        false => 0,
        true if grid.is_virtual || grid.rows.iter().any(|row| row.cells.len() > 1) => 1,
        true => 2,
    };
    let mut grids: Vec<_> = grids.collect();
    let best = grids.iter().map(|grid| rank(grid)).min();
    grids.retain(|grid| Some(rank(grid)) == best);
    grids
}

impl Grid {
    fn placed(self, places: &Places, Around { is_virtual, is_chrome }: Around) -> Self {
        let mut cells = self.rows.iter().take(3).flat_map(|row| row.cells.values());
        let across = places.pane(self.key.doc, cells.find_map(|cell| cell.place.across));
        let down = places.pane(self.key.doc, self.rows.get(self.rows.len() / 2).and_then(|row| row.place.down));
        let is_virtual = self.is_virtual || is_virtual || self.total.is_some_and(|total| total > self.rows.len());
        Self { down, across, is_virtual, is_chrome, ..self }
    }

    fn heads(&self, body: &Self) -> bool {
        let is_bare_head = self.rows.is_empty() && !self.is_list && body.header.iter().all(Row::is_blank);
        let widths = self.header.last().zip(body.rows.first()).map(|(head, row)| (head.width(), row.width()));
        // The header may have one more cell, over the scroll bar.
        is_bare_head && widths.is_some_and(|(head, row)| head == row || head == row + 1)
    }

    /// Whether this is what an earlier reading's grid has become, where the page has been drawn anew.
    pub fn is_like(&self, other: &Self) -> bool {
        let kind = |grid: &Self| grid.rows.first().filter(|_| grid.is_list).map(|row| row.place.kind);
        (self.is_list, kind(self), self.names()) == (other.is_list, kind(other), other.names())
    }

    /// A list's last page may have too few rows to be known for a list.
    pub fn short_list_on(&self, page: &Page) -> Option<Self> {
        let model = self.rows.first().filter(|_| self.is_list)?.place;
        let is_row = |node: &&Node| {
            let place = page.places.get(node.key);
            (place.kind, place.x) == (model.kind, model.x) && (place.width - model.width).abs() < 20.0
        };
        let mut inside = HashSet::new();
        let outermost = page.all().filter(is_row).filter(|node| {
            let is_outermost = !inside.contains(&node.key);
            inside.extend(node.all().map(|inner| inner.key));
            is_outermost
        });
        let rows: Vec<_> = outermost.map(|node| lists::row_of(node, &page.places)).collect();
        (1..=2).contains(&rows.len()).then(|| Self { rows, ..self.clone() })
    }
}
