use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::{
    action::sketch,
    page::{diff, sketch::page},
};

const FORM: &str = "1 button Save\n2 - 12:00";
const SAVED: &str = "1 button Save\n2 - 12:00\n3 - Saved";
const SIGN_IN: &str = "1 button Save\n4 textbox Password;purpose=password";

fn post(url: &str, status: u16) -> Value {
    json!({ "method": "POST", "url": url, "initiator": "https://www.shop.co.uk", "kind": "xmlhttprequest", "status": status, "endedMs": 9 })
}

fn verdict(
    before: &str,
    after: &str,
    progress: Value,
    (cause, self_updating, watched_ms): (Cause, bool, u64),
) -> Verdict {
    let (before, after, progress) = (page(before), page(after), sketch::progress(progress));
    let changes: Vec<_> = diff::between(&before.nodes, &after.nodes)
        .into_iter()
        .map(|change| AttributedChange { change, cause, self_updating, watched_ms })
        .collect();
    let sent = SentInput { action: Some(Action::Click), ..SentInput::default() };
    let evidence = Evidence {
        sent: &sent,
        progress: &progress,
        before: Some(&before),
        after: Some(&after),
        unreadable: None,
        changes: &changes,
        active_until_ms: 0,
        expect_text: None,
    };
    evidence.judge().verdict
}

#[test]
fn the_first_rule_that_fits_wins() {
    let with = |after, status| {
        verdict(
            FORM,
            after,
            json!({ "requests": [post("https://api.shop.co.uk/save", status)] }),
            (Cause::Input, false, 0),
        )
    };
    assert_eq!(with(SIGN_IN, 429), Verdict::NeedsHuman);
    assert_eq!(with(SAVED, 429), Verdict::Blocked);
    assert_eq!(with(SAVED, 500), Verdict::Uncertain);
    assert_eq!(with(SAVED, 200), Verdict::Succeeded);
    assert_eq!(with(FORM, 200), Verdict::Uncertain);
}

#[test]
fn only_the_sites_own_requests_block() {
    for url in ["https://other.co.uk/save", "https://analytics.shop.co.uk/v1", "https://www.shop.co.uk/g/collect"] {
        assert_eq!(
            verdict(FORM, SAVED, json!({ "requests": [post(url, 429)] }), (Cause::Input, false, 0)),
            Verdict::Succeeded,
            "{url}"
        );
    }
}

#[test]
fn a_failed_write_is_not_passed_off_as_the_pages_own() {
    let at = "https://www.shop.co.uk/save";
    let with = |mut request: Value, facts: Value| {
        request.as_object_mut().unwrap().extend(facts.as_object().unwrap().clone());
        request
    };
    let judged = |requests: &[Value], doc: Value| {
        verdict(
            FORM,
            SAVED,
            json!({ "elapsedMs": 4000, "requests": requests, "docs": [doc] }),
            (Cause::Input, false, 0),
        )
    };
    let aborted = with(post(at, 0), json!({ "status": null, "error": "aborted", "aborted": true, "endedMs": 400 }));
    let (late, recurring) =
        (with(post(at, 500), json!({ "atMs": 3300 })), with(post(at, 500), json!({ "recurring": true })));
    for (requests, doc, verdict) in [
        (vec![post("https://www.shop.co.uk/invoices/42/collect", 500)], json!({}), Verdict::Uncertain),
        (
            vec![with(post("https://www.shop.co.uk/settings/analytics", 500), json!({ "method": "PUT" }))],
            json!({}),
            Verdict::Uncertain,
        ),
        (vec![late.clone()], json!({ "caused": [at] }), Verdict::Uncertain),
        (vec![post(at, 200), late], json!({ "caused": [at] }), Verdict::Succeeded),
        (vec![recurring.clone()], json!({}), Verdict::Uncertain),
        (vec![recurring.clone()], json!({ "doubtful": [at] }), Verdict::Succeeded),
        (vec![with(recurring, json!({ "atMs": 200 }))], json!({}), Verdict::Succeeded),
        (vec![aborted.clone()], json!({}), Verdict::Uncertain),
        (vec![with(aborted.clone(), json!({ "endedMs": 9 }))], json!({}), Verdict::Succeeded),
        (vec![aborted, post("https://www.shop.co.uk/search/tea", 200)], json!({}), Verdict::Succeeded),
    ] {
        assert_eq!(judged(&requests, doc.clone()), verdict, "{requests:?} {doc}");
    }
}

#[test]
fn a_wall_that_was_there_is_not_raised_again() {
    assert_eq!(
        verdict(SIGN_IN, &format!("{SIGN_IN}\n5 alert\n  6 - Wrong"), json!({}), (Cause::Input, false, 0)),
        Verdict::Succeeded
    );
}

#[test]
fn weaker_links_need_more_against_a_clock() {
    let ticked = "1 button Save\n2 - 12:01";
    for (after, attribution, succeeds) in [
        (ticked, (Cause::Input, false, 0), true),
        (ticked, (Cause::Input, true, 9000), false),
        (ticked, (Cause::FollowUp, false, 0), false),
        (ticked, (Cause::Coincident, false, 9000), false),
        (SAVED, (Cause::Input, true, 0), true),
        (SAVED, (Cause::FollowUp, true, 9000), false),
        (SAVED, (Cause::Coincident, false, 0), false),
        (SAVED, (Cause::Coincident, false, 9000), true),
        (SAVED, (Cause::Page, false, 9000), false),
    ] {
        assert_eq!(
            verdict(FORM, after, json!({}), attribution) == Verdict::Succeeded,
            succeeds,
            "{after} {attribution:?}"
        );
    }
}

#[test]
fn focus_and_a_late_navigation_are_no_evidence() {
    let late = json!({ "place": { "url": "https://shop.example/" }, "navigation": { "atMs": 900, "committed": true, "loaded": true } });
    for progress in [json!({ "docs": [{ "focusMoved": true, "restyled": true }] }), late] {
        assert_eq!(
            verdict(FORM, "1 button Save;focused\n2 - 12:00", progress, (Cause::Input, false, 0)),
            Verdict::Uncertain
        );
    }
}

proptest! {
    #[test]
    fn no_evidence_panics_or_forges_a_line(bytes in prop::collection::vec(any::<u8>(), 0..400)) {
        crate::action::fuzz_input::exercise(&bytes);
    }

    #[test]
    fn requests_and_times_alone_never_succeed_or_panic(
        times in prop::array::uniform4(prop_oneof![0..3000u64, Just(u64::MAX)]),
        status in any::<Option<u16>>(),
        url in "(https://www.shop.co.uk/|//|é)?.{0,8}",
        kind in "document|xmlhttprequest|sub_frame",
    ) {
        let request = json!({ "method": "POST", "url": url, "kind": kind, "status": status, "atMs": times[0], "endedMs": times[1] });
        let progress = json!({ "elapsedMs": times[2], "requests": [request], "docs": [{ "quietMs": times[3], "caused": [url] }] });
        prop_assert_ne!(verdict(FORM, FORM, progress, (Cause::Input, false, times[3])), Verdict::Succeeded);
    }
}

#[test]
fn a_lagging_report_is_waited_for() {
    let navigation = json!({ "committed": true, "loaded": true, "parsedMs": 20 });
    let doc = json!({ "caused": ["https://a.test/save"], "quietMs": 40 });
    let untraced = json!({ "quietMs": 1e6 });
    for (key, evidence) in [("navigation", navigation), ("docs", json!([doc])), ("docs", json!([untraced]))] {
        let is_pending = |lags: bool| {
            let progress =
                json!({ "elapsedMs": 50, "place": { "url": "https://a.test/" }, "requestsLag": lags, key: evidence });
            sketch::progress(progress).pending().is_some()
        };
        assert_eq!((is_pending(true), is_pending(false)), (true, false), "{key}");
    }
}

#[test]
fn a_request_that_may_be_held_back_is_waited_for_only_while_it_could_be() {
    let is_pending = |elapsed: u64, quiet: u64| {
        let progress = json!({ "elapsedMs": elapsed, "requestsLag": true, "docs": [{ "quietMs": quiet }] });
        sketch::progress(progress).pending().is_some()
    };
    assert!(is_pending(260, 260));
    assert!(!is_pending(400, 400));
    assert!(is_pending(700, 200), "a timer of the action ran");
    assert!(!is_pending(1600, 0), "a loop that never ends");
}

#[test]
fn what_the_person_may_have_done_is_no_evidence() {
    let with = |after, took_tab: bool, status: u16| {
        let mut request = post("https://www.shop.co.uk/save", status);
        request["atMs"] = json!(8);
        let progress = json!({ "interruption": { "atMs": 5, "tookTab": took_tab }, "requests": [request] });
        verdict(FORM, after, progress, (Cause::Input, false, 0))
    };
    assert_eq!(with(SAVED, false, 500), Verdict::Succeeded);
    assert_eq!(with(SAVED, false, 429), Verdict::Succeeded);
    assert_eq!(with(FORM, false, 200), Verdict::Uncertain);
    assert_eq!(with(SAVED, true, 200), Verdict::Uncertain);
}
