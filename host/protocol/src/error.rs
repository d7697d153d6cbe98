use std::{fmt, path::Path};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Advice, AdviceSpan, Prose, prose};

pub type Result<T> = std::result::Result<T, Error>;

/// Why a request was refused. Codes are only ever added.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    /// No browser answers.
    NotConnected,
    /// The user has not allowed this, or a rule forbids it.
    NotGranted,
    /// The user stopped all agents, or switched this browser off.
    Stopped,
    /// The ref was never shown to this agent, or its element is gone or has become another.
    StaleRef,
    /// The state id is spent.
    StaleState,
    /// Another element lies over the target.
    Covered,
    /// The target is disabled.
    Disabled,
    /// The target's value cannot be changed.
    ReadOnly,
    /// The target is not rendered.
    NotVisible,
    /// The target is not the kind of element that this action works on.
    WrongTarget,
    /// The list has no such option.
    NoSuchOption,
    /// No open, granted tab matches.
    NoSuchTab,
    /// Nothing on the page matches the target.
    NotFound,
    /// Several tabs, targets or browsers match.
    Ambiguous,
    /// The user is working in the tab, another agent holds it, or a queue is full.
    Busy,
    /// A limit was passed.
    TooLarge,
    /// The deadline passed.
    Timeout,
    /// This browser or address cannot do that.
    Unsupported,
    /// The tab shows an error page, a PDF, or has crashed.
    Unreadable,
    /// A dialog blocks the tab until the user answers it.
    DialogOpen,
    /// Another extension's frame or a policy keeps the debugger out, or it has had to leave.
    DebuggerConflict,
    /// A key, date, address or other value is not understood.
    BadValue,
    /// The command line or request is malformed.
    Usage,
    /// The socket has no such method.
    UnknownMethod,
    /// Client, host and extension are not of matching versions.
    VersionMismatch,
    /// The request was withdrawn.
    Cancelled,
    /// A file or socket could not be read or written.
    Io,
    /// The page objects to being left.
    UnsavedWork,
    /// A fault in Browser Bridge, or a code newer than this client.
    #[serde(other)]
    Internal,
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[error("{code}: {message}")]
pub struct Error {
    pub code: Code,
    pub message: String,
    #[serde(flatten, with = "NextFields")]
    pub next: Prose,
    /// The matches to choose from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Prose")]
struct NextFields {
    /// What to try next.
    #[serde(default, rename = "next")]
    text: String,
    /// The commands and options that `next` recommends.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    advice: Vec<AdviceSpan>,
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>, next: impl Into<Prose>) -> Self {
        Self { code, message: message.into(), next: next.into(), candidates: Vec::new() }
    }

    pub fn usage(message: impl Into<String>) -> Self {
        Self::new(Code::Usage, message, Advice::Help)
    }

    pub fn internal(cause: impl fmt::Display) -> Self {
        Self::new(Code::Internal, cause.to_string(), Advice::Doctor)
    }

    pub fn file(verb: &str, path: &Path, cause: impl fmt::Display) -> Self {
        Self::new(Code::Io, format!("cannot {verb} {}: {cause}", path.display()), "check the path and its permissions")
    }

    pub fn too_large(what: &str, limit: usize) -> Self {
        let mib = limit / crate::limits::MIB;
        Self::new(Code::TooLarge, format!("{what} is over the limit of {mib} MiB"), "send less at once")
    }

    pub fn with_candidates(mut self, candidates: Vec<String>) -> Self {
        self.candidates = candidates;
        self
    }

    pub fn exit_code(&self) -> u8 {
        if self.code == Code::Usage { 2 } else { 1 }
    }

    /// The error as it is printed for a person or a model.
    pub fn report(&self) -> Prose {
        let candidates: String = self.candidates.iter().flat_map(|candidate| ["\n  ", candidate]).collect();
        let report = prose![format!("error: {self}{candidates}")];
        if self.next.as_str().is_empty() { report } else { report.and("\nnext: ").and(self.next.clone()) }
    }
}
