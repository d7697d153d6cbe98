//! One request under way: its deadline, its tab, and whether input may have gone out.

use std::{
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use bridge_protocol::{
    Code, Error, Reply, Result, StepReport,
    text::{excerpt, printable},
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::{
    sync::{OwnedMutexGuard, watch},
    time::Instant,
};

use super::{
    Client, Host,
    listing::{Listing, choose_tab},
    memory::{Numbers, Tab},
};
use crate::{
    lock,
    page::{Page, address, tree::DocReport, walls},
    relay::link::Fault,
};

pub struct Job {
    pub host: Arc<Host>,
    pub client: Arc<Client>,
    pub deadline: Instant,
    timeout: Duration,
    tab: OnceLock<Arc<Tab>>,
    withdrawals: watch::Sender<Option<watch::Receiver<Option<Error>>>>,
    sent: AtomicBool,
    /// The steps of an `act` so far, and how many it has.
    pub progress: Mutex<(Vec<StepReport>, usize)>,
    pub trail: Mutex<super::record::Trail>,
}

/// What to ask of a reading besides the tree.
#[derive(Clone, Copy, Default)]
pub struct Wanted {
    pub hrefs: bool,
    pub prose: bool,
    pub walls: bool,
    /// Which nodes are in view. Only a budgeted view needs to know.
    pub viewport: bool,
}

impl Wanted {
    pub const WALLS: Self = Self { hrefs: false, prose: false, walls: true, viewport: true };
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
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        let cancelled = !self.is_finished && self.job.has_sent();
        if cancelled {
            self.tab.memory().spend();
        }
        self.job.host.link.post("end", json!({ "tab": self.tab.id, "cancelled": !self.is_finished }));
    }
}

impl Job {
    pub fn new(host: Arc<Host>, client: Arc<Client>, timeout: Duration) -> Self {
        let (tab, withdrawals, sent, progress) =
            (OnceLock::new(), watch::Sender::new(None), AtomicBool::new(false), Mutex::default());
        Self {
            host,
            client,
            deadline: Instant::now() + timeout,
            timeout,
            tab,
            withdrawals,
            sent,
            progress,
            trail: Mutex::default(),
        }
    }

    pub fn agent(&self) -> &str {
        &self.client.agent
    }

    pub fn tab_id(&self) -> Option<String> {
        self.tab.get().map(|tab| tab.id.clone())
    }

    /// Waiting ends here, to leave time for a last look.
    pub fn has_time(&self) -> bool {
        Instant::now() + (self.timeout / 5).min(Duration::from_millis(1500)) < self.deadline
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

    pub async fn call<T: DeserializeOwned>(&self, operation: &str, args: Value) -> std::result::Result<T, Fault> {
        self.host.link.call(operation, args, self.agent(), self.deadline).await.map_err(|mut fault| {
            let error = &mut fault.error;
            error.message = printable(&error.message);
            if let Some(dialog) = fault.facts.dialog.as_ref().filter(|dialog| !dialog.text.is_empty()) {
                error.message = format!("{} {} blocks the tab", printable(&dialog.kind), excerpt(&dialog.text, 200));
            }
            match (error.code, self.tab.get()) {
                (Code::NoSuchTab, Some(tab)) => self.host.tabs.forget(&tab.id),
                (Code::Timeout, Some(_)) if !fault.facts.from_page => {
                    error.message = "the page did not answer in time: a script is busy, or a dialog is open".into();
                    error.next = "ask the user to look at the tab, or try a longer --timeout".into();
                }
                (Code::Unreadable, _) if fault.facts.from_page => {
                    (error.message, error.next) =
                        (format!("the tab {}", error.message), "fetch its address by other means".into());
                }
                _ => {}
            }
            fault
        })
    }

    /// A call that may act. From here on an error is `uncertain`, unless the extension vouches that nothing went out.
    pub async fn send<T: DeserializeOwned>(&self, operation: &str, args: Value) -> std::result::Result<T, Fault> {
        let had_sent = self.sent.swap(true, Ordering::SeqCst);
        let outcome = self.call::<T>(operation, args).await;
        match (&outcome, self.tab.get()) {
            (Err(fault), _) if fault.facts.untouched => self.sent.store(had_sent, Ordering::SeqCst),
            (_, Some(tab)) => tab.memory().wrote(self.agent()),
            (_, None) => {}
        }
        outcome
    }

    pub fn bind(&self, id: &str) -> Arc<Tab> {
        let tab = self.tab.get_or_init(|| self.host.tabs.get(id));
        self.withdrawals.send_replace(Some(tab.withdrawals.subscribe()));
        Arc::clone(tab)
    }

    pub async fn tab(&self, named: Option<&str>) -> Result<Arc<Tab>> {
        let (own, embedded) = (&self.host.own, self.client.embedded);
        let named = named.map(str::trim).map(str::to_owned).or_else(|| self.host.tabs.last_of(self.agent(), embedded));
        Ok(self.bind(&match named.as_deref().filter(|name| own.owns(name)) {
            Some(id) if embedded && !own.embeds(id) => {
                let next = format!("add --browser {}", own.profile);
                return Err(Error::new(Code::NoSuchTab, format!("tab {id} is not in the workbench"), next));
            }
            Some(id) => id.to_owned(),
            None => choose_tab(&self.listing().await?, named.as_deref(), self.agent())?,
        }))
    }

    pub async fn listing(&self) -> Result<Listing> {
        Ok(self.call("tabs", json!({ "embedded": self.client.embedded })).await?)
    }

    pub async fn take_turn(&self, tab: Arc<Tab>) -> Result<Turn<'_>> {
        tab.memory().check_lease(self.agent(), &tab.id)?;
        let turn = Arc::clone(&tab.turn).lock_owned().await;
        tab.memory().check_lease(self.agent(), &tab.id)?;
        Ok(Turn { job: self, tab, is_finished: false, _turn: turn })
    }

    /// Reads a tab as it is now, unpruned.
    pub async fn read(&self, tab: &Tab, Wanted { hrefs, prose, walls, viewport }: Wanted) -> Result<Page> {
        let options = json!({ "hrefs": hrefs, "prose": prose, "viewport": viewport, "widgets": walls.then_some(walls::WIDGETS), "solved": walls.then_some(walls::SOLVED) });
        let reports: Vec<DocReport> = self.call("read", json!({ "tab": tab.id, "options": options })).await?;
        let mut page = Page::assemble(&reports)?;
        if hrefs {
            address::shorten_links(&mut page.nodes, &page.url);
        }
        lock(&self.trail).url.get_or_insert_with(|| page.url.clone());
        let nodes = page.all().count();
        let shortfall = tab.memory().shortfall(nodes);
        if let Some(count) = shortfall {
            let from: Numbers =
                self.call("reserve", json!({ "tab": tab.id, "refs": count.refs, "states": count.states })).await?;
            tab.memory().reserve(from, count);
        }
        tab.memory().arrive(&page, nodes);
        self.host.tabs.used(self.agent(), &tab.id, self.host.own.embeds(&tab.id));
        Ok(page)
    }

    pub async fn look(&self, tab: &Tab, wanted: Wanted) -> Result<Arc<Page>> {
        Ok(Arc::new(self.read(tab, wanted).await?.pruned()))
    }
}
