//! `browsers` and `tabs`, which ask every browser.

use std::time::Duration;

use bridge_protocol::{
    Browser, Code, Permission, Prose, Reply, Request, Result, Tab,
    discovery::{Dialer, WORKBENCH},
    prose,
    text::excerpt,
};

fn browser_line(browser: &Browser) -> String {
    let name = browser.name.as_ref().map(|name| format!(" {}", excerpt(name, 40))).unwrap_or_default();
    let marks = [
        (browser.default, " [default]"),
        (browser.stopped, " [stopped]"),
        (!browser.enabled, " [off]"),
        (browser.policy_problem.is_some(), " [closed by policy]"),
        (
            browser.browser == "firefox",
            " [no debugger, so unsupported: trusted wake console network eval emulate mock print]",
        ),
    ];
    let marks: String = marks.iter().filter_map(|(applies, mark)| applies.then_some(*mark)).collect();
    let grants: Vec<_> =
        browser.grants.iter().map(|grant| format!("{}={}", grant.site, Permission::list(&grant.permissions))).collect();
    let grants = match browser.browser.as_str() {
        _ if grants.is_empty() => "nothing".into(),
        WORKBENCH => "as its profile".into(),
        _ => grants.join(" "),
    };
    format!(
        "{} {} {}{name}{marks}; can {}; granted {grants}",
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

/// Where no one browser is chosen: the tabs of each, under its name. It fails only if all do.
pub async fn tabs(dialer: &Dialer, patience: Duration) -> Result<Reply> {
    let (mut parts, mut tabs, mut ungranted, mut failure) = (Vec::new(), Vec::new(), None, None);
    for host in dialer.candidates(None)? {
        let listed = async { host.connect(&dialer.agent, patience).await?.call(&Request::Tabs {}, patience).await };
        let lines = match listed.await {
            Ok(reply) => {
                *ungranted.get_or_insert(0) += reply.ungranted_tabs.unwrap_or(0);
                let placed = |tab: &Tab| Tab { browser: Some(host.choice()), ..tab.clone() };
                tabs.extend(reply.tabs.iter().flatten().map(placed));
                reply.prose()
            }
            Err(error) if error.code == Code::NotConnected => {
                failure.get_or_insert(error);
                continue;
            }
            Err(error) => failure.insert(error).report(),
        };
        parts.push(prose![format!("browser {}\n", host.label()), lines]);
    }
    let reply = Reply { tabs: Some(tabs), ungranted_tabs: ungranted, ..Reply::saying(Prose::join(&parts, "\n")) };
    failure.filter(|_| ungranted.is_none()).map_or(Ok(reply), Err)
}
