//! `wait`.

use std::{collections::HashSet, time::Duration};

use bridge_protocol::{Advice, Code, Error, Reply, Result, Wait, limits, prose, text::excerpt};
use tokio::time::{Instant, sleep_until};

use super::{
    job::{FOR_VERDICT, Job},
    report::Draft,
};
use crate::{
    link::calls,
    page::{Page, address, walls},
};

/// Between two steps of signing in, a page can be without a wall for a moment.
const WALL_GAP: Duration = Duration::from_millis(600);
/// The label in the page fades by itself.
const REMINDER: Duration = Duration::from_secs(3);

fn goal(wait: &Wait) -> Result<String> {
    let quoted =
        |text: &Option<String>| text.as_deref().filter(|text| !text.trim().is_empty()).map(|text| excerpt(text, 80));
    let goals = [
        quoted(&wait.text).map(|text| format!("{text} is on the page")),
        quoted(&wait.gone).map(|text| format!("{text} is gone")),
        quoted(&wait.url).map(|text| format!("the address has {text}")),
        wait.human.then(|| "no wall is left".into()),
    ];
    let goal = goals.into_iter().flatten().collect::<Vec<_>>().join(" and ");
    if !goal.is_empty() {
        return Ok(goal);
    }
    let [text, gone, url, human] = ["text", "gone", "url", "human"].map(Advice::option);
    let next = prose!["give one of ", text, ", ", gone, ", ", url, " and ", human];
    Err(Error::new(Code::Usage, "wait needs something to wait for", next))
}

fn holds(wait: &Wait, page: &Page, first_walls: &[walls::Wall]) -> bool {
    let is_walled = || {
        page.is_loading
            || walls::standing(page).is_some()
            || walls::present(page).iter().any(|wall| *wall != walls::Wall::SignIn && first_walls.contains(wall))
    };
    wait.text.as_ref().is_none_or(|text| page.count_text(text) > 0)
        && wait.gone.as_ref().is_none_or(|text| page.count_text(text) == 0 && !page.is_loading)
        && wait.url.as_ref().is_none_or(|pattern| address::contains(&address::without_secrets(&page.url), pattern))
        && !(wait.human && is_walled())
}

pub async fn wait(job: &Job, wait: &Wait) -> Result<Reply> {
    let goal = goal(wait)?;
    let tab = job.tab(Some(&wait.tab)).await?;
    let last = tab.memory().viewer(job.agent()).last.clone();
    let (mut first_walls, mut handed_over, mut clear_since) = (None, None::<Instant>, None);
    let mut is_first = true;
    loop {
        let began = Instant::now();
        match job.look(&tab, FOR_VERDICT).await {
            Ok(page) if holds(wait, &page, first_walls.get_or_insert_with(|| walls::present(&page))) => {
                if handed_over.is_none() || clear_since.get_or_insert(began).elapsed() >= WALL_GAP {
                    let is_elsewhere = last.as_ref().is_none_or(|last| (last.doc, &last.url) != (page.doc, &page.url));
                    let draft = Draft::new(
                        job,
                        &tab,
                        &page,
                        Reply::saying(format!("done: {goal}")),
                        is_elsewhere,
                        Some(limits::BUDGET),
                    );
                    let lines = draft.changes(last.as_deref(), &page, &HashSet::new());
                    if handed_over.is_some() {
                        job.host.link.post(&calls::EndHandover { tab: tab.id.clone() });
                    }
                    return Ok(draft.with_lines(&lines));
                }
            }
            Ok(_) => clear_since = None,
            // The way to the goal may lead through a dialog, an error page or another site.
            Err(error)
                if matches!(error.code, Code::Unreadable | Code::DialogOpen | Code::NotGranted)
                    && (wait.human || !is_first) =>
            {
                clear_since = None
            }
            Err(error) if error.code == Code::Timeout && !is_first => {}
            Err(error) => return Err(error),
        }
        if wait.human && clear_since.is_none() && handed_over.is_none_or(|at| at.elapsed() > REMINDER) {
            match handed_over {
                None => job.call(calls::BeginHandover { tab: tab.id.clone() }).await?,
                Some(_) => job.call(calls::RenewHandover { tab: tab.id.clone() }).await?,
            };
            handed_over = Some(Instant::now());
        }
        if is_first {
            // Many apps draw nothing while their tab is hidden.
            job.host.link.post(&calls::Show { tab: tab.id.clone() });
        }
        is_first = false;
        // A heavy page is left most of its time.
        let next = Instant::now() + (began.elapsed() * 2).clamp(Duration::from_millis(50), Duration::from_secs(1));
        if next >= job.deadline {
            return Err(Error::new(
                Code::Timeout,
                format!("gave up waiting until {goal}"),
                prose!["observe the tab, or wait again with a longer ", Advice::option("timeout")],
            ));
        }
        sleep_until(next).await;
    }
}
