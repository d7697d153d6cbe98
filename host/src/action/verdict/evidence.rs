//! What a verdict rests on, and the questions that every rule asks of it.

use bridge_protocol::{Action, Advice, Prose, prose, text::printable};
use schemars::{JsonSchema, JsonSchema_repr};
use serde::Deserialize;
use serde_repr::Deserialize_repr;

use crate::{
    action::{
        progress::{ActionProgress, Disclosed},
        readback::{Contents, Expected},
        request::Request,
    },
    page::{
        Page,
        diff::{Change, Kind},
        tree::{Key, Node},
    },
};

/// What begins later than this after the action's last activity is not its doing.
pub const PROMPT_MS: u64 = 300;

/// What was done.
#[derive(Debug, Clone, Default)]
pub struct SentInput {
    /// `None` for `open` and `navigate`.
    pub action: Option<Action>,
    pub description: String,
    pub expected: Expected,
    pub target: Option<Key>,
    /// The target, if it is a control.
    pub control: Option<Node>,
    pub was_scrolled_to: bool,
    /// Moving the focus or the caret is all that this key is for.
    pub navigates: bool,
    pub trusted: bool,
    pub on_canvas: bool,
    pub result: InputResult,
}

/// What the page said of the input itself.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct InputResult {
    pub scroll: Option<ScrollPosition>,
    pub files: Option<FilesOutcome>,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ScrollPosition {
    pub top: f64,
    pub range: f64,
    /// The target that was scrolled to is in the viewport now.
    pub shows_target: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum FilesOutcome {
    /// An input holds them.
    Held,
    /// The page took them from its input.
    Taken,
    /// A drop zone accepted them.
    Dropped,
    Refused,
}

/// How the code that made a change relates to the input, from the weakest link to the strongest.
/// extension/page/trace/causes.js finds it.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Deserialize_repr, JsonSchema_repr)]
#[repr(u8)]
pub enum Cause {
    /// It is the page's own.
    Page,
    /// It merely ran just after.
    Coincident,
    /// It handled an event that the input may have led to.
    FollowUp,
    /// It descends from the move of the focus that came with the input.
    Focus,
    /// It descends from the input.
    Input,
}

#[derive(Debug, Clone)]
pub struct AttributedChange<'a> {
    pub change: Change<'a>,
    pub cause: Cause,
    /// The page often changes this place by itself.
    pub self_updating: bool,
    /// How long its document had been watched before the input.
    pub watched_ms: u64,
}

impl AttributedChange<'_> {
    /// The weaker the link to the input, the more must speak against a clock or a feed.
    pub fn is_caused(&self) -> bool {
        let is_numeric = self.change.is_numeric;
        match self.cause {
            Cause::Input | Cause::Focus => !(self.self_updating && is_numeric),
            Cause::FollowUp => !self.self_updating && (!is_numeric || self.watched_ms > 2000),
            Cause::Coincident => !self.self_updating && !is_numeric && self.watched_ms > 1200,
            Cause::Page => false,
        }
    }

    /// Too doubtful for evidence, perhaps, but a diff without it could mislead.
    pub fn may_be_caused(&self) -> bool {
        self.is_caused() || (self.cause >= Cause::FollowUp && !self.change.is_numeric)
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Evidence<'a> {
    pub sent: &'a SentInput,
    pub progress: &'a ActionProgress,
    pub before: Option<&'a Page>,
    /// `None` if the page that the action led to cannot be read.
    pub after: Option<&'a Page>,
    pub unreadable: Option<&'a str>,
    pub changes: &'a [AttributedChange<'a>],
    /// When something that the action started was last running.
    pub active_until_ms: u64,
    pub expect_text: Option<&'a str>,
}

pub(super) fn ungranted(site: &str) -> Prose {
    let site = printable(site);
    prose![format!("{site}, which is not granted ("), Advice::Request { site: Some(site), permission: None }, ")"]
}

pub(super) fn place_name(place: &Disclosed) -> Prose {
    match (&place.url, &place.site) {
        (Some(url), _) => crate::page::address::shown(url).into(),
        (None, Some(site)) => ungranted(site),
        (None, None) => "a page that is not granted".into(),
    }
}

impl<'a> Evidence<'a> {
    pub(super) fn caused(self) -> impl Iterator<Item = &'a Change<'a>> {
        self.changes
            .iter()
            .filter(|attributed| attributed.is_caused() && attributed.change.kind != Kind::Replaced)
            .map(|attributed| &attributed.change)
    }

    pub(super) fn has_target(self, page: Option<&Page>) -> bool {
        page.zip(self.sent.target).is_some_and(|(page, key)| page.get(key).is_some())
    }

    pub(super) fn has_lost_target(self) -> bool {
        self.has_target(self.before) && !self.has_target(self.after)
    }

    pub(super) fn is_prompt(self, at_ms: u64) -> bool {
        self.sent.action.is_none() || at_ms <= self.active_until_ms.saturating_add(PROMPT_MS)
    }

    pub(super) fn is_new_document(self) -> bool {
        self.progress.has_committed()
            || self.before.zip(self.after).is_some_and(|(before, after)| before.doc != after.doc)
    }

    pub(super) fn navigated(self) -> bool {
        let is_prompt = self.progress.navigation.as_ref().is_some_and(|navigation| self.is_prompt(navigation.at_ms));
        // A link to `#` goes nowhere.
        let bare = |page: &'a Page| page.url.trim_end_matches(['#', '!']);
        let moved = self.before.map(bare) != self.after.map(bare) && !self.progress.any_doc(|doc| doc.self_navigated);
        is_prompt && (self.is_new_document() || moved)
    }

    pub(super) fn document(self) -> Option<&'a Request> {
        self.progress.requests.iter().rfind(|request| {
            request.is_document()
                && !self.progress.may_be_persons(request)
                && (request.status.is_some() || request.asks_password)
        })
    }

    pub(super) fn same_site_requests(self) -> impl Iterator<Item = &'a Request> {
        self.progress.action_requests().filter(|request| request.is_same_site() && !request.is_document())
    }

    pub(super) fn contents(self) -> Option<&'a Contents> {
        self.progress.docs.iter().find_map(|doc| doc.after.as_ref())
    }
}
