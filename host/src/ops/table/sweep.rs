//! Scrolling a table from end to end, and gathering what it draws on the way.

use std::time::Duration;

use bridge_protocol::{Result, prose};
use tokio::time::Instant;

use super::harvest::{Cut, Harvest};
use crate::{
    action::{
        durations, holds,
        input::Spot,
        request::Request,
        verbs::{Gesture, Input},
    },
    ops::logbook::new_action,
    page::{
        grid::{
            Grid, Row,
            gather::{self, Addition},
        },
        layout::Pane,
        walls,
    },
};

const DESCRIPTION: &str = "scrolled through a table";
/// How often a pane is moved back to find the last known row.
const MOST_RETREATS: usize = 8;
const MOST_BANDS: usize = 500;

pub struct Sweep<'h, 'a> {
    harvest: &'h mut Harvest<'a>,
    /// All its scrolling is one action, so that a request is known whichever move it came from.
    action: Option<u32>,
    /// Its rows are those gathered so far.
    pub whole: Grid,
    /// The positions across at which all columns are drawn in turn.
    stops: Vec<f64>,
    /// When rows were last added, by our clock and by the log's.
    grown: (Instant, u64),
}

impl<'h, 'a> Sweep<'h, 'a> {
    pub fn new(harvest: &'h mut Harvest<'a>) -> Self {
        let whole = Grid { rows: Vec::new(), ..harvest.grid.clone() };
        Self { harvest, action: None, whole, stops: Vec::new(), grown: (Instant::now(), 0) }
    }

    async fn seek(&mut self, pane: Pane, top: Option<f64>, left: Option<f64>) -> Result<()> {
        let input = Input::new(Gesture::Seek { top, left }, Spot { id: Some(pane.id), ..Spot::default() });
        let watch =
            self.action.is_none().then(|| (input.watch_options(*self.action.insert(new_action()), false), DESCRIPTION));
        Ok(self.harvest.performer.send(self.harvest.grid.key.doc, &input, watch).await.map(drop)?)
    }

    /// A grid may make a row's cells some frames after the row.
    async fn move_to(&mut self, pane: Pane, top: Option<f64>, left: Option<f64>) -> Result<()> {
        for _ in 0..3 {
            self.seek(pane, top, left).await?;
            self.harvest.reread().await?;
            let grid = &self.harvest.grid;
            let width = grid.rows.iter().map(Row::width).max();
            if !grid.has_column_numbers() || grid.rows.iter().all(|row| Some(row.width()) == width) {
                break;
            }
        }
        Ok(())
    }

    /// Goes across once, moving on each time by as much as is drawn.
    async fn find_stops(&mut self) -> std::result::Result<(), Cut> {
        let mut reach = None;
        for _ in 0..MOST_BANDS {
            let Some((pane, (start, end))) = self.harvest.grid.across.zip(self.harvest.grid.drawn_across()) else {
                break;
            };
            let sign = if self.harvest.grid.rows.iter().any(|row| row.place.is_reversed) { -1.0 } else { 1.0 };
            let (start, end) = if sign < 0.0 { (-end, -start) } else { (start, end) };
            let step = match reach {
                Some(reach) if start > reach + 2.0 => reach - start,
                _ => {
                    self.stops.push(pane.across.offset);
                    if pane.across.is_at_end() {
                        return Ok(());
                    }
                    reach = Some(end);
                    (end - start).max(pane.across.size / 4.0)
                }
            };
            self.move_to(pane, None, Some(pane.across.offset + sign * step)).await?;
        }
        Err(Cut::Because("its columns could not all be reached".into()))
    }

    /// The rows that are drawn, with all their columns. It goes back and forth, which spares a move each time.
    async fn window(&mut self) -> Result<Grid> {
        let mut window = self.harvest.grid.clone();
        let Some(pane) = window.across.filter(|_| self.stops.len() > 1) else { return Ok(window) };
        let is_here = |stop: &f64| (stop - pane.across.offset).abs() < 1.0;
        if !is_here(&self.stops[0]) {
            self.stops.reverse();
        }
        for stop in self.stops.clone().into_iter().filter(|stop| !is_here(stop)) {
            self.move_to(pane, None, Some(stop)).await?;
            window.widen(self.harvest.grid.clone());
        }
        Ok(window)
    }

    /// Waits a moment, unless the page has shown that it has nothing more on its way. Returns whether it waited.
    async fn await_rows(&mut self) -> std::result::Result<bool, Cut> {
        let Some(action) = self.action else { return Ok(false) };
        let (job, tab) = (self.harvest.performer.job, self.harvest.performer.tab);
        job.read_log(tab, durations::BUSY_REREAD).await?;
        let account = tab.memory().logbook.account(action);
        if let Some(standing) = holds::standing(account.holds.iter().filter(|held| !held.was_let_go())) {
            return Err(Cut::Because(standing));
        }
        let is_for_rows = |request: &&Request| request.matters() && !request.is_analytics() && !request.is_streaming();
        let requests = || account.requests.iter().filter(is_for_rows);
        let is_recent =
            |request: &Request| request.ended_ms.is_none_or(|ended| ended + durations::QUIET > account.now_ms);
        let is_busy = requests().any(|request| is_recent(request) && !request.recurring) || self.harvest.is_loading;
        let patience = match () {
            _ if requests().any(Request::is_unanswered) && is_busy => durations::ROWS,
            _ if is_busy => durations::SLOW_READ,
            _ if account.has_timer(durations::LONG_TIMER) => durations::LONG_TIMER,
            _ => durations::QUIET,
        };
        if self.grown.0.elapsed() < Duration::from_millis(patience) {
            self.harvest.reread().await?;
            return Ok(true);
        }
        let since = |request: &&Request| request.ended_ms.is_none_or(|ended| ended + durations::PROMPT >= self.grown.1);
        let failed =
            requests().filter(since).filter(|request| request.has_failed()).filter_map(Request::outcome).next_back();
        let open = requests().filter(since).find(|request| request.is_unanswered() && !request.recurring);
        match failed.or(open.map(|request| format!("{} has no answer", request.label()))) {
            Some(trouble) => Err(Cut::Because(trouble.into())),
            None => Ok(false),
        }
    }

    /// An endless list has no total, so its end has to be told from a wall.
    async fn check_end(&mut self) -> std::result::Result<(), Cut> {
        let before = std::sync::Arc::clone(&self.harvest.performer.run.page);
        self.harvest.performer.reread().await?;
        let after = &self.harvest.performer.run.page;
        match walls::raised(Some(&before), after, &[]) {
            Some(wall) => Err(Cut::Because(prose![format!("the page asks for {wall}")])),
            None if self.harvest.is_loading && !before.is_busy() => {
                Err(Cut::Because("the page is still loading".into()))
            }
            None => Ok(()),
        }
    }

    /// How far to scroll after a window that added `count` rows. A list loads more once its last row is in view, or
    /// else its pane's end.
    fn step(&self, count: usize, reach: f64, has_tried_end: &mut bool) -> Option<f64> {
        let (pane, last) = (self.harvest.grid.down?.down, self.whole.rows.last()?.place);
        let to_last = last.y - pane.start - pane.offset;
        let step = match self.whole.is_virtual {
            // The last known row stays drawn, to join the next ones to.
            true if count > 0 => reach.max(1.0),
            true if to_last + last.height > 0.0 => pane.size / 2.0,
            false if count > 0 => to_last,
            false if !std::mem::replace(has_tried_end, true) => pane.length,
            _ => return None,
        };
        (step < 0.0 || !pane.is_at_end()).then_some(step)
    }

    async fn descend(&mut self) -> std::result::Result<(), Cut> {
        let (mut retreats, mut takes_blank, mut has_tried_end) = (0, false, false);
        loop {
            let Grid { header, rows, footer, .. } = self.window().await?;
            (self.whole.header, self.whole.footer, self.whole.total) = (header, footer, self.harvest.grid.total);
            let (addition, pane) = (gather::append(&mut self.whole.rows, rows, takes_blank), self.harvest.grid.down);
            let (count, reach, is_held_up) = match (addition, pane) {
                (Addition::Rows { count, reach, is_held_up }, _) => (count, reach, is_held_up),
                (Addition::Gap(distance), Some(pane)) if retreats < MOST_RETREATS => {
                    retreats += 1;
                    self.move_to(pane, Some(pane.down.offset - distance), None).await?;
                    continue;
                }
                // A list that fetches its rows may draw none meanwhile.
                (Addition::Gap(_), _) if self.await_rows().await? => continue,
                (Addition::Gap(_), _) => return Err(Cut::Because("it did not draw the rows that follow".into())),
            };
            let got = self.whole.rows.len();
            self.harvest.admit(&self.whole.rows[got - count..], got)?;
            if count > 0 {
                let now = |action| self.harvest.performer.tab.memory().logbook.account(action).now_ms;
                (retreats, takes_blank, self.grown) = (0, false, (Instant::now(), self.action.map_or(0, now)));
            }
            has_tried_end &= count == 0;
            if let Some((pane, step)) =
                pane.filter(|_| count > 0 || !is_held_up).zip(self.step(count, reach, &mut has_tried_end))
            {
                self.move_to(pane, Some(pane.down.offset + step), None).await?;
                if self.harvest.grid.down.is_some_and(|now| now.down.offset != pane.down.offset) {
                    continue;
                }
            }
            let is_all = self.whole.total.is_some_and(|total| got >= total) || !self.harvest.request.all;
            if is_all && !is_held_up {
                return Ok(());
            }
            if self.await_rows().await? {
                continue;
            }
            match (is_held_up, takes_blank) {
                (false, _) => return self.check_end().await,
                (true, false) => takes_blank = true,
                (true, true) => return Err(Cut::Because("its next rows are still loading".into())),
            }
        }
    }

    /// It leaves the panes where they were.
    pub async fn run(&mut self) -> std::result::Result<(), Cut> {
        let (down, across) = (self.whole.down, self.whole.across.filter(|_| self.harvest.grid.lacks_columns()));
        if across.is_some() && !self.harvest.grid.has_column_numbers() {
            self.whole.rows.clone_from(&self.harvest.grid.rows);
            return Err(Cut::Because("it draws only some of its columns, and does not number them".into()));
        }
        let swept = async {
            if let Some(pane) = down.filter(|pane| pane.down.offset != 0.0) {
                self.move_to(pane, Some(0.0), None).await?;
            }
            if let Some(pane) = across {
                self.move_to(pane, None, Some(0.0)).await?;
                self.find_stops().await?;
            }
            self.descend().await
        };
        let outcome = swept.await;
        let Some(action) = self.action else { return outcome };
        for (pane, top, left) in [
            down.map(|pane| (pane, Some(pane.down.offset), None)),
            across.map(|pane| (pane, None, Some(pane.across.offset))),
        ]
        .into_iter()
        .flatten()
        {
            let _ = self.seek(pane, top, left).await;
        }
        let performer = &self.harvest.performer;
        let account = performer.tab.memory().logbook.account(action);
        performer.tab.memory().logbook.close(&account, performer.job.agent(), DESCRIPTION);
        outcome
    }
}
