//! Refs: the numbers that elements are given, and what each agent saw under them.

use std::{collections::HashMap, sync::Arc};

use super::tree::{Key, Node, RowMark};

/// What a ref stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Anchor {
    Node(Key),
    /// A cut: this node, from this byte of its text, and what follows it.
    Rest(Key, usize),
}

impl Anchor {
    pub fn key(self) -> Key {
        let (Self::Node(key) | Self::Rest(key, _)) = self;
        key
    }
}

/// An element as an agent last saw it.
#[derive(Debug, Clone)]
pub struct Sighting {
    pub anchor: Anchor,
    pub role: String,
    pub name: String,
    pub row: Option<Arc<RowMark>>,
    /// What a cut left out, where that is not simply all that follows it.
    pub members: Option<Arc<[Key]>>,
}

pub type Seen = HashMap<u32, Sighting>;

/// One tab's numbers. They only ever go up.
#[derive(Debug, Default)]
pub struct Refs {
    numbers: HashMap<Anchor, u32>,
    /// The element that has taken each redrawn one's place.
    successors: HashMap<Key, Key>,
    pub last: u32,
}

impl Refs {
    pub fn len(&self) -> usize {
        self.numbers.len() + self.successors.len()
    }

    pub fn is_empty(&self) -> bool {
        self.numbers.is_empty()
    }

    pub fn retain(&mut self, keep: impl Fn(Key) -> bool) {
        self.numbers.retain(|anchor, _| keep(anchor.key()));
        self.successors.clear();
    }

    /// The elements that have a ref, or at which a cut begins.
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.numbers.keys().map(|anchor| anchor.key())
    }

    /// Passes the refs of redrawn elements on to their successors, for each agent that has seen them.
    pub fn carry_over<'a>(&mut self, mut moves: HashMap<Key, Key>, agents: impl Iterator<Item = &'a mut Seen>) {
        moves.retain(|_, new| !self.numbers.contains_key(&Anchor::Node(*new)));
        let moved = |key: Key| moves.get(&key).copied().unwrap_or(key);
        let carried = |anchor: Anchor| match anchor {
            Anchor::Node(key) => Anchor::Node(moved(key)),
            Anchor::Rest(key, offset) => Anchor::Rest(moved(key), offset),
        };
        self.numbers = self.numbers.drain().map(|(anchor, number)| (carried(anchor), number)).collect();
        for sighting in agents.flat_map(|seen| seen.values_mut()) {
            sighting.anchor = carried(sighting.anchor);
            if let Some(mark) = sighting.row.as_mut().filter(|mark| moves.contains_key(&mark.key)) {
                *mark = Arc::new(RowMark { key: moved(mark.key), label: mark.label.clone() });
            }
            if let Some(members) = &mut sighting.members {
                *members = members.iter().copied().map(moved).collect();
            }
        }
        self.successors.values_mut().for_each(|key| *key = moved(*key));
        self.successors.extend(moves);
    }
}

/// Hands out refs for one reply to one agent, and notes what it was shown.
pub struct Namer<'a> {
    pub refs: &'a mut Refs,
    pub seen: &'a mut Seen,
}

impl Namer<'_> {
    pub fn show(&mut self, anchor: Anchor, node: &Node) -> u32 {
        let Refs { numbers, last, .. } = &mut *self.refs;
        let number = *numbers.entry(anchor).or_insert_with(|| {
            *last = last.saturating_add(1);
            *last
        });
        let name = if matches!(anchor, Anchor::Node(_)) { node.label().into() } else { String::new() };
        let sighting = Sighting { anchor, role: node.role.clone(), name, row: node.row.clone(), members: None };
        self.seen.insert(number, sighting);
        number
    }

    /// A ref for a cut that begins at `first`, and opens just these nodes.
    pub fn show_cut(&mut self, first: &Node, offset: usize, members: Arc<[Key]>) -> u32 {
        let number = self.show(Anchor::Rest(first.key, offset), first);
        self.seen.entry(number).and_modify(|cut| (cut.members, cut.row) = (Some(members), None));
        number
    }

    /// The element that stands for this one now.
    pub fn current(&self, key: Key) -> Key {
        self.refs.successors.get(&key).copied().unwrap_or(key)
    }

    /// The ref under which this agent knows a node, without showing it.
    pub fn known(&self, key: Key) -> Option<u32> {
        self.refs.numbers.get(&Anchor::Node(self.current(key))).copied().filter(|number| self.seen.contains_key(number))
    }

    /// A number at least as long as any that a reply of `lines` lines can hold.
    pub fn widest(&self, lines: usize) -> u32 {
        self.refs.last.saturating_add(lines as u32)
    }
}
