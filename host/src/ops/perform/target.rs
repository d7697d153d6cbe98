//! Everything before input: resolving and checking a target, and working out what to expect of it.

use std::time::Duration;

use bridge_protocol::{Action, Advice, Code, Error, Result, prose, target::Target};
use tokio::time::{Instant, sleep};

use super::{highlight, performer::Performer};
use crate::{
    action::{
        durations,
        input::TargetArg,
        verbs::{Gesture, Input, Plan},
        verdict::SentInput,
    },
    link::calls::{self, ReadOptions},
    ops::{
        job::FOR_VERDICT,
        locate::{Located, Locator},
        tools,
    },
    page::{
        guess, labels,
        refs::Anchor,
        resolve,
        tree::{self, Node},
    },
};

/// An input whose target has passed every check.
pub(super) struct CheckedInput {
    pub located: Located,
    pub input: Input,
    pub sent: SentInput,
    pub is_already_so: bool,
    /// How often it is to be sent.
    pub times: u32,
}

impl Performer<'_> {
    /// A row's actions may show only while the pointer is over it. Readying such a target brings them out.
    async fn locate_hovered(&self, plan: &Plan) -> Option<Located> {
        let page = self.job.look(self.tab, ReadOptions { hovered: true, ..FOR_VERDICT }).await.ok()?;
        self.locate(plan, Locator { page: &page, ..self.locator() }).await.ok()
    }

    pub(super) async fn locate(&self, plan: &Plan, locator: Locator<'_>) -> Result<Located> {
        if let Gesture::Highlight { words } = &plan.gesture {
            return highlight::holder(&locator, plan, words).await;
        }
        if let Gesture::Call { tool, .. } = &plan.gesture {
            return tools::locate(&locator, tool, plan.step.nth).await;
        }
        let is_scroll = plan.step.action() == Action::Scroll;
        let kind: Option<guess::Kind> = match plan.step.action() {
            Action::Fill | Action::Type | Action::Paste => Some(Node::is_field),
            Action::Check | Action::Uncheck => Some(Node::is_checkable),
            Action::Select => Some(Node::is_control),
            _ => None,
        };
        let located = match (&plan.target, &plan.within) {
            (Some(target), within) => locator.find_of_kind(target, within.as_ref(), plan.step.nth, kind).await?,
            (None, Some(pane)) if is_scroll => locator.pane(pane, plan.step.nth).await?,
            (None, Some(within)) => locator.receiver_in(within, plan.step.nth).await?,
            (None, None) if is_scroll => {
                let key = tree::Key { doc: self.run.page.doc, id: 0 };
                Located::new(Node::new(key, "", "", tree::Flags::empty()), "the page".into())
            }
            (None, None) => locator.focus().await?,
        };
        if matches!(located.anchor, Anchor::Rest(..)) && !is_scroll {
            let next = prose!["open it with observe ", Advice::option("in")];
            return Err(Error::new(Code::WrongTarget, "that ref stands for a cut, not for an element", next));
        }
        let (nodes, text) = (&locator.page.nodes, &located.node);
        // A text in quotes is clicked itself.
        let is_bare = matches!(plan.target, Some(TargetArg { target: Target::Bare(_), .. }));
        let control = match plan.step.action() {
            _ if !text.is_text() => None,
            Action::Click if is_bare => labels::switch_beside(nodes, text),
            Action::Select | Action::Fill | Action::Type | Action::Paste => {
                labels::before_fields(nodes).find(|(label, _)| label.key == text.key).map(|(_, field)| field)
            }
            _ => None,
        };
        Ok(control.map_or(located, |control| locator.located(control)))
    }

    /// Resolves and checks the target, reading again whenever the page may have moved on.
    pub(super) async fn check_target(&mut self, plan: &Plan) -> Result<CheckedInput> {
        let give_up = Instant::now() + Duration::from_millis(durations::COVER);
        let mut scrolls = 0;
        loop {
            let (located, unseen) = match self.locate(plan, self.locator()).await {
                Err(error) if error.code == Code::NotFound && scrolls == 0 => match self.locate_hovered(plan).await {
                    Some(located) => (located, Some(error)),
                    None => return Err(error),
                },
                outcome => (outcome?, None),
            };
            let key = located.anchor.key();
            let destination = match &plan.destination {
                Some(destination) => Some(self.locate_destination(destination, &located).await?),
                None => None,
            };
            let mut waypoints = Vec::new();
            for waypoint in &plan.waypoints {
                waypoints.push(self.locate_destination(waypoint, &located).await?.spot());
            }
            let triple = plan.as_triple_click(located.node.is_field() || !located.node.is_control());
            let sending = triple.as_ref().unwrap_or(plan);
            let mut input = sending.input(located.spot(), destination.as_ref().map(Located::spot), waypoints);
            let prepare = calls::Prepare { tab: self.tab.id.clone(), doc: key.doc, input: input.clone() };
            let prepared = self.job.call(prepare).await;
            self.run.opens_list = prepared.as_ref().is_err_and(|fault| fault.facts.opens_list);
            if let Some(error) = unseen.filter(|_| !prepared.as_ref().is_ok_and(|prepared| prepared.scrolled)) {
                return Err(error);
            }
            match prepared {
                Err(fault) if fault.error.code == Code::Covered && Instant::now() < give_up && self.job.has_time() => {
                    sleep(Duration::from_millis(60)).await
                }
                Err(fault) => {
                    let locator = self.locator();
                    return Err(locator.suggest_replacement(locator.explain(fault, &located.mention), &located));
                }
                Ok(prepared) if prepared.scrolled && scrolls < 2 => scrolls += 1,
                Ok(_) if located.missing.is_some() => {
                    return Err(resolve::stale(located.missing.unwrap_or_default(), "is no longer shown"));
                }
                Ok(prepared) => {
                    let is_named = plan.target.is_some() || plan.within.is_some() || located.node.is_field();
                    let before = prepared.before.as_ref();
                    let sent = SentInput {
                        action: Some(plan.step.action()),
                        description: plan.describe(
                            is_named.then_some(&located.mention),
                            destination.as_ref().map(|end| &*end.mention),
                        ),
                        expected: plan.expect(&mut input.gesture, &located.mention, before, prepared.plain)?,
                        navigates: matches!(&input.gesture, Gesture::Press { stroke } if stroke.navigates()),
                        deletes: matches!(&input.gesture, Gesture::Press { stroke } if stroke.deletes()),
                        trusted: input.trusted.is_some(),
                        on_canvas: prepared.on_canvas,
                        target: Some(key),
                        filled: self.tab.memory().filled.clone(),
                        ..SentInput::default()
                    };
                    let is_already_so =
                        !prepared.holds_more && before.is_some_and(|before| sent.expected.is_already(before));
                    return Ok(CheckedInput { located, input, sent, is_already_so, times: sending.times });
                }
            }
            self.reread().await?;
        }
    }

    async fn locate_destination(&self, destination: &TargetArg, start: &Located) -> Result<Located> {
        let end = self.locator().find(destination, None, None).await?;
        if let Some(number) = end.missing {
            return Err(self.locator().suggest_replacement(resolve::stale(number, "is gone or hidden"), &end));
        }
        if end.anchor.key().doc != start.anchor.key().doc {
            let next = prose!["use ", Advice::option("trusted"), " with ", Advice::option("by")];
            return Err(Error::new(Code::Unsupported, "a drag cannot leave its frame", next));
        }
        Ok(end)
    }
}
