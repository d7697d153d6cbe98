//! The tree of nodes.

use std::sync::{Arc, LazyLock};

use bitflags::bitflags;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Between the cells or options that share a line.
pub const BAR: &str = " | ";
/// Around struck-out text.
pub const STRUCK: &str = "~~";
/// What a page puts there, since its own text may have tildes.
pub const STRUCK_MARK: char = '\u{fdd0}';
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
    pub struct Flags: u16 {
        const IN_VIEW = 1;
        const STARTS_BLOCK = 2;
        /// A sibling has the same tag and class.
        const REPEATED = 4;
        /// It has no control's role, but invites a click or a drag.
        const CLICKABLE = 8;
        /// It is in a layer that lies over the page.
        const FLOATS = 16;
        /// The flags that a page may set.
        const REPORTED = 31;
        /// Kept as one of several rows with controls.
        const ROW = 32;
        /// A filter took its children away, and it still needs a ref to open it.
        const OPENS = 64;
        /// A short text that is all of its cell, or a cell that is empty.
        const CELL = 128;
        /// It is in the same table cell as the node before it.
        const SHARES_CELL = 256;
        /// A table row with column headers.
        const HEADER = 512;
        /// Its hint is its label on the page, and not a guess.
        const LABELLED = 1024;
    }
}

/// What few nodes have. Rows are many, so a key is sent only where it applies.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Details {
    #[serde(default)]
    #[schemars(extend("structural" = true))]
    pub states: Vec<String>,
    /// States that only a class shows. They are guesses, and so no evidence for a verdict.
    #[serde(default)]
    #[schemars(extend("structural" = true))]
    pub looks: Vec<String>,
    /// The colour of a swatch or a tile, as `#rrggbb`.
    #[schemars(extend("structural" = true))]
    pub colour: Option<String>,
    /// A list that draws only some of its rows.
    #[serde(default)]
    pub virtualized: bool,
    /// How many rows it says that it has, less its header.
    pub row_count: Option<u32>,
    /// A row's place on the screen among those of such a list, where the document has them in another order.
    pub rank: Option<u32>,
    pub value: Option<String>,
    #[serde(default)]
    pub secret: bool,
    /// `password`, `new-password`, `code`, `card` or `username`.
    #[schemars(extend("structural" = true))]
    pub purpose: Option<String>,
    /// The field lies in a layer over the page.
    #[serde(default)]
    pub floating: bool,
    /// A field that only its placeholder or title names.
    #[serde(default)]
    pub unlabelled: bool,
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
    /// What a view shows in place of a row's name.
    #[serde(skip)]
    pub summary: Option<String>,
    /// The small blocks around a control or a text, from the inside out. They tell it from a look-alike after a redraw.
    #[serde(skip)]
    pub blocks: Vec<Block>,
    /// Texts that were joined into this node's name, and can still be targets.
    #[serde(skip)]
    pub folded: Vec<Node>,
    /// Lines that a filter left out.
    #[serde(skip)]
    pub omitted: usize,
}

/// A wrapper with a few lines in it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Block {
    /// `None` for an item of a list, which only its text identifies.
    pub key: Option<Key>,
    /// A hash of its text.
    pub text: u64,
}

/// What tells a row from its siblings.
#[derive(Debug, PartialEq)]
pub struct RowMark {
    pub key: Key,
    pub label: String,
}

#[derive(Debug, Clone, Default, PartialEq)]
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

    /// One of several like blocks, or a row of a table.
    pub fn is_row(&self) -> bool {
        self.flags.contains(Flags::ROW) || self.role == "row"
    }

    /// A row, or something to click that holds controls and so has no name.
    pub fn is_holder(&self) -> bool {
        self.is_row() || (self.role == "clickable" && self.name.is_empty() && !self.children.is_empty())
    }

    /// Its name, or for a nameless holder the words that tell it from others.
    pub fn label(&self) -> &str {
        if !self.name.is_empty() || !self.is_holder() {
            return &self.name;
        }
        let own = self.row.as_ref().filter(|mark| mark.key == self.key).map(|mark| &*mark.label);
        own.or_else(|| self.all().map(|inner| &*inner.name).find(|name| name.contains(char::is_alphanumeric)))
            .unwrap_or("")
    }

    /// Its name, or the hint that stands for one.
    pub fn words(&self) -> &str {
        self.details().hint.as_deref().filter(|_| self.name.is_empty()).unwrap_or(&self.name)
    }

    /// The name that its line shows.
    pub fn shown_name(&self) -> &str {
        self.details().summary.as_deref().unwrap_or(&self.name)
    }

    /// A row's name as it is printed within another row's line, where bars would read as that row's.
    pub fn name_without_bars(&self) -> String {
        self.name.replace(BAR, " ")
    }

    /// Whether at most this many nodes are inside it.
    pub fn has_at_most(&self, count: usize) -> bool {
        self.children.len() <= count && descend(&self.children).nth(count).is_none()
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

    pub fn is_checkable(&self) -> bool {
        matches!(&*self.role, "checkbox" | "radio" | "switch")
    }

    /// What a person reads as content, and not as a command.
    pub fn is_wording(&self) -> bool {
        matches!(&*self.role, "" | "link" | "clickable" | "heading" | "cell" | "gridcell" | "rowheader")
            && !self.details().native
    }

    /// A dialog, or what lies over the page without that role.
    pub fn is_overlay(&self) -> bool {
        self.is_dialog() || self.flags.contains(Flags::FLOATS)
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

    /// A control with no such role that is drawn as a drop-down list: `Large ▾`, or `Select a size…`.
    pub fn looks_like_list(&self) -> bool {
        let prompts = ["Select ", "Choose "].iter().any(|word| self.name.starts_with(word))
            && ["…", "..."].iter().any(|dots| self.name.ends_with(dots));
        let has_arrow =
            ["▾", "▼", "⌄", "⏷", " expand_more", " arrow_drop_down"].iter().any(|end| self.name.ends_with(end));
        matches!(&*self.role, "clickable" | "button") && (prompts || has_arrow)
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
            || self.details().colour.is_some()
            || (!self.children.is_empty()
                && (self.role != "row" || self.children.iter().any(|cell| cell.is_control() && cell.role != "link")))
    }

    /// This node and all inside it, in order.
    pub fn all(&self) -> impl Iterator<Item = &Node> {
        descend(std::slice::from_ref(self))
    }
}

/// Each node and all inside it, with the texts that were folded into them.
pub fn with_folded(nodes: &[Node]) -> impl Iterator<Item = &Node> {
    descend(nodes).flat_map(|node| std::iter::once(node).chain(&node.details().folded))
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
