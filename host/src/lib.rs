//! The `bridge` program. It is a library only so that fuzzers and the generator can reach its parts; none is an API.
#![doc(hidden)]

pub mod action;
pub mod link;
mod ops;
pub mod page;
mod pdf;
mod server;
mod setup;
mod support;

use std::process::ExitCode;

pub fn run() -> ExitCode {
    // Browsers pass arguments of their own, which clap must not see.
    if setup::host::was_started_by_a_browser() { setup::host::run() } else { setup::cli::run() }
}
