//! The person's commands.

mod browsers;
pub mod cli;
pub mod extension;
mod install;
mod launch;
mod registry;

/// Prints a line. A closed stdout is no reason to stop.
macro_rules! say {
    ($($format:tt)*) => {{
        use std::io::Write;
        let _ = writeln!(std::io::stdout(), $($format)*);
    }};
}
use say;
