//! `pick`: a handover in which the user points at an element.

use std::{collections::HashSet, time::Duration};

use bridge_protocol::{Advice, Code, Element, Error, Pick, Reply, Result, Verdict, prose};

use super::styles::{describe_box, name};
use crate::{
    link::{
        calls::{self, ReadOptions},
        inspection::{Picking, Selected},
        results::HandoverAnswer,
    },
    ops::{form::Form, handover::Handover, job::Job, locate::Locator, memory::Tab, report::Draft},
    page::{
        line, resolve,
        tree::{Key, Node},
        view::{Plan, Priority},
    },
};

const CONTEXT_BYTES: usize = 1500;
/// How many elements outward the context is looked for.
const REACH: usize = 5;

/// `None` if they cancelled.
async fn await_pick(job: &Job, tab: &Tab, reason: Option<&str>) -> Result<Option<(Selected, Vec<u32>)>> {
    let mut handover = Handover::begin(job, &tab.id, reason, true).await?;
    while job.has_time() {
        match job.call(calls::Pick { tab: tab.id.clone() }).await {
            Ok(Picking { element: Some(element), lineage, .. }) => return Ok(Some((element, lineage))),
            Ok(Picking { is_cancelled: true, .. }) => return Ok(None),
            Ok(_) => {}
            // They may reload, or go to another page first.
            Err(fault) if fault.facts.page_left || fault.error.code == Code::Timeout => {
                tokio::time::sleep(Duration::from_millis(100)).await
            }
            Err(fault) => return Err(fault.error),
        }
        if handover.answer().await? == Some(HandoverAnswer::Cancelled) {
            return Ok(None);
        }
    }
    let next = prose!["tell the user to click it in the tab, and ask again with a longer ", Advice::option("timeout")];
    Err(Error::new(Code::Timeout, "the user did not point at anything in time", next))
}

/// The row that it is in, or else the lines of the nearest element around it that holds more than one.
async fn context(locator: &Locator<'_>, key: Key, around: &[Key]) -> Vec<Node> {
    let page = locator.page;
    if let Some(row) = page.get(key).map(|node| resolve::widen_to_row(&page.nodes, node)).filter(|row| row.key != key) {
        return vec![row.clone()];
    }
    let mut lines = Vec::new();
    for &outer in [key].iter().chain(around).take(REACH) {
        lines = locator.inside(outer).await.unwrap_or(lines);
        if lines.iter().flat_map(Node::all).nth(1).is_some() {
            break;
        }
    }
    lines
}

pub async fn pick(job: &Job, pick: &Pick) -> Result<Reply> {
    let tab = job.tab(Some(&pick.tab)).await?;
    // A tab that cannot be read is refused before the user is called.
    job.read(&tab, ReadOptions::default()).await?;
    let Some((picked, lineage)) = await_pick(job, &tab, pick.reason.as_deref()).await? else {
        return Ok(Reply::judging(Verdict::Blocked, job.tab_id(), &["the user cancelled; do not ask again".into()]));
    };
    let page = job.look(&tab, ReadOptions::default()).await?;
    let locator = Locator { job, tab: &tab, page: &page };
    let around: Vec<_> = lineage.into_iter().map(|id| Key { id, ..picked.key }).collect();
    let (reference, mention) = name(&locator, &picked);
    let mut head = format!("picked {mention}: {}", describe_box(picked.bounds));
    let path: Vec<_> =
        around.iter().rev().filter_map(|&key| page.get(key)).map(|node| line::mention(node, None)).collect();
    head.extend((!path.is_empty()).then(|| format!(", in {}", path.join(" > "))));
    let element = Element { reference, selector: picked.selector, bounds: picked.bounds, ..Element::default() };
    let nodes = context(&locator, picked.key, &around).await;
    let form = Form::complete(Some(CONTEXT_BYTES + head.len()));
    let draft = Draft::new(job, &tab, &page, Reply { element: Some(element), ..Reply::saying(head) }, true, form);
    let lines = draft.view(&nodes, Plan { is_filtered: true, ..Plan::of(Priority::InOrder) }, &HashSet::new());
    Ok(draft.with_lines(&lines))
}
