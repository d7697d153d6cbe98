//! Looking on and tightening: `config`, `grants`, `revoke`, `stop` and `watch`. None of them can widen access.

use std::{io::Write, time::Duration};

use bridge_protocol::{
    Code, Configure, Error, History, Permission, Request, Result, Setting,
    config::Config,
    discovery::{Dialer, WORKBENCH},
    journal, limits,
    text::printable,
};
use clap::{Args, ValueEnum};

use super::say;

#[derive(Debug, Clone, Copy, ValueEnum)]
pub enum Key {
    /// The browser or profile that agents use unless they name another; embedded; or none
    #[value(alias = "default", alias = "default_browser")]
    DefaultBrowser,
    /// This profile's name
    Name,
    /// off: agents cannot use this browser
    Control,
    /// off: no trusted input, waking or inspection
    Debugger,
    /// off: hidden tabs are woken only on request, in covered windows too
    Wake,
    /// A site that agents can neither use nor ask for
    Deny,
}

#[derive(Debug, Args)]
pub struct ConfigOptions {
    /// What to set; without it, the settings are shown
    #[arg(requires = "value")]
    key: Option<Key>,
    value: Option<String>,
}

pub async fn config(dialer: &Dialer, ConfigOptions { key, value }: ConfigOptions) -> Result<()> {
    let (Some(key), Some(value)) = (key, value) else {
        say!("default-browser = {}", printable(&Config::load(&dialer.home)?.default_browser.unwrap_or("none".into())));
        for browser in dialer.profiles(limits::TIMEOUT).await.unwrap_or_default() {
            let word = |is_on| if is_on { "on" } else { "off" };
            let debugs = browser.abilities.iter().any(|ability| ability == "trusted");
            say!(
                "{} {}: name = {}, control = {}, debugger = {}",
                browser.profile,
                browser.browser,
                printable(&browser.name.unwrap_or("none".into())),
                word(browser.enabled),
                word(debugs)
            );
        }
        return Ok(());
    };
    let off = |setting| match value.to_lowercase().as_str() {
        "off" | "false" | "no" => Ok(Configure { off: vec![setting], ..Configure::default() }),
        _ => Err(Error::new(
            Code::NotGranted,
            "the command line can only switch safety settings off",
            "the user can switch it on in the Browser Bridge settings",
        )),
    };
    let configure = match key {
        Key::DefaultBrowser => return set_default(dialer, value.trim()),
        Key::Name => Configure { name: Some(value), ..Configure::default() },
        Key::Deny => Configure { deny: Some(value), ..Configure::default() },
        Key::Control => off(Setting::Enabled)?,
        Key::Debugger => off(Setting::Debugger)?,
        Key::Wake => off(Setting::Wake)?,
    };
    let (host, mut connection) = dialer.connect(None, limits::TIMEOUT).await?;
    connection.call(&Request::Configure(configure), limits::TIMEOUT).await?;
    say!("set in {} {}", host.browser, host.profile);
    Ok(())
}

fn set_default(dialer: &Dialer, choice: &str) -> Result<()> {
    let choice = Some(choice).filter(|choice| !["", "none"].contains(choice));
    if let Some(choice) = choice.filter(|choice| *choice != WORKBENCH && super::browsers::named(choice).is_err()) {
        // A profile's id or name can only be checked while it is connected, and a typo would lock agents out.
        Dialer { browser: Some(choice.into()), ..dialer.clone() }.candidates(None)?;
    }
    let choice = choice.map(|choice| super::browsers::named(choice).map_or(choice, |browser| &browser.id));
    Config::set_default_browser(&dialer.home, choice)?;
    say!("default-browser = {}", choice.unwrap_or("none"));
    Ok(())
}

pub async fn grants(dialer: &Dialer) -> Result<()> {
    for browser in dialer.profiles(limits::TIMEOUT).await? {
        say!(
            "{} {}{}",
            browser.browser,
            browser.profile,
            if browser.grants.is_empty() { ": nothing is granted" } else { "" }
        );
        browser
            .grants
            .iter()
            .for_each(|grant| say!("  {} {} ({})", grant.site, Permission::list(&grant.permissions), grant.span));
        browser.denied.iter().for_each(|site| say!("  {site} denied"));
    }
    Ok(())
}

/// One browser's failure does not keep the others from being told.
pub async fn tell_all(dialer: &Dialer, request: &Request) -> Result<()> {
    let mut outcome = Ok(());
    for (host, answer) in dialer.broadcast(request, limits::TIMEOUT).await? {
        match answer {
            Ok(reply) => say!("{} {}: {}", host.browser, host.profile, reply.text),
            Err(error) => outcome = Err(error),
        }
    }
    outcome
}

/// Follows the journal, which every browser's host writes to, until stdout closes.
pub async fn watch(dialer: &Dialer) -> Result<()> {
    let (mut size, mut since, mut count) = (None, String::new(), Some(10));
    eprintln!("watching what agents do; end with Ctrl-C");
    loop {
        let now = Some(journal::size(&dialer.home));
        if std::mem::replace(&mut size, now) != now {
            for entry in journal::read(&dialer.home, &History { count: count.take(), ..History::default() }) {
                if entry.time > since && writeln!(std::io::stdout(), "{}", entry.line()).is_err() {
                    return Ok(());
                }
                since = since.max(entry.time);
            }
        }
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
}
