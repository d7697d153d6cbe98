//! Requests about browsers, tabs and access, which show no page.

use bridge_protocol::{
    Advice, Ask, Browser, Close, Code, Configure, DialogAnswer, Error, Permission, Prose, Reply, Result, Tab, Verdict,
    discovery::{Descriptor, WORKBENCH},
    prose, site,
};

use super::{handover::shown_reason, job::Job, later, listing::tab_line};
use crate::{
    link::{
        calls,
        results::{Closed, Granted, ListedTab, Listing, Revoked},
    },
    page::address,
};

pub async fn status(job: &Job) -> Result<Reply> {
    let mut browser = Browser::from(job.call(calls::Status {}).await?);
    let host = Descriptor { name: browser.name.clone(), ..job.host.descriptor.clone() };
    browser.default = host.is_default(&job.host.home);
    let mut workbench = Browser {
        profile: host.workbench().choice(),
        browser: WORKBENCH.into(),
        default: host.workbench().is_default(&job.host.home),
        ..browser.clone()
    };
    workbench
        .abilities
        .retain(|ability| !matches!(ability.as_str(), "inspect" | "eval" | "emulate" | "mock" | "print"));
    let listed = [(!job.client.embedded).then_some(browser), host.has_workbench().then_some(workbench)];
    Ok(Reply { browsers: Some(listed.into_iter().flatten().collect()), ..Reply::default() })
}

pub async fn tabs(job: &Job) -> Result<Reply> {
    let Listing { tabs, ungranted, .. } = job.listing().await?;
    let mut lines: Vec<Prose> = tabs.iter().map(|tab| tab_line(tab).into()).collect();
    match (tabs.len(), ungranted) {
        (0, _) => lines.push(prose![
            format!("no granted tabs, {ungranted} not granted; next: "),
            Advice::OPEN,
            ", or ",
            Advice::REQUEST
        ]),
        (_, 0) => {}
        _ => lines.push(format!("{ungranted} more not granted").into()),
    }
    let listed = |ListedTab { tab, name, title, url, active }| Tab {
        tab,
        name,
        title,
        url: address::without_secrets(&url),
        active,
    };
    let tabs = tabs.into_iter().map(listed).collect();
    Ok(Reply { tabs: Some(tabs), ungranted_tabs: Some(ungranted), ..Reply::saying(Prose::join(&lines, "\n")) })
}

fn concluded(verdict: Verdict, tab: &str, evidence: String) -> Reply {
    Reply::judging(verdict, Some(tab.into()), &[evidence.into()])
}

pub async fn activate(job: &Job, tab: &str) -> Result<Reply> {
    let turn = job.take_turn(job.tab(Some(tab)).await?).await?;
    job.call(calls::Activate { tab: turn.tab.id.clone() }).await?;
    let reply = concluded(Verdict::Succeeded, &turn.tab.id, format!("tab {} is in front", turn.tab.id));
    turn.finish();
    Ok(reply)
}

pub async fn close(job: &Job, Close { tab, dialog }: &Close) -> Result<Reply> {
    let turn = job.take_turn(job.tab(Some(tab)).await?).await?;
    let id = &turn.tab.id;
    later::catch_up(job, &turn.tab).await;
    Ok(
        match job.call(calls::Close { tab: id.clone(), accept_dialogs: *dialog == Some(DialogAnswer::Accept) }).await? {
            Closed { closed: true } => concluded(Verdict::Succeeded, id, format!("closed tab {id}")),
            Closed { closed: false } => concluded(
                Verdict::NeedsHuman,
                id,
                format!("tab {id} is still open: the page asks the user whether to leave"),
            ),
        },
    )
}

pub async fn release(job: &Job, tab: &str) -> Result<Reply> {
    let turn = job.take_turn(job.tab(Some(tab)).await?).await?;
    later::catch_up(job, &turn.tab).await;
    job.call(calls::Release { tab: turn.tab.id.clone() }).await?;
    turn.tab.memory().release(job.agent());
    Ok(Reply { tab: job.tab_id(), ..Reply::saying(format!("released tab {}", turn.tab.id)) })
}

pub async fn request(job: &Job, ask: &Ask) -> Result<Reply> {
    let site = site::normalize(&ask.site)?;
    let mut permissions = ask.permissions.clone();
    // No other permission is of use without these. The user may give `act` in place of `propose`.
    let needs_input = permissions.is_empty() || permissions.contains(&Permission::Upload);
    let implied = [(true, Permission::Read), (needs_input, Permission::Propose)];
    permissions.extend(implied.into_iter().filter_map(|(applies, permission)| applies.then_some(permission)));
    let reason = shown_reason(ask.reason.as_deref());
    match job.call(calls::Request { site: site.clone(), permissions, reason }).await {
        Ok(Granted { permissions }) => {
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
    let site = site::normalize(typed)?;
    Ok(Reply::saying(match job.call(calls::Revoke { site: site.clone() }).await? {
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
    job.call(calls::Configure { name, deny, off: off.clone() }).await?;
    Ok(Reply::default())
}

pub async fn stop(job: &Job) -> Result<Reply> {
    job.call(calls::Stop {}).await?;
    Ok(Reply::saying("stopped; resume in the Browser Bridge popup"))
}
