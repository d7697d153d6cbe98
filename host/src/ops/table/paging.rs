//! Clicking through a table's pages.

use std::{collections::HashSet, time::Duration};

use bridge_protocol::{Code, Error, Options, Prose, Result, Step, Verb, Verdict, limits};
use tokio::time::Instant;

use super::{
    harvest::{Cut, Harvest},
    sweep::Sweep,
};
use crate::{
    action::{durations, request::Request, verbs::Plan},
    ops::{
        job::Job,
        locate::Locator,
        perform::{self, Performer},
    },
    page::grid::{Grid, Row},
};

/// Pages may be equal, but after this many that are like earlier ones the table is taken to go round.
const MOST_REPEATS: usize = 3;
const SAME: &str = "it went on to show the same rows again, which were left out";

/// What was got, and why that is not all.
pub struct Outcome {
    pub grid: Grid,
    pub pages: usize,
    pub cut: Option<Prose>,
}

pub fn plan(job: &Job, next: &str) -> Result<Plan> {
    let verb = Verb::Click { dbl: false, right: false, hold: None, times: None };
    perform::plan(job, &Step { verb, target: Some(next.into()), within: None, nth: None }, &Options::default())
}

/// A ref would not outlast its page.
pub fn portable(locator: &Locator, plan: Plan) -> Result<Plan> {
    perform::plan(locator.job, &locator.replayable(&plan), &Options::default())
}

/// All of the page that the table is at, or as much as could be got.
async fn page_of(harvest: &mut Harvest<'_>) -> (Grid, Option<Cut>) {
    if harvest.request.all || harvest.grid.is_virtual && harvest.grid.down.is_some() || harvest.grid.lacks_columns() {
        let mut sweep = Sweep::new(harvest);
        let cut = sweep.run().await.err();
        return (sweep.whole, cut);
    }
    let grid = harvest.grid.clone();
    let cut = harvest.admit(&grid.rows, grid.rows.len()).err();
    (grid, cut)
}

/// What a click on the target came to.
enum Turn {
    /// It is disabled, or no longer there.
    Impossible(Error),
    /// The page reacted, or else why not.
    Done(Option<Prose>),
}

/// A click's verdict may come before the rows that it asked for.
async fn await_page(harvest: &mut Harvest<'_>, action: u32, before: u64) -> std::result::Result<(), Cut> {
    let Performer { job, tab, .. } = harvest.performer;
    let began = Instant::now();
    loop {
        let has_stand_ins = harvest.grid.rows.iter().any(|row| row.is_waiting) && !harvest.request.all;
        let is_old = harvest.grid.rows.is_empty() || harvest.grid.digest() == before;
        let is_coming = harvest.is_loading || tab.memory().logbook.account(action).has_timer(durations::SLOW_READ);
        if !(has_stand_ins || is_old && is_coming) {
            return Ok(());
        }
        if began.elapsed() > Duration::from_millis(durations::SLOW_READ + durations::PROMPT) {
            return if has_stand_ins { Err(Cut::Because("its next rows are still loading".into())) } else { Ok(()) };
        }
        job.read_log(tab, durations::BUSY_REREAD).await?;
        harvest.reread().await?;
    }
}

async fn turn(harvest: &mut Harvest<'_>, next: &Plan) -> std::result::Result<Turn, Cut> {
    let before = harvest.grid.digest();
    let performer = &mut harvest.performer;
    performer.reread().await?;
    // A table may have the same pager above it and below.
    let mut outcome = performer.step(next, None, None).await;
    if let Err(Error { code: Code::Ambiguous, candidates, .. }) = &outcome
        && let [above, below] = &candidates[..]
        && above.split(" @e").next() == below.split(" @e").next()
    {
        let first = Plan { step: Step { nth: Some(1), ..next.step.clone() }, ..next.clone() };
        outcome = performer.step(&first, None, None).await;
    }
    let settled = match outcome {
        Err(error) if matches!(error.code, Code::Disabled | Code::NotFound | Code::NotVisible) => {
            return Ok(Turn::Impossible(error));
        }
        outcome => outcome?,
    };
    let (verdict, account) = (settled.judgement.verdict, &settled.account);
    let reasons = Prose::join(&settled.judgement.reasons, "; ");
    let is_troubled =
        account.telling_requests().any(|request: &Request| request.has_failed() || request.is_unanswered())
            || account.errors.iter().any(|(cause, _)| cause.is_of_input());
    if matches!(verdict, Verdict::NeedsHuman | Verdict::Blocked) || (verdict != Verdict::Succeeded && is_troubled) {
        return Err(Cut::Because(reasons));
    }
    let doubt = (verdict != Verdict::Succeeded).then_some(reasons);
    harvest.reread().await.map_err(|error| doubt.clone().map_or_else(|| error.into(), Cut::Because))?;
    await_page(harvest, account.action, before).await?;
    Ok(Turn::Done(doubt))
}

/// A button that loads more leaves the earlier rows where they are.
fn extends(page: &Grid, before: &Grid) -> bool {
    let is_kept = |(now, old): (&Row, &Row)| now.says_the_same(old);
    page.rows.len() > before.rows.len() && !before.rows.is_empty() && page.rows.iter().zip(&before.rows).all(is_kept)
}

pub async fn gather(harvest: &mut Harvest<'_>, next: Option<&Plan>) -> Result<Outcome> {
    let (mut whole, mut cut) = page_of(harvest).await;
    let mut last = next.map(|_| whole.clone()).unwrap_or_default();
    let (mut pages, mut seen) = (1, HashSet::from([last.digest()]));
    // Pages that are like earlier ones count once the table has gone on, or has ended.
    let mut repeats: Vec<Grid> = Vec::new();
    let fullest = last.rows.len();
    // The very same elements with the same texts may be a page that has yet to change.
    let mut is_stale = false;
    while let Some(next) = next.filter(|_| cut.is_none()) {
        harvest.earlier = whole.rows.len();
        let doubt = match turn(harvest, next).await {
            Ok(Turn::Done(doubt)) => doubt,
            Ok(Turn::Impossible(error)) if pages + repeats.len() == 1 && error.code != Code::Disabled => {
                cut = Some(error.into());
                break;
            }
            Ok(Turn::Impossible(_)) if is_stale => {
                cut = Some(Cut::Because(SAME.into()));
                break;
            }
            Ok(Turn::Impossible(_)) => {
                pages += repeats.len();
                repeats.into_iter().for_each(|page| add(&mut whole, page, 0));
                break;
            }
            Err(why) => {
                cut = Some(why);
                break;
            }
        };
        let page;
        (page, cut) = page_of(harvest).await;
        let is_same = page.digest() == last.digest();
        is_stale = is_same && page.rows.iter().map(|row| row.key).eq(last.rows.iter().map(|row| row.key));
        if page.rows.is_empty() || (is_same && (doubt.is_some() || page.rows.len() < fullest)) {
            cut = cut.or(doubt.filter(|_| pages == 1).map(Cut::Because));
            break;
        }
        if !seen.insert(page.digest()) {
            repeats.push(page.clone());
            if repeats.len() > MOST_REPEATS {
                cut = cut.or(is_same.then(|| Cut::Because(SAME.into())));
                break;
            }
        } else {
            pages += repeats.len() + 1;
            repeats.drain(..).for_each(|page| add(&mut whole, page, 0));
            add(&mut whole, page.clone(), if extends(&page, &last) { last.rows.len() } else { 0 });
        }
        last = page;
    }
    if let (Some(Cut::Failed(error)), false) = (&cut, harvest.performer.job.has_sent()) {
        return Err(error.clone());
    }
    whole.rows.truncate(limits::TABLE_ROWS);
    Ok(Outcome { grid: whole, pages, cut: cut.map(Prose::from) })
}

/// A footer that changes from page to page is each one's own, and is kept with it.
fn add(whole: &mut Grid, mut page: Grid, known: usize) {
    let is_same = whole.footer.len() == page.footer.len()
        && whole.footer.iter().zip(&page.footer).all(|(a, b)| a.says_the_same(b));
    let earlier = std::mem::replace(&mut whole.footer, page.footer);
    whole.rows.extend(earlier.into_iter().filter(|_| !is_same && known == 0));
    whole.rows.extend(page.rows.drain(known..));
    whole.total = whole.total.max(page.total);
}
