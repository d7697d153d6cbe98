//! One request under way: its deadline, its tab, and whether input may have gone out.

use std::{
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use bridge_protocol::{
    Advice, Code, Error, Options, Reply, Result, Step, StepReport, Table, Verdict, prose,
    text::{excerpt, printable},
};
use tokio::{
    sync::{OwnedMutexGuard, watch},
    time::Instant,
};

use super::{
    client::Client,
    form::Form,
    host::Host,
    listing::choose_tab,
    memory::{Latest, Tab},
    recorder,
    run::{Parked, Paused},
};
use crate::{
    action::{durations, facts::Log},
    link::{
        Fault,
        calls::{self, Call, CaptchaSelectors, ReadOptions, Trait},
        results::Listing,
    },
    page::{Page, address, reading::Reading, walls},
    support::lock,
};

pub struct Job {
    pub host: Arc<Host>,
    pub client: Arc<Client>,
    pub deadline: Instant,
    timeout: Duration,
    /// The request asks for a hidden tab to be woken.
    pub wakes: bool,
    tab: OnceLock<Arc<Tab>>,
    withdrawals: watch::Sender<Option<watch::Receiver<Option<Error>>>>,
    sent: AtomicBool,
    has_read_log: AtomicBool,
    is_resumed: AtomicBool,
    /// The steps of an `act` so far, and how many it has.
    pub progress: Mutex<(Vec<StepReport>, usize)>,
    pub journal_facts: Mutex<JournalFacts>,
}

/// What a job has learnt that its request does not say.
#[derive(Default)]
pub struct JournalFacts {
    /// The address of the page as it was first read.
    pub url: Option<String>,
    /// Each step that got as far as its target, by role and name, with its page and any verdict.
    pub steps: Vec<(Step, String, Option<Verdict>)>,
    /// Input has gone out since the last step began.
    pub has_sent: bool,
    /// The steps that a `wait` took over, with their action's options.
    pub carried: Option<(Vec<Step>, Options)>,
    /// A `table`'s targets without refs.
    pub table: Option<Table>,
    /// A `wait`'s target without its ref.
    pub waited_for: Option<String>,
}

/// A reading with all that a verdict needs.
pub const FOR_VERDICT: ReadOptions = ReadOptions {
    hrefs: false,
    prose: false,
    viewport: true,
    hovered: false,
    layout: false,
    captcha: Some(CaptchaSelectors { widgets: walls::WIDGETS, solved: walls::SOLVED }),
    since: None,
};

/// Why a PDF has no tree.
pub fn shows_pdf() -> Error {
    Error::new(Code::Unreadable, "the tab shows a PDF", "read gives its text, shot its picture, and save its file")
}

/// A tab's turn for writing. However the request ends, the extension is told to tidy up.
pub struct Turn<'a> {
    job: &'a Job,
    pub tab: Arc<Tab>,
    is_finished: bool,
    _turn: OwnedMutexGuard<()>,
}

impl Turn<'_> {
    pub fn finish(mut self) {
        self.is_finished = true;
    }

    /// Ends the turn with its action still open, for `wait --human` to carry on.
    pub fn park(self, action: u32, paused: Paused, form: Form) {
        let (agent, since) = (self.job.agent().into(), std::time::Instant::now());
        self.tab.memory().parked = Some(Parked { agent, since, action, form, paused });
        self.finish();
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        let cancelled = !self.is_finished && self.job.has_sent();
        if cancelled {
            self.tab.memory().spend();
        }
        let parked_ms = self.tab.memory().parked.is_some().then_some(durations::PARKED);
        self.job.host.link.post(&calls::EndAction {
            tab: self.tab.id.clone(),
            cancelled: !self.is_finished,
            parked_ms,
        });
    }
}

impl Job {
    pub fn new(host: Arc<Host>, client: Arc<Client>, timeout: Duration, wakes: bool) -> Self {
        let (tab, withdrawals, sent, progress) =
            (OnceLock::new(), watch::Sender::new(None), AtomicBool::new(false), Mutex::default());
        Self {
            host,
            client,
            deadline: Instant::now() + timeout,
            timeout,
            wakes,
            tab,
            withdrawals,
            sent,
            has_read_log: AtomicBool::new(false),
            is_resumed: AtomicBool::new(false),
            progress,
            journal_facts: Mutex::default(),
        }
    }

    pub fn agent(&self) -> &str {
        &self.client.agent
    }

    pub fn tab_id(&self) -> Option<String> {
        self.tab.get().map(|tab| tab.id.clone())
    }

    pub fn bound_tab(&self) -> Option<Arc<Tab>> {
        self.tab.get().cloned()
    }

    /// Waiting ends this soon, to leave time for a last look.
    pub fn time_left(&self) -> Duration {
        let last_look = (self.timeout / 5).min(Duration::from_millis(durations::LAST_LOOK));
        self.deadline.saturating_duration_since(Instant::now() + last_look)
    }

    pub fn has_time(&self) -> bool {
        !self.time_left().is_zero()
    }

    pub fn has_read_log(&self) -> bool {
        self.has_read_log.load(Ordering::Relaxed)
    }

    pub fn take_in_log(&self, tab: &Tab, log: Log) {
        self.has_read_log.store(true, Ordering::Relaxed);
        tab.memory().logbook.take_in(log);
    }

    /// Reads a tab's log as soon as it has a new fact, or after `wait_ms`.
    pub async fn read_log(&self, tab: &Tab, wait_ms: u64) -> Result<()> {
        let cursor = tab.memory().logbook.cursor;
        self.take_in_log(tab, self.call(calls::ReadLog { tab: tab.id.clone(), cursor, wait_ms }).await?);
        Ok(())
    }

    pub fn has_sent(&self) -> bool {
        self.sent.load(Ordering::SeqCst)
    }

    pub fn cut_short(&self, error: Error) -> Reply {
        let mut reply = Reply::cut_short(self.tab_id().as_deref(), error);
        let (steps, total) = std::mem::take(&mut *lock(&self.progress));
        if total > 0 {
            reply.text += &format!("; {} of {total} steps were done", steps.len());
        }
        Reply { steps, ..reply }
    }

    /// Completes when the user withdraws access to this job's tab.
    pub async fn withdrawn(&self) -> Error {
        let bound = self.withdrawals.subscribe().wait_for(Option::is_some).await.ok().and_then(|bound| bound.clone());
        if let Some(mut withdrawals) = bound
            && withdrawals.changed().await.is_ok()
            && let Some(error) = withdrawals.borrow().clone()
        {
            return error;
        }
        std::future::pending().await
    }

    /// From the start of a call that sends input, an error is `uncertain`, unless the extension vouches that none went out.
    pub async fn call<C: Call>(&self, call: C) -> std::result::Result<C::Result, Fault> {
        if !C::TRAITS.contains(&Trait::SendsInput) {
            return self.exchange(&call).await;
        }
        let had_sent = self.sent.swap(true, Ordering::SeqCst);
        let outcome = self.exchange(&call).await;
        lock(&self.journal_facts).has_sent |= !outcome.as_ref().is_err_and(|fault| fault.facts.no_input_sent);
        match (&outcome, self.tab.get()) {
            (Err(fault), _) if fault.facts.no_input_sent => self.sent.store(had_sent, Ordering::SeqCst),
            (_, Some(tab)) => {
                let mut memory = tab.memory();
                memory.wrote(self.agent());
                // The agent has moved on from any action that was waiting.
                memory.parked = None;
            }
            (_, None) => {}
        }
        outcome
    }

    async fn exchange<C: Call>(&self, call: &C) -> std::result::Result<C::Result, Fault> {
        self.host.link.call(call, self.agent(), self.deadline).await.map_err(|mut fault| {
            let error = &mut fault.error;
            error.message = printable(&error.message);
            if let Some(dialog) = fault.facts.dialog.as_ref().filter(|dialog| !dialog.text.is_empty()) {
                error.message = format!("{} {} blocks the tab", printable(&dialog.kind), excerpt(&dialog.text, 200));
            }
            match (error.code, self.tab.get()) {
                (Code::NoSuchTab, Some(tab)) => self.host.tabs.forget(&tab.id),
                (Code::Timeout, Some(_)) if !fault.facts.about_target => {
                    error.message = "the page did not answer in time: a script is busy, or a dialog is open".into();
                    error.next = prose!["ask the user to look at the tab, or try a longer ", Advice::option("timeout")];
                }
                (Code::Unreadable, _) if fault.facts.is_pdf => *error = shows_pdf(),
                _ => {}
            }
            fault
        })
    }

    pub fn bind(&self, id: &str) -> Arc<Tab> {
        let tab = self.tab.get_or_init(|| self.host.tabs.get(id));
        self.withdrawals.send_replace(Some(tab.withdrawals.subscribe()));
        tab.memory().visitor = Some(self.agent().into());
        Arc::clone(tab)
    }

    pub async fn tab(&self, named: Option<&str>) -> Result<Arc<Tab>> {
        Ok(self.bind(&self.resolve(named).await?))
    }

    /// The id of the tab that an agent's word means.
    pub async fn resolve(&self, named: Option<&str>) -> Result<String> {
        let (host, embedded) = (&self.host.descriptor, self.client.embedded);
        let named = named.map(str::trim).map(str::to_owned).or_else(|| self.host.tabs.last_of(self.agent(), embedded));
        Ok(match named.as_deref().filter(|name| host.owns(name)) {
            Some(id) if embedded && !host.embeds(id) => {
                let next = prose!["add ", Advice::option_with("browser", &host.profile)];
                return Err(Error::new(Code::NoSuchTab, format!("tab {id} is not in the workbench"), next));
            }
            Some(id) => id.to_owned(),
            None => choose_tab(&self.listing().await?, named.as_deref(), self.agent())?,
        })
    }

    pub async fn listing(&self) -> Result<Listing> {
        Ok(self.call(calls::Tabs { embedded: self.client.embedded }).await?)
    }

    pub async fn take_turn(&self, tab: Arc<Tab>) -> Result<Turn<'_>> {
        tab.memory().check_lease(self.agent(), &tab.id)?;
        let turn = Arc::clone(&tab.turn).lock_owned().await;
        tab.memory().check_lease(self.agent(), &tab.id)?;
        Ok(Turn { job: self, tab, is_finished: false, _turn: turn })
    }

    /// Takes a turn to carry on the action that waits in a tab. Its input has gone out, so an error is `uncertain`.
    pub async fn resume_turn(&self, tab: Arc<Tab>) -> Result<(Turn<'_>, Option<Parked>)> {
        let turn = self.take_turn(tab).await?;
        let parked = turn.tab.memory().parked.take_if(|parked| parked.agent == self.agent());
        self.sent.store(parked.is_some(), Ordering::SeqCst);
        self.is_resumed.store(parked.is_some(), Ordering::SeqCst);
        Ok((turn, parked))
    }

    /// The agent has asked to wait for the user, so a further prompt is waited for too.
    pub fn is_resumed(&self) -> bool {
        self.is_resumed.load(Ordering::SeqCst)
    }

    /// A tab as the extension reports it now.
    pub async fn reading(&self, tab: &Tab, options: ReadOptions) -> Result<Reading> {
        Ok(self.call(calls::ReadPage { tab: tab.id.clone(), options, wake: self.wakes }).await?)
    }

    /// Reads a tab as it is now, unpruned.
    pub async fn read(&self, tab: &Tab, options: ReadOptions) -> Result<Page> {
        let mut page = self.take_in_reading(tab, &self.reading(tab, options).await?).await?;
        if options.hrefs {
            address::shorten_links(&mut page.nodes, &page.url);
        }
        Ok(page)
    }

    pub async fn take_in_reading(&self, tab: &Tab, reading: &Reading) -> Result<Page> {
        let source = recorder::folder().and_then(|_| serde_json::to_value(reading).ok());
        let page = Page { source, ..Page::assemble(reading)? };
        self.arrive(tab, &page).await?;
        Ok(page)
    }

    /// The pruned page from a call that reads a tab. Only the rows that differ from the latest reading are sent, and
    /// if none does, the page is the same. On a large one both save much.
    pub async fn read_anew<C: Call>(
        &self,
        tab: &Tab,
        options: ReadOptions,
        call: impl FnOnce(ReadOptions) -> C,
        reading_of: impl FnOnce(C::Result) -> Reading,
    ) -> std::result::Result<Arc<Page>, Fault> {
        let latest = tab.memory().latest.clone();
        let since = Some(latest.as_ref().map_or(0, |latest| latest.serial));
        let mut reading = reading_of(self.call(call(ReadOptions { since, ..options })).await?);
        let serial = reading.restore(latest.as_ref().map(|latest| &latest.reading));
        let page = match latest.filter(|latest| latest.reading == reading) {
            Some(same) => self.arrive(tab, &same.page).await.map(|()| Arc::clone(&same.page))?,
            None => Arc::new(self.take_in_reading(tab, &reading).await?.pruned()),
        };
        tab.memory().latest = Some(Arc::new(Latest { serial, reading, page: Arc::clone(&page) }));
        Ok(page)
    }

    async fn arrive(&self, tab: &Tab, page: &Page) -> Result<()> {
        let nodes = page.all().count();
        self.note_shown(tab, &page.url, nodes).await?;
        tab.memory().arrive(page, nodes);
        Ok(())
    }

    /// Readies the refs and the state id with which a page is about to be shown.
    pub async fn note_shown(&self, tab: &Tab, url: &str, nodes: usize) -> Result<()> {
        lock(&self.journal_facts).url.get_or_insert_with(|| url.into());
        let shortfall = tab.memory().shortfall(nodes);
        if let Some(count) = shortfall {
            let from = self.call(calls::Reserve { tab: tab.id.clone(), count }).await?;
            tab.memory().reserve(from, count);
        }
        self.host.tabs.used(self.agent(), &tab.id, self.host.descriptor.embeds(&tab.id));
        Ok(())
    }
}
