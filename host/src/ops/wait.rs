//! `wait`.

use std::{collections::HashSet, time::Duration};

use bridge_protocol::{Code, Error, Reply, Result, Wait, limits, text::excerpt};
use serde::de::IgnoredAny;
use serde_json::json;
use tokio::time::{Instant, sleep_until};

use super::{
    job::{Job, Wanted},
    report::Draft,
};
use crate::page::{Page, address, walls};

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
    if goal.is_empty() { Err(Error::usage("wait needs one of --text, --gone, --url and --human")) } else { Ok(goal) }
}

fn holds(wait: &Wait, page: &Page, first_walls: &[walls::Wall]) -> bool {
    let is_loading = page.notes.iter().any(|note| note.contains("loading"));
    let is_walled = || {
        is_loading
            || walls::standing(page).is_some()
            || walls::present(page).iter().any(|wall| *wall != walls::Wall::SignIn && first_walls.contains(wall))
    };
    wait.text.as_ref().is_none_or(|text| page.count_text(text) > 0)
        && wait.gone.as_ref().is_none_or(|text| page.count_text(text) == 0 && !is_loading)
        && wait.url.as_ref().is_none_or(|pattern| address::contains(&address::without_secrets(&page.url), pattern))
        && !(wait.human && is_walled())
}

pub async fn wait(job: &Job, wait: &Wait) -> Result<Reply> {
    let goal = goal(wait)?;
    let tab = job.tab(Some(&wait.tab)).await?;
    let last = tab.memory().viewer(job.agent()).last.clone();
    let (mut first_walls, mut summoned, mut clear_since) = (None, None::<Instant>, None);
    let mut is_first = true;
    loop {
        let began = Instant::now();
        match job.look(&tab, Wanted::WALLS).await {
            Ok(page) if holds(wait, &page, first_walls.get_or_insert_with(|| walls::present(&page))) => {
                if summoned.is_none() || clear_since.get_or_insert(began).elapsed() >= WALL_GAP {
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
                    if summoned.is_some() {
                        job.host.link.post("dismiss", json!({ "tab": tab.id }));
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
        if wait.human && clear_since.is_none() && summoned.is_none_or(|at| at.elapsed() > REMINDER) {
            job.call::<IgnoredAny>("summon", json!({ "tab": tab.id, "first": summoned.is_none() })).await?;
            summoned = Some(Instant::now());
        }
        if is_first {
            // Many apps draw nothing while their tab is hidden.
            job.host.link.post("surface", json!({ "tab": tab.id }));
        }
        is_first = false;
        // A heavy page is left most of its time.
        let next = Instant::now() + (began.elapsed() * 2).clamp(Duration::from_millis(50), Duration::from_secs(1));
        if next >= job.deadline {
            return Err(Error::new(
                Code::Timeout,
                format!("gave up waiting until {goal}"),
                "observe the tab, or wait again with a longer --timeout",
            ));
        }
        sleep_until(next).await;
    }
}
