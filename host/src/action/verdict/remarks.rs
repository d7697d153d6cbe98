//! What a verdict's line says besides the verdict.

use bridge_protocol::{Action, Advice, Prose, prose, text::excerpt};

use super::evidence::{Evidence, ScrollPosition, place_name, ungranted};
use crate::{
    action::{progress::DialogKind, request::Request},
    page::{diff::Kind, line, tree::Node},
};

impl Evidence<'_> {
    /// What is worth saying whatever the verdict.
    pub(super) fn facts(self) -> Vec<Prose> {
        let (progress, mut facts) = (self.progress, Vec::<String>::new());
        for dialog in progress.all_dialogs().take(3) {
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
        facts.extend(
            progress
                .docs
                .iter()
                .flat_map(|doc| &doc.errors)
                .take(2)
                .map(|error| format!("page error {}", excerpt(error, 200))),
        );
        facts.extend(progress.interruption.map(|_| "the user was working in the tab too".into()));
        if self.sent.action.is_some() && self.navigated() {
            facts.push("navigated".into());
        }
        if self.sent.navigates && progress.any_doc(|doc| doc.focus_moved) {
            facts.extend(
                self.after
                    .and_then(|page| page.all().filter(|node| node.has_state("focused")).last())
                    .map(|node| format!("focus on {}", line::mention(node, None))),
            );
        }
        if let Some(ScrollPosition { top, range, .. }) = self.sent.result.scroll {
            facts.push(match top {
                _ if range < 2.0 => "there is nothing to scroll".into(),
                _ if top < 1.0 => "at the top".into(),
                _ if top >= range - 1.0 => "at the bottom".into(),
                _ => format!("{:.0}% down", 100.0 * top / range),
            });
        }
        let new_tabs = progress.spawned.iter().filter(|tab| tab.place.site.is_none()).map(|tab| {
            prose![
                format!("new tab {} ", tab.tab),
                tab.place.url.as_ref().map_or("(blank)".into(), |_| place_name(&tab.place))
            ]
        });
        let downloads = progress.downloads.iter().filter(|download| download.error.is_none()).map(|download| {
            match (&download.site, download.finished_path()) {
                (Some(site), _) => prose!["a file came from ", ungranted(site)],
                (_, Some(path)) => format!("downloaded {}", excerpt(path, 400)).into(),
                _ => "a download began and has not finished".into(),
            }
        });
        let mut told: Vec<_> = progress
            .action_requests()
            .filter(|request| {
                !request.is_open()
                    && request.kind != "script"
                    && (request.is_write() || (request.has_failed() && !request.is_document()))
            })
            .collect();
        told.sort_by_key(|request| !request.has_failed());
        let requests = told.iter().take(3).map(|request| {
            format!("{} {}", request.label(), request.status.map_or("failed".into(), |status| status.to_string()))
        });
        facts.into_iter().map(Prose::from).chain(new_tabs).chain(downloads).chain(requests.map(Prose::from)).collect()
    }

    /// What to try when nothing was seen.
    pub(super) fn advice(self) -> Prose {
        let (sent, progress) = (self.sent, self.progress);
        let untraced = self.changes.iter().any(|attributed| {
            !attributed.is_caused()
                && !attributed.self_updating
                && !attributed.change.is_numeric
                && attributed.change.kind != Kind::Replaced
        });
        let is_amid_changes = self.changes.iter().any(|attributed| {
            attributed.may_be_caused() && !attributed.is_caused() && attributed.change.kind != Kind::Replaced
        });
        let by_focus =
            self.changes.iter().any(|attributed| attributed.is_caused() && self.is_only_of_focus(attributed));
        match sent.action {
            None => "no page was loaded",
            _ if progress.interruption.is_some() => "nothing was traced to this input; check before repeating",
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
            _ if progress.any_doc(|doc| doc.restyled) => {
                "only the target's class or image changed; it may be a toggle that repeating would undo"
            }
            _ if progress.action_requests().any(Request::is_write) => {
                "nothing changed on the page, though a request went out; check before repeating"
            }
            _ if progress.any_doc(|doc| doc.messaged) => {
                "no effect seen, though the page sent a message; check before repeating"
            }
            _ if self.after.and_then(|page| page.hidden).is_some_and(|hidden| !hidden.can_wake) => {
                "no effect seen; the tab is hidden, so ask the user to put it on the screen"
            }
            _ if progress.any_doc(|doc| doc.hidden) => {
                return prose!["no effect seen; the tab is hidden, so try ", Advice::option("wake")];
            }
            _ if sent.trusted => "no effect seen; take a screenshot, or try another target",
            _ => return prose!["no effect seen; try ", Advice::option("trusted"), ", or another target"],
        }
        .into()
    }
}
