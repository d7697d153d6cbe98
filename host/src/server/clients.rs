//! One client's connection: lines in, requests run side by side, lines out.

use std::{io, sync::Arc};

use bridge_protocol::{
    Advice, Code, Error, Reply, Request, Result, limits, prose,
    rpc::{self, Call, PROTOCOL},
    transport::Stream,
};
use serde_json::Value;
use tokio::{
    io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    sync::{Semaphore, mpsc},
    task::JoinSet,
};

use crate::{
    ops::{self, client::Client, host::Host, lifeline::Lifeline},
    support::VERSION,
};

/// A client that floods, or never reads, waits for its own replies and holds up nobody else.
const REQUESTS_AT_ONCE: usize = 16;

enum RequestLine {
    Whole(Vec<u8>),
    TooLong,
}

async fn next_line(input: &mut (impl AsyncBufRead + Unpin)) -> io::Result<Option<RequestLine>> {
    let mut line = Vec::new();
    input.take(limits::REQUEST_LINE as u64 + 1).read_until(b'\n', &mut line).await?;
    if line.ends_with(b"\n") {
        return Ok(Some(RequestLine::Whole(line)));
    }
    if line.len() <= limits::REQUEST_LINE {
        // A line cut off by a hang-up is never run.
        return Ok(None);
    }
    Ok(Some(RequestLine::TooLong))
}

async fn skip_line(input: &mut (impl AsyncBufRead + Unpin)) -> io::Result<()> {
    let mut rest = Vec::new();
    while input.take(1 << 16).read_until(b'\n', &mut rest).await? > 0 && !rest.ends_with(b"\n") {
        rest.clear();
    }
    Ok(())
}

fn greet(
    host: &Host,
    protocol: u32,
    agent: Option<String>,
    embedded: bool,
    lines: mpsc::Sender<Vec<u8>>,
) -> Result<(Client, Reply)> {
    if protocol != PROTOCOL {
        let message = format!("the client speaks protocol {protocol}, and this host ({VERSION}) speaks {PROTOCOL}");
        return Err(Error::new(
            Code::VersionMismatch,
            message,
            "install bridge and bridge-client together, then restart the browser",
        ));
    }
    let agent = agent.unwrap_or_else(|| "default".into());
    let is_plain = |c: char| c.is_alphanumeric() || " -_.@/".contains(c);
    if agent.trim().is_empty() || agent.chars().count() > 64 || !agent.chars().all(is_plain) {
        return Err(Error::usage("an agent's name is 1 to 64 letters, digits, spaces or -_.@/"));
    }
    if embedded && !host.descriptor.has_workbench() {
        return Err(Error::new(
            Code::Unsupported,
            "Firefox has no workbench",
            prose!["use ", Advice::option_with("browser", "firefox"), ", or a Chromium browser"],
        ));
    }
    Ok((
        Client::new(agent, embedded, lines),
        Reply { protocol: Some(PROTOCOL), version: Some(VERSION.into()), ..Reply::default() },
    ))
}

pub async fn turn_away(mut stream: Stream, error: Error) {
    let _ = stream.write_all(&rpc::encode_response(Value::Null, Err(error))).await;
}

/// Returns when the client hangs up, which cancels whatever it still had running.
pub async fn serve(host: Arc<Host>, stream: Stream) {
    let (replies, mut queue) = mpsc::channel::<Vec<u8>>(1);
    let writing = async {
        while let Some(line) = queue.recv().await {
            (&stream).write_all(&line).await?;
        }
        io::Result::Ok(())
    };
    let _ = tokio::select! {
        biased;
        written = writing => written,
        read = read_requests(&host, BufReader::new(&stream), replies) => read,
    };
}

async fn read_requests(
    host: &Arc<Host>,
    mut input: impl AsyncBufRead + Unpin,
    replies: mpsc::Sender<Vec<u8>>,
) -> io::Result<()> {
    let mut client: Option<Arc<Client>> = None;
    let mut lifeline = None;
    let mut running = JoinSet::new();
    let slots = Arc::new(Semaphore::new(REQUESTS_AT_ONCE));
    while let Some(line) = next_line(&mut input).await? {
        let (id, call) = match &line {
            RequestLine::Whole(line) if line.trim_ascii().is_empty() => continue,
            RequestLine::Whole(line) => rpc::decode_call(line),
            RequestLine::TooLong => {
                (Some(Value::Null), Err(Error::too_large("the request line", limits::REQUEST_LINE).into()))
            }
        };
        // Nobody could be told the outcome of a request without an id, so it is not run.
        let Some(id) = id else { continue };
        let outcome = match (call, &client) {
            (Err(failure), _) => Err(failure),
            (Ok(Call { request: Request::Hello { protocol, agent, embedded }, .. }), _) => {
                greet(host, protocol, agent, embedded, replies.clone())
                    .map(|(greeted, reply)| {
                        client = Some(Arc::new(greeted));
                        reply
                    })
                    .map_err(Into::into)
            }
            (Ok(_), None) => {
                Err(Error::new(Code::Usage, "the first request must be hello", r#"send hello with {"protocol": 1}"#)
                    .into())
            }
            // Pieces of a file must be kept in the order in which they came.
            (Ok(Call { request: Request::Stage(piece), .. }), Some(client)) => {
                client.stage(piece).map(|()| Reply::default()).map_err(Into::into)
            }
            (Ok(Call { request: Request::Collect {}, .. }), Some(client)) => client.collect().map_err(Into::into),
            (Ok(Call { request: Request::Secret { text, site }, .. }), Some(client)) => {
                client.add_secret(text, &site).map(|()| Reply::default()).map_err(Into::into)
            }
            (Ok(Call { request: Request::Lifeline {}, .. }), Some(client)) => {
                lifeline.get_or_insert_with(|| Lifeline::new(Arc::clone(host), Arc::clone(client)));
                Ok(Reply::default())
            }
            (Ok(call), Some(client)) => {
                let slot = Arc::clone(&slots).acquire_owned().await;
                let (host, client, replies) = (Arc::clone(host), Arc::clone(client), replies.clone());
                while running.try_join_next().is_some() {}
                running.spawn(async move {
                    let outcome = ops::run(host, client, call).await;
                    let _ = replies.send(rpc::encode_response(id, outcome)).await;
                    drop(slot);
                });
                continue;
            }
        };
        replies.send(rpc::encode_response(id, outcome)).await.map_err(io::Error::other)?;
        if matches!(line, RequestLine::TooLong) {
            skip_line(&mut input).await?;
        }
    }
    Ok(())
}
