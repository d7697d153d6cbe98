//! After an input: wait while something that it started is pending, gather the evidence, and have it judged.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
    time::Duration,
};

use bridge_protocol::{Action, Code, Result, Verdict};
use serde::Deserialize;
use serde_json::json;

use super::{
    job::{Job, Wanted},
    memory::Tab,
};
use crate::{
    act::{
        pulse::Pulse,
        startup,
        verdict::{Blamed, Deed, Evidence, Judgement},
    },
    page::{
        Page,
        diff::{self, Change},
        tree::Key,
    },
};

/// Some changes leave no mutation, so a quiet page is still read this often.
const REREAD_MS: u64 = 400;
const MOST_BLAMED: usize = 3000;

pub struct Settled {
    pub judgement: Judgement,
    pub pulse: Pulse,
    pub after: Option<Arc<Page>>,
    /// The nodes that the page changed by itself.
    pub unprompted: HashSet<Key>,
    /// After a scroll, what is in view says more than what changed.
    pub shows_viewport: bool,
}

pub struct Scene<'a> {
    pub job: &'a Job,
    pub tab: &'a Tab,
    pub deed: &'a Deed,
    pub before: Option<&'a Page>,
    /// The document that was sent the input.
    pub target: Option<u64>,
    pub expect_text: Option<&'a str>,
}

impl Scene<'_> {
    pub async fn pulse(&self, after_a_frame: bool) -> Result<Pulse> {
        let args = json!({ "tab": self.tab.id, "target": self.target, "frame": after_a_frame, "text": self.deed.expected.text() });
        Ok(self.job.call("pulse", args).await?)
    }

    pub async fn settle(&self) -> Result<Settled> {
        let mut active_until_ms = 0;
        let mut judged: Option<(Vec<u64>, u64, u64)> = None;
        let mut began_ms = None;
        loop {
            let mut pulse = self.pulse(began_ms.is_none()).await?;
            let began_ms = *began_ms.get_or_insert(pulse.elapsed_ms);
            pulse.count_from(began_ms);
            let now = pulse.elapsed_ms;
            let last_ran =
                pulse.docs.iter().filter_map(|doc| doc.quiet_ms).map(|quiet| now.saturating_sub(quiet as u64)).max();
            let last_answer = pulse
                .own_requests()
                .filter(|request| !request.is_document())
                .filter_map(|request| request.ended_ms)
                .max();
            active_until_ms = active_until_ms.max(last_ran.max(last_answer).unwrap_or(0));

            let has_not_begun = self.deed.action.is_none() && pulse.navigation.is_none() && now < 1000;
            let activity = activity(&pulse);
            let is_unchanged = judged
                .as_ref()
                .is_some_and(|(seen, at, until)| *seen == activity && now < (*until).min(at + REREAD_MS));
            if !self.job.has_time() || !(pulse.pending().is_some() || has_not_begun || is_unchanged) {
                let settled = self.judge(pulse, active_until_ms).await?;
                // The page may have begun to leave just after the pulse.
                let is_behind = !settled.pulse.has_committed()
                    && !settled.pulse.asks_password()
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

    /// A reading waits for the page's scripts, which may meanwhile have asked for more than its pulse knows of.
    async fn has_begun_to_start(&self, Settled { pulse, after, judgement, .. }: &Settled, began_ms: u64) -> bool {
        let is_new = pulse.has_committed() && judgement.verdict == Verdict::Succeeded;
        let Some(page) = after.as_ref().filter(|page| is_new && startup::may_be_shell(page)) else { return false };
        self.pulse(false).await.is_ok_and(|mut fresh| {
            fresh.count_from(began_ms);
            fresh.elapsed_ms < startup::wait_until_ms(&fresh, page)
        })
    }

    async fn judge(&self, pulse: Pulse, active_until_ms: u64) -> Result<Settled> {
        let is_unanswered = pulse.navigation.as_ref().is_none_or(|navigation| !navigation.committed)
            && self.deed.action.is_none()
            && self.before.is_none();
        let is_away = (pulse.has_committed() && pulse.place.url.is_none()) || pulse.asks_password();
        let (after, unreadable) =
            match if is_unanswered || is_away { None } else { Some(self.job.look(self.tab, Wanted::WALLS).await) } {
                Some(Ok(page)) => (Some(page), None),
                Some(Err(error)) if matches!(error.code, Code::Unreadable | Code::NotGranted) => {
                    (None, Some(error.message))
                }
                Some(Err(error)) => return Err(error),
                None => (None, None),
            };
        let changes = match (self.before, &after) {
            (Some(before), Some(after)) if before.doc == after.doc => {
                self.blame(diff::between(&before.nodes, &after.nodes), before, &pulse).await
            }
            _ => Vec::new(),
        };
        let Self { deed, before, expect_text, .. } = *self;
        let evidence = Evidence {
            deed,
            pulse: &pulse,
            before,
            after: after.as_deref(),
            unreadable: unreadable.as_deref(),
            changes: &changes,
            active_until_ms,
            expect_text,
        };
        let judgement = evidence.judge();
        let is_shown = |blamed: &Blamed| {
            blamed.may_be_caused() || expect_text.is_some_and(|text| blamed.change.node.name.contains(text))
        };
        let unprompted =
            changes.iter().filter(|blamed| !is_shown(blamed)).map(|blamed| blamed.change.node.key).collect();
        let shows_viewport = deed.action == Some(Action::Scroll) && pulse.any_doc(|doc| doc.scrolled);
        drop(changes);
        Ok(Settled { judgement, pulse, after, unprompted, shows_viewport })
    }

    /// Asks each document who made its changes.
    async fn blame<'a>(&self, changes: Vec<Change<'a>>, before: &Page, pulse: &Pulse) -> Vec<Blamed<'a>> {
        #[derive(Deserialize)]
        struct Grades {
            grades: Vec<(u8, bool)>,
        }
        let mut by_doc: BTreeMap<u64, Vec<usize>> = BTreeMap::new();
        for (at, change) in changes.iter().enumerate().take(MOST_BLAMED) {
            by_doc.entry(change.node.key.doc).or_default().push(at);
        }
        // A frame that loaded anew cannot be asked. It counts if this action asked for a frame's page.
        let loads_frame = pulse.own_requests().any(|request| request.kind == "sub_frame" && request.at_ms < 300);
        let is_navigation = self.deed.action.is_none();
        let grade = if is_navigation || loads_frame || changes.len() > MOST_BLAMED { 4 } else { 0 };
        let mut blamed: Vec<_> =
            changes.into_iter().map(|change| Blamed { change, grade, restless: false, watched_ms: 0 }).collect();
        for (doc, places) in by_doc {
            let (Some(account), Some(since)) =
                (pulse.docs.iter().find(|account| account.doc == doc), before.clocks.get(&doc))
            else {
                continue;
            };
            let describe = |&at: &usize| {
                let Change { node, old, .. } = blamed[at].change;
                let is_reworded = old.is_some_and(|old| {
                    old.key == node.key && (old.name != node.name || old.details().value != node.details().value)
                });
                (node.key.id_in_page(), is_reworded && !node.is_text())
            };
            let args = json!({ "tab": self.tab.id, "doc": doc, "since": since, "nodes": places.iter().map(describe).collect::<Vec<_>>() });
            let Ok(Grades { grades }) = self.job.call("blame", args).await else { continue };
            for (at, (grade, restless)) in places.into_iter().zip(grades) {
                // What merely follows the input may as well follow the scrolling that came before it.
                let grade = if grade == 1 && self.deed.was_scrolled_to { 0 } else { grade };
                let watched_ms = (account.watched_ms as u64).saturating_sub(pulse.elapsed_ms);
                blamed[at] = Blamed { grade, restless, watched_ms, change: blamed[at].change.clone() };
            }
        }
        // What a new frame shows is the doing of whatever added the frame.
        let in_new_frames: HashSet<_> = blamed
            .iter()
            .filter(|one| one.change.node.role == "iframe" && one.is_caused())
            .flat_map(|one| one.change.node.all())
            .map(|node| node.key)
            .collect();
        blamed.iter_mut().filter(|one| in_new_frames.contains(&one.change.node.key)).for_each(|one| one.grade = 4);
        blamed
    }
}

/// Equal for two pulses between which nothing happened.
fn activity(pulse: &Pulse) -> Vec<u64> {
    let counts = [
        pulse.requests.iter().filter(|request| !request.is_open()).count(),
        pulse.spawned.len(),
        pulse.downloads.len(),
        pulse.all_dialogs().count(),
    ];
    let flags = [pulse.navigation.is_some(), pulse.has_committed(), pulse.any_doc(|doc| doc.scrolled)];
    pulse.docs.iter().map(|doc| doc.clock).chain(counts.map(|count| count as u64)).chain(flags.map(u64::from)).collect()
}
