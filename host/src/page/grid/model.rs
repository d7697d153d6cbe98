//! Rows and grids.

use std::collections::BTreeMap;

use super::cell::Cell;
use crate::page::{
    layout::{Pane, Place},
    tree::{Key, Node},
};

#[derive(Debug, Clone, Default)]
pub struct Row {
    pub key: Key,
    pub place: Place,
    /// By column, from 0. A cell that spans columns stands under its first.
    pub cells: BTreeMap<usize, Cell>,
    /// It stands in for one that is being loaded.
    pub is_waiting: bool,
}

impl Row {
    pub fn is_blank(&self) -> bool {
        self.cells.values().all(|cell| cell.text.is_empty())
    }

    pub fn says_the_same(&self, other: &Self) -> bool {
        self.cells.values().map(|cell| &cell.text).eq(other.cells.values().map(|cell| &cell.text))
    }

    /// How many columns it covers.
    pub fn width(&self) -> usize {
        self.cells.values().map(|cell| cell.span).sum()
    }
}

/// What is drawn of one table at one moment.
#[derive(Debug, Clone, Default)]
pub struct Grid {
    /// The table, or a list's parent, which may have no node.
    pub key: Key,
    pub name: String,
    pub header: Vec<Row>,
    pub rows: Vec<Row>,
    pub footer: Vec<Row>,
    /// It is made of like blocks, whose cells have only their places to tell their columns.
    pub is_list: bool,
    pub is_virtual: bool,
    /// It lies in a menu, a banner or the like.
    pub is_chrome: bool,
    /// How many rows it says that it has.
    pub total: Option<usize>,
    pub column_count: Option<usize>,
    pub down: Option<Pane>,
    pub across: Option<Pane>,
}

pub fn is_table(node: &Node) -> bool {
    matches!(&*node.role, "table" | "grid" | "treegrid")
}

impl Grid {
    pub fn every_row(&self) -> impl Iterator<Item = &Row> {
        self.header.iter().chain(&self.rows).chain(&self.footer)
    }

    /// Its own, and those of all in it.
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        let in_rows = self.every_row().flat_map(|row| row.cells.values().flat_map(|cell| &cell.keys).chain([&row.key]));
        [self.key].into_iter().chain(in_rows.copied())
    }

    /// From where to where a pane has drawn the cells that it moves.
    pub fn drawn_across(&self) -> Option<(f64, f64)> {
        let row = self.rows.get(self.rows.len() / 2)?;
        let moved = row.cells.values().map(|cell| cell.place).filter(|place| place.across.is_some());
        moved.map(|place| (place.x, place.x + place.width)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    pub fn has_column_numbers(&self) -> bool {
        self.rows.first().is_some_and(|row| row.cells.values().any(|cell| cell.place.column.is_some()))
    }

    /// Whether scrolling sideways would draw further columns.
    pub fn lacks_columns(&self) -> bool {
        let Some(pane) = self.across.filter(|_| !self.is_list) else { return false };
        let widest = self.every_row().map(Row::width).max().unwrap_or(0);
        let drawn = |row: &Row| row.cells.values().map(|cell| cell.place.width).sum::<f64>();
        match self.column_count {
            Some(count) => count > widest,
            None => self.is_virtual && self.every_row().all(|row| drawn(row) < 0.75 * pane.across.length),
        }
    }
}
