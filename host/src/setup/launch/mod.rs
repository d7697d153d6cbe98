//! `launch`: a separate browser with the extension loaded, for trying, testing and unattended work.

mod chromium;
mod firefox;
mod profile;

use std::{
    fs,
    path::{Path, PathBuf},
    process::Stdio,
    time::Duration,
};

use bridge_protocol::{
    Code, Error, Permission, Request, Result,
    discovery::{self, Descriptor},
    home::{self, Home},
    limits, site,
};
use clap::{Args, ValueEnum};
use serde_json::{Value, json};
use tokio::{
    process::{Child, Command},
    time::{sleep, timeout},
};

use self::profile::Profile;
use super::{
    browsers::{self, Family},
    say,
};
use crate::server::endpoint;

const START_PATIENCE: Duration = Duration::from_secs(60);
const STOP_PATIENCE: Duration = Duration::from_secs(5);

#[derive(Debug, Args)]
pub struct Options {
    /// The browser to start (default: the first one found)
    #[arg(long, value_name = "PATH")]
    program: Option<PathBuf>,
    /// Show no window
    #[arg(long)]
    headless: bool,
    /// Keep the profile here, in place of a throwaway one
    #[arg(long, value_name = "DIR")]
    user_data_dir: Option<PathBuf>,
    /// Grant a site for this launch (default permissions: read,act)
    #[arg(long, value_name = "SITE[=PERM,…]")]
    allow: Vec<String>,
    /// Flags for the browser
    #[arg(last = true, value_name = "BROWSER FLAGS")]
    flags: Vec<String>,
}

fn grant(allowed: &str) -> Result<Value> {
    let (site, listed) =
        allowed.rsplit_once('=').filter(|(site, _)| !site.contains('?')).unwrap_or((allowed, "read,act"));
    let unknown = |name: &str| {
        Error::new(
            Code::Usage,
            format!("{name:?} is not a permission"),
            "use read, propose, act, upload, inspect, reveal or script",
        )
    };
    let permissions = listed.split(',').map(|name| Permission::from_str(name.trim(), true).map_err(|_| unknown(name)));
    let site = site::normalize(site).map_err(|error| Error { code: Code::Usage, ..error })?;
    Ok(json!({ "site": site, "permissions": permissions.collect::<Result<Vec<_>>>()?, "span": "launch" }))
}

/// Another profile could hold the user's accounts, and remote debugging opens a port that bypasses the gate.
fn check_flag(flag: &str) -> Result<()> {
    let name = flag.trim().trim_start_matches(['-', '/']).split('=').next().unwrap_or_default().to_lowercase();
    let is_refused =
        ["remote-debugging", "remote-allow", "profile", "user-data-dir", "marionette", "start-debugger-server"]
            .iter()
            .any(|start| name.starts_with(start));
    if flag.trim().starts_with(['-', '/']) && (is_refused || name == "p") {
        return Err(Error::new(
            Code::Usage,
            format!("launch does not pass {flag} to the browser"),
            "for a lasting profile, put --user-data-dir before the --",
        ));
    }
    Ok(())
}

fn family_of(program: &Path) -> Family {
    let is_firefox = program.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().contains("firefox"));
    if is_firefox { Family::Firefox } else { Family::Chromium }
}

/// On Windows the extension is loaded by a flag, which not every browser takes.
fn check_loadable(program: &Path) -> Result<()> {
    // Chrome for Testing takes it, and is installed elsewhere.
    let is_branded = || {
        let channels = browsers::all().filter(|browser| browser.id.split('-').next() == Some("chrome"));
        channels
            .filter_map(|browser| browser.program()?.canonicalize().ok())
            .any(|path| program.canonicalize().is_ok_and(|ours| ours == path))
    };
    let why = match family_of(program) {
        _ if cfg!(unix) => return Ok(()),
        Family::Firefox => "on Windows, launch could load Firefox's add-on only through a TCP port",
        Family::Chromium if is_branded() => "on Windows, launch cannot load an extension into Chrome",
        Family::Chromium => return Ok(()),
    };
    Err(Error::new(Code::Unsupported, why, "use Edge, Chromium or Chrome for Testing with --program, or bridge setup"))
}

fn find_program(asked: Option<&PathBuf>) -> Result<(PathBuf, Family)> {
    let next = "install Chromium, Chrome or Firefox, or give its path with --program";
    let program = match asked {
        Some(asked) => which::which(asked).ok().or_else(|| browsers::named(&asked.to_string_lossy()).ok()?.program()),
        None => browsers::all().filter_map(browsers::Browser::program).min_by_key(|it| check_loadable(it).is_err()),
    };
    let missing =
        || asked.map_or("no browser was found".into(), |asked| format!("there is no program {}", asked.display()));
    let program = program.ok_or_else(|| Error::new(Code::NotFound, missing(), next))?;
    check_loadable(&program)?;
    let family = family_of(&program);
    Ok((program, family))
}

pub async fn launch(home: &Home, options: &Options) -> Result<()> {
    let grants = options.allow.iter().map(|allowed| grant(allowed)).collect::<Result<Vec<_>>>()?;
    options.flags.iter().try_for_each(|flag| check_flag(flag))?;
    discovery::check_room(home)?;
    home.private_dir("run")?;
    let (program, family) = find_program(options.program.as_ref())?;
    let interrupted = interruption()?;
    tokio::pin!(interrupted);
    let profile = Profile::prepare(options.user_data_dir.as_deref(), family, grants, options.headless)?;

    let log = profile.path().join("browser.log");
    let mut command = Command::new(&program);
    let output = fs::File::create(&log).map_err(|cause| Error::file("create", &log, cause))?;
    command
        .env(home::VARIABLE, home.root())
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(output)
        .kill_on_drop(true);
    // Ctrl-C is for us, so that the browser is closed in good order.
    #[cfg(unix)]
    command.process_group(0);
    let loader = match family {
        Family::Chromium => Some(chromium::configure(&mut command, &profile, options.headless, &options.flags)?),
        Family::Firefox => {
            firefox::configure(&mut command, home, &profile, options.headless, &options.flags).map(|()| None)?
        }
    };
    let mut browser = command.spawn().map_err(|cause| Error::file("start", &program, cause))?;
    drop(command);

    let failure = |what: &str| {
        let said = fs::read_to_string(&log).unwrap_or_default();
        let error = Error::new(
            Code::NotConnected,
            format!("{} {what}", program.display()),
            "without a display add --headless; a Snap or Flatpak browser cannot be launched",
        );
        error.with_candidates(said.lines().rev().take(4).map(bridge_protocol::text::printable).collect())
    };
    let starting = async {
        let line = match loader {
            Some(loader) => Some(loader.load(&profile).await?),
            None => firefox::load(&profile).await.map(|()| None)?,
        };
        Ok::<_, Error>((line, round_trip(home, &profile).await?))
    };
    let started = tokio::select! {
        started = timeout(START_PATIENCE, starting) => started.unwrap_or_else(|_| Err(failure("started, but its extension never connected"))).map(Some),
        _ = browser.wait() => Err(failure("ended before it was ready")),
        () = &mut interrupted => Ok(None),
    };
    let mut outcome = started
        .as_ref()
        .map(|_| ())
        .map_err(|error| if error.code == Code::Io { failure("ended before it was ready") } else { error.clone() });
    if let Ok(Some((_, host))) = &started {
        say!("ready: {} profile {}; try bridge-client open URL, and end with Ctrl-C", host.browser, host.profile);
        tokio::select! {
            status = browser.wait() => outcome = if status.is_ok_and(|status| status.success()) { Ok(()) } else { Err(failure("crashed")) },
            () = &mut interrupted => {}
        }
    }
    let host = started.ok().flatten().map(|(_line, host)| host);
    close(&mut browser).await;
    tidy_up(home, &profile, host).await;
    outcome
}

async fn round_trip(home: &Home, profile: &Profile) -> Result<Descriptor> {
    loop {
        if let Some(host) = profile.host(home) {
            let asking = async {
                host.connect("launch", limits::TIMEOUT).await?.call(&Request::Status {}, limits::TIMEOUT).await
            };
            if asking.await.is_ok() {
                return Ok(host);
            }
        }
        sleep(Duration::from_millis(25)).await;
    }
}

async fn close(browser: &mut Child) {
    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal, kill_process, kill_process_group};
        let Some(pid) = browser.id().and_then(|id| Pid::from_raw(id as i32)) else { return };
        let _ = kill_process(pid, Signal::TERM);
        let _ = timeout(STOP_PATIENCE, browser.wait()).await;
        // The group is the browser's own; its helpers could still be writing to the profile.
        let _ = kill_process_group(pid, Signal::KILL);
    }
    let _ = timeout(STOP_PATIENCE, browser.kill()).await;
}

async fn tidy_up(home: &Home, profile: &Profile, host: Option<Descriptor>) {
    for _ in 0..100 {
        endpoint::remove_stale(home);
        if profile.host(home).is_none() {
            break;
        }
        sleep(Duration::from_millis(20)).await;
    }
    if let Some(host) = host.filter(|_| profile.is_throwaway()) {
        let _ = fs::remove_file(home.run().join(format!("{}.lock", host.profile)));
    }
}

/// Listens from this call on, so that no signal between here and the first poll is missed.
#[cfg(unix)]
fn interruption() -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let listen = |kind| signal(kind).map_err(Error::internal);
    let (mut interrupt, mut terminate, mut hangup) =
        (listen(SignalKind::interrupt())?, listen(SignalKind::terminate())?, listen(SignalKind::hangup())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = hangup.recv() => {}
        }
    })
}

#[cfg(windows)]
fn interruption() -> Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c().map_err(Error::internal)?;
    Ok(async move { interrupt.recv().await.unwrap_or_default() })
}
