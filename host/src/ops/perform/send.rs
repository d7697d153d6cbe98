//! Sending one step's input, once.

use std::{collections::HashSet, sync::Arc};

use bridge_protocol::{Action, DialogAnswer, Error, Result, Verdict};
use serde::de::IgnoredAny;
use serde_json::json;

use super::{Performer, aim::Aimed};
use crate::ops::{
    locate::Located,
    settle::{Scene, Settled},
};
use crate::{
    act::{
        input::{Input, Plan},
        pulse::Pulse,
        verdict::{Deed, Judgement, Outcome},
    },
    relay::link::Fault,
};

impl Performer<'_> {
    async fn stage(&self, plan: &Plan, doc: u64) -> Result<()> {
        let files = plan.files.iter().filter_map(|name| self.staged.get(name)).enumerate();
        for (count, (index, data)) in files
            .flat_map(|(index, file)| file.pieces.iter().map(move |data| (index, data)))
            .enumerate()
            .collect::<Vec<_>>()
        {
            let piece = json!({ "index": index, "data": data, "first": count == 0 });
            self.job.call::<IgnoredAny>("stage", json!({ "tab": self.tab.id, "doc": doc, "piece": piece })).await?;
        }
        Ok(())
    }

    async fn send(&self, doc: u64, input: &Input) -> std::result::Result<Outcome, Fault> {
        // A text that the page left in the middle of is cut, unless it ends in the Enter that sent it.
        let is_last_event_enough = input.text.is_empty() || (input.kind == Action::Type && input.text.ends_with('\n'));
        match self.job.send("input", json!({ "tab": self.tab.id, "doc": doc, "input": input })).await {
            // The input made the page leave before it could answer.
            Err(fault) if fault.facts.left && !fault.facts.untouched && is_last_event_enough => Ok(Outcome::default()),
            outcome => outcome,
        }
    }

    pub(super) async fn single(&mut self, plan: &Plan, expect_text: Option<&str>) -> Result<Settled> {
        let mut rounds = 0;
        let (doc, deed) = loop {
            let Aimed { located, mut input, mut deed, is_already_so } = self.aim(plan).await?;
            let doc = located.anchor.key().doc;
            if is_already_so && expect_text.is_none() {
                return self.leave_as_it_is(doc, input, deed).await;
            }
            if input.trusted && matches!(input.kind, Action::Click | Action::Check) && rounds == 0 {
                // What the pointer's arrival shows is no effect of the click, so it belongs to the page before.
                let hover = Input { kind: Action::Hover, ..input.clone() };
                self.send(doc, &hover).await.map_err(|fault| self.locator().explain(fault, &located.mention, doc))?;
                self.reread().await?;
            }
            self.stage(plan, doc).await?;
            // A target that never holds still is taken as last read.
            if rounds < 2 && !input.trusted {
                input.unchanged = input
                    .id
                    .into_iter()
                    .chain(located.node.row.as_ref().filter(|row| row.key.doc == doc).map(|row| row.key.id))
                    .collect();
                input.since = self.page.clocks.get(&doc).copied().unwrap_or(0);
            }
            let moves = if matches!(plan.action, Action::Hover | Action::Drag) { 4 } else { 0 };
            let accept = self.options.dialog == Some(DialogAnswer::Accept);
            let options = json!({ "accept": accept, "trusted": input.trusted, "picks": plan.action == Action::Upload, "moves": moves });
            self.job.call::<IgnoredAny>("arm", json!({ "tab": self.tab.id, "options": options })).await?;
            match self.send(doc, &input).await {
                Err(fault) if fault.facts.again && fault.facts.untouched => self.reread().await?,
                Err(fault) => return Err(self.locator().explain(fault, &located.mention, doc)),
                Ok(outcome) => {
                    deed.outcome = outcome;
                    self.repeat(plan.times, &located, Input { unchanged: Vec::new(), ..input }, &deed).await?;
                    break (doc, deed);
                }
            }
            rounds += 1;
        };
        let before = Arc::clone(&self.page);
        self.baseline.get_or_insert_with(|| Arc::clone(&before));
        let settled =
            Scene { job: self.job, tab: self.tab, deed: &deed, before: Some(&before), target: Some(doc), expect_text }
                .settle()
                .await?;
        self.unprompted.extend(&settled.unprompted);
        self.page = settled.after.clone().unwrap_or(before);
        Ok(settled)
    }

    /// The rest of `--times`, a frame apart.
    async fn repeat(&self, times: u32, located: &Located, input: Input, deed: &Deed) -> Result<()> {
        let doc = located.anchor.key().doc;
        // A repeated key goes wherever the last one left the focus.
        let input = if input.kind == Action::Press { Input { id: None, point: None, ..input } } else { input };
        for done in 1..times {
            Scene { job: self.job, tab: self.tab, deed, before: None, target: Some(doc), expect_text: None }
                .pulse(true)
                .await?;
            self.send(doc, &input).await.map_err(|fault| {
                let error = self.locator().explain(fault, &located.mention, doc);
                Error { message: format!("after {done} of {times} times, {}", error.message), ..error }
            })?;
        }
        Ok(())
    }

    pub(super) async fn leave_as_it_is(&mut self, doc: u64, input: Input, deed: Deed) -> Result<Settled> {
        if input.kind == Action::Fill {
            // A key pressed next must still go to this field.
            self.send(doc, &Input { kind: Action::Press, trusted: false, ..input }).await?;
        }
        let reasons = vec![deed.description, "it was already so, and nothing changed".into()];
        let judgement = Judgement { verdict: Verdict::Succeeded, reasons, retry_after: None, wait_until_ms: 0 };
        Ok(Settled {
            judgement,
            pulse: Pulse::default(),
            after: Some(Arc::clone(&self.page)),
            unprompted: HashSet::new(),
            shows_viewport: false,
        })
    }
}
