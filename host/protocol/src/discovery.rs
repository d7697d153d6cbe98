//! Finding hosts through their descriptor files, and choosing one.

use std::{
    fs,
    path::PathBuf,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};

use crate::{
    Browser, Code, Error, Request, Result, config::Config, connection::Connection, home::Home, text::excerpt, transport,
};

/// How long a client waits for the extension to replace a host that died.
const RESTART_GAP: Duration = Duration::from_secs(2);
pub const PROFILE_ID_LENGTH: usize = 8;

/// `run/<profile>.json`. Only a host that dies leaves it behind.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Descriptor {
    pub version: u32,
    pub profile: String,
    pub pid: u32,
    pub browser: String,
    pub name: Option<String>,
    pub socket: PathBuf,
    /// How this browser run's tab ids begin.
    pub tab_prefix: String,
    /// How `bridge launch` knows the browser that it started.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub launch: Option<String>,
}

impl Descriptor {
    pub fn answers_to(&self, choice: &str) -> bool {
        let choice = choice.trim().to_lowercase();
        [Some(&self.profile), Some(&self.browser), self.name.as_ref()]
            .iter()
            .flatten()
            .any(|own| own.to_lowercase() == choice)
    }

    pub fn is_default(&self, home: &Home) -> bool {
        Config::load(home).ok().and_then(|config| config.default_browser).is_some_and(|choice| self.answers_to(&choice))
    }

    fn owns(&self, tab: &str) -> bool {
        let number = tab.strip_prefix(&self.tab_prefix).filter(|_| !self.tab_prefix.is_empty());
        number.is_some_and(|number| number.parse::<u32>().is_ok())
    }

    fn label(&self) -> String {
        let name = self.name.as_ref().map(|name| format!(" {}", excerpt(name, 40))).unwrap_or_default();
        format!("{} {}{name}", self.profile, self.browser)
    }
}

pub fn descriptors(home: &Home) -> Vec<Descriptor> {
    let files = fs::read_dir(home.run()).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut found: Vec<Descriptor> = files
        .filter(|path| path.extension().is_some_and(|extension| extension == "json"))
        .filter_map(|path| {
            let mut descriptor: Descriptor = serde_json::from_slice(&fs::read(&path).ok()?).ok()?;
            if cfg!(unix) {
                // A container may mount `run/` under another path.
                descriptor.socket = path.with_extension("sock");
            }
            Some(descriptor)
        })
        .collect();
    found.sort_by(|a, b| a.profile.cmp(&b.profile));
    found
}

/// Who is asking, and what they said about the browser to use.
#[derive(Debug, Clone)]
pub struct Dialer {
    pub home: Home,
    pub agent: String,
    pub browser: Option<String>,
    pub socket: Option<PathBuf>,
}

impl Dialer {
    /// For the person's own commands.
    pub fn for_user(home: &Home, browser: Option<String>) -> Self {
        Self { home: home.clone(), agent: "user".into(), browser, socket: None }
    }

    /// The hosts that a request about `tab` may go to: the tab's own, else `--browser`, else the default, else any.
    pub fn candidates(&self, tab: Option<&str>) -> Result<Vec<Descriptor>> {
        if let Some(socket) = &self.socket {
            return Ok(vec![Descriptor { socket: socket.clone(), ..Descriptor::default() }]);
        }
        let all = descriptors(&self.home);
        let owner = all.iter().find(|host| tab.is_some_and(|tab| host.owns(tab)));
        let choice = match (&self.browser, owner) {
            (None, Some(owner)) => return Ok(vec![owner.clone()]),
            (Some(choice), Some(owner)) if owner.answers_to(choice) => return Ok(vec![owner.clone()]),
            (Some(choice), _) => Some(choice.clone()),
            (None, None) => Config::load(&self.home)?.default_browser,
        };
        let chosen: Vec<_> =
            all.iter().filter(|host| choice.as_ref().is_none_or(|choice| host.answers_to(choice))).cloned().collect();
        match choice {
            _ if !chosen.is_empty() => Ok(chosen),
            Some(choice) if !all.is_empty() => {
                let kind = if self.browser.is_some() { "browser" } else { "default browser" };
                let message = format!("the {kind} {} is not connected; these are:", excerpt(&choice, 40));
                let error = Error::new(Code::NotConnected, message, "start it, or name another with --browser");
                Err(error.with_candidates(all.iter().map(Descriptor::label).collect()))
            }
            _ => Err(self.nobody()),
        }
    }

    fn nobody(&self) -> Error {
        if let Err(too_long) = transport::endpoint(&self.home, &"x".repeat(PROFILE_ID_LENGTH)) {
            return too_long;
        }
        match fs::read_dir(self.home.run()) {
            Err(cause) if cause.kind() == std::io::ErrorKind::PermissionDenied => {
                let message = format!("cannot look into {}: {cause}", self.home.run().display());
                Error::new(
                    Code::NotConnected,
                    message,
                    "run as the browser's user, and let any sandbox reach this folder",
                )
            }
            _ => Error::new(
                Code::NotConnected,
                format!("no browser is connected (looked in {})", self.home.run().display()),
                "start the browser that has the extension; bridge doctor says what is missing",
            ),
        }
    }

    /// Connects to the one candidate that is alive. It never falls back on a browser that was not chosen.
    pub async fn connect(&self, tab: Option<&str>, patience: Duration) -> Result<(Descriptor, Connection)> {
        let give_up = Instant::now() + RESTART_GAP.min(patience);
        loop {
            let mut alive = Vec::new();
            let mut failure = None;
            for host in self.candidates(tab)? {
                match Connection::open(&host.socket, &self.agent, patience).await {
                    Ok(connection) => alive.push((host, connection)),
                    Err(error) if error.code == Code::NotConnected => failure = Some(error),
                    Err(error) => return Err(error),
                }
            }
            if alive.len() > 1 {
                let next = "add --browser PROFILE, or: bridge config default-browser PROFILE";
                let error = Error::new(Code::Ambiguous, "several browsers match", next);
                return Err(error.with_candidates(alive.iter().map(|(host, _)| host.label()).collect()));
            }
            // A candidate that does not answer may be restarting, and may be the one that was meant.
            if failure.is_none() || Instant::now() >= give_up {
                return alive.pop().ok_or_else(|| failure.unwrap_or_else(|| self.nobody()));
            }
            tokio::time::sleep(Duration::from_millis(25)).await;
        }
    }

    /// Every host that `--browser` or `--socket` leaves, whatever the default.
    pub fn everyone(&self) -> Result<Vec<Descriptor>> {
        if self.browser.is_some() || self.socket.is_some() {
            self.candidates(None)
        } else {
            Ok(descriptors(&self.home))
        }
    }

    /// Sends one request to each host that is alive. It fails only if none is.
    pub async fn broadcast(
        &self,
        request: &Request,
        patience: Duration,
    ) -> Result<Vec<(Descriptor, Result<crate::Reply>)>> {
        let give_up = Instant::now() + RESTART_GAP.min(patience);
        let (mut answers, mut failure) = (Vec::new(), None);
        let mut waiting = self.everyone()?;
        while !waiting.is_empty() {
            for host in std::mem::take(&mut waiting) {
                match Connection::open(&host.socket, &self.agent, patience).await {
                    Ok(mut connection) => answers.push((host, connection.call(request, patience).await)),
                    Err(error) if error.code != Code::NotConnected => answers.push((host, Err(error))),
                    Err(_) if Instant::now() < give_up => waiting.push(host),
                    Err(error) => failure = Some(error),
                }
            }
            if !waiting.is_empty() {
                tokio::time::sleep(Duration::from_millis(25)).await;
            }
        }
        if answers.is_empty() { Err(failure.unwrap_or_else(|| self.nobody())) } else { Ok(answers) }
    }

    pub async fn browsers(&self, patience: Duration) -> Result<Vec<Browser>> {
        let answers = self.broadcast(&Request::Status {}, patience).await?;
        let replies: Result<Vec<_>> = answers.into_iter().map(|(_, reply)| reply).collect();
        Ok(replies?.into_iter().filter_map(|reply| reply.browsers).flatten().collect())
    }
}
