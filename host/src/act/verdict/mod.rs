//! The verdict, as a function of the evidence. The first rule that fits wins.

mod effect;
mod remarks;
#[cfg(test)]
mod tests;
mod trouble;

use bridge_protocol::{
    Action, Verdict,
    text::{excerpt, printable},
};
use serde::Deserialize;

use super::{
    pulse::{Place, Pulse, SLOW_READ_MS},
    readback::{Contents, Expected},
    request::Request,
    startup,
};
use crate::page::{
    Page,
    diff::{Change, Kind},
    tree::{Key, Node},
    walls,
};

/// How long to look for an effect before saying that there was none.
const QUIET_MS: u64 = 1000;
/// What begins later than this after the action's last activity is not its doing.
const PROMPT_MS: u64 = 300;

/// What was done.
#[derive(Debug, Clone, Default)]
pub struct Deed {
    /// `None` for `open` and `navigate`.
    pub action: Option<Action>,
    pub description: String,
    pub expected: Expected,
    pub target: Option<Key>,
    /// The target, if it is a control.
    pub control: Option<Node>,
    pub was_scrolled_to: bool,
    /// Moving the focus or the caret is all that this key is for.
    pub navigates: bool,
    pub trusted: bool,
    pub on_canvas: bool,
    pub outcome: Outcome,
}

/// What the page said of the input itself.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Outcome {
    /// The target of a scroll is in the viewport now.
    pub is_in_view: bool,
    pub scroll: Option<ScrollPosition>,
    /// `held` by an input, `taken` from it, `dropped` on a zone, or `refused`.
    pub files: Option<String>,
}

#[derive(Debug, Clone, Copy, Deserialize)]
pub struct ScrollPosition {
    top: f64,
    range: f64,
}

/// A change, with the grade that extension/page/causes.js gave it.
#[derive(Debug, Clone)]
pub struct Blamed<'a> {
    pub change: Change<'a>,
    pub grade: u8,
    /// The page often changes this place by itself.
    pub restless: bool,
    /// How long its document had been watched before the input.
    pub watched_ms: u64,
}

impl Blamed<'_> {
    /// The weaker the link to the input, the more must speak against a clock or a feed.
    pub fn is_caused(&self) -> bool {
        let is_numeric = self.change.is_numeric;
        match self.grade {
            3.. => !(self.restless && is_numeric),
            2 => !self.restless && (!is_numeric || self.watched_ms > 2000),
            1 => !self.restless && !is_numeric && self.watched_ms > 1200,
            0 => false,
        }
    }

    /// Too doubtful for evidence, perhaps, but a diff without it could mislead.
    pub fn may_be_caused(&self) -> bool {
        self.is_caused() || (self.grade >= 2 && !self.change.is_numeric)
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Evidence<'a> {
    pub deed: &'a Deed,
    pub pulse: &'a Pulse,
    pub before: Option<&'a Page>,
    /// `None` if the page that the action led to cannot be read.
    pub after: Option<&'a Page>,
    pub unreadable: Option<&'a str>,
    pub changes: &'a [Blamed<'a>],
    /// When something that the action started was last running.
    pub active_until_ms: u64,
    pub expect_text: Option<&'a str>,
}

#[derive(Debug, PartialEq)]
pub struct Judgement {
    pub verdict: Verdict,
    /// What was done, then what came of it.
    pub reasons: Vec<String>,
    pub retry_after: Option<String>,
    /// The verdict may yet improve, if the page is watched until this long after the input.
    pub wait_until_ms: u64,
}

fn ungranted(site: &str) -> String {
    format!("{}, which is not granted (bridge-client request {0})", printable(site))
}

fn place_name(place: &Place) -> String {
    match (&place.url, &place.site) {
        (Some(url), _) => crate::page::address::shown(url),
        (None, Some(site)) => ungranted(site),
        (None, None) => "a page that is not granted".into(),
    }
}

impl<'a> Evidence<'a> {
    fn caused(self) -> impl Iterator<Item = &'a Change<'a>> {
        self.changes
            .iter()
            .filter(|blamed| blamed.is_caused() && blamed.change.kind != Kind::Replaced)
            .map(|blamed| &blamed.change)
    }

    fn has_target(self, page: Option<&Page>) -> bool {
        page.zip(self.deed.target).is_some_and(|(page, key)| page.get(key).is_some())
    }

    fn has_lost_target(self) -> bool {
        self.has_target(self.before) && !self.has_target(self.after)
    }

    fn is_prompt(self, at_ms: u64) -> bool {
        self.deed.action.is_none() || at_ms <= self.active_until_ms.saturating_add(PROMPT_MS)
    }

    fn is_new_document(self) -> bool {
        self.pulse.has_committed() || self.before.zip(self.after).is_some_and(|(before, after)| before.doc != after.doc)
    }

    fn navigated(self) -> bool {
        let is_prompt = self.pulse.navigation.as_ref().is_some_and(|navigation| self.is_prompt(navigation.at_ms));
        // A link to `#` goes nowhere.
        let bare = |page: &'a Page| page.url.trim_end_matches(['#', '!']);
        let moved = self.before.map(bare) != self.after.map(bare) && !self.pulse.any_doc(|doc| doc.own_history);
        is_prompt && (self.is_new_document() || moved)
    }

    fn document(self) -> Option<&'a Request> {
        self.pulse
            .requests
            .iter()
            .rfind(|request| request.is_document() && (request.status.is_some() || request.asks_password))
    }

    fn same_site_requests(self) -> impl Iterator<Item = &'a Request> {
        self.pulse.own_requests().filter(|request| request.is_same_site() && !request.is_document())
    }

    fn contents(self) -> Option<&'a Contents> {
        self.pulse.docs.iter().find_map(|doc| doc.after.as_ref())
    }

    fn wall(self) -> Option<String> {
        let document = self.document();
        let is_challenged = document.into_iter().chain(self.same_site_requests()).any(|request| request.challenged);
        let asks_password = self.pulse.asks_password() || document.is_some_and(|request| request.status == Some(401));
        // Going to an address is asking for what is there, so a wall that was there before counts again.
        let before = self.before.filter(|_| self.deed.action.is_some());
        let on_page = self.after.and_then(|after| walls::raised(before, after));
        let wall = is_challenged
            .then_some(walls::Wall::Captcha)
            .or(on_page)
            .or(asks_password.then_some(walls::Wall::SignIn))?;
        Some(format!("the page asks for {wall}; hand over to the user with wait --human"))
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
        let (verdict, reason, wait_until_ms) = if let Some(wall) = self.wall() {
            (Verdict::NeedsHuman, Some(wall), 0)
        } else if let Some(request) = self.block() {
            retry_after.clone_from(&request.retry_after);
            let retry =
                retry_after.as_ref().map(|after| format!(", Retry-After {}", excerpt(after, 40))).unwrap_or_default();
            (Verdict::Blocked, Some(format!("the site answered {}{retry}", request.status.unwrap_or_default())), 0)
        } else if let Some((trouble, until)) = self.trouble() {
            (Verdict::Uncertain, Some(trouble), until)
        } else if self.has_effect() {
            (Verdict::Succeeded, None, self.after.map_or(0, |page| startup::wait_until_ms(self.pulse, page)))
        } else {
            let until = match self.deed.action {
                Some(Action::Scroll) => 0,
                _ if self.pulse.own_requests().any(Request::is_open) => SLOW_READ_MS,
                _ => QUIET_MS.max(self.active_until_ms.saturating_add(PROMPT_MS).min(SLOW_READ_MS)),
            };
            (Verdict::Uncertain, Some(self.advice()), until)
        };
        let reasons = std::iter::once(self.deed.description.clone()).chain(self.facts()).chain(reason).collect();
        Judgement { verdict, reasons, retry_after, wait_until_ms }
    }
}
