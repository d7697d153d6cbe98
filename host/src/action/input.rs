//! What the input of every verb is made of.

use bridge_protocol::{Result, target::Target};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    durations::Spans,
    keys::{Modifiers, Stroke},
};

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// A target, and the words that the agent used for it.
#[derive(Debug, Clone)]
pub struct TargetArg {
    pub target: Target,
    pub raw: String,
}

impl TargetArg {
    pub fn parse(raw: Option<&String>) -> Result<Option<Self>> {
        raw.map(|raw| Ok(Self { target: raw.parse()?, raw: raw.clone() })).transpose()
    }
}

/// A resolved target in a document: a node, a point, or with neither the focus.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct Spot {
    pub id: Option<u32>,
    /// The part of the node's text that was named.
    pub words: Option<String>,
    pub point: Option<Point>,
    /// Which of the places in it that have the words to highlight, from 1.
    pub occurrence: Option<usize>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Click {
    pub right: bool,
    /// How many presses it has.
    pub count: u32,
    pub modifiers: Modifiers,
}

impl Click {
    pub fn plain() -> Self {
        Self { right: false, count: 1, modifiers: Modifiers::default() }
    }
}

/// Real input, which the worker sends through the debugger once the page has readied the target.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum DeviceInput {
    Click {
        click: Click,
    },
    Move,
    Drag,
    Text {
        text: String,
    },
    Keys {
        strokes: Vec<Stroke>,
    },
    /// The page commits the field and leaves it.
    LeaveField,
}

/// Nodes whose text must not have changed since the reading at the clock `since`.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Unchanged {
    pub nodes: Vec<u32>,
    pub since: u64,
}

/// How a page is watched during one input.
#[derive(Debug, Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WatchOptions {
    /// The number by which the log will know the action.
    pub action: u32,
    pub spans: Spans,
    pub accept_dialogs: bool,
    pub trusted: bool,
    pub intercept_pickers: bool,
    /// Moving the pointer is the input itself, and not only the way to its target.
    pub moves_are_input: bool,
}
