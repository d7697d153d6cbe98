//! `uninstall`.

use std::{collections::BTreeSet, fs, path::PathBuf};

use bridge_protocol::{Code, Error, Request, Result, discovery::Dialer, home::Home, journal, limits};
use clap::Args;

use super::{
    agents::Agent,
    ask,
    browsers::Family,
    extension,
    record::{LAUNCHER, RECORD, Record, remove_file},
    registry, say,
};

#[derive(Debug, Args)]
pub struct Options {
    /// Also delete the journal of what agents did, without asking
    #[arg(long)]
    purge: bool,
}

/// A running host outlives its files, and the popup that has Stop does not.
async fn stop_agents(home: &Home) -> Result<()> {
    let answers = match Dialer::for_user(home, None).broadcast(&Request::Stop {}, limits::TIMEOUT).await {
        Err(error) if error.code == Code::NotConnected => Vec::new(),
        answers => answers?,
    };
    for (host, answer) in answers {
        let browser = format!("{} {}", host.browser, host.profile);
        answer.map_err(|error| {
            let message =
                format!("agents could not be stopped in {browser} ({}), so nothing was removed", error.message);
            Error::new(error.code, message, "close that browser, and uninstall again")
        })?;
        say!("stopped all agents in {browser}");
    }
    Ok(())
}

fn unregister_agents(record: &Record) {
    for agent in Agent::all().filter(|agent| record.agents.contains(agent.id()) && agent.has_server()) {
        match agent.unregister() {
            Ok(()) => say!("removed the MCP server from {}", agent.title()),
            Err(error) => {
                say!("remove the MCP server browser-bridge from {} yourself: {}", agent.title(), error.message)
            }
        }
    }
}

/// What cannot be removed stops nothing else, and leaves the record for another try.
fn remove_installation(home: &Home, record: &Record) -> Result<()> {
    let launcher = home.join(LAUNCHER);
    let is_ours = |path: &&PathBuf| {
        // An install from another home may have taken a manifest over.
        let manifest = fs::read(path).ok().and_then(|bytes| serde_json::from_slice::<serde_json::Value>(&bytes).ok());
        path.starts_with(home.root()) || manifest.is_none_or(|manifest| manifest["path"].as_str() == launcher.to_str())
    };
    let extensions = [Family::Chromium, Family::Firefox].map(|family| home.join(extension::folder_name(family)));
    let (mut removed, mut outcome) = (BTreeSet::new(), Ok(()));
    for path in record.files.iter().filter(is_ours) {
        match remove_file(path) {
            Ok(true) => drop(removed.insert(extensions.iter().find(|folder| path.starts_with(folder)).unwrap_or(path))),
            Ok(false) => {}
            Err(error) => outcome = Err(error),
        }
    }
    removed.iter().for_each(|path| say!("removed {}", path.display()));
    for (key, _) in record.keys.iter().filter(|(key, value)| registry::get(key).as_ref() == Some(value)) {
        outcome = registry::remove(key).map(|()| say!(r"removed HKCU\{key}")).and(outcome);
    }
    outcome?;
    remove_file(&home.join(RECORD)).map(|_| say!("removed {}", home.join(RECORD).display()))
}

fn offer_purge(home: &Home, options: &Options) -> Result<()> {
    let folder = home.join(journal::FOLDER);
    if !folder.exists() {
        return Ok(());
    }
    let is_wanted = || matches!(ask("Delete the journal of what agents did, too? [y/N]").as_deref(), Some("y" | "yes"));
    if options.purge || is_wanted() {
        fs::remove_dir_all(&folder).map_err(|cause| Error::file("remove", &folder, cause))?;
        say!("removed the journal, {}", folder.display());
    } else {
        say!("kept the journal; delete it with bridge uninstall --purge, or remove {}", folder.display());
    }
    Ok(())
}

pub async fn uninstall(home: &Home, options: &Options) -> Result<()> {
    let Some(record) = Record::load(home)? else {
        say!("nothing is installed in {}", home.root().display());
        return offer_purge(home, options);
    };
    stop_agents(home).await?;
    unregister_agents(&record);
    remove_installation(home, &record)?;
    offer_purge(home, options)?;
    for folder in record.folders.iter().rev() {
        // Only an empty one goes.
        let _ = fs::remove_dir(folder);
    }
    if home.root().exists() {
        say!("kept your settings and logs in {}", home.root().display());
    }
    say!("Remove the extension on the browser's extensions page; that also deletes its grants.");
    Ok(())
}
