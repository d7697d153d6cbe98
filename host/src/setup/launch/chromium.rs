//! Starting a Chromium browser with the extension.
//!
//! Branded Chrome ignores `--load-extension`, so on Unix every browser is asked over a debugging pipe. That opens no
//! port, grants no file access that a user's own install would lack, and ends the browser if `launch` is killed.

use bridge_protocol::Result;
use tokio::process::Command;

pub use self::loader::Loader;
use super::{Options, profile::Profile};
use crate::setup::{
    browsers::{self, Family},
    extension, install,
};

pub fn configure(command: &mut Command, profile: &Profile, options: &Options) -> Result<Loader> {
    let manifest = browsers::manifest(Family::Chromium, &install::this_program()?, &[])?;
    extension::write(&browsers::manifest_in(&profile.path().join("NativeMessagingHosts")), &manifest)?;
    command
        .arg(format!("--user-data-dir={}", profile.path().display()))
        .args(["--no-first-run", "--no-default-browser-check"]);
    // Nobody sees a headless browser's own animations, and they take a core for a while after each new tab.
    command.args(options.headless.then_some(["--headless", "--animation-duration-scale=0"]).into_iter().flatten());
    if profile.is_throwaway() {
        command.args([
            "--password-store=basic",
            "--use-mock-keychain",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
        ]);
    }
    let loader = Loader::attach(command, profile)?;
    command.args(&options.flags).arg("about:blank");
    Ok(loader)
}

#[cfg(unix)]
mod loader {
    use bridge_protocol::{Code, Error, Result};
    use command_fds::{CommandFdExt, FdMapping};
    use serde_json::{Value, json};
    use tokio::{
        io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
        net::UnixStream,
        process::Command,
    };

    use super::Profile;

    /// The browser lives as long as this does.
    pub struct Loader(BufReader<UnixStream>);

    impl Loader {
        pub fn attach(command: &mut Command, _: &Profile) -> Result<Self> {
            // Chromium refuses to start as root with its sandbox.
            command.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
            command.args(["--remote-debugging-pipe", "--enable-unsafe-extension-debugging"]);
            let mut connect = || {
                let (ours, theirs) = std::os::unix::net::UnixStream::pair()?;
                let ends = vec![
                    FdMapping { parent_fd: theirs.try_clone()?.into(), child_fd: 3 },
                    FdMapping { parent_fd: theirs.into(), child_fd: 4 },
                ];
                command.as_std_mut().fd_mappings(ends).map_err(std::io::Error::other)?;
                ours.set_nonblocking(true)?;
                UnixStream::from_std(ours)
            };
            Ok(Self(BufReader::new(connect().map_err(Error::internal)?)))
        }

        pub async fn load(mut self, profile: &Profile) -> Result<Self> {
            let lost = |cause: &dyn std::fmt::Display| Error::new(Code::Io, cause.to_string(), "");
            let request =
                json!({ "id": 1, "method": "Extensions.loadUnpacked", "params": { "path": profile.extension() } });
            self.0.get_mut().write_all(format!("{request}\0").as_bytes()).await.map_err(|cause| lost(&cause))?;
            let mut answer = Vec::new();
            self.0.read_until(0, &mut answer).await.map_err(|cause| lost(&cause))?;
            answer.pop();
            match serde_json::from_slice::<Value>(&answer).map_err(|cause| lost(&cause))?["error"]["message"].as_str() {
                Some(why) => Err(Error::new(
                    Code::Unsupported,
                    format!("the browser did not load the extension: {why}"),
                    "use version 128 or later, with no policy against unpacked extensions",
                )),
                None => Ok(self),
            }
        }
    }
}

#[cfg(windows)]
mod loader {
    use bridge_protocol::{Code, Error, Result};
    use tokio::process::Command;

    use super::{Profile, browsers};
    use crate::setup::registry;

    pub struct Loader;

    impl Loader {
        pub fn attach(command: &mut Command, profile: &Profile) -> Result<Self> {
            let mut keys = browsers::all()
                .filter_map(|browser| browser.places.as_ref())
                .map(|places| format!(r"{}\{}", places.hosts, browsers::HOST_NAME));
            if !keys.any(|key| registry::get(&key).is_some()) {
                return Err(Error::new(
                    Code::NotConnected,
                    "on Windows a browser finds the host only through the registry",
                    "bridge install",
                ));
            }
            command.arg(format!("--load-extension={}", profile.extension().display()));
            Ok(Self)
        }

        pub async fn load(self, _: &Profile) -> Result<Self> {
            Ok(self)
        }
    }
}
