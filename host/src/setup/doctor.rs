//! `doctor`: each link from this program to a granted page, and the fix for a broken one.

use std::{fs, path::PathBuf, time::Duration};

use bridge_protocol::{
    Browser, Code, Error, Request, Result,
    config::Config,
    discovery::{self, Descriptor},
    home::{self, Home},
    text::printable,
    transport,
};
use serde::Serialize;

use super::{
    browsers,
    install::{self, Record},
    registry, say,
};
use crate::server::endpoint;

const PATIENCE: Duration = Duration::from_secs(3);
const REINSTALL: &str = "bridge doctor --fix";

#[derive(Serialize)]
struct Finding {
    check: &'static str,
    ok: bool,
    detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<String>,
}

/// What is well, or what is wrong and what to do.
type Outcome = std::result::Result<String, (String, String)>;

fn broken(detail: impl Into<String>, fix: impl Into<String>) -> Outcome {
    Err((detail.into(), fix.into()))
}

fn explained(error: Error) -> (String, String) {
    (error.message, error.next.to_string())
}

fn private_folders(home: &Home) -> impl Iterator<Item = PathBuf> {
    [home.root().to_owned(), home.run(), home.join("journal"), home.join("logs")]
        .into_iter()
        .filter(|folder| folder.is_dir())
}

fn check_home(home: &Home) -> Outcome {
    transport::endpoint(home, &"x".repeat(discovery::PROFILE_ID_LENGTH)).map_err(explained)?;
    for folder in private_folders(home) {
        if let Err(cause) = fs::read_dir(&folder) {
            return broken(
                format!("cannot enter {}: {cause}", folder.display()),
                "run as the browser's user, and let any sandbox reach this folder",
            );
        }
        #[cfg(unix)]
        if fs::metadata(&folder)
            .is_ok_and(|meta| std::os::unix::fs::PermissionsExt::mode(&meta.permissions()) & 0o077 != 0)
        {
            return broken(format!("other users can reach {}", folder.display()), REINSTALL);
        }
    }
    Ok(home.root().display().to_string())
}

fn differs(path: &PathBuf, contents: &Vec<u8>) -> bool {
    !fs::read(path).is_ok_and(|found| found == *contents)
}

fn check_manifests(home: &Home, record: &Record) -> Outcome {
    if !record.program.is_file() {
        return broken(format!("browsers are told to start {}, which has moved", record.program.display()), REINSTALL);
    }
    let layout = record.layout(home).map_err(explained)?;
    let mut files = layout.launcher.iter().map(|(path, script)| (path, script)).chain(&layout.manifests);
    if let Some((path, _)) = files.find(|(path, contents)| differs(path, contents)) {
        return broken(
            format!("{} is {}", path.display(), if path.exists() { "not what install wrote" } else { "missing" }),
            REINSTALL,
        );
    }
    if let Some(path) = layout.launcher.iter().map(|(path, _)| path).find(|path| which::which(path).is_err()) {
        return broken(format!("{} cannot be run", path.display()), REINSTALL);
    }
    match layout.keys.iter().find(|(key, value)| registry::get(key).as_ref() != Some(value)) {
        Some((key, _)) => broken(format!(r"HKCU\{key} is missing or leads elsewhere"), REINSTALL),
        None => Ok(format!("{} lead to {}", layout.manifests.len(), record.program.display())),
    }
}

fn check_extension_files(home: &Home, record: &Record) -> Outcome {
    match record.layout(home).map_err(explained)?.extension.iter().find(|(path, contents)| differs(path, contents)) {
        Some((path, _)) => broken(
            format!("the unpacked extension is outdated or damaged at {}", path.display()),
            format!("{REINSTALL}, then reload the extension"),
        ),
        None => Ok("current".into()),
    }
}

/// A confined browser cannot start a program outside its sandbox.
fn check_packaging() -> Outcome {
    let is_snap = |program: &PathBuf| {
        let is_wrapper = fs::metadata(program).is_ok_and(|file| file.len() < 20_000)
            && fs::read_to_string(program).is_ok_and(|script| script.contains("/snap/bin/"));
        is_wrapper || program.components().any(|part| part.as_os_str() == "snap")
    };
    let snap = browsers::all()
        .find(|browser| browser.program().as_ref().is_some_and(is_snap))
        .map(|browser| format!("{} is a Snap", browser.title));
    let apps = fs::read_dir(browsers::in_user_home(".var/app"))
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.file_name().to_string_lossy().into_owned());
    let flatpak = apps
        .into_iter()
        .find(|app| browsers::all().any(|browser| app.to_lowercase().contains(&browser.id) && browser.id != "arc"))
        .map(|app| format!("{app} is a Flatpak"));
    match snap.or(flatpak) {
        Some(confined) => broken(
            format!("{confined}, and cannot start the host"),
            "install the browser from its maker's .deb or .rpm, then run bridge install",
        ),
        None => Ok("no Snap or Flatpak browser".into()),
    }
}

async fn round_trip(host: &Descriptor) -> Result<Browser> {
    let reply = host.connect("doctor", PATIENCE).await?.call(&Request::Status {}, PATIENCE).await?;
    reply
        .browsers
        .into_iter()
        .flatten()
        .next()
        .ok_or_else(|| Error::new(Code::Internal, "the host's answer was empty", "restart the browser"))
}

fn check_access(browser: &Browser) -> Outcome {
    match browser {
        Browser { policy_problem: Some(problem), .. } => {
            broken(printable(problem), "ask the administrator to correct it; until then every site is closed")
        }
        Browser { stopped: true, .. } => broken("agents are stopped", "press Resume in the Browser Bridge popup"),
        Browser { enabled: false, .. } => {
            broken("control of this browser is switched off", "switch it on in the Browser Bridge settings")
        }
        _ if browser.grants.is_empty() => {
            broken("nothing is granted", "allow a site in the Browser Bridge popup, or: bridge-client request SITE")
        }
        _ => Ok(browser.grants.iter().map(|grant| grant.site.as_str()).collect::<Vec<_>>().join(", ")),
    }
}

async fn examine(home: &Home) -> Vec<Finding> {
    let stale = endpoint::stale(home);
    let hosts: Vec<_> =
        discovery::descriptors(home).into_iter().filter(|host| !stale.contains(&host.profile)).collect();
    let mut outcomes = vec![("home", check_home(home))];
    let default = Config::load(home).map_err(explained).and_then(|config| match config.default_browser {
        Some(choice) if !hosts.is_empty() && !hosts.iter().any(|host| host.answers_to(&choice)) => broken(
            format!("the default browser {choice:?} is not connected"),
            "start it, or: bridge config default-browser none",
        ),
        choice => Ok(choice.map_or("no default browser".into(), |choice| format!("the default browser is {choice}"))),
    });
    outcomes.push(("config", default));
    let record = Record::load(home);
    match &record {
        Ok(Some(record)) => outcomes.extend([
            ("manifest", check_manifests(home, record)),
            ("extension files", check_extension_files(home, record)),
        ]),
        // A browser from `bridge launch` needs no installation.
        Ok(None) if !hosts.is_empty() => {}
        Ok(None) => outcomes.push(("manifest", broken("no browser has a host manifest", "bridge install"))),
        Err(error) => outcomes.push(("manifest", Err(explained(error.clone())))),
    }
    outcomes.push((
        "socket",
        if stale.is_empty() {
            Ok("none is stale".into())
        } else {
            broken(format!("a dead host left a stale socket for {}", stale.join(", ")), REINSTALL)
        },
    ));
    if hosts.is_empty() {
        let first = record.ok().flatten().and_then(|record| record.chosen().first().copied());
        let fix = first.map_or("bridge setup".into(), |browser| {
            format!("start the browser; if it is running, then in {}", install::loading_step(home, browser))
        });
        outcomes.extend([
            ("packaging", check_packaging()),
            ("connection", broken("no browser is running with the extension loaded", fix)),
        ]);
    }
    for host in hosts {
        let answer = round_trip(&host).await;
        let name = format!("{} {}", host.browser, host.profile);
        outcomes.push((
            "connection",
            answer
                .as_ref()
                .map(|_| format!("{name} answers"))
                .map_err(|error| (format!("{name}: {}", error.message), error.next.to_string())),
        ));
        outcomes.extend(answer.ok().map(|browser| ("access", check_access(&browser))));
    }
    let finding = |(check, outcome): (_, Outcome)| match outcome {
        Ok(detail) => Finding { check, ok: true, detail, fix: None },
        Err((detail, fix)) => Finding { check, ok: false, detail, fix: Some(fix) },
    };
    outcomes.into_iter().map(finding).collect()
}

/// Only what `bridge` itself wrote is mended.
fn mend(home: &Home) -> Result<()> {
    private_folders(home).try_for_each(|folder| home::make_private(&folder))?;
    endpoint::remove_stale(home);
    Record::load(home)?.map_or(Ok(()), |record| record.refresh(home))
}

/// Whether every link is whole.
pub async fn doctor(home: &Home, fix: bool, json: bool) -> Result<bool> {
    if fix {
        mend(home)?;
    }
    let findings = examine(home).await;
    let ok = findings.iter().all(|finding| finding.ok);
    if json {
        say!("{}", serde_json::json!({ "ok": ok, "checks": findings }));
        return Ok(ok);
    }
    for Finding { check, ok, detail, fix } in findings {
        say!("{} {check}: {detail}", if ok { "ok  " } else { "FAIL" });
        fix.iter().for_each(|fix| say!("     fix: {fix}"));
    }
    Ok(ok)
}
