//! The host's end of the conversation with the extension.

use std::{
    collections::HashMap,
    io::{self, BufReader},
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering},
        mpsc as blocking,
    },
    thread,
};

use bridge_protocol::{Code, Error};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json, value::RawValue};
use tokio::{
    sync::{mpsc, oneshot},
    time::{Instant, timeout_at},
};

use super::{
    chunks,
    frames::{self, Frame},
};
use crate::lock;

/// An error, with what the extension knows about it.
#[derive(Debug, Clone, Deserialize)]
pub struct Fault {
    #[serde(flatten)]
    pub error: Error,
    #[serde(default)]
    pub facts: Box<Facts>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Facts {
    /// No input went out.
    pub untouched: bool,
    /// The message is about a target, and needs its name put before it.
    pub from_page: bool,
    /// The document went away.
    pub left: bool,
    /// The target changed after it was read, so reading it again may do.
    pub again: bool,
    /// The element in the way and its ancestors, its first text, and their document if not the target's.
    pub cover: Vec<u32>,
    pub text: Option<u32>,
    pub doc: Option<u64>,
    pub dialog: Option<crate::act::pulse::Dialog>,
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

#[derive(Debug, Deserialize)]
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
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DefaultHere {
    Tabs,
    Workbench,
    Neither,
}

/// What the extension says unasked.
#[derive(Debug, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Notice {
    Hello(Greeting),
    /// The user stopped agents or revoked the tab's site.
    Withdrawn {
        tab: String,
        error: Error,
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
}

#[derive(Deserialize)]
struct Answer {
    id: Option<u64>,
    result: Option<Box<RawValue>>,
    error: Option<Fault>,
}

type Waiter = oneshot::Sender<Result<Box<RawValue>, Fault>>;

pub struct Link {
    outgoing: blocking::Sender<String>,
    waiting: Mutex<HashMap<u64, Waiter>>,
    calls: AtomicU64,
}

impl Link {
    /// Takes over stdin and stdout. The notices end when the browser hangs up.
    pub fn over_stdio() -> (Arc<Self>, mpsc::UnboundedReceiver<Notice>) {
        let (outgoing, queue) = blocking::channel::<String>();
        let (notices, heard) = mpsc::unbounded_channel();
        let link = Arc::new(Self { outgoing, waiting: Mutex::default(), calls: AtomicU64::new(1) });
        // Threads, because Tokio's read of stdin cannot be cancelled.
        thread::spawn(move || {
            let mut stdout = io::stdout().lock();
            let mut pieces = queue.into_iter().flat_map(|message| chunks::split(message, frames::LONGEST_TO_BROWSER));
            pieces.try_for_each(|piece| frames::write(&mut stdout, piece.as_bytes()))
        });
        let reader = Arc::clone(&link);
        thread::spawn(move || reader.read_all(&notices));
        (link, heard)
    }

    fn read_all(&self, notices: &mpsc::UnboundedSender<Notice>) {
        let mut stdin = BufReader::with_capacity(1 << 16, io::stdin().lock());
        loop {
            match frames::read(&mut stdin) {
                Ok(Some(Frame::Message(message))) => self.deliver(&message, notices),
                Ok(Some(Frame::Oversized(length))) => tracing::warn!(code = "too_large", length, "skipped a frame"),
                Ok(None) => break,
                Err(cause) => {
                    break tracing::warn!(code = "io", kind = %cause.kind(), "the stream broke inside a frame");
                }
            }
        }
    }

    fn deliver(&self, message: &[u8], notices: &mpsc::UnboundedSender<Notice>) {
        if let Ok(Answer { id: Some(id), result, error }) = serde_json::from_slice(message) {
            let outcome = result
                .ok_or_else(|| error.unwrap_or_else(|| Error::internal("the extension's answer was empty").into()));
            if let Some(waiter) = lock(&self.waiting).remove(&id) {
                let _ = waiter.send(outcome);
            }
        } else if let Ok(notice) = serde_json::from_slice(message) {
            let _ = notices.send(notice);
        } else {
            // The parser's own message could quote a page.
            tracing::warn!(code = "usage", length = message.len(), "skipped a malformed frame");
        }
    }

    pub fn tell(&self, message: &Value) {
        let _ = self.outgoing.send(message.to_string());
    }

    /// Starts an operation whose answer nobody needs.
    pub fn post(&self, operation: &str, args: Value) {
        let id = self.calls.fetch_add(1, Ordering::Relaxed);
        self.tell(&json!({ "id": id, "operation": operation, "args": args, "timeoutMs": 5000 }));
    }

    /// Dropping the future cancels the operation in the extension.
    pub async fn call<T: DeserializeOwned>(
        &self,
        operation: &str,
        args: Value,
        agent: &str,
        deadline: Instant,
    ) -> Result<T, Fault> {
        let late =
            || Error::new(Code::Timeout, "the browser did not answer in time", "try again with a longer --timeout");
        let timeout = deadline.saturating_duration_since(Instant::now()).as_millis() as u64;
        if timeout == 0 {
            return Err(Fault { error: late(), facts: Box::new(Facts { untouched: true, ..Facts::default() }) });
        }
        let id = self.calls.fetch_add(1, Ordering::Relaxed);
        let (waiter, answer) = oneshot::channel();
        lock(&self.waiting).insert(id, waiter);
        let _withdraw = Withdraw { link: self, id };
        self.tell(&json!({ "id": id, "operation": operation, "args": args, "agent": agent, "timeoutMs": timeout }));
        let raw = timeout_at(deadline, answer).await.map_err(|_| late())?.map_err(Error::internal)??;
        serde_json::from_str(raw.get()).map_err(|cause| {
            Error::internal(format!("the answer to {operation} is malformed at column {}", cause.column())).into()
        })
    }
}

struct Withdraw<'a> {
    link: &'a Link,
    id: u64,
}

impl Drop for Withdraw<'_> {
    fn drop(&mut self) {
        if lock(&self.link.waiting).remove(&self.id).is_some() {
            self.link.tell(&json!({ "cancel": self.id }));
        }
    }
}
