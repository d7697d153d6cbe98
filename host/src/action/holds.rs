//! What an action has had to put before the user, and the clock that stands still while they think.

use bridge_protocol::{
    Advice, Prose, prose,
    text::{printable, shorten},
};
use url::Url;

use super::{
    cause::{Cause, attribute},
    facts::{Decision, Fact, Happening, Hold, HoldKind},
    request::Request,
};

/// A hold, and what came of it. Its times are the browser's.
#[derive(Debug, Clone)]
pub struct Held {
    pub hold: Hold,
    /// The action may have led to it, and the page may depend on it.
    pub is_own: bool,
    pub at: u64,
    pub decision: Option<(Decision, u64)>,
    label: String,
}

/// `POST /orders`, with the host unless it is the page's.
fn label(Hold { kind, method, place, .. }: &Hold, page: Option<&Url>) -> String {
    let url = place.url.as_deref().and_then(|url| Url::parse(url).ok());
    let host = url.as_ref().and_then(Url::host_str).or(place.site.as_deref());
    let Some(host) = host else { return "a write by a page that is not granted".into() };
    let elsewhere = if page.and_then(Url::host_str) == Some(host) { "" } else { host };
    let path = shorten(url.as_ref().map_or("", Url::path), 60);
    printable(&match kind {
        HoldKind::Entry => format!("the text for {host}"),
        HoldKind::SignIn => format!("the saved password for {host}"),
        HoldKind::Address => format!("the address on {host}"),
        HoldKind::Message => format!("a message to {elsewhere}{path}"),
        HoldKind::Request | HoldKind::Beacon | HoldKind::Form | HoldKind::Missed => {
            format!("{method} {elsewhere}{path}")
        }
    })
}

/// Every hold among the facts, in order.
pub fn gather(facts: &[Fact], action: u32) -> Vec<Held> {
    let page = facts.iter().rev().find_map(|fact| match &fact.what {
        Happening::Located { place, .. } => place.url.as_deref(),
        _ => None,
    });
    let page = page.and_then(|url| Url::parse(url).ok());
    let mut all = Vec::<Held>::new();
    for Fact { at, trace, what, .. } in facts {
        match what {
            Happening::Held { hold } => {
                let request = Request {
                    method: hold.method.clone(),
                    url: hold.place.url.clone().unwrap_or_default(),
                    initiator: page.as_ref().map(|page| page.origin().ascii_serialization()),
                    ..Request::default()
                };
                let cause = attribute(trace, action);
                let is_measurement = match hold.kind {
                    HoldKind::Beacon => request.is_analytics() || !request.is_same_site() || !cause.is_traced(),
                    HoldKind::Request | HoldKind::Missed => request.is_analytics(),
                    HoldKind::Form | HoldKind::Message | HoldKind::Address | HoldKind::Entry | HoldKind::SignIn => {
                        false
                    }
                };
                let is_own = (cause.is_traced() || cause == Cause::Unknown) && !is_measurement;
                all.push(Held {
                    hold: hold.clone(),
                    is_own,
                    at: *at,
                    decision: None,
                    label: label(hold, page.as_ref()),
                });
            }
            Happening::Decided { id, decision } => {
                if let Some(held) = all.iter_mut().rfind(|held| held.hold.id == *id) {
                    held.decision = Some((*decision, *at));
                }
            }
            _ => {}
        }
    }
    // A search calls off its last request as it makes the next.
    let is_superseded =
        |at: usize| all[at].is(Decision::Withdrawn) && all[at + 1..].iter().any(|later| later.label == all[at].label);
    (0..all.len()).filter(|&at| !is_superseded(at)).map(|at| all[at].clone()).collect()
}

/// How much of the time between two moments went on waiting for the user.
pub fn paused_ms(holds: &[Held], from: u64, to: u64) -> u64 {
    let (mut paused, mut counted_to) = (0, from);
    for held in holds.iter().filter(|held| held.is_own) {
        let end = held.decision.map_or(to, |(_, at)| at.min(to));
        paused += end.saturating_sub(held.at.max(counted_to));
        counted_to = counted_to.max(end);
    }
    paused
}

/// `POST /a`, or `POST /a and 2 more`.
pub fn named(holds: &[&Held]) -> Option<String> {
    let (first, rest) = holds.split_first()?;
    Some(if rest.is_empty() { first.label.clone() } else { format!("{} and {} more", first.label, rest.len()) })
}

/// How some that all stand the same way do.
pub fn standing<'a>(holds: impl Iterator<Item = &'a Held>) -> Option<Prose> {
    let holds: Vec<_> = holds.collect();
    Some(holds.first()?.standing(named(&holds)))
}

impl Held {
    /// The user approved it, and it was still there to go.
    pub fn was_let_go(&self) -> bool {
        self.is(Decision::Approved) && self.hold.kind != HoldKind::Missed
    }

    /// A write to the same address.
    pub fn is_like(&self, request: &Request) -> bool {
        request.is_write() && request.url.split('?').next() == self.hold.place.url.as_deref()
    }

    pub fn is(&self, decision: Decision) -> bool {
        self.decision.is_some_and(|(made, _)| made == decision)
    }

    pub fn is_pending(&self) -> bool {
        self.decision.is_none()
    }

    pub fn is_refused(&self) -> bool {
        !self.is_pending() && !self.is(Decision::Approved)
    }

    /// How it stands. `name` may take in others that stand the same way.
    pub fn standing(&self, name: Option<String>) -> Prose {
        let name = name.unwrap_or_else(|| self.label.clone());
        let wait = |words: String| prose![words, "; do not repeat it, but wait ", Advice::option("human")];
        let why = match (self.decision.map(|(decision, _)| decision), self.hold.kind) {
            (None, HoldKind::Missed) => return wait(format!("{name} was blocked, and the user is asked about it")),
            (None, _) => return wait(format!("{name} waits for the user's approval")),
            (Some(Decision::Approved), HoldKind::Missed) => {
                return format!("{name} was blocked, but the user allows it once; repeat what led to it").into();
            }
            (Some(Decision::Approved), _) => return format!("the user approved {name}").into(),
            (Some(Decision::Declined), _) => "the user declined, so do not try another way",
            (Some(Decision::Expired), _) => "the user did not answer within two minutes",
            (Some(Decision::Withdrawn), _) => "the page gave it up before the user answered",
            (Some(Decision::Unasked), _) => "the user has declined this or too much else, so talk to them first",
        };
        format!("{name} was not sent: {why}").into()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::action::sketch::{account, decided, fact, fetch, fetched, held};

    #[test]
    fn the_clock_stands_still_while_the_user_is_asked() {
        let facts = [
            fetch(10, "input", 1, "POST /save"),
            held(10, "input", 1, "request", "POST /save"),
            held(20, "input", 2, "request", "POST /tags"),
            decided(60_000, 1, "approved"),
            decided(60_010, 2, "approved"),
            fetched(60_110, 1, 200),
        ];
        assert_eq!([30_000, 60_500].map(|now| account(&facts, now).now_ms), [10, 500]);
        assert_eq!(account(&facts, 60_500).last_answer_ms(), 110);
    }

    #[test]
    fn only_what_the_page_may_depend_on_holds_an_action_up() {
        for (through, kind, request, is_own) in [
            ("input timer", "request", "POST /save", true),
            ("unknown", "missed", "PUT /save", true),
            ("input", "beacon", "POST /draft", true),
            ("page timer", "request", "POST /heartbeat", false),
            ("input", "request", "POST /analytics", false),
            ("input", "beacon", "POST https://stats.example/hit", false),
            ("unknown", "beacon", "POST /seen", false),
        ] {
            assert_eq!(account(&[held(5, through, 1, kind, request)], 99).awaits_user(), is_own, "{kind} {request}");
        }
    }

    #[test]
    fn a_request_that_a_newer_one_replaces_is_no_loss() {
        let search = |at, id| held(at, "input", id, "request", "POST /search");
        let facts =
            [search(0, 1), decided(5, 1, "withdrawn"), fact(6, "input", json!({ "kind": "ran" })), search(9, 2)];
        let refused = |now| account(&facts, now).holds.iter().filter(|held| held.is_refused()).count();
        assert_eq!([refused(8), refused(9)], [1, 0]);
    }
}
