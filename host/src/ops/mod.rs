//! Carrying out requests: each module joins calls to the extension with the pure functions of `page` and `action`.

mod approval;
mod carry;
pub mod client;
mod entered;
mod form;
mod handover;
pub mod host;
mod inspect;
mod job;
mod journal;
mod later;
pub mod lifeline;
mod listing;
mod locate;
mod logbook;
mod manage;
mod memory;
mod navigate;
mod observe;
mod pdf;
mod perform;
mod print;
mod recorder;
mod report;
mod run;
mod save;
mod settle;
mod shot;
mod spool;
mod table;
mod tools;
mod wait;

use std::sync::Arc;

use bridge_protocol::{Advice, Code, Error, Reply, Request, Result, Verdict, prose, rpc::Call};
use tokio::time::{Duration, timeout_at};

use self::{client::Client, host::Host, job::Job};
use crate::action::verdict::hand_over;

/// An error means that no input went out. Whatever breaks after that is `uncertain`.
pub async fn run(host: Arc<Host>, client: Arc<Client>, Call { request, timeout }: Call) -> Result<Reply> {
    let job = Job::new(host, client, timeout, request.wakes());
    let recorder = journal::Recorder::new(&job, &request);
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
            prose!["try a longer ", Advice::option("timeout")],
        )
    };
    let outcome = timeout_at(job.deadline + Duration::from_millis(100), work).await.unwrap_or_else(|_| Err(late()));
    let outcome = match outcome {
        Err(error) if error.code == Code::DialogOpen => {
            let sent = job.has_sent().then(|| "the input went out, so do not repeat it".into());
            let evidence: Vec<_> = [hand_over(error.message)].into_iter().chain(sent).collect();
            Ok(Reply::judging(Verdict::NeedsHuman, job.tab_id(), &evidence))
        }
        Err(error) if job.has_sent() => Ok(job.cut_short(error)),
        Err(error) => {
            tracing::info!(code = %error.code, "refused a request");
            Err(error)
        }
        reply => reply,
    };
    recorder.finish(&outcome);
    Ok(later::tell(&job, outcome?).await)
}

/// The large futures are boxed, or every request would take the room of the largest.
async fn dispatch(job: &Job, request: &Request) -> Result<Reply> {
    if let Some(error) = job.host.mismatch.clone().filter(|_| !matches!(request, Request::Stop {})) {
        return Err(error);
    }
    if request.needs_debugger() && !job.host.descriptor.has_debugger() {
        let instead = prose!["do without ", Advice::option("trusted"), " and ", Advice::option("wake"), ", or "];
        let next = if request.wakes() { instead } else { Default::default() }.and("use a Chromium browser");
        return Err(Error::new(Code::Unsupported, "this browser gives extensions no debugger", next));
    }
    match request {
        Request::Hello { .. }
        | Request::Lifeline {}
        | Request::Stage(_)
        | Request::Collect {}
        | Request::Secret { .. } => Err(Error::internal("that request belongs to the connection")),
        Request::Status {} => manage::status(job).await,
        Request::Tabs {} => manage::tabs(job).await,
        Request::Resolve { tab } => Ok(Reply { tab: Some(job.resolve(Some(tab)).await?), ..Reply::default() }),
        Request::Activate { tab } => manage::activate(job, tab).await,
        Request::Close(close) => manage::close(job, close).await,
        Request::Release { tab } => manage::release(job, tab).await,
        Request::Request(ask) => manage::request(job, ask).await,
        Request::Revoke { site } => manage::revoke(job, site).await,
        Request::Stop {} => manage::stop(job).await,
        Request::Configure(configure) => manage::configure(job, configure).await,
        Request::History(filter) => {
            Ok(Reply { history: Some(bridge_protocol::journal::read(&job.host.home, filter)), ..Reply::default() })
        }
        Request::Console(console) => Box::pin(inspect::logs::console(job, console)).await,
        Request::Network(network) => Box::pin(inspect::logs::network(job, network)).await,
        Request::Eval(eval) => inspect::eval::eval(job, eval).await,
        Request::Emulate(emulate) => Box::pin(inspect::emulate::emulate(job, emulate)).await,
        Request::Mock(mock) => inspect::mock::mock(job, mock).await,
        Request::Styles(styles) => Box::pin(inspect::styles::styles(job, styles)).await,
        Request::Pick(pick) => Box::pin(inspect::pick::pick(job, pick)).await,
        Request::Tools(asked) => Box::pin(tools::tools(job, asked)).await,
        Request::Open(open) => Box::pin(navigate::open(job, open)).await,
        Request::Navigate(navigate) => Box::pin(navigate::navigate(job, navigate)).await,
        Request::Observe(observe) => observe::observe(job, observe).await,
        Request::Read(read) => Box::pin(observe::read(job, read)).await,
        Request::Table(table) => Box::pin(table::table(job, table)).await,
        Request::Save(save) => Box::pin(save::save(job, save)).await,
        Request::Shot(shot) if shot.pdf => Box::pin(print::print(job, shot)).await,
        Request::Shot(shot) => Box::pin(shot::take(job, shot)).await,
        Request::Wait(wait) if wait.human => Box::pin(approval::wait(job, wait)).await,
        Request::Wait(wait) => Box::pin(wait::wait(job, wait, None)).await,
        Request::Input { tab, step, options } => Box::pin(perform::input(job, tab, step, options)).await,
        Request::Act { tab, steps, options } => Box::pin(perform::act(job, tab, steps, options)).await,
    }
}
