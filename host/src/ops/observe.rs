//! `observe` and `read`.

use std::{borrow::Cow, collections::HashSet};

use bridge_protocol::{Code, Error, Observe, Read, Reply, Result, target::Target, text::excerpt};

use super::{
    job::Job,
    locate::Locator,
    report::{self, Draft},
};
use crate::{
    action::input::TargetArg,
    link::calls::ReadOptions,
    page::{
        Page, diff, filter, markdown,
        refs::Anchor,
        resolve,
        tree::{self, Node},
        view::Priority,
    },
};

pub async fn observe(job: &Job, observe: &Observe) -> Result<Reply> {
    let budget = report::budget(observe.all, observe.budget)?;
    let within = TargetArg::parse(observe.within.as_ref())?;
    if observe.find.as_ref().is_some_and(|text| text.trim().is_empty()) {
        return Err(Error::usage("find needs some text"));
    }
    let tab = job.tab(observe.tab.as_deref()).await?;
    let page = job
        .look(&tab, ReadOptions { hrefs: observe.href, viewport: budget.is_some(), ..ReadOptions::default() })
        .await?;
    let locator = Locator { job, tab: &tab, page: &page };
    let part = match &within {
        Some(within) => Some(locator.find(within, None, observe.nth).await?),
        None => None,
    };
    let scope = part.as_ref().map(|part| locator.scope(part)).transpose()?.unwrap_or(&page.nodes);
    let nodes = filtered(scope, observe);

    let draft = Draft::new(job, &tab, &page, Reply::default(), true, budget);
    let last = tab.memory().viewer(job.agent()).last.clone().filter(|last| last.doc == page.doc);
    let is_narrowed = part.is_some() || observe.find.is_some();
    let is_whole = !is_narrowed && !observe.interactive;
    let known = last.as_ref().map_or(&[][..], |last| &last.nodes);
    let old = filtered(
        part.as_ref().map_or(Some(known), |part| filter::scope(known, part.anchor)).unwrap_or_default(),
        observe,
    );
    let is_diff = observe.diff && last.is_some();
    let lines = match is_diff {
        true if is_whole => draft.changes(last.as_deref(), &page, &HashSet::new()),
        true => draft.name(|namer| diff::lines::render(&diff::between(&old, &nodes), draft.budget, namer)).0,
        false => {
            let priority = if is_narrowed {
                Priority::InOrder
            } else if observe.interactive {
                Priority::Nearby
            } else {
                Priority::Overview
            };
            let offset = match part.as_ref().map(|part| part.anchor) {
                Some(Anchor::Rest(_, offset)) if matches!(nodes, Cow::Borrowed(_)) => offset,
                _ => 0,
            };
            draft.view(&nodes, priority, offset)
        }
    };
    if !is_whole {
        let shown: HashSet<_> = tree::descend(&nodes).chain(tree::descend(&old)).map(|node| node.key).collect();
        draft.remember_part(&page, |change| shown.contains(&change.node.key));
    } else if !is_diff {
        draft.remember(&page);
    }
    Ok(match &observe.find {
        _ if observe.nodes => Reply { nodes: Some(lines), text: String::new(), ..draft.reply },
        _ if !lines.is_empty() => draft.with_lines(&lines),
        _ if is_diff => draft.with_text("(no changes)"),
        Some(text) => draft.with_text(format!("(no match for {})", excerpt(text, 80))),
        None if observe.interactive => draft.with_text("(no controls)"),
        None => draft.with_text(report::empty_page()),
    })
}

fn filtered<'a>(scope: &'a [Node], observe: &Observe) -> Cow<'a, [Node]> {
    let found = observe.find.as_ref().map_or(Cow::Borrowed(scope), |text| Cow::Owned(filter::find(scope, text)));
    if observe.interactive { Cow::Owned(filter::interactive(&found)) } else { found }
}

pub async fn read(job: &Job, read: &Read) -> Result<Reply> {
    let budget = report::budget(read.all, read.budget)?;
    let within = TargetArg::parse(read.within.as_ref())?;
    let tab = job.tab(read.tab.as_deref()).await?;
    let page = job.read(&tab, ReadOptions { hrefs: true, prose: true, ..ReadOptions::default() }).await?;
    let anchor = match &within {
        // A cut in Markdown may be at a node that pruning would remove.
        Some(TargetArg { target: Target::Ref(number), .. }) => {
            let sighting = tab.memory().viewer(job.agent()).seen.get(number).cloned();
            Some(
                sighting
                    .ok_or_else(|| {
                        resolve::stale(*number, "was never shown to this agent, or is from a page that is gone")
                    })?
                    .anchor,
            )
        }
        Some(within) => {
            let pruned =
                Page { nodes: page.nodes.clone(), clocks: page.clocks.clone(), doc: page.doc, ..Page::default() }
                    .pruned();
            Some(Locator { job, tab: &tab, page: &pruned }.find(within, None, None).await?.anchor)
        }
        None => None,
    };
    let gone =
        || Error::new(Code::StaleRef, "that part of the page is gone, or has no text of its own", "read the tab again");
    let (nodes, from) = match anchor {
        Some(Anchor::Rest(key, offset)) => (&page.nodes[..], Some((key, offset))),
        Some(anchor) => (filter::scope(&page.nodes, anchor).ok_or_else(gone)?, None),
        None => (&page.nodes[..], None),
    };
    let draft = Draft::new(job, &tab, &page, Reply::default(), true, budget);
    let text = draft.name(|namer| markdown::render(nodes, from, draft.budget, namer)).ok_or_else(gone)?;
    Ok(draft.with_text(text))
}
