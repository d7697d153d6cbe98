//! What a verdict's line says besides the verdict.

use bridge_protocol::{Action, Advice, Prose, prose, text::excerpt};

use super::evidence::{Evidence, ScrollPosition};
use crate::{
    action::{
        aftermath,
        facts::{DialogKind, Resource},
        readback::{Contents, Expected},
        request::Request,
    },
    page::{diff::Kind, line, tree::Node},
};

impl Evidence<'_> {
    /// What is worth saying whatever the verdict.
    pub(super) fn facts(self) -> Vec<Prose> {
        let (account, mut facts) = (self.account, Vec::<String>::new());
        for dialog in account.dialogs.iter().take(3) {
            let answer = if dialog.kind == DialogKind::Alert {
                ""
            } else if dialog.accepted {
                " accepted"
            } else {
                " dismissed"
            };
            facts.push(format!("{} {}{answer}", dialog.kind, excerpt(&dialog.text, 200)));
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
        let errors = account.errors.iter().filter_map(|(_, message)| message.as_ref());
        facts.extend(errors.take(2).map(|error| format!("page error {}", excerpt(error, 200))));
        let asked = account.prompts.first().filter(|_| self.has_entered_text());
        facts.extend(asked.map(|(prompt, _)| aftermath::prompt(*prompt)));
        facts.extend(account.interrupted_ms.map(|_| "the user was working in the tab too".into()));
        if self.sent.action.is_some() && self.navigated() {
            facts.push("navigated".into());
        }
        if self.sent.navigates && self.any_impact(|impact| impact.focus_moved) {
            facts.extend(
                self.after
                    .and_then(|page| page.all().filter(|node| node.has_state("focused")).last())
                    .map(|node| format!("focus on {}", line::mention(node, None))),
            );
        }
        let is_selecting = self.sent.action != Some(Action::Highlight) && self.sent.expected == Expected::Nothing;
        facts.extend(self.selection().filter(|_| is_selecting && self.has_effect()));
        if let Some(Contents::Passage { line: Some(line), .. }) = self.contents() {
            facts.push(format!("at {line}"));
        }
        facts.extend(aftermath::tool_answer(account));
        facts.extend(account.copies.last().map(|text| aftermath::copy(text)));
        if let Some(ScrollPosition { top, range, .. }) = self.sent.result.scroll {
            facts.push(match top {
                _ if range < 2.0 => "there is nothing to scroll".into(),
                _ if top < 1.0 => "at the top".into(),
                _ if top >= range - 1.0 => "at the bottom".into(),
                _ => format!("{:.0}% down", 100.0 * top / range),
            });
        }
        let new_tabs = account.spawned.iter().filter(|tab| tab.place.site.is_none()).map(aftermath::new_tab);
        let downloads = account.downloads.iter().filter(|download| download.error.is_none()).map(aftermath::download);
        let is_told = |request: &&Request| {
            request.resource != Resource::Script
                && (request.is_write() || (request.has_failed() && !request.is_document()))
        };
        let mut told: Vec<_> = account.action_requests().filter(is_told).collect();
        let is_telling = |request: &Request| account.telling_requests().any(|other| std::ptr::eq(other, request));
        told.sort_by_cached_key(|request| (!is_telling(request), !request.has_failed()));
        told.retain(|request| request.outcome().is_some());
        told.truncate(3);
        told.sort_by_key(|request| request.at_ms);
        let is_untold =
            |request: &&Request| request.mocked.is_some() && !told.iter().any(|other| other.is_like(request));
        let mut mocked: Vec<_> = account.requests.iter().filter(is_untold).filter_map(Request::outcome).collect();
        mocked.dedup();
        let mocked = mocked.into_iter().take(3).map(Prose::from);
        let requests = told.into_iter().filter_map(Request::outcome).map(Prose::from);
        let is_coming = account.telling_requests().any(|request| request.is_open() && request.has_succeeded());
        let coming = (is_coming && !account.has_committed()).then(|| "an answer is still coming in".into());
        let facts = facts.into_iter().map(Prose::from).chain(self.hold_remarks());
        facts.chain(new_tabs).chain(downloads).chain(requests).chain(mocked).chain(coming).collect()
    }

    /// What to say when nothing was seen. Another try is advised only if the page gave no sign of hearing this one.
    pub(super) fn advice(self) -> Prose {
        let (sent, account) = (self.sent, self.account);
        let mut doubtful = self.changes.iter().filter(|attributed| attributed.shows() && !attributed.is_caused());
        let is_amid_changes =
            doubtful.clone().any(|attributed| attributed.cause.is_traced() && attributed.may_be_caused());
        let untraced = doubtful.any(|attributed| !attributed.self_updating && !attributed.change.is_numeric);
        let by_focus =
            self.changes.iter().any(|attributed| attributed.is_caused() && self.is_only_of_focus(attributed));
        let restyle = self.restyle();
        let is_heard = account.ran_ms.is_some() || account.action_requests().next().is_some();
        match sent.action {
            None => "no page was loaded",
            Some(Action::Call) => "no effect seen; check before repeating",
            _ if account.interrupted_ms.is_some() => "nothing was traced to this input; check before repeating",
            Some(Action::Scroll) => "nothing moved",
            _ if self.is_new_document() => "the page navigated later, perhaps by itself",
            _ if by_focus && self.has_lost_target() => {
                "the target was drawn anew as the focus moved, so the click may have missed it"
            }
            _ if by_focus => "only the move of the focus changed the page",
            _ if self.caused().any(|change| change.node.is_announcement()) => "only a notice went, as it may by itself",
            _ if is_amid_changes => "the page changed, but where it also changes by itself; check before repeating",
            _ if untraced => {
                let seen = "the page changed, but not traceably from this input; see observe ";
                return prose![seen, Advice::option("diff"), " before repeating"];
            }
            _ if sent.on_canvas => "no effect seen outside the drawing; take a screenshot before repeating",
            _ if restyle.is_some() => {
                let change = restyle.unwrap_or_default().0;
                return format!("only its markup changed: {change}; it may be a toggle that repeating would undo")
                    .into();
            }
            _ if account.has_written() => {
                "nothing changed on the page, though a request went out; check before repeating"
            }
            _ if account.has_posted => "no effect seen, though the page sent a message; check before repeating",
            _ if account.has_left_traces => {
                "no effect seen, though the page stored or sent something; check before repeating"
            }
            _ if self.any_impact(|impact| impact.cancelled) => "the page cancelled the click, so the box is as it was",
            _ if is_heard && account.any_doc(|doc| doc.hidden) => {
                let seen = "no effect seen, though the page's code ran; the tab is hidden, so observe it with ";
                return prose![seen, Advice::option("wake")];
            }
            _ if is_heard => "no effect seen, though the page's code ran; check before repeating",
            _ if self.after.and_then(|page| page.hidden).is_some_and(|hidden| !hidden.can_wake) => {
                "no effect seen; the tab is hidden, so ask the user to put it on the screen"
            }
            _ if account.any_doc(|doc| doc.hidden) => {
                return prose!["no effect seen; the tab is hidden, so try ", Advice::option("wake")];
            }
            _ if sent.trusted => "no effect seen; take a screenshot, or try another target",
            _ => return prose!["no effect seen; try ", Advice::option("trusted"), ", or another target"],
        }
        .into()
    }
}
