//! Following one table from reading to reading.

use bridge_protocol::{Advice, Code, Error, Prose, Result, Table, limits, prose};

use crate::{
    link::calls::ReadOptions,
    ops::perform::Performer,
    page::{
        grid::{self, Grid, Row},
        tables::{counted, grouped},
    },
};

/// Why no more rows can be got.
pub enum Cut {
    Failed(Error),
    Because(Prose),
}

impl From<Error> for Cut {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<Cut> for Prose {
    fn from(cut: Cut) -> Self {
        match cut {
            Cut::Failed(Error { code: Code::Timeout, .. }) => {
                prose!["the time ran out; raise ", Advice::option("timeout")]
            }
            Cut::Failed(error) => error.to_string().into(),
            Cut::Because(why) => why,
        }
    }
}

pub struct Harvest<'a> {
    pub performer: Performer<'a>,
    pub request: &'a Table,
    options: ReadOptions,
    /// As it was last read, and which of the tables like it that was.
    pub grid: Grid,
    place: usize,
    /// The page says that it is loading something.
    pub is_loading: bool,
    /// The rows of the pages before this one, and the cells and bytes of all.
    pub earlier: usize,
    cells: usize,
    bytes: usize,
}

impl<'a> Harvest<'a> {
    pub fn new(performer: Performer<'a>, request: &'a Table, options: ReadOptions, grids: &[Grid], grid: Grid) -> Self {
        let place =
            grids.iter().filter(|other| other.is_like(&grid)).position(|other| other.key == grid.key).unwrap_or(0);
        Self { performer, request, options, grid, place, is_loading: false, earlier: 0, cells: 0, bytes: 0 }
    }

    pub async fn reread(&mut self) -> Result<()> {
        let Performer { job, tab, .. } = self.performer;
        if !job.has_time() {
            return Err(Error::new(Code::Timeout, "the time ran out", Advice::option("timeout")));
        }
        let page = job.read(tab, self.options).await?;
        if page.cut.is_some() {
            return Err(Error::new(Code::TooLarge, "the page has grown larger than can be read", "narrow it"));
        }
        self.is_loading = page.is_busy();
        let mut grids = grid::all(&page);
        let is_same = |grid: &Grid| grid.key == self.grid.key && grid.is_list == self.grid.is_list;
        let alike = || grids.iter().enumerate().filter(|(_, grid)| grid.is_like(&self.grid)).map(|(at, _)| at);
        let at = grids.iter().position(is_same).or_else(|| alike().nth(self.place));
        let found = at.map(|at| grids.swap_remove(at)).or_else(|| self.grid.short_list_on(&page));
        self.grid =
            found.ok_or_else(|| Error::new(Code::NotFound, "the table is no longer on the page", "observe the tab"))?;
        Ok(())
    }

    /// Counts rows that have been added, with which this page has `count`.
    pub fn admit(&mut self, added: &[Row], count: usize) -> std::result::Result<(), Cut> {
        self.bytes += added.iter().flat_map(|row| row.cells.values()).map(|cell| cell.text.len()).sum::<usize>();
        self.cells += added.iter().map(|row| row.cells.len()).sum::<usize>();
        let got = self.earlier + count;
        if self.request.progress {
            let of = self.grid.total.filter(|&total| total >= got).map(|total| format!(" of {}", grouped(total)));
            self.performer.job.client.tell_progress(format!("{}{} rows", grouped(got), of.unwrap_or_default()));
        }
        match got > limits::TABLE_ROWS || self.cells > limits::TABLE_CELLS || self.bytes > limits::TABLE_TEXT {
            true => Err(Cut::Because(
                format!(
                    "the limit is {}, {} or {} MiB",
                    counted(limits::TABLE_ROWS, "row"),
                    counted(limits::TABLE_CELLS, "cell"),
                    limits::TABLE_TEXT / limits::MIB
                )
                .into(),
            )),
            false => Ok(()),
        }
    }
}
