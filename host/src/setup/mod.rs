//! The person's commands.

mod agents;
mod browsers;
pub mod cli;
mod doctor;
mod extension;
pub mod host;
mod install;
mod launch;
mod name;
mod oversee;
mod policy;
mod record;
mod registry;
mod system;
mod uninstall;
mod wizard;

use std::io::{self, IsTerminal, Write};

/// Prints a line. A closed stdout is no reason to stop.
macro_rules! say {
    ($($format:tt)*) => {{
        use std::io::Write;
        let _ = writeln!(std::io::stdout(), $($format)*);
    }};
}
use say;

fn is_interactive() -> bool {
    io::stdin().is_terminal()
}

/// The line that the user types, in lower case. `None` without a terminal, or at the end of its input.
fn ask(prompt: &str) -> Option<String> {
    is_interactive().then(|| write!(io::stderr(), "{prompt} "))?.ok()?;
    Some(io::stdin().lines().next()?.ok()?.trim().to_lowercase())
}
