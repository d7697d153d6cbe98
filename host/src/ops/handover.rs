//! The user's turn in a tab, during `wait --human` or `pick`.

use std::time::Duration;

use bridge_protocol::{
    Code, Error, Result,
    text::{printable, shorten},
};
use tokio::time::Instant;

use super::job::Job;
use crate::link::{calls, results::HandoverAnswer};

/// The label in the page fades by itself.
const REMINDER: Duration = Duration::from_secs(3);

/// An agent's words, as the user is shown them.
pub fn shown_reason(reason: Option<&str>) -> String {
    printable(&shorten(reason.unwrap_or_default().trim(), 400))
}

/// However the wait ends, the user is no longer called for.
pub struct Handover<'a> {
    job: &'a Job,
    tab: &'a str,
    labelled: Instant,
}

impl<'a> Handover<'a> {
    pub async fn begin(job: &'a Job, tab: &'a str, reason: Option<&str>, is_pick: bool) -> Result<Self> {
        let handover = Self { job, tab, labelled: Instant::now() };
        job.call(calls::BeginHandover { tab: tab.into(), reason: shown_reason(reason), is_pick }).await?;
        Ok(handover)
    }

    pub async fn answer(&mut self) -> Result<Option<HandoverAnswer>> {
        let relabel = self.labelled.elapsed() > REMINDER;
        if relabel {
            self.labelled = Instant::now();
        }
        let state = match self.job.call(calls::RenewHandover { tab: self.tab.into(), relabel }).await {
            // The wait itself says what it gave up on.
            Err(fault) if fault.error.code == Code::Timeout => return Ok(None),
            state => state?,
        };
        if !state.is_open {
            return Err(Error::new(Code::Cancelled, "another request ended the handover", "observe the tab"));
        }
        Ok(state.answer)
    }
}

impl Drop for Handover<'_> {
    fn drop(&mut self) {
        self.job.host.link.post(&calls::EndHandover { tab: self.tab.into() });
    }
}
