//! The command line of `bridge`.

use std::process::ExitCode;

use bridge_protocol::{Error, Result, home::Home};
use clap::{Parser, Subcommand};

use super::{install, launch};

/// Set up and oversee Browser Bridge. Agents use bridge-client.
#[derive(Parser)]
#[command(name = "bridge", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Register with your browsers and unpack the extension
    Install(install::Options),
    /// Remove what install wrote
    Uninstall,
    /// Start a separate browser with the extension loaded, until Ctrl-C
    Launch(launch::Options),
}

pub fn run() -> ExitCode {
    let command = Cli::parse().command;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Error::internal);
    runtime.and_then(|runtime| runtime.block_on(perform(command))).unwrap_or_else(|error| {
        eprintln!("{}", error.report());
        ExitCode::from(error.exit_code())
    })
}

async fn perform(command: Command) -> Result<ExitCode> {
    let home = Home::locate()?;
    match command {
        Command::Install(options) => install::install(&home, &options)?,
        Command::Uninstall => install::uninstall(&home)?,
        Command::Launch(options) => launch::launch(&home, &options).await?,
    }
    Ok(ExitCode::SUCCESS)
}
