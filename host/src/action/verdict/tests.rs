use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::{
    action::{
        changes,
        impact::Impact,
        sketch::{self, answered, fact, fetch, fetched, requested, with},
    },
    page::{sketch::page, tree::Key},
};

const FORM: &str = "1 button Save\n2 - 12:00";
const SAVED: &str = "1 button Save\n2 - 12:00\n3 - Saved";
const SIGN_IN: &str = "1 button Save\n4 textbox Password;purpose=password";

fn trace(through: &str) -> Value {
    fact(0, through, json!({}))["trace"].clone()
}

fn judge(pages: [&str; 2], through: &str, impact: Value, facts: &[Value]) -> (Verdict, String) {
    judge_input(SentInput { action: Some(Action::Click), ..SentInput::default() }, pages, through, impact, facts)
}

/// An input to the first node. Every change came `through` the same trace, and `impact` has what else was seen.
fn judge_input(sent: SentInput, pages: [&str; 2], through: &str, impact: Value, facts: &[Value]) -> (Verdict, String) {
    let ([before, after], account) = (pages.map(page), sketch::account(facts, 9000));
    let marks =
        json!([{ "traces": [trace(through)], "selfUpdating": false, "nodes": [1, 2, 3, 4, 5, 6], "reworded": [] }]);
    let impact = with(with(json!(Impact::default()), json!({ "doc": 1, "marks": marks })), impact);
    let impacts = &[serde_json::from_value(impact).unwrap()];
    let changes = &changes::between(&before, &after, impacts, &account);
    let filled = vec![Key { doc: 1, id: 9 }];
    let sent = &SentInput { target: Some(Key { doc: 1, id: 1 }), filled, ..sent };
    let (before, after) = (Some(&before), Some(&after));
    let judgement =
        Evidence { sent, account: &account, impacts, before, after, unreadable: None, changes, expect_text: None }
            .judge();
    (judgement.verdict, Prose::join(&judgement.reasons, "; ").to_string())
}

/// Of a click that shows "Saved".
fn saved(facts: &[Value]) -> Verdict {
    judge([FORM, SAVED], "input", json!({}), facts).0
}

/// A write as both the page and the network saw it.
fn post(at: u64, through: &str, id: u32, url: &str, status: u16) -> Vec<Value> {
    [
        vec![fetch(at, through, id, &format!("POST {url}")), fetched(at + 9, id, status)],
        unseen(at, id, url, status, json!({})),
    ]
    .concat()
}

/// One that the page sent with a `fetch` of its own.
fn unseen(at: u64, id: u32, url: &str, status: u16, more: Value) -> Vec<Value> {
    [vec![requested(at, id, &format!("POST {url}"), more)], answered(at + 9, id, status, json!({})).into()].concat()
}

/// The first fact with more to say.
fn saying(mut facts: Vec<Value>, more: Value) -> Vec<Value> {
    facts[0]["what"] = with(facts[0]["what"].clone(), more);
    facts
}

#[test]
fn the_first_rule_that_fits_wins() {
    let with = |after, status| judge([FORM, after], "input", json!({}), &post(0, "input", 1, "/save", status)).0;
    assert_eq!(with(SIGN_IN, 429), Verdict::NeedsHuman);
    assert_eq!(with(SAVED, 429), Verdict::Blocked);
    assert_eq!(with(SAVED, 500), Verdict::Uncertain);
    assert_eq!(with(SAVED, 200), Verdict::Succeeded);
    assert_eq!(with(FORM, 200), Verdict::Uncertain);
}

#[test]
fn a_deletion_reads_back_without_a_trace() {
    for (deletes, state, value, verdict) in [
        (true, "focused", "one thrée", Verdict::Succeeded),
        (true, "focused", "one to thre", Verdict::Uncertain),
        (true, "focused", "", Verdict::Succeeded),
        (true, "focused", "one two thrée", Verdict::Uncertain),
        (true, "focused", "one two thrée four", Verdict::Uncertain),
        (true, "focused", "other", Verdict::Uncertain),
        (true, "required", "one thrée", Verdict::Uncertain),
        (false, "focused", "one thrée", Verdict::Uncertain),
    ] {
        let [before, after] = ["one two thrée", value].map(|value| format!("1 textbox Code;{state};value={value}"));
        let sent = SentInput { action: Some(Action::Press), deletes, ..SentInput::default() };
        assert_eq!(judge_input(sent, [&before, &after], "page", json!({}), &[]).0, verdict, "{deletes} {after}");
    }
}

#[test]
fn a_failed_write_counts_where_the_page_can_read_the_answer() {
    let (api, failed) = ("https://api.other.com/save", || post(0, "input", 1, "https://api.other.com/save", 500));
    let ended = |error: &str| fact(9, "unknown", json!({ "kind": "ended", "id": 1, "error": error, "aborted": false }));
    let unanswered = |error| {
        let rejected = fact(9, "page", json!({ "kind": "fetched", "id": 1, "aborted": false }));
        vec![fetch(0, "input", 1, "POST /event"), requested(0, 1, "POST /event", json!({})), ended(error), rejected]
    };
    let by_worker = |status, network| {
        [vec![fetch(0, "input", 1, "POST /save"), fetched(20, 1, status)], unseen(5, 1, "/save", network, json!({}))]
            .concat()
    };
    let complaint = saying(vec![fetched(9, 1, 200)], json!({ "complaint": "denied" }));
    for (case, facts, counts) in [
        ("on another site", failed(), true),
        ("no-cors", saying(failed(), json!({ "opaque": true })), false),
        ("kept alive, and refused", saying(failed(), json!({ "keepalive": true })), true),
        ("kept alive, and unanswered", saying(failed()[..1].into(), json!({ "keepalive": true })), false),
        ("unseen, and closed to the page", unseen(0, 1, api, 500, json!({})), false),
        (
            "unseen, and open to it",
            [
                vec![requested(0, 1, &format!("POST {api}"), json!({}))],
                answered(9, 1, 500, json!({ "shared": true })).into(),
            ]
            .concat(),
            true,
        ),
        ("analytics by its host", post(0, "input", 1, "https://analytics.shop.co.uk/v1", 429), false),
        ("analytics by its path", post(0, "input", 1, "/g/collect", 500), false),
        ("a path like that, on one thing", post(0, "input", 1, "/invoices/42/collect", 500), true),
        ("the network is down", unanswered("net::ERR_FAILED"), true),
        ("an ad blocker", unanswered("net::ERR_BLOCKED_BY_CLIENT"), false),
        ("a service worker's refusal", by_worker(500, 200), true),
        ("a service worker's queue", by_worker(202, 503), false),
        ("GraphQL errors", [vec![fetch(0, "input", 1, "POST /graphql")], complaint].concat(), true),
    ] {
        assert_eq!(saved(&facts) != Verdict::Succeeded, counts, "{case}");
    }
}

#[test]
fn a_failed_write_is_the_actions_by_its_trace_or_else_by_its_moment() {
    let recurring = || json!({ "recurring": true });
    let aborted = |at| {
        let aborted = fact(at, "page", json!({ "kind": "fetched", "id": 1, "aborted": true }));
        vec![fetch(0, "input", 1, "POST /save"), aborted]
    };
    let mut earlier = post(0, "input timer", 1, "/save", 500);
    earlier[0]["trace"]["action"] = json!(0);
    let (ok, failed) = (post(0, "input", 1, "/save", 200), post(0, "input", 1, "/save", 500));
    for (case, facts, counts) in [
        ("a late step", post(3300, "input request", 1, "/save", 500), true),
        (
            "another operation at the same address",
            [ok.clone(), saying(post(3300, "input timer", 2, "/save", 500), json!({ "body": 2 }))].concat(),
            true,
        ),
        ("a poll that it started", [ok, post(3300, "input timer", 2, "/save", 500)].concat(), false),
        ("the page's own", post(0, "page", 1, "/save", 500), false),
        ("an earlier action's", earlier, false),
        ("at a polled address, with the input", unseen(0, 1, "/save", 500, recurring()), true),
        ("the same, later", unseen(200, 1, "/save", 500, recurring()), false),
        ("untraced, at a new address", unseen(200, 1, "/save", 500, json!({})), true),
        ("given up", aborted(400), true),
        ("called off", aborted(9), false),
        ("replaced by a newer one", [aborted(400), post(400, "input", 2, "/search/tea", 200)].concat(), false),
        ("retried", [failed.clone(), post(3500, "input timer", 2, "/save", 200)].concat(), false),
        (
            "followed by another",
            [failed, saying(post(50, "input", 2, "/save", 200), json!({ "body": 2 }))].concat(),
            true,
        ),
    ] {
        assert_eq!(saved(&facts) != Verdict::Succeeded, counts, "{case}");
    }
}

#[test]
fn a_wall_that_was_there_is_not_raised_again() {
    let verdict = |pages: [&str; 2]| judge(pages, "input", json!({}), &[]).0;
    assert_eq!(verdict([SIGN_IN, &format!("{SIGN_IN}\n5 alert\n  6 - Wrong")]), Verdict::Succeeded);
    let notice = "1 button Close";
    assert_eq!(verdict([notice, "9 textbox Password;purpose=password;secret=true"]), Verdict::Succeeded);
    assert_eq!(verdict([notice, "8 textbox Password;purpose=password;secret=true"]), Verdict::NeedsHuman);
}

#[test]
fn weaker_links_need_more_against_a_clock_and_the_unknown_is_never_evidence() {
    let ticked = "1 button Save\n2 - 12:01";
    for (after, through, self_updating, watched_ms, succeeds) in [
        (ticked, "input", false, 0, true),
        (ticked, "input", true, 9000, false),
        (ticked, "input message", false, 0, false),
        (ticked, "input message", false, 9000, true),
        (SAVED, "input timer", true, 0, true),
        (SAVED, "input event", true, 9000, false),
        (SAVED, "unknown", false, 9000, false),
        (SAVED, "focus", false, 9000, false),
        (SAVED, "pointerMove timer", false, 9000, false),
        (SAVED, "page", false, 9000, false),
    ] {
        let marks =
            json!([{ "traces": [trace(through)], "selfUpdating": self_updating, "nodes": [2, 3], "reworded": [] }]);
        let (verdict, line) = judge([FORM, after], through, json!({ "marks": marks, "watchedMs": watched_ms }), &[]);
        assert_eq!(verdict == Verdict::Succeeded, succeeds, "{after} through {through}: {line}");
    }
    assert_eq!(judge([FORM, SAVED], "input", json!({ "marks": [] }), &[]).0, Verdict::Uncertain);
}

#[test]
fn only_a_lasting_look_that_shows_is_evidence() {
    for (classes, through, shows, says) in [
        ("active", "input", true, Some("\"+active\"")),
        ("mat-ripple-element isOn", "input", true, Some("\"+isOn\"")),
        ("active", "input", false, None),
        ("active", "page", true, None),
        ("btn--pressed focus-visible isLoading", "input", true, None),
        ("red has-error", "input", true, None),
    ] {
        let gained: Vec<_> = classes.split(' ').map(|value| json!({ "name": "class", "value": value })).collect();
        let restyle = json!({ "traces": [trace(through)], "gained": gained, "lost": [], "shows": shows });
        let (verdict, line) = judge([FORM, FORM], "input", json!({ "restyle": restyle }), &[]);
        assert_eq!(verdict == Verdict::Succeeded, says.is_some(), "{classes}: {line}");
        assert!(line.contains(says.unwrap_or_default()), "{line}");
    }
}

#[test]
fn another_try_is_advised_only_if_nothing_followed() {
    let line = |facts: &[Value]| judge([FORM, FORM], "input", json!({}), facts).1;
    assert!(line(&[fact(5, "page", json!({ "kind": "ran" }))]).contains("try --trusted"));
    for facts in [
        vec![fact(5, "input", json!({ "kind": "ran" }))],
        vec![fact(5, "unknown", json!({ "kind": "wrote" }))],
        vec![fact(5, "input", json!({ "kind": "mutated", "clock": 0 }))],
        vec![fact(5, "input", json!({ "kind": "posted", "id": 1, "toWorker": false }))],
        vec![fact(5, "input", json!({ "kind": "popupBlocked", "address": "" }))],
        [vec![requested(5, 1, "GET /send", json!({}))], answered(9, 1, 200, json!({})).into()].concat(),
    ] {
        let line = line(&facts);
        assert!(line.contains("check") && !line.contains("try ") && !line.contains("repeat with"), "{line}");
    }
}

#[test]
fn focus_and_a_late_navigation_are_no_evidence() {
    let navigation = json!({ "atMs": 900, "pending": false, "committedMs": 950, "loaded": true });
    let late = fact(
        950,
        "unknown",
        json!({ "kind": "located", "place": { "url": "https://shop.example/" }, "navigation": navigation }),
    );
    let pages = [FORM, "1 button Save;focused\n2 - 12:00"];
    assert_eq!(judge(pages, "input", json!({ "focusMoved": true }), &[]).0, Verdict::Uncertain);
    assert_eq!(judge(pages, "input", json!({}), &[late]).0, Verdict::Uncertain);
}

#[test]
fn what_the_person_may_have_done_is_no_evidence() {
    let with = |after, through, kind: &str, status| {
        let facts =
            [vec![fact(5, "person", json!({ "kind": kind }))], unseen(8, 1, "/save", status, json!({}))].concat();
        judge([FORM, after], through, json!({}), &facts).0
    };
    assert_eq!(with(SAVED, "input", "interrupted", 500), Verdict::Succeeded);
    assert_eq!(with(SAVED, "input", "interrupted", 429), Verdict::Succeeded);
    assert_eq!(with(SAVED, "input event", "interrupted", 200), Verdict::Uncertain);
    assert_eq!(with(FORM, "input", "interrupted", 200), Verdict::Uncertain);
    assert_eq!(with(SAVED, "input", "tookTab", 200), Verdict::Uncertain);
}

proptest! {
    #[test]
    fn no_evidence_panics_or_forges_a_line(bytes in prop::collection::vec(any::<u8>(), 0..600)) {
        crate::action::fuzz_input::exercise(&bytes);
    }

    #[test]
    fn requests_and_times_alone_never_succeed(
        times in prop::array::uniform2(0..9000u64),
        status in any::<u16>(),
        url in "(https://www.shop.co.uk/|//|é)?.{0,8}",
        resource in "document|data|frame",
    ) {
        let facts = [post(times[0], "input", 1, &url, status), unseen(times[1], 2, &url, status, json!({ "resource": resource }))];
        prop_assert_ne!(judge([FORM, FORM], "input", json!({}), &facts.concat()).0, Verdict::Succeeded);
    }
}
