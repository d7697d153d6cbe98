//! Actions: check the target, send the input once, and settle. `act` does that for each of its steps.

mod aim;
mod choose;
mod send;

use std::{collections::HashSet, sync::Arc};

use bridge_protocol::{
    Action, Code, Error, Options, Reply, Result, Step, StepReport, Verdict, limits, target::Target, text::excerpt,
};
use serde::de::IgnoredAny;
use serde_json::json;

use super::{
    job::{Job, Wanted},
    locate::Locator,
    memory::Tab,
    report,
    settle::Settled,
};
use crate::{
    act::input::Plan,
    lock,
    page::{Page, resolve, tree},
};

pub async fn input(job: &Job, tab: &str, step: &Step, options: &Options) -> Result<Reply> {
    perform(job, tab, &[Plan::check(step, options.trusted)?], options, false).await
}

pub async fn act(job: &Job, tab: &str, steps: &[Step], options: &Options) -> Result<Reply> {
    if steps.len() > limits::STEPS {
        return Err(Error::new(
            Code::TooLarge,
            format!("act has {} steps; the limit is {}", steps.len(), limits::STEPS),
            "split it",
        ));
    }
    if steps.is_empty() || options.state.is_none() {
        return Err(Error::usage("act needs at least one step, and the state id of the observation that they rest on"));
    }
    let plans = steps
        .iter()
        .enumerate()
        .map(|(at, step)| Plan::check(step, options.trusted).map_err(|error| in_step(at, error)));
    perform(job, tab, &plans.collect::<Result<Vec<_>>>()?, options, true).await
}

fn in_step(at: usize, error: Error) -> Error {
    Error { message: format!("step {}: {}", at + 1, error.message), ..error }
}

async fn perform(job: &Job, tab: &str, plans: &[Plan], options: &Options, is_series: bool) -> Result<Reply> {
    let staged = if plans.iter().any(|plan| !plan.files.is_empty()) {
        std::mem::take(&mut *lock(&job.client.staged))
    } else {
        Default::default()
    };
    if let Some(name) = plans.iter().flat_map(|plan| &plan.files).find(|name| !staged.contains_key(*name)) {
        return Err(Error::new(
            Code::BadValue,
            format!("the file {} was not staged", excerpt(name, 80)),
            "send its contents with stage first",
        ));
    }
    let budget = report::budget(false, options.budget)?;
    let turn = job.take_turn(job.tab(Some(tab)).await?).await?;
    let tab = &*turn.tab;
    job.call::<IgnoredAny>("begin", json!({ "tab": tab.id, "wake": options.wake || options.trusted })).await?;
    let first = job.look(tab, Wanted::WALLS).await?;
    if let Some(state) = &options.state {
        tab.memory().check_state(state)?;
    }
    let mut performer =
        Performer { job, tab, options, staged, page: Arc::clone(&first), baseline: None, unprompted: HashSet::new() };
    if is_series {
        performer.check_refs(plans)?;
        lock(&job.progress).1 = plans.len();
    }

    let (mut last, mut refusal) = (None, None);
    let (mut new_tabs, mut downloads) = (Vec::new(), Vec::new());
    for (at, plan) in plans.iter().enumerate() {
        let replay = performer.locator().replayable(plan);
        lock(&job.trail).steps.push((replay, performer.page.url.clone(), None));
        let settled = match performer.step(plan, options.expect_text.as_deref().filter(|_| at + 1 == plans.len())).await
        {
            Ok(settled) => settled,
            Err(error) if last.is_none() || !is_refusal(&error) => {
                return Err(if is_series { in_step(at, error) } else { error });
            }
            Err(error) => {
                refusal = Some(error);
                break;
            }
        };
        let Reply { verdict, evidence, new_tabs: tabs, downloads: files, .. } = report::verdict(tab, &settled);
        lock(&job.trail).steps[at].2 = verdict;
        if is_series {
            lock(&job.progress).0.push(StepReport { verdict, evidence, error: None });
        }
        new_tabs.extend(tabs);
        downloads.extend(files);
        last = Some(settled);
        if verdict != Some(Verdict::Succeeded) {
            break;
        }
    }
    let mut settled = last.ok_or_else(|| Error::internal("no step was run"))?;
    let mut reply = Reply { new_tabs, downloads, ..report::verdict(tab, &settled) };
    if is_series {
        reply = summarize(reply, std::mem::take(&mut lock(&job.progress).0), plans.len(), refusal);
    }
    settled.unprompted = performer.unprompted;
    let reply =
        report::conclude(job, tab, reply, Some(performer.baseline.as_ref().unwrap_or(&first)), &settled, budget);
    turn.finish();
    Ok(reply)
}

/// Whether the tab can still be shown after this error.
fn is_refusal(error: &Error) -> bool {
    !matches!(
        error.code,
        Code::NotGranted
            | Code::Stopped
            | Code::Timeout
            | Code::NoSuchTab
            | Code::DialogOpen
            | Code::Cancelled
            | Code::Internal
    )
}

fn summarize(reply: Reply, mut steps: Vec<StepReport>, total: usize, refusal: Option<Error>) -> Reply {
    let done = steps.iter().filter(|step| step.verdict == Some(Verdict::Succeeded)).count();
    let verdict = if refusal.is_some() { Verdict::Uncertain } else { reply.verdict.unwrap_or(Verdict::Uncertain) };
    steps.extend(refusal.clone().map(|error| StepReport { verdict: None, evidence: Vec::new(), error: Some(error) }));
    let evidence = format!("{done} of {total} steps done");
    let lines = steps.iter().zip(1..).map(|(step, number)| match (step.verdict, &step.error) {
        (Some(verdict), _) => format!("\n{number} {verdict}: {}", step.evidence.join("; ")),
        (None, error) => format!("\n{number} {}", error.as_ref().map(Error::report).unwrap_or_default()),
    });
    let text = format!("{verdict}: {evidence}{}", lines.collect::<String>());
    Reply { verdict: Some(verdict), text, evidence: vec![evidence], steps, error: refusal, ..reply }
}

struct Performer<'a> {
    job: &'a Job,
    tab: &'a Tab,
    options: &'a Options,
    staged: std::collections::HashMap<String, super::Staged>,
    /// The latest reading.
    page: Arc<Page>,
    /// The reading just before the first input, which the reply's diff starts from.
    baseline: Option<Arc<Page>>,
    unprompted: HashSet<tree::Key>,
}

impl Performer<'_> {
    fn locator(&self) -> Locator<'_> {
        Locator { job: self.job, tab: self.tab, page: &self.page }
    }

    fn check_refs(&self, plans: &[Plan]) -> Result<()> {
        for (at, aim) in plans.iter().enumerate().flat_map(|(at, plan)| plan.aims().map(move |aim| (at, aim))) {
            let Target::Ref(number) = aim.target else { continue };
            if self.locator().by_ref(number).map_err(|error| in_step(at, error))?.missing.is_some() {
                return Err(in_step(at, resolve::stale(number, "is gone or hidden")));
            }
        }
        Ok(())
    }

    async fn reread(&mut self) -> Result<()> {
        self.page = self.job.look(self.tab, Wanted::WALLS).await?;
        Ok(())
    }

    async fn step(&mut self, plan: &Plan, expect_text: Option<&str>) -> Result<Settled> {
        match self.single(plan, expect_text).await {
            Err(error) if error.code == Code::WrongTarget && plan.action == Action::Select => {
                self.select_by_clicking(plan, expect_text, error).await
            }
            outcome => outcome,
        }
    }
}
