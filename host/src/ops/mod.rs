//! Carrying out requests: each module joins calls to the extension with the pure functions of `page` and `act`.

mod entered;
mod inspect;
mod job;
mod listing;
mod locate;
mod look;
mod manage;
mod memory;
mod navigate;
mod perform;
mod record;
mod report;
mod settle;
mod shot;
mod wait;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use bridge_protocol::{
    Code, Error, Reply, Request, Result, Stage, Verdict, discovery::Descriptor, home::Home, limits, rpc::Call,
};
use tokio::time::{Duration, timeout_at};

use self::{job::Job, memory::Tabs};
use crate::{lock, relay::link::Link};

pub struct Host {
    link: Arc<Link>,
    home: Home,
    entered: Mutex<entered::Entered>,
    pub own: Descriptor,
    pub tabs: Tabs,
    /// Why nothing can be served.
    mismatch: Option<Error>,
}

impl Host {
    pub fn new(link: Arc<Link>, home: Home, descriptor: &Descriptor, mismatch: Option<Error>) -> Self {
        Self { link, home, entered: Mutex::default(), own: descriptor.clone(), tabs: Tabs::default(), mismatch }
    }
}

/// A file on its way to a page, in base64 pieces.
#[derive(Default)]
struct Staged {
    mime: String,
    pieces: Vec<String>,
}

/// One connection.
pub struct Client {
    agent: String,
    /// It works in the workbench.
    embedded: bool,
    staged: Mutex<HashMap<String, Staged>>,
}

impl Client {
    pub fn new(agent: String, embedded: bool) -> Self {
        Self { agent, embedded, staged: Mutex::default() }
    }

    pub fn stage(&self, Stage { name, mime, data }: Stage) -> Result<()> {
        let bytes = |piece: &String| piece.trim_end_matches('=').len() * 3 / 4;
        if data.len() % 4 != 0
            || !data.trim_end_matches('=').bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(&byte))
        {
            return Err(Error::usage("a staged piece must be whole base64"));
        }
        let mut staged = lock(&self.staged);
        let pieces = staged.values().flat_map(|file| &file.pieces);
        if pieces.clone().map(bytes).sum::<usize>() + bytes(&data) > limits::UPLOAD
            || pieces.count() > 10_000
            || name.len() + mime.len() > 8192
        {
            staged.clear();
            return Err(Error::too_large("the upload", limits::UPLOAD));
        }
        let file = staged.entry(name).or_default();
        file.mime = mime;
        file.pieces.push(data);
        Ok(())
    }
}

/// An error means that no input went out. Whatever breaks after that is `uncertain`.
pub async fn run(host: Arc<Host>, client: Arc<Client>, Call { request, timeout }: Call) -> Result<Reply> {
    let job = Job::new(host, client, timeout);
    let recorder = record::Recorder::new(&job, &request);
    let work = async {
        tokio::select! {
            biased;
            error = job.withdrawn() => Err(error),
            outcome = dispatch(&job, &request) => outcome,
        }
    };
    let late = || {
        Error::new(
            Code::Timeout,
            format!("not done within {}", humantime::format_duration(timeout)),
            "try a longer --timeout",
        )
    };
    let outcome = timeout_at(job.deadline + Duration::from_millis(100), work).await.unwrap_or_else(|_| Err(late()));
    let outcome = match outcome {
        Err(error) if error.code == Code::DialogOpen => {
            let evidence = format!("{}; hand over to the user with wait --human", error.message);
            let text = format!("needs_human: {evidence}");
            Ok(Reply {
                verdict: Some(Verdict::NeedsHuman),
                evidence: vec![evidence],
                tab: job.tab_id(),
                ..Reply::saying(text)
            })
        }
        Err(error) if job.has_sent() => Ok(job.cut_short(error)),
        Err(error) => {
            tracing::info!(code = %error.code, "refused a request");
            Err(error)
        }
        reply => reply,
    };
    recorder.finish(&outcome);
    outcome
}

/// The large futures are boxed, or every request would take the room of the largest.
async fn dispatch(job: &Job, request: &Request) -> Result<Reply> {
    if let Some(error) = job.host.mismatch.clone().filter(|_| !matches!(request, Request::Stop {})) {
        return Err(error);
    }
    match request {
        Request::Hello { .. } | Request::Stage(_) => Err(Error::internal("that request belongs to the connection")),
        Request::Status {} => manage::status(job).await,
        Request::Tabs {} => manage::tabs(job).await,
        Request::Activate { tab } => manage::activate(job, tab).await,
        Request::Close { tab } => manage::close(job, tab).await,
        Request::Release { tab } => manage::release(job, tab).await,
        Request::Request(ask) => manage::request(job, ask).await,
        Request::Revoke { site } => manage::revoke(job, site).await,
        Request::Stop {} => manage::stop(job).await,
        Request::Configure(configure) => manage::configure(job, configure).await,
        Request::History(filter) => {
            Ok(Reply { history: Some(bridge_protocol::journal::read(&job.host.home, filter)), ..Reply::default() })
        }
        Request::Console(console) => inspect::console(job, console).await,
        Request::Network(network) => inspect::network(job, network).await,
        Request::Eval(eval) => inspect::eval(job, eval).await,
        Request::Open(open) => Box::pin(navigate::open(job, open)).await,
        Request::Navigate(navigate) => Box::pin(navigate::navigate(job, navigate)).await,
        Request::Observe(observe) => look::observe(job, observe).await,
        Request::Read(read) => look::read(job, read).await,
        Request::Shot(shot) => Box::pin(shot::take(job, shot)).await,
        Request::Wait(wait) => Box::pin(wait::wait(job, wait)).await,
        Request::Input { tab, step, options } => Box::pin(perform::input(job, tab, step, options)).await,
        Request::Act { tab, steps, options } => Box::pin(perform::act(job, tab, steps, options)).await,
    }
}
