//! Running tasks against the browsers, over connections that are kept and renewed.

use std::{
    collections::HashMap,
    io::{self, IsTerminal, Write},
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use bridge_protocol::{
    Code, Error, Reply, Request, Result, Shot, Table, connection::Connection, discovery::Dialer, home::Home,
    text::printable,
};

use tokio::sync::watch;

use crate::{args::Global, destination::Destination, files, lifelines::Lifelines, listings, task::Task};

/// A socket, and whether the connection is to its workbench.
type Endpoint = (PathBuf, bool);

pub struct Session {
    pub dialer: Dialer,
    pub timeout: Option<Duration>,
    /// With these, the agent's tabs are released when the process ends.
    pub lifelines: Option<Arc<Lifelines>>,
    connections: HashMap<Endpoint, Connection>,
    interrupted: Option<watch::Receiver<bool>>,
}

/// Set once this process may have sent input. After that nothing exits 1.
static HAS_WRITTEN: AtomicBool = AtomicBool::new(false);

pub fn has_written() -> bool {
    HAS_WRITTEN.load(Ordering::SeqCst)
}

impl Session {
    pub fn new(global: &Global) -> Result<Self> {
        let dialer = Dialer::for_user(&Home::locate()?, None);
        let mut session =
            Self { dialer, timeout: None, lifelines: None, connections: HashMap::new(), interrupted: None };
        session.adopt(global, global);
        Ok(session)
    }

    /// Takes the options of one line of a script; those that it lacks come from the `batch` command.
    pub fn adopt(&mut self, line: &Global, script: &Global) {
        let named = line.agent.clone().or(script.agent.clone());
        let agent = named
            .or_else(|| std::env::var("BRIDGE_AGENT").ok().filter(|name| !name.is_empty()))
            .unwrap_or("default".into());
        if agent != self.dialer.agent {
            self.connections.clear();
        }
        self.dialer.agent = agent;
        self.dialer.browser = line.browser.clone().or(script.browser.clone());
        self.dialer.socket = line.socket.clone().or(script.socket.clone());
        self.timeout = line.timeout.or(script.timeout);
    }

    /// Completes once Ctrl-C has been pressed, at any time since the first call.
    pub fn interruption(&mut self) -> impl Future<Output = Error> + use<> {
        let mut interrupted = self.interrupted.get_or_insert_with(listen_for_signals).clone();
        async move {
            if interrupted.wait_for(|&is_so| is_so).await.is_err() {
                std::future::pending().await
            }
            Error::new(Code::Cancelled, "interrupted", "observe the tab")
        }
    }

    /// Ctrl-C hangs up, which makes the host cancel the request.
    pub async fn run_until_interrupted(&mut self, task: &Task) -> Result<Reply> {
        tokio::select! {
            biased;
            error = self.interruption() => if has_written() { Ok(Reply::cut_short(task.request.tab(), error)) } else { Err(error) },
            outcome = self.run(task) => outcome,
        }
    }

    async fn connect(&mut self, tab: Option<&str>, patience: Duration) -> Result<(Endpoint, Connection)> {
        if !self.connections.is_empty()
            && let [only] = &self.dialer.candidates(tab)?[..]
            && let Some((endpoint, mut connection)) =
                self.connections.remove_entry(&(only.socket.clone(), only.embedded))
            && connection.is_usable().await
        {
            return Ok((endpoint, connection));
        }
        self.dialer.connect(tab, patience).await.map(|(host, connection)| ((host.socket, host.embedded), connection))
    }

    pub async fn run(&mut self, task: &Task) -> Result<Reply> {
        let mut request = task.request.clone();
        let patience = self.timeout.unwrap_or(request.default_timeout());
        if request == (Request::Status {}) {
            return listings::browsers(&self.dialer, patience).await;
        }
        let uploads = files::open_uploads(&mut request)?;
        let draft = task.destination.as_ref().map(Destination::begin).transpose()?;
        let began = Instant::now();
        let (endpoint, mut connection) = self.connect(request.tab(), patience).await?;
        if let Some(lifelines) = &self.lifelines {
            lifelines.keep(&endpoint.0, &self.dialer.agent, patience).await;
        }
        // Waiting for a host that restarts counts against the deadline. Whole tenths keep the figure in errors round.
        let patience = patience.saturating_sub(Duration::from_millis(began.elapsed().as_millis() as u64 / 100 * 100));
        for piece in task.preamble.iter().cloned().map(Ok).chain(uploads.into_iter().flatten()) {
            connection.call(&piece?, patience).await?;
        }
        connection.on_progress = show_progress;
        let had_written = HAS_WRITTEN.fetch_or(request.writes(), Ordering::SeqCst);
        let mut outcome = connection.call(&request, patience).await;
        if matches!(request, Request::Table(Table { progress: true, .. })) {
            show_progress("");
        }
        if outcome.is_err() {
            HAS_WRITTEN.store(had_written, Ordering::SeqCst);
        }
        if let (Ok(reply), Some(shot)) = (&mut outcome, task.then_shoot.as_ref())
            && reply.verdict.is_none()
        {
            let picture =
                connection.call(&Request::Shot(Shot { tab: reply.tab.clone(), ..shot.clone() }), patience).await?;
            if !reply.text.is_empty() {
                reply.text += &format!("\n{}", picture.text);
            }
            reply.image = picture.image;
        }
        if let (Ok(reply), Some((destination, draft))) = (&mut outcome, task.destination.as_ref().zip(draft)) {
            outcome = destination.finish(draft, std::mem::take(reply), &mut connection, patience).await;
        }
        self.connections.insert(endpoint, connection);
        let mut reply = outcome?;
        if let Some(file) = &task.image_file {
            files::save_image(&mut reply, file)?;
        }
        Ok(reply)
    }
}

/// Rewrites a terminal's last line.
pub fn show_progress(text: &str) {
    if io::stderr().is_terminal() {
        let _ = write!(io::stderr(), "\r\x1b[K{}", printable(text));
    }
}

fn listen_for_signals() -> watch::Receiver<bool> {
    let (sender, receiver) = watch::channel(false);
    #[cfg(unix)]
    let signals = [tokio::signal::unix::SignalKind::interrupt(), tokio::signal::unix::SignalKind::terminate()]
        .map(tokio::signal::unix::signal);
    #[cfg(windows)]
    let signals = [tokio::signal::windows::ctrl_c()];
    for (mut signal, sender) in signals.into_iter().flatten().zip(std::iter::repeat(sender)) {
        tokio::spawn(async move { sender.send(signal.recv().await.is_some()) });
    }
    receiver
}
