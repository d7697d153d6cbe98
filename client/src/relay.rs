//! `relay`: agents' connections, carried from another machine over one command's standard input and output.
//!
//! The near end runs beside the browser and starts the command. The far end poses as a host there.

use std::{ffi::OsString, fs, io::Write, process::Stdio, time::Duration};

use bridge_protocol::{
    Code, Error, Result,
    discovery::{self, Descriptor, Dialer},
    home::Home,
    limits, rpc, transport,
};
use futures::StreamExt;
use tokio::{
    io::{self, AsyncBufRead, AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader},
    process::Command,
};
use tokio_yamux::{Config, Session as Multiplexer, StreamHandle};

use crate::session::Session;

const GREETING: &[u8] = b"browser-bridge relay 1\n";
/// How much a login script may print before the greeting.
const MOST_NOISE: u64 = 64 * 1024;
const PROFILE: &str = "relay";

fn config() -> Config {
    // A write waits for as long as the other end does not read, and a slow line is no fault.
    Config { connection_write_timeout: Duration::from_secs(60), ..Config::default() }
}

pub async fn run(mut session: Session, command: &[OsString]) -> Result<()> {
    let interrupted = session.interruption();
    let relaying = async {
        match command.split_first() {
            Some((program, args)) => near_end(&session.dialer, Command::new(program).args(args)).await,
            None => far_end(&session.dialer.home).await,
        }
    };
    tokio::select! {
        outcome = relaying => outcome,
        _ = interrupted => Ok(()),
    }
}

async fn pipe(mut stream: StreamHandle, mut socket: impl AsyncRead + AsyncWrite + Unpin) {
    let ((mut from_stream, mut to_stream), (mut from_socket, mut to_socket)) =
        (io::split(&mut stream), io::split(&mut socket));
    // The first end to hang up ends both, since that is what cancels a request and releases an agent's tabs.
    tokio::select! {
        _ = io::copy(&mut from_stream, &mut to_socket) => {}
        _ = io::copy(&mut from_socket, &mut to_stream) => {}
    }
    // A stream that is only dropped is reset, and loses what it has yet to deliver.
    let _ = stream.shutdown().await;
}

/// The browser is chosen anew for each connection, so one that restarts is found again.
async fn join_to_browser(mut stream: StreamHandle, dialer: Dialer) {
    let connecting = async {
        let (host, _) = dialer.connect(None, limits::TIMEOUT).await?;
        transport::connect(&host.socket).await.map_err(|cause| Error::file("connect to", &host.socket, cause))
    };
    match connecting.await {
        Ok(socket) => pipe(stream, socket).await,
        Err(error) => {
            let error = Error { message: format!("at the browser's end of the relay: {}", error.message), ..error };
            let _ = stream.write_all(&rpc::encode_response(1.into(), Err(error))).await;
            let _ = stream.shutdown().await;
        }
    }
}

async fn is_greeted(output: impl AsyncBufRead + Unpin) -> bool {
    let (mut output, mut line) = (output.take(MOST_NOISE), Vec::new());
    while output.read_until(b'\n', &mut line).await.is_ok_and(|count| count > 0) {
        if std::mem::take(&mut line).ends_with(GREETING) {
            return true;
        }
    }
    false
}

async fn near_end(dialer: &Dialer, command: &mut Command) -> Result<()> {
    let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn();
    let mut child = started.map_err(|cause| Error::file("start", command.as_std().get_program().as_ref(), cause))?;
    let pipes = child.stdout.take().map(BufReader::new).zip(child.stdin.take());
    let (mut output, input) = pipes.ok_or_else(|| Error::internal("the command has no pipes"))?;
    if !is_greeted(&mut output).await {
        let next = "end the command with the path of bridge-client there and the word relay, and give it no terminal";
        return Err(Error::new(Code::NotConnected, "the command did not start a relay", next));
    }
    let _ = writeln!(std::io::stdout(), "ready: agents there can use all that you granted; end with Ctrl-C");
    let mut streams = Multiplexer::new_server(io::join(output, input), config());
    while let Some(Ok(stream)) = streams.next().await {
        tokio::spawn(join_to_browser(stream, dialer.clone()));
    }
    Err(Error::new(Code::NotConnected, "the relay's command has ended or stopped answering", "run it again"))
}

/// The far end's files in `run/`. A later relay takes them over, since a lost line can leave this one waiting.
struct Listing<'a> {
    home: &'a Home,
    descriptor: Descriptor,
    _lock: fs::File,
}

impl<'a> Listing<'a> {
    fn publish(home: &'a Home) -> Result<(Self, transport::Listener)> {
        let stem = home.private_dir("run")?.join(PROFILE);
        // The lock tells doctor and hosts that these files are not stale.
        let lock = fs::File::create(stem.with_extension("lock")).and_then(|lock| lock.lock_shared().map(|()| lock));
        let lock = lock.map_err(|cause| Error::file("lock", &stem, cause))?;
        let pid = std::process::id();
        // A pipe, unlike a socket's file, cannot be replaced while its owner lives.
        let socket =
            transport::endpoint(home, &if cfg!(windows) { format!("{PROFILE}{pid}") } else { PROFILE.into() })?;
        let listener = transport::Listener::bind(&socket).map_err(|cause| Error::file("listen on", &socket, cause))?;
        let (profile, browser) = (PROFILE.into(), PROFILE.into());
        let descriptor = Descriptor { version: 1, profile, browser, pid, socket, ..Descriptor::default() };
        descriptor.publish(home)?;
        Ok((Self { home, descriptor, _lock: lock }, listener))
    }
}

impl Drop for Listing<'_> {
    fn drop(&mut self) {
        if discovery::descriptors(self.home).contains(&self.descriptor) {
            discovery::withdraw(self.home, PROFILE);
        }
    }
}

async fn far_end(home: &Home) -> Result<()> {
    if std::io::IsTerminal::is_terminal(&std::io::stdin()) {
        let next = "beside the browser, run: bridge-client relay -- ssh SERVER bridge-client relay (with no -t)";
        return Err(Error::new(Code::Usage, "a relay's far end cannot run on a terminal", next));
    }
    let (_listing, listener) = Listing::publish(home)?;
    let mut output = io::stdout();
    output.write_all(GREETING).await.and(output.flush().await).map_err(Error::internal)?;
    let mut streams = Multiplexer::new_client(io::join(io::stdin(), output), config());
    loop {
        tokio::select! {
            accepted = listener.accept() => {
                if let Ok((socket, Ok(stream))) = accepted.map(|socket| (socket, streams.open_stream())) {
                    tokio::spawn(pipe(stream, socket));
                }
            }
            opened = streams.next() => if !matches!(opened, Some(Ok(_))) { return Ok(()) },
        }
    }
}
