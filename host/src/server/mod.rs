//! The host's life: greet the extension, open the endpoint, serve clients until the browser hangs up.

mod clients;
pub mod endpoint;
mod logging;

use std::{process::ExitCode, sync::Arc, time::Duration};

use bridge_protocol::{
    Code, Error, Reply, Request, Result,
    config::Config,
    discovery::{Descriptor, Dialer},
    home::Home,
    limits,
};
use tokio::{
    sync::{Semaphore, mpsc::UnboundedReceiver},
    time::Instant,
};

use self::endpoint::Endpoint;
use crate::{
    link::{
        self, Link, calls,
        messages::{DefaultHere, Greeting, HostNotice, Notice},
    },
    ops::host::Host,
    support::VERSION,
};

const OTHERS_PATIENCE: Duration = Duration::from_secs(2);

pub struct Installation {
    pub home: Result<Home>,
    /// The id of the extension that this program unpacks.
    pub build: String,
    /// Unpacks that extension over an older one. Returns whether it did.
    pub refresh_extension: fn(&Home) -> bool,
}

fn tell_problem(link: &Link, error: &Error) {
    link.tell(&HostNotice::Problem(format!("{}. Next: {}", error.message, error.next)));
}

pub fn serve(installation: Installation) -> ExitCode {
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build();
    let Ok(runtime) = runtime else { return ExitCode::FAILURE };
    let code = runtime.block_on(async {
        let (link, mut notices) = Link::over_stdio();
        let Err(error) = serve_link(&link, &mut notices, installation).await else { return ExitCode::SUCCESS };
        tracing::error!(%error, "cannot serve");
        // The popup shows this. Leaving lets the extension try again, with back-off.
        tell_problem(&link, &error);
        tokio::time::sleep(Duration::from_millis(200)).await;
        ExitCode::FAILURE
    });
    runtime.shutdown_background();
    code
}

async fn serve_link(
    link: &Arc<Link>,
    notices: &mut UnboundedReceiver<Notice>,
    installation: Installation,
) -> Result<()> {
    let Installation { home, build, refresh_extension } = installation;
    let home = home?;
    logging::start(&home);
    let greeting = loop {
        match notices.recv().await {
            Some(Notice::Hello(greeting)) => break greeting,
            Some(_) => {}
            None => return Ok(()),
        }
    };
    let mut endpoint = claim(link, &home, &greeting).await?;
    let mismatch = mismatch(&greeting, &build);
    let host = Arc::new(Host::new(Arc::clone(link), home.clone(), endpoint.descriptor(), mismatch.clone()));
    link.tell(&HostNotice::Welcome(true));
    if let Some(error) = mismatch {
        // After an upgrade, the unpacked copy is brought up to date and the extension reloads itself.
        if greeting.launch.is_none() && refresh_extension(&home) {
            link.tell(&HostNotice::Reload(build));
        }
        tell_problem(link, &error);
    }
    tracing::info!(version = VERSION, pid = std::process::id(), "serving");
    let seats = Arc::new(Semaphore::new(limits::CLIENTS));
    loop {
        tokio::select! {
            notice = notices.recv() => match notice {
                None => break,
                Some(Notice::Hello(_)) => {}
                Some(Notice::Withdrawn { tab, error }) => host.tabs.withdraw(&tab, error.into()),
                Some(Notice::Named { name }) => endpoint.rename(name),
                Some(Notice::Preferences { default }) => {
                    share_default(link, &home, endpoint.descriptor(), default);
                    host.restore_feed();
                    tokio::spawn(share_others(Arc::clone(link), home.clone(), host.descriptor.profile.clone()));
                }
                Some(Notice::Chosen { command, site, detail }) => host.record_choice(command, site, detail),
                Some(Notice::Closed { tab }) => host.tabs.forget(&tab),
            },
            accepted = endpoint.listener.accept() => match (accepted, Arc::clone(&seats).try_acquire_owned()) {
                (Ok(stream), Ok(seat)) => {
                    let host = Arc::clone(&host);
                    tokio::spawn(async move {
                        clients::serve(host, stream).await;
                        drop(seat);
                    });
                }
                (Ok(stream), Err(_)) => {
                    let message = format!("the host is at its limit of {} clients", limits::CLIENTS);
                    tokio::spawn(clients::turn_away(stream, Error::new(Code::Busy, message, "try again, or close idle clients")));
                }
                (Err(cause), _) => {
                    tracing::warn!(%cause, "refused a connection");
                    tokio::time::sleep(Duration::from_millis(10)).await;
                }
            },
        }
    }
    tracing::info!("the browser hung up");
    Ok(())
}

/// Makes the change that the settings page asks for, if any, and tells it how things stand.
fn share_default(link: &Link, home: &Home, descriptor: &Descriptor, wanted: Option<DefaultHere>) {
    let choice = wanted.map(|wanted| match wanted {
        DefaultHere::Tabs => Some(descriptor.choice()),
        DefaultHere::Workbench => Some(descriptor.workbench().choice()),
        DefaultHere::Neither => None,
    });
    if let Some(Err(error)) = choice.map(|choice| Config::set_default_browser(home, choice.as_deref())) {
        tracing::warn!(code = %error.code, "cannot set the default browser");
    }
    let now = match (descriptor.is_default(home), descriptor.has_workbench() && descriptor.workbench().is_default(home))
    {
        (true, _) => DefaultHere::Tabs,
        (_, true) => DefaultHere::Workbench,
        _ => DefaultHere::Neither,
    };
    link.tell(&HostNotice::Default(now));
}

/// Stop in one browser leaves the others running, which its popup has to say.
async fn share_others(link: Arc<Link>, home: Home, own: String) {
    let answers =
        Dialer::for_user(&home, None).broadcast(&Request::Status {}, OTHERS_PATIENCE).await.unwrap_or_default();
    let is_halted = |reply: &Reply| reply.browsers.iter().flatten().any(|browser| browser.stopped || !browser.enabled);
    let running = answers.iter().filter(|(host, answer)| host.profile != own && !answer.as_ref().is_ok_and(is_halted));
    let names = running.map(|(host, _)| format!("{} ({})", host.browser, host.name.as_ref().unwrap_or(&host.profile)));
    link.tell(&HostNotice::Others(names.collect()));
}

/// A host still listens when versions differ, so that clients are told why nothing works.
fn mismatch(greeting: &Greeting, build: &str) -> Option<Error> {
    let is_current = greeting.link == link::VERSION && greeting.build.as_ref().is_none_or(|running| running == build);
    let message = format!(
        "the extension ({}) does not match the host ({VERSION})",
        bridge_protocol::text::printable(&greeting.version)
    );
    (!is_current).then(|| Error::new(Code::VersionMismatch, message, "run bridge install, then reload the extension"))
}

async fn claim(link: &Link, home: &Home, greeting: &Greeting) -> Result<Endpoint> {
    let descriptor = Descriptor {
        version: 1,
        profile: greeting.profile.clone(),
        pid: std::process::id(),
        browser: greeting.browser.clone(),
        name: greeting.name.clone(),
        socket: Default::default(),
        launch: greeting.launch.clone(),
        tab_prefix: greeting.run.clone(),
        embedded: false,
    };
    if let Some(endpoint) = Endpoint::claim(home, descriptor.clone()).await? {
        return Ok(endpoint);
    }
    tracing::info!("another browser has this profile's id, so this one is a copy");
    let profile = link.call(&calls::Reidentify {}, "", Instant::now() + limits::TIMEOUT).await?.profile;
    let endpoint = Endpoint::claim(home, Descriptor { profile, name: None, ..descriptor }).await?;
    endpoint.ok_or_else(|| Error::internal("the profile's new id is taken too"))
}
