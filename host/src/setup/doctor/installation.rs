//! The checks of what all browsers share.

use std::{
    fs,
    path::{Path, PathBuf},
};

use bridge_protocol::{
    config::Config,
    discovery::{self, Descriptor},
    home::Home,
    journal,
};

use super::finding::{MEND, Outcome, broken, explained};
use crate::setup::{
    record::{Layout, Record, is_current},
    registry,
};

pub fn private_folders(home: &Home) -> impl Iterator<Item = PathBuf> {
    [home.root().to_owned(), home.run(), home.join(journal::FOLDER), home.join("logs")]
        .into_iter()
        .filter(|folder| folder.is_dir())
}

pub fn check_home(home: &Home) -> Outcome {
    discovery::check_room(home).map_err(explained)?;
    for folder in private_folders(home) {
        if let Err(cause) = fs::read_dir(&folder) {
            return broken(
                format!("cannot enter {}: {cause}", folder.display()),
                "run as the browser's user, and let any sandbox reach this folder",
            );
        }
        #[cfg(unix)]
        if fs::metadata(&folder)
            .is_ok_and(|meta| std::os::unix::fs::PermissionsExt::mode(&meta.permissions()) & 0o077 != 0)
        {
            return broken(format!("other users can reach {}", folder.display()), MEND);
        }
    }
    Ok(home.root().display().to_string())
}

pub fn check_config(home: &Home, hosts: &[Descriptor]) -> Outcome {
    match Config::load(home).map_err(explained)?.default_browser {
        Some(choice) if !hosts.is_empty() && !hosts.iter().any(|host| host.answers_to(&choice)) => broken(
            format!("the default browser {choice:?} is not connected"),
            "start it, or: bridge config default-browser none",
        ),
        choice => Ok(choice.map_or("no default browser".into(), |choice| format!("the default browser is {choice}"))),
    }
}

pub fn check_file(path: &Path, contents: &[u8]) -> Outcome {
    if is_current(path, contents) {
        return Ok(path.display().to_string());
    }
    broken(format!("{} is {}", path.display(), if path.exists() { "not what install wrote" } else { "missing" }), MEND)
}

pub fn check_key(key: &str, value: &str) -> Outcome {
    match registry::get(key) {
        Some(found) if found == value => Ok(found),
        _ => broken(format!(r"HKCU\{key} is missing or leads elsewhere"), MEND),
    }
}

/// What every manifest leads to.
pub fn check_program(record: &Record, layout: &Layout) -> Outcome {
    if !record.program.is_file() {
        return broken(format!("browsers are told to start {}, which has moved", record.program.display()), MEND);
    }
    if let Some((path, script)) = &layout.launcher {
        check_file(path, script)?;
        if which::which(path).is_err() {
            return broken(format!("{} cannot be run", path.display()), MEND);
        }
    }
    if let Some(home) = &layout.home_key {
        check_key(registry::HOME_KEY, home)?;
    }
    Ok(record.program.display().to_string())
}

pub fn check_extension_files(layout: &Layout) -> Outcome {
    match layout.extensions.values().flatten().find(|(path, contents)| !is_current(path, contents)) {
        Some((path, _)) => broken(
            format!("the unpacked extension is outdated or damaged at {}", path.display()),
            format!("{MEND}, then reload the extension"),
        ),
        None => Ok("current".into()),
    }
}

pub fn check_sockets(stale: &[String]) -> Outcome {
    if stale.is_empty() {
        return Ok("none is stale".into());
    }
    broken(format!("a dead host left a stale socket for {}", stale.join(", ")), MEND)
}
