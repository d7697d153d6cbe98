//! One request of a tab, from what the network and the page each saw of it.

use std::collections::HashMap;

use url::{Host, Url};

use super::{
    cause::{Cause, attribute},
    durations,
    facts::{Fact, Happening, Resource, Response},
};

#[derive(Debug, Clone, Default)]
pub struct Request {
    pub method: String,
    pub url: String,
    pub initiator: Option<String>,
    pub resource: Resource,
    pub cause: Cause,
    pub at_ms: u64,
    pub answered_ms: Option<u64>,
    pub ended_ms: Option<u64>,
    /// The page has made it before with no prompting.
    pub recurring: bool,
    pub response: Option<Response>,
    pub asks_password: bool,
    pub error: Option<String>,
    pub aborted: bool,
    /// How a mock answered it, if one did.
    pub mocked: Option<&'static str>,
    /// The network has told of it, and the page has.
    pub is_reported: bool,
    pub fetch: Option<Fetch>,
}

/// What only the page knows of a request.
#[derive(Debug, Clone, Default)]
pub struct Fetch {
    pub body: Option<u32>,
    pub opaque: bool,
    pub keepalive: bool,
    pub complaint: Option<String>,
}

/// The network's view of an action's requests, and the page's. `since` turns a fact's time into the action's.
fn views(facts: &[Fact], action: u32, since: &impl Fn(u64) -> u64) -> (Vec<Request>, Vec<Request>) {
    let (mut requests, mut places) = (Vec::<Request>::new(), HashMap::new());
    for Fact { at, doc, trace, what, .. } in facts {
        let at_ms = since(*at);
        let begun = match what.clone() {
            Happening::Requested { id, method, url, initiator, resource, recurring } => Some((
                id,
                Request { method, url, initiator, resource, recurring, is_reported: true, ..Request::default() },
            )),
            Happening::Fetch { id, method, url, body, opaque, keepalive } => {
                let fetch = Some(Fetch { body, opaque, keepalive, complaint: None });
                Some((id, Request { method, url, cause: attribute(trace, action), fetch, ..Request::default() }))
            }
            _ => None,
        };
        if let Some((id, request)) = begun.filter(|(_, request)| trace.action == action || request.fetch.is_some()) {
            places.insert((*doc, id), requests.len());
            requests.push(Request { at_ms, ..request });
        }
        let (Happening::Responded { id, .. }
        | Happening::AskedPassword { id }
        | Happening::Mocked { id, .. }
        | Happening::Ended { id, .. }
        | Happening::Fetched { id, .. }) = what
        else {
            continue;
        };
        let Some(request) = places.get(&(*doc, *id)).map(|&at| &mut requests[at]) else { continue };
        match what.clone() {
            Happening::Responded { response, .. } => {
                (request.response, request.answered_ms) = (Some(response), Some(at_ms));
            }
            Happening::Ended { error, aborted, .. } => {
                (request.error, request.aborted, request.ended_ms) = (error, aborted, Some(at_ms));
            }
            Happening::Fetched { status, complaint, aborted, .. } => {
                request.response = status.map(|status| Response { status, ..Response::default() });
                request.error = status.is_none().then(|| "failed".into());
                (request.aborted, request.answered_ms, request.ended_ms) = (aborted, Some(at_ms), Some(at_ms));
                request.fetch.get_or_insert_default().complaint = complaint;
            }
            Happening::Mocked { was_redirected, .. } => {
                request.mocked =
                    Some(if was_redirected { " (the server redirected it to a mock)" } else { " (mocked)" })
            }
            _ => request.asks_password = true,
        }
    }
    requests.into_iter().partition(|request| request.is_reported)
}

/// The requests since an action began, in order. One that only the page saw is taken to come from `origin`.
pub fn gather(facts: &[Fact], action: u32, since: &impl Fn(u64) -> u64, origin: Option<&str>) -> Vec<Request> {
    let (mut requests, fetches) = views(facts, action, since);
    let mut unmatched = HashMap::<_, std::collections::VecDeque<_>>::new();
    for (at, request) in requests.iter().enumerate() {
        unmatched.entry((request.method.clone(), request.url.clone())).or_default().push_back(at);
    }
    for seen in fetches {
        let candidates = unmatched.entry((seen.method.clone(), seen.url.clone())).or_default();
        let is_after = |&at: &usize| requests[at].at_ms.saturating_add(durations::AT_ONCE) >= seen.at_ms;
        match candidates.iter().position(is_after).and_then(|place| candidates.remove(place)) {
            Some(at) => requests[at].add(seen),
            None => requests.push(Request { initiator: origin.map(str::to_owned), ..seen }),
        }
    }
    requests.sort_by_key(|request| request.at_ms);
    requests
}

fn site(url: &str) -> Option<String> {
    match Url::parse(url).ok()?.host()? {
        Host::Domain(name) => Some(psl::domain_str(name).unwrap_or(name).to_owned()),
        address => Some(address.to_string()),
    }
}

impl Request {
    /// The page's view decides how it went, since a service worker may have answered in the network's place.
    fn add(&mut self, seen: Self) {
        if let Some(status) = seen.status().filter(|&status| status > 0) {
            self.response.get_or_insert_default().status = status;
            self.answered_ms = self.answered_ms.or(seen.answered_ms);
        } else if seen.error.is_some() {
            // An answer that the page was not let read still tells what went wrong.
            self.response.take_if(|response| response.status < 400);
            (self.error, self.ended_ms) = (self.error.take().or(seen.error), self.ended_ms.or(seen.ended_ms));
            self.aborted |= seen.aborted;
        }
        (self.cause, self.at_ms, self.fetch) = (seen.cause, seen.at_ms, seen.fetch);
    }

    pub fn is_document(&self) -> bool {
        self.resource == Resource::Document
    }

    pub fn status(&self) -> Option<u16> {
        self.response.as_ref().map(|response| response.status)
    }

    pub fn complaint(&self) -> Option<&String> {
        self.fetch.as_ref()?.complaint.as_ref()
    }

    pub fn is_write(&self) -> bool {
        !matches!(self.method.as_str(), "GET" | "HEAD" | "OPTIONS")
    }

    pub fn is_same_site(&self) -> bool {
        self.is_document() || self.initiator.as_deref().is_some_and(|initiator| site(initiator) == site(&self.url))
    }

    /// The page can read its answer, and so may depend on it. That leaves out beacons and what an ad blocker stopped.
    pub fn matters(&self) -> bool {
        let is_blocked =
            self.error.as_ref().is_some_and(|error| error.contains("BLOCKED_BY_CLIENT") || error == "NS_ERROR_ABORT");
        let is_readable = match &self.fetch {
            // Measurement is sent this way too, so another site's silence is no failure.
            Some(fetch) => !fetch.opaque && (!fetch.keepalive || self.is_same_site() || self.response.is_some()),
            None => self.is_same_site() || self.response.as_ref().is_some_and(|response| response.shared),
        };
        is_readable && !is_blocked && !self.is_document()
    }

    /// A site's own measurement of its users, whose fate says nothing about the action.
    pub fn is_analytics(&self) -> bool {
        let Ok(url) = Url::parse(&self.url) else { return false };
        let is_measuring =
            |word: &str| matches!(word, "analytics" | "telemetry" | "beacon" | "collect" | "pixel" | "rum");
        let subdomain = url.host_str().and_then(|host| host.split('.').next());
        let mut parts = url.path().rsplit('/').filter(|part| !part.is_empty());
        // As in /invoices/42/collect, which acts on one thing.
        let is_id = |part: &str| part.parse::<u64>().is_ok() || part.matches(char::is_numeric).count() > 3;
        let is_endpoint = parts.next().is_some_and(is_measuring) && !parts.next().is_some_and(is_id);
        // An analytics product's own pages write to its own host.
        let is_elsewhere = self.initiator.as_deref() != Some(&url.origin().ascii_serialization());
        matches!(self.method.as_str(), "GET" | "POST")
            && !self.is_document()
            && (is_endpoint || (is_elsewhere && subdomain.is_some_and(is_measuring)))
    }

    /// The same method and address, whatever the query.
    pub fn is_like(&self, other: &Self) -> bool {
        self.method == other.method && self.url.split('?').next() == other.url.split('?').next()
    }

    /// The same method, address and body.
    pub fn repeats(&self, other: &Self) -> bool {
        let [mine, others] = [self, other].map(|request| request.fetch.as_ref().and_then(|fetch| fetch.body));
        (&self.method, &self.url) == (&other.method, &other.url)
            && (!self.is_write() || (mine.is_some() && mine == others))
    }

    /// It sends the very same again, once the other has failed.
    pub fn retries(&self, other: &Self) -> bool {
        self.repeats(other)
            && other.has_failed()
            && !std::ptr::eq(self, other)
            && other
                .answered_ms
                .or(other.ended_ms)
                .is_some_and(|failed| failed <= self.at_ms.saturating_add(durations::AT_ONCE))
    }

    pub fn is_streaming(&self) -> bool {
        self.ended_ms.is_none() && self.response.as_ref().is_some_and(|response| response.streams)
    }

    pub fn is_open(&self) -> bool {
        self.ended_ms.is_none() && !self.is_streaming()
    }

    pub fn is_unanswered(&self) -> bool {
        self.ended_ms.is_none() && self.response.is_none()
    }

    pub fn has_failed(&self) -> bool {
        match self.status() {
            Some(status) => status >= 400 || self.complaint().is_some(),
            None => self.error.is_some() && !self.aborted,
        }
    }

    pub fn has_succeeded(&self) -> bool {
        self.response.is_some() && !self.has_failed()
    }

    /// `POST /coupon 500`, once that is known.
    pub fn outcome(&self) -> Option<String> {
        let how = match (self.status().filter(|&status| status > 0), self.complaint()) {
            (Some(status), Some(complaint)) => {
                format!("{status} with the error {}", bridge_protocol::text::excerpt(complaint, 120))
            }
            (Some(status), None) => status.to_string(),
            (None, _) => self.error.as_ref().map(|_| "failed".into())?,
        };
        Some(format!("{} {how}{}", self.label(), self.mocked.unwrap_or_default()))
    }

    /// `POST /coupon`, without a query: it may hold secrets.
    pub fn label(&self) -> String {
        let url = Url::parse(&self.url).ok();
        let host = url.as_ref().and_then(Url::host_str).filter(|_| !self.is_same_site()).unwrap_or_default();
        let path = url.as_ref().map_or("", Url::path);
        bridge_protocol::text::printable(&format!("{} {host}{}", self.method, bridge_protocol::text::shorten(path, 60)))
    }
}
