//! The verdict, as a function of the evidence. The first rule that fits wins.

mod approval;
mod effect;
mod evidence;
mod remarks;
#[cfg(test)]
mod tests;
mod trouble;
mod values;

use bridge_protocol::{Action, Advice, Prose, Verdict, prose, text::excerpt};

pub use self::{
    evidence::{Evidence, InputResult, SentInput},
    values::{Entry, Loss},
};
use super::{aftermath, facts::ToolState, request::Request, startup::Shell, waiting::Awaited};
use crate::page::walls;

#[derive(Debug, PartialEq)]
pub struct Judgement {
    pub verdict: Verdict,
    /// What was done, then what came of it.
    pub reasons: Vec<Prose>,
    pub retry_after: Option<String>,
    pub awaited: Option<Awaited>,
}

pub fn hand_over(reason: String) -> Prose {
    prose![reason, "; hand over to the user with wait ", Advice::option("human")]
}

/// Chromium names the fault. Firefox gives a number, from the range of its library for TLS.
fn is_of_certificate(error: &str) -> bool {
    let number = error.rsplit(' ').next().and_then(|number| number.parse::<u32>().ok());
    error.contains("ERR_CERT_")
        || number.is_some_and(|number| matches!(number >> 12, 0x805a1 | 0x805a3) || number == 0x805a_2ff4)
}

impl<'a> Evidence<'a> {
    /// The answers that speak for the site.
    fn answers(self) -> impl Iterator<Item = &'a Request> {
        let is_telling = |request: &&Request| request.is_same_site() || request.is_write();
        self.account.document().into_iter().chain(self.account.telling_requests().filter(is_telling))
    }

    fn wall(self) -> Option<Prose> {
        let is_challenged = self.answers().flat_map(|request| &request.response).any(|response| response.challenged);
        let asks_password = self.account.asks_password()
            || self.account.document().is_some_and(|request| request.status() == Some(401))
            || self.answers().any(|request| request.asks_password && request.status() == Some(401));
        // Going to an address is asking for what is there, so a wall that was there before counts again.
        let before = self.before.filter(|_| self.sent.action.is_some());
        let on_page = self.after.and_then(|after| walls::raised(before, after, &self.sent.filled));
        let wall = match is_challenged.then_some(walls::Wall::Captcha).or(on_page) {
            Some(wall @ walls::Wall::SignIn) if self.after.is_some_and(walls::has_saved_password) => {
                return Some(
                    format!(
                        "the page asks for {wall}, and the browser has filled it in; submit it, which asks the user"
                    )
                    .into(),
                );
            }
            Some(wall) => format!("the page asks for {wall}"),
            None if asks_password => "the site asks for a sign-in, in the browser's own prompt".into(),
            None => return None,
        };
        Some(hand_over(wall))
    }

    /// What the browser asks where no page shows it, so that only the user's Done can end the handover.
    fn prompt(self) -> Option<Prose> {
        let error = self.account.navigation.as_ref().and_then(|navigation| navigation.error.as_deref());
        let warning =
            error.is_some_and(is_of_certificate).then(|| "the browser warns of the site's certificate".into());
        let asked = self.account.prompts.first().filter(|_| !self.has_entered_text());
        let form = self.account.has_tool(ToolState::LeftToUser);
        let form = form.then(|| "the page leaves it to the user to submit the tool's form".into());
        let prompt = warning.or(form).or(asked.map(|(prompt, _)| aftermath::prompt(*prompt)))?;
        Some(prose![hand_over(prompt), " and ", Advice::option("reason")])
    }

    fn block(self) -> Option<(u16, Option<String>)> {
        self.answers().find_map(|request| {
            let response = request.response.as_ref()?;
            let blocks = match response.status {
                429 => true,
                403 | 451 => request.is_document() || response.retry_after.is_some(),
                503 => response.retry_after.is_some(),
                _ => false,
            };
            blocks.then(|| (response.status, response.retry_after.clone()))
        })
    }

    /// The writes that did arrive.
    fn sent_requests(self) -> impl Iterator<Item = Prose> {
        let answered =
            self.account.action_requests().filter(|request| request.is_write() && request.response.is_some());
        answered.filter_map(Request::outcome).take(3).map(Prose::from)
    }

    /// What a success may still be waiting for.
    fn sequel(self) -> Option<Awaited> {
        match self.after.and_then(Shell::of) {
            Some(shell) if self.account.has_committed() => Some(Awaited::Startup(shell)),
            _ if self.navigated() && !self.is_new_document() && !self.has_changed_the_page() => Some(Awaited::Worker),
            _ => None,
        }
    }

    pub fn judge(self) -> Judgement {
        let description = Prose::from(self.sent.description.clone());
        if self.account.took_tab {
            let reason =
                "the user stepped in and the tab moved on, so the outcome is not known; check before repeating";
            let reasons = vec![description, reason.into()];
            return Judgement { verdict: Verdict::Uncertain, reasons, retry_after: None, awaited: None };
        }
        if let Some((verdict, reason)) = self.unsent() {
            let reasons = std::iter::once(description).chain(self.sent_requests()).chain([reason]).collect();
            return Judgement { verdict, reasons, retry_after: None, awaited: None };
        }
        let mut retry_after = None;
        let (verdict, reason, awaited) = if let Some(wall) = self.wall().or_else(|| self.prompt()) {
            (Verdict::NeedsHuman, Some(wall), None)
        } else if let Some((status, after)) = self.block() {
            let retry = after.as_ref().map(|after| format!(", Retry-After {}", excerpt(after, 40))).unwrap_or_default();
            retry_after = after;
            (Verdict::Blocked, Some(format!("the site answered {status}{retry}").into()), None)
        } else if let Some((trouble, awaited)) = self.trouble() {
            (Verdict::Uncertain, Some(trouble), awaited)
        } else if self.has_effect() {
            (Verdict::Succeeded, None, self.sequel())
        } else if let Some(effect) = self.unlisted_effect() {
            (Verdict::Succeeded, Some(effect.into()), Some(Awaited::Timer))
        } else {
            (
                Verdict::Uncertain,
                Some(self.advice()),
                (self.sent.action != Some(Action::Scroll)).then_some(Awaited::Effect),
            )
        };
        let reasons = std::iter::once(description).chain(self.facts()).chain(reason).collect();
        Judgement { verdict, reasons, retry_after, awaited }
    }
}
