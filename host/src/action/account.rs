//! What a tab's log says of one action. Times count from the end of its input, since typing can itself take seconds.
//! They leave out the time in which it waited for the user.

use std::collections::HashMap;

use super::{
    cause::{Cause, attribute},
    durations,
    facts::{Decision, Dialog, Disclosed, Download, Fact, Happening, HoldKind, Navigation, Prompt, Spawned, ToolState},
    holds::{self, Held},
    request::{self, Request},
};

#[derive(Debug, Clone, Default)]
pub struct Account {
    pub action: u32,
    pub now_ms: u64,
    /// How many facts may have changed what a look would show.
    pub news: usize,
    /// Facts were lost.
    pub has_gap: bool,
    pub requests_lag: bool,
    pub place: Disclosed,
    pub navigation: Option<Navigation>,
    /// When the person first gave input.
    pub interrupted_ms: Option<u64>,
    pub took_tab: bool,
    /// All that the tab made, and the places among them of the action's own.
    pub requests: Vec<Request>,
    own_requests: Vec<usize>,
    pub spawned: Vec<Spawned>,
    pub downloads: Vec<Download>,
    pub dialogs: Vec<Dialog>,
    /// What the page wrote for the clipboard.
    pub copies: Vec<String>,
    /// The tool that the action called, and any answer.
    pub tool: Option<(ToolState, Option<String>)>,
    /// When code that descends from the action last ran, if there was any sign of that.
    pub ran_ms: Option<u64>,
    /// Each document's count of changes after the action last changed it.
    pub clocks: HashMap<u64, u64>,
    busy: HashMap<Option<u64>, Busy>,
    /// The action's messages that have had no answer, and whether it sent any.
    pub unanswered: Vec<Message>,
    pub has_posted: bool,
    /// Storage was written or a beacon sent, and not by the page alone.
    pub has_left_traces: bool,
    pub scrolled: bool,
    /// The page changed its address by itself.
    pub self_routed: bool,
    pub is_leaving: bool,
    /// When the action asked to save a file, each time.
    pub saves_ms: Vec<u64>,
    pub errors: Vec<(Cause, Option<String>)>,
    pub popups: Vec<(Cause, String)>,
    /// The browser's prompts that have had no answer, and since when.
    pub prompts: Vec<(Prompt, u64)>,
    /// All that has been put before the user since the action began.
    pub holds: Vec<Held>,
    /// When the user last let something of the action's go that has not shown itself since.
    pub approved_ms: Option<u64>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Busy {
    pub timer_ms: Option<u64>,
    pub animating: bool,
    pub hidden: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Message {
    id: (Option<u64>, u32),
    pub at_ms: u64,
    pub to_worker: bool,
}

/// Puts an item in the place of its earlier state.
fn update<T>(items: &mut Vec<T>, item: T, is_same: impl Fn(&T, &T) -> bool) {
    match items.iter_mut().find(|old| is_same(old, &item)) {
        Some(old) => *old = item,
        None => items.push(item),
    }
}

impl Account {
    pub fn of(facts: &[Fact], action: u32, now: u64) -> Self {
        let is_own = |fact: &&Fact| fact.trace.action == action;
        let facts = &facts[facts.iter().position(|fact| is_own(&fact)).unwrap_or(facts.len())..];
        let began = facts.first().map_or(now, |fact| fact.at);
        let sent = facts.iter().filter(is_own).rfind(|fact| matches!(fact.what, Happening::Sent));
        let sent = sent.map_or(began, |fact| fact.at);
        let holds = holds::gather(facts, action);
        let since = |at: u64| at.saturating_sub(sent) - holds::paused_ms(&holds, sent, at);
        let mut account = Self { action, now_ms: since(now), ..Self::default() };
        for fact in facts {
            account.news +=
                usize::from(!matches!(fact.what, Happening::Busy { .. } | Happening::Ran | Happening::Wrote));
            if is_own(&fact) {
                account.take_in(fact, since(fact.at), |after_ms| since(began.saturating_add(after_ms)));
            }
        }
        account.requests = request::gather(facts, action, &since, account.place.url.as_deref());
        account.own_requests = (0..account.requests.len()).filter(|&at| account.is_own_request(at)).collect();
        let unseen = holds.iter().rfind(|held| held.is_own && held.is(Decision::Approved) && !account.shows(held));
        let approved_ms = unseen.and_then(|held| held.decision).map(|(_, at)| since(at));
        // Holding a tool's form cancels it, which the browser reports as the tool's failure.
        account.tool.take_if(|_| holds.iter().any(|held| held.is_own && held.hold.kind == HoldKind::Form));
        Self { holds, approved_ms, ..account }
    }

    /// Whether what was let go is known to be on its way, or could not be known.
    fn shows(&self, held: &Held) -> bool {
        let mut its = self.requests.iter().filter(|request| held.is_like(request));
        match held.hold.kind {
            HoldKind::Request => its.next().is_some(),
            HoldKind::Form if its.any(|request| !request.is_document()) => true,
            HoldKind::Form | HoldKind::Address => self.navigation.is_some(),
            HoldKind::Beacon | HoldKind::Message | HoldKind::Missed | HoldKind::Entry | HoldKind::SignIn => true,
        }
    }

    /// `shift` turns a time since the action began into one of ours.
    fn take_in(&mut self, Fact { doc, trace, what, .. }: &Fact, at_ms: u64, shift: impl Fn(u64) -> u64) {
        let cause = attribute(trace, self.action);
        let is_traced = cause.is_traced();
        if is_traced && !matches!(what, Happening::Busy { .. } | Happening::Scrolled) {
            self.ran_ms = self.ran_ms.max(Some(at_ms));
        }
        match what.clone() {
            Happening::Began { lags } => self.requests_lag = lags,
            Happening::Interrupted => self.interrupted_ms = self.interrupted_ms.into_iter().chain([at_ms]).min(),
            Happening::TookTab => self.took_tab = true,
            Happening::Located { place, navigation } => {
                self.place = place;
                self.navigation = navigation.map(|navigation| Navigation {
                    at_ms: shift(navigation.at_ms),
                    committed_ms: navigation.committed_ms.map(&shift),
                    parsed_ms: navigation.parsed_ms.map(&shift),
                    ..navigation
                });
            }
            Happening::Opened { tab } => {
                update(&mut self.spawned, Spawned { at_ms: shift(tab.at_ms), ..tab }, |a, b| a.tab == b.tab);
                self.spawned.retain(|tab| !tab.closed);
            }
            Happening::Download { download } => update(&mut self.downloads, download, |a, b| a.id == b.id),
            Happening::Dialog { dialog } => self.dialogs.push(dialog),
            Happening::Tool { state, answer } => self.tool = Some((state, answer)),
            Happening::Copied { text } if is_traced || cause == Cause::Unknown => self.copies.push(text),
            Happening::Busy { timer_ms, animating, hidden } => {
                self.busy.insert(*doc, Busy { timer_ms, animating, hidden });
            }
            Happening::Mutated { clock } if is_traced => self.clocks.extend(doc.map(|doc| (doc, clock))),
            Happening::Posted { id, to_worker } if is_traced => {
                self.unanswered.push(Message { id: (*doc, id), at_ms, to_worker });
                self.has_posted = true;
            }
            Happening::Wrote => self.has_left_traces |= is_traced || cause == Cause::Unknown,
            Happening::Answered { id } => self.unanswered.retain(|message| message.id != (*doc, id)),
            Happening::Scrolled => self.scrolled |= cause.is_of_input(),
            Happening::Routed => self.self_routed = !is_traced && cause != Cause::Unknown,
            Happening::Leaving => self.is_leaving |= cause != Cause::Other,
            Happening::Saving if is_traced || cause == Cause::Unknown => self.saves_ms.push(at_ms),
            Happening::Threw { message } => self.errors.push((cause, message)),
            Happening::PopupBlocked { address } => self.popups.push((cause, address)),
            Happening::Prompted { prompt } if is_traced => self.prompts.push((prompt, at_ms)),
            Happening::PromptAnswered { prompt } => self.prompts.retain(|(open, _)| *open != prompt),
            _ => {}
        }
    }

    /// Not the page's polling, and not one that a new page makes as it loads. With no trace, its moment has to tell.
    fn is_own_request(&self, at: usize) -> bool {
        let (request, earlier) = (&self.requests[at], &self.requests[..at]);
        if self.may_be_persons(request) || request.is_analytics() {
            return false;
        }
        let is_early = request.at_ms <= durations::LAST_START;
        // A chain of writes may take long, but unlike a poll it repeats only what failed.
        // One address may serve all of an app's requests, so a failure is a poll's only if the body is the same too.
        let is_polled_by = |other: &Request| {
            let is_same = if request.has_failed() { other.repeats(request) } else { other.is_like(request) };
            is_same && !other.has_failed() && other.cause != Cause::Other
        };
        let is_next_step = || request.is_write() && !earlier.iter().any(is_polled_by);
        match request.cause {
            _ if request.is_document() => true,
            Cause::Action | Cause::Likely | Cause::Focus => is_early || is_next_step(),
            Cause::Pointer | Cause::Earlier | Cause::Other => false,
            Cause::Unknown => {
                let is_seen = request.fetch.is_some();
                // An app that keeps its own `fetch` may poll and save at one address.
                let came_with_input = !is_seen && request.is_write() && request.at_ms <= durations::AT_ONCE;
                let is_pages = |other: &Request| other.cause == Cause::Other && other.is_like(request);
                let is_unprompted = (request.recurring && !came_with_input) || self.requests.iter().any(is_pages);
                let is_of_new_page = self.has_committed() && earlier.iter().any(Request::is_document);
                !is_unprompted && !is_of_new_page && (is_early || (is_seen && is_next_step()))
            }
        }
    }

    pub fn action_requests(&self) -> impl DoubleEndedIterator<Item = &Request> {
        self.own_requests.iter().map(|&at| &self.requests[at])
    }

    /// Those that the page may depend on, less any that it sent again with success.
    pub fn telling_requests(&self) -> impl DoubleEndedIterator<Item = &Request> {
        let is_made_good =
            |failed: &Request| self.action_requests().any(|later| later.has_succeeded() && later.retries(failed));
        self.action_requests()
            .filter(move |request| request.matters() && !(request.has_failed() && is_made_good(request)))
    }

    pub fn has_tool(&self, wanted: ToolState) -> bool {
        self.tool.as_ref().is_some_and(|(state, _)| *state == wanted)
    }

    /// A new page ends the tool that the old one ran.
    pub fn awaits_tool(&self) -> bool {
        self.has_tool(ToolState::Running) && !self.has_committed()
    }

    pub fn own_holds(&self) -> impl Iterator<Item = &Held> {
        self.holds.iter().filter(|held| held.is_own)
    }

    pub fn awaits_user(&self) -> bool {
        self.own_holds().any(Held::is_pending)
    }

    /// The input was held back, and may now be sent.
    pub fn may_enter(&self) -> bool {
        self.own_holds().any(|held| held.hold.kind.is_of_input() && held.is(Decision::Approved))
    }

    pub fn has_written(&self) -> bool {
        self.action_requests().any(Request::is_write)
    }

    /// The answer for the tab's own document.
    pub fn document(&self) -> Option<&Request> {
        self.action_requests()
            .rfind(|request| request.is_document() && (request.response.is_some() || request.asks_password))
    }

    fn may_be_persons(&self, request: &Request) -> bool {
        self.interrupted_ms.is_some_and(|at_ms| request.at_ms >= at_ms) && !request.cause.is_traced()
    }

    pub fn has_committed(&self) -> bool {
        self.navigation.as_ref().is_some_and(|navigation| navigation.committed_ms.is_some())
    }

    /// The next page has not answered. Firefox never says that a navigation which became a download is over.
    pub fn awaits_page(&self) -> bool {
        let is_no_page = |request: &Request| request.status() == Some(204);
        let came_to_nothing =
            !self.has_committed() && (!self.downloads.is_empty() || self.document().is_some_and(is_no_page));
        self.navigation.as_ref().is_some_and(|navigation| navigation.pending && navigation.error.is_none())
            && !came_to_nothing
    }

    pub fn any_doc(&self, test: impl Fn(&Busy) -> bool) -> bool {
        self.busy.values().any(test)
    }

    pub fn has_timer(&self, longest_ms: u64) -> bool {
        self.any_doc(|doc| doc.timer_ms.is_some_and(|delay| delay <= longest_ms))
    }

    pub fn last_answer_ms(&self) -> u64 {
        let answered = self.action_requests().filter(|request| !request.is_document());
        answered.filter_map(|request| request.ended_ms).max().unwrap_or(0)
    }

    /// When something that the action started was last running.
    pub fn active_until_ms(&self) -> u64 {
        self.ran_ms.unwrap_or(0).max(self.last_answer_ms())
    }

    /// The browser's own prompt for a password is up. Firefox does not say so, but there a refused request stays open.
    pub fn asks_password(&self) -> bool {
        let is_stuck = |request: &Request| {
            self.requests_lag
                && request.status() == Some(401)
                && self.now_ms >= request.at_ms.saturating_add(durations::LAG)
        };
        self.action_requests()
            .filter(|request| request.is_open())
            .any(|request| request.asks_password || is_stuck(request))
    }

    /// The browser lets a page save only one file that no person asked for, and tells nothing of the rest.
    pub fn lacks_a_download(&self) -> bool {
        let is_attachment = |request: &Request| request.response.as_ref().is_some_and(|response| response.attachment);
        let was_sent_one = !self.has_committed() && self.document().is_some_and(is_attachment);
        self.saves_ms.len().max(usize::from(was_sent_one)) > self.downloads.len()
    }
}
