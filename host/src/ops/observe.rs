//! `observe` and `read`.

use std::{borrow::Cow, collections::HashSet};

use bridge_protocol::{Code, Error, Observe, Read, Reply, Result, target::Target, text::excerpt};

use super::{
    form::{self, Form},
    job::{Job, shows_pdf},
    locate::{Located, Locator},
    pdf,
    report::{self, Draft},
};
use crate::{
    action::input::TargetArg,
    link::calls::ReadOptions,
    page::{
        Page, filter, line, markdown,
        refs::Anchor,
        resolve, terse,
        tree::{self, Node},
        view::{Plan, Priority},
    },
};

/// The bytes for what ends a quiet batch, which the agent has not asked to see.
const TERSE_CHANGES: usize = 3000;

pub async fn observe(job: &Job, observe: &Observe) -> Result<Reply> {
    let usual = (observe.terse && observe.diff && !observe.all).then_some(TERSE_CHANGES);
    let budget = form::budget(observe.all, observe.budget.or(usual))?;
    let within = TargetArg::parse(observe.within.as_ref())?;
    check_find(observe.find.as_deref())?;
    let tab = job.tab(observe.tab.as_deref()).await?;
    let page = job
        .look(&tab, ReadOptions { hrefs: observe.href, viewport: budget.is_some(), ..ReadOptions::default() })
        .await?;
    let locator = Locator { job, tab: &tab, page: &page };
    let part = match &within {
        Some(within) => Some(locator.container(within, observe.nth).await?),
        None => None,
    };
    let scope = match &part {
        Some(part) => locator.scope(part).await?,
        None => Cow::Borrowed(&page.nodes[..]),
    };
    let is_brief = budget.is_some() && !observe.interactive && !observe.nodes;
    let nodes = filtered(&scope, observe, is_brief);
    let priority = if observe.budget.is_none() && is_brief { Priority::Glance } else { Priority::Overview };
    let form = Form { is_brief, is_terse: observe.terse && is_brief, budget, priority, is_quiet: false };
    let mut draft = Draft::new(job, &tab, &page, Reply::default(), true, form);
    draft.sought = observe.find.as_deref();
    let is_narrowed = part.is_some() || observe.find.is_some();
    let caveat = caveat(&page, part.as_ref(), (form.is_terse && is_narrowed).then_some(&nodes));
    draft.budget = draft.budget.map(|budget| budget.saturating_sub(caveat.len()));
    let last = draft.last(&page);
    let is_whole = !is_narrowed && !observe.interactive;
    let known = last.as_ref().map_or(&[][..], |last| &last.nodes);
    let known = match (&part, &scope) {
        (None, _) => Cow::Borrowed(known),
        (Some(part), Cow::Borrowed(_)) => Cow::Borrowed(filter::scope(known, part.anchor).unwrap_or_default()),
        (Some(_), Cow::Owned(picked)) => Cow::Owned(filter::pick(known, &picked.iter().map(|node| node.key).collect())),
    };
    let old = filtered(&known, observe, is_brief);
    let is_diff = observe.diff && last.is_some();
    let is_layer_alone = is_whole && form.is_terse && !page.shut_off.is_empty();
    let lines = if observe.diff && is_whole {
        draft.changes(last.as_deref(), &page, &HashSet::new())
    } else if is_diff {
        draft.diff(&draft.compare(&old, &nodes)).0
    } else {
        let priority = if is_narrowed {
            Priority::InOrder
        } else if observe.interactive {
            Priority::Nearby
        } else if is_layer_alone {
            Priority::Glance
        } else {
            Priority::Overview
        };
        let offset = match part.as_ref().map(|part| part.anchor) {
            Some(Anchor::Rest(_, offset)) if matches!(nodes, Cow::Borrowed(_)) => offset,
            _ => 0,
        };
        let is_filtered = matches!(nodes, Cow::Owned(_)) || matches!(scope, Cow::Owned(_));
        let repeated = if is_whole { draft.take_stock() } else { HashSet::new() };
        draft.view(&nodes, Plan { offset, is_filtered, ..Plan::of(priority) }, &repeated)
    };
    if is_whole && !observe.diff {
        let mut memory = tab.memory();
        let viewer = memory.viewer(job.agent());
        viewer.leave_page();
        viewer.is_owed_page = is_layer_alone;
        viewer.skips_menus &= is_layer_alone;
    }
    if !is_whole {
        let shown: HashSet<_> = tree::descend(&nodes).chain(tree::descend(&old)).map(|node| node.key).collect();
        draft.remember_part(&page, |change| shown.contains(&change.node.key));
    } else if !observe.diff {
        draft.remember(&page);
    }
    let why = || page.incomplete().map(|why| format!("; {why}")).unwrap_or_default();
    Ok(match &observe.find {
        _ if observe.nodes => Reply { nodes: Some(lines), text: String::new(), ..draft.reply },
        _ if !lines.is_empty() => draft.with_lines(&lines).append(caveat),
        _ if is_diff => draft.with_text("(no changes)"),
        Some(text) => draft.with_text(format!("(no match for {}{})", excerpt(text, 80), why())).append(caveat),
        None if observe.interactive => draft.with_text(format!("(no controls{})", why())),
        None => draft.with_text(report::empty_page()),
    })
}

/// A last line, where a part of a page could mislead.
fn caveat(page: &Page, part: Option<&Located>, shown_tersely: Option<&[Node]>) -> String {
    if let Some(members) = part.and_then(|cut| cut.members.as_ref()) {
        let present: HashSet<_> = tree::with_folded(&page.nodes).map(|node| node.key).collect();
        if members.iter().any(|key| !present.contains(key)) {
            return "\n(the page has changed since this cut, so lines may be missing)".into();
        }
    }
    // A dialog that stays open after its Save invites a second one.
    let is_under = |nodes: &[Node]| nodes.is_empty() || tree::descend(nodes).any(|node| page.is_shut_off(node));
    let cover = page.cover().filter(|_| !page.shut_off.is_empty() && shown_tersely.is_some_and(is_under));
    cover.map(|cover| format!("\n(still open: {})", line::mention(cover, None))).unwrap_or_default()
}

fn check_find(text: Option<&str>) -> Result<()> {
    if text.is_some_and(|text| text.trim().is_empty()) { Err(Error::usage("find needs some text")) } else { Ok(()) }
}

fn filtered<'a>(scope: &'a [Node], observe: &Observe, is_brief: bool) -> Cow<'a, [Node]> {
    let is_view = is_brief && !observe.diff;
    let mut found = observe.find.as_ref().map(|text| filter::find(scope, text, is_view));
    if let Some(found) = found.as_mut().filter(|_| is_view && observe.terse) {
        terse::mark_gaps(found, scope);
    }
    let found = found.map_or(Cow::Borrowed(scope), Cow::Owned);
    if observe.interactive { Cow::Owned(filter::interactive(&found)) } else { found }
}

pub async fn read(job: &Job, read: &Read) -> Result<Reply> {
    let budget = form::budget(read.all, read.budget)?;
    let within = TargetArg::parse(read.within.as_ref())?;
    check_find(read.find.as_deref())?;
    let tab = job.tab(read.tab.as_deref()).await?;
    let page = match job.read(&tab, ReadOptions { hrefs: true, prose: true, ..ReadOptions::default() }).await {
        Err(error) if error == shows_pdf() => return pdf::read(job, &tab, None, read, budget).await,
        page => page?,
    };
    // A PDF in a frame is gone on with as `@e5 page 3`.
    if let Some((frame, _)) = read.within.as_ref().and_then(|raw| raw.split_once(" page "))
        && let Ok(Target::Ref(number)) = frame.parse()
    {
        let frame = Locator { job, tab: &tab, page: &page }.by_ref(number)?;
        return pdf::read(job, &tab, Some(&frame.node), read, budget).await;
    }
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
    if let Some(frame) = anchor.and_then(|anchor| page.get(anchor.key())).filter(|node| pdf::may_be_in(node)) {
        return pdf::read(job, &tab, Some(frame), read, budget).await;
    }
    let gone =
        || Error::new(Code::StaleRef, "that part of the page is gone, or has no text of its own", "read the tab again");
    let (nodes, from) = match anchor {
        Some(Anchor::Rest(key, offset)) => (Cow::Borrowed(&page.nodes[..]), Some((key, offset))),
        Some(anchor) => match filter::scope(&page.nodes, anchor) {
            Some(scope) => (Cow::Borrowed(scope), None),
            None => {
                (Cow::Owned(Locator { job, tab: &tab, page: &page }.inside(anchor.key()).await.ok_or_else(gone)?), None)
            }
        },
        None => (Cow::Borrowed(&page.nodes[..]), None),
    };
    let draft = Draft::new(job, &tab, &page, Reply::default(), true, Form::complete(budget));
    let find = read.find.as_deref();
    let text = draft.name(|namer| markdown::render(&nodes, from, find, draft.budget, namer)).ok_or_else(gone)?;
    Ok(match find.filter(|_| text.is_empty()) {
        Some(find) => draft.with_text(format!("(no match for {})", excerpt(find, 80))),
        None => draft.with_text(text),
    })
}
