//! The verdict, as a function of the evidence. The first rule that fits wins.

use bridge_protocol::{
    Action, Verdict,
    text::{excerpt, printable},
};
use serde::Deserialize;

use super::{
    pulse::{Pending, Place, Pulse, Request, SLOW_READ_MS},
    readback::{Contents, Expected},
};
use crate::page::{
    Page,
    diff::{Change, Kind},
    filter::fold,
    line,
    tree::{Key, Node},
    walls,
};

/// How long to look for an effect before saying that there was none.
const QUIET_MS: u64 = 1000;
/// What begins later than this after the action's last activity is not its doing.
const PROMPT_MS: u64 = 300;
const SPINNER_MS: u64 = 4000;

/// What was done.
#[derive(Debug, Clone, Default)]
pub struct Deed {
    /// `None` for `open` and `navigate`.
    pub action: Option<Action>,
    pub description: String,
    pub expected: Expected,
    /// The target, if it is a text field.
    pub field: Option<Node>,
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

fn place_name(place: &Place) -> String {
    match (&place.url, &place.site) {
        (Some(url), _) => crate::page::address::shown(url),
        (None, Some(site)) => format!("{}, which is not granted (bridge-client request {0})", printable(site)),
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
        let asks_password =
            document.is_some_and(|request| request.status == Some(401) || (request.asks_password && request.is_open()));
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

    fn navigation_trouble(self) -> Option<String> {
        if let Some(error) = self.pulse.navigation.as_ref().and_then(|navigation| navigation.error.as_ref()) {
            return Some(format!("the page failed to load ({})", printable(error)));
        }
        if let Some(Pending::Unfinished(what)) = self.pulse.pending() {
            return Some(what);
        }
        if self.pulse.has_committed() && self.pulse.place.url.is_none() {
            return Some(format!("landed on {}", place_name(&self.pulse.place)));
        }
        if let Some(tab) = self.pulse.spawned.iter().find(|tab| tab.place.url.is_none() && tab.place.site.is_some()) {
            return Some(format!("new tab {} is on {}", tab.tab, place_name(&tab.place)));
        }
        let status = self.document().filter(|request| request.has_failed()).and_then(|request| request.status);
        status.map(|status| format!("the site answered {status}")).or(self.unreadable.map(str::to_owned))
    }

    /// The text that was entered has turned up elsewhere, as a tag or a line of a terminal does.
    fn is_echoed(self) -> bool {
        let Some(text) = self.deed.expected.text().map(fold).filter(|text| !text.is_empty()) else { return false };
        let shows = |node: &Node| {
            fold(&node.name).contains(&text)
                || node.details().value.as_ref().is_some_and(|value| fold(value).contains(&text))
        };
        self.caused().any(|change| {
            change.kind != Kind::Removed
                && !change.node.is_announcement()
                && shows(change.node)
                && !change.old.is_some_and(shows)
        })
    }

    /// The field was replaced, as when a form is drawn again, so its successor of the same name is read back.
    fn redrawn_field(self) -> Option<Contents> {
        let old =
            self.deed.field.as_ref().filter(|_| self.deed.expected.text().is_some() && !self.is_new_document())?;
        let is_heir = |node: &&Node| {
            node.role == old.role
                && node.name == old.name
                && node.row.as_ref().map(|row| &row.label) == old.row.as_ref().map(|row| &row.label)
        };
        let heir = self
            .after?
            .all()
            .filter(is_heir)
            .find(|node| self.before.is_some_and(|before| before.get(node.key).is_none()))?;
        (!heir.details().secret && heir.children.is_empty())
            .then(|| Contents { value: Some(heir.details().value.clone().unwrap_or_default()), ..Contents::default() })
    }

    fn value_trouble(self) -> Option<String> {
        let redrawn = self.redrawn_field();
        let contents = self.contents().or(redrawn.as_ref())?;
        if self.deed.expected.is_met_by(contents) != Some(false) {
            return None;
        }
        let is_consumed = contents.value.as_ref().is_some_and(|value| value.trim().is_empty())
            || self.deed.action == Some(Action::Type);
        // Enter or Tab in typed text sends it or moves on, so the field need not hold it.
        let has_keys = self.deed.action == Some(Action::Type)
            && self.deed.expected.text().is_some_and(|text| text.contains(['\n', '\t']));
        if (is_consumed && self.is_echoed()) || (has_keys && self.caused().any(|change| !change.node.is_field())) {
            return None;
        }
        Some(match (&self.deed.expected, &contents.value) {
            (Expected::Checked(wanted), _) => format!("it is still {}", if *wanted { "unchecked" } else { "checked" }),
            (Expected::Selected(_), _) => "the page changed the selection back".into(),
            (_, Some(value)) => format!("the value reads back as {}", excerpt(value, 80)),
            (_, None) => "the secret value does not read back the same".into(),
        })
    }

    fn validation_trouble(self) -> Option<String> {
        let submits = matches!(self.deed.action, Some(Action::Click | Action::Press | Action::Type));
        let stopped =
            self.pulse.docs.iter().filter(|_| submits).flat_map(|doc| {
                doc.validation.iter().map(|field| (Key { doc: doc.doc, id: field.id }, &field.message))
            });
        let mut fields: Vec<_> = stopped
            .map(|(key, message)| {
                format!(
                    "{}: {}",
                    self.after
                        .and_then(|page| page.get(key))
                        .map_or("a field".into(), |node| line::mention(node, None)),
                    excerpt(message, 120)
                )
            })
            .collect();
        if !fields.is_empty() {
            return Some(format!("validation stopped the form at {}", fields.join(", ")));
        }
        // A page that the server drew again has new elements, so fields are known by their names.
        let was = |node: &Node| {
            self.before.and_then(|page| {
                page.get(node.key).or_else(|| page.all().find(|old| old.role == node.role && old.name == node.name))
            })
        };
        let invalid = self.after.iter().flat_map(|page| page.all()).filter(|node| node.has_state("invalid")).take(20);
        fields.extend(
            invalid
                .filter(|node| was(node).is_some_and(|old| !old.has_state("invalid")))
                .take(5)
                .map(|node| line::mention(node, None)),
        );
        (!fields.is_empty() && self.deed.action.is_some()).then(|| format!("marked invalid: {}", fields.join(", ")))
    }

    fn spinner(self) -> Option<&'a Node> {
        let spins =
            |node: &Node| node.has_state("busy") || (node.role == "progressbar" && node.details().value.is_none());
        self.caused()
            .find(|change| change.kind != Kind::Removed && spins(change.node) && !change.old.is_some_and(spins))
            .map(|change| change.node)
    }

    /// Something went wrong, and until when it may come right.
    fn trouble(self) -> Option<(String, u64)> {
        let dismissed = || {
            self.pulse
                .all_dialogs()
                .find(|dialog| !dialog.accepted && dialog.caused)
                .map(|_| "repeat with --dialog accept to go ahead".into())
        };
        let popup = || {
            self.pulse
                .any_doc(|doc| !doc.popups.is_empty())
                .then(|| "the browser blocked a popup; repeat with --trusted".into())
        };
        let failed = || {
            self.same_site_requests()
                .any(|request| request.is_write() && request.has_failed())
                .then(|| "a request failed".into())
        };
        let download = || {
            self.pulse
                .downloads
                .iter()
                .find_map(|download| Some(format!("the download failed ({})", printable(download.error.as_ref()?))))
        };
        let open =
            || self.pulse.open_request().map(|request| format!("the page is still busy with {}", request.label()));
        let refused = || {
            (self.deed.outcome.files.as_deref() == Some("refused"))
                .then(|| "it neither opened a file picker nor took a drop".into())
        };
        let settled = self
            .navigation_trouble()
            .or_else(dismissed)
            .or_else(popup)
            .or_else(|| self.validation_trouble())
            .or_else(failed)
            .or_else(download)
            .or_else(open)
            .or_else(refused);
        if let Some(trouble) = settled {
            return Some((trouble, 0));
        }
        if let Some(trouble) = self.value_trouble() {
            return Some((trouble, PROMPT_MS));
        }
        if let Some(spinner) = self.spinner() {
            return Some((format!("the page is still busy: {}", line::mention(spinner, None)), SPINNER_MS));
        }
        let text = self.expect_text?;
        let before = self.before.filter(|_| !self.is_new_document()).map_or(0, |page| page.count_text(text));
        let is_new = self.after.is_some_and(|page| page.count_text(text) > before);
        (!is_new).then(|| (format!("the text {} did not appear", excerpt(text, 80)), u64::MAX))
    }

    fn has_effect(self) -> bool {
        let (deed, pulse) = (self.deed, self.pulse);
        let scrolled = pulse.any_doc(|doc| doc.scrolled);
        if deed.action == Some(Action::Scroll) && !scrolled {
            return deed.outcome.is_in_view;
        }
        // A tooltip answers the pointer's arrival, not the click.
        let tooltips: Vec<_> = self
            .caused()
            .filter(|change| change.node.role == "tooltip")
            .flat_map(|change| change.node.all())
            .map(|node| node.key)
            .collect();
        let changed =
            self.caused().any(|change| deed.action == Some(Action::Hover) || !tooltips.contains(&change.node.key));
        let reads_back = self.contents().and_then(|contents| deed.expected.is_met_by(contents)) == Some(true);
        let moved_focus = (deed.navigates && pulse.any_doc(|doc| doc.focus_moved || doc.caret_moved))
            || (deed.action == Some(Action::Click) && pulse.any_doc(|doc| doc.field_focused));
        reads_back
            || changed
            || scrolled
            || moved_focus
            || self.navigated()
            || self.expect_text.is_some()
            || deed.outcome.files.as_deref() == Some("held")
            || !pulse.downloads.is_empty()
            || pulse.spawned.iter().any(|tab| self.is_prompt(tab.at_ms))
            || pulse.all_dialogs().any(|dialog| dialog.caused && dialog.kind == "alert")
    }

    /// What is worth saying whatever the verdict.
    fn facts(self) -> Vec<String> {
        let (pulse, mut facts) = (self.pulse, Vec::new());
        for dialog in pulse.all_dialogs().take(3) {
            let answer = if dialog.kind == "alert" {
                ""
            } else if dialog.accepted {
                " accepted"
            } else {
                " dismissed"
            };
            facts.push(format!("{} {}{answer}", printable(&dialog.kind), excerpt(&dialog.text, 200)));
        }
        let announced: Vec<&Node> = match self.after.filter(|_| self.is_new_document()) {
            Some(page) => page.all().filter(|node| node.role == "alert").collect(),
            None => self
                .caused()
                .filter(|change| change.kind != Kind::Removed && change.node.is_announcement())
                .map(|change| change.node)
                .collect(),
        };
        for node in announced.into_iter().take(3) {
            let words: Vec<_> =
                node.all().take(8).map(|inner| inner.name.as_str()).filter(|name| !name.is_empty()).collect();
            facts.push(format!("{} {}", node.role, excerpt(&words.join(" "), 200)));
        }
        facts.extend(
            pulse
                .docs
                .iter()
                .flat_map(|doc| &doc.errors)
                .take(2)
                .map(|error| format!("page error {}", excerpt(error, 200))),
        );
        if self.deed.action.is_some() && self.navigated() {
            facts.push("navigated".into());
        }
        if self.deed.navigates && pulse.any_doc(|doc| doc.focus_moved) {
            facts.extend(
                self.after
                    .and_then(|page| page.all().filter(|node| node.has_state("focused")).last())
                    .map(|node| format!("focus on {}", line::mention(node, None))),
            );
        }
        if let Some(ScrollPosition { top, range }) = self.deed.outcome.scroll {
            facts.push(match top {
                _ if range < 2.0 => "there is nothing to scroll".into(),
                _ if top < 1.0 => "at the top".into(),
                _ if top >= range - 1.0 => "at the bottom".into(),
                _ => format!("{:.0}% down", 100.0 * top / range),
            });
        }
        facts.extend(pulse.spawned.iter().filter(|tab| tab.place.site.is_none()).map(|tab| {
            format!(
                "new tab {} {}",
                tab.tab,
                tab.place.url.as_ref().map_or("(blank)".into(), |_| place_name(&tab.place))
            )
        }));
        facts.extend(pulse.downloads.iter().filter(|download| download.error.is_none()).map(|download| {
            match download.state.as_str() {
                "complete" => format!("downloaded {}", excerpt(&download.path, 400)),
                _ => "a download began and has not finished".into(),
            }
        }));
        let mut told: Vec<_> = pulse
            .own_requests()
            .filter(|request| {
                !request.is_open()
                    && request.kind != "script"
                    && (request.is_write() || (request.has_failed() && !request.is_document()))
            })
            .collect();
        told.sort_by_key(|request| !request.has_failed());
        facts.extend(told.iter().take(3).map(|request| {
            format!("{} {}", request.label(), request.status.map_or("failed".into(), |status| status.to_string()))
        }));
        facts
    }

    fn advice(self) -> String {
        let (deed, pulse) = (self.deed, self.pulse);
        let untraced = self.changes.iter().any(|blamed| {
            !blamed.is_caused() && !blamed.restless && !blamed.change.is_numeric && blamed.change.kind != Kind::Replaced
        });
        match deed.action {
            None => "no page was loaded",
            Some(Action::Scroll) => "nothing moved",
            _ if self.is_new_document() => "the page navigated later, perhaps by itself",
            _ if untraced => "the page changed, but not traceably from this input; see observe --diff before repeating",
            _ if pulse.any_doc(|doc| doc.restyled) => {
                "only the target's class or image changed; it may be a toggle that repeating would undo"
            }
            _ if pulse.own_requests().any(Request::is_write) => {
                "nothing changed on the page, though a request went out; check before repeating"
            }
            _ if deed.on_canvas => "no effect seen outside the canvas; take a screenshot",
            _ if pulse.any_doc(|doc| doc.hidden) => "no effect seen; the tab is hidden, so try --wake",
            _ if deed.trusted => "no effect seen; take a screenshot, or try another target",
            _ => "no effect seen; try --trusted, or another target",
        }
        .into()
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
            (Verdict::Succeeded, None, self.blank_page_wait())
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

    /// An app's shell has loaded and is fetching its content, which is what the agent came for.
    fn blank_page_wait(self) -> u64 {
        let is_blank = self.after.is_some_and(|page| {
            page.all().nth(3).is_none() && !page.all().any(Node::is_control)
                || page.all().any(|node| node.has_state("busy"))
        });
        let parsed = self.pulse.navigation.as_ref().and_then(|navigation| navigation.parsed_ms).filter(|_| is_blank);
        let is_fetching = self.pulse.requests.iter().any(|request| {
            !request.is_document()
                && request.ended_ms.is_none_or(|ended| ended.saturating_add(100) > self.pulse.elapsed_ms)
        });
        parsed.filter(|_| is_fetching).map_or(0, |parsed| parsed.saturating_add(2000))
    }
}

#[cfg(test)]
#[path = "verdict_tests.rs"]
mod tests;
