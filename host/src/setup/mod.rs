//! The person's commands.

mod browsers;
pub mod cli;
mod doctor;
pub mod extension;
pub mod install;
mod launch;
mod oversee;
pub mod registry;
mod wizard;

/// Prints a line. A closed stdout is no reason to stop.
macro_rules! say {
    ($($format:tt)*) => {{
        use std::io::Write;
        let _ = writeln!(std::io::stdout(), $($format)*);
    }};
}
use say;
