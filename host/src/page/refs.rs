//! Refs: the numbers that elements are given, and what each agent saw under them.

use std::{collections::HashMap, sync::Arc};

use super::tree::{Flags, Key, Node, RowMark};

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
}

pub type Seen = HashMap<u32, Sighting>;

/// One tab's numbers. They only ever go up.
#[derive(Debug, Default)]
pub struct Refs {
    numbers: HashMap<Anchor, u32>,
    pub last: u32,
}

impl Refs {
    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    pub fn is_empty(&self) -> bool {
        self.numbers.is_empty()
    }

    pub fn retain(&mut self, keep: impl Fn(Key) -> bool) {
        self.numbers.retain(|anchor, _| keep(anchor.key()));
    }
}

/// Hands out refs for one reply to one agent, and notes what it was shown.
pub struct Namer<'a> {
    pub refs: &'a mut Refs,
    pub seen: &'a mut Seen,
}

impl Namer<'_> {
    pub fn show(&mut self, anchor: Anchor, node: &Node) -> u32 {
        let Refs { numbers, last } = &mut *self.refs;
        let number = *numbers.entry(anchor).or_insert_with(|| {
            *last = last.saturating_add(1);
            *last
        });
        // A row that a filter named by its text has no name of its own, and a cut has neither name nor role.
        let is_named = matches!(anchor, Anchor::Node(_)) && !node.flags.contains(Flags::LABELLED);
        let name = if is_named { node.name.clone() } else { String::new() };
        self.seen.insert(number, Sighting { anchor, role: node.role.clone(), name, row: node.row.clone() });
        number
    }

    /// The ref under which this agent knows a node, without showing it.
    pub fn known(&self, key: Key) -> Option<u32> {
        self.refs.numbers.get(&Anchor::Node(key)).copied().filter(|number| self.seen.contains_key(number))
    }

    /// A number at least as long as any that a reply of `lines` lines can hold.
    pub fn widest(&self, lines: usize) -> u32 {
        self.refs.last.saturating_add(lines as u32)
    }
}
