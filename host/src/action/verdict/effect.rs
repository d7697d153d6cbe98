//! What counts as an action's effect.

use std::collections::HashSet;

use bridge_protocol::{Action, text::excerpt};

use super::evidence::{Evidence, FilesOutcome};
use crate::{
    action::{
        cause::Cause,
        changes::AttributedChange,
        facts::DialogKind,
        impact::{Restyle, Shift, Trait},
        readback::{Expected, is_shortened},
    },
    page::{
        diff::Kind,
        line,
        tree::{Key, Node},
    },
};

/// The beginnings of words for a state that tells of the gesture, of waiting or of failure, and not of a result.
const PASSING: &str = "rippl wave ink press focus hover touch click tap anim transition enter leav load busy pend spin \
    progress disabl error invalid fail shak tooltip";

fn keys_inside<'a>(nodes: impl Iterator<Item = &'a Node>) -> HashSet<Key> {
    nodes.flat_map(Node::all).map(|node| node.key).collect()
}

fn is_lasting(Trait { name, value }: &&Trait) -> bool {
    let spaced = format!("{name} {value}").chars().fold(String::new(), |mut text, c| {
        text.extend(c.is_uppercase().then_some(' ').into_iter().chain(c.to_lowercase()));
        text
    });
    !spaced.split(|c: char| !c.is_alphabetic()).any(|word| PASSING.split(' ').any(|start| word.starts_with(start)))
}

/// `+active -idle`, unless only passing states changed.
fn lasting_change(Restyle { gained, lost, .. }: &Restyle) -> Option<String> {
    let word = |sign: char, Trait { name, value }: &Trait| match &**name {
        "class" => format!("{sign}{value}"),
        _ if value.is_empty() => format!("{sign}{name}"),
        _ => format!("{sign}{name}={value}"),
    };
    let is_replaced = |old: &&Trait| old.name != "class" && gained.iter().any(|new| new.name == old.name);
    let lost = lost.iter().filter(is_lasting).filter(|old| !is_replaced(old)).map(|old| word('-', old));
    let mut words: Vec<_> = gained.iter().filter(is_lasting).map(|new| word('+', new)).chain(lost).collect();
    words.dedup();
    (!words.is_empty()).then(|| excerpt(&words.join(" "), 50))
}

impl Evidence<'_> {
    /// Leaving one field for a control runs that field's checks, whatever the control does. But some lists open on focus.
    pub(super) fn is_only_of_focus(self, AttributedChange { change, cause, .. }: &AttributedChange) -> bool {
        let opens = || change.kind == Kind::Added && change.node.is_option() && self.has_target(self.after);
        *cause == Cause::Focus
            && !(change.kind == Kind::Changed && Some(change.node.key) == self.sent.target)
            && !opens()
    }

    pub(super) fn has_changed_the_page(self) -> bool {
        // A tooltip answers the pointer's arrival, not the click.
        let is_hover = self.sent.action == Some(Action::Hover);
        let tooltips =
            keys_inside(self.caused().map(|change| change.node).filter(|node| !is_hover && node.role == "tooltip"));
        // A notice goes by itself after a while.
        let is_notice = |node: &&Node| {
            matches!(&*node.role, "status" | "alert") && node.all().all(|inner| Some(inner.key) != self.sent.target)
        };
        let notices = keys_inside(self.before.iter().flat_map(|page| page.all()).filter(is_notice));
        // A press on plain content is how a person leaves a field, so there the focus is the point.
        let is_on_control = self.control().is_some();
        let mut caused = self.changes.iter().filter(|attributed| attributed.is_caused() && attributed.shows());
        caused.any(|attributed @ AttributedChange { change, cause, .. }| {
            let has_expired =
                *cause == Cause::Likely && change.kind == Kind::Removed && notices.contains(&change.node.key);
            let is_of_focus = (is_on_control || change.kind == Kind::Added) && self.is_only_of_focus(attributed);
            !has_expired && !is_of_focus && !tooltips.contains(&change.node.key)
        })
    }

    pub(super) fn reads_back(self) -> bool {
        self.contents().and_then(|contents| self.sent.expected.is_met_by(contents)) == Some(true)
    }

    /// Such an input is done, whatever the page then asks for, as an editor does for the clipboard.
    pub(super) fn has_entered_text(self) -> bool {
        (self.sent.expected.text().is_some() || self.sent.expected == Expected::Passage) && self.reads_back()
    }

    /// A deletion reads back as typing does. An editor may draw it in a frame that it had asked for before the key.
    fn has_deleted_text(self) -> bool {
        let value = |node: &Node| node.details().value.clone().unwrap_or_default();
        let mut focused = self.changes.iter().map(|one| &one.change).filter(|change| change.node.has_state("focused"));
        self.sent.deletes
            && focused.any(|change| {
                change
                    .old
                    .is_some_and(|old| old.key == change.node.key && is_shortened(&value(old), &value(change.node)))
            })
    }

    pub(super) fn has_effect(self) -> bool {
        let (sent, account) = (self.sent, self.account);
        if sent.action == Some(Action::Scroll) && !account.scrolled {
            return sent.result.scroll.is_some_and(|scroll| scroll.shows_target);
        }
        let moved_focus = (sent.navigates && self.any_impact(|impact| impact.focus_moved || impact.caret_moved))
            || (sent.action == Some(Action::Click) && self.any_impact(|impact| impact.field_focused));
        // The person's input could have done these too.
        let is_untraced = account.scrolled || moved_focus || self.has_deleted_text() || self.expect_text.is_some();
        self.reads_back()
            || self.has_changed_the_page()
            || (is_untraced && account.interrupted_ms.is_none())
            || self.navigated()
            || sent.result.files == Some(FilesOutcome::Held)
            || !account.downloads.is_empty()
            || !account.copies.is_empty()
            || account.tool.as_ref().is_some_and(|(_, answer)| answer.is_some())
            || account.spawned.iter().any(|tab| self.is_prompt(tab.at_ms))
            || account.dialogs.iter().any(|dialog| dialog.kind == DialogKind::Alert)
    }

    /// How the input changed its target's markup for good, and whether that shows.
    pub(super) fn restyle(self) -> Option<(String, bool)> {
        let restyle = self.impacts.iter().find_map(|impact| impact.restyle.as_ref())?;
        let has_failed = |new: &Trait| ["error", "invalid", "fail"].iter().any(|word| new.value.contains(word));
        let change = lasting_change(restyle).filter(|_| self.is_of_input(&restyle.traces))?;
        Some((change, restyle.shows && !restyle.gained.iter().any(has_failed)))
    }

    fn slide(self) -> Option<String> {
        let (doc, slide) = self.impacts.iter().find_map(|impact| Some((impact.doc, impact.slide.as_ref()?)))?;
        let first = self.after?.get(Key { doc, id: slide.id });
        let with = first.map(|node| format!(", with {}", line::mention(node, None))).unwrap_or_default();
        let way = if slide.came_in { "into" } else { "out of" };
        self.is_of_input(&slide.traces).then(|| format!("a panel slid {way} view{with}"))
    }

    /// An effect that no line of the page shows, in words.
    pub(super) fn unlisted_effect(self) -> Option<String> {
        let look = self.restyle().filter(|(_, shows)| *shows).map(|(change, _)| format!("its look changed: {change}"));
        let shift = self
            .impacts
            .iter()
            .find_map(|impact| impact.shift.as_ref())
            .filter(|shift| self.is_of_input(&shift.traces));
        let shift = shift.map(|&Shift { x, y, width, height, .. }| match (width, height) {
            (0, 0) => format!("it moved by {x},{y}"),
            _ => format!("its size changed by {width},{height}"),
        });
        let is_formatted = self.any_impact(|impact| impact.reformatted) && self.account.interrupted_ms.is_none();
        let format = is_formatted.then(|| "the formatting changed".into());
        shift.or_else(|| self.slide()).or(format).or(look).or_else(|| self.selection())
    }

    pub(super) fn selection(self) -> Option<String> {
        // A real pointer selects whatever words it is on, also those of a control that does nothing.
        let is_meant = !self.sent.trusted || self.sent.action == Some(Action::Press) || self.control().is_none();
        (self.impacts.iter().find_map(|impact| impact.selection.as_ref()))
            .filter(|selection| (is_meant || selection.editable) && self.account.interrupted_ms.is_none())
            .map(|selection| {
                // A selection also takes in text that no person could see.
                let shown = selection.text.as_ref().filter(|text| self.after.is_some_and(|page| page.shows(text)));
                let text = shown.map(|text| format!(": {}", excerpt(text, 80))).unwrap_or_default();
                format!("{} characters are selected{text}", selection.characters)
            })
    }
}
