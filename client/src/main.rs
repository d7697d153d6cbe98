//! `bridge-client`: the command line through which agents work in the browser.

mod args;
mod files;
mod output;
mod session;
mod task;
mod usage;

use std::process::ExitCode;

use bridge_protocol::{Code, Error, Reply, Result};

use self::{args::Cli, session::Session, task::Task};

fn main() -> ExitCode {
    let words: Vec<_> = std::env::args_os().skip(1).map(|word| word.into_string()).collect();
    let json = words.iter().flatten().take_while(|word| *word != "--").any(|word| word == "--json");
    let words = words
        .into_iter()
        .collect::<std::result::Result<Vec<_>, _>>()
        .map_err(|_| Error::usage("an argument is not UTF-8"));
    let outcome = words.and_then(|words| usage::parse(&words)).and_then(|cli| {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Error::internal)?;
        runtime.block_on(run(cli.unwrap_or_else(|help| help.exit())))
    });
    ExitCode::from(outcome.unwrap_or_else(|error| output::finish(&Err(error), json, None)))
}

async fn run(Cli { global, command }: Cli) -> Result<u8> {
    let mut session = Session::new(&global)?;
    let task = Task::new(command, global.json)?;
    Ok(output::finish(&interruptible(&mut session, &task).await, global.json, task.expect_verdict))
}

/// Ctrl-C hangs up, which makes the host cancel the request.
async fn interruptible(session: &mut Session, task: &Task) -> Result<Reply> {
    tokio::select! {
        biased;
        () = interruption() => {
            let error = Error::new(Code::Cancelled, "interrupted", "observe the tab");
            if session::has_written() { Ok(Reply::cut_short(task.request.tab(), error)) } else { Err(error) }
        }
        outcome = session.run(task) => outcome,
    }
}

async fn interruption() {
    #[cfg(unix)]
    if let Ok(mut terminate) = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate()) {
        return tokio::select! {
            _ = tokio::signal::ctrl_c() => {}
            _ = terminate.recv() => {}
        };
    }
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}
