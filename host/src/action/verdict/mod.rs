//! The verdict, as a function of the evidence. The first rule that fits wins.

mod effect;
mod evidence;
mod remarks;
#[cfg(test)]
mod tests;
mod trouble;

use bridge_protocol::{Action, Advice, Prose, Verdict, prose, text::excerpt};

use self::evidence::PROMPT_MS;
pub use self::evidence::{AttributedChange, Cause, Evidence, InputResult, SentInput};
use super::{progress::SLOW_READ_MS, request::Request, startup};
use crate::page::walls;

/// How long to look for an effect before saying that there was none.
const QUIET_MS: u64 = 1000;

#[derive(Debug, PartialEq)]
pub struct Judgement {
    pub verdict: Verdict,
    /// What was done, then what came of it.
    pub reasons: Vec<Prose>,
    pub retry_after: Option<String>,
    /// The verdict may yet improve, if the page is watched until this long after the input.
    pub wait_until_ms: u64,
}

pub fn hand_over(reason: String) -> Prose {
    prose![reason, "; hand over to the user with wait ", Advice::option("human")]
}

impl<'a> Evidence<'a> {
    fn wall(self) -> Option<Prose> {
        let document = self.document();
        let is_challenged = document.into_iter().chain(self.same_site_requests()).any(|request| request.challenged);
        let asks_password =
            self.progress.asks_password() || document.is_some_and(|request| request.status == Some(401));
        // Going to an address is asking for what is there, so a wall that was there before counts again.
        let before = self.before.filter(|_| self.sent.action.is_some());
        let on_page = self.after.and_then(|after| walls::raised(before, after));
        let wall = is_challenged
            .then_some(walls::Wall::Captcha)
            .or(on_page)
            .or(asks_password.then_some(walls::Wall::SignIn))?;
        Some(hand_over(format!("the page asks for {wall}")))
    }

    fn block(self) -> Option<&'a Request> {
        self.document().into_iter().chain(self.same_site_requests()).find(|request| match request.status {
            Some(429) => true,
            Some(403 | 451) => request.is_document() || request.retry_after.is_some(),
            Some(503) => request.retry_after.is_some(),
            _ => false,
        })
    }

    pub fn judge(self) -> Judgement {
        let mut retry_after = None;
        if self.progress.interruption.is_some_and(|interruption| interruption.took_tab) {
            let reason =
                "the user stepped in and the tab moved on, so the outcome is not known; check before repeating";
            let reasons = vec![self.sent.description.clone().into(), reason.into()];
            return Judgement { verdict: Verdict::Uncertain, reasons, retry_after, wait_until_ms: 0 };
        }
        let (verdict, reason, wait_until_ms) = if let Some(wall) = self.wall() {
            (Verdict::NeedsHuman, Some(wall), 0)
        } else if let Some(request) = self.block() {
            retry_after.clone_from(&request.retry_after);
            let retry =
                retry_after.as_ref().map(|after| format!(", Retry-After {}", excerpt(after, 40))).unwrap_or_default();
            (
                Verdict::Blocked,
                Some(format!("the site answered {}{retry}", request.status.unwrap_or_default()).into()),
                0,
            )
        } else if let Some((trouble, until)) = self.trouble() {
            (Verdict::Uncertain, Some(trouble), until)
        } else if self.has_effect() {
            (Verdict::Succeeded, None, self.after.map_or(0, |page| startup::wait_until_ms(self.progress, page)))
        } else {
            let until = match self.sent.action {
                Some(Action::Scroll) => 0,
                _ if self.progress.action_requests().any(Request::is_open) => SLOW_READ_MS,
                _ => QUIET_MS.max(self.active_until_ms.saturating_add(PROMPT_MS).min(SLOW_READ_MS)),
            };
            (Verdict::Uncertain, Some(self.advice()), until)
        };
        let reasons = std::iter::once(self.sent.description.clone().into()).chain(self.facts()).chain(reason).collect();
        Judgement { verdict, reasons, retry_after, wait_until_ms }
    }
}
