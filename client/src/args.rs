//! The command line's syntax.

use std::{ffi::OsString, path::PathBuf, time::Duration};

use bridge_protocol::{
    Ask, Close, Console, Emulate, Eval, History, Mock, Navigate, Network, Observe, Open, Pick, Read, Save, Shot,
    Styles, Table, Tools, Wait, manual::Completions,
};
use clap::{Args, Parser, Subcommand};

use crate::verbs::{Entry, InputCommand, Judging};

const EPILOGUE: &str = "\
TAB     a tab id, a name given with --as, or a host such as localhost:3000/admin
TARGET  e14 or @e14, 'button \"Save\"', '\"plain text\"', 'cell \"ROW\" \"COLUMN\"', css=SELECTOR, or X,Y in the last screenshot
Exit    0 done or succeeded, 1 refused with no input sent, 2 usage, 3 uncertain, 4 needs_human, 5 blocked";

/// Work in the user's browser: observe a page, act on its refs, read the verdict.
#[derive(Debug, Parser)]
#[command(name = "bridge-client", version, after_help = EPILOGUE)]
pub struct Cli {
    #[command(flatten)]
    pub global: Global,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Debug, Clone, Args)]
#[command(next_help_heading = "Options for every command")]
pub struct Global {
    /// Print one JSON object, errors too
    #[arg(long, global = true)]
    pub json: bool,
    /// Which browser or profile to use; embedded is the workbench
    #[arg(long, global = true, value_name = "NAME|PROFILE")]
    pub browser: Option<String>,
    /// How long to allow, with its unit (default 15s; 2m for the user, a file, or all of a table)
    #[arg(long, global = true, value_name = "15s", value_parser = duration)]
    pub timeout: Option<Duration>,
    /// Use this socket, as when it is forwarded from another machine
    #[arg(long, global = true, value_name = "PATH")]
    pub socket: Option<PathBuf>,
    /// This agent's name (default: BRIDGE_AGENT, else "default")
    #[arg(long, global = true, value_name = "NAME")]
    pub agent: Option<String>,
}

fn duration(text: &str) -> Result<Duration, String> {
    humantime::parse_duration(text)
        .ok()
        .filter(|duration| !duration.is_zero())
        .ok_or("give a time with its unit, such as 15s or 500ms".into())
}

#[derive(Debug, Subcommand)]
pub enum Command {
    #[command(flatten)]
    Request(Box<Operation>),
    /// List past commands; --agent NAME keeps to one agent's
    History {
        #[command(flatten)]
        filter: History,
        /// Write them as a script for batch; - is standard output
        #[arg(long, value_name = "FILE")]
        batch: Option<PathBuf>,
    },
    /// Run a script of commands, stopping at the first that does not succeed
    Batch {
        /// Default: standard input
        file: Option<PathBuf>,
        /// Give a line for each action, and at the end what changed in all
        #[arg(long, short)]
        quiet: bool,
    },
    /// Serve the Model Context Protocol on standard input and output
    Mcp {
        /// Let the model enter this environment variable by name, on this site only, without seeing it (repeatable)
        #[arg(long = "secret", value_name = "NAME=SITE")]
        secrets: Vec<String>,
    },
    /// Print a short manual for agents
    Guide {
        /// Install it as a skill instead, in this folder (default: where agents look for the user's skills)
        #[arg(long, value_name = "DIR")]
        install: Option<Option<PathBuf>>,
    },
    /// Let agents on another machine or in a container use this browser
    Relay {
        /// What starts "bridge-client relay" there, such as: ssh server bridge-client relay
        #[arg(last = true)]
        command: Vec<OsString>,
    },
    /// Print shell completions
    Completions(Completions),
    #[command(hide = true)]
    Schema,
}

// The commands that are one request to a browser.
#[derive(Debug, Subcommand)]
pub enum Operation {
    /// List the connected browser profiles
    Browsers,
    /// List the granted tabs
    Tabs,
    /// Open an address in a new tab, and show the page
    Open {
        #[command(flatten)]
        open: Open,
        #[command(flatten)]
        judging: Judging,
    },
    /// Load an address, or go back, forward or reload
    #[command(visible_alias = "nav")]
    Navigate {
        #[command(flatten)]
        navigate: Navigate,
        #[command(flatten)]
        judging: Judging,
    },
    /// Bring a tab to the front
    Activate { tab: String },
    /// Close a tab
    Close(Close),
    /// Hand a tab back to the user and other agents
    Release { tab: String },
    /// Show a page as an accessibility tree with refs
    #[command(visible_alias = "snap")]
    Observe {
        #[command(flatten)]
        observe: Observe,
        /// Also save a screenshot
        #[arg(long, value_name = "FILE")]
        image: Option<PathBuf>,
        /// Draw the refs on that screenshot
        #[arg(long, requires = "image")]
        marks: bool,
        /// That screenshot's longest edge (default 1280)
        #[arg(long, value_name = "PX", requires = "image")]
        max: Option<u32>,
    },
    /// Show a page's text as Markdown, or a PDF's by pages
    Read(Read),
    /// Give a table, a grid or a list of like rows as CSV
    Table {
        #[command(flatten)]
        table: Table,
        /// Write it to this file, and print only a summary
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Save the tab's file, the file behind a link or an image, or a download
    Save {
        tab: String,
        file: PathBuf,
        #[command(flatten)]
        save: Save,
        /// Overwrite the file
        #[arg(long)]
        force: bool,
    },
    /// Save a screenshot as .png or .jpg, or print the page as .pdf
    Shot {
        tab: String,
        file: PathBuf,
        #[command(flatten)]
        shot: Shot,
    },
    #[command(flatten)]
    Input(InputCommand),
    /// Run up to 20 steps in one call, stopping at the first that does not succeed
    #[command(mut_arg("state", |state| state.required(true)))]
    Act {
        tab: String,
        /// [{"action":"fill","ref":"e2","text":"tea"},{"action":"click","ref":"e5"}], or - for standard input. Any verb from click to call is an action, with text, key or options. So are setText, typeText, and press without a key
        #[arg(value_name = "JSON")]
        steps: String,
        #[command(flatten)]
        judging: Judging,
    },
    /// Wait for a target, a text, an address or the user
    Wait(Wait),
    /// Ask the user for access to a site
    Request(Ask),
    /// Show a page's console messages; keeps the debugger until release
    Console(Console),
    /// Show a page's requests from now on; keeps the debugger until release
    Network(Network),
    /// Run JavaScript in a page, and show its value
    Eval(Eval),
    /// Emulate a viewport, a device, a colour scheme or being offline, until release
    Emulate(Emulate),
    /// Answer or fail the requests that match, until release; or list the mocks
    Mock(Mock),
    /// Show an element's box and computed styles, and whether it overflows or is covered
    Styles(Styles),
    /// Have the user point at an element
    Pick(Pick),
    /// List the tools that a page offers through WebMCP
    Tools(Tools),
}

impl Operation {
    pub fn text_source(&self) -> Option<&Entry> {
        if let Self::Input(command) = self { command.entry() } else { None }
    }

    pub fn reads_stdin(&self) -> bool {
        self.text_source().is_some_and(|entry| entry.stdin) || matches!(self, Self::Act { steps, .. } if steps == "-")
    }
}
