//! After an input: read the log and look at the page as `waiting` says, and have the evidence judged.

use std::{collections::HashSet, sync::Arc};

use bridge_protocol::{Action, Code, Result, Verdict};

use super::{
    carry,
    job::{FOR_VERDICT, Job},
    memory::Tab,
    recorder,
    run::Underway,
};
use crate::{
    action::{
        account::Account,
        changes::{self, AttributedChange},
        durations,
        impact::Impact,
        verdict::{Evidence, Judgement, SentInput},
        waiting::{self, Looked, Next, Situation},
    },
    link::{calls, results},
    page::{Page, tree::Key},
};

pub struct Settled {
    pub judgement: Judgement,
    pub account: Account,
    pub after: Option<Arc<Page>>,
    /// The nodes that the page changed by itself.
    pub unprompted: HashSet<Key>,
    /// After a scroll, what is in view says more than what changed.
    pub shows_viewport: bool,
}

impl Settled {
    pub fn awaits_user(&self) -> bool {
        self.judgement.verdict == Verdict::NeedsHuman && self.account.awaits_user()
    }
}

/// The log must have been read since the input went out.
pub async fn settle(
    job: &Job,
    tab: &Tab,
    Underway { action, sent, before, expect_text }: &Underway,
) -> Result<Settled> {
    Settler { job, tab, action: *action, sent, before: before.as_deref(), expect_text: expect_text.as_deref() }
        .settle()
        .await
}

struct Settler<'a> {
    job: &'a Job,
    tab: &'a Tab,
    action: u32,
    sent: &'a SentInput,
    before: Option<&'a Page>,
    expect_text: Option<&'a str>,
}

/// What a look found. It has no page if the action led to none that can be read.
#[derive(Default)]
struct View {
    after: Option<Arc<Page>>,
    impacts: Vec<Impact>,
    unreadable: Option<String>,
    is_pdf: bool,
}

impl Settler<'_> {
    fn account(&self) -> Account {
        self.tab.memory().logbook.account(self.action)
    }

    async fn settle(&self) -> Result<Settled> {
        let mut last: Option<(Looked, Settled)> = None;
        let mut account = self.account();
        loop {
            while account.awaits_user() && self.job.is_resumed() && self.job.has_time() {
                self.job.read_log(self.tab, durations::QUIET_REREAD).await?;
                (account, last) = (self.account(), None);
            }
            let (is_load, looked) = (self.sent.action.is_none(), last.as_ref().map(|(looked, _)| *looked));
            match (
                waiting::next(&Situation { account: &account, is_load, looked, has_time: self.job.has_time() }),
                last,
            ) {
                (Next::Done, Some((_, settled))) => {
                    self.tab.memory().logbook.close(&settled.account, self.job.agent(), &self.sent.description);
                    if let Some(after) = &settled.after {
                        carry::follow(self.job, self.tab, after).await;
                    }
                    return Ok(settled);
                }
                (Next::Wait { until_ms }, kept) => {
                    let left_ms = u64::try_from(self.job.time_left().as_millis()).unwrap_or(u64::MAX);
                    self.job.read_log(self.tab, (until_ms - account.now_ms).min(left_ms + 1)).await?;
                    (account, last) = (self.account(), kept);
                }
                (Next::Look | Next::Done, _) => {
                    let view = self.look(&account).await?;
                    account = self.account();
                    let is_behind = waiting::is_behind(&account, self.before, view.after.as_deref());
                    let times_behind = if is_behind { looked.map_or(0, |looked| looked.times_behind) + 1 } else { 0 };
                    let settled = self.judge(view, account.clone());
                    let (at_ms, news, awaited) = (account.now_ms, account.news, settled.judgement.awaited);
                    last = Some((Looked { at_ms, news, times_behind, awaited }, settled));
                }
            }
        }
    }

    async fn look(&self, account: &Account) -> Result<View> {
        let Self { job, tab, sent, .. } = *self;
        let is_unanswered = !account.has_committed() && sent.action.is_none() && self.before.is_none();
        let is_away = account.has_committed() && account.place.url.is_none();
        // Firefox halts a page behind any prompt for a password.
        let is_prompted = account.asks_password()
            && (account.requests_lag || account.document().is_some_and(|document| document.is_open()));
        if is_unanswered || is_away || is_prompted {
            return Ok(View::default());
        }
        let (entered, cursor) = (sent.expected.text().map(str::to_owned), tab.memory().logbook.cursor);
        let look = |options| calls::Look { tab: tab.id.clone(), options, wake: job.wakes, entered, cursor };
        let mut impacts = Vec::new();
        let reading_of = |looked: results::Looked| {
            job.take_in_log(tab, looked.log);
            impacts = looked.impacts;
            looked.reading
        };
        match job.read_anew(tab, FOR_VERDICT, look, reading_of).await {
            Ok(after) => Ok(View { after: Some(after), impacts, ..View::default() }),
            Err(fault) if fault.facts.is_pdf => {
                job.read_log(tab, 0).await?;
                Ok(View { is_pdf: true, ..View::default() })
            }
            Err(fault) if matches!(fault.error.code, Code::Unreadable | Code::NotGranted) => {
                job.read_log(tab, 0).await?;
                Ok(View { unreadable: Some(fault.error.message), ..View::default() })
            }
            Err(fault) => Err(fault.error),
        }
    }

    fn judge(&self, View { after, impacts, unreadable, is_pdf }: View, account: Account) -> Settled {
        let Self { sent, before, expect_text, .. } = *self;
        let both = before.zip(after.as_deref());
        let changes =
            both.map(|(before, after)| changes::between(before, after, &impacts, &account)).unwrap_or_default();
        let evidence = Evidence {
            sent,
            account: &account,
            impacts: &impacts,
            before,
            after: after.as_deref(),
            unreadable: unreadable.as_deref(),
            changes: &changes,
            expect_text,
        };
        let mut judgement = evidence.judge();
        recorder::write(evidence, &judgement, || self.tab.memory().logbook.excerpt(self.action));
        judgement.reasons.extend(is_pdf.then(|| "the tab shows a PDF, whose text read gives".into()));
        let is_shown = |attributed: &AttributedChange| {
            attributed.may_be_caused() || expect_text.is_some_and(|text| attributed.change.node.name.contains(text))
        };
        let unprompted = changes.iter().filter(|one| !is_shown(one)).map(|one| one.change.node.key).collect();
        let shows_viewport = sent.action == Some(Action::Scroll) && account.scrolled;
        drop(changes);
        Settled { judgement, account, after, unprompted, shows_viewport }
    }
}
