//! The checks of a browser that is running with the extension.

use std::time::Duration;

use bridge_protocol::{Browser, Code, Error, Request, Result, discovery::Descriptor, text::printable};

use super::finding::{Finding, Outcome, broken};

const PATIENCE: Duration = Duration::from_secs(3);

/// A round trip to the extension.
pub async fn status(host: &Descriptor, patience: Duration) -> Result<Browser> {
    let reply = host.connect("doctor", patience).await?.call(&Request::Status {}, patience).await?;
    let first = reply.browsers.into_iter().flatten().next();
    first.ok_or_else(|| Error::new(Code::Internal, "the host's answer was empty", "restart the browser"))
}

fn check_access(browser: &Browser) -> Outcome {
    match browser {
        Browser { policy_problem: Some(problem), .. } => {
            broken(printable(problem), "ask the administrator to correct it; until then every site is closed")
        }
        Browser { stopped: true, .. } => broken("agents are stopped", "press Resume in the Browser Bridge popup"),
        Browser { enabled: false, .. } => {
            broken("control of this browser is switched off", "switch it on in the Browser Bridge settings")
        }
        _ if browser.grants.is_empty() => broken(
            "nothing is granted",
            "allow a site in the Browser Bridge popup, with Always if it is to outlast the browser; or: bridge-client request SITE",
        ),
        _ => Ok(browser.grants.iter().map(|grant| grant.site.as_str()).collect::<Vec<_>>().join(", ")),
    }
}

pub async fn examine(host: &Descriptor) -> Vec<Finding> {
    let name = format!("{} {}", host.browser, host.profile);
    let outcomes = match status(host, PATIENCE).await {
        Ok(browser) => vec![("connection", Ok(format!("{name} answers"))), ("access", check_access(&browser))],
        Err(error) => vec![("connection", broken(format!("{name}: {}", error.message), error.next.to_string()))],
    };
    let finding = |(check, outcome)| Finding { browser: Some(host.browser.clone()), ..Finding::new(check, outcome) };
    outcomes.into_iter().map(finding).collect()
}
