//! `select` on a list that is not a native one.

use std::{
    collections::HashSet,
    sync::Arc,
    time::{Duration, Instant},
};

use bridge_protocol::{Error, Result, Verdict, target::Target};

use super::performer::Performer;
use crate::{
    action::{durations, input::TargetArg, readback, verbs::Plan},
    ops::settle::Settled,
    page::{
        Page,
        diff::{self, Change, Kind},
        filter::fold,
        refs::Anchor,
        resolve,
        tree::{self, Key},
    },
};

fn is_list(node: &tree::Node) -> bool {
    matches!(&*node.role, "listbox" | "list" | "menu" | "navigation")
}

/// A list's own options; otherwise those anywhere that were not there before it opened.
fn options_of<'a>(page: &'a Page, list: Key, known: &HashSet<Key>) -> Vec<&'a tree::Node> {
    let holder = page.get(list).filter(|node| is_list(node));
    let scope = holder.map_or(&page.nodes, |node| &node.children);
    let (options, others): (Vec<_>, Vec<_>) =
        tree::descend(scope).filter(|node| !known.contains(&node.key)).partition(|node| node.is_option());
    // Some lists are made of links or buttons, or give their items no role. One that was open has no bounds to go by.
    let is_item = |node: &&tree::Node| match &*node.role {
        "link" => node.key != list,
        role => matches!(role, "clickable" | "button") && (holder.is_some() || !known.is_empty()),
    };
    if options.is_empty() { others.into_iter().filter(is_item).collect() } else { options }
}

fn is_chosen(node: &tree::Node) -> bool {
    node.has_state("selected") || node.has_state("checked")
}

/// Whether anything tells of a choice, beyond its list having opened and closed.
fn shows_choice(before: &Page, after: &Page, opener: Key, option: &tree::Node, options: &HashSet<Key>) -> bool {
    let says_it = |node: &tree::Node| {
        let texts = [Some(&node.name), node.details().value.as_ref()];
        node.role != "option" && texts.into_iter().flatten().any(|text| fold(text).contains(&fold(&option.name)))
    };
    let is_news = |change: &Change| match change.kind {
        Kind::Replaced => false,
        Kind::Removed => {
            change.depth == 0
                && !matches!(&*change.node.role, "listbox" | "list" | "menu" | "option")
                && !options.contains(&change.node.key)
        }
        Kind::Changed if change.node.key == opener => change
            .old
            .is_some_and(|old| (&old.name, &old.details().value) != (&change.node.name, &change.node.details().value)),
        _ => true,
    };
    is_chosen(option)
        || (before.doc, &before.url) != (after.doc, &after.url)
        || after.get(opener).is_some_and(|opener| opener.all().any(says_it))
        || diff::between(&before.nodes, &after.nodes).iter().any(is_news)
}

impl Performer<'_> {
    async fn await_option(&mut self, plan: &Plan, list: Key, known: &HashSet<Key>, wanted: &str) -> Result<Arc<Page>> {
        let give_up = Instant::now() + Duration::from_millis(durations::OPTIONS);
        let is_there =
            |page: &Page| options_of(page, list, known).iter().any(|option| fold(&option.name) == fold(wanted));
        // Options that a pane clips away have no names until they are brought into view, which readying a click does.
        let page = Arc::clone(&self.run.page);
        if let Some(clipped) = options_of(&page, list, known).into_iter().find(|option| option.name.is_empty())
            && !is_there(&page)
        {
            let _ = self.check_target(&self.click_on(plan, clipped)).await;
        }
        while !is_there(&self.run.page) && Instant::now() < give_up && self.job.has_time() {
            tokio::time::sleep(Duration::from_millis(40)).await;
            self.reread().await?;
        }
        Ok(Arc::clone(&self.run.page))
    }

    fn click_on(&self, plan: &Plan, node: &tree::Node) -> Plan {
        let number = self.tab.memory().namer(self.job.agent()).show(Anchor::Node(node.key), node);
        let target = Some(TargetArg { target: Target::Ref(number), raw: format!("@e{number}") });
        Plan { target, within: None, ..plan.as_click() }
    }

    /// A list that the page draws itself is used as a person would: open it, then click the option.
    pub(super) async fn select_by_clicking(
        &mut self,
        plan: &Plan,
        expect_text: Option<&str>,
        refusal: Error,
    ) -> Result<Settled> {
        if plan.target.is_none() {
            return Err(refusal);
        }
        let list = self.locate(plan, self.locator()).await?;
        let is_open = is_list(&list.node) || list.node.has_state("expanded");
        let is_closed = list.node.role == "combobox" || list.node.has_state("collapsed") || list.node.looks_like_list();
        if !is_open && !is_closed && !self.run.opens_list {
            return Err(refusal);
        }
        let known: HashSet<_> = self.run.page.all().map(|node| node.key).filter(|_| !is_open).collect();
        let before = Arc::clone(&self.run.page);
        // A click on the same words could go to the list's label.
        let opening = if list.node.is_control() { self.click_on(plan, &list.node) } else { plan.as_click() };
        let mut settled = if is_open { None } else { Some(self.single(&opening, None).await?) };
        if let Some(held) = settled.take_if(|opened| opened.awaits_user()) {
            self.run.is_partial = true;
            return Ok(held);
        }
        for (at, wanted) in plan.options().into_iter().enumerate() {
            let page = self.await_option(plan, list.node.key, &known, wanted).await?;
            let options = options_of(&page, list.node.key, &known);
            let found: Vec<_> = options.iter().copied().filter(|option| fold(&option.name) == fold(wanted)).collect();
            if found.is_empty() {
                return Err(readback::no_such_option(wanted, options.iter().map(|option| option.name.as_str())));
            }
            let option = resolve::choose(&page, &found, wanted, None, &mut self.tab.memory().namer(self.job.agent()))?;
            let click = self.click_on(plan, option);
            // In a list that stays open, another click would take the choice back.
            if is_open && found.iter().all(|option| is_chosen(option)) {
                settled = settled.or(Some(self.already_so(plan.describe(Some(&list.mention), None))));
                continue;
            }
            let mut chosen = self.single(&click, expect_text.filter(|_| at + 1 == plan.options().len())).await?;
            chosen.judgement.reasons[0] = plan.describe(Some(&list.mention), None).into();
            if chosen.awaits_user() {
                self.run.is_partial = at + 1 < plan.options().len();
                return Ok(chosen);
            }
            let is_taken_back = found
                .iter()
                .any(|option| is_chosen(option) && self.run.page.get(option.key).is_some_and(|now| !is_chosen(now)));
            let offered = options.iter().map(|option| option.key).collect();
            let opener = self.tab.memory().namer(self.job.agent()).current(list.node.key);
            let is_lost = chosen.judgement.verdict == Verdict::Succeeded
                && !matches!(&*list.node.role, "list" | "navigation")
                && !found.iter().any(|option| shows_choice(&before, &self.run.page, opener, option, &offered));
            if is_taken_back || is_lost {
                let why = if is_lost {
                    "the list closed, but nothing shows the choice"
                } else {
                    "it was already chosen, and the click took that back"
                };
                chosen.judgement.verdict = Verdict::Uncertain;
                chosen.judgement.reasons.push(why.into());
            }
            let has_failed = chosen.judgement.verdict != Verdict::Succeeded;
            settled = Some(chosen);
            if has_failed {
                break;
            }
        }
        let mut settled = settled.ok_or(refusal)?;
        if !is_open && self.run.page.get(list.node.key).is_some_and(|opener| opener.has_state("expanded")) {
            settled.judgement.reasons.push("its list is still open, until you press Escape".into());
        }
        Ok(settled)
    }
}
