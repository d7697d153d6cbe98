//! What a document sees of an action when it is looked at, besides its rows.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{facts::Trace, readback::Contents};

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Impact {
    pub doc: u64,
    /// How long it had been watched before the input.
    pub watched_ms: u64,
    pub marks: Vec<ChangeTraces>,
    /// Through what a node that has no mark may have changed.
    pub unmarked: Trace,
    /// What the input's target holds now.
    pub contents: Option<Contents>,
    /// The fields at which the browser stopped a form.
    pub validation: Vec<Validation>,
    pub restyle: Option<Restyle>,
    pub shift: Option<Shift>,
    pub slide: Option<Slide>,
    pub selection: Option<Selection>,
    /// The text of the editor that had the focus is formatted in another way.
    #[serde(default)]
    pub reformatted: bool,
    pub focus_moved: bool,
    pub caret_moved: bool,
    /// The target is a field, and has the focus.
    pub field_focused: bool,
    /// The page cancelled the click that a box or a radio button got.
    #[serde(default)]
    pub cancelled: bool,
}

/// Rows of the readings before and after the input that were changed through the same traces.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ChangeTraces {
    pub traces: Vec<Trace>,
    /// The page often changes their place by itself.
    pub self_updating: bool,
    /// Those that were added, removed or altered, themselves or with what is around them.
    pub nodes: Vec<u32>,
    /// Those inside which text changed.
    pub reworded: Vec<u32>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Validation {
    pub id: u32,
    pub message: String,
}

/// How the markup of a clicked control differs both from before the press and from before the release.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Restyle {
    pub traces: Vec<Trace>,
    pub gained: Vec<Trait>,
    pub lost: Vec<Trait>,
    /// Its computed style or its picture differs too.
    pub shows: bool,
}

/// One class, one property of an inline style, or another attribute. `icon` stands for a picture inside.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Trait {
    pub name: String,
    pub value: String,
}

/// How far a dragged target has moved and grown, in pixels, apart from scrolling.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Shift {
    pub traces: Vec<Trace>,
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

/// A panel has come onto the screen, or left it.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Slide {
    pub traces: Vec<Trace>,
    /// Its first row.
    pub id: u32,
    pub came_in: bool,
}

/// Text is selected that was not.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[schemars(rename = "TextSelection")]
pub struct Selection {
    pub characters: u32,
    pub editable: bool,
    /// Absent if it may be a part of a secret.
    pub text: Option<String>,
}
