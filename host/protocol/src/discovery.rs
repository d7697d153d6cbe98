//! Finding hosts through their descriptor files, and choosing one.

use std::{
    fs,
    path::PathBuf,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};

use crate::{
    Advice, Browser, Code, Error, Request, Result,
    config::Config,
    connection::Connection,
    home::{self, Home},
    prose,
    text::excerpt,
    transport,
};

/// How long a client waits for the extension to replace a host that died.
const RESTART_GAP: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(25);
pub const PROFILE_ID_LENGTH: usize = 8;
/// The workbench's name among browsers. `PROFILE/embedded` is that of one profile.
pub const WORKBENCH: &str = "embedded";
/// The name under which the journal has what a person did.
pub const USER: &str = "user";

/// The browser or profile that a choice names, if any, and whether it means the workbench there.
fn parse_choice(choice: &str) -> (Option<String>, bool) {
    let choice = choice.trim().to_lowercase();
    match choice.rsplit_once('/') {
        Some((host, WORKBENCH)) => (Some(host.into()), true),
        None if choice == WORKBENCH => (None, true),
        _ => (Some(choice), false),
    }
}

fn means_workbench(choice: Option<&str>) -> bool {
    choice.is_some_and(|choice| parse_choice(choice).1)
}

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
    /// Whether this stands for the profile's workbench, which the same host serves.
    #[serde(skip)]
    pub embedded: bool,
}

impl Descriptor {
    pub async fn connect(&self, agent: &str, patience: Duration) -> Result<Connection> {
        Connection::open(&self.socket, self.embedded, agent, patience).await
    }

    pub fn publish(&self, home: &Home) -> Result<()> {
        let file = home.run().join(&self.profile).with_extension("json");
        home::write_whole(&file, &serde_json::to_vec(self).map_err(Error::internal)?)
    }

    pub fn answers_to(&self, choice: &str) -> bool {
        let (host, embedded) = parse_choice(choice);
        let names = [Some(&self.profile), Some(&self.browser), self.name.as_ref()];
        embedded == self.embedded
            && host.is_none_or(|host| names.iter().flatten().any(|name| name.to_lowercase() == host))
    }

    pub fn has_workbench(&self) -> bool {
        self.browser != "firefox"
    }

    pub fn has_debugger(&self) -> bool {
        self.browser != "firefox"
    }

    pub fn workbench(&self) -> Self {
        Self { embedded: true, ..self.clone() }
    }

    /// What to give `--browser` to mean just this.
    pub fn choice(&self) -> String {
        if self.embedded { format!("{}/{WORKBENCH}", self.profile) } else { self.profile.clone() }
    }

    pub fn is_default(&self, home: &Home) -> bool {
        Config::load(home).ok().and_then(|config| config.default_browser).is_some_and(|choice| self.answers_to(&choice))
    }

    /// Whether the id is one of this browser run's, with `mark` before its number.
    fn numbers(&self, tab: &str, mark: &str) -> bool {
        let number = tab.strip_prefix(&self.tab_prefix).and_then(|rest| rest.strip_prefix(mark));
        !self.tab_prefix.is_empty() && number.is_some_and(|number| number.parse::<u32>().is_ok())
    }

    pub fn owns(&self, tab: &str) -> bool {
        self.numbers(tab, "") || self.embeds(tab)
    }

    /// Whether the id is that of a page in this profile's workbench.
    pub fn embeds(&self, tab: &str) -> bool {
        self.numbers(tab, "w")
    }

    pub fn label(&self) -> String {
        let name = self.name.as_ref().map(|name| format!(" {}", excerpt(name, 40))).unwrap_or_default();
        format!("{} {}{name}", self.choice(), self.browser)
    }
}

/// Whether a socket's path in this home is short enough.
pub fn check_room(home: &Home) -> Result<()> {
    transport::endpoint(home, &"x".repeat(PROFILE_ID_LENGTH)).map(drop)
}

/// Removes a host's descriptor and socket. The lock file stays: removing it would let two hosts lock two files of one name.
pub fn withdraw(home: &Home, profile: &str) {
    for extension in ["json", "sock"] {
        let _ = fs::remove_file(home.run().join(profile).with_extension(extension));
    }
}

fn run_files(home: &Home, kind: &str) -> impl Iterator<Item = PathBuf> {
    let files = fs::read_dir(home.run()).into_iter().flatten().flatten().map(|entry| entry.path());
    files.filter(move |path| path.extension().is_some_and(|extension| extension == kind))
}

pub fn descriptors(home: &Home) -> Vec<Descriptor> {
    let mut found: Vec<Descriptor> = run_files(home, "json")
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

/// Whether a host has just left. Its browser may have closed, or may only be restarting the extension.
fn is_host_expected(home: &Home) -> bool {
    let age = |path: PathBuf| path.metadata().ok()?.modified().ok()?.elapsed().ok();
    run_files(home, "lock")
        .any(|lock| !lock.with_extension("json").exists() && age(lock).is_some_and(|age| age < RESTART_GAP))
}

/// Narrows a choice of hosts, unless that would leave none.
fn prefer(hosts: &mut Vec<Descriptor>, is_preferred: impl Fn(&Descriptor) -> bool) {
    if hosts.iter().any(&is_preferred) {
        hosts.retain(is_preferred);
    }
}

/// Leaves out the hosts in which a name or a host means no tab. If it means none in any, that is the error.
async fn having(
    hosts: Vec<(Descriptor, Connection)>,
    tab: &str,
    patience: Duration,
) -> Result<Vec<(Descriptor, Connection)>> {
    let (mut kept, mut refusal) = (Vec::new(), None);
    for (host, mut connection) in hosts {
        match connection.call(&Request::Resolve { tab: tab.into() }, patience).await {
            Err(error) if matches!(error.code, Code::NoSuchTab | Code::NotGranted) => refusal = Some(error),
            // One that cannot say may have it.
            _ => kept.push((host, connection)),
        }
    }
    refusal.filter(|_| kept.is_empty()).map_or(Ok(kept), Err)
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
        Self { home: home.clone(), agent: USER.into(), browser, socket: None }
    }

    /// The hosts that a request about `tab` may go to: the tab's own, else `--browser`, else the default, else any.
    pub fn candidates(&self, tab: Option<&str>) -> Result<Vec<Descriptor>> {
        if let Some(socket) = &self.socket {
            let embedded = means_workbench(self.browser.as_deref());
            return Ok(vec![Descriptor { socket: socket.clone(), embedded, ..Descriptor::default() }]);
        }
        let all = descriptors(&self.home);
        let owner = all.iter().find(|host| tab.is_some_and(|tab| host.owns(tab)));
        let choice = match (&self.browser, owner) {
            (None, Some(owner)) => return Ok(vec![owner.clone()]),
            (Some(choice), _) => Some(choice.clone()),
            (None, None) => Config::load(&self.home)?.default_browser,
        };
        let embedded = means_workbench(choice.as_deref());
        let mut chosen: Vec<_> = all.iter().map(|host| Descriptor { embedded, ..host.clone() }).collect();
        chosen.retain(|host| choice.as_ref().is_none_or(|choice| host.answers_to(choice)));
        prefer(&mut chosen, |host| owner.is_some_and(|owner| owner.profile == host.profile));
        if embedded {
            prefer(&mut chosen, Descriptor::has_workbench);
            let is_default = |host: &Descriptor| host.is_default(&self.home);
            prefer(&mut chosen, |host| is_default(host) || is_default(&Descriptor { embedded: false, ..host.clone() }));
        }
        match choice {
            _ if !chosen.is_empty() => Ok(chosen),
            Some(choice) if !all.is_empty() => {
                let kind = if self.browser.is_some() { "browser" } else { "default browser" };
                let message = format!("the {kind} {} is not connected; these are:", excerpt(&choice, 40));
                let error = Error::new(
                    Code::NotConnected,
                    message,
                    prose!["start it, or name another with ", Advice::option("browser")],
                );
                Err(error.with_candidates(all.iter().map(Descriptor::label).collect()))
            }
            _ => Err(self.nobody()),
        }
    }

    fn nobody(&self) -> Error {
        if let Err(too_long) = check_room(&self.home) {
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
                prose!["start the browser that has the extension; to learn what is missing: ", Advice::Doctor],
            ),
        }
    }

    /// A host that is restarting may be the one that is meant, unless another was clearly chosen.
    async fn await_restart(&self, tab: Option<&str>, give_up: Instant) {
        let is_clear = |hosts: Vec<Descriptor>| {
            self.browser.is_some()
                || self.socket.is_some()
                || hosts.iter().any(|host| tab.is_some_and(|tab| host.owns(tab)))
        };
        while Instant::now() < give_up && is_host_expected(&self.home) && !self.candidates(tab).is_ok_and(is_clear) {
            tokio::time::sleep(POLL).await;
        }
    }

    /// Connects to the one candidate that is alive. It never falls back on a browser that was not chosen.
    pub async fn connect(&self, tab: Option<&str>, patience: Duration) -> Result<(Descriptor, Connection)> {
        let give_up = Instant::now() + RESTART_GAP.min(patience);
        loop {
            self.await_restart(tab, give_up).await;
            let mut alive = Vec::new();
            let mut failure = None;
            for host in self.candidates(tab)? {
                match host.connect(&self.agent, patience).await {
                    Ok(connection) => alive.push((host, connection)),
                    Err(error) if error.code == Code::NotConnected => failure = Some(error),
                    Err(error) => return Err(error),
                }
            }
            if let Some(tab) = tab.filter(|_| alive.len() > 1) {
                alive = having(alive, tab, patience).await?;
            }
            if alive.len() > 1 {
                let next = prose![
                    "add ",
                    Advice::option_with("browser", "PROFILE"),
                    ", or have the user set a default with: bridge config default-browser PROFILE"
                ];
                let error = Error::new(Code::Ambiguous, "several browsers match", next);
                return Err(error.with_candidates(alive.iter().map(|(host, _)| host.label()).collect()));
            }
            // A candidate that does not answer may be restarting, and may be the one that was meant.
            if failure.is_none() || Instant::now() >= give_up {
                return alive.pop().ok_or_else(|| failure.unwrap_or_else(|| self.nobody()));
            }
            tokio::time::sleep(POLL).await;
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
        self.await_restart(None, give_up).await;
        let (mut answers, mut failure) = (Vec::new(), None);
        let mut waiting = self.everyone()?;
        while !waiting.is_empty() {
            for host in std::mem::take(&mut waiting) {
                match host.connect(&self.agent, patience).await {
                    Ok(mut connection) => answers.push((host, connection.call(request, patience).await)),
                    Err(error) if error.code != Code::NotConnected => answers.push((host, Err(error))),
                    Err(_) if Instant::now() < give_up => waiting.push(host),
                    Err(error) => failure = Some(error),
                }
            }
            if !waiting.is_empty() {
                tokio::time::sleep(POLL).await;
            }
        }
        if answers.is_empty() { Err(failure.unwrap_or_else(|| self.nobody())) } else { Ok(answers) }
    }

    /// Each profile, followed by its workbench if it has one.
    pub async fn browsers(&self, patience: Duration) -> Result<Vec<Vec<Browser>>> {
        let answers = self.broadcast(&Request::Status {}, patience).await?;
        answers.into_iter().map(|(_, reply)| Ok(reply?.browsers.unwrap_or_default())).collect()
    }

    pub async fn profiles(&self, patience: Duration) -> Result<Vec<Browser>> {
        Ok(self.browsers(patience).await?.into_iter().filter_map(|listed| listed.into_iter().next()).collect())
    }
}
