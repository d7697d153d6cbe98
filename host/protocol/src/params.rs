//! Each operation's parameters. Doc comments here are the command line's help and the schema's text.

use clap::{Args, ValueEnum};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Permission, wire::is_default};

/// Open an address in a new tab, and show the page.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, Args)]
#[group(skip)]
#[serde(deny_unknown_fields)]
pub struct Open {
    pub url: String,
    /// A name to use in place of the tab id
    #[arg(long = "as")]
    #[serde(default, rename = "as", skip_serializing_if = "is_default")]
    pub name: Option<String>,
    #[arg(skip)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub options: Options,
}

/// Load an address in a tab or go through its history, and show the page.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, Args)]
#[group(skip)]
#[serde(deny_unknown_fields)]
pub struct Navigate {
    pub tab: String,
    /// A URL, or back, forward or reload
    pub to: String,
    #[arg(skip)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub options: Options,
}

/// Close a tab.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, Args)]
#[group(skip)]
#[serde(deny_unknown_fields)]
pub struct Close {
    pub tab: String,
    /// With accept, close it even if the page has unsaved work
    #[arg(long)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub dialog: Option<DialogAnswer>,
}

/// Show a page as an accessibility tree with refs.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, Args)]
#[group(skip)]
#[serde(default, deny_unknown_fields)]
pub struct Observe {
    /// Default: this agent's last tab, else the active one
    pub tab: Option<String>,
    /// The whole page, with no budget
    #[arg(long)]
    pub all: bool,
    /// Controls only
    #[arg(long, short)]
    pub interactive: bool,
    /// Only what is inside this target; opens a "more" line
    #[arg(long = "in", value_name = "TARGET")]
    #[serde(rename = "in")]
    pub within: Option<String>,
    /// Which match of --in, from 1
    #[arg(long, value_name = "N")]
    pub nth: Option<usize>,
    /// Only matches of this text, with their row or context; a|b finds either
    #[arg(long, value_name = "TEXT")]
    pub find: Option<String>,
    /// Only what changed since this agent last looked
    #[arg(long)]
    pub diff: bool,
    /// Show where links lead
    #[arg(long)]
    pub href: bool,
    /// Size limit (default 8000)
    #[arg(long, value_name = "BYTES")]
    pub budget: Option<usize>,
    /// Put like controls on one line, without refs where their names reach them
    #[arg(long)]
    #[serde(skip_serializing_if = "is_default")]
    pub terse: bool,
    /// Wake a hidden or frozen tab through the debugger
    #[arg(long)]
    #[serde(skip_serializing_if = "is_default")]
    pub wake: bool,
    /// Give the lines as data in place of text
    #[arg(skip)]
    pub nodes: bool,
}

/// Show a page's text as Markdown, or a PDF's by pages.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, Args)]
#[group(skip)]
#[serde(default, deny_unknown_fields)]
pub struct Read {
    /// Default: this agent's last tab, else the active one
    pub tab: Option<String>,
    /// The whole page, with no budget
    #[arg(long)]
    pub all: bool,
    /// Only what is inside this target; continues from a "more" line, or in a PDF from "page N"
    #[arg(long = "in", value_name = "TARGET")]
    #[serde(rename = "in")]
    pub within: Option<String>,
    /// Only the passages with this text; a|b finds either
    #[arg(long, value_name = "TEXT")]
    #[serde(skip_serializing_if = "is_default")]
    pub find: Option<String>,
    /// Size limit (default 8000)
    #[arg(long, value_name = "BYTES")]
    pub budget: Option<usize>,
    /// Wake a hidden or frozen tab through the debugger
    #[arg(long)]
    #[serde(skip_serializing_if = "is_default")]
    pub wake: bool,
}

/// Give a table, a grid or a list of like rows as CSV.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, Args)]
#[group(skip)]
#[serde(deny_unknown_fields)]
pub struct Table {
    pub tab: String,
    /// The table, or something in or around it (default: the only one)
    #[serde(default, rename = "ref", alias = "target", skip_serializing_if = "is_default")]
    pub target: Option<String>,
    /// Scroll to its end, for the rows and columns that are not drawn
    #[arg(long)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub all: bool,
    /// Click this for each further page
    #[arg(long, value_name = "TARGET")]
    #[serde(default, skip_serializing_if = "is_default")]
    pub next: Option<String>,
    /// Size limit (default 8000, or none for all rows)
    #[arg(long, value_name = "BYTES")]
    #[serde(default, skip_serializing_if = "is_default")]
    pub budget: Option<usize>,
    /// Wake a hidden or frozen tab through the debugger
    #[arg(long)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub wake: bool,
    /// Give the rows as data in place of text
    #[arg(skip)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub data: bool,
    /// Send `progress` notifications
    #[arg(skip)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub progress: bool,
}

impl Table {
    /// Whether it scrolls or clicks.
    pub fn moves(&self) -> bool {
        self.all || self.next.is_some()
    }
}

/// Fetch a file with the user's session, and keep it for `collect` on this connection.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, Args)]
#[group(skip)]
#[serde(deny_unknown_fields)]
pub struct Save {
    #[arg(skip)]
    pub tab: String,
    /// A link, an image, or a download's path (default: the tab's file, else its last download)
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

/// Take a picture of a page, with secret fields and ungranted frames blanked.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, Args)]
#[group(skip)]
#[serde(default, deny_unknown_fields)]
pub struct Shot {
    #[arg(skip)]
    pub tab: Option<String>,
    /// Longest edge (default 1280)
    #[arg(long, value_name = "PX")]
    pub max: Option<u32>,
    /// The whole page, not only the viewport
    #[arg(long)]
    pub full: bool,
    /// Only this element
    #[arg(long = "in", value_name = "TARGET", conflicts_with = "full")]
    #[serde(rename = "in")]
    pub within: Option<String>,
    /// Draw the controls' refs on the picture
    #[arg(long)]
    pub marks: bool,
    /// JPEG in place of PNG
    #[arg(skip)]
    pub jpeg: bool,
    /// Print the page, and keep the PDF for `collect` on this connection
    #[arg(skip)]
    #[serde(skip_serializing_if = "is_default")]
    pub pdf: bool,
}

/// Hand over a piece of a file, for the next upload on this connection. Pieces of one name are appended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Stage {
    /// What the upload's `files` calls it. The page sees the part after the last slash.
    pub name: String,
    #[serde(default)]
    pub mime: String,
    /// Base64.
    pub data: String,
}

/// Wait until a page meets a condition, and show what changed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, Args)]
#[group(skip)]
#[serde(deny_unknown_fields)]
pub struct Wait {
    pub tab: String,
    /// Until this target shows
    #[serde(default, rename = "ref", alias = "target", skip_serializing_if = "is_default")]
    pub target: Option<String>,
    /// Until the target is so instead
    #[arg(long, requires = "target")]
    #[serde(default, skip_serializing_if = "is_default")]
    pub until: Option<TargetState>,
    /// Until this text is on the page
    #[arg(long)]
    #[serde(default)]
    pub text: Option<String>,
    /// Until this text is gone
    #[arg(long, value_name = "TEXT")]
    #[serde(default)]
    pub gone: Option<String>,
    /// Until the address contains this; * matches anything
    #[arg(long)]
    #[serde(default)]
    pub url: Option<String>,
    /// Tell the user it is their turn; until the sign-in, code or captcha is gone
    #[arg(long)]
    #[serde(default)]
    pub human: bool,
    /// What the user is to do, shown to them with Done and Cancel
    #[arg(long, value_name = "TEXT", requires = "human")]
    #[serde(default, skip_serializing_if = "is_default")]
    pub reason: Option<String>,
    /// Wake a hidden or frozen tab through the debugger
    #[arg(long)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub wake: bool,
    /// Do not show what changed
    #[arg(long, short)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub quiet: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, ValueEnum, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum TargetState {
    Enabled,
    Gone,
}

/// Ask the user, in the browser, for access to a site, and wait for the answer.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, Args)]
#[group(skip)]
#[serde(deny_unknown_fields)]
pub struct Ask {
    /// example.com, *.example.com or localhost:3000
    pub site: String,
    /// Default: read, and propose or act as the user chooses
    #[arg(long = "permission", value_name = "PERM", value_delimiter = ',', ignore_case = true)]
    #[serde(default)]
    pub permissions: Vec<Permission>,
    /// Why, shown to the user
    #[arg(long, value_name = "TEXT")]
    #[serde(default)]
    pub reason: Option<String>,
}

/// How an action is carried out and judged.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, Args)]
#[group(skip)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Options {
    /// Refuse unless this state id is unspent
    #[arg(long, value_name = "ID")]
    #[serde(skip_serializing_if = "is_default")]
    pub state: Option<String>,
    /// Send real input through the debugger
    #[arg(long)]
    #[serde(skip_serializing_if = "is_default")]
    pub trusted: bool,
    /// Unthrottle a hidden tab through the debugger
    #[arg(long)]
    #[serde(skip_serializing_if = "is_default")]
    pub wake: bool,
    /// How to answer a confirm or prompt, or a page that objects to being left (default: dismiss)
    #[arg(long)]
    #[serde(skip_serializing_if = "is_default")]
    pub dialog: Option<DialogAnswer>,
    /// Succeed only once this text newly appears
    #[arg(long, value_name = "TEXT")]
    #[serde(skip_serializing_if = "is_default")]
    pub expect_text: Option<String>,
    /// Size limit of the reply (default 8000)
    #[arg(long, value_name = "BYTES")]
    #[serde(skip_serializing_if = "is_default")]
    pub budget: Option<usize>,
    /// Give only the verdict; the next reply, or observe --diff, has the changes
    #[arg(long, short)]
    #[serde(skip_serializing_if = "is_default")]
    pub quiet: bool,
}

impl Options {
    pub fn accepts_dialogs(&self) -> bool {
        self.dialog == Some(DialogAnswer::Accept)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum DialogAnswer {
    Accept,
    Dismiss,
}

/// Name this profile, or tighten its safety settings. Nothing can loosen them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Configure {
    pub name: Option<String>,
    /// A site for the deny list.
    pub deny: Option<String>,
    pub off: Vec<Setting>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Setting {
    Enabled,
    Debugger,
    Wake,
}

/// List past commands, oldest first.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, Args)]
#[group(skip)]
#[serde(default, deny_unknown_fields)]
pub struct History {
    /// Only those on this tab or host
    #[arg(long)]
    pub tab: Option<String>,
    #[arg(skip)]
    pub agent: Option<String>,
    /// Only the last N (default: 50, or with --batch all)
    #[arg(long, short = 'n', value_name = "N", aliases = ["limit", "last"])]
    pub count: Option<usize>,
}
