//! After an input: wait while something that it started is pending, gather the evidence, and have it judged.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
    time::Duration,
};

use bridge_protocol::{Action, Code, Result, Verdict};

use super::{
    job::{FOR_VERDICT, Job},
    memory::Tab,
};
use crate::{
    action::{
        progress::ActionProgress,
        startup,
        verdict::{AttributedChange, Cause, Evidence, Judgement, SentInput},
    },
    link::{
        calls::{self, ChangedNode},
        results::Attribution,
    },
    page::{
        Page,
        diff::{self, Change},
        tree::Key,
    },
};

/// Some changes leave no mutation, so a quiet page is still read this often.
const REREAD_MS: u64 = 400;
const MOST_ATTRIBUTED: usize = 3000;

pub struct Settled {
    pub judgement: Judgement,
    pub progress: ActionProgress,
    pub after: Option<Arc<Page>>,
    /// The nodes that the page changed by itself.
    pub unprompted: HashSet<Key>,
    /// After a scroll, what is in view says more than what changed.
    pub shows_viewport: bool,
}

pub struct Settler<'a> {
    pub job: &'a Job,
    pub tab: &'a Tab,
    pub sent: &'a SentInput,
    pub before: Option<&'a Page>,
    /// The document that was sent the input.
    pub target: Option<u64>,
    pub expect_text: Option<&'a str>,
}

impl Settler<'_> {
    pub async fn progress(&self, after_frame: bool) -> Result<ActionProgress> {
        let (tab, entered) = (self.tab.id.clone(), self.sent.expected.text().map(str::to_owned));
        Ok(self.job.call(calls::Progress { tab, target: self.target, after_frame, entered }).await?)
    }

    pub async fn settle(&self) -> Result<Settled> {
        let mut active_until_ms = 0;
        let mut judged: Option<(Vec<u64>, u64, u64)> = None;
        let mut began_ms = None;
        loop {
            let mut progress = self.progress(began_ms.is_none()).await?;
            let began_ms = *began_ms.get_or_insert(progress.elapsed_ms);
            progress.count_from(began_ms);
            let now = progress.elapsed_ms;
            let last_ran =
                progress.docs.iter().filter_map(|doc| doc.quiet_ms).map(|quiet| now.saturating_sub(quiet as u64)).max();
            let last_answer = progress
                .action_requests()
                .filter(|request| !request.is_document())
                .filter_map(|request| request.ended_ms)
                .max();
            active_until_ms = active_until_ms.max(last_ran.max(last_answer).unwrap_or(0));

            let has_not_begun = self.sent.action.is_none() && progress.navigation.is_none() && now < 1000;
            let activity = activity(&progress);
            let is_unchanged = judged
                .as_ref()
                .is_some_and(|(seen, at, until)| *seen == activity && now < (*until).min(at + REREAD_MS));
            if !self.job.has_time() || !(progress.pending().is_some() || has_not_begun || is_unchanged) {
                let settled = self.judge(progress, active_until_ms).await?;
                // The page may have begun to leave just after that report.
                let is_behind = !settled.progress.has_committed()
                    && !settled.progress.asks_password()
                    && !settled.progress.interruption.is_some_and(|interruption| interruption.took_tab)
                    && self
                        .before
                        .is_some_and(|before| settled.after.as_ref().is_none_or(|after| after.doc != before.doc));
                if !self.job.has_time()
                    || (now >= settled.judgement.wait_until_ms
                        && !(is_behind && now < active_until_ms.saturating_add(REREAD_MS))
                        && !self.has_begun_to_start(&settled, began_ms).await)
                {
                    return Ok(settled);
                }
                judged = Some((activity, now, settled.judgement.wait_until_ms));
            }
            tokio::time::sleep(Duration::from_millis((now / 12).clamp(4, 60))).await;
        }
    }

    /// A reading waits for the page's scripts, which may meanwhile have asked for more than the last report shows.
    async fn has_begun_to_start(&self, Settled { progress, after, judgement, .. }: &Settled, began_ms: u64) -> bool {
        let is_new = progress.has_committed() && judgement.verdict == Verdict::Succeeded;
        let Some(page) = after.as_ref().filter(|page| is_new && startup::may_be_shell(page)) else { return false };
        self.progress(false).await.is_ok_and(|mut fresh| {
            fresh.count_from(began_ms);
            fresh.elapsed_ms < startup::wait_until_ms(&fresh, page)
        })
    }

    async fn judge(&self, progress: ActionProgress, active_until_ms: u64) -> Result<Settled> {
        let is_unanswered = progress.navigation.as_ref().is_none_or(|navigation| !navigation.committed)
            && self.sent.action.is_none()
            && self.before.is_none();
        let is_away = (progress.has_committed() && progress.place.url.is_none()) || progress.asks_password();
        let (after, unreadable) =
            match if is_unanswered || is_away { None } else { Some(self.job.look(self.tab, FOR_VERDICT).await) } {
                Some(Ok(page)) => (Some(page), None),
                Some(Err(error)) if matches!(error.code, Code::Unreadable | Code::NotGranted) => {
                    (None, Some(error.message))
                }
                Some(Err(error)) => return Err(error),
                None => (None, None),
            };
        let changes = match (self.before, &after) {
            (Some(before), Some(after)) if before.doc == after.doc => {
                self.attribute(diff::between(&before.nodes, &after.nodes), before, &progress).await
            }
            _ => Vec::new(),
        };
        let Self { sent, before, expect_text, .. } = *self;
        let evidence = Evidence {
            sent,
            progress: &progress,
            before,
            after: after.as_deref(),
            unreadable: unreadable.as_deref(),
            changes: &changes,
            active_until_ms,
            expect_text,
        };
        let judgement = evidence.judge();
        let is_shown = |attributed: &AttributedChange| {
            attributed.may_be_caused() || expect_text.is_some_and(|text| attributed.change.node.name.contains(text))
        };
        let unprompted = changes
            .iter()
            .filter(|attributed| !is_shown(attributed))
            .map(|attributed| attributed.change.node.key)
            .collect();
        let shows_viewport = sent.action == Some(Action::Scroll) && progress.any_doc(|doc| doc.scrolled);
        drop(changes);
        Ok(Settled { judgement, progress, after, unprompted, shows_viewport })
    }

    /// Asks each document who made its changes.
    async fn attribute<'a>(
        &self,
        changes: Vec<Change<'a>>,
        before: &Page,
        progress: &ActionProgress,
    ) -> Vec<AttributedChange<'a>> {
        let mut by_doc: BTreeMap<u64, Vec<usize>> = BTreeMap::new();
        for (at, change) in changes.iter().enumerate().take(MOST_ATTRIBUTED) {
            by_doc.entry(change.node.key.doc).or_default().push(at);
        }
        // A frame that loaded anew cannot be asked. It counts if this action asked for a frame's page.
        let loads_frame = progress.action_requests().any(|request| request.kind == "sub_frame" && request.at_ms < 300);
        let is_navigation = self.sent.action.is_none();
        let is_assumed = is_navigation || loads_frame || changes.len() > MOST_ATTRIBUTED;
        let cause = if is_assumed && progress.interruption.is_none() { Cause::Input } else { Cause::Page };
        let mut attributed: Vec<_> = changes
            .into_iter()
            .map(|change| AttributedChange { change, cause, self_updating: false, watched_ms: 0 })
            .collect();
        for (doc, places) in by_doc {
            let (Some(report), Some(since)) =
                (progress.docs.iter().find(|report| report.doc == doc), before.clocks.get(&doc))
            else {
                continue;
            };
            let describe = |&at: &usize| {
                let Change { node, old, .. } = attributed[at].change;
                let is_reworded = old.is_some_and(|old| {
                    old.key == node.key && (old.name != node.name || old.details().value != node.details().value)
                });
                ChangedNode { id: node.key.id_in_page(), inside: is_reworded && !node.is_text() }
            };
            let call = calls::Attribute {
                tab: self.tab.id.clone(),
                doc,
                since: *since,
                nodes: places.iter().map(describe).collect(),
            };
            let Ok(found) = self.job.call(call).await else { continue };
            for (at, Attribution { cause, self_updating }) in places.into_iter().zip(found.nodes) {
                // What merely follows the input may as well follow the scrolling that came before it.
                let is_of_scroll = cause == Cause::Coincident && self.sent.was_scrolled_to;
                let may_be_persons = cause < Cause::Focus && progress.interruption.is_some();
                let cause = if is_of_scroll || may_be_persons { Cause::Page } else { cause };
                let watched_ms = (report.watched_ms as u64).saturating_sub(progress.elapsed_ms);
                attributed[at] =
                    AttributedChange { cause, self_updating, watched_ms, change: attributed[at].change.clone() };
            }
        }
        // What a new frame shows is the doing of whatever added the frame.
        let in_new_frames: HashSet<_> = attributed
            .iter()
            .filter(|one| one.change.node.role == "iframe" && one.is_caused())
            .flat_map(|one| one.change.node.all())
            .map(|node| node.key)
            .collect();
        attributed
            .iter_mut()
            .filter(|one| in_new_frames.contains(&one.change.node.key))
            .for_each(|one| one.cause = Cause::Input);
        attributed
    }
}

/// Equal for two reports between which nothing happened.
fn activity(progress: &ActionProgress) -> Vec<u64> {
    let counts = [
        progress.requests.iter().filter(|request| !request.is_open()).count(),
        progress.spawned.len(),
        progress.downloads.len(),
        progress.all_dialogs().count(),
    ];
    let flags = [progress.navigation.is_some(), progress.has_committed(), progress.any_doc(|doc| doc.scrolled)];
    progress
        .docs
        .iter()
        .map(|doc| doc.clock)
        .chain(counts.map(|count| count as u64))
        .chain(flags.map(u64::from))
        .collect()
}
