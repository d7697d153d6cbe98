//! `bridge-client`: the command line, batch scripts and MCP, as three fronts over the same requests.

mod args;
mod batch;
mod destination;
mod expectation;
mod export;
mod files;
mod guide;
mod history;
mod lifelines;
mod listings;
mod mcp;
mod output;
mod quiet;
mod relay;
mod script;
mod secrets;
mod session;
mod shells;
mod task;
mod usage;
mod verbs;

use std::process::ExitCode;

use bridge_protocol::{Error, History, Reply, Request, Result};
use clap::CommandFactory;

use self::{
    args::{Cli, Command},
    expectation::Expectation,
    session::Session,
    task::Task,
};

fn main() -> ExitCode {
    let words: Vec<_> = std::env::args_os().skip(1).map(|word| word.into_string()).collect();
    let json = words.iter().flatten().take_while(|word| *word != "--").any(|word| word == "--json");
    let words = words
        .into_iter()
        .collect::<std::result::Result<Vec<_>, _>>()
        .map_err(|_| Error::usage("an argument is not UTF-8"));
    let outcome =
        words.and_then(|words| shells::reject_rewritten(&words).and_then(|()| usage::parse(&words))).and_then(|cli| {
            let runtime =
                tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Error::internal)?;
            let outcome = runtime.block_on(run(cli.unwrap_or_else(|help| help.exit())));
            // A read of stdin cannot be cancelled.
            runtime.shutdown_background();
            outcome
        });
    ExitCode::from(outcome.unwrap_or_else(|error| output::finish(&Err(error), json, Expectation::default())))
}

async fn run(Cli { global, command }: Cli) -> Result<u8> {
    let outcome = match command {
        Command::Request(command) => {
            let task = Task::new(*command, global.json)?;
            return Ok(output::finish(
                &Session::new(&global)?.run_until_interrupted(&task).await,
                global.json,
                task.expectation,
            ));
        }
        Command::Batch { file, quiet } => {
            return batch::run(&mut Session::new(&global)?, &global, file.as_deref(), quiet).await;
        }
        Command::Mcp { secrets } => return mcp::serve(global, &secrets).await.map(|()| 0),
        Command::Completions(completions) => return completions.write(Cli::command()).map(|()| 0),
        Command::History { filter, batch } => {
            history::run(
                &mut Session::new(&global)?,
                History { agent: global.agent.clone(), ..filter },
                batch.as_deref(),
            )
            .await
        }
        Command::Guide { install: None } => Ok(Reply::saying(guide::TEXT.trim_end())),
        Command::Guide { install: Some(folder) } => guide::install(folder),
        Command::Relay { command } => return relay::run(Session::new(&global)?, &command).await.map(|()| 0),
        Command::Schema => {
            let mut generator = schemars::SchemaGenerator::default();
            let parts = [generator.subschema_for::<Request>(), generator.subschema_for::<Reply>()];
            let schema = serde_json::json!({ "$schema": "https://json-schema.org/draft/2020-12/schema", "anyOf": parts, "$defs": generator.definitions() });
            Ok(Reply::saying(format!("{schema:#}")))
        }
    };
    Ok(output::finish(&outcome, global.json, Expectation::default()))
}
