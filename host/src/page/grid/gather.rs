//! Putting together what a grid draws as it is scrolled and paged. Rows are told apart by their numbers or their
//! places, never by their text alone, so equal rows are neither lost nor doubled.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::model::{Grid, Row};

/// How many rows before the last known one must match too.
const CONTEXT: usize = 3;

impl Row {
    fn is_at(&self, other: &Self) -> bool {
        match self.place.row.zip(other.place.row) {
            Some((own, others)) => own == others,
            None => {
                (self.place.y - other.place.y).abs() < self.place.height.max(2.0) / 2.0 && self.place.x == other.place.x
            }
        }
    }

    /// A numbered grid may keep the row with the focus drawn, far from the rest.
    fn is_followed_by(&self, next: &Self) -> bool {
        let is_adjacent = next.place.y - self.place.y < 2.0 * self.place.height;
        self.place.row.zip(next.place.row).is_none_or(|(own, next)| next.saturating_sub(own) == 1 || is_adjacent)
    }
}

impl Grid {
    /// Adds the columns that the same rows have at another position of their pane. A row that is not in both is dropped.
    pub fn widen(&mut self, other: Self) {
        for (own, others) in [(&mut self.header, other.header), (&mut self.footer, other.footer)] {
            own.iter_mut().zip(others).for_each(|(row, other)| row.cells.extend(other.cells));
        }
        let mut others = other.rows;
        self.rows.retain_mut(|row| {
            let found = others.iter_mut().find(|other| other.is_at(row));
            found.map(|other| (row.cells.append(&mut other.cells), row.is_waiting |= other.is_waiting)).is_some()
        });
    }

    /// Equal for pages with the same rows.
    pub fn digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.rows.iter().flat_map(|row| row.cells.values()).for_each(|cell| cell.text.hash(&mut hasher));
        hasher.finish()
    }
}

/// What a window of rows has added to those before it.
#[derive(Debug, PartialEq)]
pub enum Addition {
    /// The last known row is not drawn, so some may lie between. The window begins this far after it.
    Gap(f64),
    Rows {
        count: usize,
        /// From the first row of the window to the last known one.
        reach: f64,
        /// The next is drawn, but has no contents yet.
        is_held_up: bool,
    },
}

/// The place of the last known row in a window. A list that measures its rows as it draws them moves them a little.
fn place_of_last(known: &[Row], window: &[Row]) -> Option<usize> {
    let last = known.last()?;
    if last.place.row.is_some() || window.first()?.place.y > last.place.y + last.place.height / 2.0 {
        return window.iter().position(|row| row.is_at(last));
    }
    let matches = |at: &usize| {
        window[..=*at].iter().rev().zip(known.iter().rev()).take(CONTEXT + 1).all(|(a, b)| a.says_the_same(b))
    };
    let distance =
        |at: &usize| (window[*at].place.y - last.place.y).abs() + (window[*at].place.x - last.place.x).abs() / 1e4;
    let nearest = (0..window.len()).filter(matches).min_by(|a, b| distance(a).total_cmp(&distance(b)));
    // Else its text has changed.
    nearest.or_else(|| window.iter().position(|row| row.is_at(last)))
}

/// Adds the rows of a window that follow the known ones, up to any that is not ready.
pub fn append(known: &mut Vec<Row>, mut window: Vec<Row>, takes_blank: bool) -> Addition {
    let anchor = match (known.last(), place_of_last(known, &window)) {
        (None, _) => None,
        (Some(last), None) => {
            let after = window.iter().find(|row| row.place.y > last.place.y);
            return Addition::Gap(after.map_or(0.0, |row| row.place.y - last.place.y));
        }
        (Some(_), found) => found,
    };
    let (at, from) = (anchor.unwrap_or(0), anchor.map_or(0, |at| at + 1));
    let first = (1..=at).rev().find(|&at| !window[at - 1].is_followed_by(&window[at])).unwrap_or(0);
    let end = (at + 1..window.len()).find(|&at| !window[at - 1].is_followed_by(&window[at])).unwrap_or(window.len());
    let is_ready = |row: &&Row| !row.is_waiting && (takes_blank || !row.is_blank());
    let count = window[from..end].iter().take_while(is_ready).count();
    let top = window.get(first).map_or(0.0, |row| row.place.y);
    if let Some((last, at)) = known.last_mut().zip(anchor) {
        last.place = window[at].place;
    }
    known.extend(window.drain(from..from + count));
    Addition::Rows { count, reach: known.last().map_or(0.0, |last| last.place.y - top), is_held_up: from + count < end }
}
