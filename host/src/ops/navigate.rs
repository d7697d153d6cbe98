//! `open` and `navigate`.

use std::sync::Arc;

use super::{
    form::Form,
    job::{Job, Turn},
    logbook::new_action,
    report,
    run::{Paused, Underway},
    settle::settle,
};
use crate::{
    action::verdict::SentInput,
    link::calls::{self, ReadOptions, Way},
    page::Page,
};
use bridge_protocol::{Error, Navigate, Open, Options, Reply, Result, site};

enum Destination {
    History(Way),
    Address(String),
}

pub async fn open(job: &Job, open: &Open) -> Result<Reply> {
    let url = site::address(&open.url)?;
    let form = Form::of_action(&open.options)?;
    let is_name = |name: &String| {
        (1..=40).contains(&name.len())
            && name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
    };
    if !open.name.iter().all(is_name) {
        return Err(Error::usage("a tab's name starts with a letter, and has only letters, digits, - and _"));
    }
    let (name, embedded, action) = (open.name.clone(), job.client.embedded, new_action());
    let tab = job
        .call(calls::Open { url: url.into(), name, embedded, action, accept_dialogs: open.options.accepts_dialogs() })
        .await?
        .tab;
    let turn = job.take_turn(job.bind(&tab)).await?;
    arrive(job, turn, load(action, "opened", None, &open.options), form).await
}

pub async fn navigate(job: &Job, Navigate { tab, to, options }: &Navigate) -> Result<Reply> {
    let (to, description) = match to.as_str() {
        "back" => (Destination::History(Way::Back), "went back"),
        "forward" => (Destination::History(Way::Forward), "went forward"),
        "reload" => (Destination::History(Way::Reload), "reloaded"),
        address => (Destination::Address(site::address(address)?.into()), "navigated"),
    };
    let form = Form::of_action(options)?;
    let turn = job.take_turn(job.tab(Some(tab)).await?).await?;
    // Navigating is the way out of a hung or broken page, so that page need not answer.
    let before = tokio::time::timeout(std::time::Duration::from_secs(1), job.look(&turn.tab, ReadOptions::default()))
        .await
        .ok()
        .and_then(Result::ok);
    if let Some(state) = &options.state {
        turn.tab.memory().check_state(state)?;
    }
    let (tab, wake, accept_dialogs) = (turn.tab.id.clone(), job.wakes, options.accepts_dialogs());
    let action = new_action();
    match to {
        Destination::History(way) => job.call(calls::Traverse { tab, way, wake, action, accept_dialogs }).await?,
        Destination::Address(url) => job.call(calls::Navigate { tab, url, wake, action, accept_dialogs }).await?,
    };
    arrive(job, turn, load(action, description, before, options), form).await
}

fn load(action: u32, description: &str, before: Option<Arc<Page>>, options: &Options) -> Underway {
    let sent = SentInput { description: description.into(), ..SentInput::default() };
    Underway { action, sent, before, expect_text: options.expect_text.clone() }
}

pub async fn arrive(job: &Job, turn: Turn<'_>, load: Underway, form: Form) -> Result<Reply> {
    let tab = &*turn.tab;
    job.read_log(tab, 0).await?;
    let mut settled = settle(job, tab, &load).await?;
    settled.unprompted.clear();
    let reply = report::conclude(job, tab, report::verdict(tab, &settled), None, &settled, form);
    if settled.awaits_user() {
        turn.park(load.action, Paused::Load(Box::new(load)), form);
    } else {
        turn.finish();
    }
    Ok(reply)
}
