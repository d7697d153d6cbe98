//! The ways in which an action's effect goes wrong.

use bridge_protocol::{
    Action, Advice, Prose, prose,
    text::{excerpt, printable},
};

use super::evidence::{Evidence, FilesOutcome, PROMPT_MS, place_name};
use crate::{
    action::{
        progress::Pending,
        readback::{Contents, Expected},
        request::Request,
    },
    page::{
        address,
        diff::{Change, Kind},
        filter::fold,
        line,
        tree::{Key, Node},
    },
};

const SPINNER_MS: u64 = 4000;

impl<'a> Evidence<'a> {
    fn navigation_trouble(self) -> Option<Prose> {
        if let Some(error) = self.progress.navigation.as_ref().and_then(|navigation| navigation.error.as_ref()) {
            return Some(format!("the page failed to load ({})", printable(error)).into());
        }
        if let Some(Pending::Unfinished(what)) = self.progress.pending() {
            return Some(what.into());
        }
        if self.progress.has_committed() && self.progress.place.url.is_none() {
            return Some(prose!["landed on ", place_name(&self.progress.place)]);
        }
        if let Some(tab) = self.progress.spawned.iter().find(|tab| tab.place.url.is_none() && tab.place.site.is_some())
        {
            return Some(prose![format!("new tab {} is on ", tab.tab), place_name(&tab.place)]);
        }
        let status = self.document().filter(|request| request.has_failed()).and_then(|request| request.status);
        status
            .map(|status| format!("the site answered {status}"))
            .or(self.unreadable.map(str::to_owned))
            .map(Prose::from)
    }

    /// The text that was entered has turned up elsewhere, as a tag or a line of a terminal does.
    fn is_echoed(self) -> bool {
        let Some(text) = self.sent.expected.text().map(fold).filter(|text| !text.is_empty()) else { return false };
        let shows = |node: &Node| {
            fold(&node.name).contains(&text)
                || node.details().value.as_ref().is_some_and(|value| fold(value).contains(&text))
        };
        // A sentence about a filled value is more likely to refuse it than to hold it.
        let letters = |text: &str| text.matches(char::is_alphanumeric).count();
        let is_bare = |change: &Change| {
            let old = change.old.map_or(0, |old| letters(&old.name));
            change.node.is_control() || letters(&change.node.name) <= old + letters(&text) + 2
        };
        self.caused().any(|change| {
            change.kind != Kind::Removed
                && !change.node.is_announcement()
                && (self.sent.action != Some(Action::Fill) || is_bare(change))
                && shows(change.node)
                && !change.old.is_some_and(shows)
        })
    }

    /// The field was replaced, as when a form is drawn again, so its successor of the same name is read back.
    fn redrawn_field(self) -> Option<Contents> {
        let old = self
            .sent
            .control
            .as_ref()
            .filter(|_| self.sent.expected != Expected::Nothing && !self.is_new_document())?;
        let replacement = self
            .after?
            .all()
            .filter(|node| node.looks_like(old))
            .find(|node| self.before.is_some_and(|before| before.get(node.key).is_none()))?;
        let details = replacement.details();
        match self.sent.expected {
            Expected::Checked(_) if !matches!(&*replacement.role, "clickable" | "link") => {
                let checked = replacement.has_state("checked") || replacement.has_state("pressed");
                Some(Contents::Checkable { checked: Some(checked), radio: false })
            }
            Expected::Selected(..) => Some(Contents::Text { value: details.value.clone()? }),
            _ if replacement.is_field() && !details.secret && replacement.children.is_empty() => {
                Some(Contents::Text { value: details.value.clone().unwrap_or_default() })
            }
            _ => None,
        }
    }

    fn value_trouble(self) -> Option<String> {
        let redrawn = self.redrawn_field();
        let contents = self.contents().or(redrawn.as_ref())?;
        if self.sent.expected.is_met_by(contents) != Some(false) {
            return None;
        }
        let is_consumed =
            contents.text().is_some_and(|value| value.trim().is_empty()) || self.sent.action == Some(Action::Type);
        // Enter or Tab in typed text sends it or moves on, so the field need not hold it.
        let has_keys = match &self.sent.expected {
            Expected::Addition { text, to } if self.sent.action == Some(Action::Type) => text
                .split_once(['\n', '\t'])
                .is_some_and(|(typed, _)| !contents.is_cut(to.as_deref().unwrap_or_default(), typed)),
            _ => false,
        };
        if (is_consumed && self.is_echoed()) || (has_keys && self.caused().any(|change| !change.node.is_field())) {
            return None;
        }
        Some(match (&self.sent.expected, contents.text()) {
            (Expected::Checked(wanted), _) => format!("it is still {}", if *wanted { "unchecked" } else { "checked" }),
            (Expected::Selected(..), _) => "the page changed the selection back".into(),
            (_, Some(value)) => format!("the value reads back as {}", excerpt(value, 80)),
            (_, None) => "the secret value does not read back the same".into(),
        })
    }

    fn validation_trouble(self) -> Option<String> {
        let submits = matches!(self.sent.action, Some(Action::Click | Action::Press | Action::Type));
        let stopped =
            self.progress.docs.iter().filter(|_| submits).flat_map(|doc| {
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
        let is_newly_so = |node: &Node| {
            let (Some(before), Some(after)) = (self.before, self.after) else { return false };
            let is_namesake = |other: &&Node| other.role == node.role && other.name == node.name;
            let place = after.all().filter(is_namesake).position(|other| other.key == node.key).unwrap_or(0);
            before
                .get(node.key)
                .or_else(|| before.all().filter(is_namesake).nth(place))
                .is_some_and(|old| !old.has_state("invalid"))
        };
        let invalid = self.after.iter().flat_map(|page| page.all()).filter(|node| node.has_state("invalid")).take(20);
        fields.extend(invalid.filter(|node| is_newly_so(node)).take(5).map(|node| line::mention(node, None)));
        (!fields.is_empty() && self.sent.action.is_some()).then(|| format!("marked invalid: {}", fields.join(", ")))
    }

    fn dismissed_dialog(self) -> Option<Prose> {
        self.progress.all_dialogs().find(|dialog| !dialog.accepted)?;
        let first = if self.has_lost_target() { "its target has gone, so bring that back and " } else { "" };
        Some(prose![first, "repeat with ", Advice::option_with("dialog", "accept"), " to go ahead"])
    }

    fn blocked_popup(self) -> Option<Prose> {
        // What follows a write cannot always be traced.
        let has_written = self.progress.action_requests().any(Request::is_write);
        let mut popups = self.progress.docs.iter().flat_map(|doc| &doc.popups);
        let address = &popups.find(|popup| popup.caused || has_written)?.address;
        let is_known = address.starts_with("http");
        let what = if is_known { format!("a popup of {}", address::shown(address)) } else { "a popup".into() };
        let trusted = Advice::option("trusted");
        let advice = match (is_known, has_written) {
            (true, true) => prose!["; open that, since repeating would send the requests again"],
            (true, false) => prose!["; open that, or repeat with ", trusted],
            (false, true) => prose![", which ", trusted, " allows; repeating would send the requests again"],
            (false, false) => prose!["; repeat with ", trusted],
        };
        Some(prose!["the browser blocked ", what, advice])
    }

    fn spinner(self) -> Option<&'a Node> {
        let spins =
            |node: &Node| node.has_state("busy") || (node.role == "progressbar" && node.details().value.is_none());
        self.caused()
            .find(|change| change.kind != Kind::Removed && spins(change.node) && !change.old.is_some_and(spins))
            .map(|change| change.node)
    }

    /// Something went wrong, and until when it may come right.
    pub(super) fn trouble(self) -> Option<(Prose, u64)> {
        let failed = || {
            let has_failed = self.same_site_requests().any(|request| request.is_write() && request.has_failed());
            (has_failed || self.progress.has_abandoned_a_write()).then(|| "a request failed".into())
        };
        let download = || {
            self.progress
                .downloads
                .iter()
                .find_map(|download| Some(format!("the download failed ({})", printable(download.error.as_ref()?))))
        };
        let open =
            || self.progress.open_request().map(|request| format!("the page is still busy with {}", request.label()));
        let refused = || {
            (self.sent.result.files == Some(FilesOutcome::Refused))
                .then(|| "it neither opened a file picker nor took a drop".into())
        };
        let settled =
            self.navigation_trouble().or_else(|| self.dismissed_dialog()).or_else(|| self.blocked_popup()).or_else(
                || {
                    self.validation_trouble()
                        .or_else(failed)
                        .or_else(download)
                        .or_else(open)
                        .or_else(refused)
                        .map(Prose::from)
                },
            );
        if let Some(trouble) = settled {
            return Some((trouble, 0));
        }
        if let Some(trouble) = self.value_trouble() {
            return Some((trouble.into(), PROMPT_MS));
        }
        if let Some(spinner) = self.spinner() {
            return Some((format!("the page is still busy: {}", line::mention(spinner, None)).into(), SPINNER_MS));
        }
        let text = self.expect_text?;
        let before = self.before.filter(|_| !self.is_new_document()).map_or(0, |page| page.count_text(text));
        let is_new = self.after.is_some_and(|page| page.count_text(text) > before);
        (!is_new).then(|| (format!("the text {} did not appear", excerpt(text, 80)).into(), u64::MAX))
    }
}
