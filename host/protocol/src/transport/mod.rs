//! The per-user endpoint: a Unix socket or a named pipe, with the peer's user checked at both ends.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;
