//! Running as the host, with what the server needs to know about this installation.

use std::{env, process::ExitCode};

use bridge_protocol::home::{self, Home};

use super::{
    extension,
    record::{Record, this_program},
    registry,
};
use crate::server::{self, Installation};

/// Chromium passes the extension's origin; Firefox the manifest's path and the add-on's id.
pub fn was_started_by_a_browser() -> bool {
    let args: Vec<_> = env::args_os().skip(1).map(|arg| arg.to_string_lossy().into_owned()).collect();
    match &args[..] {
        [origin, ..] if origin.starts_with("chrome-extension://") => true,
        [manifest, id] => manifest.ends_with(".json") && id == extension::FIREFOX_ID,
        _ => false,
    }
}

pub fn run() -> ExitCode {
    let recorded = registry::get(registry::HOME_KEY).filter(|_| env::var_os(home::VARIABLE).is_none());
    let home = recorded.map_or_else(Home::locate, |path| Ok(Home::at(path)));
    server::serve(Installation { home, build: extension::build_id(), refresh_extension })
}

/// Only the program that made the installation rewrites it.
fn refresh_extension(home: &Home) -> bool {
    let record = Record::load(home).ok().flatten();
    let record = record.filter(|record| this_program().is_ok_and(|program| program == record.program));
    record.is_some_and(|record| record.refresh(home).is_ok())
}
