//! An action under way, as data: it may have to wait for the user, and be carried on by a later request.

use std::{collections::HashSet, sync::Arc, time::Instant};

use bridge_protocol::{Options, Prose, StepReport};

use super::{client::Staged, form::Form};
use crate::{
    action::{
        verbs::Plan,
        verdict::{Entry, SentInput},
    },
    page::{Page, tree::Key},
};

/// An input or a load that has gone out, with all that its verdict needs.
#[derive(Clone)]
pub struct Underway {
    pub action: u32,
    pub sent: SentInput,
    pub before: Option<Arc<Page>>,
    pub expect_text: Option<String>,
}

/// The state that the steps of one action share.
#[derive(Default)]
pub struct Run {
    pub plans: Vec<Plan>,
    /// It is an `act`.
    pub is_series: bool,
    pub options: Options,
    pub staged: Staged,
    /// The latest reading.
    pub page: Arc<Page>,
    /// The reading just before the first input, which the reply's diff starts from.
    pub baseline: Option<Arc<Page>>,
    pub unprompted: HashSet<Key>,
    /// The last target that was refused has a closed list of links beside it.
    pub opens_list: bool,
    /// What the steps so far have left in fields.
    pub entries: Vec<Entry>,
    /// The last input and its target, and whether its step has more to send.
    pub underway: Option<Underway>,
    pub target: Option<Key>,
    pub is_partial: bool,
    /// The earlier steps' numbers in the log, by their places.
    pub actions: Vec<(usize, u32)>,
    /// The report and the verdict's line of each step that is over.
    pub done: Vec<(StepReport, Prose)>,
    pub new_tabs: Vec<String>,
    pub downloads: Vec<String>,
}

pub enum Paused {
    Load(Box<Underway>),
    Steps(Box<Run>),
}

/// An action that waits for the user's approval.
pub struct Parked {
    pub agent: String,
    pub since: Instant,
    pub action: u32,
    pub form: Form,
    pub paused: Paused,
}
