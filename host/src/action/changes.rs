//! The changes between two readings, each with its cause.

use std::collections::{HashMap, HashSet};

use super::{
    account::Account,
    cause::{Cause, closest},
    durations,
    facts::Resource,
    impact::{ChangeTraces, Impact},
};
use crate::page::{
    Page,
    diff::{self, Change, Kind},
};

#[derive(Debug, Clone)]
pub struct AttributedChange<'a> {
    pub change: Change<'a>,
    pub cause: Cause,
    /// The page often changes this place by itself.
    pub self_updating: bool,
    /// How long its document had been watched before the input.
    pub watched_ms: u64,
}

impl AttributedChange<'_> {
    /// The weaker the link to the input, the more must speak against a clock or a feed.
    pub fn is_caused(&self) -> bool {
        let is_numeric = self.change.is_numeric;
        match self.cause {
            Cause::Action | Cause::Focus => !(self.self_updating && is_numeric),
            Cause::Likely => !self.self_updating && (!is_numeric || self.watched_ms > durations::NUMBERS_KNOWN),
            Cause::Pointer | Cause::Earlier | Cause::Other | Cause::Unknown => false,
        }
    }

    /// Too doubtful for evidence, perhaps, but a diff without it could mislead.
    pub fn may_be_caused(&self) -> bool {
        let is_telling = match self.cause {
            Cause::Action | Cause::Focus | Cause::Likely => true,
            Cause::Earlier | Cause::Unknown => !self.self_updating && self.watched_ms > durations::TEXTS_KNOWN,
            Cause::Pointer | Cause::Other => false,
        };
        self.is_caused() || (is_telling && !self.change.is_numeric)
    }

    /// A person would see a difference.
    pub fn shows(&self) -> bool {
        self.change.kind != Kind::Replaced
    }
}

/// Each marked node's marks, by its id and whether they are of the text inside it.
fn index(impact: &Impact) -> HashMap<(u32, bool), &ChangeTraces> {
    let mut found = HashMap::new();
    for marks in &impact.marks {
        found.extend(marks.nodes.iter().map(|&id| ((id, false), marks)));
        found.extend(marks.reworded.iter().map(|&id| ((id, true), marks)));
    }
    found
}

pub fn between<'a>(
    before: &'a Page,
    after: &'a Page,
    impacts: &[Impact],
    account: &Account,
) -> Vec<AttributedChange<'a>> {
    if before.doc != after.doc {
        return Vec::new();
    }
    let seen: HashMap<_, _> = impacts.iter().map(|impact| (impact.doc, (impact, index(impact)))).collect();
    let loads_frame = account
        .action_requests()
        .any(|request| request.resource == Resource::Frame && request.at_ms < durations::PROMPT);
    let with_cause = |change: Change<'a>| {
        let Change { node, old, .. } = change;
        let Some((impact, marked)) = seen.get(&node.key.doc) else {
            // A frame's document that came or went has nothing to tell.
            let is_loaded = before.clocks.contains_key(&node.key.doc) != after.clocks.contains_key(&node.key.doc);
            let cause = if is_loaded && loads_frame { Cause::Likely } else { Cause::Unknown };
            return AttributedChange { change, cause, self_updating: false, watched_ms: 0 };
        };
        let is_reworded = !node.is_text()
            && old.is_some_and(|old| {
                old.key == node.key && (old.name != node.name || old.details().value != node.details().value)
            });
        let id = node.key.id_in_page();
        let marks = marked.get(&(id, is_reworded)).or(marked.get(&(id, false)));
        let cause =
            closest(marks.map_or(std::slice::from_ref(&impact.unmarked), |marks| &marks.traces), account.action);
        let self_updating = marks.is_some_and(|marks| marks.self_updating);
        AttributedChange { change, cause, self_updating, watched_ms: impact.watched_ms }
    };
    let mut changes: Vec<_> = diff::between(&before.nodes, &after.nodes).into_iter().map(with_cause).collect();
    // What a new frame shows is the doing of whatever added the frame.
    let frames = changes.iter().filter(|one| one.change.node.role == "iframe" && one.is_caused());
    let in_new_frames: HashSet<_> = frames.flat_map(|one| one.change.node.all()).map(|node| node.key).collect();
    for one in &mut changes {
        if in_new_frames.contains(&one.change.node.key) && one.change.node.role != "iframe" {
            one.cause = Cause::Action;
        } else if account.interrupted_ms.is_some() && matches!(one.cause, Cause::Likely | Cause::Unknown) {
            one.cause = Cause::Other;
        }
    }
    changes
}
