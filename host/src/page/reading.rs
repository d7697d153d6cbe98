//! A tab as the extension reports it, and how its rows become a tree.

use bridge_protocol::{Advice, Code, Error, Prose, Result, prose, text::printable};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use super::{
    layout::Layout,
    tree::{Details, Flags, Key, Node},
};

/// Deeper nodes are hoisted to this depth, so that the passes over the tree can recurse.
const DEEPEST: usize = 64;
pub const PDF_NOTE: &str = "a PDF; read it by its ref";

#[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Reading {
    /// The top document first.
    pub documents: Vec<DocReport>,
    pub refused: Vec<RefusedFrame>,
    pub hidden: Option<Hidden>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub abridged: Option<Abridged>,
}

/// The top document's rows lack these many lines at each end, which an earlier reading has.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Abridged {
    /// The worker's number for this reading.
    serial: u32,
    leading: usize,
    trailing: usize,
}

/// The tab is hidden, where many apps draw nothing.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Hidden {
    /// It is not merely behind another tab: its window is covered, or is not the agents' to arrange.
    pub is_stuck: bool,
    pub can_wake: bool,
}

impl Hidden {
    pub fn remedy(self, tab: &str) -> Prose {
        if self.can_wake {
            return prose!["try ", Advice::option("wake")];
        }
        prose!["have it on the screen, if the user agrees: ", Advice::Activate { tab: tab.into() }]
    }
}

/// One document's reading.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct DocReport {
    pub doc: u64,
    /// The frame element that holds it.
    pub owner: Option<Key>,
    /// JSON text, which crosses the browser's processes much faster than objects do.
    #[schemars(schema_with = "rows_schema")]
    pub rows: String,
    pub url: String,
    pub title: String,
    pub loading: bool,
    /// A layer lies over all of its viewport.
    #[serde(default)]
    pub modal: bool,
    /// The limit that cut the reading short.
    pub cut: Option<String>,
    /// How many passages were left out because no person could see them.
    #[serde(default)]
    pub unseen: u32,
    /// Its count of changes.
    pub clock: u64,
    /// The sizes of its captcha widgets.
    pub widgets: Vec<(u32, u32)>,
    pub solved: bool,
    /// How many tools it offers, if it has WebMCP.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tools: Option<u16>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(extend("structural" = true))]
    pub layout: Option<Layout>,
}

/// A frame element whose document was not read.
#[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct RefusedFrame {
    owner: Key,
    code: Code,
    site: Option<String>,
    #[serde(default)]
    is_pdf: bool,
}

/// Depth, id, role, name, flags and details.
#[derive(Deserialize, JsonSchema)]
struct Row(
    usize,
    u32,
    #[schemars(extend("structural" = true))] String,
    String,
    u8,
    #[serde(default)] Option<Box<Details>>,
);

fn rows_schema(generator: &mut SchemaGenerator) -> Schema {
    json_schema!({ "type": "string", "contentSchema": generator.subschema_for::<Vec<Row>>() })
}

impl Reading {
    /// Puts back the rows that were left out. Returns the reading's serial, or 0.
    pub fn restore(&mut self, earlier: Option<&Self>) -> u32 {
        let (Some(Abridged { serial, leading, trailing }), Some(top)) =
            (self.abridged.take(), self.documents.first_mut())
        else {
            return 0;
        };
        let known = earlier.and_then(|earlier| earlier.documents.first()).map_or("", |top| &top.rows);
        let known: Vec<_> = known.split('\n').collect();
        let (head, tail) = (known.iter().take(leading), known.iter().skip(known.len().saturating_sub(trailing)));
        let lines = head.copied().chain(Some(&*top.rows).filter(|new| !new.is_empty())).chain(tail.copied());
        top.rows = lines.collect::<Vec<_>>().join("\n");
        serial
    }

    /// Each document that has WebMCP, with how many tools. Frames answer in any order, so they go by their elements' ids.
    pub fn tool_counts(&self) -> Vec<(u64, usize)> {
        let owner_of = |key: &Key| self.documents.iter().find(|report| report.doc == key.doc)?.owner;
        let mut offering: Vec<_> = self.documents.iter().filter(|report| report.tools.is_some()).collect();
        offering.sort_by_cached_key(|report| {
            std::iter::successors(report.owner, owner_of).take(DEEPEST).map(|key| key.id).collect::<Vec<_>>()
        });
        offering.into_iter().map(|report| (report.doc, report.tools.unwrap_or(0).into())).collect()
    }

    pub fn tree(&self, top: &DocReport) -> Result<Vec<Node>> {
        let mut unused: Vec<_> = self.documents.iter().filter(|report| report.owner.is_some()).collect();
        build(top, &self.refused, &mut unused, 0, true)
    }
}

impl From<Vec<DocReport>> for Reading {
    fn from(documents: Vec<DocReport>) -> Self {
        Self { documents, refused: Vec::new(), hidden: None, abridged: None }
    }
}

fn build(
    report: &DocReport,
    refused: &[RefusedFrame],
    unused: &mut Vec<&DocReport>,
    base: usize,
    in_view: bool,
) -> Result<Vec<Node>> {
    let rows: Vec<Row> = serde_json::from_str(&report.rows)
        .map_err(|cause| Error::internal(format!("a page's rows are malformed at column {}", cause.column())))?;
    let mut open = vec![Node::default()];
    for Row(depth, id, mut role, name, flags, details) in rows {
        close_down_to(&mut open, depth.min(DEEPEST.saturating_sub(base)) + 1);
        // Roles, states and notes are printed without quotes.
        role.retain(|c| c.is_ascii_lowercase());
        let mut flags = Flags::from_bits_truncate(flags.into()) & Flags::REPORTED;
        flags.set(Flags::IN_VIEW, in_view && flags.contains(Flags::IN_VIEW));
        let mut node = Node { key: Key { doc: report.doc, id }, role, name, flags, details, ..Node::default() };
        if let Some(details) = &mut node.details {
            for state in details.states.iter_mut().chain(&mut details.looks) {
                state.retain(|c| c.is_ascii_lowercase() || c == '-');
            }
            details.note = details.note.as_deref().map(printable);
        }
        if node.role == "iframe" {
            fill_frame(&mut node, refused, unused, base + open.len())?;
        }
        open.push(node);
    }
    close_down_to(&mut open, 1);
    Ok(open.pop().unwrap_or_default().children)
}

fn close_down_to(open: &mut Vec<Node>, length: usize) {
    while open.len() > length {
        if let (Some(mut node), Some(parent)) = (open.pop(), open.last_mut()) {
            order_as_drawn(&mut node.children);
            parent.children.push(node);
        }
    }
}

/// What has no rank keeps its place.
fn order_as_drawn(siblings: &mut [Node]) {
    for run in siblings.chunk_by_mut(|a, b| a.details().rank.is_some() && b.details().rank.is_some()) {
        run.sort_by_key(|row| row.details().rank);
    }
}

fn fill_frame(frame: &mut Node, refused: &[RefusedFrame], unused: &mut Vec<&DocReport>, depth: usize) -> Result<()> {
    let at = unused.iter().position(|report| report.owner == Some(frame.key));
    if let Some(report) = at.map(|at| unused.swap_remove(at)).filter(|_| depth < 2 * DEEPEST) {
        frame.children = build(report, refused, unused, depth, frame.flags.contains(Flags::IN_VIEW))?;
        return Ok(());
    }
    let ungranted = refused.iter().find(|refused| refused.owner == frame.key && refused.code == Code::NotGranted);
    frame.details_mut().note = Some(match ungranted.map(|refused| &refused.site) {
        Some(Some(site)) => format!("not granted: {}", printable(site)),
        Some(None) => "not granted".into(),
        None if refused.iter().any(|refused| refused.owner == frame.key && refused.is_pdf) => PDF_NOTE.into(),
        None => "unreadable".into(),
    });
    Ok(())
}
