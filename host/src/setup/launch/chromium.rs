//! Starting a Chromium browser with the extension.
//!
//! Branded Chrome ignores `--load-extension`, so on Unix every browser is asked over a debugging pipe. That opens no
//! port, grants no file access that a user's own install would lack, and ends the browser if `launch` is killed.

use bridge_protocol::Result;
use tokio::process::Command;

pub use self::loader::Loader;
use super::profile::Profile;
use crate::setup::{
    browsers::{self, Family},
    extension, record,
};

pub fn configure(command: &mut Command, profile: &Profile, is_headless: bool, flags: &[String]) -> Result<Loader> {
    let manifest = browsers::manifest(Family::Chromium, &record::this_program()?, &[])?;
    extension::write(&browsers::manifest_in(&profile.path().join("NativeMessagingHosts")), &manifest)?;
    command
        .arg(format!("--user-data-dir={}", profile.path().display()))
        .args(["--no-first-run", "--no-default-browser-check"]);
    // Nobody sees a headless browser's own animations, and they take a core for a while after each new tab.
    // Its default window is so small that apps fold their menus away.
    let headless = ["--headless", "--animation-duration-scale=0", "--window-size=1280,860"];
    command.args(is_headless.then_some(headless).into_iter().flatten());
    if profile.is_throwaway() {
        command.args([
            "--password-store=basic",
            "--use-mock-keychain",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
        ]);
    }
    let (pages, flags): (Vec<_>, Vec<_>) =
        flags.iter().cloned().partition(|flag| flag.starts_with("http://") || flag.starts_with("https://"));
    let loader = Loader::attach(command, profile, pages)?;
    command.args(flags).arg("about:blank");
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
    pub struct Loader {
        pipe: BufReader<UnixStream>,
        /// Opened last, since a request that is under way while an extension loads can hang.
        pages: Vec<String>,
    }

    impl Loader {
        pub fn attach(command: &mut Command, _: &Profile, pages: Vec<String>) -> Result<Self> {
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
            Ok(Self { pipe: BufReader::new(connect().map_err(Error::internal)?), pages })
        }

        /// The browser's reason, if it refuses.
        async fn ask(&mut self, method: &str, params: Value) -> Result<Option<String>> {
            let lost = |cause: &dyn std::fmt::Display| Error::new(Code::Io, cause.to_string(), "");
            let request = json!({ "id": 1, "method": method, "params": params });
            self.pipe.get_mut().write_all(format!("{request}\0").as_bytes()).await.map_err(|cause| lost(&cause))?;
            let mut answer = Vec::new();
            self.pipe.read_until(0, &mut answer).await.map_err(|cause| lost(&cause))?;
            answer.pop();
            let answer: Value = serde_json::from_slice(&answer).map_err(|cause| lost(&cause))?;
            Ok(answer["error"]["message"].as_str().map(str::to_owned))
        }

        pub async fn load(mut self, profile: &Profile) -> Result<Self> {
            if let Some(why) = self.ask("Extensions.loadUnpacked", json!({ "path": profile.extension() })).await? {
                return Err(Error::new(
                    Code::Unsupported,
                    format!("the browser did not load the extension: {why}"),
                    "use version 128 or later, with no policy against unpacked extensions",
                ));
            }
            for url in std::mem::take(&mut self.pages) {
                if let Some(why) = self.ask("Target.createTarget", json!({ "url": url })).await? {
                    return Err(Error::usage(format!("the browser did not open {url}: {why}")));
                }
            }
            Ok(self)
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
        pub fn attach(command: &mut Command, profile: &Profile, pages: Vec<String>) -> Result<Self> {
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
            command.arg(format!("--load-extension={}", profile.extension().display())).args(pages);
            Ok(Self)
        }

        pub async fn load(self, _: &Profile) -> Result<Self> {
            Ok(self)
        }
    }
}
