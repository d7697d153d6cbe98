//! The tree of nodes, and how it is built from the rows that extension/page/outline.js writes.

use std::sync::{Arc, LazyLock};

use bitflags::bitflags;
use bridge_protocol::{Error, Result, text::printable};
use serde::Deserialize;

/// Deeper nodes are hoisted to this depth, so that the passes over the tree can recurse.
const DEEPEST: usize = 64;

/// Between the cells or options that share a line.
pub const BAR: &str = " | ";
/// Between options that have bars of their own.
const DOUBLE_BAR: &str = " ‖ ";

/// A long list's text, which `Node::options` takes apart again.
pub fn options_text(labels: &[&str]) -> String {
    labels.join(if labels.iter().any(|label| label.contains('|')) { DOUBLE_BAR } else { BAR })
}

/// One node of one document.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    pub doc: u64,
    pub id: u32,
}

impl Key {
    /// The key of the text that stands for this field's long value.
    pub fn of_value(self) -> Self {
        Self { id: !self.id, ..self }
    }

    /// The id by which the page knows this node, or the field whose value it is.
    pub fn id_in_page(self) -> u32 {
        self.id.min(self.of_value().id)
    }
}

bitflags! {
    #[derive(Debug, Clone, Copy, Default, PartialEq)]
    pub struct Flags: u8 {
        const IN_VIEW = 1;
        const STARTS_BLOCK = 2;
        /// A sibling has the same tag and class.
        const REPEATED = 4;
        /// It has no control's role, but invites a click or a drag.
        const CLICKABLE = 8;
        /// Kept as one of several rows with controls.
        const ROW = 16;
        /// A filter took its children away, and it still needs a ref to open it.
        const OPENS = 32;
        /// A filter named this row by its text.
        const LABELLED = 64;
        /// A short text that is all of its cell.
        const CELL = 128;
    }
}

/// What few nodes have.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Details {
    pub states: Vec<String>,
    pub value: Option<String>,
    pub secret: bool,
    /// `password`, `new-password`, `code`, `card` or `username`.
    pub purpose: Option<String>,
    /// The field lies in a layer over the page.
    pub floating: bool,
    /// A heading's level, or an ordered list's first number.
    pub level: Option<u32>,
    pub href: Option<String>,
    pub clues: Option<String>,
    pub note: Option<String>,
    /// Preformatted text.
    pub verbatim: bool,
    /// An option of a native select, chosen by label and not by ref.
    pub native: bool,
    #[serde(skip)]
    pub hint: Option<String>,
    /// Texts that were joined into this node's name, and can still be targets.
    #[serde(skip)]
    pub folded: Vec<Node>,
    /// The empty cells just before this one.
    #[serde(skip)]
    pub gaps: usize,
    /// Lines that a filter left out.
    #[serde(skip)]
    pub omitted: usize,
}

/// What tells a row from its siblings.
#[derive(Debug, PartialEq)]
pub struct RowMark {
    pub key: Key,
    pub label: String,
}

#[derive(Debug, Clone, Default)]
pub struct Node {
    pub key: Key,
    /// Empty for text.
    pub role: String,
    pub name: String,
    pub flags: Flags,
    pub(super) details: Option<Box<Details>>,
    /// Set where only its row tells this node from others.
    pub row: Option<Arc<RowMark>>,
    pub children: Vec<Node>,
}

impl Node {
    pub fn new(key: Key, role: &str, name: impl Into<String>, flags: Flags) -> Self {
        Self { key, role: role.into(), name: name.into(), flags, ..Self::default() }
    }

    pub fn details(&self) -> &Details {
        static NONE: LazyLock<Details> = LazyLock::new(Details::default);
        self.details.as_deref().unwrap_or(&NONE)
    }

    pub fn details_mut(&mut self) -> &mut Details {
        self.details.get_or_insert_default()
    }

    /// A copy without children.
    pub fn bare(&self) -> Self {
        let Self { key, role, name, flags, details, row, children: _ } = self;
        Self {
            key: *key,
            role: role.clone(),
            name: name.clone(),
            flags: *flags,
            details: details.clone(),
            row: row.clone(),
            children: Vec::new(),
        }
    }

    pub fn is_text(&self) -> bool {
        self.role.is_empty()
    }

    /// The options of a long native list, joined into one text.
    pub fn is_long_list(&self) -> bool {
        self.is_text() && self.details().native
    }

    /// The labels in a long list's text.
    pub fn options(&self) -> impl Iterator<Item = &str> {
        self.name.split(if self.name.contains(DOUBLE_BAR) { DOUBLE_BAR } else { BAR })
    }

    /// Plain cells that follow each other share a line.
    pub fn joins(&self, before: &Self) -> bool {
        (self.flags & before.flags).contains(Flags::CELL)
    }

    /// What joins this cell to the last, so that it stays in its column.
    pub fn bars(&self) -> String {
        BAR.repeat(1 + self.details().gaps)
    }

    /// What an element has in common with itself once the page has drawn it anew.
    pub fn looks_like(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|node| (&node.role, &node.name, node.row.as_ref().map(|row| &row.label)));
        own == others
    }

    pub fn has_state(&self, state: &str) -> bool {
        self.details().states.iter().any(|own| own == state)
    }

    pub fn is_field(&self) -> bool {
        matches!(&*self.role, "textbox" | "searchbox" | "combobox" | "spinbutton")
    }

    pub fn is_control(&self) -> bool {
        match &*self.role {
            "button" | "checkbox" | "link" | "listbox" | "menuitem" | "menuitemcheckbox" | "menuitemradio"
            | "radio" => true,
            "slider" | "switch" | "tab" | "treeitem" => true,
            "option" => !self.details().native,
            _ => self.is_field() || self.flags.contains(Flags::CLICKABLE),
        }
    }

    /// A choice in a list or menu that the page draws itself.
    pub fn is_option(&self) -> bool {
        self.is_control() && (self.role == "option" || self.role.starts_with("menuitem"))
    }

    pub fn is_dialog(&self) -> bool {
        matches!(&*self.role, "dialog" | "alertdialog")
    }

    /// A landmark that surrounds the page's own content.
    pub fn is_chrome(&self) -> bool {
        matches!(&*self.role, "banner" | "navigation" | "contentinfo" | "complementary" | "search")
    }

    pub fn is_announcement(&self) -> bool {
        matches!(&*self.role, "alert" | "status" | "alertdialog")
    }

    pub fn heading_level(&self) -> Option<u32> {
        self.details().level.filter(|_| self.role != "list").map(|level| level.clamp(1, 6))
    }

    pub fn has_ref(&self) -> bool {
        self.is_control()
            || self.flags.intersects(Flags::OPENS | Flags::ROW)
            || matches!(&*self.role, "iframe" | "canvas" | "video" | "audio")
            || (!self.children.is_empty()
                && (self.role != "row" || self.children.iter().any(|cell| cell.is_control() && cell.role != "link")))
    }

    /// This node and all inside it, in order.
    pub fn all(&self) -> impl Iterator<Item = &Node> {
        descend(std::slice::from_ref(self))
    }
}

pub fn descend(nodes: &[Node]) -> impl Iterator<Item = &Node> {
    let mut stack = vec![nodes.iter()];
    std::iter::from_fn(move || {
        loop {
            match stack.last_mut()?.next() {
                Some(node) => {
                    if !node.children.is_empty() {
                        stack.push(node.children.iter());
                    }
                    return Some(node);
                }
                None => stack.pop(),
            };
        }
    })
}

/// One document's reading, or why a frame has none.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct DocReport {
    pub doc: u64,
    /// The document and the element that hold this frame.
    pub parent: Option<u64>,
    pub owner: Option<u32>,
    pub rows: String,
    pub url: String,
    pub title: String,
    pub loading: bool,
    pub cut: Option<String>,
    pub clock: u64,
    pub widgets: Vec<(u32, u32)>,
    pub solved: bool,
    pub refused: Option<String>,
    pub site: Option<String>,
}

#[derive(Deserialize)]
struct Row(usize, u32, String, String, u8, #[serde(default)] Option<Box<Details>>);

pub fn build(top: &DocReport, reports: &[DocReport]) -> Result<Vec<Node>> {
    let mut unused: Vec<_> = reports.iter().filter(|report| report.parent.is_some()).collect();
    build_doc(top, &mut unused, 0, true)
}

fn build_doc(report: &DocReport, unused: &mut Vec<&DocReport>, base: usize, in_view: bool) -> Result<Vec<Node>> {
    let rows: Vec<Row> = serde_json::from_str(&report.rows)
        .map_err(|cause| Error::internal(format!("a page's rows are malformed at column {}", cause.column())))?;
    let mut open = vec![Node::default()];
    for Row(depth, id, mut role, name, flags, details) in rows {
        close_down_to(&mut open, depth.min(DEEPEST.saturating_sub(base)) + 1);
        // Roles, states and notes are printed without quotes.
        role.retain(|c| c.is_ascii_lowercase());
        let mut flags = Flags::from_bits_truncate(flags & 15);
        flags.set(Flags::IN_VIEW, in_view && flags.contains(Flags::IN_VIEW));
        let mut node = Node { key: Key { doc: report.doc, id }, role, name, flags, details, ..Node::default() };
        if let Some(details) = &mut node.details {
            details.states.iter_mut().for_each(|state| state.retain(|c| c.is_ascii_lowercase() || c == '-'));
            details.note = details.note.as_deref().map(printable);
        }
        if node.role == "iframe" {
            fill_frame(&mut node, unused, base + open.len())?;
        }
        open.push(node);
    }
    close_down_to(&mut open, 1);
    Ok(open.pop().unwrap_or_default().children)
}

fn close_down_to(open: &mut Vec<Node>, length: usize) {
    while open.len() > length {
        if let (Some(node), Some(parent)) = (open.pop(), open.last_mut()) {
            parent.children.push(node);
        }
    }
}

fn fill_frame(frame: &mut Node, unused: &mut Vec<&DocReport>, depth: usize) -> Result<()> {
    let at =
        unused.iter().position(|report| report.parent == Some(frame.key.doc) && report.owner == Some(frame.key.id));
    let note = match at.map(|at| unused.swap_remove(at)) {
        Some(report) if report.refused.is_none() && depth < 2 * DEEPEST => {
            frame.children = build_doc(report, unused, depth, frame.flags.contains(Flags::IN_VIEW))?;
            return Ok(());
        }
        Some(DocReport { refused: Some(code), site, .. }) if code == "not_granted" => {
            site.as_deref().map_or("not granted".into(), |site| format!("not granted: {}", printable(site)))
        }
        _ => "unreadable".into(),
    };
    frame.details_mut().note = Some(note);
    Ok(())
}
