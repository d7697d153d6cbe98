//! `setup`: from nothing to an agent that can use the browser, in three steps. Sites are chosen in the browser alone.

use std::time::Duration;

use bridge_protocol::{
    Code, Error, Result,
    discovery::{self, Descriptor},
    home::Home,
    limits,
};
use tokio::time::{Instant, sleep};

use super::{
    agents::{Agent, Server},
    ask,
    browsers::{self, Browser, Family},
    doctor,
    install::{self, Installed},
    is_interactive,
    record::Record,
    say, system,
};

/// How a file picker is made to take a path. It does not show the folder, whose name begins with a dot.
const PICKER: &str = if cfg!(windows) {
    "paste with Ctrl+V into the box at the bottom, and confirm"
} else if cfg!(target_os = "macos") {
    "press Cmd+Shift+G, paste with Cmd+V, and confirm"
} else {
    // Chromium makes Cancel the default button.
    "press Ctrl+L, paste with Ctrl+V, and click Open (Enter may cancel)"
};

/// One that is connected is offered first, else the default one. That is taken if nobody can be asked.
fn choose_browser(home: &Home, mut found: Vec<&'static Browser>) -> Result<&'static Browser> {
    let default = (found.len() > 1).then(system::default_browser).flatten();
    let hosts = discovery::descriptors(home);
    let is_connected = |browser: &Browser| hosts.iter().any(|host| host.launch.is_none() && host.browser == browser.id);
    found.sort_by_key(|browser| (!is_connected(browser), Some(*browser) != default));
    let first = *found.first().ok_or_else(|| Error::internal("no browser was chosen"))?;
    if found.len() == 1 {
        return Ok(first);
    }
    if !is_interactive() {
        say!("     Going on with {}; --browser names another.", first.title);
        return Ok(first);
    }
    for (browser, number) in found.iter().zip(1..) {
        say!("       {number}  {}{}", browser.title, if Some(*browser) == default { " (your default)" } else { "" });
    }
    loop {
        let Some(answer) = ask("     Which one should agents use? [1]").filter(|answer| !answer.is_empty()) else {
            return Ok(first);
        };
        let numbered = answer.parse::<usize>().ok().and_then(|number| found.get(number.checked_sub(1)?));
        match numbered.or(found.iter().find(|browser| browser.id == answer || browser.title.to_lowercase() == answer)) {
            Some(browser) => return Ok(browser),
            None => say!("     Type a number from 1 to {}.", found.len()),
        }
    }
}

/// On Linux the text stays on the clipboard for as long as the result is kept.
fn copy(text: &str) -> Option<arboard::Clipboard> {
    let mut clipboard = is_interactive().then(arboard::Clipboard::new)?.ok()?;
    clipboard.set_text(text).ok().map(|()| clipboard)
}

fn explain_loading(home: &Home, browser: &Browser) -> Option<arboard::Clipboard> {
    let path = install::path_to_load(home, browser.family).display().to_string();
    let clipboard = copy(&path);
    say!("2/3  In {}, {}.", browser.title, install::way_to_picker(browser));
    let source = if clipboard.is_some() { "This path is on your clipboard" } else { "Copy this path" };
    say!("     {source}; in the file picker, {PICKER}:\n\n       {path}\n");
    say!(
        "     {}",
        match browser.family {
            Family::Chromium => "Leave Developer mode on: without it the browser switches the extension off.",
            Family::Firefox => "Firefox forgets the add-on when it restarts; run this again then.",
        }
    );
    for (problem, fix) in doctor::obstacles(browser) {
        say!("     Note that {problem}: {fix}.");
    }
    say!("     Waiting for the extension… If it is loaded already, press Reload on its card.");
    clipboard
}

/// "Connected" is said only after the extension itself has answered, which it does only if its version matches.
async fn round_trip(
    home: &Home,
    is_meant: impl Fn(&Descriptor) -> bool,
) -> Result<(Descriptor, bridge_protocol::Browser)> {
    let mut failure = Error::new(Code::NotConnected, "the extension has not connected", "bridge doctor");
    for host in discovery::descriptors(home).into_iter().filter(|host| host.launch.is_none() && is_meant(host)) {
        match doctor::status(&host, limits::TIMEOUT).await {
            Ok(status) => return Ok((host, status)),
            Err(error) if error.code == Code::VersionMismatch => failure = error,
            Err(_) => {}
        }
    }
    Err(failure)
}

/// `is_stand_in` means that any browser of its family will do.
async fn connect(home: &Home, browser: &Browser, is_stand_in: bool, patience: Duration) -> Result<Descriptor> {
    let earlier: Vec<_> = discovery::descriptors(home).into_iter().map(|host| host.pid).collect();
    // A browser may go by another's name, so one of the right family that connects now counts too.
    let is_meant = |host: &Descriptor| {
        let is_kin = (host.browser == "firefox") == (browser.family == Family::Firefox);
        host.browser == browser.id || (is_kin && (is_stand_in || !earlier.contains(&host.pid)))
    };
    if let Ok((host, status)) = round_trip(home, is_meant).await {
        say!("2/3  Connected: {} {}, profile {}.", status.browser, status.version, status.profile);
        return Ok(host);
    }
    let _clipboard = explain_loading(home, browser);
    let (give_up, mut has_told) = (Instant::now() + patience, false);
    loop {
        match round_trip(home, is_meant).await {
            Ok((host, status)) => {
                say!("     Connected: {} {}, profile {}.", status.browser, status.version, status.profile);
                if status.grants.is_empty() {
                    say!("     The browser's guide takes over: allow a site there.");
                }
                return Ok(host);
            }
            Err(error) if Instant::now() >= give_up => return Err(Error { code: Code::NotConnected, ..error }),
            Err(error) if error.code == Code::VersionMismatch && !std::mem::replace(&mut has_told, true) => {
                say!("     {}; press Reload on the extension's card.", error.message);
            }
            Err(_) => sleep(Duration::from_millis(200)).await,
        }
    }
}

/// Nothing is registered unless the user has answered.
fn choose_agents(offered: &[Agent]) -> Vec<Agent> {
    for (agent, number) in offered.iter().zip(1..) {
        say!("       {number}  {}", agent.title());
    }
    loop {
        let answer = ask("     Register with them? y for all, numbers for some, n for none:");
        let numbered = |word: &str| offered.get(word.parse::<usize>().ok()?.checked_sub(1)?).copied();
        let chosen = match answer.as_deref() {
            // An Enter may be left from the wait for the browser.
            Some("") => continue,
            Some("y" | "yes" | "all") => Some(offered.to_vec()),
            None | Some("n" | "no" | "none") => Some(Vec::new()),
            Some(numbers) => numbers.split([' ', ',']).filter(|word| !word.is_empty()).map(numbered).collect(),
        };
        match chosen {
            Some(chosen) => return chosen,
            None => say!("     Type numbers from 1 to {}.", offered.len()),
        }
    }
}

/// Returns whether some agent has the server.
fn register_agents(home: &Home, record: &mut Record) -> Result<bool> {
    let server = Server::locate(home)?;
    let (having, offered): (Vec<_>, Vec<_>) =
        Agent::all().filter(|agent| agent.is_installed()).partition(|agent| agent.has_server());
    if having.is_empty() && offered.is_empty() {
        say!("3/3  No agent was found. Give yours this MCP server: {}", server.entry());
        return Ok(false);
    }
    say!("3/3  Your agents can use Browser Bridge as an MCP server.");
    having.iter().for_each(|agent| say!("     {} has it already.", agent.title()));
    let chosen = if offered.is_empty() || !is_interactive() { Vec::new() } else { choose_agents(&offered) };
    let mut is_any = !having.is_empty();
    for agent in offered {
        match chosen.contains(&agent).then(|| agent.register(&server)) {
            Some(Ok(())) => {
                record.agents.insert(agent.id().into());
                record.save(home)?;
                is_any = true;
                say!("     Registered with {}; it applies from its next start.", agent.title());
            }
            Some(Err(error)) => {
                say!("     {} was not registered: {}\n       {}", agent.title(), error.message, agent.by_hand(&server));
            }
            None => say!("     For {}, later: {}", agent.title(), agent.by_hand(&server)),
        }
    }
    Ok(is_any)
}

async fn granted_site(host: &Descriptor) -> Option<String> {
    let grants = doctor::status(host, limits::TIMEOUT).await.ok()?.grants;
    grants.into_iter().map(|grant| grant.site.trim_start_matches("*.").to_owned()).find(|site| !site.contains('*'))
}

pub async fn setup(home: &Home, options: &install::Options, patience: Duration) -> Result<()> {
    if options.dry_run {
        return install::install(home, options);
    }
    let Installed { mut record, browsers, notes } = install::perform(home, options, |_| {})?;
    say!("1/3  Registered with {}.", browsers::titles(&browsers));
    notes.iter().for_each(|note| say!("     {note}"));
    let mut named = options.named()?;
    named.truncate(1);
    let browser = choose_browser(home, if named.is_empty() { browsers } else { named })?;
    let host = connect(home, browser, options.user_data_dir.is_some(), patience).await?;
    let way = if register_agents(home, &mut record)? {
        "Use Browser Bridge"
    } else {
        "Run `bridge-client guide`, then use it"
    };
    let (lead, site) = match granted_site(&host).await {
        Some(site) => ("Done. Try telling your agent", site),
        None => ("Once you have allowed a site in the browser, try telling your agent", "THAT SITE".into()),
    };
    say!("\n{lead}: \"{way} to open {site} and tell me what is there.\"");
    Ok(())
}
