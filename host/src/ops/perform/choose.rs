//! `select` on a list that is not a native one.

use std::{
    collections::HashSet,
    sync::Arc,
    time::{Duration, Instant},
};

use bridge_protocol::{Action, Error, Result, Verdict, target::Target};

use super::Performer;
use crate::{
    act::{
        input::{Aim, Input, Plan},
        readback,
        verdict::Deed,
    },
    ops::settle::Settled,
    page::{
        Page,
        filter::fold,
        refs::Anchor,
        resolve,
        tree::{self, Key},
    },
};

/// Options may be drawn, or fetched, a moment after their list opens.
const OPTION_PATIENCE: Duration = Duration::from_secs(1);

/// A list box's own options; otherwise those anywhere that were not there before it opened.
fn options_of<'a>(page: &'a Page, list: Key, known: &HashSet<Key>) -> Vec<&'a tree::Node> {
    let scope = page.get(list).filter(|node| node.role == "listbox").map_or(&page.nodes, |node| &node.children);
    let is_option = |node: &&tree::Node| {
        node.is_control() && (node.role == "option" || node.role.starts_with("menuitem")) && !known.contains(&node.key)
    };
    tree::descend(scope).filter(is_option).collect()
}

impl Performer<'_> {
    async fn await_option(&mut self, list: Key, known: &HashSet<Key>, wanted: &str) -> Result<Arc<Page>> {
        let give_up = Instant::now() + OPTION_PATIENCE;
        let is_there =
            |page: &Page| options_of(page, list, known).iter().any(|option| fold(&option.name) == fold(wanted));
        while !is_there(&self.page) && Instant::now() < give_up && self.job.has_time() {
            tokio::time::sleep(Duration::from_millis(40)).await;
            self.reread().await?;
        }
        Ok(Arc::clone(&self.page))
    }

    /// A list that the page draws itself is used as a person would: open it, then click the option.
    pub(super) async fn select_by_clicking(
        &mut self,
        plan: &Plan,
        expect_text: Option<&str>,
        refusal: Error,
    ) -> Result<Settled> {
        let click = |aim| Plan {
            action: Action::Click,
            aim,
            times: 1,
            input: Input { trusted: self.options.trusted, ..Input::default() },
            ..Plan::default()
        };
        let Some(aim) = &plan.aim else { return Err(refusal) };
        let list = self.locator().find(aim, plan.within.as_ref(), plan.nth).await?;
        let is_open = list.node.role == "listbox" || list.node.has_state("expanded");
        if !is_open && list.node.role != "combobox" && !list.node.has_state("collapsed") {
            return Err(refusal);
        }
        let (opener, chooser) =
            (Plan { within: plan.within.clone(), nth: plan.nth, ..click(plan.aim.clone()) }, click(None));
        let known: HashSet<_> = self.page.all().map(|node| node.key).filter(|_| !is_open).collect();
        let mut settled = if is_open { None } else { Some(self.single(&opener, None).await?) };
        for (at, wanted) in plan.options.iter().enumerate() {
            let page = self.await_option(list.node.key, &known, wanted).await?;
            let options = options_of(&page, list.node.key, &known);
            let found: Vec<_> = options.iter().copied().filter(|option| fold(&option.name) == fold(wanted)).collect();
            if found.is_empty() {
                return Err(readback::no_such_option(wanted, options.iter().map(|option| option.name.as_str())));
            }
            let number = {
                let mut memory = self.tab.memory();
                let mut namer = memory.namer(self.job.agent());
                let option = resolve::choose(&found, wanted, None, &mut namer)?;
                namer.show(Anchor::Node(option.key), option)
            };
            let aim = Some(Aim { target: Target::Ref(number), raw: wanted.clone() });
            let is_chosen = |node: &tree::Node| node.has_state("selected") || node.has_state("checked");
            // In a list that stays open, another click would take the choice back.
            if is_open && found.iter().all(|option| is_chosen(option)) {
                let deed = Deed { description: plan.describe(Some(&list.mention), None), ..Deed::default() };
                settled = settled.or(Some(self.leave_as_it_is(list.node.key.doc, Input::default(), deed).await?));
                continue;
            }
            let mut chosen = self
                .single(&Plan { aim, ..chooser.clone() }, expect_text.filter(|_| at + 1 == plan.options.len()))
                .await?;
            chosen.judgement.reasons[0] = plan.describe(Some(&list.mention), None);
            if found
                .iter()
                .any(|option| is_chosen(option) && self.page.get(option.key).is_some_and(|now| !is_chosen(now)))
            {
                chosen.judgement.verdict = Verdict::Uncertain;
                chosen.judgement.reasons.push("it was already chosen, and the click took that back".into());
            }
            let has_failed = chosen.judgement.verdict != Verdict::Succeeded;
            settled = Some(chosen);
            if has_failed {
                break;
            }
        }
        settled.ok_or(refusal)
    }
}
