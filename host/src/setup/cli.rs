//! The command line of `bridge`.

use std::{path::PathBuf, process::ExitCode, time::Duration};

use bridge_protocol::{Error, Request, Result, discovery::Dialer, home::Home, manual::Completions};
use clap::{Args, CommandFactory, Parser, Subcommand};

use super::{browsers::Family, doctor, extension, install, launch, oversee, uninstall, wizard};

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
    /// Stop all agents, and remove what install wrote
    Uninstall(uninstall::Options),
    /// Start a separate browser with the extension loaded, until Ctrl-C
    Launch(launch::Options),
    /// Install, load the extension, and register with your agents
    Setup {
        #[command(flatten)]
        options: install::Options,
        /// How long to wait for the extension
        #[arg(long, default_value = "10m", value_parser = humantime::parse_duration)]
        timeout: Duration,
    },
    /// Check each link to the browser, and name the fix for a broken one
    Doctor {
        /// Mend what bridge itself wrote, and wait for the browser to connect again
        #[arg(long)]
        fix: bool,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Show settings, set a preference, or tighten a safety setting
    Config {
        #[command(flatten)]
        options: oversee::ConfigOptions,
        #[command(flatten)]
        which: Which,
    },
    /// List what is granted and denied
    Grants(Which),
    /// Take back every grant for a site
    Revoke {
        site: String,
        #[command(flatten)]
        which: Which,
    },
    /// Stop all agents, until you resume them in the browser
    Stop(Which),
    /// Follow what agents do
    Watch,
    /// Print shell completions
    Completions(Completions),
    /// Write the extension as a store takes it
    #[command(hide = true)]
    StoreBuild { family: Family, folder: PathBuf },
    /// Parse the PDF on standard input for the host, from this page on
    #[command(hide = true)]
    PdfText { first: u32 },
}

#[derive(Args)]
struct Which {
    /// Only this browser or profile
    #[arg(long, value_name = "NAME|PROFILE")]
    browser: Option<String>,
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
    let dialer = |Which { browser }| Dialer::for_user(&home, browser);
    match command {
        Command::Install(options) => install::install(&home, &options)?,
        Command::Setup { options, timeout } => wizard::setup(&home, &options, timeout).await?,
        Command::Doctor { fix, json } => return Ok(ExitCode::from(u8::from(!doctor::doctor(&home, fix, json).await?))),
        Command::Config { options, which } => oversee::config(&dialer(which), options).await?,
        Command::Grants(which) => oversee::grants(&dialer(which)).await?,
        Command::Revoke { site, which } => oversee::tell_all(&dialer(which), &Request::Revoke { site }).await?,
        Command::Stop(which) => oversee::tell_all(&dialer(which), &Request::Stop {}).await?,
        Command::Watch => oversee::watch(&dialer(Which { browser: None })).await?,
        Command::Completions(completions) => completions.write(Cli::command())?,
        Command::StoreBuild { family, folder } => extension::write_store_build(&folder, family)?,
        Command::PdfText { first } => crate::pdf::parse(first),
        Command::Uninstall(options) => uninstall::uninstall(&home, &options).await?,
        Command::Launch(options) => launch::launch(&home, &options).await?,
    }
    Ok(ExitCode::SUCCESS)
}
