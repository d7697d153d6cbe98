//! Where a reading's nodes are, in pixels of their document as it would be with nothing scrolled.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::tree::Key;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Layout {
    pub places: Vec<Place>,
    pub panes: Vec<Pane>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Place {
    pub id: u32,
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    pub parent: u32,
    /// Equal for elements of one tag and first class.
    pub kind: u32,
    #[serde(default)]
    pub is_bold: bool,
    /// Its lines run from right to left.
    #[serde(default)]
    pub is_reversed: bool,
    pub section: Option<Section>,
    /// The numbers that the page gives, from 1.
    pub row: Option<u32>,
    pub column: Option<u32>,
    pub row_span: Option<u32>,
    pub column_span: Option<u32>,
    pub row_count: Option<u32>,
    pub column_count: Option<u32>,
    /// The panes that move it.
    pub down: Option<u32>,
    pub across: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Section {
    Head,
    Foot,
}

/// An element that scrolls.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pane {
    pub id: u32,
    pub down: Axis,
    pub across: Axis,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Axis {
    /// Where the pane begins.
    pub start: f64,
    /// How far it is scrolled. That is negative from right to left.
    pub offset: f64,
    /// How much it shows, and how much it holds.
    pub size: f64,
    pub length: f64,
}

impl Axis {
    pub fn is_at_end(self) -> bool {
        self.offset.abs() + self.size >= self.length - 2.0
    }
}

#[derive(Debug, Default)]
pub struct Places {
    places: HashMap<Key, Place>,
    panes: HashMap<Key, Pane>,
}

impl Places {
    pub fn of<'a>(layouts: impl Iterator<Item = (u64, &'a Layout)>) -> Self {
        let mut all = Self::default();
        for (doc, Layout { places, panes }) in layouts {
            all.places.extend(places.iter().map(|place| (Key { doc, id: place.id }, *place)));
            all.panes.extend(panes.iter().map(|pane| (Key { doc, id: pane.id }, *pane)));
        }
        all
    }

    pub fn get(&self, key: Key) -> Place {
        self.places.get(&key).copied().unwrap_or_default()
    }

    pub fn pane(&self, doc: u64, id: Option<u32>) -> Option<Pane> {
        self.panes.get(&Key { doc, id: id? }).copied()
    }
}
