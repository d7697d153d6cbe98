//! Actions: check the target, send the input once, and settle. `act` does that for each of its steps.

mod custom_list;
mod highlight;
mod performer;
mod send;
mod series;
mod target;

use std::{convert::identity, sync::Arc};

use bridge_protocol::{
    Action, Advice, Code, Error, Options, Prose, Reply, Result, Step, StepReport, Verdict, limits, prose,
    target::Target,
};

pub use self::performer::Performer;
use super::{
    carry,
    form::Form,
    job::{FOR_VERDICT, Job, Turn},
    report,
    run::{Paused, Run, Underway},
    settle::Settled,
};
use crate::{
    action::verbs::{Gesture, Plan},
    link::calls,
    page::resolve,
    support::lock,
};

pub fn plan(job: &Job, step: &Step, options: &Options) -> Result<Plan> {
    let plan = Plan::check(step, options.trusted, &|name| job.client.staged_file(name))?;
    Ok(Plan { secret_for: plan.gesture.text().map(|text| job.client.sites_of(text)).unwrap_or_default(), ..plan })
}

pub async fn input(job: &Job, tab: &str, step: &Step, options: &Options) -> Result<Reply> {
    perform(job, tab, vec![plan(job, step, options)?], options, false).await
}

pub async fn act(job: &Job, tab: &str, steps: &[Step], options: &Options) -> Result<Reply> {
    if steps.len() > limits::STEPS {
        return Err(Error::new(
            Code::TooLarge,
            format!("act has {} steps; the limit is {}", steps.len(), limits::STEPS),
            "split it",
        ));
    }
    if steps.is_empty() {
        return Err(Error::usage("act needs at least one step"));
    }
    if options.state.is_none() {
        let next = prose!["give the id from the last reply as ", Advice::option("state")];
        return Err(Error::new(Code::Usage, "act needs the state id of the observation that its steps rest on", next));
    }
    let plans = steps.iter().enumerate().map(|(at, step)| plan(job, step, options).map_err(|error| in_step(at, error)));
    perform(job, tab, plans.collect::<Result<_>>()?, options, true).await
}

fn in_step(at: usize, error: Error) -> Error {
    Error { message: format!("step {}: {}", at + 1, error.message), ..error }
}

async fn perform(job: &Job, tab: &str, plans: Vec<Plan>, options: &Options, is_series: bool) -> Result<Reply> {
    let has_files = plans.iter().any(|plan| !plan.files().is_empty());
    let staged = if has_files { job.client.take_staged() } else { Default::default() };
    let form = Form::of_action(options)?;
    let turn = job.take_turn(job.tab(Some(tab)).await?).await?;
    let tab = &*turn.tab;
    let chord = |plan: &Plan| if let Gesture::Press { stroke } = &plan.gesture { Some(stroke.clone()) } else { None };
    let chords = plans.iter().filter_map(chord).collect();
    let gestures = plans.iter().map(|plan| (&plan.gesture).into()).collect();
    let begin = |options| calls::BeginAction { tab: tab.id.clone(), wake: job.wakes, gestures, chords, options };
    let page = job.read_anew(tab, FOR_VERDICT, begin, identity).await?;
    carry::follow(job, tab, &page).await;
    if let Some(state) = &options.state {
        tab.memory().check_state(state)?;
    }
    let performer =
        Performer { job, tab, run: Run { plans, is_series, options: options.clone(), staged, page, ..Run::default() } };
    if is_series {
        performer.check_refs()?;
    }
    let run = performer.run;
    carry_on(job, turn, run, form).await
}

/// Runs the steps that are left, beginning with any that has waited for the user.
pub async fn carry_on(job: &Job, turn: Turn<'_>, run: Run, form: Form) -> Result<Reply> {
    let (tab, plans, is_series, first) = (&*turn.tab, run.plans.clone(), run.is_series, Arc::clone(&run.page));
    let reports = |run: &Run| run.done.iter().map(|(report, _)| report.clone()).collect();
    if is_series {
        *lock(&job.progress) = (reports(&run), plans.len());
    }
    if run.underway.is_some() {
        let rest = plans[run.done.len() + 1..].iter().map(|plan| plan.step.clone()).collect();
        lock(&job.journal_facts).carried = Some((rest, run.options.clone()));
    }
    let mut performer = Performer { job, tab, run };
    let (mut last, mut refusal) = (None, None);
    for (at, plan) in plans.iter().enumerate().skip(performer.run.done.len()) {
        let before = Arc::clone(&performer.run.page);
        let waited = performer.run.underway.take();
        let is_new = waited.is_none();
        if is_new {
            let step = performer.locator().replayable(plan);
            let mut facts = lock(&job.journal_facts);
            facts.steps.push((step, before.url.clone(), None));
            facts.has_sent = false;
        }
        let expect_text = performer.run.options.expect_text.clone().filter(|_| at + 1 == plans.len());
        let mut settled = match performer.step(plan, expect_text.as_deref(), waited).await {
            Ok(settled) => settled,
            Err(error) if last.is_none() || !is_refusal(&error) => {
                return Err(if is_series { in_step(at, error) } else { error });
            }
            Err(error) => {
                refusal = Some(error);
                break;
            }
        };
        if is_series && !settled.awaits_user() {
            performer.review(at, plan, &before, &mut settled);
        }
        let reply = report::verdict(tab, &settled);
        let line = reply.prose();
        let Reply { verdict, evidence, new_tabs, downloads, .. } = reply;
        if let Some(step) = lock(&job.journal_facts).steps.last_mut().filter(|_| is_new) {
            step.2 = verdict;
        }
        let run = &mut performer.run;
        run.done.push((StepReport { verdict, evidence, error: None }, line));
        if is_series {
            lock(&job.progress).0 = reports(run);
        }
        run.new_tabs.extend(new_tabs);
        run.downloads.extend(downloads);
        last = Some(settled);
        if verdict != Some(Verdict::Succeeded) {
            break;
        }
    }
    let (mut run, mut settled) = (performer.run, last.ok_or_else(|| Error::internal("no step was run"))?);
    let (new_tabs, downloads) = (std::mem::take(&mut run.new_tabs), std::mem::take(&mut run.downloads));
    let mut reply = Reply { new_tabs, downloads, ..report::verdict(tab, &settled) };
    if is_series {
        reply = summarize(reply, run.done.clone(), plans.len(), refusal);
    }
    settled.unprompted.extend(&run.unprompted);
    let reply = report::conclude(job, tab, reply, Some(run.baseline.as_ref().unwrap_or(&first)), &settled, form);
    if settled.awaits_user() {
        run.done.pop();
        turn.park(settled.account.action, Paused::Steps(Box::new(run)), form);
    } else {
        turn.finish();
    }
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

/// The reply of an `act`, from the report and the verdict's line of each step that was sent.
fn summarize(reply: Reply, sent: Vec<(StepReport, Prose)>, total: usize, refusal: Option<Error>) -> Reply {
    let (mut steps, mut lines): (Vec<_>, Vec<_>) = sent.into_iter().unzip();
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
    fn check_refs(&self) -> Result<()> {
        for (at, arg) in
            self.run.plans.iter().enumerate().flat_map(|(at, plan)| plan.targets().map(move |arg| (at, arg)))
        {
            let Target::Ref(number) = arg.target else { continue };
            if self.locator().by_ref(number).map_err(|error| in_step(at, error))?.missing.is_some() {
                return Err(in_step(at, resolve::stale(number, "is gone or hidden")));
            }
        }
        Ok(())
    }

    /// `waited` is the step's input, if that has gone out already.
    pub async fn step(&mut self, plan: &Plan, expect_text: Option<&str>, waited: Option<Underway>) -> Result<Settled> {
        let mut settled = match waited {
            Some(underway) => self.settle(underway).await?,
            None => self.begin(plan, expect_text).await?,
        };
        while settled.account.may_enter() {
            settled = self.begin(plan, expect_text).await?;
        }
        if self.run.is_partial && settled.judgement.verdict == Verdict::Succeeded {
            settled.judgement.verdict = Verdict::Uncertain;
            settled.judgement.reasons.push("an option is still to be chosen, so select that".into());
        }
        Ok(settled)
    }

    async fn begin(&mut self, plan: &Plan, expect_text: Option<&str>) -> Result<Settled> {
        match self.single(plan, expect_text).await {
            Err(error) if error.code == Code::WrongTarget && plan.step.action() == Action::Select => {
                self.select_by_clicking(plan, expect_text, error).await
            }
            outcome => outcome,
        }
    }
}
