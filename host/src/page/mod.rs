//! From what pages report to what agents are shown. Everything here is a pure function; nothing knows the browser.

pub mod address;
pub mod baseline;
mod blocks;
pub mod brief;
mod cuts;
pub mod diff;
pub mod filter;
#[cfg(test)]
mod fuzz_input;
pub mod grid;
pub mod guess;
mod hint;
pub mod invisible;
pub mod known;
pub mod labels;
pub mod layout;
pub mod line;
pub mod markdown;
mod naming;
#[cfg(test)]
mod once_tests;
pub mod paged;
mod prune;
pub mod reading;
pub mod redraw;
pub mod refs;
pub mod repeats;
pub mod resolve;
mod rows;
pub mod secrets;
#[cfg(test)]
pub mod sketch;
pub mod source_map;
pub mod tables;
pub mod terse;
#[cfg(test)]
mod tests;
pub mod tree;
pub mod view;
pub mod walls;

use std::collections::{HashMap, HashSet};

use bridge_protocol::{Error, Result};

use self::{
    layout::Places,
    reading::{DocReport, Hidden, Reading},
    tree::{Flags, Key, Node, STRUCK},
};

/// One reading of a tab.
#[derive(Debug, Default)]
pub struct Page {
    pub doc: u64,
    pub url: String,
    pub title: String,
    /// The limit that cut the reading short.
    pub cut: Option<String>,
    pub is_loading: bool,
    /// What lies under a layer that leaves nothing of the page to click.
    pub shut_off: HashSet<Key>,
    pub hidden: Option<Hidden>,
    /// How many passages were left out because no person could see them.
    pub unseen: usize,
    pub nodes: Vec<Node>,
    /// Each document's count of changes when it was read.
    pub clocks: HashMap<u64, u64>,
    /// An unsolved captcha widget shows.
    pub captcha: bool,
    /// Each document that has WebMCP, and how many tools it offers.
    pub tools: Vec<(u64, usize)>,
    /// Where the rows and cells are, if that was asked.
    pub places: Places,
    /// The reading itself, while verdicts are being recorded.
    pub source: Option<serde_json::Value>,
}

/// `Loading…` or `Loading orders...`, but not a sentence about loading.
fn says_loading(node: &Node) -> bool {
    let is_first_word = node.name.get(..7).is_some_and(|word| word.eq_ignore_ascii_case("loading"));
    is_first_word
        && !node.is_control()
        && (node.name.len() == 7 || node.name.ends_with('…') || node.name.ends_with("..."))
}

fn is_waiting(node: &Node) -> bool {
    node.has_state("busy") || (node.role == "progressbar" && node.details().value.is_none()) || says_loading(node)
}

/// What comes before a modal layer. A menu, or anything later, may be drawn above it, and a frame may be part of it.
fn shut_off(nodes: &[Node], doc: u64) -> HashSet<Key> {
    let before = tree::descend(nodes).take_while(|node| !node.flags.contains(Flags::FLOATS));
    before.filter(|node| node.key.doc == doc && !node.is_option()).map(|node| node.key).collect()
}

impl Page {
    /// The page as reported, with every wrapper and space.
    pub fn assemble(reading: &Reading) -> Result<Self> {
        let reports = &reading.documents;
        let top = reports.first().ok_or_else(|| Error::internal("the extension reported no document"))?;
        let nodes = reading.tree(top)?;
        let shows_widget =
            |report: &DocReport| report.widgets.iter().any(|&(width, height)| width >= 60 && height >= 15);
        Ok(Self {
            doc: top.doc,
            url: top.url.clone(),
            title: top.title.clone(),
            cut: reports.iter().find_map(|report| report.cut.clone()),
            is_loading: top.loading,
            shut_off: if top.modal { shut_off(&nodes, top.doc) } else { HashSet::new() },
            hidden: reading.hidden,
            unseen: reports.iter().map(|report| report.unseen as usize).sum(),
            nodes,
            clocks: reports.iter().map(|report| (report.doc, report.clock)).collect(),
            captcha: reports.iter().any(shows_widget) && !reports.iter().any(|report| report.solved),
            tools: reading.tool_counts(),
            places: Places::of(reports.iter().filter_map(|report| Some((report.doc, report.layout.as_ref()?)))),
            source: None,
        })
    }

    /// With only what an agent needs.
    pub fn pruned(mut self) -> Self {
        hint::add_hints(&mut self.nodes);
        labels::add_labels(&mut self.nodes);
        Self { nodes: prune::prune(self.nodes), ..self }
    }

    pub fn all(&self) -> impl Iterator<Item = &Node> {
        tree::descend(&self.nodes)
    }

    pub fn get(&self, key: Key) -> Option<&Node> {
        self.all().find(|node| node.key == key)
    }

    /// The first line of what lies over the page, if anything does.
    pub fn cover(&self) -> Option<&Node> {
        self.all().find(|node| node.flags.contains(Flags::FLOATS))
    }

    pub fn is_shut_off(&self, node: &Node) -> bool {
        self.shut_off.contains(&node.key)
    }

    pub fn tool_count(&self) -> usize {
        self.tools.iter().map(|(_, count)| count).sum()
    }

    pub fn is_busy(&self) -> bool {
        self.is_loading || self.all().any(is_waiting)
    }

    /// Why something that is not in this reading may yet be on the page.
    pub fn incomplete(&self) -> Option<&'static str> {
        if self.is_busy() {
            return Some("the page is still loading");
        }
        self.all()
            .any(|node| node.details().virtualized)
            .then_some("a list draws only some of its rows, so scroll it or use table")
    }

    /// Whether the beginning of a text stands on the page, or in a field.
    pub fn shows(&self, text: &str) -> bool {
        let start: String = text.chars().take(80).collect();
        let mut values = self.all().filter_map(|node| node.details().value.as_deref());
        self.count_text(&start) > 0 || values.any(|value| filter::fold(value).contains(&filter::fold(&start)))
    }

    /// How often a text stands on the page, whatever its case and spacing, and across inline links.
    pub fn count_text(&self, text: &str) -> usize {
        let squeezed = |text: &str| text.replace(STRUCK, "").split_whitespace().collect::<String>().to_lowercase();
        let said: String = self.all().filter(|node| !node.details().native).map(|node| squeezed(&node.name)).collect();
        let wanted = squeezed(text);
        if wanted.is_empty() { 0 } else { said.matches(&wanted).count() }
    }
}
