//! Putting a reply together: the verdict's line, the tab's line, and the lines of the page.

use std::{collections::HashSet, sync::Arc};

use bridge_protocol::{
    Advice, Code, Error, Line, Prose, Reply, Result, limits, prose,
    text::{excerpt, printable},
};

use super::{job::Job, memory::Tab, settle::Settled};
use crate::page::{
    Page, address, baseline,
    diff::{self, Change},
    line,
    refs::Namer,
    tree::{Key, Node},
    view::{self, Plan, Priority},
};

pub fn empty_page() -> Prose {
    prose!["(nothing on the page; if it is still starting, try wait ", Advice::option("text"), ")"]
}

/// `None` stands for no limit.
pub fn budget(all: bool, asked: Option<usize>) -> Result<Option<usize>> {
    match asked {
        Some(bytes) if bytes < limits::LEAST_BUDGET => Err(Error::new(
            Code::Usage,
            format!("the least budget is {} bytes", limits::LEAST_BUDGET),
            prose!["raise ", Advice::option("budget")],
        )),
        None if all => Ok(None),
        _ => Ok(Some(asked.unwrap_or(limits::BUDGET))),
    }
}

/// A reply that so far has its head: any lines given, then the tab's line, with a new state id.
pub struct Draft<'a> {
    job: &'a Job,
    tab: &'a Tab,
    pub reply: Reply,
    /// What is left for the body.
    pub budget: Option<usize>,
}

impl<'a> Draft<'a> {
    pub fn new(
        job: &'a Job,
        tab: &'a Tab,
        page: &Page,
        mut reply: Reply,
        names_page: bool,
        budget: Option<usize>,
    ) -> Self {
        let state = tab.memory().new_state();
        let mut head = format!("tab {} state {state}", tab.id);
        if names_page {
            let room = budget.map_or(200, |budget| (budget / 12).min(200));
            head += &format!(
                " {} {}",
                excerpt(&page.title, room / 2),
                bridge_protocol::text::shorten(&address::shown(&page.url), room)
            );
        }
        head.extend(page.cut.iter().map(|limit| format!(" (cut at the limit of {})", printable(limit))));
        head.extend(page.is_loading.then_some(" (still loading)"));
        reply.unseen = if names_page { page.unseen } else { 0 };
        if reply.unseen > 0 {
            head += &format!(" ({} unseen text{} left out)", page.unseen, if page.unseen == 1 { "" } else { "s" });
        }
        reply.text = if reply.text.is_empty() { head } else { format!("{}\n{head}", reply.text) };
        if let Some(hidden) = page.hidden.filter(|hidden| names_page && (hidden.is_stuck || page.nodes.is_empty())) {
            reply = reply.append(prose![" (hidden, so it may not draw; ", hidden.remedy(&tab.id), ")"]);
        }
        let budget = budget.map(|budget| budget.saturating_sub(reply.text.len() + 2));
        let (title, url) = (Some(page.title.clone()), Some(address::without_secrets(&page.url)));
        Self { job, tab, reply: Reply { tab: Some(tab.id.clone()), state: Some(state), title, url, ..reply }, budget }
    }

    pub fn name<T>(&self, render: impl FnOnce(&mut Namer) -> T) -> T {
        render(&mut self.tab.memory().namer(self.job.agent()))
    }

    pub fn view(&self, nodes: &[Node], priority: Priority, offset: usize) -> Vec<Line> {
        self.name(|namer| view::render(nodes, Plan { budget: self.budget, priority, offset }, namer))
    }

    /// Makes a page what this agent's next `--diff` compares with.
    pub fn remember(&self, page: &Arc<Page>) {
        self.tab.memory().viewer(self.job.agent()).last = Some(Arc::clone(page));
    }

    /// The same, but what was not shown stays for that `--diff` to tell.
    pub fn remember_part(&self, page: &Arc<Page>, was_shown: impl Fn(&Change) -> bool) {
        let last = self.tab.memory().viewer(self.job.agent()).last.clone().filter(|last| last.doc == page.doc);
        match last.and_then(|last| baseline::rewound(&last.nodes, &page.nodes, was_shown)) {
            Some(nodes) => {
                self.remember(&Arc::new(Page { nodes, doc: page.doc, url: page.url.clone(), ..Page::default() }))
            }
            None => self.remember(page),
        }
    }

    /// What changed since `before`, less what the page did by itself. A page that is mostly new is shown whole.
    pub fn changes(&self, before: Option<&Page>, after: &Arc<Page>, unprompted: &HashSet<Key>) -> Vec<Line> {
        if let Some(before) = before.filter(|before| before.doc == after.doc) {
            let mut changes = diff::between(&before.nodes, &after.nodes);
            changes.retain(|change| !unprompted.contains(&change.node.key));
            let added = changes.iter().filter(|change| change.kind == diff::Kind::Added).count();
            let is_new_view =
                (before.url != after.url || added > 150) && added * 2 > after.all().count() && self.budget.is_some();
            if !is_new_view {
                let (lines, told) = self.name(|namer| diff::lines::render(&changes, self.budget, namer));
                self.remember_part(after, baseline::told_by(&changes[..told]));
                return lines;
            }
        }
        self.remember(after);
        self.view(&after.nodes, Priority::Overview, 0)
    }

    pub fn with_text(self, body: impl Into<Prose>) -> Reply {
        let body = body.into();
        if body.as_str().is_empty() { self.reply } else { self.reply.append("\n").append(body) }
    }

    pub fn with_lines(self, lines: &[Line]) -> Reply {
        self.with_text(line::join(lines))
    }
}

/// The verdict and its evidence, with nothing of the page yet.
pub fn verdict(tab: &Tab, settled: &Settled) -> Reply {
    let Settled { judgement, account, .. } = settled;
    Reply {
        retry_after: judgement.retry_after.clone(),
        awaits_approval: settled.awaits_user(),
        new_tabs: account.spawned.iter().map(|spawned| spawned.tab.clone()).collect(),
        downloads: account.downloads.iter().filter_map(|download| download.finished_path().cloned()).collect(),
        ..Reply::judging(judgement.verdict, Some(tab.id.clone()), &judgement.reasons)
    }
}

/// Adds to a verdict what the action made of the page.
pub fn conclude(
    job: &Job,
    tab: &Tab,
    mut reply: Reply,
    before: Option<&Page>,
    settled: &Settled,
    budget: Option<usize>,
) -> Reply {
    tab.memory().wrote(job.agent());
    let Some(after) = &settled.after else {
        reply.text += &format!("\ntab {}", tab.id);
        return reply;
    };
    let is_elsewhere =
        before.is_none_or(|before| (before.doc, &before.url, &before.title) != (after.doc, &after.url, &after.title));
    let draft = Draft::new(job, tab, after, reply, is_elsewhere, budget);
    let lines = if settled.shows_viewport {
        draft.view(&after.nodes, Priority::Viewport, 0)
    } else {
        draft.changes(before, after, &settled.unprompted)
    };
    if lines.is_empty() && after.nodes.is_empty() {
        return draft.with_text(empty_page());
    }
    draft.with_lines(&lines)
}
