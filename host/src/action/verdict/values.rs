//! Whether a field holds what was put there: just after the input, and after the later steps of an `act`.

use bridge_protocol::{Action, text::excerpt};

use super::evidence::Evidence;
use crate::{
    action::readback::{Contents, Expected, is_same_but_for_formatting},
    page::{
        Page,
        diff::{Change, Kind},
        filter::fold,
        line,
        tree::Node,
    },
};

/// A field as a step left it.
pub struct Entry {
    pub field: Node,
    value: String,
}

/// What became of an entry.
pub struct Loss {
    pub words: String,
    /// The field is empty and the value shows elsewhere, as when a form has been sent.
    pub is_echoed: bool,
}

/// A long value is a text of its own, and a secret only says that it is there.
fn shown_value(field: &Node) -> String {
    let details = field.details();
    let long = || field.children.iter().find(|inner| inner.key == field.key.of_value()).map(|inner| inner.name.clone());
    let secret = || details.secret.then(|| "a secret".into());
    secret().or_else(long).or_else(|| details.value.clone()).unwrap_or_default()
}

impl Entry {
    pub fn of(field: &Node) -> Option<Self> {
        Some(Self { field: field.bare(), value: shown_value(field) }).filter(|entry| !entry.value.is_empty())
    }

    /// `None` if the field holds it still, or has gone.
    pub fn loss(&self, before: &Page, after: &Page) -> Option<Loss> {
        let alike: Vec<_> = after.all().filter(|node| node.looks_like(&self.field)).collect();
        let is_redrawn = |node: &&Node| alike.len() == 1 && before.get(node.key).is_none();
        let now = after.get(self.field.key).or(alike.first().copied().filter(is_redrawn))?;
        let held = shown_value(now);
        let holds = if held.is_empty() { "is empty".into() } else { format!("holds {}", excerpt(&held, 80)) };
        // A suggestion completes what was entered.
        let is_completed = now.role != "spinbutton"
            && self.value.contains(char::is_alphabetic)
            && fold(&held).contains(&fold(&self.value));
        (!is_completed && !is_same_but_for_formatting(&self.value, &held)).then(|| Loss {
            words: format!("{} lost its value, and now {holds}", line::mention(now, None)),
            is_echoed: held.is_empty() && after.count_text(&self.value) > before.count_text(&self.value),
        })
    }
}

impl Evidence<'_> {
    fn shows_anew(self, text: &str) -> bool {
        let shows = |node: &Node| {
            fold(&node.name).contains(text)
                || node.details().value.as_ref().is_some_and(|value| fold(value).contains(text))
        };
        // A sentence about a filled value is more likely to refuse it than to hold it.
        let letters = |text: &str| text.matches(char::is_alphanumeric).count();
        let is_bare = |change: &Change| {
            let old = change.old.map_or(0, |old| letters(&old.name));
            let entered = self.sent.expected.text().map_or(0, letters);
            change.node.is_control() || letters(&change.node.name) <= old + entered + 2
        };
        self.caused().any(|change| {
            change.kind != Kind::Removed
                && !change.node.is_announcement()
                && Some(change.node.key) != self.sent.target
                && (self.sent.action != Some(Action::Fill) || is_bare(change))
                && shows(change.node)
                && !change.old.is_some_and(shows)
        })
    }

    /// The text has turned up elsewhere: whole, as a line of a terminal does, or as chips, with the `rest` in the field.
    fn is_echoed(self, rest: &str) -> bool {
        let Some(text) = self.sent.expected.text().filter(|text| !text.trim().is_empty()) else { return false };
        let are_chips = |separators: &[char]| {
            let mut pieces: Vec<_> = text.split(separators).map(fold).filter(|piece| !piece.is_empty()).collect();
            let is_rest = rest.trim().is_empty() || pieces.pop_if(|last| *last == fold(rest)).is_some();
            is_rest && !pieces.is_empty() && pieces.iter().all(|piece| self.shows_anew(piece))
        };
        let is_consumed = rest.trim().is_empty() || self.sent.action == Some(Action::Type);
        (is_consumed && self.shows_anew(&fold(text)))
            || are_chips(&[',', ';', '\n', '\t'])
            || are_chips(&[',', ';', '\n', '\t', ' '])
    }

    /// The field was replaced, as when a form is drawn again, so its successor of the same name is read back.
    fn redrawn_field(self) -> Option<Contents> {
        let old = self.control().filter(|_| self.sent.expected != Expected::Nothing && !self.is_new_document())?;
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
            Expected::Passage => None,
            Expected::Selected(..) => Some(Contents::Text { value: details.value.clone()? }),
            _ if replacement.is_field() && !details.secret && replacement.children.is_empty() => {
                Some(Contents::Text { value: details.value.clone().unwrap_or_default() })
            }
            _ => None,
        }
    }

    pub(super) fn value_trouble(self) -> Option<String> {
        let redrawn = self.redrawn_field();
        let Some(contents) = self.contents().or(redrawn.as_ref()) else {
            return (self.sent.expected == Expected::Passage).then(|| "it has gone, so it cannot be read back".into());
        };
        if let Some(line) = contents.text().and_then(|held| self.sent.expected.reindented_in(held)) {
            return Some(format!("the indentation was changed, and a line reads back as {}", excerpt(line, 80)));
        }
        if self.sent.expected.is_met_by(contents) != Some(false) {
            return None;
        }
        // Enter or Tab in typed text sends it or moves on, so the field need not hold it.
        let has_keys = match &self.sent.expected {
            Expected::Addition { text, to } if self.sent.action == Some(Action::Type) => text
                .split_once(['\n', '\t'])
                .is_some_and(|(typed, _)| !contents.is_cut(to.as_deref().unwrap_or_default(), typed)),
            _ => false,
        };
        if contents.text().is_some_and(|rest| self.is_echoed(rest))
            || (has_keys && self.caused().any(|change| !change.node.is_field()))
        {
            return None;
        }
        Some(match (&self.sent.expected, contents.text()) {
            (Expected::Checked(wanted), _) => {
                let why =
                    if self.any_impact(|impact| impact.cancelled) { ", as the page cancelled the click" } else { "" };
                format!("it is still {}{why}", if *wanted { "unchecked" } else { "checked" })
            }
            (Expected::Selected(..), _) => "the page changed the selection back".into(),
            (Expected::Passage, _) if self.sent.action == Some(Action::Highlight) => {
                "the words are not selected".into()
            }
            (Expected::Passage, _) => "the text is not the old one with just that passage changed".into(),
            (_, Some(value)) => format!("the value reads back as {}", excerpt(value, 80)),
            (_, None) => "the secret value does not read back the same".into(),
        })
    }
}
