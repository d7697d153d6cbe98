//! Starting Firefox with the extension, as a temporary add-on loaded over its debugger's Unix socket.

use std::{env, fs, io, path::PathBuf, time::Duration};

use bridge_protocol::{Code, Error, Result, home::Home, transport};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    process::Command,
};

use super::profile::Profile;
use crate::setup::{
    browsers::{self, Family},
    extension,
    record::{self, Record},
};

fn socket(profile: &Profile) -> PathBuf {
    profile.path().join("debugger.sock")
}

/// Firefox looks for hosts only under the home folder, so it is given one of its own.
fn move_home(command: &mut Command, profile: &Profile) -> Result<()> {
    let home = profile.path().join("home");
    if let Some(places) = &browsers::named("firefox")?.places {
        let manifest = browsers::manifest(Family::Firefox, &record::this_program()?, &[])?;
        extension::write(&browsers::manifest_in(&home.join(&places.hosts)), &manifest)?;
    }
    command
        .env("HOME", home)
        .env_remove("XDG_CONFIG_HOME")
        .env("XAUTHORITY", env::var_os("XAUTHORITY").unwrap_or(browsers::in_user_home(".Xauthority").into()));
    Ok(())
}

/// On macOS it asks the system for the home folder, so only the user's own manifest will do.
fn require_installed(home: &Home) -> Result<()> {
    if Record::load(home)?.is_some_and(|record| record.browsers.contains("firefox")) {
        return Ok(());
    }
    let message = "on macOS, Firefox finds the host only in your own Library folder";
    Err(Error::new(Code::NotConnected, message, "bridge install --browser firefox"))
}

pub fn configure(
    command: &mut Command,
    home: &Home,
    profile: &Profile,
    is_headless: bool,
    flags: &[String],
) -> Result<()> {
    if cfg!(target_os = "macos") {
        require_installed(home)?
    } else {
        move_home(command, profile)?
    }
    transport::check_length(&socket(profile))?;
    let _ = fs::remove_file(socket(profile));
    let all = include_str!("../../../../manifests/firefox-launch.js");
    let preferences = if profile.is_throwaway() { all } else { all.split("// throwaway").next().unwrap_or(all) };
    extension::write(&profile.path().join("user.js"), preferences.as_bytes())?;
    command.envs(profile.is_throwaway().then_some(("MOZ_REMOTE_SETTINGS_DEVTOOLS", "1")));
    command.arg("--profile").arg(profile.path()).arg("--no-remote").arg("--start-debugger-server").arg(socket(profile));
    command.args(is_headless.then_some("--headless")).args(flags).arg("about:blank");
    Ok(())
}

/// Packets are `<length>:<json>`. Those with a `type` are events, and the first is a greeting.
async fn ask(stream: &mut BufReader<transport::ClientStream>, request: Value, field: &str) -> io::Result<Value> {
    let request = request.to_string();
    stream.get_mut().write_all(format!("{}:{request}", request.len()).as_bytes()).await?;
    loop {
        let (mut length, mut body) = (Vec::new(), Vec::new());
        stream.read_until(b':', &mut length).await?;
        stream
            .take(String::from_utf8_lossy(&length).trim_end_matches(':').parse().map_err(io::Error::other)?)
            .read_to_end(&mut body)
            .await?;
        let mut packet: Value = serde_json::from_slice(&body)?;
        if !packet["error"].is_null() {
            return Err(io::Error::other(packet["message"].to_string()));
        }
        if let Some(found) = packet.get_mut(field) {
            return Ok(found.take());
        }
    }
}

pub async fn load(profile: &Profile) -> Result<()> {
    let mut stream = loop {
        match transport::connect(&socket(profile)).await {
            Ok(stream) => break BufReader::new(stream),
            Err(_) => tokio::time::sleep(Duration::from_millis(50)).await,
        }
    };
    let installing = async {
        let actor = ask(&mut stream, json!({ "to": "root", "type": "getRoot" }), "addonsActor").await?;
        ask(
            &mut stream,
            json!({ "to": actor, "type": "installTemporaryAddon", "addonPath": profile.extension() }),
            "addon",
        )
        .await
    };
    installing.await.map(drop).map_err(|cause| {
        Error::new(Code::Unsupported, format!("Firefox did not load the add-on: {cause}"), "use Firefox 140 or later")
    })
}
