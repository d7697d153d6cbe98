//! From a grid's rows to a sheet, in which each has every column.

use std::collections::BTreeSet;

use bridge_protocol::{CellLink, Sheet, limits::TABLE_COLUMNS};

use super::{
    cell::Cell,
    model::{Grid, Row},
};

/// Between the names in a stacked header.
pub const LEVELS: &str = " / ";

pub enum Columns<'a> {
    /// The slots in which some cell begins.
    Slots(Vec<usize>),
    /// A list's fullest row, with whose cells the others are lined up.
    Model(&'a Row),
}

/// How unlike two cells are, by their markup and their places in their rows.
fn distance((row, cell): (&Row, &Cell), (model, other): (&Row, &Cell)) -> f64 {
    let left = (cell.place.x - row.place.x) - (other.place.x - model.place.x);
    let right = left + cell.place.width - other.place.width;
    let top = (cell.place.y - row.place.y) - (other.place.y - model.place.y);
    left.abs().min(right.abs()) + top.abs() + if cell.place.kind == other.place.kind { 0.0 } else { 100.0 }
}

/// Leaves out those of the model's columns without which the cells lie nearest to theirs.
fn lined_up<'a>(row: &'a Row, model: &Row) -> Vec<Option<&'a Cell>> {
    let (cells, columns): (Vec<_>, Vec<_>) = (row.cells.values().collect(), model.cells.values().collect());
    let spare = columns.len().saturating_sub(cells.len());
    // For each cell and each count of columns left out before it, the least distance of it and the rest.
    let mut least = vec![vec![0.0; spare + 1]; cells.len() + 1];
    let taking = |least: &[Vec<f64>], at: usize, gaps: usize| {
        distance((row, cells[at]), (model, columns[at + gaps])) + least[at + 1][gaps]
    };
    for (at, gaps) in (0..cells.len()).flat_map(|at| (0..=spare).map(move |gaps| (at, gaps))).rev() {
        least[at][gaps] = taking(&least, at, gaps).min(least[at].get(gaps + 1).copied().unwrap_or(f64::MAX));
    }
    let (mut placed, mut gaps) = (vec![None; columns.len()], 0);
    for (at, cell) in cells.iter().enumerate() {
        while gaps < spare && taking(&least, at, gaps) > least[at][gaps] {
            gaps += 1;
        }
        placed[at + gaps] = Some(*cell);
    }
    placed
}

impl<'a> Columns<'a> {
    pub fn of(grid: &'a Grid) -> Self {
        match grid.every_row().max_by_key(|row| row.cells.len()).filter(|_| grid.is_list) {
            Some(model) => Self::Model(model),
            None => {
                // A header may end in a cell over nothing, such as the scroll bar.
                let named = grid.header.iter().flat_map(|row| &row.cells).filter(|(_, cell)| !cell.text.is_empty());
                let cells = grid.rows.iter().chain(&grid.footer).flat_map(|row| &row.cells).chain(named);
                let starts: BTreeSet<_> = cells.map(|(start, _)| *start).collect();
                Self::Slots(starts.into_iter().take(TABLE_COLUMNS + 1).collect())
            }
        }
    }

    /// The cell over each column, and whether it begins there.
    pub fn cells<'r>(&self, row: &'r Row) -> Vec<Option<(&'r Cell, bool)>> {
        let over = |slot: &usize| {
            let (start, cell) = row.cells.range(..=slot).next_back()?;
            (start + cell.span > *slot).then_some((cell, start == slot))
        };
        match self {
            Self::Slots(slots) => slots.iter().map(over).collect(),
            Self::Model(model) => lined_up(row, model).into_iter().map(|cell| Some((cell?, true))).collect(),
        }
    }

    /// None without a header.
    pub fn names(&self, grid: &Grid) -> Vec<String> {
        let levels: Vec<_> = grid.header.iter().map(|row| self.cells(row)).collect();
        let name = |at: usize| {
            let mut parts: Vec<_> = levels.iter().filter_map(|cells| Some(&*cells[at]?.0.text)).collect();
            parts.retain(|part| !part.is_empty());
            parts.dedup();
            parts.join(LEVELS)
        };
        (0..levels.first().map_or(0, Vec::len)).map(name).collect()
    }
}

impl Grid {
    pub fn names(&self) -> Vec<String> {
        Columns::of(self).names(self)
    }

    /// A cell that spans columns stands in its first only, so that a sum counts it once.
    pub fn sheet(&self) -> Sheet {
        let columns = Columns::of(self);
        let mut sheet = Sheet { columns: columns.names(self), ..Sheet::default() };
        for (row, cells) in self.rows.iter().chain(&self.footer).map(|row| columns.cells(row)).enumerate() {
            let cells = cells.into_iter().map(|cell| cell.filter(|(_, begins)| *begins).map(|(cell, _)| cell));
            let links = cells.clone().enumerate().flat_map(|(column, cell)| {
                cell.into_iter().flat_map(|cell| cell.links.clone()).map(move |(text, href)| CellLink {
                    row,
                    column,
                    text,
                    href,
                })
            });
            sheet.links.extend(links);
            sheet.rows.push(cells.map(|cell| cell.map(|cell| cell.text.clone()).unwrap_or_default()).collect());
        }
        sheet
    }
}
