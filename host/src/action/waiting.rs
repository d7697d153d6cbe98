//! After an input: whether to wait for more facts, to look at the page, or to give the verdict.

use super::{
    account::Account,
    durations::*,
    facts::{Decision, Prompt, Resource},
    request::Request,
    startup::{self, Shell},
};
use crate::page::Page;

#[derive(Debug, PartialEq)]
pub enum Next {
    /// For the next fact, but no longer than until then.
    Wait {
        until_ms: u64,
    },
    Look,
    Done,
}

/// What could still change a verdict.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Awaited {
    Effect,
    /// The page may still format a value, or take it back.
    Value,
    Spinner,
    /// What the agent expects, or anything at all on a page that is still being parsed.
    Content,
    /// A timer may retry what failed, or take back a look.
    Timer,
    /// Nothing has been drawn, and a worker has yet to answer.
    Worker,
    Startup(Shell),
}

/// The last look at the page.
#[derive(Debug, Clone, Copy)]
pub struct Looked {
    /// The account's time and news just after it.
    pub at_ms: u64,
    pub news: usize,
    /// How many looks in a row, up to this one, the page has overtaken while it was being read.
    pub times_behind: u32,
    pub awaited: Option<Awaited>,
}

pub struct Situation<'a> {
    pub account: &'a Account,
    /// The action is `open` or `navigate`.
    pub is_load: bool,
    pub looked: Option<Looked>,
    /// The deadline leaves room for more than a last look.
    pub has_time: bool,
}

pub fn next(&Situation { account, is_load, looked, has_time }: &Situation) -> Next {
    let now = account.now_ms;
    let until_ms = pending_until_ms(account, is_load);
    let is_turned_down = account.own_holds().any(|held| held.is_refused() && !held.is(Decision::Withdrawn));
    let has_time = has_time && !account.awaits_user() && !is_turned_down && !account.may_enter();
    if has_time && now < until_ms {
        // Firefox shows its prompt for a password only by doing nothing.
        let is_refused =
            |request: &&Request| account.requests_lag && request.is_open() && request.status() == Some(401);
        let stuck = account.action_requests().filter(is_refused).map(|request| after(request.at_ms, LAG));
        return Next::Wait { until_ms: stuck.fold(until_ms, u64::min) };
    }
    let Some(looked) = looked else { return Next::Look };
    let is_fresh = (looked.at_ms, looked.news) == (now, account.news);
    let arrived_ms = account.navigation.as_ref().and_then(|navigation| navigation.committed_ms).unwrap_or(0);
    let moved_ms = account.ran_ms.unwrap_or(0).min(ACTIVITY).max(account.last_answer_ms()).max(arrived_ms);
    let behind_ms = match looked.times_behind {
        0 => 0,
        // However late, it may have missed the very change that was waited for.
        1 => u64::MAX,
        _ => after(moved_ms, PROMPT),
    };
    let until_ms = looked.awaited.map_or(0, |awaited| awaited_until_ms(awaited, account)).max(behind_ms);
    if !has_time || now >= until_ms {
        return if is_fresh { Next::Done } else { Next::Look };
    }
    let has_news = looked.times_behind > 0 || account.news > looked.news;
    let reread_ms = after(looked.at_ms, if has_news { BUSY_REREAD } else { QUIET_REREAD });
    if now >= reread_ms { Next::Look } else { Next::Wait { until_ms: until_ms.min(reread_ms) } }
}

/// The page went on while it was being read: the action changed it again, or it is not the one that the log tells of.
pub fn is_behind(account: &Account, before: Option<&Page>, after: Option<&Page>) -> bool {
    let is_same = before.zip(after).map(|(before, after)| before.doc == after.doc);
    let has_left_unlogged = before.is_some() && is_same != Some(true) && !account.has_committed();
    let has_left_since = is_same == Some(true) && account.has_committed();
    let is_changed =
        |page: &Page| account.clocks.iter().any(|(doc, clock)| page.clocks.get(doc).is_some_and(|read| read < clock));
    !account.asks_password()
        && !account.took_tab
        && (has_left_unlogged || has_left_since || after.is_some_and(is_changed))
}

fn after(moment_ms: u64, span: u64) -> u64 {
    moment_ms.saturating_add(span)
}

fn awaited_until_ms(awaited: Awaited, account: &Account) -> u64 {
    match awaited {
        Awaited::Effect if account.action_requests().any(|request| request.ended_ms.is_none()) => SLOW_READ,
        Awaited::Effect => {
            let quiet_ms = after(account.active_until_ms(), PROMPT).clamp(QUIET, SLOW_READ);
            quiet_ms.max(awaited_until_ms(Awaited::Worker, account))
        }
        Awaited::Value => PROMPT,
        Awaited::Spinner => SPINNER,
        Awaited::Content => u64::MAX,
        Awaited::Timer if account.has_timer(LONG_TIMER) => {
            after(account.last_answer_ms().min(LAST_START), LONG_TIMER + PROMPT)
        }
        Awaited::Timer => 0,
        Awaited::Worker if account.unanswered.iter().any(|message| message.to_worker) => SLOW_ANSWER,
        Awaited::Worker => 0,
        Awaited::Startup(shell) => startup::wait_until_ms(account, shell),
    }
}

/// Until when something that the action started is worth waiting for, if no fact ends it sooner.
fn pending_until_ms(account: &Account, is_load: bool) -> u64 {
    if account.asks_password() || account.took_tab {
        return 0;
    }
    let has_not_begun = is_load && account.navigation.is_none();
    let opening = account.spawned.iter().filter(|tab| tab.loading).map(|tab| after(tab.at_ms, LOAD));
    let downloading = account.downloads.iter().filter(|download| download.state == "in_progress").map(|_| u64::MAX);
    let prompted = account.prompts.iter().filter(|(prompt, _)| *prompt != Prompt::Print);
    let posted = account.unanswered.iter().filter(|message| message.at_ms < ACTIVITY && !account.has_committed());
    [loading(account), reporting(account), activity(account)]
        .into_iter()
        .chain(has_not_begun.then_some(LAG))
        .chain(account.awaits_tool().then_some(u64::MAX))
        .chain(account.approved_ms.map(|at_ms| after(at_ms, LAG)))
        .chain(account.action_requests().map(|request| answering(account, request)))
        .chain(opening.chain(downloading))
        .chain(prompted.map(|(_, at_ms)| after(*at_ms, SELF_ANSWER)))
        .chain(posted.map(|message| after(message.at_ms, ANSWER)))
        .fold(0, u64::max)
}

fn loading(account: &Account) -> u64 {
    let Some(navigation) = account.navigation.as_ref().filter(|navigation| navigation.error.is_none()) else {
        return 0;
    };
    match (navigation.committed_ms, navigation.parsed_ms) {
        _ if account.awaits_page() => u64::MAX,
        _ if navigation.loaded => 0,
        (None, _) => 0,
        (Some(committed), None) => after(committed, PARSE),
        (_, Some(parsed)) => after(parsed, LOAD),
    }
}

/// The browser may know of a request, or of its answer, and not have said so yet.
fn reporting(account: &Account) -> u64 {
    let parsed_ms = account.navigation.as_ref().and_then(|navigation| navigation.parsed_ms);
    match parsed_ms.filter(|_| account.place.url.is_some() && account.document().is_none()) {
        _ if !account.requests_lag => 0,
        Some(parsed) => after(parsed, LAG),
        // The report is the only sign of a request by an app that keeps its own `fetch`.
        None if account.any_doc(|_| true) && !account.has_committed() => {
            account.ran_ms.unwrap_or(0).min(ACTIVITY) + BATCH
        }
        None => 0,
    }
}

/// A request's answer, and what the page does with it.
fn answering(account: &Account, request: &Request) -> u64 {
    let is_unseen = request.fetch.is_none() && request.resource == Resource::Data && request.matters();
    match request.ended_ms {
        _ if request.is_document() => 0,
        Some(ended) if is_unseen && account.has_written() && !account.has_committed() => {
            after(ended, UNTRACED_PROCESSING + if account.requests_lag { BATCH } else { 0 })
        }
        // The network tells why it failed.
        Some(ended) if request.has_failed() && !request.is_reported && account.requests_lag => after(ended, BATCH),
        Some(ended) if request.is_write() => after(ended, PROCESSING),
        Some(_) => 0,
        None if account.has_committed() || !request.matters() => 0,
        None if request.is_streaming() => {
            after(request.answered_ms.max(account.ran_ms).unwrap_or(0), STREAM_GAP).min(after(request.at_ms, SLOW_READ))
        }
        None if request.is_write() && request.is_unanswered() => u64::MAX,
        None => SLOW_READ,
    }
}

/// Timers, animations, and what the browser is about to announce.
fn activity(account: &Account) -> u64 {
    // A navigation that ends with no new page is a download.
    let may_download = account.navigation.as_ref().is_some_and(|navigation| navigation.error.is_none())
        && !account.has_committed()
        && account.requests.iter().any(Request::is_document)
        && account.downloads.is_empty();
    let is_active = account.has_timer(SHORT_TIMER)
        || account.any_doc(|doc| doc.animating)
        || (account.is_leaving && account.navigation.is_none())
        || may_download
        || account.lacks_a_download()
        || (!account.has_committed() && account.action_requests().any(Request::is_open));
    let answers = account.action_requests().filter_map(|request| request.ended_ms);
    let last_ms = answers.chain(account.saves_ms.first().copied()).max().unwrap_or(0);
    let span = if account.any_doc(|doc| doc.hidden) { THROTTLED_ACTIVITY } else { ACTIVITY };
    if is_active { after(last_ms, span) } else { 0 }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::action::sketch::{self, fact};

    fn looks(facts: &[Value], awaited: Option<Awaited>) -> Vec<u64> {
        looks_behind(facts, awaited, |_| false)
    }

    /// Looks whenever it is told to, as if no new fact came. Returns the moments of its looks.
    fn looks_behind(facts: &[Value], awaited: Option<Awaited>, is_behind_at: impl Fn(u64) -> bool) -> Vec<u64> {
        let (mut now, mut looked, mut moments, mut times_behind) = (0, None, Vec::new(), 0);
        loop {
            let account = sketch::account(facts, now);
            let has_time = now < 30_000;
            match next(&Situation { account: &account, is_load: false, looked, has_time }) {
                Next::Wait { until_ms } => {
                    assert!(until_ms > now);
                    let upcoming = facts.iter().filter_map(|fact| fact["at"].as_u64()).filter(|&at| at > now);
                    now = upcoming.fold(until_ms.min(30_000), u64::min);
                }
                Next::Look => {
                    moments.push(now);
                    times_behind = if is_behind_at(now) { times_behind + 1 } else { 0 };
                    looked = Some(Looked { at_ms: now, news: account.news, times_behind, awaited });
                }
                Next::Done => return moments,
            }
        }
    }

    fn busy(at: u64, timer_ms: Option<u64>) -> Value {
        fact(at, "input", json!({ "kind": "busy", "timerMs": timer_ms, "animating": false, "hidden": false }))
    }

    #[test]
    fn a_plain_click_takes_one_look_and_a_quiet_second_three() {
        assert_eq!(looks(&[], None), [0]);
        assert_eq!(looks(&[], Some(Awaited::Effect)), [0, 500, 1000]);
    }

    #[test]
    fn what_the_action_started_is_waited_for_within_its_limit() {
        let (write, read) = (sketch::fetch(0, "input", 1, "POST /save"), sketch::fetch(0, "input", 1, "GET /list"));
        let worker = fact(0, "input", json!({ "kind": "posted", "id": 1, "toWorker": true }));
        for (case, facts, awaited, last_ms) in [
            ("a short timer", vec![busy(0, Some(300)), busy(300, None)], None, 300),
            ("a timer that never ends", vec![busy(0, Some(16))], None, ACTIVITY),
            ("a long timer", vec![busy(0, Some(2000))], None, 0),
            ("a long timer that may retry", vec![busy(0, Some(2000)), busy(2000, None)], Some(Awaited::Timer), 2000),
            ("a slow write", vec![write.clone(), sketch::fetched(9000, 1, 200)], None, 9000 + PROCESSING),
            ("a write with no answer", vec![write], None, 30_000),
            ("a long poll", vec![read], None, SLOW_READ),
            ("the page's own write", vec![sketch::fetch(0, "page", 1, "POST /save")], None, 0),
            ("a silent worker", vec![worker.clone()], None, ANSWER),
            ("the same with nothing drawn", vec![worker], Some(Awaited::Worker), SLOW_ANSWER),
        ] {
            assert_eq!(looks(&facts, awaited).last(), Some(&last_ms), "{case}");
        }
    }

    #[test]
    fn a_look_that_a_late_timer_overtakes_is_repeated_but_not_for_ever() {
        let (facts, awaited) = ([busy(0, Some(2000)), busy(2000, None)], Some(Awaited::Timer));
        assert!(looks_behind(&facts, awaited, |now| now == 2000).ends_with(&[2000, 2000 + BUSY_REREAD]));
        assert!(looks_behind(&facts, awaited, |now| now >= 2000).ends_with(&[2000, 2000 + BUSY_REREAD]));
    }

    #[test]
    fn a_report_that_may_be_held_back_is_waited_for_only_while_it_could_be() {
        let lags = fact(0, "unknown", json!({ "kind": "began", "lags": true }));
        let ran = |at| fact(at, "input timer", json!({ "kind": "ran" }));
        assert_eq!(looks(&[lags.clone(), busy(0, None)], None), [BATCH]);
        assert_eq!(looks(&[lags.clone(), busy(0, None), ran(300)], None), [300 + BATCH]);
        let endless: Vec<_> = [lags, busy(0, None)].into_iter().chain((1..50).map(|turn| ran(turn * 100))).collect();
        assert_eq!(looks(&endless, None), [ACTIVITY + BATCH]);
    }

    #[test]
    fn a_page_that_is_never_parsed_does_not_cost_the_timeout() {
        let navigation = json!({ "atMs": 0, "pending": false, "committedMs": 50, "loaded": false });
        let located = fact(0, "unknown", json!({ "kind": "located", "place": {}, "navigation": navigation }));
        assert_eq!(looks(&[located], None), [50 + PARSE]);
    }
}
