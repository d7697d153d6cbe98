use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::request::is_default;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    #[default]
    Click,
    Hover,
    Drag,
    Scroll,
    #[serde(alias = "setText")]
    Fill,
    #[serde(alias = "typeText")]
    Type,
    Paste,
    Select,
    Check,
    Uncheck,
    Press,
    Upload,
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// One action on a page.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Step {
    pub action: Action,
    /// The target: @e5, button "Save", "text", css=… or X,Y
    #[serde(default, rename = "ref", alias = "target", skip_serializing_if = "is_default")]
    pub target: Option<String>,
    /// Look for the target inside this one
    #[serde(default, rename = "in", skip_serializing_if = "is_default")]
    pub within: Option<String>,
    /// Which match, from 1
    #[serde(default, skip_serializing_if = "is_default")]
    pub nth: Option<usize>,
    /// fill, type, paste; select: one option
    #[serde(default, alias = "option", alias = "value", skip_serializing_if = "is_default")]
    pub text: Option<String>,
    /// paste: the text is HTML
    #[serde(default, skip_serializing_if = "is_default")]
    pub html: bool,
    /// press: Enter, Control+a; without it, press clicks
    #[serde(default, skip_serializing_if = "is_default")]
    pub key: Option<String>,
    /// select: labels or values
    #[serde(default, skip_serializing_if = "is_default")]
    pub options: Vec<String>,
    /// upload
    #[serde(default, skip_serializing_if = "is_default")]
    pub files: Vec<String>,
    /// click: double
    #[serde(default, skip_serializing_if = "is_default")]
    pub dbl: bool,
    /// click: right button
    #[serde(default, skip_serializing_if = "is_default")]
    pub right: bool,
    /// click: keys held, as Control+Shift
    #[serde(default, skip_serializing_if = "is_default")]
    pub hold: Option<String>,
    /// click, press: repeat
    #[serde(default, skip_serializing_if = "is_default")]
    pub times: Option<u32>,
    /// drag: a target; scroll: up, down, top or bottom
    #[serde(default, skip_serializing_if = "is_default")]
    pub to: Option<String>,
    /// drag: which side of `to`
    #[serde(default, skip_serializing_if = "is_default")]
    pub side: Option<Side>,
    /// drag: [dx, dy] in pixels
    #[serde(default, skip_serializing_if = "is_default")]
    pub by: Option<[i32; 2]>,
    /// scroll: pixels down, or up if negative
    #[serde(default, skip_serializing_if = "is_default")]
    pub scroll_y: Option<i32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Before,
    After,
}
