//! The tree of nodes.

use std::sync::{Arc, LazyLock};

use bitflags::bitflags;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Between the cells or options that share a line.
pub const BAR: &str = " | ";
/// Between options that have bars of their own.
const DOUBLE_BAR: &str = " ‖ ";

/// A long list's text, which `Node::options` takes apart again.
pub fn options_text(labels: &[&str]) -> String {
    labels.join(if labels.iter().any(|label| label.contains('|')) { DOUBLE_BAR } else { BAR })
}

/// One node of one document.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "NodeKey")]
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

/// What few nodes have. Rows are many, so a key is sent only where it applies.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Details {
    #[serde(default)]
    #[schemars(extend("structural" = true))]
    pub states: Vec<String>,
    pub value: Option<String>,
    #[serde(default)]
    pub secret: bool,
    /// `password`, `new-password`, `code`, `card` or `username`.
    #[schemars(extend("structural" = true))]
    pub purpose: Option<String>,
    /// The field lies in a layer over the page.
    #[serde(default)]
    pub floating: bool,
    /// A heading's level, or an ordered list's first number.
    pub level: Option<u32>,
    pub href: Option<String>,
    pub clues: Option<String>,
    pub note: Option<String>,
    /// A control's visible words, where its name lacks them.
    pub shows: Option<String>,
    /// Preformatted text.
    #[serde(default)]
    pub verbatim: bool,
    /// An option of a native select, chosen by label and not by ref.
    #[serde(default)]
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
        let [mine, others] =
            [self, other].map(|node| (&node.role, &node.name, node.row.as_ref().map(|row| &row.label)));
        mine == others
    }

    pub fn has_state(&self, state: &str) -> bool {
        self.details().states.iter().any(|held| held == state)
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
