//! What a verdict rests on, and the questions that every rule asks of it.

use bridge_protocol::Action;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    action::{
        account::Account,
        cause::closest,
        changes::AttributedChange,
        durations,
        facts::Trace,
        impact::Impact,
        readback::{Contents, Expected},
    },
    page::{
        Page,
        diff::Change,
        tree::{Key, Node},
    },
};

/// What was done.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SentInput {
    /// `None` for `open` and `navigate`.
    pub action: Option<Action>,
    pub description: String,
    pub expected: Expected,
    pub target: Option<Key>,
    /// The fields in which the agent has entered something before.
    pub filled: Vec<Key>,
    /// Moving the focus or the caret is all that this key is for.
    pub navigates: bool,
    /// The key is Backspace or Delete.
    #[serde(default)]
    pub deletes: bool,
    pub trusted: bool,
    pub on_canvas: bool,
    pub result: InputResult,
}

/// What the page said of the input itself.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct InputResult {
    pub scroll: Option<ScrollPosition>,
    pub files: Option<FilesOutcome>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ScrollPosition {
    pub top: f64,
    pub range: f64,
    /// The target that was scrolled to is in the viewport now.
    pub shows_target: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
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

#[derive(Debug, Clone, Copy)]
pub struct Evidence<'a> {
    pub sent: &'a SentInput,
    pub account: &'a Account,
    pub impacts: &'a [Impact],
    pub before: Option<&'a Page>,
    /// `None` if the page that the action led to cannot be read.
    pub after: Option<&'a Page>,
    pub unreadable: Option<&'a str>,
    pub changes: &'a [AttributedChange<'a>],
    pub expect_text: Option<&'a str>,
}

impl<'a> Evidence<'a> {
    pub(super) fn caused(self) -> impl Iterator<Item = &'a Change<'a>> {
        self.changes
            .iter()
            .filter(|attributed| attributed.is_caused() && attributed.shows())
            .map(|attributed| &attributed.change)
    }

    pub(super) fn has_target(self, page: Option<&Page>) -> bool {
        page.zip(self.sent.target).is_some_and(|(page, key)| page.get(key).is_some())
    }

    pub(super) fn has_lost_target(self) -> bool {
        self.has_target(self.before) && !self.has_target(self.after)
    }

    pub(super) fn is_prompt(self, at_ms: u64) -> bool {
        self.sent.action.is_none() || at_ms <= self.account.active_until_ms().saturating_add(durations::PROMPT)
    }

    pub(super) fn is_new_document(self) -> bool {
        self.account.has_committed()
            || self.before.zip(self.after).is_some_and(|(before, after)| before.doc != after.doc)
    }

    pub(super) fn navigated(self) -> bool {
        let is_prompt = self.account.navigation.as_ref().is_some_and(|navigation| self.is_prompt(navigation.at_ms));
        // A link to `#` goes nowhere.
        let bare = |page: &'a Page| page.url.trim_end_matches(['#', '!']);
        let moved = self.before.map(bare) != self.after.map(bare) && !self.account.self_routed;
        is_prompt && (self.is_new_document() || moved)
    }

    /// The target as it was, if it is a control.
    pub(super) fn control(self) -> Option<&'a Node> {
        self.before?.get(self.sent.target?).filter(|node| node.is_control())
    }

    pub(super) fn is_of_input(self, traces: &[Trace]) -> bool {
        closest(traces, self.account.action).is_of_input()
    }

    pub(super) fn any_impact(self, test: impl Fn(&Impact) -> bool) -> bool {
        self.impacts.iter().any(test)
    }

    pub(super) fn contents(self) -> Option<&'a Contents> {
        self.impacts.iter().find_map(|impact| impact.contents.as_ref())
    }
}
