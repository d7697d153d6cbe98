//! `setup`: from nothing to a granted site, one step at a time.

use std::{
    io::{self, IsTerminal},
    path::Path,
    process::{Command, Stdio},
    time::Duration,
};

use bridge_protocol::{
    Ask, Code, Error, Request, Result, connection::Connection, discovery::Dialer, home::Home, limits,
};
use tokio::time::{Instant, sleep};

use super::{browsers::Family, extension, install, say};

const OPENER: &str = if cfg!(windows) {
    "explorer"
} else if cfg!(target_os = "macos") {
    "open"
} else {
    "xdg-open"
};

/// The line that the user types. Without a terminal nothing is asked.
fn ask(prompt: &str) -> String {
    let mut line = String::new();
    if io::stdin().is_terminal() {
        say!("     {prompt}");
        let _ = io::stdin().read_line(&mut line);
    }
    line.trim().into()
}

fn open_folder(folder: &Path) {
    if Command::new(OPENER).arg(folder).stdout(Stdio::null()).stderr(Stdio::null()).spawn().is_err() {
        say!("     {OPENER} is missing; paste the path into the browser's dialog instead.");
    }
}

/// "Connected" is said only after the extension itself has answered, which it does only if its version matches.
async fn await_round_trip(dialer: &Dialer, patience: Duration) -> Result<(bridge_protocol::Browser, Connection)> {
    let give_up = Instant::now() + patience;
    let mut told = None;
    loop {
        let mut failure = None;
        for host in dialer.everyone()?.into_iter().filter(|host| host.launch.is_none()) {
            let Ok(mut connection) = host.connect("setup", limits::TIMEOUT).await else { continue };
            match connection
                .call(&Request::Status {}, limits::TIMEOUT)
                .await
                .map(|reply| reply.browsers.into_iter().flatten().next())
            {
                Ok(Some(browser)) => return Ok((browser, connection)),
                Ok(None) => {}
                Err(error) => failure = Some(error),
            }
        }
        if let Some(error) = failure.filter(|error| error.code == Code::VersionMismatch && told.as_ref() != Some(error))
        {
            say!("     {}; press Reload on the extension's card.", error.message);
            told = Some(error);
        }
        if Instant::now() >= give_up {
            return Err(Error::new(Code::NotConnected, "the extension has not connected", "bridge doctor"));
        }
        sleep(Duration::from_millis(200)).await;
    }
}

pub async fn setup(home: &Home, options: &install::Options, patience: Duration) -> Result<()> {
    if options.dry_run {
        return install::install(home, options);
    }
    let mut record = install::plan(home, options)?;
    record.apply(home, |_| {})?;
    let chosen = record.chosen();
    say!(
        "1/6  Registered with {}.",
        chosen.iter().map(|browser| browser.title.as_str()).collect::<Vec<_>>().join(", ")
    );
    let named = options.browsers.first().and_then(|name| super::browsers::named(name).ok());
    let browser = named.or(chosen.first().copied()).ok_or_else(|| Error::internal("no browser was chosen"))?;
    let folder = home.join(extension::folder_name(browser.family));
    let (mode, load) = match browser.family {
        Family::Chromium => (
            "Switch on Developer mode there.",
            format!("Press Load unpacked, and choose this folder:\n\n     {}\n", folder.display()),
        ),
        Family::Firefox => (
            "Find Temporary Extensions there.",
            format!(
                "Press Load Temporary Add-on, and choose this file:\n\n     {}\n",
                folder.join("manifest.json").display()
            ),
        ),
    };
    for step in [
        format!("2/6  In {}, paste this into the address bar:  {}", browser.title, browser.extensions_page),
        format!("3/6  {mode}"),
    ] {
        say!("{step}");
        ask("Press Enter when that is done.");
    }
    say!("4/6  {load}");
    while ask("Press Enter when that is done, or type o to open the folder.") == "o" {
        open_folder(&folder);
    }
    say!("5/6  Waiting for the extension to answer…");
    let (connected, mut connection) = await_round_trip(&Dialer::for_user(home, None), patience).await?;
    say!("     Connected: {} {}, profile {}.", connected.browser, connected.version, connected.profile);
    say!("6/6  Choose access. Agents see only the sites that you allow: in the toolbar's popup, or when one asks.");
    say!("     For each, the browser offers: look only, ask before changes, or act freely.");
    loop {
        let site = ask("Type a site to allow now, or press Enter to finish.");
        if site.is_empty() {
            break;
        }
        let request = Request::Request(Ask {
            site,
            reason: Some("You asked for this in bridge setup.".into()),
            ..Ask::default()
        });
        say!(
            "     {}",
            connection
                .call(&request, limits::HUMAN_TIMEOUT)
                .await
                .map_or_else(|error| error.message, |reply| reply.text)
        );
    }
    say!("Done. Tell your agent to run: bridge-client guide");
    Ok(())
}
