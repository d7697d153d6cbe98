//! The host's copy of a tab's log, and what each agent has been told of its actions there.

use std::{
    collections::{HashSet, VecDeque},
    sync::atomic::{AtomicU32, Ordering},
    time::{Duration, Instant},
};

use bridge_protocol::{Prose, prose};

use crate::action::{
    account::Account,
    aftermath,
    durations::SPANS,
    facts::{Fact, Log},
};

const MOST_FACTS: usize = 10_000;
const MOST_ACTIONS: usize = 64;
/// More lines than this are counted.
const MOST_TOLD: usize = 8;

/// A number that no other action of this host has.
pub fn new_action() -> u32 {
    static LAST: AtomicU32 = AtomicU32::new(0);
    LAST.fetch_add(1, Ordering::Relaxed).wrapping_add(1)
}

struct PastAction {
    action: u32,
    agent: String,
    description: String,
    ended: Instant,
    told: HashSet<String>,
}

#[derive(Default)]
pub struct Logbook {
    facts: Vec<Fact>,
    pub cursor: u64,
    now: u64,
    /// The action during which facts were last lost.
    gap: Option<u32>,
    past: VecDeque<PastAction>,
}

impl Logbook {
    /// Two requests may read the log at once, so what is known already is skipped.
    pub fn take_in(&mut self, Log { facts, cursor, has_gap, now }: Log) {
        if has_gap {
            self.gap = facts.first().map(|fact| fact.trace.action);
        }
        let known = self.cursor;
        self.facts.extend(facts.into_iter().filter(|fact| fact.number > known));
        (self.cursor, self.now) = (cursor.max(known), now.max(self.now));
        if self.facts.len() > MOST_FACTS {
            let dropped = self.facts.len() - MOST_FACTS / 2;
            self.gap = self.facts.drain(..dropped).next_back().map(|fact| fact.trace.action);
        }
    }

    pub fn account(&self, action: u32) -> Account {
        let mut account = Account::of(&self.facts, action, self.now);
        account.has_gap = self.gap == Some(action);
        account
    }

    /// The facts since an action began, and the time.
    pub fn excerpt(&self, action: u32) -> (Vec<Fact>, u64) {
        (self.facts.iter().skip_while(|fact| fact.trace.action != action).cloned().collect(), self.now)
    }

    /// An action has its verdict, which tells all that it has come to so far.
    pub fn close(&mut self, account: &Account, agent: &str, description: &str) {
        let told = aftermath::outcomes(account).iter().map(Prose::to_string).collect();
        let (agent, description) = (agent.into(), description.into());
        self.past.push_back(PastAction { action: account.action, agent, description, ended: Instant::now(), told });
        if self.past.len() > MOST_ACTIONS {
            self.past.pop_front();
        }
    }

    pub fn follows(&self, agent: &str) -> bool {
        self.past.iter().any(|past| past.agent == agent)
    }

    /// A line for each thing that an agent's actions have caused and that it has not been told.
    pub fn tell(&mut self, agent: &str) -> Vec<Prose> {
        let mut lines = Vec::new();
        for past in self.past.iter_mut().filter(|past| past.agent == agent) {
            for outcome in aftermath::outcomes(&Account::of(&self.facts, past.action, self.now)) {
                if past.told.insert(outcome.to_string()) {
                    lines.push(prose![format!("{}; ", past.description), outcome]);
                }
            }
        }
        self.past.retain(|past| past.agent != agent || past.ended.elapsed() < Duration::from_millis(SPANS.aftermath));
        if lines.len() > MOST_TOLD {
            let more = lines.split_off(MOST_TOLD).len();
            lines.push(format!("and {more} more").into());
        }
        lines
    }
}
