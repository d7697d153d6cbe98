//! What `doctor` says of one link.

use bridge_protocol::Error;
use serde::Serialize;

use crate::setup::browsers::Browser;

pub const MEND: &str = "bridge doctor --fix";

/// What is well, or what is wrong and what to do.
pub type Outcome = Result<String, (String, String)>;

pub fn broken(detail: impl Into<String>, fix: impl Into<String>) -> Outcome {
    Err((detail.into(), fix.into()))
}

pub fn explained(error: Error) -> (String, String) {
    (error.message, error.next.to_string())
}

/// One that is `ok` and has a `fix` is a warning.
#[derive(Serialize)]
pub struct Finding {
    pub check: &'static str,
    pub ok: bool,
    pub detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub browser: Option<String>,
}

impl Finding {
    pub fn new(check: &'static str, outcome: Outcome) -> Self {
        let (detail, fix) = outcome.map_or_else(|(detail, fix)| (detail, Some(fix)), |detail| (detail, None));
        Self { check, ok: fix.is_none(), detail, fix, browser: None }
    }

    pub fn about(self, browser: &Browser) -> Self {
        Self { browser: Some(browser.id.clone()), ..self }
    }

    pub fn into_warning(self) -> Self {
        Self { ok: true, ..self }
    }

    pub fn is_mendable(&self) -> bool {
        self.fix.as_ref().is_some_and(|fix| fix.starts_with(MEND))
    }
}
