//! What counts as an action's effect.

use std::collections::HashSet;

use bridge_protocol::Action;

use super::{Blamed, Evidence};
use crate::page::{
    diff::Kind,
    tree::{Key, Node},
};

/// The grade of what the move of the focus caused.
const BY_FOCUS: u8 = 3;

fn keys_inside<'a>(nodes: impl Iterator<Item = &'a Node>) -> HashSet<Key> {
    nodes.flat_map(Node::all).map(|node| node.key).collect()
}

impl Evidence<'_> {
    /// Leaving one field for a control runs that field's checks, whatever the control does. But some lists open on focus.
    pub(super) fn is_only_of_focus(self, Blamed { change, grade, .. }: &Blamed) -> bool {
        let Some(target) = self.deed.control.as_ref().filter(|_| *grade == BY_FOCUS) else { return false };
        let opens = change.kind == Kind::Added && change.node.is_option() && self.has_target(self.after);
        !(opens || (change.kind == Kind::Changed && change.node.key == target.key))
    }

    fn has_changed_the_page(self) -> bool {
        // A tooltip answers the pointer's arrival, not the click.
        let is_hover = self.deed.action == Some(Action::Hover);
        let tooltips =
            keys_inside(self.caused().map(|change| change.node).filter(|node| !is_hover && node.role == "tooltip"));
        // A notice goes by itself after a while.
        let is_notice = |node: &&Node| {
            matches!(&*node.role, "status" | "alert") && node.all().all(|inner| Some(inner.key) != self.deed.target)
        };
        let notices = keys_inside(self.before.iter().flat_map(|page| page.all()).filter(is_notice));
        self.changes.iter().filter(|blamed| blamed.is_caused() && !self.is_only_of_focus(blamed)).any(
            |Blamed { change, grade, .. }| {
                let has_expired =
                    *grade < BY_FOCUS && change.kind == Kind::Removed && notices.contains(&change.node.key);
                change.kind != Kind::Replaced && !has_expired && !tooltips.contains(&change.node.key)
            },
        )
    }

    pub(super) fn has_effect(self) -> bool {
        let (deed, pulse) = (self.deed, self.pulse);
        let scrolled = pulse.any_doc(|doc| doc.scrolled);
        if deed.action == Some(Action::Scroll) && !scrolled {
            return deed.outcome.is_in_view;
        }
        let reads_back = self.contents().and_then(|contents| deed.expected.is_met_by(contents)) == Some(true);
        let moved_focus = (deed.navigates && pulse.any_doc(|doc| doc.focus_moved || doc.caret_moved))
            || (deed.action == Some(Action::Click) && pulse.any_doc(|doc| doc.field_focused));
        reads_back
            || self.has_changed_the_page()
            || scrolled
            || moved_focus
            || self.navigated()
            || self.expect_text.is_some()
            || deed.outcome.files.as_deref() == Some("held")
            || !pulse.downloads.is_empty()
            || pulse.spawned.iter().any(|tab| self.is_prompt(tab.at_ms))
            || pulse.all_dialogs().any(|dialog| dialog.caused && dialog.kind == "alert")
    }
}
