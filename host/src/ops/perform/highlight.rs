//! Finding the text or the field that has the words to highlight. The page then finds their place in it.

use std::borrow::Cow;

use bridge_protocol::{Result, text::excerpt};

use crate::{
    action::verbs::Plan,
    ops::locate::{Located, Locator},
    page::{
        filter::fold,
        resolve,
        tree::{self, Flags, Key, Node},
    },
};

/// The innermost nodes that say some folded words, each as often as it says them.
fn occurrences<'a>(nodes: &'a [Node], words: &str, found: &mut Vec<&'a Node>) {
    for node in nodes.iter().filter(|node| !node.details().native) {
        let (before, long) = (found.len(), node.children.iter().find(|inner| inner.key == node.key.of_value()));
        let own = match &node.details().value {
            Some(value) if node.is_field() => long.map_or(value, |long| &long.name),
            _ if node.is_field() => continue,
            _ => {
                occurrences(&node.children, words, found);
                &node.name
            }
        };
        if found.len() == before {
            found.extend(fold(own).matches(words).map(|_| node));
        }
    }
}

pub async fn holder(locator: &Locator<'_>, plan: &Plan, words: &str) -> Result<Located> {
    let (page, nth) = (locator.page, plan.step.nth);
    let container = match (&plan.target, &plan.within) {
        (Some(target), within) => Some(locator.find(target, within.as_ref(), None).await?),
        (None, Some(within)) => Some(locator.container(within, None).await?),
        (None, None) => None,
    };
    let scope = match &container {
        Some(field) if field.node.is_field() => return Ok(Located { occurrence: nth, words: None, ..field.clone() }),
        Some(container) => locator.scope(container).await?,
        None => Cow::Borrowed(&page.nodes[..]),
    };
    let mut found = Vec::new();
    occurrences(&scope, &fold(words), &mut found);
    if found.is_empty() {
        // The words may run through a link, or lie beyond the lines that an editor has drawn.
        let fields: Vec<_> = tree::descend(&scope).filter(|node| node.is_field()).collect();
        let whole = || Located::new(Node::new(Key { doc: page.doc, id: 0 }, "", "", Flags::empty()), "the page".into());
        let around = match fields[..] {
            _ if page.count_text(words) > 0 => Some(container.unwrap_or_else(whole)),
            [only] => Some(locator.located(only)),
            // The page must not be asked about what was masked on its way here.
            _ => container.filter(|_| !tree::descend(&scope).any(|node| node.name.contains("[secret]"))),
        };
        if let Some(around) = around {
            return Ok(Located { occurrence: nth, words: None, ..around });
        }
    }
    if nth.is_none() {
        found.dedup_by_key(|node| node.key);
    }
    let raw = excerpt(words, 60);
    let node = resolve::choose(locator.page, &found, &raw, nth, &mut locator.tab.memory().namer(locator.job.agent()))?;
    let occurrence = nth.map(|nth| found[..nth].iter().filter(|other| other.key == node.key).count());
    Ok(Located { occurrence, ..locator.located(node) })
}
