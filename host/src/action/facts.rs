//! The browser's log of a tab: what happened, when, and through what. Nothing in it is a judgement.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The facts after a cursor.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Log {
    pub facts: Vec<Fact>,
    pub cursor: u64,
    /// Some were dropped before they were read.
    pub has_gap: bool,
    pub now: u64,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Fact {
    /// Rises with each fact. A cursor is the last number that has been read.
    pub number: u64,
    /// In milliseconds, by the browser's clock.
    pub at: u64,
    /// The document that told it, unless the browser did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doc: Option<u64>,
    pub trace: Trace,
    pub what: Happening,
}

/// The way by which running code came about.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Trace {
    /// The action whose input it began with, or else the latest one.
    pub action: u32,
    /// Where it began, then each kind of link on the way.
    pub through: Vec<Through>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Through {
    Input,
    /// The pointer's way to the input's target.
    PointerMove,
    /// The move of the focus that comes with a press.
    Focus,
    Person,
    Page,
    Unknown,
    /// A callback of a timer, an animation frame or a scheduler.
    Timer,
    /// What continues a request, or another promise of the browser's.
    Request,
    /// A message from a worker, a socket or a window that had just been sent one.
    Message,
    /// An event of a kind that follows from input, such as the end of a transition.
    Event,
    /// Code that ran soon after a timer was set through a reference that the page had kept.
    KeptTimer,
    /// The arrival of a script that was asked for just then, or of a form's answer in a frame.
    Load,
    /// A selector, with no mutation where the change shows.
    Style,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", deny_unknown_fields, rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Happening {
    /// `lags`: the browser reports requests in batches, later than their effects.
    Began {
        lags: bool,
    },
    /// The last of the input has gone out.
    Sent,
    /// The person gave input in the tab.
    Interrupted,
    /// The person took the tab elsewhere, by a navigation that is left out of the log.
    TookTab,
    /// Where the tab is, and how its latest navigation stands.
    Located {
        place: Disclosed,
        navigation: Option<Navigation>,
    },
    Opened {
        tab: Spawned,
    },
    Download {
        download: Download,
    },
    /// It was answered for the action.
    Dialog {
        dialog: Dialog,
    },

    /// Something waits for the user's approval.
    Held {
        hold: Hold,
    },
    Decided {
        id: u32,
        decision: Decision,
    },

    /// A request as the network saw it. `recurring`: the page has made it before with no prompting.
    Requested {
        id: u32,
        method: String,
        url: String,
        initiator: Option<String>,
        resource: Resource,
        recurring: bool,
    },
    Responded {
        id: u32,
        response: Response,
    },
    AskedPassword {
        id: u32,
    },
    Ended {
        id: u32,
        error: Option<String>,
        aborted: bool,
    },

    /// A mock answers a request, perhaps after the server has redirected that.
    Mocked {
        id: u32,
        was_redirected: bool,
    },
    /// How the tool that the action called stands.
    Tool {
        state: ToolState,
        answer: Option<String>,
    },

    /// A request as the page saw it. Equal bodies have the same number in `body`.
    Fetch {
        id: u32,
        method: String,
        url: String,
        body: Option<u32>,
        opaque: bool,
        keepalive: bool,
    },
    /// `complaint` is the first of a GraphQL mutation's errors.
    Fetched {
        id: u32,
        status: Option<u16>,
        complaint: Option<String>,
        aborted: bool,
    },
    /// A message went to a worker, or over a socket.
    Posted {
        id: u32,
        to_worker: bool,
    },
    Answered {
        id: u32,
    },
    /// A callback ran, a timer was set or a default was prevented.
    Ran,
    /// Storage was written, or something was sent that has no answer, such as a beacon.
    Wrote,
    /// What a document has under way from now on: its shortest timer's delay, and animations.
    Busy {
        timer_ms: Option<u64>,
        animating: bool,
        hidden: bool,
    },
    /// `clock` is the document's count of changes.
    Mutated {
        clock: u64,
    },
    Scrolled,
    /// The page wrote this for the clipboard, which did not get it. It is empty for anything but text.
    Copied {
        text: String,
    },
    /// The page changed its address in place.
    Routed,
    /// The page asked for another, or to save a file.
    Leaving,
    Saving,
    /// The message is told where `inspect` is granted.
    Threw {
        message: Option<String>,
    },
    /// The address is empty for a blank one.
    PopupBlocked {
        address: String,
    },
    Prompted {
        prompt: Prompt,
    },
    PromptAnswered {
        prompt: Prompt,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ToolState {
    Running,
    /// It is a form that the page wants a person to submit.
    LeftToUser,
    Answered,
    Failed,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Hold {
    pub id: u32,
    pub kind: HoldKind,
    pub method: String,
    /// Where it is bound, without a query. Of an ungranted document's write, nothing is told.
    pub place: Disclosed,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum HoldKind {
    /// By `fetch` or `XMLHttpRequest`.
    Request,
    /// A request that is made to outlive its page.
    Beacon,
    Form,
    /// Over a WebSocket.
    Message,
    /// The network rule has failed it already, so an approval is for its repetition.
    Missed,
    /// A page that would be loaded with an agent's text in its address.
    Address,
    /// Text that an agent is about to enter, after a private site has been read. No input has gone out.
    Entry,
    /// Input that would use a password which the browser has filled in. No input has gone out.
    SignIn,
}

impl HoldKind {
    /// It keeps back the input itself, which is sent once the user approves.
    pub fn is_of_input(self) -> bool {
        matches!(self, Self::Entry | Self::SignIn)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Decision {
    Approved,
    Declined,
    /// The user did not answer in time.
    Expired,
    /// The page gave it up, or was left.
    Withdrawn,
    /// The user was not asked: they have declined its like, or too many.
    Unasked,
}

/// An address if it is granted, else at most the site to ask for.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Disclosed {
    pub url: Option<String>,
    pub site: Option<String>,
}

/// Its times count from the beginning of the action.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Navigation {
    pub at_ms: u64,
    pub pending: bool,
    pub committed_ms: Option<u64>,
    pub parsed_ms: Option<u64>,
    pub loaded: bool,
    pub error: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Spawned {
    #[schemars(extend("structural" = true))]
    pub tab: String,
    /// Since the action began.
    pub at_ms: u64,
    pub loading: bool,
    pub closed: bool,
    pub place: Disclosed,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Download {
    pub id: u32,
    #[schemars(extend("structural" = true))]
    pub state: String,
    pub path: Option<String>,
    /// In place of the path, the ungranted site that the file came from.
    pub site: Option<String>,
    pub error: Option<String>,
}

impl Download {
    pub fn finished_path(&self) -> Option<&String> {
        self.path.as_ref().filter(|_| self.state == "complete")
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Dialog {
    pub kind: DialogKind,
    pub text: String,
    pub accepted: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum DialogKind {
    #[default]
    Alert,
    Confirm,
    Prompt,
    BeforeUnload,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Resource {
    /// The tab's own.
    Document,
    Frame,
    /// By `fetch`, `XMLHttpRequest` or `EventSource`.
    #[default]
    Data,
    Script,
    Other,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[schemars(rename = "TabResponse")]
pub struct Response {
    pub status: u16,
    pub retry_after: Option<String>,
    /// A header says that it is a bot challenge, a stream of events, open to other origins, or a file to save.
    pub challenged: bool,
    pub streams: bool,
    pub shared: bool,
    pub attachment: bool,
}

/// What the browser asks the person, in its own window.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Prompt {
    Location,
    Notifications,
    Clipboard,
    Passkey,
    Camera,
    Screen,
    Print,
}
