//! Whether the word `bridge` starts this program. On Linux, iproute2 has a `bridge` too.

use std::env::{self, consts::EXE_SUFFIX};

/// What `bridge` starts instead, and what to type. Any copy of ours has the client beside it.
pub fn shadowed() -> Option<(String, String)> {
    let (found, this) = (which::which("bridge").ok()?, env::current_exe().ok()?);
    let real = found.canonicalize().ok()?;
    if real == this.canonicalize().ok()? || real.with_file_name(format!("bridge-client{EXE_SUFFIX}")).is_file() {
        return None;
    }
    let instead = which::which("browser-bridge").map_or(this.display().to_string(), |_| "browser-bridge".into());
    Some((
        format!("on your PATH, bridge is another program, {}", found.display()),
        format!("type {instead} wherever you are told to type bridge"),
    ))
}
