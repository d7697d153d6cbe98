//! The host's life: greet the extension, open the endpoint, serve clients until the browser hangs up.

pub mod chunks;
mod clients;
pub(crate) mod endpoint;
pub mod frames;
pub(crate) mod link;
mod logging;

use std::{env, process::ExitCode, sync::Arc, time::Duration};

use bridge_protocol::{Code, Error, Result, config::Config, discovery::Descriptor, home::Home, limits};
use serde::Deserialize;
use serde_json::json;
use tokio::{
    sync::{Semaphore, mpsc::UnboundedReceiver},
    time::Instant,
};

use self::{
    endpoint::Endpoint,
    link::{DefaultHere, Greeting, Link, Notice},
};
use crate::{
    VERSION,
    ops::Host,
    setup::{
        extension,
        install::{self, Record},
        registry,
    },
};

const LINK_VERSION: u32 = 1;

/// Chromium passes the extension's origin; Firefox the manifest's path and the add-on's id.
pub fn was_started_by_a_browser() -> bool {
    let args: Vec<_> = env::args_os().skip(1).map(|arg| arg.to_string_lossy().into_owned()).collect();
    match &args[..] {
        [origin, ..] if origin.starts_with("chrome-extension://") => true,
        [manifest, id] => manifest.ends_with(".json") && id == extension::FIREFOX_ID,
        _ => false,
    }
}

pub fn serve() -> ExitCode {
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build();
    let Ok(runtime) = runtime else { return ExitCode::FAILURE };
    let code = runtime.block_on(async {
        let (link, mut notices) = Link::over_stdio();
        let Err(error) = serve_link(&link, &mut notices).await else { return ExitCode::SUCCESS };
        tracing::error!(%error, "cannot serve");
        // The popup shows this. Leaving lets the extension try again, with back-off.
        link.tell(&json!({ "problem": format!("{}. Next: {}", error.message, error.next) }));
        tokio::time::sleep(Duration::from_millis(200)).await;
        ExitCode::FAILURE
    });
    runtime.shutdown_background();
    code
}

async fn serve_link(link: &Arc<Link>, notices: &mut UnboundedReceiver<Notice>) -> Result<()> {
    let recorded = registry::get(registry::HOME_KEY).filter(|_| env::var_os(bridge_protocol::home::VARIABLE).is_none());
    let home = recorded.map_or_else(Home::locate, |path| Ok(Home::at(path)))?;
    logging::start(&home);
    let greeting = loop {
        match notices.recv().await {
            Some(Notice::Hello(greeting)) => break greeting,
            Some(_) => {}
            None => return Ok(()),
        }
    };
    let mut endpoint = claim(link, &home, &greeting).await?;
    let host = Arc::new(Host::new(Arc::clone(link), home.clone(), endpoint.descriptor(), mismatch(&greeting)));
    link.tell(&json!({ "welcome": true }));
    if let Some(error) = mismatch(&greeting) {
        // After an upgrade, the unpacked copy is brought up to date and the extension reloads itself.
        let record = Record::load(&home).ok().flatten().filter(|record| {
            greeting.launch.is_none() && install::this_program().is_ok_and(|own| own == record.program)
        });
        if record.is_some_and(|record| record.refresh(&home).is_ok()) {
            link.tell(&json!({ "reload": extension::build_id() }));
        }
        link.tell(&json!({ "problem": format!("{}. Next: {}", error.message, error.next) }));
    }
    tracing::info!(version = VERSION, pid = std::process::id(), "serving");
    let seats = Arc::new(Semaphore::new(limits::CLIENTS));
    loop {
        tokio::select! {
            notice = notices.recv() => match notice {
                None => break,
                Some(Notice::Hello(_)) => {}
                Some(Notice::Withdrawn { tab, error }) => host.tabs.withdraw(&tab, error),
                Some(Notice::Named { name }) => endpoint.rename(name),
                Some(Notice::Preferences { default }) => share_default(link, &home, endpoint.descriptor(), default),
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
fn share_default(link: &Link, home: &Home, own: &Descriptor, wanted: Option<DefaultHere>) {
    let choice = wanted.map(|wanted| match wanted {
        DefaultHere::Tabs => Some(own.choice()),
        DefaultHere::Workbench => Some(own.workbench().choice()),
        DefaultHere::Neither => None,
    });
    if let Some(Err(error)) = choice.map(|choice| Config::set_default_browser(home, choice.as_deref())) {
        tracing::warn!(code = %error.code, "cannot set the default browser");
    }
    let now = match (own.is_default(home), own.has_workbench() && own.workbench().is_default(home)) {
        (true, _) => DefaultHere::Tabs,
        (_, true) => DefaultHere::Workbench,
        _ => DefaultHere::Neither,
    };
    link.tell(&json!({ "default": now }));
}

/// A host still listens when versions differ, so that clients are told why nothing works.
fn mismatch(greeting: &Greeting) -> Option<Error> {
    let is_current =
        greeting.link == LINK_VERSION && greeting.build.as_ref().is_none_or(|build| *build == extension::build_id());
    let message = format!(
        "the extension ({}) does not match the host ({VERSION})",
        bridge_protocol::text::printable(&greeting.version)
    );
    (!is_current).then(|| Error::new(Code::VersionMismatch, message, "run bridge install, then reload the extension"))
}

async fn claim(link: &Link, home: &Home, greeting: &Greeting) -> Result<Endpoint> {
    #[derive(Deserialize)]
    struct Identity {
        profile: String,
    }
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
    let Identity { profile } = link.call("reidentify", json!({}), "", Instant::now() + limits::TIMEOUT).await?;
    let endpoint = Endpoint::claim(home, Descriptor { profile, name: None, ..descriptor }).await?;
    endpoint.ok_or_else(|| Error::internal("the profile's new id is taken too"))
}
