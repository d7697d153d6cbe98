//! `table`: choosing one, and telling what was got of it.

mod harvest;
mod paging;
mod sweep;

use std::{collections::HashSet, sync::Arc};

use bridge_protocol::{
    Advice, Code, Error, Prose, Reply, Result, Sheet, Table, Verdict, limits, prose,
    target::Target,
    text::{excerpt, quoted},
};
use url::Url;

use self::{harvest::Harvest, paging::Outcome};
use super::{
    form::{self, Form},
    job::Job,
    locate::{Locator, UNLISTED},
    memory::Tab,
    perform::Performer,
    report::Draft,
    run::Run,
};
use crate::{
    action::{input::TargetArg, verbs::GestureKind},
    link::calls::{self, ReadOptions},
    page::{
        Page,
        grid::{self, Grid},
        line,
        refs::Anchor,
        resolve,
        tables::{counted, grouped},
        tree::{self, Flags, Node},
    },
    support::lock,
};

const MOST_LISTED: usize = 30;

/// The tables that a target is, is in, or has inside it.
async fn candidates<'a>(locator: &Locator<'_>, grids: &'a [Grid], target: Option<&TargetArg>) -> Result<Vec<&'a Grid>> {
    let Some(target) = target else { return Ok(grid::likeliest(grids.iter())) };
    let located = locator.find(target, None, None).await?;
    let key = located.anchor.key();
    if let Some(own) =
        grids.iter().find(|grid| grid.key == key).or(grids.iter().rfind(|grid| grid.keys().any(|inner| inner == key)))
    {
        return Ok(vec![own]);
    }
    let scope = locator.scope(&located).await?;
    let inside: HashSet<_> = tree::with_folded(&scope).map(|node| node.key).collect();
    Ok(grid::likeliest(grids.iter().filter(|grid| grid.keys().any(|key| inside.contains(&key)))))
}

fn listing(locator: &Locator, grids: &[&Grid]) -> Vec<String> {
    let describe = |grid: &&Grid| {
        let unlisted = Node::new(grid.key, UNLISTED, "", Flags::OPENS);
        let node = locator.page.get(grid.key).unwrap_or(&unlisted);
        let number = locator.tab.memory().namer(locator.job.agent()).show(Anchor::Node(grid.key), node);
        let shown = Node::new(grid.key, if grid.is_list { "list" } else { "table" }, &*grid.name, Flags::empty());
        let (Sheet { columns, rows, .. }, count) = (grid.sheet(), grid.total.unwrap_or(0).max(grid.rows.len()));
        let first =
            Some(&columns).filter(|names| !names.is_empty()).or(rows.first()).map(|cells| cells.join(tree::BAR));
        format!(
            "{} ({}: {})",
            line::mention(&shown, Some(number)),
            counted(count, "row"),
            excerpt(&first.unwrap_or_default(), 100)
        )
    };
    let more = grids.len().checked_sub(MOST_LISTED).filter(|&more| more > 0).map(|more| format!("… and {more} more"));
    grids.iter().take(MOST_LISTED).map(describe).chain(more).collect()
}

pub async fn table(job: &Job, table: &Table) -> Result<Reply> {
    let budget = form::budget(table.moves(), table.budget)?;
    let target = TargetArg::parse(table.target.as_ref())?;
    let next = table.next.as_ref().map(|next| paging::plan(job, next)).transpose()?;
    let tab = job.tab(Some(&table.tab)).await?;
    let options = ReadOptions { layout: true, hrefs: table.data, ..ReadOptions::default() };
    let turn = if table.moves() { Some(job.take_turn(Arc::clone(&tab)).await?) } else { None };
    let reading = match turn {
        Some(_) => {
            let (gestures, chords) = (vec![GestureKind::Seek], Vec::new());
            job.call(calls::BeginAction { tab: tab.id.clone(), wake: job.wakes, gestures, chords, options }).await?
        }
        None => job.reading(&tab, options).await?,
    };
    let page = job.take_in_reading(&tab, &reading).await?;
    let (grids, page) = (grid::all(&page), Arc::new(page.pruned()));
    let locator = Locator { job, tab: &tab, page: &page };
    let grid = match candidates(&locator, &grids, target.as_ref()).await?[..] {
        [only] => only.clone(),
        [] => {
            let why = page.incomplete().map(|why| format!("; {why}")).unwrap_or_default();
            return Err(Error::new(
                Code::NotFound,
                format!("there is no table, grid or list of like rows{why}"),
                "read the tab",
            ));
        }
        ref several if table.data || table.moves() => {
            let error =
                Error::new(Code::Ambiguous, format!("there are {} tables", several.len()), "name one by its ref");
            return Err(error.with_candidates(listing(&locator, several)));
        }
        ref several => {
            let reply = Reply::saying(format!("{} tables; name one by its ref", several.len()));
            return Ok(Draft::new(job, &tab, &page, reply, false, Form::complete(None))
                .with_text(listing(&locator, several).join("\n")));
        }
    };
    let Some(turn) = turn else {
        let cut = page.cut.as_ref().map(|_| "the page is larger than can be read".into());
        return Ok(tell(job, &tab, &page, table, Outcome { grid, pages: 1, cut }, budget));
    };
    let next = next.map(|plan| paging::portable(&locator, plan)).transpose()?;
    let by_name = target.filter(|arg| matches!(arg.target, Target::Ref(_)));
    let portable = by_name.map(|_| portable_target(&page, &grid));
    lock(&job.journal_facts).table = Some(Table {
        target: portable.or(table.target.clone()),
        next: next.as_ref().and_then(|plan| plan.step.target.clone()),
        ..table.clone()
    });
    let performer = Performer { job, tab: &tab, run: Run { page: Arc::clone(&page), ..Run::default() } };
    let mut harvest = Harvest::new(performer, table, options, &grids, grid);
    let outcome = paging::gather(&mut harvest, next.as_ref()).await?;
    let reply = tell(job, &tab, &harvest.performer.run.page, table, outcome, budget);
    turn.finish();
    Ok(reply)
}

/// For a replay: the table by its name, or by a text of its first row.
fn portable_target(page: &Page, grid: &Grid) -> String {
    let texts = grid.header.iter().chain(&grid.rows).flat_map(|row| row.cells.values()).map(|cell| &cell.text);
    let is_unique = |text: &&String| resolve::matching(&page.nodes, &Target::Text((*text).clone())).len() == 1;
    let name = [&grid.name].into_iter().chain(texts).filter(|text| !text.is_empty()).take(50).find(is_unique);
    name.map_or("table".into(), |text| quoted(text))
}

fn tell(
    job: &Job,
    tab: &Tab,
    page: &Page,
    table: &Table,
    Outcome { grid, pages, mut cut }: Outcome,
    budget: Option<usize>,
) -> Reply {
    let mut sheet = grid.sheet();
    if sheet.rows.first().is_some_and(|row| row.len() > limits::TABLE_COLUMNS) {
        cut = Some(format!("it has more than the limit of {}", counted(limits::TABLE_COLUMNS, "column")).into());
    }
    let (got, declared) = (sheet.rows.len(), grid.total.map(|total| total + grid.footer.len()));
    let is_whole = cut.is_none() && (table.moves() || !grid.is_virtual);
    if table.moves() && cut.is_none() && declared.is_some_and(|total| total > got) {
        cut = Some(prose!["it drew no more; if it has pages, use ", Advice::option("next")]);
    }
    sheet.total = declared.filter(|&total| total > got).or(is_whole.then_some(got));
    let of = sheet.total.map_or("an unknown number of rows".into(), |total| counted(total, "row"));
    let from = if pages > 1 { format!(" from {}", counted(pages, "page")) } else { String::new() };
    let mut evidence = vec![Prose::from(format!("{} of {of}{from}", grouped(got)))];
    if !table.moves() && (grid.is_virtual || grid.lacks_columns()) {
        let what = if grid.lacks_columns() { "some columns are not drawn" } else { "the rest are not drawn" };
        evidence.push(prose![what, ", so add ", Advice::option("all")]);
    }
    let verdict = cut.as_ref().map(|_| Verdict::Uncertain).or(table.moves().then_some(Verdict::Succeeded));
    evidence.extend(cut.map(|why| prose!["cut short: ", why]));
    let head = match verdict {
        Some(verdict) => Reply::judging(verdict, None, &evidence),
        None => Reply::saying(Prose::join(&evidence, "; ")),
    };
    let draft = Draft::new(job, tab, page, head, true, Form::complete(budget));
    if table.data {
        for link in &mut sheet.links {
            link.href =
                Url::parse(&page.url).and_then(|base| base.join(&link.href)).map_or(link.href.clone(), Into::into);
        }
        return Reply { table: Some(sheet), ..draft.reply };
    }
    let (mut text, mut left) = (String::new(), got + usize::from(!sheet.columns.is_empty()));
    let room = draft.budget.map_or(usize::MAX, |budget| budget.saturating_sub(80));
    for line in sheet.lines() {
        if text.len() + line.len() >= room {
            let more = format!("{text}more … {} left out; use ", counted(left.min(got), "row"));
            return draft.with_text(prose![more, Advice::option("out"), " or ", Advice::option("budget")]);
        }
        (text, left) = (text + &line + "\n", left - 1);
    }
    draft.with_text(text.trim_end_matches('\n'))
}
