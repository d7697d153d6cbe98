//! Actions: check the target, send the input once, and settle. `act` does that for each of its steps.

use std::{collections::HashSet, sync::Arc, time::Duration};

use bridge_protocol::{
    Action, Code, DialogAnswer, Error, Options, Reply, Result, Step, StepReport, Verdict, limits, target::Target,
    text::excerpt,
};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::json;
use tokio::time::{Instant, sleep};

use super::{
    job::{Job, Wanted},
    locate::{Located, Locator},
    memory::Tab,
    report,
    settle::{Scene, Settled},
};
use crate::{
    act::{
        input::{Aim, FileName, Input, Plan},
        pulse::Pulse,
        readback::{self, Contents, Expected},
        verdict::{Deed, Judgement, Outcome},
    },
    lock,
    page::{Page, filter::fold, refs::Anchor, resolve, tree},
    relay::link::Fault,
};

/// How long a cover, such as a fading backdrop, is given to go.
const COVER_PATIENCE: Duration = Duration::from_millis(700);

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

#[derive(Default, Deserialize)]
#[serde(default)]
struct Prepared {
    scrolled: bool,
    before: Option<Contents>,
    /// The text of pasted HTML.
    plain: Option<String>,
    canvas: bool,
}

/// An input whose target has passed every check.
struct Aimed {
    located: Located,
    input: Input,
    deed: Deed,
    is_already_so: bool,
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

    /// A list that the page draws itself is used as a person would: open it, then click the option.
    async fn select_by_clicking(&mut self, plan: &Plan, expect_text: Option<&str>, refusal: Error) -> Result<Settled> {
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
            let page = Arc::clone(&self.page);
            let scope = page
                .get(list.node.key)
                .filter(|node| node.role == "listbox")
                .map_or(&page.nodes, |node| &node.children);
            let is_option = |node: &&tree::Node| {
                node.is_control()
                    && (node.role == "option" || node.role.starts_with("menuitem"))
                    && !known.contains(&node.key)
            };
            let options: Vec<_> = tree::descend(scope).filter(is_option).collect();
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

    async fn locate(&self, plan: &Plan) -> Result<Located> {
        let locator = self.locator();
        let located = match (&plan.aim, &plan.within) {
            (Some(aim), within) => locator.find(aim, within.as_ref(), plan.nth).await?,
            (None, Some(pane)) if plan.action == Action::Scroll => locator.find(pane, None, plan.nth).await?,
            (None, _) if plan.action == Action::Scroll => {
                let key = tree::Key { doc: self.page.doc, id: 0 };
                Located {
                    anchor: Anchor::Node(key),
                    node: tree::Node::default(),
                    mention: "the page".into(),
                    point: None,
                    missing: None,
                }
            }
            (None, _) => locator.focus().await?,
        };
        if matches!(located.anchor, Anchor::Rest(..)) && plan.action != Action::Scroll {
            return Err(Error::new(
                Code::WrongTarget,
                "that ref stands for a cut, not for an element",
                "open it with observe --in",
            ));
        }
        Ok(located)
    }

    /// Resolves and checks the target, reading again whenever the page may have moved on.
    async fn aim(&mut self, plan: &Plan) -> Result<Aimed> {
        let give_up = Instant::now() + COVER_PATIENCE;
        let mut scrolls = 0;
        loop {
            let located = self.locate(plan).await?;
            let key = located.anchor.key();
            let mut input =
                Input { id: Some(key.id).filter(|&id| id != 0), point: located.point, ..plan.input.clone() };
            input.files = plan.files.iter().map(|name| self.file_name(name)).collect();
            let destination = match &plan.destination {
                Some(aim) => Some(self.drag_end(aim, &located, &mut input).await?),
                None => None,
            };
            let light = Input { strokes: Vec::new(), ..input.clone() };
            match self
                .job
                .call::<Prepared>("prepare", json!({ "tab": self.tab.id, "doc": key.doc, "input": light }))
                .await
            {
                Err(fault) if fault.error.code == Code::Covered && Instant::now() < give_up && self.job.has_time() => {
                    sleep(Duration::from_millis(60)).await
                }
                Err(fault) => return Err(self.locator().explain(fault, &located.mention, key.doc)),
                Ok(_) if located.missing.is_some() => {
                    return Err(resolve::stale(located.missing.unwrap_or_default(), "is no longer shown"));
                }
                Ok(prepared) if prepared.scrolled && scrolls < 2 => scrolls += 1,
                Ok(prepared) => {
                    let is_named = plan.aim.is_some() || plan.within.is_some();
                    let description = plan.describe(is_named.then_some(&located.mention), destination.as_deref());
                    let navigates =
                        plan.action == Action::Press && input.strokes.iter().all(|stroke| stroke.navigates());
                    let deed = Deed {
                        action: Some(plan.action),
                        description,
                        navigates,
                        trusted: input.trusted,
                        on_canvas: prepared.canvas,
                        field: located.node.is_field().then(|| located.node.clone()),
                        ..Deed::default()
                    };
                    return expect(plan, Aimed { located, input, deed, is_already_so: false }, prepared);
                }
            }
            self.reread().await?;
        }
    }

    fn file_name(&self, staged: &str) -> FileName {
        let mime = self.staged.get(staged).map(|file| file.mime.clone()).unwrap_or_default();
        FileName { name: staged.rsplit(['/', '\\']).next().unwrap_or(staged).into(), mime }
    }

    async fn drag_end(&self, aim: &Aim, start: &Located, input: &mut Input) -> Result<String> {
        let end = self.locator().find(aim, None, None).await?;
        if let Some(number) = end.missing {
            return Err(resolve::stale(number, "is gone or hidden"));
        }
        match (end.anchor.key(), start.point, end.point) {
            (key, ..) if key.doc != start.anchor.key().doc => {
                return Err(Error::new(
                    Code::Unsupported,
                    "a drag cannot leave its frame",
                    "use --trusted with --by DX,DY",
                ));
            }
            (_, Some(from), Some(to)) => input.by = Some([(to.x - from.x) as i32, (to.y - from.y) as i32]),
            (_, None, Some(_)) => return Err(Error::usage("a drag to X,Y must start at X,Y too")),
            (key, _, None) => input.to = Some(key.id),
        }
        Ok(end.mention)
    }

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

    async fn single(&mut self, plan: &Plan, expect_text: Option<&str>) -> Result<Settled> {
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
            let moves = if matches!(plan.action, Action::Hover | Action::Drag) { 3 } else { 0 };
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

    async fn leave_as_it_is(&mut self, doc: u64, input: Input, deed: Deed) -> Result<Settled> {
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

/// Works out what the target should hold afterwards, and whether it does already.
fn expect(plan: &Plan, mut aimed: Aimed, Prepared { before, plain, .. }: Prepared) -> Result<Aimed> {
    let Aimed { input, deed, located, .. } = &mut aimed;
    let before = before.unwrap_or_default();
    deed.expected = match plan.action {
        Action::Fill => Expected::Value(input.text.clone()),
        Action::Type | Action::Paste => {
            Expected::Addition { text: plain.unwrap_or(input.text.clone()), to: before.value.clone() }
        }
        Action::Uncheck if before.radio && before.checked == Some(true) => {
            return Err(Error::new(
                Code::WrongTarget,
                format!("{} cannot be unchecked", located.mention),
                "check another of its group",
            ));
        }
        Action::Check | Action::Uncheck => Expected::Checked(plan.action == Action::Check),
        Action::Select if plan.options.len() > 1 && !before.multiple => {
            return Err(Error::new(Code::BadValue, format!("{} takes one option only", located.mention), "name one"));
        }
        Action::Select => {
            let picks = plan
                .options
                .iter()
                .map(|wanted| readback::pick(&before.options, wanted))
                .collect::<Result<Vec<_>>>()?;
            input.picks = picks.iter().map(|&at| (at, before.options[at].value.clone())).collect();
            Expected::Selected(picks)
        }
        _ => Expected::Nothing,
    };
    aimed.is_already_so = match &aimed.deed.expected {
        Expected::Value(text) => before.value.as_ref() == Some(text),
        expected @ (Expected::Checked(_) | Expected::Selected(_)) => expected.is_met_by(&before) == Some(true),
        _ => false,
    };
    Ok(aimed)
}
