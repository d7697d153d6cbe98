//! One request that a tab made during an action.

use schemars::JsonSchema;
use serde::Deserialize;
use url::{Host, Url};

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(serde::Serialize))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[schemars(rename = "TabRequest")]
pub struct Request {
    pub method: String,
    pub url: String,
    pub initiator: Option<String>,
    /// `document` for the tab's own, else the browser's resource type.
    #[schemars(extend("structural" = true))]
    pub kind: String,
    pub at_ms: u64,
    pub ended_ms: Option<u64>,
    /// The page has made it before with no prompting.
    pub recurring: bool,
    pub status: Option<u16>,
    pub retry_after: Option<String>,
    /// A header says that the answer is a bot challenge.
    pub challenged: bool,
    pub streams: bool,
    pub asks_password: bool,
    pub error: Option<String>,
    pub aborted: bool,
}

fn site(url: &str) -> Option<String> {
    match Url::parse(url).ok()?.host()? {
        Host::Domain(name) => Some(psl::domain_str(name).unwrap_or(name).to_owned()),
        address => Some(address.to_string()),
    }
}

impl Request {
    pub fn is_document(&self) -> bool {
        self.kind == "document"
    }

    /// A page's address for a request may still have its fragment.
    pub fn goes_to(&self, url: &str) -> bool {
        url.split('#').next() == Some(&self.url)
    }

    pub fn is_write(&self) -> bool {
        !matches!(self.method.as_str(), "GET" | "HEAD" | "OPTIONS")
    }

    pub fn is_same_site(&self) -> bool {
        self.is_document() || self.initiator.as_deref().is_some_and(|initiator| site(initiator) == site(&self.url))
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

    pub fn is_open(&self) -> bool {
        self.ended_ms.is_none() && !(self.streams && self.status.is_some())
    }

    pub fn has_failed(&self) -> bool {
        self.status.is_some_and(|status| status >= 400)
            || (self.error.is_some() && !self.aborted && self.status.is_none())
    }

    /// `POST /coupon`, without a query: it may hold secrets.
    pub fn label(&self) -> String {
        let url = Url::parse(&self.url).ok();
        let host = url.as_ref().and_then(Url::host_str).filter(|_| !self.is_same_site()).unwrap_or_default();
        let path = url.as_ref().map_or("", Url::path);
        bridge_protocol::text::printable(&format!("{} {host}{}", self.method, bridge_protocol::text::shorten(path, 60)))
    }
}
