//! `console` and `network`.

use bridge_protocol::{
    Console, Exchange, Message, Network, Reply, Result, prose,
    text::{excerpt, printable, quoted, shorten},
};
use url::{Position, Url};

use super::{
    sources::Sources,
    timeline::{Timeline, rfc3339},
};
use crate::{
    link::{
        calls,
        inspection::{ConsoleEntry, ConsoleLog, NetworkEntry, NetworkLog, Recording, Stamp},
    },
    ops::{
        form,
        job::Job,
        memory::{LogCursor, Tab},
    },
    page::address,
};

fn has(text: &str, wanted: Option<&String>) -> bool {
    wanted.is_none_or(|wanted| text.to_lowercase().contains(&wanted.to_lowercase()))
}

/// Moves an agent's cursor in a log to its end, and returns where it was.
fn advance<'a>(
    job: &Job,
    tab: &Tab,
    log: &'static str,
    recording: &Recording,
    stamps: impl Iterator<Item = &'a Stamp>,
) -> Option<LogCursor> {
    let cursor = LogCursor { serial: stamps.map(|stamp| stamp.serial).max().unwrap_or(0), at: recording.now };
    tab.memory().viewer(job.agent()).log_cursors.insert(log, cursor)
}

/// `a.js:3 < b.js:9`. Those in the origin of `known` need only their paths.
fn places<'a>(places: impl IntoIterator<Item = &'a String>, known: &str) -> String {
    let origin = Url::parse(known).map(|url| format!("{}/", &url[..Position::BeforePath])).unwrap_or_default();
    let short = |place: &String| printable(&shorten(place.strip_prefix(&origin).unwrap_or(place), 200));
    places.into_iter().map(short).collect::<Vec<_>>().join(" < ")
}

fn message_line(message: &Message, age: &str) -> String {
    let callers = if message.level == "error" { places(&message.callers, &message.source) } else { String::new() };
    let parts = [
        printable(&message.level),
        excerpt(&message.text, 400),
        printable(&shorten(&message.source, 200)),
        if callers.is_empty() { callers } else { format!("< {callers}") },
        format!("({age})"),
    ];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

pub async fn console(job: &Job, console: &Console) -> Result<Reply> {
    let budget = form::bounded(console.budget)?;
    let tab = job.tab(Some(&console.tab)).await?;
    let ConsoleLog { recording, entries } = job.call(calls::Console { tab: tab.id.clone() }).await?;
    let last = advance(job, &tab, "console", &recording, entries.iter().map(|entry| &entry.stamp));
    let timeline = Timeline { recording, since: console.since, last: last.unwrap_or_default() };
    let is_wanted = |entry: &ConsoleEntry| {
        timeline.includes(&entry.stamp)
            && has(&entry.text, console.find.as_ref())
            && (!console.errors || entry.level == "error")
    };
    let (mut sources, mut messages, mut lines) = (Sources::new(job, &tab.id), Vec::new(), Vec::new());
    // The newest come first, in case not all maps are loaded.
    for ConsoleEntry { level, text, stamp } in entries.into_iter().filter(is_wanted).rev() {
        let (source, callers) = sources.locate(&stamp.stack).await;
        let message = Message { level, text, source, callers, time: rfc3339(stamp.at), load: stamp.load };
        lines.insert(0, (stamp.load, message_line(&message, &timeline.age(stamp.at))));
        messages.insert(0, message);
    }
    let (text, cut) = timeline.render(&lines, budget, "(no messages)");
    Ok(Reply { tab: job.tab_id(), messages: Some(messages.split_off(cut)), ..Reply::saying(text) })
}

fn has_failed(entry: &NetworkEntry) -> bool {
    entry.error.is_some() || entry.status.is_some_and(|status| status >= 400)
}

fn exchange_line(exchange: &Exchange, age: &str) -> String {
    let Exchange { number, method, kind, url, status, error, .. } = exchange;
    let size = |bytes: u64| if bytes < 10_000 { format!("{bytes} B") } else { format!("{} kB", bytes / 1000) };
    let details = [
        exchange.redirected_to.as_ref().map(|end| format!("redirected to {}", places([end], url))),
        exchange.mocked.then(|| "mocked".into()),
        error.clone().filter(|_| status.is_some()),
        exchange.duration_ms.map(|ms| format!("{ms} ms")),
        exchange.size.map(size),
        Some(age.into()),
    ];
    let details = details.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let status = status.map(|status| status.to_string()).or(error.clone()).unwrap_or("pending".into());
    let from = match exchange.source.as_str() {
        "" => String::new(),
        _ => format!(" from {}", places([&exchange.source].into_iter().chain(&exchange.callers), url)),
    };
    printable(&format!("{number} {method} {status} {kind} {} ({details}){from}", shorten(url, 200)))
}

async fn exchange(entry: NetworkEntry, sources: &mut Sources<'_>) -> Exchange {
    // Who loaded each picture and module would only be noise.
    let is_traced = has_failed(&entry) || matches!(&*entry.kind, "fetch" | "xhr");
    let NetworkEntry { number, method, url, kind, status, error, mocked, duration_ms, size, stamp, .. } = entry;
    let (source, callers) = sources.locate(if is_traced { &stamp.stack } else { &[] }).await;
    Exchange {
        number,
        method,
        url: address::without_secrets(&url),
        kind,
        size,
        status,
        error,
        redirected_to: entry.redirected_to.as_deref().map(address::without_secrets),
        mocked,
        source,
        callers,
        time: rfc3339(stamp.at),
        load: stamp.load,
        duration_ms,
        headers: entry.headers,
        sent: entry.sent,
        received: entry.received,
    }
}

/// The headers and bodies, which are cut to fit.
fn contents(exchange: &mut Exchange, budget: usize) -> String {
    let header = |(name, value): &(String, String)| format!("\n{}: {}", printable(name), excerpt(value, 200));
    let mut text: String = exchange.headers.iter().map(header).collect();
    for (label, body) in [("sent", &mut exchange.sent), ("received", &mut exchange.received)] {
        let Some(body) = body else { continue };
        *body = shorten(body, budget / 2).into_owned();
        text += &format!("\n{label} {}", quoted(body));
    }
    text
}

pub async fn network(job: &Job, network: &Network) -> Result<Reply> {
    let budget = form::bounded(network.budget)?;
    let tab = job.tab(Some(&network.tab)).await?;
    let NetworkLog { mut recording, entries, began } =
        job.call(calls::Network { tab: tab.id.clone(), body: network.body }).await?;
    let last = if network.body.is_some() {
        (recording.loads, recording.dropped) = Default::default();
        None
    } else {
        advance(job, &tab, "network", &recording, entries.iter().map(|entry| &entry.stamp))
    };
    let is_news =
        network.body.is_none() && recording.loads.is_empty() && last.is_none_or(|last| last.at < recording.began_at);
    let timeline = Timeline { recording, since: network.since, last: last.unwrap_or_default() };
    let is_wanted = |entry: &NetworkEntry| {
        timeline.includes(&entry.stamp)
            && has(&address::without_secrets(&entry.url), network.find.as_ref())
            && (!network.failed || has_failed(entry))
    };
    let (mut sources, mut exchanges, mut lines) = (Sources::new(job, &tab.id), Vec::new(), Vec::new());
    for entry in entries.into_iter().filter(is_wanted).rev() {
        let age = timeline.age(entry.stamp.at);
        let exchange = exchange(entry, &mut sources).await;
        lines.insert(0, (exchange.load, exchange_line(&exchange, &age)));
        exchanges.insert(0, exchange);
    }
    let began_at = timeline.recording.began_at;
    let note = match began {
        true => "(recording from now on; reload or act, then ask again)".into(),
        false => format!("(recording has only just begun, {}; reload for earlier requests)", timeline.age(began_at)),
    };
    let (mut text, cut) = timeline.render(&lines, budget - 100, if is_news { &note } else { "(no requests)" });
    let mut exchanges = exchanges.split_off(cut);
    if is_news && !lines.is_empty() {
        text = prose![text, "\n", note];
    }
    for exchange in exchanges.iter_mut().filter(|_| network.body.is_some()) {
        text = text.and(contents(exchange, budget));
    }
    let recording_since = Some(rfc3339(began_at));
    Ok(Reply { tab: job.tab_id(), requests: Some(exchanges), recording_since, ..Reply::saying(text) })
}
