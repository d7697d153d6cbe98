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

use bridge_protocol::{Advice, Code, Error, prose};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::value::RawValue;
use tokio::{
    sync::{mpsc, oneshot},
    time::{Instant, timeout_at},
};

use super::{
    calls::Call,
    chunks,
    frames::{self, Frame},
    messages::{CallMessage, Facts, Fault, HostNotice, Notice, Refusal},
};
use crate::{page::invisible, support::lock};

const POSTED_TIMEOUT_MS: u64 = 5000;

/// Its parts are parsed by the caller, so that a malformed one fails that call at once.
#[derive(Deserialize)]
struct Answer {
    id: u64,
    result: Option<Box<RawValue>>,
    error: Option<Box<RawValue>>,
}

/// All that a page says passes here, and loses its invisible characters.
/// The parser's own message could quote a page, so only the place is told.
fn parse<T: DeserializeOwned>(part: &RawValue, call: &str) -> Result<T, Error> {
    serde_json::from_str(&invisible::strip(part.get()))
        .map_err(|cause| Error::internal(format!("the answer to {call} is malformed at column {}", cause.column())))
}

type Waiter = oneshot::Sender<Answer>;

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
        if let Ok(answer) = serde_json::from_slice::<Answer>(message) {
            if let Some(waiter) = lock(&self.waiting).remove(&answer.id) {
                let _ = waiter.send(answer);
            }
        } else if let Ok(notice) = serde_json::from_slice(message) {
            let _ = notices.send(notice);
        } else {
            // The parser's own message could quote a page.
            tracing::warn!(code = "usage", length = message.len(), "skipped a malformed frame");
        }
    }

    fn write(&self, message: &impl Serialize) {
        let _ = serde_json::to_string(message).map(|message| self.outgoing.send(message));
    }

    pub fn tell(&self, notice: &HostNotice) {
        self.write(notice);
    }

    /// Starts a call whose answer nobody needs.
    pub fn post<C: Call>(&self, args: &C) {
        let id = self.calls.fetch_add(1, Ordering::Relaxed);
        self.write(&CallMessage { id, operation: C::name(), args, agent: "", timeout_ms: POSTED_TIMEOUT_MS });
    }

    /// Dropping the future cancels the call in the extension.
    pub async fn call<C: Call>(&self, args: &C, agent: &str, deadline: Instant) -> Result<C::Result, Fault> {
        let late = || {
            let next = prose!["try again with a longer ", Advice::option("timeout")];
            Error::new(Code::Timeout, "the browser did not answer in time", next)
        };
        let timeout = deadline.saturating_duration_since(Instant::now()).as_millis() as u64;
        if timeout == 0 {
            return Err(Fault { error: late(), facts: Box::new(Facts { no_input_sent: true, ..Facts::default() }) });
        }
        let id = self.calls.fetch_add(1, Ordering::Relaxed);
        let (waiter, answer) = oneshot::channel();
        lock(&self.waiting).insert(id, waiter);
        let _withdraw = Withdraw { link: self, id };
        self.write(&CallMessage { id, operation: C::name(), args, agent, timeout_ms: timeout });
        match timeout_at(deadline, answer).await.map_err(|_| late())?.map_err(Error::internal)? {
            Answer { result: Some(result), .. } => Ok(parse(&result, &C::name())?),
            Answer { error: Some(error), .. } => Err(parse::<Refusal>(&error, &C::name())?.into()),
            Answer { .. } => Err(Error::internal("the extension's answer was empty").into()),
        }
    }
}

struct Withdraw<'a> {
    link: &'a Link,
    id: u64,
}

impl Drop for Withdraw<'_> {
    fn drop(&mut self) {
        if lock(&self.link.waiting).remove(&self.id).is_some() {
            self.link.tell(&HostNotice::Cancel(self.id));
        }
    }
}
