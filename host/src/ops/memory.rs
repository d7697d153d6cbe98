//! What the host remembers of each tab: refs, state ids, its lease, and what each agent last saw.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex, MutexGuard},
    time::{Duration, Instant},
};

use bridge_protocol::{Advice, Code, Error, Result, prose, text::excerpt};
use tokio::sync::watch;

use super::{logbook::Logbook, run::Parked};
use crate::{
    action::durations,
    link::results::{Numbers, ShotFrame},
    page::{
        Page,
        reading::Reading,
        refs::{Namer, Refs, Seen},
        repeats::Shown,
        tree::Key,
    },
    support::lock,
};

const LEASE: Duration = Duration::from_secs(60);
/// Agents name themselves, so there is no natural bound on their number.
const AGENTS_PER_TAB: usize = 64;
const AGENTS: usize = 1024;
/// Refs of elements that are gone are dropped once there are this many more refs than nodes.
const SPARE_REFS: usize = 20_000;
const FILLED: usize = 16;

/// Where an agent's last reading of the console or network log ended.
#[derive(Debug, Clone, Copy, Default)]
pub struct LogCursor {
    pub serial: u64,
    pub at: u64,
}

/// A reading, with the worker's number for it and its pruned page.
pub struct Latest {
    pub serial: u32,
    pub reading: Reading,
    pub page: Arc<Page>,
}

#[derive(Default)]
pub struct Viewer {
    pub seen: Seen,
    /// What `--diff` compares with.
    pub last: Option<Arc<Page>>,
    /// An earlier page, whose menus need not be shown again.
    pub former: Option<Arc<Page>>,
    pub shown: Shown,
    /// It found its way on that page without a look, so terse replies leave the menus out until it needs them.
    pub skips_menus: bool,
    /// Quiet replies have kept changes from it.
    pub is_behind: bool,
    /// It was shown only the overlay of a new page, and is owed the page once that goes.
    pub is_owed_page: bool,
    /// The title, the address and the count of unseen texts that a reply last gave it.
    pub named: Option<(String, String, usize)>,
    pub shot: Option<ShotFrame>,
    pub log_cursors: HashMap<&'static str, LogCursor>,
    used: Option<Instant>,
}

impl Viewer {
    pub fn skip_menus(&mut self, of: &Page) {
        if self.last.is_none() && self.former.is_none() {
            let nodes = of.all().filter(|node| node.role == "navigation").cloned().collect();
            (self.former, self.skips_menus) =
                (Some(Arc::new(Page { nodes, url: of.url.clone(), ..Page::default() })), true);
        }
    }

    pub fn stop_skipping_menus(&mut self) {
        if std::mem::take(&mut self.skips_menus) {
            (self.former, self.is_owed_page) = (None, true);
        }
    }

    /// Keeps the menus of the page that it leaves, unless an overlay hid them.
    pub fn leave_page(&mut self) {
        if !self.is_owed_page {
            self.former = self.last.clone().or(self.former.take());
        }
    }
}

#[derive(Default)]
pub struct Memory {
    refs: Refs,
    /// The reading in which the refs were last found.
    pub followed: Option<Arc<Page>>,
    pub latest: Option<Arc<Latest>>,
    last_state: u32,
    /// State ids up to this one are spent.
    spent: u32,
    /// The numbers that this host may hand out end here.
    reserved: Option<Numbers>,
    place: (u64, String),
    lease: Option<(String, Instant)>,
    /// The agent that last asked anything of the tab.
    pub visitor: Option<String>,
    viewers: HashMap<String, Viewer>,
    pub logbook: Logbook,
    /// The fields that agents have last entered something in.
    pub filled: Vec<Key>,
    pub parked: Option<Parked>,
}

impl Memory {
    pub fn viewer(&mut self, agent: &str) -> &mut Viewer {
        viewer_of(&mut self.viewers, agent)
    }

    pub fn namer(&mut self, agent: &str) -> Namer<'_> {
        Namer { refs: &mut self.refs, seen: &mut viewer_of(&mut self.viewers, agent).seen }
    }

    /// What a redraw must not lose: the elements that have a ref, and the lines that a cut's ref opens.
    pub fn keys_to_follow(&self) -> HashSet<Key> {
        let cuts = self.viewers.values().flat_map(|viewer| viewer.seen.values()).flat_map(|cut| &cut.members);
        self.refs.keys().chain(cuts.flat_map(|members| members.iter().copied())).collect()
    }

    pub fn carry_over(&mut self, moves: HashMap<Key, Key>) {
        self.refs.carry_over(moves, self.viewers.values_mut().map(|viewer| &mut viewer.seen));
    }

    /// The numbers to reserve before showing a page of this size, if those left may not do.
    pub fn shortfall(&self, nodes: usize) -> Option<Numbers> {
        let wanted = u32::try_from(nodes).unwrap_or(u32::MAX).saturating_add(100);
        let Numbers { refs, states } = self.reserved.unwrap_or_default();
        let is_short = refs.saturating_sub(self.refs.last) < wanted.saturating_mul(2)
            || states.saturating_sub(self.last_state) < 200;
        is_short.then_some(Numbers { refs: wanted.saturating_mul(3), states: 500 })
    }

    /// `from` is where earlier reservations ended, which at first are those of earlier hosts.
    pub fn reserve(&mut self, from: Numbers, count: Numbers) {
        let end =
            Numbers { refs: from.refs.saturating_add(count.refs), states: from.states.saturating_add(count.states) };
        if self.reserved.is_none() {
            (self.refs.last, self.last_state, self.spent) = (from.refs, from.states, from.states);
        }
        self.reserved = Some(self.reserved.filter(|known| known.refs > end.refs).unwrap_or(end));
    }

    /// Notes a reading. A navigation spends the states, and the refs of the documents that were left.
    pub fn arrive(&mut self, page: &Page, nodes: usize) {
        if self.place.0 != page.doc {
            self.forget_elements();
        }
        if (self.place.0, &self.place.1) != (page.doc, &page.url) {
            self.place = (page.doc, page.url.clone());
            self.spend();
        }
        if self.refs.len() > nodes + SPARE_REFS {
            let alive: HashSet<_> = page.all().map(|node| node.key).collect();
            self.refs.retain(|key| alive.contains(&key));
            self.viewers
                .values_mut()
                .for_each(|viewer| viewer.seen.retain(|_, sighting| alive.contains(&sighting.anchor.key())));
        }
    }

    fn forget_elements(&mut self) {
        self.refs.retain(|_| false);
        (self.followed, self.latest) = (None, None);
        for viewer in self.viewers.values_mut() {
            viewer.leave_page();
            if let Some(left) = viewer.last.take() {
                viewer.shown.leave(left);
            }
            let Viewer { former, shown, skips_menus, log_cursors, is_behind, named, used, .. } = std::mem::take(viewer);
            *viewer = Viewer { former, shown, skips_menus, log_cursors, is_behind, named, used, ..Viewer::default() };
        }
        self.filled.clear();
    }

    pub fn note_filled(&mut self, field: Key) {
        self.filled.insert(0, field);
        self.filled.truncate(FILLED);
    }

    pub fn new_state(&mut self) -> String {
        self.last_state = self.last_state.saturating_add(1);
        format!("s{}", self.last_state)
    }

    pub fn spend(&mut self) {
        self.spent = self.last_state;
    }

    pub fn check_state(&self, id: &str) -> Result<()> {
        let why = match id.trim().strip_prefix('s').and_then(|number| number.parse::<u32>().ok()) {
            Some(number) if number > self.spent && number <= self.last_state => return Ok(()),
            Some(number) if number <= self.spent => "is spent: the tab was written to or has navigated since",
            _ => "was never given for this tab",
        };
        Err(Error::new(Code::StaleState, format!("the state {} {why}", excerpt(id, 20)), "observe the tab again"))
    }

    pub fn check_lease(&self, agent: &str, tab: &str) -> Result<()> {
        match &self.lease {
            Some((writer, since)) if writer != agent && since.elapsed() < LEASE => {
                let message =
                    format!("the agent {} wrote to this tab {} s ago", excerpt(writer, 64), since.elapsed().as_secs());
                Err(Error::new(
                    Code::Busy,
                    message,
                    prose![
                        "open a tab of your own, or wait a minute or until it runs: ",
                        Advice::Release { tab: tab.into() }
                    ],
                ))
            }
            _ => Ok(()),
        }
    }

    pub fn wrote(&mut self, agent: &str) {
        self.spend();
        self.lease = Some((agent.into(), Instant::now()));
    }

    /// The action of this agent's that waits for the user.
    pub fn parked_by(&self, agent: &str) -> Option<u32> {
        let is_fresh = |parked: &&Parked| parked.since.elapsed() < Duration::from_millis(durations::PARKED);
        self.parked.as_ref().filter(is_fresh).filter(|parked| parked.agent == agent).map(|parked| parked.action)
    }

    pub fn release(&mut self, agent: &str) {
        (self.lease, self.parked, self.visitor) = (None, None, None);
        let viewer = self.viewer(agent);
        (viewer.last, viewer.former, viewer.named) = (None, None, None);
        (viewer.is_behind, viewer.skips_menus, viewer.shown) = (false, false, Shown::default());
    }
}

fn viewer_of<'a>(viewers: &'a mut HashMap<String, Viewer>, agent: &str) -> &'a mut Viewer {
    if viewers.len() >= AGENTS_PER_TAB && !viewers.contains_key(agent) {
        let oldest = viewers.values().map(|viewer| viewer.used).min();
        viewers.retain(|_, viewer| Some(viewer.used) != oldest);
    }
    let viewer = viewers.entry(agent.into()).or_default();
    viewer.used = Some(Instant::now());
    viewer
}

pub struct Tab {
    pub id: String,
    /// Writes take turns, in the order in which they came.
    pub turn: Arc<tokio::sync::Mutex<()>>,
    /// Tells the work in flight that the user has withdrawn access.
    pub withdrawals: watch::Sender<Option<Error>>,
    memory: Mutex<Memory>,
}

impl Tab {
    pub fn memory(&self) -> MutexGuard<'_, Memory> {
        lock(&self.memory)
    }
}

#[derive(Default)]
pub struct Tabs {
    tabs: Mutex<HashMap<String, Arc<Tab>>>,
    /// Each agent's last tab of all, and (under `true`) its last in the workbench.
    last: Mutex<HashMap<(String, bool), String>>,
}

impl Tabs {
    pub(super) fn get(&self, id: &str) -> Arc<Tab> {
        let fresh = || {
            Arc::new(Tab {
                id: id.into(),
                turn: Arc::default(),
                withdrawals: watch::Sender::new(None),
                memory: Mutex::default(),
            })
        };
        Arc::clone(lock(&self.tabs).entry(id.into()).or_insert_with(fresh))
    }

    pub(super) fn last_of(&self, agent: &str, embedded: bool) -> Option<String> {
        lock(&self.last).get(&(agent.into(), embedded)).cloned()
    }

    pub(super) fn used(&self, agent: &str, id: &str, embedded: bool) {
        let mut last = lock(&self.last);
        if last.len() >= AGENTS && !last.contains_key(&(agent.into(), false)) {
            last.clear();
        }
        last.extend([false, embedded].map(|embedded| ((agent.into(), embedded), id.into())));
    }

    /// Those that an agent wrote to last, or used last while no other's lease runs.
    pub(super) fn held_by(&self, agent: &str) -> Vec<String> {
        let is_held = |tab: &&Arc<Tab>| {
            let memory = tab.memory();
            memory.lease.as_ref().is_some_and(|(writer, _)| writer == agent)
                || (memory.visitor.as_deref() == Some(agent) && memory.check_lease(agent, &tab.id).is_ok())
        };
        lock(&self.tabs).values().filter(is_held).map(|tab| tab.id.clone()).collect()
    }

    pub fn withdraw(&self, id: &str, error: Error) {
        let Some(tab) = lock(&self.tabs).get(id).cloned() else { return };
        tab.withdrawals.send_replace(Some(error));
        let mut memory = tab.memory();
        memory.spend();
        memory.forget_elements();
        memory.viewers.clear();
        memory.lease = None;
        memory.parked = None;
        memory.logbook = Logbook::default();
    }

    pub fn forget(&self, id: &str) {
        lock(&self.tabs).remove(id);
        lock(&self.last).retain(|_, last| last != id);
    }
}
