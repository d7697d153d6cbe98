//! `console`, `network` and `eval`, for those who debug their own apps.

use bridge_protocol::{
    Console, Error, Eval, Exchange, Message, Network, Reply, Result, Verdict, limits,
    text::{excerpt, printable, quoted, shorten},
};
use serde_json::Value;

use super::{form, job::Job};
use crate::{
    link::{
        calls,
        results::{Evaluated, NetworkLog},
    },
    page::address,
};

fn has(text: &str, wanted: Option<&String>) -> bool {
    wanted.is_none_or(|wanted| text.to_lowercase().contains(&wanted.to_lowercase()))
}

/// Keeps the newest entries whose lines fit, and says how many went.
fn newest<T>(entries: &mut Vec<T>, budget: Option<usize>, line: impl Fn(&T) -> String, none: &str) -> String {
    let mut room = budget.unwrap_or(usize::MAX).saturating_sub(50);
    let fits = |line: &String| room.checked_sub(line.len() + 1).map(|left| room = left).is_some();
    let mut lines: Vec<_> = entries.iter().rev().map(line).take_while(fits).collect();
    let dropped = entries.drain(..entries.len() - lines.len()).count();
    lines.extend((dropped > 0).then(|| format!("… {dropped} earlier; narrow with --find")));
    lines.reverse();
    if lines.is_empty() { none.into() } else { lines.join("\n") }
}

pub async fn console(job: &Job, console: &Console) -> Result<Reply> {
    let budget = form::budget(false, console.budget)?;
    let tab = job.tab(Some(&console.tab)).await?;
    let log = job.call(calls::Console { tab: tab.id.clone() }).await?;
    let mut entries: Vec<_> = log.entries.into_iter().map(Message::from).collect();
    entries
        .retain(|message| has(&message.text, console.find.as_ref()) && (!console.errors || message.level == "error"));
    entries.iter_mut().for_each(|message| message.source = address::without_secrets(&message.source));
    let line = |message: &Message| {
        format!("{} {} {}", printable(&message.level), excerpt(&message.text, 400), shorten(&message.source, 100))
            .trim_end()
            .to_owned()
    };
    let text = newest(&mut entries, budget, line, "(no messages)");
    Ok(Reply { tab: job.tab_id(), messages: Some(entries), ..Reply::saying(text) })
}

pub async fn network(job: &Job, network: &Network) -> Result<Reply> {
    let budget = form::budget(false, network.budget)?;
    let tab = job.tab(Some(&network.tab)).await?;
    let NetworkLog { entries, began } = job.call(calls::Network { tab: tab.id.clone(), body: network.body }).await?;
    let mut entries: Vec<_> = entries.into_iter().map(Exchange::from).collect();
    entries.iter_mut().for_each(|exchange| exchange.url = address::without_secrets(&exchange.url));
    let has_failed =
        |exchange: &Exchange| exchange.error.is_some() || exchange.status.is_some_and(|status| status >= 400);
    entries.retain(|exchange| has(&exchange.url, network.find.as_ref()) && (!network.failed || has_failed(exchange)));
    let line = |exchange: &Exchange| {
        let status =
            exchange.status.map(|status| status.to_string()).or(exchange.error.clone()).unwrap_or("pending".into());
        printable(&format!(
            "{} {} {status} {} {}",
            exchange.number,
            exchange.method,
            exchange.kind,
            shorten(&exchange.url, 200)
        ))
    };
    let mut text = newest(
        &mut entries,
        budget,
        line,
        if began { "(recording from now on; reload or act, then ask again)" } else { "(no requests)" },
    );
    for exchange in entries.iter_mut().filter(|_| network.body.is_some()) {
        text.extend(
            exchange.headers.iter().map(|(name, value)| format!("\n{}: {}", printable(name), excerpt(value, 200))),
        );
        for (label, body) in [("sent", &mut exchange.sent), ("received", &mut exchange.received)] {
            let Some(body) = body else { continue };
            *body = shorten(body, budget.unwrap_or(limits::BUDGET) / 2).into_owned();
            text += &format!("\n{label} {}", quoted(body));
        }
    }
    Ok(Reply { tab: job.tab_id(), requests: Some(entries), ..Reply::saying(text) })
}

pub async fn eval(job: &Job, eval: &Eval) -> Result<Reply> {
    let budget = form::budget(false, eval.budget)?.unwrap_or(limits::BUDGET);
    if eval.script.len() > limits::TEXT {
        return Err(Error::too_large("the script", limits::TEXT));
    }
    let turn = job.take_turn(job.tab(Some(&eval.tab)).await?).await?;
    let Evaluated { value, thrown } =
        job.call(calls::Eval { tab: turn.tab.id.clone(), script: eval.script.clone() }).await?;
    turn.finish();
    if let Some(thrown) = thrown {
        let evidence = format!("the script threw {}; part of it may have run", excerpt(&thrown, 400));
        return Ok(Reply::judging(Verdict::Uncertain, job.tab_id(), &[evidence.into()]));
    }
    let json = printable(&value.as_ref().map_or("undefined".into(), Value::to_string));
    let text = if json.len() > budget {
        format!("{}\n(cut from {} bytes; raise --budget)", shorten(&json, budget / 4), json.len())
    } else {
        json
    };
    Ok(Reply { tab: job.tab_id(), value, ..Reply::saying(text) })
}
