//! `doctor`: each link from this program to a granted page, and the fix for a broken one.

mod browser;
mod connection;
mod finding;
mod installation;

use std::time::Duration;

use bridge_protocol::{
    Result,
    discovery::{self, Descriptor},
    home::{self, Home},
};
use tokio::time::{Instant, sleep};

pub use self::connection::status;
use self::finding::{Finding, broken, explained};
use super::{
    browsers::{self, Browser},
    install, name,
    record::{Layout, Record, Refusal},
    say, system,
};
use crate::server::endpoint;

/// An extension without a host tries again at least every 10 s.
const RECONNECTION: Duration = Duration::from_secs(12);

/// What is wrong, and what to do.
pub fn obstacles(browser: &Browser) -> impl Iterator<Item = (String, String)> {
    browser::obstacles(browser).map(|finding| (finding.detail, finding.fix.unwrap_or_default()))
}

fn living_hosts(home: &Home) -> Vec<Descriptor> {
    let stale = endpoint::stale(home);
    discovery::descriptors(home).into_iter().filter(|host| !stale.contains(&host.profile)).collect()
}

/// One browser's trouble is only a warning while another is the one in use.
fn examine_browsers(installed: Option<&(Record, Layout)>, hosts: &[Descriptor]) -> Vec<Finding> {
    let chosen = installed.map(|(record, _)| record.chosen()).unwrap_or_default();
    let is_here = |it: &&Browser| chosen.contains(it) || it.program().is_some() || browser::is_flatpak(it);
    let judge = |it: &'static Browser| {
        let is_spare = !hosts.is_empty() && !hosts.iter().any(|host| it.goes_by(&host.browser));
        let findings = browser::examine(it, installed.map(|(_, layout)| layout));
        findings.into_iter().map(move |finding| if is_spare { finding.into_warning() } else { finding })
    };
    browsers::all().filter(is_here).flat_map(judge).collect()
}

/// The way on is given for the default browser, if nothing is in its way, or else for the first of which that is true.
fn nobody_connected(home: &Home, record: Option<&Record>, findings: &[Finding]) -> Finding {
    let mut chosen = record.map(Record::chosen).unwrap_or_default();
    let default = (chosen.len() > 1).then(system::default_browser).flatten();
    let is_hindered =
        |it: &Browser| findings.iter().any(|finding| !finding.ok && finding.browser.as_ref() == Some(&it.id));
    chosen.sort_by_key(|it| (is_hindered(it), Some(*it) != default));
    let fix = chosen.first().map_or("bridge setup".into(), |browser| {
        format!("start the browser; if it is running, then in {}", install::loading_step(home, browser))
    });
    Finding::new("connection", broken("no browser is running with the extension loaded", fix))
}

async fn examine(home: &Home) -> Vec<Finding> {
    let hosts = living_hosts(home);
    let mut findings = vec![
        Finding::new("home", installation::check_home(home)),
        Finding::new("config", installation::check_config(home, &hosts)),
    ];
    findings.extend(name::shadowed().map(|problem| Finding::new("name", Err(problem)).into_warning()));
    let with_layout = |record: Record| record.layout(home).map(|layout| (record, layout));
    let installed = Record::load(home).and_then(|record| record.map(with_layout).transpose());
    match &installed {
        Ok(Some((record, layout))) => {
            // Manifests that lead to a broken program are broken. Whether each is there is told with its browser.
            let program = installation::check_program(record, layout);
            findings.push(Finding::new(if program.is_ok() { "program" } else { "manifest" }, program));
            findings.push(Finding::new("extension files", installation::check_extension_files(layout)));
        }
        // A browser from `bridge launch` needs no installation.
        Ok(None) if !hosts.is_empty() => {}
        Ok(None) => findings.push(Finding::new("manifest", broken("no browser has a host manifest", "bridge install"))),
        Err(error) => findings.push(Finding::new("manifest", Err(explained(error.clone())))),
    }
    let installed = installed.ok().flatten();
    findings.push(Finding::new("socket", installation::check_sockets(&endpoint::stale(home))));
    findings.extend(examine_browsers(installed.as_ref(), &hosts));
    if hosts.is_empty() {
        findings.push(nobody_connected(home, installed.as_ref().map(|(record, _)| record), &findings));
    }
    for host in &hosts {
        findings.extend(connection::examine(host).await);
    }
    findings
}

/// Only what `bridge` itself wrote is mended.
fn mend(home: &Home) -> Result<Vec<Refusal>> {
    installation::private_folders(home).try_for_each(|folder| home::make_private(&folder))?;
    endpoint::remove_stale(home);
    Record::load(home)?.map_or(Ok(Vec::new()), |record| record.refresh(home))
}

/// Waits until a browser answers, and so does each whose own manifest was mended.
async fn await_reconnection(home: &Home, mended: &[&Browser]) {
    let (give_up, mut has_told) = (Instant::now() + RECONNECTION, false);
    while Instant::now() < give_up {
        let mut answering = Vec::new();
        for host in living_hosts(home) {
            answering.extend(status(&host, Duration::from_secs(1)).await.ok().map(|_| host.browser));
        }
        if !answering.is_empty() && mended.iter().all(|it| answering.iter().any(|name| it.goes_by(name))) {
            return;
        }
        if !std::mem::replace(&mut has_told, true) {
            eprintln!("mended; waiting up to {} s for the browser to connect again", RECONNECTION.as_secs());
        }
        sleep(Duration::from_millis(200)).await;
    }
}

async fn mend_and_examine(home: &Home) -> Result<Vec<Finding>> {
    let before = examine(home).await;
    let refusals = mend(home)?;
    let refusal = |finding: &Finding| refusals.iter().find(|it| finding.browser.as_ref() == Some(&it.browser.id));
    let mended: Vec<_> = before.iter().filter(|finding| finding.is_mendable() && refusal(finding).is_none()).collect();
    if !mended.is_empty() {
        let browsers = mended.iter().filter_map(|finding| browsers::named(finding.browser.as_ref()?).ok());
        await_reconnection(home, &browsers.collect::<Vec<_>>()).await;
    }
    let mut findings = examine(home).await;
    for finding in findings.iter_mut().filter(|finding| finding.is_mendable()) {
        if let Some(Refusal { error, .. }) = refusal(finding) {
            (finding.detail, finding.fix) = (error.message.clone(), Some(error.next.to_string()));
        }
    }
    Ok(findings)
}

/// Whether every link is whole.
pub async fn doctor(home: &Home, fix: bool, json: bool) -> Result<bool> {
    let findings = if fix { mend_and_examine(home).await? } else { examine(home).await };
    let ok = findings.iter().all(|finding| finding.ok);
    if json {
        say!("{}", serde_json::json!({ "ok": ok, "checks": findings }));
        return Ok(ok);
    }
    for Finding { check, ok, detail, fix, .. } in findings {
        let mark = match (ok, &fix) {
            (false, _) => "FAIL",
            (true, Some(_)) => "warn",
            (true, None) => "ok  ",
        };
        say!("{mark} {check}: {detail}");
        fix.iter().for_each(|fix| say!("     fix: {fix}"));
    }
    Ok(ok)
}
