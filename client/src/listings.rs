//! `browsers` and `tabs`, which ask every browser.

use std::time::Duration;

use bridge_protocol::{
    Browser, Permission, Prose, Reply, Request, Result,
    discovery::{Dialer, WORKBENCH},
    prose,
    text::excerpt,
};

const WITHOUT_DEBUGGER: &str = "; no debugger, so unsupported: trusted wake console network eval emulate mock print";

fn browser_line(browser: &Browser) -> String {
    let name = browser.name.as_ref().map(|name| format!(" {}", excerpt(name, 40))).unwrap_or_default();
    let marks = [
        (browser.default, " [default]"),
        (browser.stopped, " [stopped]"),
        (!browser.enabled, " [off]"),
        (browser.policy_problem.is_some(), " [closed by policy]"),
    ];
    let marks: String = marks.iter().filter_map(|(applies, mark)| applies.then_some(*mark)).collect();
    let grants: Vec<_> =
        browser.grants.iter().map(|grant| format!("{}={}", grant.site, Permission::list(&grant.permissions))).collect();
    let grants = match browser.browser.as_str() {
        _ if grants.is_empty() => "nothing".into(),
        WORKBENCH => "as its profile".into(),
        _ => grants.join(" "),
    };
    let lacks = if browser.browser == "firefox" { WITHOUT_DEBUGGER } else { "" };
    format!(
        "{} {} {}{name}{marks}; can {}; granted {grants}{lacks}",
        browser.profile,
        browser.browser,
        browser.version,
        browser.abilities.join(",")
    )
}

pub async fn browsers(dialer: &Dialer, patience: Duration) -> Result<Reply> {
    let browsers = dialer.browsers(patience).await?.concat();
    let text = browsers.iter().map(browser_line).collect::<Vec<_>>().join("\n");
    Ok(Reply { browsers: Some(browsers), ..Reply::saying(text) })
}

/// Where no one browser is chosen: the tabs of each, or why not, under its name.
pub async fn tabs(dialer: &Dialer, patience: Duration) -> Result<Reply> {
    let mut parts = Vec::new();
    for host in dialer.candidates(None)? {
        let listed = async { host.connect(&dialer.agent, patience).await?.call(&Request::Tabs {}, patience).await };
        let lines = listed.await.map_or_else(|error| error.report(), |reply| reply.prose());
        parts.push(prose![format!("browser {}\n", host.label()), lines]);
    }
    Ok(Reply::saying(Prose::join(&parts, "\n")))
}
