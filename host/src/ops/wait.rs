//! `wait`.

use std::{collections::HashSet, sync::Arc, time::Duration};

use bridge_protocol::{
    Advice, Code, Error, Reply, Result, TargetState, Verdict, Wait, prose,
    target::Target,
    text::{excerpt, printable, shorten},
};
use tokio::time::{Instant, sleep_until};

use super::{
    form::Form,
    handover::Handover,
    job::{FOR_VERDICT, Job},
    locate::{Located, Locator, UNLISTED},
    memory::Tab,
    report::Draft,
};
use crate::{
    action::input::TargetArg,
    link::{calls, results::HandoverAnswer},
    page::{Page, address, resolve, tree::Key, walls},
    support::lock,
};

/// Between two steps of signing in, a page can be without a wall for a moment.
const WALL_GAP: Duration = Duration::from_millis(600);
/// After Done, a page that the user has just sent off gets this long to give way to the next.
const DONE_GRACE: Duration = Duration::from_millis(1500);

/// The conditions on the page, in words.
fn conditions(wait: &Wait) -> Result<Vec<String>> {
    let quoted =
        |text: &Option<String>| text.as_deref().filter(|text| !text.trim().is_empty()).map(|text| excerpt(text, 80));
    let state = wait.until.map_or("shows".into(), |state| format!("is {state}"));
    let conditions = [
        wait.target.as_ref().map(|target| format!("{} {state}", printable(&shorten(target, 160)))),
        quoted(&wait.text).map(|text| format!("{text} is on the page")),
        quoted(&wait.gone).map(|text| format!("{text} is gone")),
        quoted(&wait.url).map(|text| format!("the address has {text}")),
    ];
    let conditions: Vec<_> = conditions.into_iter().flatten().collect();
    let [text, gone, url, human] = ["text", "gone", "url", "human"].map(Advice::option);
    match wait {
        Wait { human: false, reason: Some(_), .. } => {
            Err(Error::new(Code::Usage, "a reason is shown only in a handover", prose!["add ", human]))
        }
        Wait { target: None, until: Some(_), .. } => Err(Error::usage("until is about a target, and there is none")),
        Wait { human: false, .. } if conditions.is_empty() => {
            let next = prose!["give a target, or one of ", text, ", ", gone, ", ", url, " and ", human];
            Err(Error::new(Code::Usage, "wait needs something to wait for", next))
        }
        _ => Ok(conditions),
    }
}

fn holds(wait: &Wait, page: &Page) -> bool {
    wait.text.as_ref().is_none_or(|text| page.count_text(text) > 0)
        && wait.gone.as_ref().is_none_or(|text| page.count_text(text) == 0 && !page.is_loading)
        && wait.url.as_ref().is_none_or(|pattern| address::contains(&address::without_secrets(&page.url), pattern))
}

/// The first match of a target that shows. A ref that was never given is an error only at first, since a new page ends all refs.
async fn shown(locator: &Locator<'_>, target: &TargetArg, is_first: bool) -> Result<Option<Located>> {
    let located = match locator.find(target, None, Some(1)).await {
        Err(error) if error.code == Code::NotFound || (error.code == Code::StaleRef && !is_first) => return Ok(None),
        located => located?,
    };
    if located.node.role != UNLISTED {
        if let Target::Ref(_) = target.target {
            lock(&locator.job.journal_facts).waited_for = Some(resolve::portable(&locator.page.nodes, &located.node).0);
        }
        return Ok(Some(located).filter(|located| located.missing.is_none()));
    }
    let Key { doc, id } = located.anchor.key();
    let gone = locator.job.call(calls::Detached { tab: locator.tab.id.clone(), doc, ids: vec![id], or_hidden: true });
    Ok(match gone.await {
        Err(fault) if fault.facts.page_left => None,
        gone => gone?.ids.is_empty().then_some(located),
    })
}

/// Reads the page, and tells whether any target is as it is awaited.
async fn look(
    job: &Job,
    tab: &Tab,
    wait: &Wait,
    target: Option<&TargetArg>,
    is_first: bool,
) -> Result<(Arc<Page>, bool)> {
    let page = job.look(tab, FOR_VERDICT).await?;
    let Some(target) = target else { return Ok((page, true)) };
    let found = shown(&Locator { job, tab, page: &page }, target, is_first).await?;
    let is_so = match wait.until {
        None => found.is_some(),
        Some(TargetState::Enabled) => found.is_some_and(|located| !located.node.has_state("disabled")),
        Some(TargetState::Gone) => found.is_none() && !page.is_loading,
    };
    Ok((page, is_so))
}

fn is_walled(page: &Page, first_walls: &[walls::Wall]) -> bool {
    walls::standing(page).is_some()
        || walls::present(page).iter().any(|wall| *wall != walls::Wall::SignIn && first_walls.contains(wall))
}

/// What is known of the user's part in a wait.
#[derive(Default)]
struct UsersPart {
    first_walls: Option<Vec<walls::Wall>>,
    /// Only Done can end it, since the page has neither a wall nor a condition that would.
    needs_done: bool,
    clear_since: Option<Instant>,
    done_at: Option<Instant>,
}

impl UsersPart {
    /// How it ended, if it has.
    fn outcome(&mut self, page: &Page, is_handed_over: bool) -> Option<&'static str> {
        let is_walled = is_walled(page, self.first_walls.get_or_insert_with(|| walls::present(page)));
        self.needs_done &= is_handed_over || !is_walled;
        let is_clear = !is_walled && !page.is_loading;
        self.clear_since = is_clear.then(|| self.clear_since.unwrap_or_else(Instant::now));
        match (self.done_at, self.clear_since) {
            (Some(_), Some(_)) => Some("the user pressed Done"),
            (Some(_), None) if self.is_overdue() && is_walled => {
                Some("the user pressed Done, but a wall is still there")
            }
            (Some(_), None) if self.is_overdue() => Some("the user pressed Done"),
            (None, Some(since)) if !self.needs_done && (!is_handed_over || since.elapsed() >= WALL_GAP) => {
                Some("no wall is left")
            }
            _ => None,
        }
    }

    fn is_overdue(&self) -> bool {
        self.done_at.is_some_and(|at| at.elapsed() > DONE_GRACE)
    }
}

fn finish(job: &Job, tab: &Tab, is_quiet: bool, last: Option<&Page>, page: &Arc<Page>, goal: String) -> Reply {
    let is_elsewhere = last.is_none_or(|last| (last.doc, &last.url) != (page.doc, &page.url));
    let form = Form { is_quiet, ..Form::GLANCE };
    let draft = Draft::new(job, tab, page, Reply::saying(format!("done: {goal}")), is_elsewhere, form);
    if is_quiet {
        return draft.quietly();
    }
    let lines = draft.changes(last, page, &HashSet::new());
    draft.with_lines(&lines)
}

/// `answer` is what the user has just done about a prompt, which says more than that no wall is left.
pub async fn wait(job: &Job, wait: &Wait, answer: Option<String>) -> Result<Reply> {
    let conditions = conditions(wait)?;
    let target = TargetArg::parse(wait.target.as_ref())?;
    if target.as_ref().is_some_and(|arg| matches!(arg.target, Target::Point(..))) {
        return Err(Error::usage("a point cannot be waited for"));
    }
    let goal =
        |users: Option<&str>| conditions.iter().map(String::as_str).chain(users).collect::<Vec<_>>().join(" and ");
    let tab = job.tab(Some(&wait.tab)).await?;
    let last = tab.memory().viewer(job.agent()).last.clone();
    let mut users = UsersPart { needs_done: wait.reason.is_some() && conditions.is_empty(), ..UsersPart::default() };
    let (mut handover, mut is_first, mut hidden) = (None::<Handover>, true, None);
    loop {
        let began = Instant::now();
        match look(job, &tab, wait, target.as_ref(), is_first).await {
            Ok((page, has_target)) => {
                let outcome = wait.human.then(|| users.outcome(&page, handover.is_some()));
                if has_target && holds(wait, &page) && outcome != Some(None) {
                    let users = answer.as_deref().filter(|_| handover.is_none()).or(outcome.flatten());
                    // A misspelt target is gone too.
                    let doubt = if is_first && wait.until == Some(TargetState::Gone) {
                        " (nothing matched at first either)"
                    } else {
                        ""
                    };
                    return Ok(finish(job, &tab, wait.quiet, last.as_deref(), &page, goal(users) + doubt));
                }
                hidden = page.hidden;
            }
            // The way to the goal may lead through a dialog, an error page or another site.
            Err(error)
                if matches!(error.code, Code::Unreadable | Code::DialogOpen | Code::NotGranted)
                    && (wait.human || !is_first)
                    && !users.is_overdue() =>
            {
                // Getting the tab past that is what the user is for.
                users.needs_done &= !is_first;
                users.clear_since = None;
            }
            Err(error) if error.code == Code::Timeout && !is_first => {}
            Err(error) => return Err(error),
        }
        match &mut handover {
            None if wait.human => handover = Some(Handover::begin(job, &tab.id, wait.reason.as_deref(), false).await?),
            Some(open) if users.done_at.is_none() => match open.answer().await? {
                Some(HandoverAnswer::Done) => users.done_at = Some(Instant::now()),
                Some(HandoverAnswer::Cancelled) => {
                    let evidence =
                        "the user cancelled the handover; do not ask again, and do not try another way".into();
                    return Ok(Reply::judging(Verdict::Blocked, Some(tab.id.clone()), &[evidence]));
                }
                None => {}
            },
            _ => {}
        }
        is_first = false;
        // A heavy page is left most of its time.
        let next = Instant::now() + (began.elapsed() * 2).clamp(Duration::from_millis(50), Duration::from_secs(1));
        if next >= job.deadline {
            let awaited = if users.needs_done { "the user presses Done" } else { "no wall is left" };
            let next = match hidden.filter(|_| !wait.human) {
                Some(hidden) => prose!["the tab is hidden, so ", hidden.remedy(&tab.id)],
                None => prose!["observe the tab, or wait again with a longer ", Advice::option("timeout")],
            };
            let goal = goal((wait.human && users.done_at.is_none()).then_some(awaited));
            return Err(Error::new(Code::Timeout, format!("gave up waiting until {goal}"), next));
        }
        sleep_until(next).await;
    }
}
