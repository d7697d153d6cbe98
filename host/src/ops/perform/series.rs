//! What the steps of an `act` do to each other: a later one may undo a value, or an earlier one's write may fail meanwhile.

use bridge_protocol::{Action, Verdict};

use super::performer::Performer;
use crate::{
    action::{
        verbs::{Gesture, Plan},
        verdict::Entry,
    },
    ops::settle::Settled,
    page::{Page, tree::Node},
};

impl Performer<'_> {
    /// Adds to the verdict of the step at the place `at`, which found the page as `before`.
    pub(super) fn review(
        &mut self,
        at: usize,
        plan: &Plan,
        before: &Page,
        Settled { judgement, account, .. }: &mut Settled,
    ) {
        let page = &*self.run.page;
        let enters = match &plan.gesture {
            Gesture::Press { stroke } => !matches!(&*stroke.key, "Enter" | "Escape" | "Tab"),
            _ => matches!(plan.step.action(), Action::Fill | Action::Type | Action::Paste | Action::Select),
        };
        // Keys without a target go to the focus, or else to the field that was filled last.
        let focused = || before.all().find(|node| node.is_field() && node.has_state("focused")).map(|node| node.key);
        let named = self.run.target.filter(|_| plan.target.is_some());
        let own = named.or_else(focused).or(self.run.entries.last().map(|entry| entry.field.key)).filter(|_| enters);
        let mut losses = Vec::new();
        self.run.entries.retain(|entry| {
            let is_own = Some(entry.field.key) == own;
            let loss = entry.loss(before, page).filter(|_| !is_own && before.doc == page.doc);
            let is_kept = !is_own && loss.is_none();
            losses.extend(loss);
            is_kept
        });
        self.run.entries.extend(own.and_then(|key| Entry::of(page.get(key).filter(|node| node.is_field())?)));
        // A form empties itself once it is sent, and an option takes the place of what was typed to find it.
        let is_sent = account.has_written() || account.has_posted || losses.iter().any(|loss| loss.is_echoed);
        let is_chosen = self.run.target.and_then(|key| before.get(key)).is_some_and(Node::is_option);
        let mut is_in_doubt = !losses.is_empty() && !is_chosen && (enters || !is_sent);
        judgement.reasons.extend(losses.into_iter().map(|loss| loss.words.into()));

        let memory = self.tab.memory();
        for (place, earlier) in &self.run.actions {
            let account = memory.logbook.account(*earlier);
            let failed = account.telling_requests().find(|request| request.is_write() && request.has_failed());
            if let Some(request) = failed {
                judgement
                    .reasons
                    .push(format!("{} of step {} has failed meanwhile", request.label(), place + 1).into());
                is_in_doubt = true;
            }
        }
        self.run.actions.push((at, account.action));
        if is_in_doubt && judgement.verdict == Verdict::Succeeded {
            judgement.verdict = Verdict::Uncertain;
        }
    }
}
