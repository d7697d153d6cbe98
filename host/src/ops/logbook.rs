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
    facts::{Fact, Happening, Log},
    holds::{self, Held},
};

const MOST_FACTS: usize = 10_000;
const MOST_ACTIONS: usize = 64;
/// More lines than this wait for the next reply.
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
    /// Every fact from this number on is known.
    whole_from: u64,
    past: VecDeque<PastAction>,
    /// The holds that were waiting for the user at the latest reply, and the last of all that there were.
    were_pending: Vec<u32>,
    last_hold: u32,
}

impl Logbook {
    /// Two requests may read the log at once, so what is known already is skipped.
    pub fn take_in(&mut self, Log { facts, cursor, has_gap, now }: Log) {
        if has_gap {
            self.whole_from = facts.first().map_or(cursor, |fact| fact.number);
        }
        let known = self.cursor;
        self.facts.extend(facts.into_iter().filter(|fact| fact.number > known));
        (self.cursor, self.now) = (cursor.max(known), now.max(self.now));
        if self.facts.len() > MOST_FACTS {
            let dropped = self.facts.len() - MOST_FACTS / 2;
            self.facts.drain(..dropped);
            self.whole_from = self.whole_from.max(self.facts[0].number);
        }
    }

    pub fn account(&self, action: u32) -> Account {
        let mut account = Account::of(&self.facts, action, self.now);
        let is_start = |fact: &&Fact| fact.trace.action == action && matches!(fact.what, Happening::Began { .. });
        account.has_gap = self.facts.iter().find(is_start).map_or(0, |fact| fact.number) < self.whole_from;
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
        // One that waited for the user has had a verdict before.
        self.past.retain(|past| past.action != account.action);
        self.past.push_back(PastAction { action: account.action, agent, description, ended: Instant::now(), told });
        if self.past.len() > MOST_ACTIONS {
            self.past.pop_front();
        }
    }

    /// All that has been put before the user in this tab.
    pub fn holds(&self) -> Vec<Held> {
        holds::gather(&self.facts, 0)
    }

    /// The holds of whose end an agent has not been told. The user may have been quicker to answer than it was to wait.
    pub fn open_holds(&self, agent: &str) -> Vec<u32> {
        let accounts = self.past.iter().filter(|past| past.agent == agent).map(|past| self.account(past.action));
        let new =
            accounts.flat_map(|account| account.holds).filter(|held| held.is_own && held.hold.id > self.last_hold);
        let pending = self.holds().into_iter().filter(Held::is_pending);
        new.chain(pending).map(|held| held.hold.id).chain(self.were_pending.iter().copied()).collect()
    }

    /// Whether a write that an agent's actions have caused is still on its way.
    pub fn awaits_answers(&self, agent: &str) -> bool {
        let mut accounts = self.past.iter().filter(|past| past.agent == agent).map(|past| self.account(past.action));
        accounts.any(|account| account.telling_requests().any(|request| request.is_write() && request.is_unanswered()))
    }

    pub fn follows(&self, agent: &str) -> bool {
        self.past.iter().any(|past| past.agent == agent)
    }

    /// A line for each thing that an agent's actions have caused and that it has not been told.
    pub fn tell(&mut self, agent: &str) -> Vec<Prose> {
        let holds = self.holds();
        self.were_pending = holds.iter().filter(|held| held.is_pending()).map(|held| held.hold.id).collect();
        self.last_hold = holds.last().map_or(0, |held| held.hold.id);
        let (mut lines, mut more) = (Vec::new(), 0);
        for past in self.past.iter_mut().filter(|past| past.agent == agent) {
            for outcome in aftermath::outcomes(&Account::of(&self.facts, past.action, self.now)) {
                if lines.len() == MOST_TOLD {
                    more += usize::from(!past.told.contains(outcome.as_str()));
                } else if past.told.insert(outcome.to_string()) {
                    lines.push(prose![format!("{}; ", past.description), outcome]);
                }
            }
        }
        if more > 0 {
            lines.push(format!("and {more} more, in the next reply").into());
        } else {
            let span = Duration::from_millis(SPANS.aftermath);
            self.past.retain(|past| past.agent != agent || past.ended.elapsed() < span);
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::action::sketch::{SHOP, fact, fetch, fetched};

    fn read(logbook: &mut Logbook, has_gap: bool, facts: impl IntoIterator<Item = Value>) {
        let numbered = |(number, fact)| Fact { number, ..serde_json::from_value(fact).unwrap() };
        let facts: Vec<_> = (logbook.cursor + 1..).zip(facts).map(numbered).collect();
        logbook.take_in(Log { cursor: logbook.cursor + facts.len() as u64, facts, has_gap, now: 9000 });
    }

    fn began() -> Value {
        fact(0, "unknown", json!({ "kind": "began", "lags": false }))
    }

    #[test]
    fn lost_facts_concern_only_an_action_that_had_begun() {
        let mut logbook = Logbook::default();
        read(&mut logbook, true, [began()]);
        assert!(!logbook.account(1).has_gap);
        let mut earlier = fact(5, "input", json!({ "kind": "ran" }));
        earlier["trace"]["action"] = json!(0);
        read(&mut logbook, true, [earlier]);
        assert!(logbook.account(1).has_gap);
    }

    #[test]
    fn a_failure_is_told_first_and_the_rest_is_not_lost() {
        let mut logbook = Logbook::default();
        let located = fact(0, "unknown", json!({ "kind": "located", "place": { "url": SHOP } }));
        read(&mut logbook, false, [began(), located]);
        logbook.close(&logbook.account(1), "ada", "clicked");
        let write =
            |id| [fetch(9, "input", id, &format!("PUT /{id}")), fetched(9, id, if id == 9 { 500 } else { 200 })];
        read(&mut logbook, false, (0..10).flat_map(write));
        let told = logbook.tell("ada");
        assert_eq!([&told[0], &told[8]].map(Prose::as_str), ["clicked; PUT /9 500", "and 2 more, in the next reply"]);
        assert_eq!([logbook.tell("ada").len(), logbook.tell("ada").len()], [2, 0]);
    }
}
