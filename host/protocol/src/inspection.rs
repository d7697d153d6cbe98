//! The parameters and results of the operations for checking an app. Doc comments here are help and schema text.

use clap::{Args, ValueEnum};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::wire::is_default;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Since {
    Load,
    Last,
}

/// Show a page's console messages. Keeps the debugger attached until release.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, Args)]
#[group(skip)]
#[serde(deny_unknown_fields)]
pub struct Console {
    pub tab: String,
    /// Errors only
    #[arg(long)]
    #[serde(default)]
    pub errors: bool,
    /// Only messages with this text
    #[arg(long, value_name = "TEXT")]
    pub find: Option<String>,
    /// Only since the page loaded, or since you last asked
    #[arg(long)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub since: Option<Since>,
    /// Size limit (default 8000)
    #[arg(long, value_name = "BYTES")]
    pub budget: Option<usize>,
}

/// Show a page's requests since inspection began. Keeps the debugger attached until release.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, Args)]
#[group(skip)]
#[serde(deny_unknown_fields)]
pub struct Network {
    pub tab: String,
    /// Failed requests only
    #[arg(long)]
    #[serde(default)]
    pub failed: bool,
    /// Only addresses with this text
    #[arg(long, value_name = "TEXT")]
    pub find: Option<String>,
    /// Only since the page loaded, or since you last asked
    #[arg(long)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub since: Option<Since>,
    /// The headers and bodies of the request with this number
    #[arg(long, value_name = "N")]
    pub body: Option<u32>,
    /// Size limit (default 8000)
    #[arg(long, value_name = "BYTES")]
    pub budget: Option<usize>,
}

/// Run JavaScript in a page, and show its value as JSON.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, Args)]
#[group(skip)]
#[serde(deny_unknown_fields)]
pub struct Eval {
    pub tab: String,
    #[arg(value_name = "JS")]
    pub script: String,
    /// Size limit (default 8000)
    #[arg(long, value_name = "BYTES")]
    pub budget: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, ValueEnum, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Device {
    Iphone,
    IphoneSe,
    Pixel,
    Ipad,
    Laptop,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, ValueEnum, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Scheme {
    Dark,
    Light,
}

/// Emulate a screen, preferences or a lost connection in a tab, until release. Each call adds to the earlier ones.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, Args)]
#[group(skip)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Emulate {
    pub tab: String,
    /// In CSS pixels, as 390x844
    #[arg(long, value_name = "WxH")]
    #[serde(default, skip_serializing_if = "is_default")]
    pub viewport: Option<String>,
    /// Its screen and touch
    #[arg(long, ignore_case = true)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub device: Option<Device>,
    /// The preferred colours
    #[arg(long, ignore_case = true)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub scheme: Option<Scheme>,
    /// Prefer reduced motion
    #[arg(long)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub reduced_motion: bool,
    /// Cut the network off
    #[arg(long)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub offline: bool,
    /// First end what is emulated
    #[arg(long)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub reset: bool,
}

/// Answer or fail a tab's requests that match, across reloads, until release. Without a pattern, list the mocks.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, Args)]
#[group(skip)]
#[serde(deny_unknown_fields)]
pub struct Mock {
    pub tab: String,
    /// How the address ends, less its query unless this has one; * matches anything
    #[serde(default, skip_serializing_if = "is_default")]
    pub pattern: Option<String>,
    /// Default: any
    #[arg(long)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub method: Option<String>,
    /// Default: 200
    #[arg(long, value_name = "N")]
    #[serde(default, skip_serializing_if = "is_default")]
    pub status: Option<u16>,
    /// JSON, HTML or other text
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub body: Option<String>,
    /// As a network error
    #[arg(long)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub fail: bool,
    /// End this mock, or all
    #[arg(long)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub reset: bool,
}

/// Show an element's box and computed styles, what overflows it, and what covers it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, Args)]
#[group(skip)]
#[serde(deny_unknown_fields)]
pub struct Styles {
    pub tab: String,
    /// A target (default: the page)
    #[serde(default, rename = "ref", alias = "target", skip_serializing_if = "is_default")]
    pub target: Option<String>,
    /// Look for the target inside this one
    #[arg(long = "in", value_name = "TARGET", requires = "target")]
    #[serde(default, rename = "in", skip_serializing_if = "is_default")]
    pub within: Option<String>,
    /// Which match, from 1
    #[arg(long, value_name = "N", requires = "target")]
    #[serde(default, skip_serializing_if = "is_default")]
    pub nth: Option<usize>,
}

/// Have the user point at an element, and show its ref, a selector and its context.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, Args)]
#[group(skip)]
#[serde(deny_unknown_fields)]
pub struct Pick {
    pub tab: String,
    /// What to point at, shown to the user
    #[arg(long, value_name = "TEXT")]
    #[serde(default, skip_serializing_if = "is_default")]
    pub reason: Option<String>,
}

/// List the tools that a page offers through WebMCP.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, Args)]
#[group(skip)]
#[serde(deny_unknown_fields)]
pub struct Tools {
    pub tab: String,
    /// Size limit (default 8000)
    #[arg(long, value_name = "BYTES")]
    #[serde(default, skip_serializing_if = "is_default")]
    pub budget: Option<usize>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Message {
    pub level: String,
    pub text: String,
    /// `URL:LINE` in the app's own code, through its source map.
    #[serde(skip_serializing_if = "is_default")]
    pub source: String,
    /// The places that led there, the nearest first.
    #[serde(skip_serializing_if = "is_default")]
    pub callers: Vec<String>,
    /// RFC 3339, in UTC.
    pub time: String,
    /// How many pages the tab had loaded since recording began.
    pub load: u32,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Exchange {
    pub number: u32,
    pub method: String,
    pub url: String,
    pub kind: String,
    #[serde(skip_serializing_if = "is_default")]
    pub status: Option<u16>,
    #[serde(skip_serializing_if = "is_default")]
    pub error: Option<String>,
    /// Where it ended, which the status and any mock are of.
    #[serde(skip_serializing_if = "is_default")]
    pub redirected_to: Option<String>,
    /// A mock answered it.
    #[serde(skip_serializing_if = "is_default")]
    pub mocked: bool,
    /// As for a message.
    #[serde(skip_serializing_if = "is_default")]
    pub source: String,
    #[serde(skip_serializing_if = "is_default")]
    pub callers: Vec<String>,
    pub time: String,
    pub load: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub duration_ms: Option<u64>,
    /// Of the response's body: decoded once it has arrived, and until then as announced.
    #[serde(skip_serializing_if = "is_default")]
    pub size: Option<u64>,
    /// The response's, less any that could hold a credential.
    #[serde(skip_serializing_if = "is_default")]
    pub headers: Vec<(String, String)>,
    #[serde(skip_serializing_if = "is_default")]
    pub sent: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub received: Option<String>,
}

/// From `styles` and `pick`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Element {
    #[serde(rename = "ref")]
    pub reference: String,
    pub selector: String,
    /// Left, top, width and height, in CSS pixels of its document's viewport.
    #[serde(rename = "box")]
    pub bounds: [f64; 4],
    #[serde(skip_serializing_if = "is_default")]
    pub styles: Vec<(String, String)>,
    /// How far its content reaches beyond it, sideways and down.
    #[serde(skip_serializing_if = "is_default")]
    pub overflow: [f64; 2],
    /// The refs of what sticks out of it sideways.
    #[serde(skip_serializing_if = "is_default")]
    pub sticking_out: Vec<String>,
    /// A ref.
    #[serde(skip_serializing_if = "is_default")]
    pub covered_by: Option<String>,
}

/// One that a page offers. All of it is page text.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct PageTool {
    pub name: String,
    pub description: String,
    #[serde(skip_serializing_if = "is_default")]
    pub input_schema: Option<serde_json::Value>,
    /// Of the frame that offers it.
    pub origin: String,
}
