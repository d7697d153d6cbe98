//! What crosses the link besides the calls' arguments and results: envelopes, refusals and notices.

use bridge_protocol::{Advice, Code, Error, Prose, Verdict, journal::Entry};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::action::readback::NumberedLine;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CallMessage<'a, Args> {
    pub id: u64,
    pub operation: String,
    pub args: Args,
    pub agent: &'a str,
    pub timeout_ms: u64,
}

/// A call's error, as the extension sends it.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Refusal {
    code: Code,
    message: String,
    next: Vec<Phrase>,
    facts: Facts,
}

/// A part of what to try next.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
enum Phrase {
    Words(String),
    Advice(Advice),
}

/// What the extension knows about an error.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Facts {
    pub no_input_sent: bool,
    /// The message is about a target, and needs its name put before it.
    pub about_target: bool,
    /// The document went away.
    pub page_left: bool,
    /// The target changed after it was read, so reading it again may do.
    pub target_changed: bool,
    /// The target is no native list, but has a closed list of links beside it.
    pub opens_list: bool,
    /// The target is drawn where no scrolling brings it into view.
    pub is_out_of_reach: bool,
    /// The tab shows a PDF.
    pub is_pdf: bool,
    /// Where a passage stands that should stand once.
    pub lines: Option<Vec<NumberedLine>>,
    pub cover: Option<Cover>,
    pub dialog: Option<OpenDialog>,
}

/// The element that lies over a target.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cover {
    pub doc: u64,
    /// Its id, then its ancestors'.
    pub lineage: Vec<u32>,
    /// Its first text node.
    pub text: Option<u32>,
}

/// A dialog that blocks a tab.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OpenDialog {
    pub kind: String,
    pub text: String,
}

/// An error, with what the extension knows about it.
#[derive(Debug, Clone)]
pub struct Fault {
    pub error: Error,
    pub facts: Box<Facts>,
}

impl From<Refusal> for Fault {
    fn from(Refusal { code, message, next, facts }: Refusal) -> Self {
        let next = next.into_iter().fold(Prose::default(), |prose, phrase| match phrase {
            Phrase::Words(words) => prose.and(words),
            Phrase::Advice(advice) => prose.and(advice),
        });
        Self { error: Error::new(code, message, next), facts: Box::new(facts) }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self { error, facts: Box::default() }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        fault.error
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Fault::from(refusal).error
    }
}

/// Unknown fields are allowed, so that an extension of any version is told that it does not match.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Greeting {
    pub link: u32,
    pub version: String,
    /// Which unpacked copy is running. A store's build has none.
    pub build: Option<String>,
    pub launch: Option<String>,
    pub profile: String,
    pub name: Option<String>,
    pub browser: String,
    pub run: String,
}

/// Which part of this profile agents use unless they name a browser.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DefaultHere {
    Tabs,
    Workbench,
    Neither,
}

/// What the extension says unasked.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(tag = "event", rename_all = "snake_case", deny_unknown_fields)]
pub enum Notice {
    Hello(Greeting),
    /// The user stopped agents or revoked the tab's site.
    Withdrawn {
        tab: String,
        error: Refusal,
    },
    Closed {
        tab: String,
    },
    Named {
        name: Option<String>,
    },
    /// A page of the extension asks whether this profile is the default, or sets that.
    Preferences {
        default: Option<DefaultHere>,
    },
    /// The user changed access in the browser.
    Chosen {
        command: ChoiceKind,
        site: Option<String>,
        detail: Option<String>,
    },
}

/// Its name in the journal.
#[derive(Debug, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ChoiceKind {
    Grant,
    Revoke,
    Deny,
    Undeny,
    Stop,
    Resume,
    Configure,
    Approve,
    Decline,
}

/// What the host says besides calls.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum HostNotice {
    /// The host is serving.
    Welcome(bool),
    /// Why it is not, for the popup.
    Problem(String),
    /// A newer build has been unpacked.
    Reload(String),
    /// The id of a call that is withdrawn.
    Cancel(u64),
    Activity(Activity),
    /// The feed as the journal has it, the newest first.
    Feed(Vec<Activity>),
    /// The other browsers in which agents can work.
    Others(Vec<String>),
    Default(DefaultHere),
}

/// A journal entry, for the feed.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Activity {
    pub time: String,
    pub agent: String,
    pub command: String,
    pub site: Option<String>,
    pub target: Option<String>,
    pub verdict: Option<Verdict>,
    pub error: Option<Code>,
}

impl Activity {
    /// `None` for an entry that concerns neither a page nor access.
    pub fn of(Entry { time, agent, command, tab, site, target, verdict, error, .. }: Entry) -> Option<Self> {
        let is_shown = tab.is_some() || site.is_some() || matches!(&*command, "stop" | "resume");
        is_shown.then_some(Self { time, agent, command, site, target, verdict, error })
    }
}
