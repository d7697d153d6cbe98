//! `batch`: every line is checked, then each is run until one does not succeed.

use std::{
    io::{self, Write},
    path::Path,
    time::{Duration, Instant},
};

use bridge_protocol::{Code, Error, Reply, Request, Result, TextKind, Verdict, Wait, limits, target::Target, text};
use serde_json::{Value, json};

use crate::{
    args::{Command, Global},
    expectation::Expectation,
    files, output,
    quiet::{self, Unshown},
    script,
    session::{self, Session},
    task::Task,
    usage,
};

struct ScriptLine {
    number: usize,
    global: Global,
    task: Task,
}

fn check(words: &[String], json: bool) -> Result<(Global, Task)> {
    let cli = usage::parse(words)?.map_err(|_| Error::usage("that is not a command"))?;
    let Command::Request(command) = cli.command else { return Err(Error::usage("a script cannot run that command")) };
    if command.reads_stdin() {
        return Err(Error::new(
            Code::Usage,
            "a script cannot read standard input",
            "write ${NAME} to take a text from the environment",
        ));
    }
    let is_literal = command.text_source().is_some_and(|entry| entry.from_env.is_some());
    let mut task = Task::new(*command, json)?;
    if let (Request::Input { step, .. }, true) = (&mut task.request, is_literal) {
        step.texts_of(TextKind::Entered).for_each(|text| *text = script::literal(text));
    }
    task.request = script::expand(&task.request, &|name| std::env::var(name).ok())?;
    for step in task.request.clone().steps_mut() {
        step.texts_of(TextKind::Target).try_for_each(|target| target.parse::<Target>().map(drop))?;
        step.texts_of(TextKind::File).try_for_each(|file| files::check(Path::new(file)).map(drop))?;
    }
    Ok((cli.global, task))
}

fn load(file: Option<&Path>, json: bool) -> Result<Vec<ScriptLine>> {
    let source = match file.filter(|file| *file != Path::new("-")) {
        Some(file) => text::decode(&files::read(file)?, "the script")?,
        None => files::read_stdin(limits::REQUEST_LINE)?,
    };
    let line = |(number, words): (usize, Vec<String>)| {
        check(&words, json)
            .map(|(global, task)| ScriptLine { number, global, task })
            .map_err(|error| script::at_line(number, error))
    };
    script::split(&source)?.into_iter().map(line).collect()
}

/// These refusals sent no input, and a page that is still drawing itself outgrows them.
async fn run_patiently(session: &mut Session, task: &Task) -> Result<Reply> {
    let give_up = Instant::now() + session.timeout.unwrap_or(limits::TIMEOUT);
    loop {
        match session.run_until_interrupted(task).await {
            Err(error)
                if matches!(
                    error.code,
                    Code::NotFound
                        | Code::NoSuchTab
                        | Code::NotVisible
                        | Code::Covered
                        | Code::Disabled
                        | Code::NoSuchOption
                ) && Instant::now() < give_up =>
            {
                tokio::select! {
                    () = tokio::time::sleep(Duration::from_millis(100)) => {}
                    error = session.interruption() => return Err(error),
                }
            }
            outcome => return outcome,
        }
    }
}

/// A line that waits for the user's approval is carried on once they have answered, unless it expects to wait.
async fn run_line(session: &mut Session, task: &Task) -> Result<Reply> {
    let reply = run_patiently(session, task).await?;
    let Some(tab) =
        reply.tab.clone().filter(|_| reply.awaits_approval && task.expectation.verdict != Some(Verdict::NeedsHuman))
    else {
        return Ok(reply);
    };
    let _ = writeln!(io::stderr(), "waiting for the user's approval in the browser; the toolbar's ? leads to it");
    // The line's own timeout is for the page, not for the user.
    session.timeout = None;
    let wait = Request::Wait(Wait { tab, human: true, ..Wait::default() }).into();
    loop {
        match session.run_until_interrupted(&wait).await {
            Ok(reply) if reply.awaits_approval => {}
            Ok(reply) => return Ok(reply),
            Err(error) => return Ok(Reply::cut_short(reply.tab.as_deref(), error)),
        }
    }
}

fn with_changes(mut summary: Value, changes: Vec<Reply>) -> Value {
    if !changes.is_empty() {
        summary["changes"] = json!(changes);
    }
    summary
}

pub async fn run(session: &mut Session, global: &Global, file: Option<&Path>, is_quiet: bool) -> Result<u8> {
    let lines = load(file, global.json)?;
    let (mut unshown, mut changes) = (Unshown::default(), Vec::new());
    let (total, mut replies) = (lines.len(), Vec::new());
    for (done, ScriptLine { number, global: options, mut task }) in lines.into_iter().enumerate() {
        // A look after the release would take the tab again.
        if let Request::Release { tab } = &task.request {
            changes.extend(unshown.take(tab).show(session, global).await);
        }
        session::show_progress(&format!("[{}/{total}] line {number}", done + 1));
        session.adopt(&options, global);
        let is_silenced = is_quiet && quiet::silence(&mut task.request, global.json);
        let mut outcome = run_line(session, &task).await;
        if is_silenced {
            unshown.note(&outcome, &task.request, &options);
        }
        match (&mut outcome, &task.request) {
            (Ok(reply), request) if is_silenced && !global.json => quiet::shorten(reply, request),
            (Err(error), _) if is_silenced => quiet::redirect(error),
            // A script that ends with a look of its own has said what it wants to see.
            (Ok(reply), Request::Observe(_) | Request::Read(_) | Request::Table(_) | Request::Release { .. }) => {
                unshown.forget(reply);
                if is_quiet && !global.json {
                    quiet::drop_ids(reply);
                }
            }
            _ => {}
        }
        session::show_progress("");
        let outcome = outcome.map_err(|error| script::at_line(number, error));
        let code = if global.json {
            output::exit_code(&outcome, task.expectation)
        } else {
            output::finish(&outcome, false, task.expectation)
        };
        let (verdict, error) = match &outcome {
            Ok(reply) => (reply.verdict, reply.error.clone()),
            Err(error) => (session::has_written().then_some(Verdict::Uncertain), Some(error.clone())),
        };
        let (reason, is_refused) = (task.expectation.why_unmet(&outcome), outcome.is_err());
        replies.extend(outcome.ok().filter(|_| global.json));
        if code != 0 {
            let summary = json!({ "verdict": verdict, "error": error, "line": number, "reason": reason, "done": done, "total": total, "steps": replies });
            changes.extend(unshown.show(session, global).await);
            let summary = with_changes(summary, changes);
            let _ = if global.json {
                writeln!(io::stdout(), "{summary}")
            } else if is_quiet && task.expectation.verdict.is_none() {
                // The steps' own lines say the rest, and a refusal its line too.
                if is_refused { Ok(()) } else { writeln!(io::stderr(), "stopped at line {number}") }
            } else {
                writeln!(io::stderr(), "stopped at line {number}: {done} of {total} steps were done\nwhy: {reason}")
            };
            return Ok(code);
        }
    }
    changes.extend(unshown.show(session, global).await);
    let summary = if global.json {
        with_changes(json!({ "verdict": Verdict::Succeeded, "done": total, "total": total, "steps": replies }), changes)
            .to_string()
    } else if is_quiet {
        return Ok(0);
    } else {
        format!("succeeded: {total} of {total} steps done")
    };
    Ok(output::finish(&Ok(Reply::saying(summary)), false, Expectation::default()))
}
