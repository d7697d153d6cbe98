//! What the user's approval, or the want of it, makes of a verdict.

use bridge_protocol::{Prose, Verdict};

use super::evidence::Evidence;
use crate::action::{
    facts::{Decision, HoldKind},
    holds::{self, Held, standing},
};

impl Evidence<'_> {
    /// What a page sends as a link is followed to another page is measurement.
    fn is_dispensable(self, held: &Held) -> bool {
        held.is(Decision::Withdrawn)
            && self.account.has_committed()
            && self.control().is_some_and(|target| target.role == "link")
    }

    /// The page has sent it again by itself.
    fn is_repeated(self, held: &Held) -> bool {
        self.account.requests.iter().any(|request| held.is_like(request) && request.response.is_some())
    }

    /// The verdict of an action that has not sent all that it meant to.
    pub(super) fn unsent(self) -> Option<(Verdict, Prose)> {
        let own = || self.account.own_holds();
        let refused = own().filter(|held| held.is_refused() && !self.is_dispensable(held));
        let missed = own().filter(|held| held.hold.kind == HoldKind::Missed && !self.is_repeated(held));
        // With a part of it sent, the change may have been made.
        let has_sent = own().any(Held::was_let_go);
        let if_refused = if has_sent { Verdict::Uncertain } else { Verdict::Blocked };
        (standing(own().filter(|held| held.is_pending())).map(|reason| (Verdict::NeedsHuman, reason)))
            .or_else(|| standing(refused).map(|reason| (if_refused, reason)))
            .or_else(|| standing(missed).map(|reason| (Verdict::Uncertain, reason)))
    }

    /// The holds that do not decide the verdict.
    pub(super) fn hold_remarks(self) -> impl Iterator<Item = Prose> {
        let holds = &self.account.holds;
        let approved = self.account.own_holds().filter(|held| held.was_let_go());
        let dropped = self.account.own_holds().filter(|held| self.is_dispensable(held));
        let others: Vec<_> = holds.iter().filter(|held| !held.is_own && held.is_pending()).collect();
        let others = holds::named(&others).map(|name| format!("the user is asked about the page's own {name}").into());
        [standing(approved), standing(dropped), others].into_iter().flatten()
    }
}
