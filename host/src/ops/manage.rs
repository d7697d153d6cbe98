//! Requests about browsers, tabs and access, which show no page.

use bridge_protocol::{
    Ask, Browser, Code, Configure, Error, Reply, Result, Verdict,
    discovery::{Descriptor, WORKBENCH},
    site::{self, Permission},
};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::json;

use super::{
    job::Job,
    listing::{Listing, tab_line},
};
use crate::page::address;

pub async fn status(job: &Job) -> Result<Reply> {
    let mut browser: Browser = job.call("status", json!({})).await?;
    let own = Descriptor { name: browser.name.clone(), ..job.host.own.clone() };
    browser.default = own.is_default(&job.host.home);
    let mut workbench = Browser {
        profile: own.workbench().choice(),
        browser: WORKBENCH.into(),
        default: own.workbench().is_default(&job.host.home),
        ..browser.clone()
    };
    workbench.abilities.retain(|ability| !matches!(ability.as_str(), "inspect" | "eval"));
    let listed = [(!job.client.embedded).then_some(browser), own.has_workbench().then_some(workbench)];
    Ok(Reply { browsers: Some(listed.into_iter().flatten().collect()), ..Reply::default() })
}

pub async fn tabs(job: &Job) -> Result<Reply> {
    let Listing { mut tabs, ungranted, .. } = job.listing().await?;
    tabs.iter_mut().for_each(|tab| tab.url = address::without_secrets(&tab.url));
    let mut lines: Vec<_> = tabs.iter().map(tab_line).collect();
    match (tabs.len(), ungranted) {
        (0, _) => lines
            .push(format!("no granted tabs, {ungranted} not granted; next: bridge-client open URL, or request SITE")),
        (_, 0) => {}
        _ => lines.push(format!("{ungranted} more not granted")),
    }
    Ok(Reply { tabs: Some(tabs), ungranted_tabs: Some(ungranted), ..Reply::saying(lines.join("\n")) })
}

fn concluded(verdict: Verdict, tab: &str, evidence: String) -> Reply {
    Reply {
        verdict: Some(verdict),
        tab: Some(tab.into()),
        text: format!("{verdict}: {evidence}"),
        evidence: vec![evidence],
        ..Reply::default()
    }
}

pub async fn activate(job: &Job, tab: &str) -> Result<Reply> {
    let turn = job.take_turn(job.tab(Some(tab)).await?).await?;
    job.call::<IgnoredAny>("activate", json!({ "tab": turn.tab.id })).await?;
    let reply = concluded(Verdict::Succeeded, &turn.tab.id, format!("tab {} is in front", turn.tab.id));
    turn.finish();
    Ok(reply)
}

pub async fn close(job: &Job, tab: &str) -> Result<Reply> {
    #[derive(Deserialize)]
    struct Closing {
        closed: bool,
    }
    let turn = job.take_turn(job.tab(Some(tab)).await?).await?;
    let id = &turn.tab.id;
    Ok(match job.send("close", json!({ "tab": id })).await? {
        Closing { closed: true } => concluded(Verdict::Succeeded, id, format!("closed tab {id}")),
        Closing { closed: false } => concluded(
            Verdict::NeedsHuman,
            id,
            format!("tab {id} is still open: the page asks the user whether to leave"),
        ),
    })
}

pub async fn release(job: &Job, tab: &str) -> Result<Reply> {
    let turn = job.take_turn(job.tab(Some(tab)).await?).await?;
    job.call::<IgnoredAny>("release", json!({ "tab": turn.tab.id })).await?;
    turn.tab.memory().release(job.agent());
    Ok(Reply { tab: job.tab_id(), ..Reply::saying(format!("released tab {}", turn.tab.id)) })
}

pub async fn request(job: &Job, ask: &Ask) -> Result<Reply> {
    #[derive(Deserialize)]
    struct Answer {
        permissions: Vec<Permission>,
    }
    let site = site::normalize(&ask.site)?;
    let mut permissions = if ask.permissions.is_empty() { Permission::USUAL.to_vec() } else { ask.permissions.clone() };
    // No other permission is of use without these.
    let implied = [(true, Permission::Read), (permissions.contains(&Permission::Upload), Permission::Act)];
    permissions.extend(implied.into_iter().filter_map(|(applies, permission)| applies.then_some(permission)));
    let reason = bridge_protocol::text::printable(&bridge_protocol::text::shorten(
        ask.reason.as_deref().unwrap_or_default(),
        400,
    ));
    match job.call("request", json!({ "site": site, "permissions": permissions, "reason": reason })).await {
        Ok(Answer { permissions }) => {
            Ok(Reply::saying(format!("granted {} on {site}", Permission::list(&permissions))))
        }
        Err(fault) if fault.error.code == Code::Timeout => Err(Error::new(
            Code::Timeout,
            "the user did not answer in time",
            "tell the user to expect the prompt, then ask again",
        )),
        Err(fault) => Err(fault.error),
    }
}

pub async fn revoke(job: &Job, typed: &str) -> Result<Reply> {
    #[derive(Deserialize)]
    struct Revoked {
        removed: usize,
        denied: bool,
    }
    let site = site::normalize(typed)?;
    Ok(Reply::saying(match job.call("revoke", json!({ "site": site })).await? {
        Revoked { denied: true, .. } => format!("a wider grant covers {site}, so it is now on the deny list"),
        Revoked { removed: 0, .. } => format!("nothing was granted on {site}"),
        Revoked { .. } => format!("revoked {site}"),
    }))
}

pub async fn configure(job: &Job, Configure { name, deny, off }: &Configure) -> Result<Reply> {
    let name = name.as_deref().map(|name| bridge_protocol::text::printable(name.trim()));
    if name.as_ref().is_some_and(|name| name.chars().count() > 40) {
        return Err(Error::usage("a profile's name has at most 40 characters"));
    }
    let deny = deny.as_deref().map(site::normalize).transpose()?;
    job.call::<IgnoredAny>("configure", json!({ "name": name, "deny": deny, "off": off })).await?;
    Ok(Reply::default())
}

pub async fn stop(job: &Job) -> Result<Reply> {
    job.call::<IgnoredAny>("stop", json!({})).await?;
    Ok(Reply::saying("stopped; resume in the Browser Bridge popup"))
}
