//! The types of the calls for checking an app. What `results.rs` says of redaction holds here too.

use bridge_protocol::Scheme;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::page::tree::Key;

/// What a tab's console and network logs share. Times are in milliseconds, by the browser's clock.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Recording {
    pub began_at: u64,
    pub now: u64,
    /// Its latest page loads.
    pub loads: Vec<Load>,
    /// How many entries the log had no room for.
    pub dropped: usize,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Load {
    /// From 1.
    pub number: u32,
    pub at: u64,
    /// Absent if it is not granted.
    pub url: Option<String>,
}

/// When an entry came about, and in which code.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Stamp {
    pub at: u64,
    pub load: u32,
    /// Rises with each new or changed entry.
    pub serial: u64,
    pub stack: Vec<CallSite>,
}

/// A place in a script as it ran. Lines and columns count from 0.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct CallSite {
    pub url: String,
    pub line: u32,
    pub column: u32,
    /// The number of its script's source map.
    pub map: Option<u32>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ConsoleLog {
    pub recording: Recording,
    pub entries: Vec<ConsoleEntry>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ConsoleEntry {
    #[schemars(extend("structural" = true))]
    pub level: String,
    pub text: String,
    pub stamp: Stamp,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct NetworkLog {
    pub recording: Recording,
    pub entries: Vec<NetworkEntry>,
    /// Recording began with this call.
    pub began: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct NetworkEntry {
    pub number: u32,
    pub method: String,
    pub url: String,
    #[schemars(extend("structural" = true))]
    pub kind: String,
    pub status: Option<u16>,
    pub error: Option<String>,
    pub redirected_to: Option<String>,
    pub mocked: bool,
    pub duration_ms: Option<u64>,
    pub size: Option<u64>,
    pub stamp: Stamp,
    pub headers: Vec<(String, String)>,
    pub sent: Option<String>,
    pub received: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ScriptMap {
    /// A source map without its texts: each source is named by its place in `sources`. Empty if there is none.
    #[schemars(extend("structural" = true))]
    pub json: String,
    pub sources: Vec<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Evaluated {
    pub value: Option<serde_json::Value>,
    pub thrown: Option<String>,
}

/// What is emulated in a tab. In a call, each part that is set replaces the tab's.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Emulation {
    pub screen: Option<Screen>,
    pub scheme: Option<Scheme>,
    pub reduced_motion: bool,
    pub offline: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Screen {
    pub width: u32,
    pub height: u32,
    /// Device pixels for each CSS pixel, or 0 for the real screen's.
    pub ratio: f64,
    /// It has touch, and heeds the page's viewport tag.
    pub is_mobile: bool,
}

/// What a page finds when it asks about its surroundings.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Environment {
    pub viewport: [u32; 2],
    pub screen: [u32; 2],
    /// The width that it is laid out in.
    pub layout_width: u32,
    pub has_touch: bool,
    pub is_dark: bool,
    pub reduces_motion: bool,
    pub is_offline: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct MockAnswer {
    /// Absent for a network error.
    pub status: Option<u16>,
    pub mime: String,
    /// Base64.
    pub body: String,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct MockList {
    pub mocks: Vec<ListedMock>,
    /// How many the call ended.
    pub ended: usize,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ListedMock {
    pub pattern: String,
    pub method: Option<String>,
    pub status: Option<u16>,
    pub uses: u32,
}

/// An element, which need have no line in an observation.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Selected {
    pub key: Key,
    pub selector: String,
    /// Left, top, width and height.
    pub bounds: [f64; 4],
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Styled {
    pub element: Selected,
    /// It stands for the page.
    pub is_root: bool,
    pub styles: Vec<(String, String)>,
    /// The size that the page is laid out in.
    pub viewport: [f64; 2],
    /// Its inner size, and how far its content reaches beyond that.
    pub inner: [f64; 2],
    pub overflow: [f64; 2],
    /// Each with how far.
    pub sticking_out: Vec<(Selected, f64)>,
    /// How far it sticks out of its parent, sideways.
    pub beyond_parent: f64,
    pub exposure: Exposure,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(tag = "kind", deny_unknown_fields, rename_all = "camelCase")]
pub enum Exposure {
    Uncovered,
    Covered {
        by: Selected,
        wholly: bool,
    },
    /// It is scrolled or clipped away, where a cover cannot be looked for.
    OutOfView,
    /// `by` is the element, perhaps itself, that has this style.
    Hidden {
        by: Selected,
        style: String,
    },
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Picking {
    pub element: Option<Selected>,
    /// The ids of the elements around it, the innermost first.
    pub lineage: Vec<u32>,
    pub is_cancelled: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ToolList {
    /// Absent if the document has no WebMCP.
    pub tools: Option<Vec<ListedTool>>,
    pub origin: String,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ListedTool {
    pub name: String,
    pub description: String,
    pub input_schema: Option<serde_json::Value>,
}
