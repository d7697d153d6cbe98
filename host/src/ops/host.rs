//! What all requests to one host share.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use bridge_protocol::{
    Error, History,
    discovery::{Descriptor, USER},
    home::Home,
    journal::{self, Entry},
};

use super::{entered::Entered, memory::Tabs};
use crate::link::{
    Link,
    messages::{Activity, ChoiceKind, HostNotice},
};

const FEED_LENGTH: usize = 50;

pub struct Host {
    pub(super) link: Arc<Link>,
    pub(super) home: Home,
    pub(super) entered: Mutex<Entered>,
    pub descriptor: Descriptor,
    pub tabs: Tabs,
    /// How many each agent has open.
    pub(super) lifelines: Mutex<HashMap<String, usize>>,
    /// Why nothing can be served.
    pub(super) mismatch: Option<Error>,
}

impl Host {
    pub fn new(link: Arc<Link>, home: Home, descriptor: &Descriptor, mismatch: Option<Error>) -> Self {
        Self {
            link,
            home,
            entered: Mutex::default(),
            descriptor: descriptor.clone(),
            tabs: Tabs::default(),
            lifelines: Mutex::default(),
            mismatch,
        }
    }

    /// Writes an entry to the journal, and to the browser's feed.
    pub(super) fn record(&self, entry: Entry) {
        let outcome = if entry.error.is_some() { "fail" } else { "ok" }.into();
        let mut entry = Entry { outcome, profile: Some(self.descriptor.profile.clone()), ..entry };
        if let Err(error) = journal::append(&self.home, &mut entry) {
            tracing::warn!(%error, "the journal lost an entry");
        }
        if let Some(activity) = Activity::of(entry) {
            self.link.tell(&HostNotice::Activity(activity));
        }
    }

    pub fn record_choice(&self, command: ChoiceKind, site: Option<String>, target: Option<String>) {
        self.record(Entry { agent: USER.into(), command: command.to_string(), site, target, ..Entry::default() });
    }

    /// Gives the extension's pages what was done here, under earlier hosts too. An entry that names no profile may be any browser's.
    pub fn restore_feed(&self) {
        let entries = journal::read(&self.home, &History::default()).into_iter().rev();
        let own =
            entries.filter(|entry| entry.profile.as_ref().is_none_or(|profile| *profile == self.descriptor.profile));
        self.link.tell(&HostNotice::Feed(own.filter_map(Activity::of).take(FEED_LENGTH).collect()));
    }
}
