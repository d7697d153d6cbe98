//! Logs for tests. The action is number 1 on `SHOP`, and its input ends at 0.

use serde_json::{Value, json};

use super::{account::Account, facts::Fact};

pub const SHOP: &str = "https://www.shop.co.uk";

/// `through` has the words of a trace. A fact whose trace is just `unknown` is the browser's.
pub fn fact(at: u64, through: &str, what: Value) -> Value {
    let trace = json!({ "action": 1, "through": through.split(' ').collect::<Vec<_>>() });
    json!({ "number": 0, "at": at, "doc": (through != "unknown").then_some(1), "trace": trace, "what": what })
}

pub fn with(mut whole: Value, more: Value) -> Value {
    whole.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    whole
}

fn method_and_url(request: &str) -> Value {
    let (method, url) = request.split_once(' ').unwrap();
    json!({ "method": method, "url": if url.starts_with('/') { format!("{SHOP}{url}") } else { url.into() } })
}

/// The page's view of `POST /path` or `POST https://…`.
pub fn fetch(at: u64, through: &str, id: u32, request: &str) -> Value {
    let what = json!({ "kind": "fetch", "id": id, "body": 1, "opaque": false, "keepalive": false });
    with(fact(at, through, with(what, method_and_url(request))), json!({ "doc": 1 }))
}

pub fn fetched(at: u64, id: u32, status: u16) -> Value {
    fact(at, "page", json!({ "kind": "fetched", "id": id, "status": status, "aborted": false }))
}

/// The network's view.
pub fn requested(at: u64, id: u32, request: &str, more: Value) -> Value {
    let what = json!({ "kind": "requested", "id": id, "initiator": SHOP, "resource": "data", "recurring": false });
    fact(at, "unknown", with(with(what, method_and_url(request)), more))
}

pub fn answered(at: u64, id: u32, status: u16, more: Value) -> [Value; 2] {
    let response =
        json!({ "status": status, "challenged": false, "streams": false, "shared": false, "attachment": false });
    [
        fact(at, "unknown", json!({ "kind": "responded", "id": id, "response": with(response, more) })),
        fact(at, "unknown", json!({ "kind": "ended", "id": id, "aborted": false })),
    ]
}

pub fn held(at: u64, through: &str, id: u32, kind: &str, request: &str) -> Value {
    let request = method_and_url(request);
    let hold = json!({ "id": id, "kind": kind, "method": request["method"], "place": { "url": request["url"] } });
    fact(at, through, json!({ "kind": "held", "hold": hold }))
}

pub fn decided(at: u64, id: u32, decision: &str) -> Value {
    fact(at, "unknown", json!({ "kind": "decided", "id": id, "decision": decision }))
}

/// Of the facts up to `now`.
pub fn account(facts: &[Value], now: u64) -> Account {
    let start = [json!({ "kind": "sent" }), json!({ "kind": "located", "place": { "url": SHOP } })];
    let all = start.into_iter().map(|what| fact(0, "unknown", what)).chain(facts.iter().cloned());
    let all = all.map(|fact| serde_json::from_value::<Fact>(fact).unwrap());
    Account::of(&all.filter(|fact| fact.at <= now).collect::<Vec<_>>(), 1, now)
}

#[test]
fn a_renamed_or_missing_key_is_an_error() {
    let whole = fetch(0, "input", 1, "POST /save").to_string();
    assert!(serde_json::from_str::<Fact>(&whole).is_ok());
    for (key, other) in [(r#""keepalive":false,"#, ""), ("opaque", "hidden"), ("body", "sent"), ("input", "press")] {
        assert!(serde_json::from_str::<Fact>(&whole.replace(key, other)).is_err(), "{key}");
    }
}
