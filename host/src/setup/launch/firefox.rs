//! Starting Firefox with the extension, as a temporary add-on loaded over its debugger's Unix socket.

use std::{env, fs, io, path::PathBuf, time::Duration};

use bridge_protocol::{Code, Error, Result, transport};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    process::Command,
};

use super::profile::Profile;
use crate::setup::{
    browsers::{self, Family},
    extension, install,
};

fn socket(profile: &Profile) -> PathBuf {
    profile.path().join("debugger.sock")
}

pub fn configure(command: &mut Command, profile: &Profile, is_headless: bool, flags: &[String]) -> Result<()> {
    let places = browsers::named("firefox")?.places.as_ref().filter(|_| cfg!(unix));
    let places = places.ok_or_else(|| {
        Error::new(
            Code::Unsupported,
            "on Windows, launch could load Firefox's add-on only through a TCP port",
            "use bridge install",
        )
    })?;
    transport::check_length(&socket(profile))?;
    let _ = fs::remove_file(socket(profile));
    // Firefox looks for hosts only under the home folder, so it is given one of its own.
    let home = profile.path().join("home");
    extension::write(
        &browsers::manifest_in(&home.join(&places.hosts)),
        &browsers::manifest(Family::Firefox, &install::this_program()?, &[])?,
    )?;
    command
        .env("HOME", home)
        .env_remove("XDG_CONFIG_HOME")
        .env("XAUTHORITY", env::var_os("XAUTHORITY").unwrap_or(browsers::in_user_home(".Xauthority").into()));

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
