//! A cell as a target, by its row and its column.

use bridge_protocol::target::Coordinate;

use super::{
    cell::Cell,
    model::{Grid, Row},
    sheet,
};
use crate::page::filter::fold;

/// `Order 7` is not in `Order 77`.
fn has_words(text: &str, words: &str) -> bool {
    let joins = |c: char| c.is_numeric() || c.is_lowercase();
    let is_apart = |(at, _)| !text[..at].ends_with(joins) && !text[at + words.len()..].starts_with(joins);
    text.match_indices(words).any(is_apart)
}

impl Grid {
    /// The cells at a row and a column. A text that is all of a cell comes before one that is some of its words.
    pub fn cells_at(&self, row: &Coordinate, column: &Coordinate) -> Vec<&Cell> {
        fn best<T>(items: impl Iterator<Item = T> + Clone, wanted: &str, texts: impl Fn(&T) -> Vec<String>) -> Vec<T> {
            let wanted = fold(wanted);
            let having = |test: &dyn Fn(&String) -> bool| {
                items.clone().filter(|item| texts(item).iter().any(test)).collect::<Vec<_>>()
            };
            Some(having(&|text| *text == wanted))
                .filter(|found| !found.is_empty())
                .unwrap_or_else(|| having(&|text| has_words(text, &wanted)))
        }
        let columns = sheet::Columns::of(self);
        let places: Vec<usize> = match column {
            Coordinate::Number(number) => number.checked_sub(1).into_iter().collect(),
            Coordinate::Text(name) => {
                let names = columns.names(self);
                let forms =
                    |at: &usize| names[*at].rsplit(sheet::LEVELS).take(1).chain([&*names[*at]]).map(fold).collect();
                best(0..names.len(), name, forms)
            }
        };
        let rows = self.rows.iter().chain(&self.footer);
        let rows = match row {
            Coordinate::Number(number) => {
                let skipped = if self.is_virtual && !self.is_list { self.header.len() } else { 0 };
                let number_of = |at: usize, row: &Row| match row.place.row.filter(|_| self.is_virtual) {
                    Some(own) => (own as usize).saturating_sub(skipped),
                    None => at + 1,
                };
                rows.enumerate().filter(|(at, row)| number_of(*at, row) == *number).map(|(_, row)| row).collect()
            }
            Coordinate::Text(text) => best(rows, text, |row| row.cells.values().map(|cell| fold(&cell.text)).collect()),
        };
        let at_places = |row| {
            let cells = columns.cells(row);
            places.iter().filter_map(move |&at| cells.get(at).copied().flatten()).map(|(cell, _)| cell)
        };
        let mut cells: Vec<_> = rows.into_iter().flat_map(at_places).collect();
        cells.dedup_by_key(|cell| cell.keys.first().copied());
        cells
    }
}
