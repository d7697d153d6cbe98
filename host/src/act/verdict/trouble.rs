//! The ways in which an action's effect goes wrong.

use bridge_protocol::{
    Action,
    text::{excerpt, printable},
};

use super::{Evidence, PROMPT_MS, place_name};
use crate::{
    act::{
        pulse::Pending,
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
        // A sentence about a filled value is more likely to refuse it than to hold it.
        let letters = |text: &str| text.matches(char::is_alphanumeric).count();
        let is_bare = |change: &Change| {
            let old = change.old.map_or(0, |old| letters(&old.name));
            change.node.is_control() || letters(&change.node.name) <= old + letters(&text) + 2
        };
        self.caused().any(|change| {
            change.kind != Kind::Removed
                && !change.node.is_announcement()
                && (self.deed.action != Some(Action::Fill) || is_bare(change))
                && shows(change.node)
                && !change.old.is_some_and(shows)
        })
    }

    /// The field was replaced, as when a form is drawn again, so its successor of the same name is read back.
    fn redrawn_field(self) -> Option<Contents> {
        let old = self
            .deed
            .control
            .as_ref()
            .filter(|_| self.deed.expected != Expected::Nothing && !self.is_new_document())?;
        let heir = self
            .after?
            .all()
            .filter(|node| node.looks_like(old))
            .find(|node| self.before.is_some_and(|before| before.get(node.key).is_none()))?;
        let value = match self.deed.expected {
            Expected::Checked(_) if !matches!(&*heir.role, "clickable" | "link") => None,
            Expected::Selected(..) => Some(heir.details().value.clone()?),
            _ if heir.is_field() && !heir.details().secret && heir.children.is_empty() => {
                Some(heir.details().value.clone().unwrap_or_default())
            }
            _ => return None,
        };
        Some(Contents {
            value,
            checked: Some(heir.has_state("checked") || heir.has_state("pressed")),
            ..Contents::default()
        })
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
        let has_keys = match &self.deed.expected {
            Expected::Addition { text, to } if self.deed.action == Some(Action::Type) => text
                .split_once(['\n', '\t'])
                .is_some_and(|(typed, _)| !contents.is_cut(to.as_deref().unwrap_or_default(), typed)),
            _ => false,
        };
        if (is_consumed && self.is_echoed()) || (has_keys && self.caused().any(|change| !change.node.is_field())) {
            return None;
        }
        Some(match (&self.deed.expected, &contents.value) {
            (Expected::Checked(wanted), _) => format!("it is still {}", if *wanted { "unchecked" } else { "checked" }),
            (Expected::Selected(..), _) => "the page changed the selection back".into(),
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
        (!fields.is_empty() && self.deed.action.is_some()).then(|| format!("marked invalid: {}", fields.join(", ")))
    }

    fn dismissed_dialog(self) -> Option<String> {
        self.pulse.all_dialogs().find(|dialog| !dialog.accepted && dialog.caused)?;
        let first = if self.has_lost_target() { "its target has gone, so bring that back and " } else { "" };
        Some(format!("{first}repeat with --dialog accept to go ahead"))
    }

    fn blocked_popup(self) -> Option<String> {
        // What follows a write cannot always be traced.
        let has_written = self.pulse.own_requests().any(Request::is_write);
        let mut popups = self.pulse.docs.iter().flat_map(|doc| &doc.popups);
        let address = &popups.find(|popup| popup.caused || has_written)?.address;
        let is_known = address.starts_with("http");
        let what = if is_known { format!("a popup of {}", address::shown(address)) } else { "a popup".into() };
        let advice = match (is_known, has_written) {
            (true, true) => "; open that, since repeating would send the requests again",
            (true, false) => "; open that, or repeat with --trusted",
            (false, true) => ", which --trusted allows; repeating would send the requests again",
            (false, false) => "; repeat with --trusted",
        };
        Some(format!("the browser blocked {what}{advice}"))
    }

    fn spinner(self) -> Option<&'a Node> {
        let spins =
            |node: &Node| node.has_state("busy") || (node.role == "progressbar" && node.details().value.is_none());
        self.caused()
            .find(|change| change.kind != Kind::Removed && spins(change.node) && !change.old.is_some_and(spins))
            .map(|change| change.node)
    }

    /// Something went wrong, and until when it may come right.
    pub(super) fn trouble(self) -> Option<(String, u64)> {
        let failed = || {
            let has_failed = self.same_site_requests().any(|request| request.is_write() && request.has_failed());
            (has_failed || self.pulse.has_abandoned_a_write()).then(|| "a request failed".into())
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
            .or_else(|| self.dismissed_dialog())
            .or_else(|| self.blocked_popup())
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
}
