//! What every layer uses.

use std::sync::{Mutex, MutexGuard, PoisonError};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Ignores poisoning: a request that panicked must not take the others down with it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
