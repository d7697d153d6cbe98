//! From what pages report to what agents are shown. Everything here is a pure function; nothing knows the browser.

pub mod address;
pub mod baseline;
pub mod diff;
pub mod filter;
#[cfg(test)]
mod garbled;
mod hint;
pub mod line;
pub mod markdown;
mod prune;
pub mod refs;
pub mod resolve;
mod rows;
#[cfg(test)]
pub mod sketch;
#[cfg(test)]
mod tests;
pub mod tree;
pub mod view;
pub mod walls;

use std::collections::HashMap;

use bridge_protocol::{Error, Result};

use self::tree::{DocReport, Key, Node};

/// One reading of a tab.
#[derive(Debug, Default)]
pub struct Page {
    pub doc: u64,
    pub url: String,
    pub title: String,
    /// What is wrong with the reading as a whole: cut short, or still loading.
    pub notes: Vec<String>,
    pub nodes: Vec<Node>,
    /// Each document's count of changes when it was read.
    pub clocks: HashMap<u64, u64>,
    /// An unsolved captcha widget shows.
    pub captcha: bool,
}

impl Page {
    /// The page as reported, with every wrapper and space. The first report is of the top document.
    pub fn assemble(reports: &[DocReport]) -> Result<Self> {
        let top = reports.first().ok_or_else(|| Error::internal("the extension reported no document"))?;
        let mut notes: Vec<_> = reports
            .iter()
            .filter_map(|report| report.cut.as_ref())
            .take(1)
            .map(|limit| format!("cut at the limit of {}", bridge_protocol::text::printable(limit)))
            .collect();
        if top.loading {
            notes.push("still loading".into());
        }
        let shows_widget =
            |report: &DocReport| report.widgets.iter().any(|&(width, height)| width >= 60 && height >= 15);
        Ok(Self {
            doc: top.doc,
            url: top.url.clone(),
            title: top.title.clone(),
            notes,
            nodes: tree::build(top, reports)?,
            clocks: reports
                .iter()
                .filter(|report| report.refused.is_none())
                .map(|report| (report.doc, report.clock))
                .collect(),
            captcha: reports.iter().any(shows_widget) && !reports.iter().any(|report| report.solved),
        })
    }

    /// With only what an agent needs.
    pub fn pruned(mut self) -> Self {
        hint::add_hints(&mut self.nodes);
        Self { nodes: prune::prune(self.nodes), ..self }
    }

    pub fn all(&self) -> impl Iterator<Item = &Node> {
        tree::descend(&self.nodes)
    }

    pub fn get(&self, key: Key) -> Option<&Node> {
        self.all().find(|node| node.key == key)
    }

    /// How often a text stands on the page, whatever its case and spacing, and across inline links.
    pub fn count_text(&self, text: &str) -> usize {
        let squeezed = |text: &str| text.split_whitespace().collect::<String>().to_lowercase();
        let said: String = self.all().filter(|node| !node.details().native).map(|node| squeezed(&node.name)).collect();
        let wanted = squeezed(text);
        if wanted.is_empty() { 0 } else { said.matches(&wanted).count() }
    }
}
