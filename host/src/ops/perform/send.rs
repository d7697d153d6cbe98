//! Sending one step's input, once.

use std::{
    collections::HashSet,
    ops::Range,
    sync::{Arc, Mutex},
};

use bridge_protocol::{Error, Result, Verdict};

use super::{performer::Performer, target::CheckedInput};
use crate::{
    action::{
        account::Account,
        holds::Held,
        input::{Spot, Unchanged, WatchOptions},
        verbs::{Gesture, Input, Plan},
        verdict::{InputResult, Judgement},
    },
    link::{
        Fault,
        calls::{self, FilePiece},
        results::Sent,
    },
    ops::{
        client::Staged,
        locate::Located,
        logbook::new_action,
        run::Underway,
        settle::{Settled, settle},
    },
    support::lock,
};

/// Chromium spends half as much again on a file in pieces near its limit of 1 MiB.
const PIECE: usize = 96 << 10;

impl Performer<'_> {
    async fn stage_files(&self, plan: &Plan, doc: u64) -> Result<()> {
        let Staged { spool: Some(spool), files } = &self.run.staged else { return Ok(()) };
        let send = async |piece| self.job.call(calls::StageFile { tab: self.tab.id.clone(), doc, piece }).await;
        send(None).await?;
        for (index, name) in plan.files().iter().enumerate() {
            let ranges = files.get(name).map(|file| file.pieces.clone()).unwrap_or_default();
            let cut =
                |Range::<u64> { start, end }| (start..end).step_by(PIECE).map(move |at| at..end.min(at + PIECE as u64));
            let pieces = Mutex::new(ranges.into_iter().flat_map(cut).collect::<Vec<_>>().into_iter().enumerate());
            let lane = || async {
                loop {
                    let Some((number, mut rest)) = lock(&pieces).next() else { return Ok::<_, Error>(()) };
                    send(Some(FilePiece { index, number, data: spool.piece(&mut rest)? })).await?;
                }
            };
            // A piece passes through three of the browser's processes.
            tokio::try_join!(lane(), lane(), lane())?;
        }
        Ok(())
    }

    pub async fn send(
        &self,
        doc: u64,
        input: &Input,
        watched: Option<(WatchOptions, &str)>,
    ) -> std::result::Result<InputResult, Fault> {
        let (tab, cursor) = (self.tab.id.clone(), self.tab.memory().logbook.cursor);
        let (watch, description) = watched.map(|(watch, description)| (watch, description.into())).unzip();
        match self.job.call(calls::SendInput { tab, doc, input: input.for_sending(), description, watch, cursor }).await
        {
            Ok(Sent { result, log }) => {
                self.job.take_in_log(self.tab, log);
                Ok(result)
            }
            // The input made the page leave before it could answer.
            Err(fault) if fault.facts.page_left && !fault.facts.no_input_sent && input.gesture.may_end_page() => {
                self.job.read_log(self.tab, 0).await?;
                Ok(InputResult::default())
            }
            Err(fault) => Err(fault),
        }
    }

    pub(super) async fn single(&mut self, plan: &Plan, expect_text: Option<&str>) -> Result<Settled> {
        let mut rounds = 0;
        let (action, sent) = loop {
            let CheckedInput { located, mut input, mut sent, is_already_so, times } = self.check_target(plan).await?;
            let doc = located.anchor.key().doc;
            self.run.target = sent.target;
            if is_already_so && expect_text.is_none() {
                if matches!(input.gesture, Gesture::Fill { .. }) {
                    // A key pressed next must still go to this field.
                    self.send(doc, &Input { gesture: Gesture::Focus, trusted: None, ..input }, None).await?;
                }
                return Ok(self.already_so(sent.description));
            }
            if sent.trusted && matches!(input.gesture, Gesture::Click { .. } | Gesture::Toggle) && rounds == 0 {
                // What the pointer's arrival shows is no effect of the click, so it belongs to the page before.
                let hover = Input { gesture: Gesture::Hover, ..input.clone() };
                self.send(doc, &hover, None).await.map_err(|fault| self.locator().explain(fault, &located.mention))?;
                self.reread().await?;
            }
            self.stage_files(plan, doc).await?;
            // A target that never holds still is taken as last read.
            if rounds < 2 && !sent.trusted {
                let row = located.node.row.as_ref().filter(|row| row.key.doc == doc).map(|row| row.key.id);
                let since = self.run.page.clocks.get(&doc).copied().unwrap_or(0);
                input.unchanged = Some(Unchanged { nodes: input.target.id.into_iter().chain(row).collect(), since });
            }
            let action = new_action();
            let watch = input.watch_options(action, self.run.options.accepts_dialogs());
            match self.send(doc, &input, Some((watch, &sent.description))).await {
                Err(fault) if fault.facts.target_changed && fault.facts.no_input_sent => self.reread().await?,
                Err(fault) => return Err(self.locator().explain(fault, &located.mention)),
                Ok(result) => {
                    sent.result = result;
                    let is_entry = |held: &Held| held.hold.kind.is_of_input();
                    if times > 1 && !self.tab.memory().logbook.account(action).own_holds().any(is_entry) {
                        self.repeat(times, &located, Input { unchanged: None, ..input }).await?;
                    }
                    break (action, sent);
                }
            }
            rounds += 1;
        };
        let before = Arc::clone(&self.run.page);
        self.run.baseline.get_or_insert_with(|| Arc::clone(&before));
        self.settle(Underway { action, sent, before: Some(before), expect_text: expect_text.map(str::to_owned) }).await
    }

    pub(super) async fn settle(&mut self, underway: Underway) -> Result<Settled> {
        let settled = settle(self.job, self.tab, &underway).await?;
        if let Some(field) = underway.sent.target.filter(|_| underway.sent.expected.text().is_some()) {
            self.tab.memory().note_filled(field);
        }
        // One that waits for the user is settled again, from the same page.
        if !settled.awaits_user() {
            self.run.unprompted.extend(&settled.unprompted);
            self.run.page = settled.after.clone().unwrap_or_else(|| Arc::clone(&self.run.page));
        }
        self.run.underway = settled.awaits_user().then_some(underway);
        Ok(settled)
    }

    /// The rest of `--times`, a frame apart.
    async fn repeat(&self, times: u32, located: &Located, input: Input) -> Result<()> {
        let doc = located.anchor.key().doc;
        // A repeated key goes wherever the last one left the focus.
        let input = if matches!(input.gesture, Gesture::Press { .. }) {
            Input { target: Spot::default(), ..input }
        } else {
            input
        };
        for done in 1..times {
            self.send(doc, &input, None).await.map_err(|fault| {
                let error = self.locator().explain(fault, &located.mention);
                Error { message: format!("after {done} of {times} times, {}", error.message), ..error }
            })?;
        }
        Ok(())
    }

    pub(super) fn already_so(&self, description: String) -> Settled {
        let reasons = vec![description.into(), "it was already so, and nothing changed".into()];
        let judgement = Judgement { verdict: Verdict::Succeeded, reasons, retry_after: None, awaited: None };
        Settled {
            judgement,
            account: Account::default(),
            after: Some(Arc::clone(&self.run.page)),
            unprompted: HashSet::new(),
            shows_viewport: false,
        }
    }
}
