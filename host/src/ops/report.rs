//! Putting a reply together: the verdict's line, the tab's line, and the lines of the page.

use std::{borrow::Cow, collections::HashSet, mem, sync::Arc};

use bridge_protocol::{
    Advice, Line, Prose, Reply, Verdict, prose,
    text::{excerpt, printable, shorten},
};

use super::{
    form::Form,
    job::Job,
    memory::{Tab, Viewer},
    settle::Settled,
};
use crate::page::{
    Page, address, baseline, brief,
    diff::{self, Change},
    filter, known, line,
    refs::Namer,
    terse,
    tree::{Key, Node},
    view::{self, Plan, Priority},
};

pub fn empty_page() -> Prose {
    prose!["(nothing on the page; if it is still starting, try wait ", Advice::option("text"), ")"]
}

/// A page's title and address for its tab's line, less what the agent was `told` last.
fn name_of(page: &Page, told: Option<&(String, String, usize)>, room: usize) -> String {
    let title = Some(&page.title).filter(|title| told.is_none_or(|(known, ..)| known != *title));
    let shown = address::shown(&page.url);
    let place = match told {
        Some((_, url, _)) if *url == page.url => None,
        Some((_, url, _)) if address::is_same_origin(url, &page.url) => {
            Some(shown.match_indices('/').nth(2).map_or(&*shown, |(path, _)| &shown[path..]))
        }
        _ => Some(&*shown),
    };
    let parts = [title.map(|title| excerpt(title, room / 2)), place.map(|place| shorten(place, room).into_owned())];
    parts.into_iter().flatten().flat_map(|part| [" ".into(), part]).collect()
}

/// A reply that so far has its head: any lines given, then the tab's line, with a new state id.
pub struct Draft<'a> {
    job: &'a Job,
    tab: &'a Tab,
    page: &'a Page,
    pub reply: Reply,
    /// What is left for the body.
    pub budget: Option<usize>,
    /// What `--find` asks for.
    pub sought: Option<&'a str>,
    is_brief: bool,
    is_terse: bool,
    priority: Priority,
}

impl<'a> Draft<'a> {
    pub fn new(
        job: &'a Job,
        tab: &'a Tab,
        page: &'a Page,
        mut reply: Reply,
        names_page: bool,
        Form { budget, is_brief, is_terse, priority, is_quiet }: Form,
    ) -> Self {
        let state = tab.memory().new_state();
        let mut head = format!("tab {} state {state}", tab.id);
        let naming = (page.title.clone(), page.url.clone(), page.unseen);
        let told = (names_page && !is_quiet).then(|| tab.memory().viewer(job.agent()).named.replace(naming));
        let told = told.flatten().filter(|_| is_terse);
        if names_page {
            head += &name_of(page, told.as_ref(), budget.map_or(200, |budget| (budget / 12).min(200)));
        }
        head.extend(page.cut.iter().map(|limit| format!(" (cut at the limit of {})", printable(limit))));
        head.extend(page.is_loading.then_some(" (still loading)"));
        reply.unseen = if names_page { page.unseen } else { 0 };
        if reply.unseen > 0 && told.is_none_or(|(.., unseen)| unseen != page.unseen) {
            head += &format!(" ({} unseen text{} left out)", page.unseen, if page.unseen == 1 { "" } else { "s" });
        }
        reply.text = if reply.text.is_empty() { head } else { format!("{}\n{head}", reply.text) };
        if let Some(hidden) = page.hidden.filter(|hidden| names_page && (hidden.is_stuck || page.nodes.is_empty())) {
            reply = reply.append(prose![" (hidden, so it may not draw; ", hidden.remedy(&tab.id), ")"]);
        }
        if let (count @ 1.., true) = (page.tool_count(), names_page) {
            let offer = format!(" (offers {count} tool{}: ", if count == 1 { "" } else { "s" });
            reply = reply.append(prose![offer, Advice::Tools { tab: tab.id.clone() }, ")"]);
        }
        let budget = budget.map(|budget| budget.saturating_sub(reply.text.len() + 2));
        let (title, url) = (Some(page.title.clone()), Some(address::without_secrets(&page.url)));
        Self {
            job,
            tab,
            page,
            reply: Reply { tab: Some(tab.id.clone()), state: Some(state), title, url, ..reply },
            budget,
            sought: None,
            is_brief,
            is_terse,
            priority,
        }
    }

    pub fn name<T>(&self, render: impl FnOnce(&mut Namer) -> T) -> T {
        render(&mut self.tab.memory().namer(self.job.agent()))
    }

    fn lines(&self, keeps: impl Fn(&str) -> bool, render: impl FnOnce(&mut Namer) -> Vec<Line>) -> Vec<Line> {
        if !self.is_terse {
            return self.name(render);
        }
        let mut plain = Vec::new();
        let render = |namer: &mut Namer| {
            plain = render(namer);
            plain.clone()
        };
        let lines = self.name(|namer| terse::of(self.page, namer, keeps, render));
        self.tab.memory().viewer(self.job.agent()).shown.note(&plain, &self.page.url);
        lines
    }

    /// Comes before a page is remembered whole. Returns, for a terse view, the lines that such replies have given and
    /// that are as this agent last knew them at this address.
    pub fn take_stock(&self) -> HashSet<Key> {
        let earlier = {
            let mut memory = self.tab.memory();
            let Viewer { last, shown, .. } = memory.viewer(self.job.agent());
            if shown.is_empty() {
                return HashSet::new();
            }
            last.clone().filter(|last| last.url == self.page.url).or_else(|| shown.left_at(&self.page.url))
        };
        let changes = earlier.as_ref().map(|earlier| self.compare(&earlier.nodes, &self.page.nodes));
        let repeated = self.tab.memory().viewer(self.job.agent()).shown.take_stock(self.page, changes.as_deref());
        let earlier = earlier.as_ref().filter(|_| self.is_terse);
        earlier.map(|earlier| &repeated - &known::shrunk(&earlier.nodes, &self.page.nodes)).unwrap_or_default()
    }

    /// `known` has the lines that the agent has seen, which are counted and not shown.
    pub fn view(&self, nodes: &[Node], plan: Plan, known: &HashSet<Key>) -> Vec<Line> {
        let mut nodes = if self.is_brief { Cow::Owned(brief::of(nodes)) } else { Cow::Borrowed(nodes) };
        if self.is_brief && !known.is_empty() {
            known::tuck_away(nodes.to_mut(), known);
        }
        let is_sought = |text: &str| self.sought.is_some_and(|sought| filter::has(text, sought));
        self.lines(is_sought, |namer| {
            view::render(&nodes, Plan { budget: self.budget, has_whole_menus: self.is_terse, ..plan }, namer)
        })
    }

    /// The lines that fit, and the changes that they tell of.
    pub fn diff<'c>(&self, changes: &'c [Change<'c>]) -> (Vec<Line>, Vec<&'c Change<'c>>) {
        let plan = diff::lines::Plan { budget: self.budget, is_brief: self.is_brief, is_terse: self.is_terse };
        let mut cut = HashSet::new();
        let lines = self.lines(
            |_| true,
            |namer| {
                let (lines, unshown) = diff::lines::render(changes, plan, namer);
                cut.extend(unshown.into_iter().map(std::ptr::from_ref));
                lines
            },
        );
        (lines, changes.iter().filter(|change| !cut.contains(&std::ptr::from_ref(change))).collect())
    }

    pub fn compare<'c>(&self, before: &'c [Node], after: &'c [Node]) -> Vec<Change<'c>> {
        self.name(|namer| diff::to_show(before, after, |key| namer.current(key)))
    }

    /// What this agent knows of a page's document.
    pub fn last(&self, page: &Page) -> Option<Arc<Page>> {
        self.tab.memory().viewer(self.job.agent()).last.clone().filter(|last| last.doc == page.doc)
    }

    fn is_behind(&self) -> bool {
        self.tab.memory().viewer(self.job.agent()).is_behind
    }

    /// Makes a page what this agent's next `--diff` compares with.
    pub fn remember(&self, page: &Arc<Page>) {
        let mut memory = self.tab.memory();
        let viewer = memory.viewer(self.job.agent());
        if let Some(left) = viewer.last.replace(Arc::clone(page)).filter(|last| last.url != page.url) {
            viewer.shown.leave(left);
        }
        viewer.is_behind = false;
    }

    /// The same, but what was not shown stays for that `--diff` to tell.
    pub fn remember_part(&self, page: &Arc<Page>, was_shown: impl Fn(&Change) -> bool) {
        let last = self.last(page);
        // A look at a part of a page that the agent came to quietly leaves it owed the whole.
        if last.as_ref().is_none_or(|last| last.url != page.url) {
            if self.is_behind() {
                return;
            }
            self.take_stock();
        }
        let rewind = |last: Arc<Page>| {
            self.name(|namer| baseline::rewound(&last.nodes, &page.nodes, |key| namer.current(key), was_shown))
        };
        match last.and_then(rewind) {
            Some(nodes) => {
                self.remember(&Arc::new(Page { nodes, doc: page.doc, url: page.url.clone(), ..Page::default() }))
            }
            None => self.remember(page),
        }
    }

    /// The head alone. The next reply that shows changes begins from what the agent knew before.
    pub fn quietly(self) -> Reply {
        self.tab.memory().viewer(self.job.agent()).is_behind = true;
        self.reply
    }

    /// What changed since `before`, less what the page did by itself. A page that is mostly new is shown as a view.
    pub fn changes(&self, before: Option<&Page>, after: &Arc<Page>, unprompted: &HashSet<Key>) -> Vec<Line> {
        let is_covered = after.cover().is_some();
        if !self.is_terse {
            self.tab.memory().viewer(self.job.agent()).stop_skipping_menus();
        }
        let is_owed = !is_covered && mem::take(&mut self.tab.memory().viewer(self.job.agent()).is_owed_page);
        let last = self.last(after);
        let before = if self.is_behind() { last.as_deref() } else { before }.filter(|_| !is_owed);
        if let Some(before) = before.filter(|before| before.doc == after.doc) {
            let mut changes = self.compare(&before.nodes, &after.nodes);
            diff::leave_out(&mut changes, unprompted, || diff::between(&before.nodes, &after.nodes));
            if !self.is_brief || !known::is_new_view(before, after, &changes) {
                let (lines, told) = self.diff(&changes);
                self.tab.memory().viewer(self.job.agent()).is_behind = false;
                self.remember_part(after, baseline::told_by(&told));
                return lines;
            }
        }
        let earlier = {
            let mut memory = self.tab.memory();
            let viewer = memory.viewer(self.job.agent());
            if !is_owed {
                viewer.leave_page();
            }
            viewer.former.clone().filter(|earlier| address::is_same_origin(&earlier.url, &after.url))
        };
        let mut known =
            earlier.map(|earlier| known::furniture_of_both(&earlier.nodes, &after.nodes)).unwrap_or_default();
        if let Some(last) = last.as_ref().filter(|_| !is_owed) {
            known.extend(known::unchanged(&after.nodes, &self.compare(&last.nodes, &after.nodes)));
            known = &known - &known::shrunk(&last.nodes, &after.nodes);
        }
        known.extend(self.take_stock());
        self.remember(after);
        self.tab.memory().viewer(self.job.agent()).is_owed_page = is_covered && self.priority == Priority::Glance;
        self.view(&after.nodes, Plan::of(self.priority), &known)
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
pub fn conclude(job: &Job, tab: &Tab, mut reply: Reply, before: Option<&Page>, settled: &Settled, form: Form) -> Reply {
    tab.memory().wrote(job.agent());
    let Some(after) = &settled.after else {
        reply.text += &format!("\ntab {}", tab.id);
        return reply;
    };
    let is_elsewhere =
        before.is_none_or(|before| (before.doc, &before.url, &before.title) != (after.doc, &after.url, &after.title));
    let draft = Draft::new(job, tab, after, reply, is_elsewhere, form);
    if form.is_quiet {
        if let Some(before) = before.filter(|_| settled.judgement.verdict == Verdict::Succeeded) {
            tab.memory().viewer(job.agent()).skip_menus(before);
        }
        return draft.quietly();
    }
    let lines = if settled.shows_viewport {
        draft.view(&after.nodes, Plan::of(Priority::Viewport), &known::furniture_in_both_views(before, after))
    } else {
        draft.changes(before, after, &settled.unprompted)
    };
    if lines.is_empty() && after.nodes.is_empty() {
        return draft.with_text(empty_page());
    }
    draft.with_lines(&lines)
}
