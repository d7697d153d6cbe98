//! What an action did beyond its page, which may go on long after its verdict.

use bridge_protocol::{
    Advice, Prose, prose,
    text::{excerpt, printable},
};

use super::{
    account::Account,
    durations,
    facts::{Disclosed, Download, Prompt, Spawned, ToolState},
    holds::Held,
    request::Request,
};
use crate::page::address;

/// Of what a page copied, or its tool answered.
const LONGEST_COPY: usize = 4000;
pub const HELD_BACK: &str = "the browser held back a download, as it does all but a page's first until the user allows them; a new tab gets one more";

/// Each thing that has come to an end, unsent and failed writes first. An agent is told those that its last reply did not have.
pub fn outcomes(account: &Account) -> Vec<Prose> {
    let is_over = |at_ms: &u64, span| account.now_ms >= at_ms.saturating_add(span);
    let writes = |test: fn(&Request) -> bool| {
        let ended = account.telling_requests().filter(move |request| request.is_write() && test(request));
        ended.filter_map(Request::outcome).map(Prose::from)
    };
    let downloads = account.downloads.iter().filter(|download| download.state != "in_progress").map(download);
    let is_held =
        account.lacks_a_download() && account.saves_ms.iter().all(|at_ms| is_over(at_ms, durations::ACTIVITY));
    let popups = account.popups.iter().filter(|(cause, _)| cause.is_traced());
    let prompts = account.prompts.iter().filter(|(_, at_ms)| is_over(at_ms, durations::SELF_ANSWER));
    let unsent = account.own_holds().filter(|held| !held.was_let_go());
    // One that was not sent has failed too, as the page sees it.
    let is_unsent = account.own_holds().any(Held::is_refused);
    unsent
        .map(|held| held.standing(None))
        .chain(writes(Request::has_failed).filter(|_| !is_unsent))
        .chain(tool_answer(account).map(Prose::from))
        .chain(downloads)
        .chain(account.copies.last().map(|text| copy(text).into()))
        .chain(is_held.then(|| HELD_BACK.into()))
        .chain(account.spawned.iter().map(|tab| format!("new tab {}", tab.tab).into()))
        .chain(popups.map(|(_, address)| blocked_popup(address).into()))
        .chain(prompts.map(|(asked, _)| prompt(*asked).into()))
        .chain(account.errors.iter().any(|(cause, _)| cause.is_of_input()).then(|| "its handler threw an error".into()))
        .chain(writes(Request::has_succeeded))
        .collect()
}

fn ungranted(site: &str) -> Prose {
    let site = printable(site);
    prose![format!("{site}, which is not granted ("), Advice::Request { site: Some(site), permission: None }, ")"]
}

pub fn place_name(place: &Disclosed) -> Prose {
    match (&place.url, &place.site) {
        (Some(url), _) => address::shown(url).into(),
        (None, Some(site)) => ungranted(site),
        (None, None) => "a page that is not granted".into(),
    }
}

pub fn download(download: &Download) -> Prose {
    match (&download.error, &download.site, download.finished_path()) {
        (Some(error), ..) => format!("the download failed ({})", printable(error)).into(),
        (_, Some(site), _) => prose!["a file came from ", ungranted(site)],
        (_, _, Some(path)) => format!("downloaded {}", quoted_path(path)).into(),
        _ => "a download began and has not finished".into(),
    }
}

/// A download's path as replies give it, which `save` takes as a target.
pub fn quoted_path(path: &str) -> String {
    excerpt(path, 400)
}

fn bounded(text: &str) -> String {
    let cut = (text.chars().count() > LONGEST_COPY).then(|| format!(", cut at {LONGEST_COPY} characters"));
    excerpt(text, LONGEST_COPY) + &cut.unwrap_or_default()
}

pub fn copy(text: &str) -> String {
    if text.is_empty() { "what the page copied has no text".into() } else { format!("copied {}", bounded(text)) }
}

pub fn tool_answer(account: &Account) -> Option<String> {
    match account.tool.as_ref()? {
        (ToolState::Running | ToolState::LeftToUser, _) => None,
        (_, Some(answer)) => Some(format!("it answered {}", bounded(answer))),
        (_, None) => Some("it gave no answer".into()),
    }
}

pub fn new_tab(Spawned { tab, place, .. }: &Spawned) -> Prose {
    match (&place.url, &place.site) {
        (None, None) => format!("new tab {tab} (blank)").into(),
        (None, Some(_)) => prose![format!("new tab {tab} is on "), place_name(place)],
        _ => prose![format!("new tab {tab} "), place_name(place)],
    }
}

pub fn blocked_popup(address: &str) -> String {
    let of = if address.starts_with("http") { format!(" of {}", address::shown(address)) } else { String::new() };
    format!("the browser blocked a popup{of}")
}

pub fn prompt(prompt: Prompt) -> String {
    let what = match prompt {
        Prompt::Location => "to share their location",
        Prompt::Notifications => "to allow notifications",
        Prompt::Clipboard => return "the page asked to read the clipboard, which only the user can do".into(),
        Prompt::Passkey => "for a passkey",
        Prompt::Camera => "to share the camera or microphone",
        Prompt::Screen => "to share the screen",
        Prompt::Print => return "the page asked to print, which only the user can do".into(),
    };
    format!("the browser asks the user {what}")
}

#[test]
fn a_debounced_save_is_an_outcome_and_a_poll_is_not() {
    use super::sketch::{account, fetch, fetched};

    let facts = [
        fetch(5000, "input timer", 1, "POST /save"),
        fetched(5100, 1, 500),
        fetch(6000, "page", 2, "POST /poll"),
        fetched(6100, 2, 500),
    ];
    assert_eq!(outcomes(&account(&facts, 5050)), []);
    assert_eq!(outcomes(&account(&facts, 9000)), ["POST /save 500".into()]);
}
