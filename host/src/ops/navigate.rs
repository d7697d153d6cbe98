//! `open` and `navigate`.

use bridge_protocol::{DialogAnswer, Error, Navigate, Open, Options, Reply, Result, site};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Value, json};

use super::{
    job::{Job, Turn, Wanted},
    report,
    settle::Scene,
};
use crate::{act::verdict::Deed, page::Page};

fn watch_options(options: &Options) -> Value {
    json!({ "accept": options.dialog == Some(DialogAnswer::Accept) })
}

pub async fn open(job: &Job, open: &Open) -> Result<Reply> {
    #[derive(Deserialize)]
    struct Opened {
        tab: String,
    }
    let url = site::address(&open.url)?;
    let budget = report::budget(false, open.options.budget)?;
    let is_name = |name: &String| {
        (1..=40).contains(&name.len())
            && name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
    };
    if !open.name.iter().all(is_name) {
        return Err(Error::usage("a tab's name starts with a letter, and has only letters, digits, - and _"));
    }
    let Opened { tab } = job
        .send("open", json!({ "url": url.as_str(), "name": open.name, "embedded": job.client.embedded, "options": watch_options(&open.options) }))
        .await?;
    let turn = job.take_turn(job.bind(&tab)).await?;
    arrive(job, turn, "opened".into(), None, &open.options, budget).await
}

pub async fn navigate(job: &Job, Navigate { tab, to, options }: &Navigate) -> Result<Reply> {
    let (to, description) = match to.as_str() {
        way @ ("back" | "forward") => (way.to_owned(), format!("went {way}")),
        "reload" => ("reload".into(), "reloaded".into()),
        address => (site::address(address)?.into(), "navigated".into()),
    };
    let budget = report::budget(false, options.budget)?;
    let turn = job.take_turn(job.tab(Some(tab)).await?).await?;
    // Navigating is the way out of a hung or broken page, so that page need not answer.
    let before = tokio::time::timeout(std::time::Duration::from_secs(1), job.look(&turn.tab, Wanted::default()))
        .await
        .ok()
        .and_then(Result::ok);
    if let Some(state) = &options.state {
        turn.tab.memory().check_state(state)?;
    }
    let wake = options.wake || options.trusted;
    job.send::<IgnoredAny>(
        "navigate",
        json!({ "tab": turn.tab.id, "to": to, "wake": wake, "options": watch_options(options) }),
    )
    .await?;
    arrive(job, turn, description, before.as_deref(), options, budget).await
}

async fn arrive(
    job: &Job,
    turn: Turn<'_>,
    description: String,
    before: Option<&Page>,
    options: &Options,
    budget: Option<usize>,
) -> Result<Reply> {
    let (tab, deed) = (&*turn.tab, Deed { description, ..Deed::default() });
    let mut settled =
        Scene { job, tab, deed: &deed, before, target: None, expect_text: options.expect_text.as_deref() }
            .settle()
            .await?;
    settled.unprompted.clear();
    let reply = report::conclude(job, tab, report::verdict(tab, &settled), None, &settled, budget);
    turn.finish();
    Ok(reply)
}
