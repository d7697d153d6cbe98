//! What counts as an action's effect.

use std::collections::HashSet;

use bridge_protocol::Action;

use super::evidence::{AttributedChange, Cause, Evidence, FilesOutcome};
use crate::{
    action::progress::DialogKind,
    page::{
        diff::Kind,
        tree::{Key, Node},
    },
};

fn keys_inside<'a>(nodes: impl Iterator<Item = &'a Node>) -> HashSet<Key> {
    nodes.flat_map(Node::all).map(|node| node.key).collect()
}

impl Evidence<'_> {
    /// Leaving one field for a control runs that field's checks, whatever the control does. But some lists open on focus.
    pub(super) fn is_only_of_focus(self, AttributedChange { change, cause, .. }: &AttributedChange) -> bool {
        let Some(target) = self.sent.control.as_ref().filter(|_| *cause == Cause::Focus) else { return false };
        let opens = change.kind == Kind::Added && change.node.is_option() && self.has_target(self.after);
        !(opens || (change.kind == Kind::Changed && change.node.key == target.key))
    }

    fn has_changed_the_page(self) -> bool {
        // A tooltip answers the pointer's arrival, not the click.
        let is_hover = self.sent.action == Some(Action::Hover);
        let tooltips =
            keys_inside(self.caused().map(|change| change.node).filter(|node| !is_hover && node.role == "tooltip"));
        // A notice goes by itself after a while.
        let is_notice = |node: &&Node| {
            matches!(&*node.role, "status" | "alert") && node.all().all(|inner| Some(inner.key) != self.sent.target)
        };
        let notices = keys_inside(self.before.iter().flat_map(|page| page.all()).filter(is_notice));
        self.changes.iter().filter(|attributed| attributed.is_caused() && !self.is_only_of_focus(attributed)).any(
            |AttributedChange { change, cause, .. }| {
                let has_expired =
                    *cause < Cause::Focus && change.kind == Kind::Removed && notices.contains(&change.node.key);
                change.kind != Kind::Replaced && !has_expired && !tooltips.contains(&change.node.key)
            },
        )
    }

    pub(super) fn has_effect(self) -> bool {
        let (sent, progress) = (self.sent, self.progress);
        let scrolled = progress.any_doc(|doc| doc.scrolled);
        if sent.action == Some(Action::Scroll) && !scrolled {
            return sent.result.scroll.is_some_and(|scroll| scroll.shows_target);
        }
        let reads_back = self.contents().and_then(|contents| sent.expected.is_met_by(contents)) == Some(true);
        let moved_focus = (sent.navigates && progress.any_doc(|doc| doc.focus_moved || doc.caret_moved))
            || (sent.action == Some(Action::Click) && progress.any_doc(|doc| doc.field_focused));
        // The person's input could have done these too.
        let is_untraced = scrolled || moved_focus || self.expect_text.is_some();
        reads_back
            || self.has_changed_the_page()
            || (is_untraced && progress.interruption.is_none())
            || self.navigated()
            || sent.result.files == Some(FilesOutcome::Held)
            || !progress.downloads.is_empty()
            || progress.spawned.iter().any(|tab| self.is_prompt(tab.at_ms))
            || progress.all_dialogs().any(|dialog| dialog.kind == DialogKind::Alert)
    }
}
