//! The calls' results. An unknown key is an error, so a renamed one cannot pass for an absent one.
//!
//! The extension redacts every string, except in a field that is marked `structural`. That is for ids, image data and
//! fixed words, which no page wrote and which a mask would break.

use bridge_protocol::{Browser, Grant, Image, Permission};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    action::{facts::Log, impact::Impact, input::Point, readback::Contents, verdict::InputResult},
    page::reading::Reading,
};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Done {}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct BrowserStatus {
    #[schemars(extend("structural" = true))]
    profile: String,
    #[schemars(extend("structural" = true))]
    browser: String,
    #[schemars(extend("structural" = true))]
    version: String,
    #[schemars(extend("structural" = true))]
    extension_version: String,
    name: Option<String>,
    stopped: bool,
    enabled: bool,
    grants: Vec<GrantStatus>,
    #[schemars(extend("structural" = true))]
    denied: Vec<String>,
    #[schemars(extend("structural" = true))]
    abilities: Vec<String>,
    policy_problem: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct GrantStatus {
    #[schemars(extend("structural" = true))]
    site: String,
    permissions: Vec<Permission>,
    #[schemars(extend("structural" = true))]
    span: String,
}

impl From<BrowserStatus> for Browser {
    fn from(status: BrowserStatus) -> Self {
        let grant = |GrantStatus { site, permissions, span }| Grant { site, permissions, span };
        Self {
            profile: status.profile,
            browser: status.browser,
            name: status.name,
            version: status.version,
            extension_version: status.extension_version,
            default: false,
            stopped: status.stopped,
            enabled: status.enabled,
            grants: status.grants.into_iter().map(grant).collect(),
            denied: status.denied,
            abilities: status.abilities,
            policy_problem: status.policy_problem,
        }
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Identity {
    #[schemars(extend("structural" = true))]
    pub profile: String,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Revoked {
    /// How many grants went.
    pub removed: usize,
    /// A wider grant remains, so the site was put on the deny list.
    pub denied: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Granted {
    pub permissions: Vec<Permission>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Listing {
    pub tabs: Vec<ListedTab>,
    pub ungranted: usize,
    /// Also of ungranted tabs, which an agent may still close by their names.
    #[schemars(extend("structural" = true))]
    pub names: Vec<TabName>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ListedTab {
    #[schemars(extend("structural" = true))]
    pub tab: String,
    #[schemars(extend("structural" = true))]
    pub name: Option<String>,
    pub title: String,
    pub url: String,
    pub active: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct TabName {
    pub tab: String,
    pub name: String,
    pub agent: Option<String>,
}

/// Counts of ref and state numbers.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Numbers {
    pub refs: u32,
    pub states: u32,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Handover {
    /// False once the tab has been released.
    pub is_open: bool,
    pub answer: Option<HandoverAnswer>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum HandoverAnswer {
    Done,
    Cancelled,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Matches {
    /// Each match's id, then its ancestors'.
    pub matches: Vec<Vec<u32>>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Ids {
    pub ids: Vec<u32>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Screenshot {
    #[schemars(extend("structural" = true))]
    mime: String,
    width: u32,
    height: u32,
    /// Base64.
    #[schemars(extend("structural" = true))]
    data: String,
    pub frame: ShotFrame,
}

impl From<Screenshot> for Image {
    fn from(Screenshot { mime, width, height, data, .. }: Screenshot) -> Self {
        Self { mime, width, height, data, file: None }
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Fetched {
    pub file: u32,
    pub size: u64,
    pub mime: String,
    /// The tab's.
    pub title: String,
    pub url: String,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct FileData {
    /// A piece, in base64.
    #[schemars(extend("structural" = true))]
    pub data: String,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Masked {
    pub text: String,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct DownloadList {
    pub downloads: Vec<ListedDownload>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ListedDownload {
    /// For the host to open. It is absent unless the download is whole, and may be handed over.
    #[schemars(extend("structural" = true))]
    pub path: Option<String>,
    /// As a verdict named it.
    pub shown_path: String,
    pub mime: String,
    pub is_whole: bool,
}

/// How the pixels of a screenshot map to the page.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShotFrame {
    pub doc: u64,
    pub left: f64,
    pub top: f64,
    pub scale: f64,
    /// The viewport's.
    pub width: f64,
    pub scrolled: Vec<Scrolled>,
}

/// The element of a document or a pane that is scrolled, and by how much.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Scrolled {
    pub doc: u64,
    pub id: u32,
    pub x: f64,
    pub y: f64,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Opened {
    #[schemars(extend("structural" = true))]
    pub tab: String,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Closed {
    /// False if the page asks the user whether to leave.
    pub closed: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Receiver {
    pub doc: u64,
    /// In that document's viewport.
    pub point: Option<Point>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Prepared {
    pub scrolled: bool,
    /// What the target holds, if the input is to change that.
    pub before: Option<Contents>,
    /// The text of HTML that the host gave to be pasted.
    #[schemars(extend("structural" = true))]
    pub plain: Option<String>,
    pub on_canvas: bool,
    /// The target holds more than `before` tells: invisible characters, or what the browser has filled in.
    pub holds_more: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Sent {
    pub result: InputResult,
    /// As it stands a frame after the input.
    pub log: Log,
}

/// Its parts are gathered in this order, so the log is never behind the reading.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Looked {
    pub reading: Reading,
    pub impacts: Vec<Impact>,
    pub log: Log,
}
