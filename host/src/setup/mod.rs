//! The person's commands.

mod browsers;
pub mod cli;
mod doctor;
mod extension;
pub mod host;
mod install;
mod launch;
mod oversee;
mod registry;
mod uninstall;
mod wizard;

/// Prints a line. A closed stdout is no reason to stop.
macro_rules! say {
    ($($format:tt)*) => {{
        use std::io::Write;
        let _ = writeln!(std::io::stdout(), $($format)*);
    }};
}
use say;
