//! The `bridge` program. It is a library only so that fuzzers can reach its parts; none is an API.
#![doc(hidden)]

pub mod act;
mod ops;
pub mod page;
pub mod relay;
mod setup;

use std::{
    process::ExitCode,
    sync::{Mutex, MutexGuard, PoisonError},
};

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn run() -> ExitCode {
    // Browsers pass arguments of their own, which clap must not see.
    if relay::was_started_by_a_browser() { relay::serve() } else { setup::cli::run() }
}

/// A request that panicked must not take the others down with it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
