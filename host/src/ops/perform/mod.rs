//! Actions: check the target, send the input once, and settle. `act` does that for each of its steps.

mod custom_list;
mod performer;
mod send;
mod series;
mod target;

use std::{collections::HashSet, sync::Arc};

use bridge_protocol::{
    Action, Code, Error, Options, Prose, Reply, Result, Step, StepReport, Verdict, limits, prose, target::Target,
};

use self::performer::Performer;
use super::{
    job::{FOR_VERDICT, Job},
    report,
    settle::Settled,
};
use crate::{
    action::verbs::{Gesture, Plan},
    link::calls,
    page::resolve,
    support::lock,
};

fn plan(job: &Job, step: &Step, options: &Options) -> Result<Plan> {
    Plan::check(step, options.trusted, &|name| job.client.staged_file(name))
}

pub async fn input(job: &Job, tab: &str, step: &Step, options: &Options) -> Result<Reply> {
    perform(job, tab, &[plan(job, step, options)?], options, false).await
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
    let plans = steps.iter().enumerate().map(|(at, step)| plan(job, step, options).map_err(|error| in_step(at, error)));
    perform(job, tab, &plans.collect::<Result<Vec<_>>>()?, options, true).await
}

fn in_step(at: usize, error: Error) -> Error {
    Error { message: format!("step {}: {}", at + 1, error.message), ..error }
}

async fn perform(job: &Job, tab: &str, plans: &[Plan], options: &Options, is_series: bool) -> Result<Reply> {
    let has_files = plans.iter().any(|plan| !plan.files().is_empty());
    let staged = if has_files { job.client.take_staged() } else { Default::default() };
    let budget = report::budget(false, options.budget)?;
    let turn = job.take_turn(job.tab(Some(tab)).await?).await?;
    let tab = &*turn.tab;
    let chord = |plan: &Plan| if let Gesture::Press { stroke } = &plan.gesture { Some(stroke.clone()) } else { None };
    let chords = plans.iter().filter_map(chord).collect();
    let reading =
        job.call(calls::BeginAction { tab: tab.id.clone(), wake: job.wakes, chords, options: FOR_VERDICT }).await?;
    let first = Arc::new(job.take_in_reading(tab, reading).await?.pruned());
    if let Some(state) = &options.state {
        tab.memory().check_state(state)?;
    }
    let mut performer = Performer {
        job,
        tab,
        options,
        staged,
        page: Arc::clone(&first),
        baseline: None,
        unprompted: HashSet::new(),
        opens_list: false,
        entries: Vec::new(),
        target: None,
        actions: Vec::new(),
    };
    if is_series {
        performer.check_refs(plans)?;
        lock(&job.progress).1 = plans.len();
    }

    let (mut last, mut refusal) = (None, None);
    let (mut new_tabs, mut downloads, mut lines) = (Vec::new(), Vec::new(), Vec::new());
    for (at, plan) in plans.iter().enumerate() {
        let replay = performer.locator().replayable(plan);
        lock(&job.journal_facts).steps.push((replay, performer.page.url.clone(), None));
        let before = Arc::clone(&performer.page);
        let mut settled =
            match performer.step(plan, options.expect_text.as_deref().filter(|_| at + 1 == plans.len())).await {
                Ok(settled) => settled,
                Err(error) if last.is_none() || !is_refusal(&error) => {
                    return Err(if is_series { in_step(at, error) } else { error });
                }
                Err(error) => {
                    refusal = Some(error);
                    break;
                }
            };
        if is_series {
            performer.review(at, plan, &before, &mut settled);
        }
        let reply = report::verdict(tab, &settled);
        lines.push(reply.prose());
        let Reply { verdict, evidence, new_tabs: tabs, downloads: files, .. } = reply;
        lock(&job.journal_facts).steps[at].2 = verdict;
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
        reply = summarize(reply, std::mem::take(&mut lock(&job.progress).0), lines, plans.len(), refusal);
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

/// The reply of an `act`. `lines` has the verdict's line of each step that was sent.
fn summarize(
    reply: Reply,
    mut steps: Vec<StepReport>,
    mut lines: Vec<Prose>,
    total: usize,
    refusal: Option<Error>,
) -> Reply {
    let done = steps.iter().filter(|step| step.verdict == Some(Verdict::Succeeded)).count();
    let verdict = if refusal.is_some() { Verdict::Uncertain } else { reply.verdict.unwrap_or(Verdict::Uncertain) };
    steps.extend(refusal.clone().map(|error| StepReport { verdict: None, evidence: Vec::new(), error: Some(error) }));
    lines.extend(refusal.as_ref().map(Error::report));
    let evidence = format!("{done} of {total} steps done");
    let head = prose![format!("{verdict}: {evidence}")];
    let text = lines.into_iter().zip(1..).fold(head, |text, (line, number)| text.and(format!("\n{number} ")).and(line));
    Reply { verdict: Some(verdict), evidence: vec![evidence], steps, error: refusal, ..reply.with_prose(text) }
}

impl Performer<'_> {
    fn check_refs(&self, plans: &[Plan]) -> Result<()> {
        for (at, arg) in plans.iter().enumerate().flat_map(|(at, plan)| plan.targets().map(move |arg| (at, arg))) {
            let Target::Ref(number) = arg.target else { continue };
            if self.locator().by_ref(number).map_err(|error| in_step(at, error))?.missing.is_some() {
                return Err(in_step(at, resolve::stale(number, "is gone or hidden")));
            }
        }
        Ok(())
    }

    async fn step(&mut self, plan: &Plan, expect_text: Option<&str>) -> Result<Settled> {
        match self.single(plan, expect_text).await {
            Err(error) if error.code == Code::WrongTarget && plan.step.action() == Action::Select => {
                self.select_by_clicking(plan, expect_text, error).await
            }
            outcome => outcome,
        }
    }
}
