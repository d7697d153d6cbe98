//! The ways in which an action's effect goes wrong.

use bridge_protocol::{
    Action, Advice, Prose, prose,
    text::{excerpt, printable},
};

use super::evidence::{Evidence, FilesOutcome};
use crate::{
    action::{
        aftermath, cause::Cause, durations, facts::ToolState, request::Request, startup::Shell, waiting::Awaited,
    },
    page::{
        Page,
        diff::Kind,
        line,
        tree::{Key, Node},
    },
};

impl<'a> Evidence<'a> {
    fn navigation_trouble(self) -> Option<Prose> {
        let account = self.account;
        if let Some(error) = account.navigation.as_ref().and_then(|navigation| navigation.error.as_ref()) {
            return Some(format!("the page failed to load ({})", printable(error)).into());
        }
        if account.awaits_page() {
            return Some("the next page has not answered".into());
        }
        if account.has_committed() && account.place.url.is_none() {
            return Some(prose!["landed on ", aftermath::place_name(&account.place)]);
        }
        if let Some(tab) = account.spawned.iter().find(|tab| tab.place.url.is_none() && tab.place.site.is_some()) {
            return Some(aftermath::new_tab(tab));
        }
        let status = account.document().filter(|request| request.has_failed()).and_then(Request::status);
        status
            .map(|status| format!("the site answered {status}"))
            .or(self.unreadable.map(str::to_owned))
            .map(Prose::from)
    }

    /// A new page that is still being parsed, and has nothing to use yet.
    fn is_unusable(self) -> bool {
        let is_bare = |page| matches!(Shell::of(page), Some(Shell::Empty | Shell::Blank));
        let is_unparsed = self.account.navigation.as_ref().is_some_and(|load| load.parsed_ms.is_none() && !load.loaded);
        self.account.has_committed() && is_unparsed && self.after.is_some_and(|page| page.is_loading && is_bare(page))
    }

    fn validation_trouble(self) -> Option<String> {
        let submits = matches!(self.sent.action, Some(Action::Click | Action::Press | Action::Type));
        let stopped = self.impacts.iter().filter(|_| submits).flat_map(|impact| {
            impact.validation.iter().map(|field| (Key { doc: impact.doc, id: field.id }, &field.message))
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
        self.account.dialogs.iter().find(|dialog| !dialog.accepted)?;
        let accept = Advice::option_with("dialog", "accept");
        if self.account.has_written() || self.account.has_posted {
            return Some(prose!["only ", accept, " goes ahead, but a repetition would send the requests again"]);
        }
        if self.account.has_left_traces {
            return Some(prose!["only ", accept, " goes ahead, but the page has stored or sent something already"]);
        }
        let first = if self.has_lost_target() { "its target has gone, so bring that back and " } else { "" };
        Some(prose![first, "repeat with ", accept, " to go ahead"])
    }

    fn blocked_popup(self) -> Option<Prose> {
        // What follows a write cannot always be traced.
        let is_own = |cause: &Cause| cause.is_traced() || *cause == Cause::Unknown || self.account.has_written();
        let (_, address) = self.account.popups.iter().find(|(cause, _)| is_own(cause))?;
        let advice = match address.starts_with("http") {
            true => "; open that, since a repetition would run the page's code again".into(),
            false => prose![
                ", as it does without ",
                Advice::option("trusted"),
                "; the page's code ran, so check what else it did"
            ],
        };
        Some(prose![aftermath::blocked_popup(address), advice])
    }

    fn failed_write(self) -> Option<Prose> {
        let account = self.account;
        let writes = || account.telling_requests().filter(|request| request.is_write());
        let is_lost = |request: &&Request| request.response.is_none() && (request.error.is_some() || request.is_open());
        if account.has_committed()
            && let Some(cut) =
                writes().filter(is_lost).find(|request| !request.fetch.as_ref().is_some_and(|fetch| fetch.keepalive))
        {
            // What a page sends as a link is followed to another page is measurement.
            let address = |page: Option<&'a Page>| page.and_then(|page| page.url.split('#').next());
            let is_by_link = self.control().is_some_and(|target| target.role == "link")
                && address(self.before) != address(self.after)
                && cut.at_ms <= durations::AT_ONCE
                && account.document().is_some_and(|document| document.at_ms <= durations::PROMPT);
            let has_answer = writes().any(|request| request.response.is_some() && request.has_failed());
            if !has_answer {
                return (!is_by_link).then(|| format!("the page left before {} was answered", cut.label()).into());
            }
        }
        // The page waited and gave up, though it neither left nor sent a newer one in its place.
        let has_waited =
            |request: &Request| request.ended_ms > Some(request.at_ms.saturating_add(durations::CALLED_OFF));
        let is_abandoned = account.navigation.is_none()
            && writes().next_back().is_some_and(|last| last.aborted && last.response.is_none() && has_waited(last));
        (is_abandoned || writes().any(Request::has_failed)).then(|| "a request failed".into())
    }

    fn download_trouble(self) -> Option<Prose> {
        let failed = self.account.downloads.iter().find(|download| download.error.is_some());
        failed.map(aftermath::download).or(self.account.lacks_a_download().then(|| aftermath::HELD_BACK.into()))
    }

    fn unfinished(self) -> Option<String> {
        let account = self.account;
        let is_awaited = |request: &&Request| request.is_unanswered() && (request.is_same_site() || request.is_write());
        let open = account.telling_requests().find(is_awaited).filter(|_| !account.has_committed());
        let has_thrown = account.errors.iter().any(|(cause, _)| cause.is_of_input());
        let is_refused = self.sent.result.files == Some(FilesOutcome::Refused);
        (open.map(|request| format!("the page is still busy with {}", request.label())))
            .or(account.has_tool(ToolState::Failed).then(|| "the tool failed, perhaps after doing a part".into()))
            .or(account.awaits_tool().then(|| "the tool has not answered".into()))
            .or(has_thrown.then(|| "the page's handler threw an error".into()))
            .or(is_refused.then(|| "it neither opened a file picker nor took a drop".into()))
            .or(account.has_gap.then(|| "the page did more than could be followed; check before repeating".into()))
    }

    fn spinner(self) -> Option<&'a Node> {
        let spins =
            |node: &Node| node.has_state("busy") || (node.role == "progressbar" && node.details().value.is_none());
        self.caused()
            .find(|change| change.kind != Kind::Removed && spins(change.node) && !change.old.is_some_and(spins))
            .map(|change| change.node)
    }

    /// Something went wrong, and what may yet put it right.
    pub(super) fn trouble(self) -> Option<(Prose, Option<Awaited>)> {
        let stopped = self.navigation_trouble().or_else(|| self.dismissed_dialog()).or_else(|| self.blocked_popup());
        if let Some(trouble) = stopped.or_else(|| self.validation_trouble().map(Prose::from)) {
            return Some((trouble, None));
        }
        if let Some(trouble) = self.failed_write() {
            return Some((trouble, Some(Awaited::Timer)));
        }
        if let Some(trouble) = self.download_trouble().or_else(|| self.unfinished().map(Prose::from)) {
            return Some((trouble, None));
        }
        if let Some(trouble) = self.value_trouble() {
            return Some((trouble.into(), Some(Awaited::Value)));
        }
        if let Some(spinner) = self.spinner() {
            let trouble = format!("the page is still busy: {}", line::mention(spinner, None));
            return Some((trouble.into(), Some(Awaited::Spinner)));
        }
        if self.is_unusable() {
            return Some(("the page is still loading".into(), Some(Awaited::Content)));
        }
        let text = self.expect_text?;
        let before = self.before.filter(|_| !self.is_new_document()).map_or(0, |page| page.count_text(text));
        let is_new = self.after.is_some_and(|page| page.count_text(text) > before);
        (!is_new).then(|| (format!("the text {} did not appear", excerpt(text, 80)).into(), Some(Awaited::Content)))
    }
}
