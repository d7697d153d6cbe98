//! Every duration by which facts are attributed and an action is waited for, in milliseconds.

use schemars::JsonSchema;
use serde::Serialize;

// Attribution.

/// A request that starts this soon started with the input.
pub const AT_ONCE: u64 = 30;
/// What begins later than this after the action's last activity is not its doing.
pub const PROMPT: u64 = 300;
/// A request that starts later is the page polling, unless it is a new write that was traced to the action.
pub const LAST_START: u64 = 3000;
/// A request that is aborted sooner was called off, as a search is when its field is left.
pub const CALLED_OFF: u64 = 200;
/// A page that has been watched this long has shown which of its texts, and of its numbers, change by themselves.
pub const TEXTS_KNOWN: u64 = 1200;
pub const NUMBERS_KNOWN: u64 = 2000;

// What the action started.

/// A timer with a longer delay is not waited for, unless the verdict hangs on it.
pub const SHORT_TIMER: u64 = 1000;
pub const LONG_TIMER: u64 = 3000;
/// How long timers and animations are waited for after the last answer. A hidden tab runs its timers once a second.
pub const ACTIVITY: u64 = 1150;
pub const THROTTLED_ACTIVITY: u64 = 2200;
/// A read that takes longer is a long poll or a stall. Writes are waited for until the deadline.
pub const SLOW_READ: u64 = 5000;
/// A stream that is silent for longer has paused.
pub const STREAM_GAP: u64 = 600;
/// How long an answer to a message is expected, and a worker's while nothing has been drawn.
pub const ANSWER: u64 = 400;
pub const SLOW_ANSWER: u64 = 3000;
/// An app may take its next step after a write by ways that cannot be traced.
pub const PROCESSING: u64 = 60;
/// An app that keeps its own `fetch` shows nothing of what it does with any answer.
pub const UNTRACED_PROCESSING: u64 = 300;
/// A prompt that is answered sooner was answered by the browser itself.
pub const SELF_ANSWER: u64 = 400;

// The browser's reports.

/// How long a load or a request that is known to have begun may take to be reported.
pub const LAG: u64 = 1000;
/// Firefox holds its reports until it is idle, for 250 ms at most. The rest is for their way there and back.
pub const BATCH: u64 = 350;

// A new page.

/// A page that is still being parsed after this long is taken as it stands, if it shows anything.
pub const PARSE: u64 = 3000;
/// Once a page is parsed, its images and frames get this long.
pub const LOAD: u64 = 2500;
/// How long an app's shell is waited for while it fetches, and while it only stays sparse.
pub const STARTUP: u64 = 5000;
pub const SPARSE_STARTUP: u64 = 2000;
/// A shell's request that is open for longer lingers, unless the page shows that it has nothing yet.
pub const LINGERING: u64 = 1000;
/// Time for an answer to be drawn, or to lead to the next request.
pub const DRAWING: u64 = 150;
/// Between its scripts arriving and its first drawing, a large app is silent for a while.
pub const EMPTY_SILENCE: u64 = 1000;
pub const SPARSE_SILENCE: u64 = 100;

// Looking at the page.

/// How long to look for an effect before saying that there was none.
pub const QUIET: u64 = 1000;
pub const SPINNER: u64 = 4000;
/// A page that keeps changing is read at most this often. A quiet one is too, since some changes leave no mutation.
pub const BUSY_REREAD: u64 = 60;
pub const QUIET_REREAD: u64 = 500;
/// The end of a request's time, or a fifth if that is less, is kept for a last look.
pub const LAST_LOOK: u64 = 1500;

/// How long a table's next rows are waited for while a request has no answer.
pub const ROWS: u64 = 20_000;

// The user's approval.

/// How long an action that waits for it can be carried on. A page releases itself after five minutes.
pub const PARKED: u64 = 270_000;
/// How often to look whether they have answered.
pub const ANSWER_POLL: u64 = 50;

// Before input.

/// How long a cover, such as a fading backdrop, is given to go.
pub const COVER: u64 = 700;
/// Options may be drawn, or fetched, a moment after their list opens.
pub const OPTIONS: u64 = 1000;

/// Those that the extension needs as things happen.
#[derive(Debug, Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Spans {
    /// Untraced code that runs this soon after the action's is of unknown descent. Any later is the page's.
    pub just_after: u64,
    /// The same, once the action has set a timer that cannot be followed.
    pub after_kept_timer: u64,
    /// What the browser does this soon after the action's code, such as scrolling, follows from it.
    pub prompt: u64,
    /// For this long, untraced code is taken for that timer's.
    pub kept_timer: u64,
    /// How long that timer, or another window's answer, is expected.
    pub answer: u64,
    /// How long a worker's or a socket's message may be an answer.
    pub slow_answer: u64,
    /// A longer animation is not waited for.
    pub animation: u64,
    /// A faster interval draws an animation, and is waited for until it is cleared.
    pub frame_interval: u64,
    /// How long a tab is followed after an action.
    pub aftermath: u64,
}

pub const SPANS: Spans = Spans {
    just_after: 100,
    after_kept_timer: 10_000,
    prompt: PROMPT,
    kept_timer: SHORT_TIMER,
    animation: SHORT_TIMER,
    answer: ANSWER,
    slow_answer: SLOW_ANSWER,
    frame_interval: 100,
    aftermath: 120_000,
};
