//! What the extension has seen since an input went out, and whether any of it is still under way.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{readback::Contents, request::Request};

/// How long timers and animations are waited for. A hidden tab runs its timers once a second.
const SHORT_MS: u64 = 1150;
const THROTTLED_MS: u64 = 2200;
/// A request that starts later is the page polling, not the action's own.
const LAST_START_MS: u64 = 3000;
/// A request that starts this soon started with the input.
const AT_ONCE_MS: u64 = 30;
/// A request that is aborted sooner was called off, as a search is when its field is left.
const CALLED_OFF_MS: u64 = 200;
/// A read that takes longer is a long poll or a stall. Writes are waited for until the deadline.
pub const SLOW_READ_MS: u64 = 5000;
/// An app may take its next step after a write by ways that cannot be traced.
const PROCESSING_MS: u64 = 60;
/// An app that keeps its own `fetch` shows nothing of what it does with any answer.
const UNTRACED_PROCESSING_MS: u64 = 300;
/// How long a request that is known to have gone out may take to be reported.
const LAG_MS: u64 = 1000;
/// Firefox holds its reports until it is idle, for 250 ms at most. The rest is for their way there and back.
const BATCH_MS: u64 = 350;
/// Once a page is parsed, its images and frames get this long.
const LOAD_MS: u64 = 2500;

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(serde::Serialize))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ActionProgress {
    pub elapsed_ms: u64,
    pub place: Disclosed,
    pub navigation: Option<Navigation>,
    pub interruption: Option<Interruption>,
    pub requests: Vec<Request>,
    /// The browser reports requests in batches, later than their effects.
    pub requests_lag: bool,
    pub spawned: Vec<Spawned>,
    pub downloads: Vec<Download>,
    /// Those that the debugger caught.
    pub dialogs: Vec<Dialog>,
    pub docs: Vec<DocumentProgress>,
}

/// The person gave input in the tab during the action.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(serde::Serialize))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Interruption {
    pub at_ms: u64,
    /// A navigation began after that, which is left out of the report.
    pub took_tab: bool,
}

/// An address if it is granted, else at most the site to ask for.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(serde::Serialize))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Disclosed {
    pub url: Option<String>,
    pub site: Option<String>,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(serde::Serialize))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Navigation {
    pub at_ms: u64,
    pub pending: bool,
    pub committed: bool,
    pub parsed_ms: Option<u64>,
    pub loaded: bool,
    pub error: Option<String>,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(serde::Serialize))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Spawned {
    #[schemars(extend("structural" = true))]
    pub tab: String,
    pub at_ms: u64,
    pub loading: bool,
    pub place: Disclosed,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(serde::Serialize))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Download {
    #[schemars(extend("structural" = true))]
    pub state: String,
    pub path: Option<String>,
    /// In place of the path, the ungranted site that the file came from.
    pub site: Option<String>,
    pub error: Option<String>,
}

/// One that the action caused, and that was answered for it.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(serde::Serialize))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Dialog {
    pub kind: DialogKind,
    pub text: String,
    pub accepted: bool,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(serde::Serialize))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct BlockedPopup {
    /// Empty for a blank one.
    pub address: String,
    pub caused: bool,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(serde::Serialize))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Validation {
    pub id: u32,
    pub message: String,
}

/// What one document has seen.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(serde::Serialize))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct DocumentProgress {
    pub doc: u64,
    pub clock: u64,
    pub timers: u32,
    pub animations: u32,
    /// The addresses of requests that were traced to the input, to the page itself, and to neither.
    pub caused: Vec<String>,
    pub uncaused: Vec<String>,
    pub doubtful: Vec<String>,
    /// The input led to a message over a WebSocket or to a worker.
    pub messaged: bool,
    pub dialogs: Vec<Dialog>,
    pub popups: Vec<BlockedPopup>,
    /// Uncaught errors, where `inspect` is granted.
    pub errors: Vec<String>,
    pub validation: Vec<Validation>,
    /// The page changed its address by itself.
    pub self_navigated: bool,
    /// Since code that descends from the input last ran.
    pub quiet_ms: Option<f64>,
    pub watched_ms: f64,
    pub hidden: bool,
    pub scrolled: bool,
    pub downloading: bool,
    pub leaving: bool,
    pub focus_moved: bool,
    pub caret_moved: bool,
    pub field_focused: bool,
    pub restyled: bool,
    pub after: Option<Contents>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, JsonSchema, strum::Display)]
#[cfg_attr(test, derive(serde::Serialize))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum DialogKind {
    #[default]
    Alert,
    Confirm,
    Prompt,
    BeforeUnload,
}

/// What an action started that has not finished.
#[derive(Debug, PartialEq)]
pub enum Pending {
    /// Worth a short wait, after which the verdict stands without it.
    Briefly,
    /// If this is still so at the end, the page is busy.
    Unfinished(String),
}

impl Download {
    pub fn finished_path(&self) -> Option<&String> {
        self.path.as_ref().filter(|_| self.state == "complete")
    }
}

impl ActionProgress {
    /// Restarts the clock where the input ended, since typing or dragging can itself take seconds.
    pub fn count_from(&mut self, began_ms: u64) {
        let requests =
            self.requests.iter_mut().flat_map(|request| [Some(&mut request.at_ms), request.ended_ms.as_mut()]);
        let navigation = self
            .navigation
            .iter_mut()
            .flat_map(|navigation| [Some(&mut navigation.at_ms), navigation.parsed_ms.as_mut()]);
        let spawned = self.spawned.iter_mut().map(|tab| &mut tab.at_ms);
        let interruption = self.interruption.iter_mut().map(|interruption| &mut interruption.at_ms);
        for moment in
            requests.chain(navigation).flatten().chain(spawned).chain(interruption).chain([&mut self.elapsed_ms])
        {
            *moment = moment.saturating_sub(began_ms);
        }
    }

    pub fn any_doc(&self, test: impl Fn(&DocumentProgress) -> bool) -> bool {
        self.docs.iter().any(test)
    }

    pub fn has_committed(&self) -> bool {
        self.navigation.as_ref().is_some_and(|navigation| navigation.committed)
    }

    /// The browser's own prompt is up. Firefox does not say so, but there a refused request stays open.
    pub fn asks_password(&self) -> bool {
        let is_stuck = |request: &Request| {
            self.requests_lag && request.status == Some(401) && self.elapsed_ms > request.at_ms.saturating_add(LAG_MS)
        };
        let mut open = self.action_requests().filter(|request| request.is_document() && request.is_open());
        open.any(|request| request.asks_password || is_stuck(request))
    }

    pub fn all_dialogs(&self) -> impl Iterator<Item = &Dialog> {
        self.dialogs.iter().chain(self.docs.iter().flat_map(|doc| &doc.dialogs))
    }

    fn is_traced(&self, request: &Request) -> bool {
        self.any_doc(|doc| doc.caused.iter().any(|url| request.goes_to(url)))
    }

    /// The requests of this action: not the page's polling, and not those that a new page makes as it loads.
    pub fn action_requests(&self) -> impl Iterator<Item = &Request> {
        let new_page = self.requests.iter().position(Request::is_document).filter(|_| self.has_committed());
        let is_of_action = move |&(at, request): &(usize, &Request)| {
            let is_traced = self.is_traced(request);
            // A chain of writes may take long, but unlike a poll it does not repeat itself.
            let is_next_step = || {
                is_traced && request.is_write() && !self.requests[..at].iter().any(|earlier| earlier.is_like(request))
            };
            new_page.is_none_or(|first| at < first)
                && (is_traced || !self.is_unprompted(request))
                && (request.at_ms <= LAST_START_MS || is_next_step())
                && !request.is_analytics()
        };
        let requests = self.requests.iter().enumerate();
        let requests = requests.filter(move |entry| entry.1.is_document() || is_of_action(entry));
        requests.map(|(_, request)| request).filter(|request| !self.may_be_persons(request))
    }

    pub fn may_be_persons(&self, request: &Request) -> bool {
        self.interruption.is_some_and(|interruption| request.at_ms >= interruption.at_ms) && !self.is_traced(request)
    }

    fn is_unprompted(&self, request: &Request) -> bool {
        let is_among = |urls: &[String]| urls.iter().any(|url| request.goes_to(url));
        // An app that keeps its own `fetch` may poll and save at one address. Only the moment tells them apart.
        let came_with_input =
            request.is_write() && request.at_ms <= AT_ONCE_MS && !self.any_doc(|doc| is_among(&doc.doubtful));
        (request.recurring && !came_with_input) || self.any_doc(|doc| is_among(&doc.uncaused))
    }

    /// The page waited for a write and gave up, though it neither left nor sent a newer one in its place.
    pub fn has_abandoned_a_write(&self) -> bool {
        let last = self.action_requests().filter(|request| request.is_write() && request.is_same_site()).last();
        let has_waited = |request: &Request| request.ended_ms > Some(request.at_ms.saturating_add(CALLED_OFF_MS));
        self.navigation.is_none() && last.is_some_and(|last| last.aborted && last.status.is_none() && has_waited(last))
    }

    fn loading(&self) -> Option<Pending> {
        let navigation = self.navigation.as_ref().filter(|navigation| navigation.error.is_none())?;
        match navigation.parsed_ms {
            // Firefox never says that a navigation which became a download is over.
            _ if !navigation.committed
                && (!self.downloads.is_empty()
                    || self.requests.iter().any(|request| request.is_document() && request.status == Some(204))) =>
            {
                None
            }
            _ if navigation.pending => Some(Pending::Unfinished("the next page has not answered".into())),
            _ if !navigation.committed || navigation.loaded => None,
            None => Some(Pending::Unfinished("the page is still loading".into())),
            Some(parsed) => (self.elapsed_ms < parsed.saturating_add(LOAD_MS)).then_some(Pending::Briefly),
        }
    }

    /// The same-site request that is still open, if any.
    pub fn open_request(&self) -> Option<&Request> {
        self.action_requests().find(|request| {
            request.is_open() && request.is_same_site() && !request.is_document() && !self.has_committed()
        })
    }

    /// The browser may know of a request, or of its answer, and not have said so yet.
    fn awaits_report(&self) -> bool {
        let is_recent = |since: u64| self.elapsed_ms < since.saturating_add(LAG_MS);
        let parsed =
            self.navigation.as_ref().filter(|_| self.place.url.is_some()).and_then(|navigation| navigation.parsed_ms);
        let lacks_status = !self.requests.iter().any(|request| request.is_document() && request.status.is_some());
        let is_unreported =
            |url: &String| url.starts_with("http") && !self.requests.iter().any(|request| request.goes_to(url));
        let ran_ms = |doc: &DocumentProgress| {
            self.elapsed_ms.saturating_sub(doc.quiet_ms.unwrap_or(0.0) as u64).min(LAST_START_MS)
        };
        // The report is the only sign of a request by an app that keeps its own `fetch`.
        let may_have_sent =
            |doc: &DocumentProgress| !self.has_committed() && self.elapsed_ms < ran_ms(doc).min(SHORT_MS) + BATCH_MS;
        self.requests_lag
            && ((lacks_status && parsed.is_some_and(is_recent))
                || self.any_doc(may_have_sent)
                || self.any_doc(|doc| doc.caused.iter().any(is_unreported) && is_recent(ran_ms(doc))))
    }

    fn is_processing_response(&self) -> bool {
        let has_written = self.action_requests().any(|request| request.is_write() && !request.is_document());
        let lag_ms = if self.requests_lag { BATCH_MS } else { 0 };
        self.action_requests().any(|request| {
            let is_unseen =
                has_written && !self.is_traced(request) && request.kind == "xmlhttprequest" && !self.has_committed();
            let span = match request {
                _ if is_unseen && request.is_same_site() => UNTRACED_PROCESSING_MS + lag_ms,
                _ if request.is_write() && !request.is_document() => PROCESSING_MS,
                _ => 0,
            };
            request.ended_ms.is_some_and(|ended| self.elapsed_ms < ended.saturating_add(span))
        })
    }

    pub fn pending(&self) -> Option<Pending> {
        if self.asks_password() {
            return None;
        }
        if let Some(loading) = self.loading() {
            return Some(loading);
        }
        if self.awaits_report() || self.downloads.iter().any(|download| download.state == "in_progress") {
            return Some(Pending::Briefly);
        }
        let now = self.elapsed_ms;
        if self.action_requests().any(|request| {
            request.is_open()
                && request.is_same_site()
                && !request.is_document()
                && !self.has_committed()
                && (request.is_write() || now < SLOW_READ_MS)
        }) {
            return Some(Pending::Briefly);
        }
        let last_answer = self.action_requests().filter_map(|request| request.ended_ms).max().unwrap_or(0);
        let is_recent =
            now < last_answer.saturating_add(if self.any_doc(|doc| doc.hidden) { THROTTLED_MS } else { SHORT_MS });
        // A navigation that ends with no new page is a download, which is announced a moment later.
        let may_download =
            self.navigation.as_ref().is_some_and(|navigation| !navigation.committed && navigation.error.is_none())
                && self.requests.iter().any(Request::is_document);
        let is_active = self.any_doc(|doc| doc.timers > 0 || doc.animations > 0)
            || (self.any_doc(|doc| doc.leaving) && self.navigation.is_none())
            || ((may_download || self.any_doc(|doc| doc.downloading)) && self.downloads.is_empty())
            || (!self.has_committed() && self.action_requests().any(Request::is_open));
        let is_opening = self.spawned.iter().any(|tab| tab.loading && now < tab.at_ms.saturating_add(LOAD_MS));
        ((is_recent && is_active) || is_opening || self.is_processing_response()).then_some(Pending::Briefly)
    }
}
