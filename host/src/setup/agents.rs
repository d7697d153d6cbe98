//! The user's agents, and registering the MCP server with them.

use std::{
    env::{self, consts::EXE_SUFFIX},
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use bridge_protocol::{
    Code, Error, Result,
    home::{self, Home},
    text,
};
use serde_json::{Map, Value, json};
use strum::{EnumIter, IntoEnumIterator};

use super::{browsers::in_user_home, record::this_program};

const NAME: &str = "browser-bridge";

#[derive(Debug, Clone, Copy, PartialEq, EnumIter)]
pub enum Agent {
    Claude,
    Codex,
    Cursor,
    Gemini,
    VsCode,
}

/// How an agent starts `bridge-client mcp`. An agent that is started from the desktop has no shell's PATH.
pub struct Server {
    client: String,
    /// Only if it is not the usual one. Some agents pass their environment on to no server.
    home: Option<String>,
}

impl Server {
    pub fn locate(home: &Home) -> Result<Self> {
        let beside = this_program()?.with_file_name(format!("bridge-client{EXE_SUFFIX}"));
        let client = which::which(&beside).or_else(|_| which::which("bridge-client")).map_err(|_| {
            Error::new(Code::NotFound, "bridge-client is not beside this program", "install both programs again")
        })?;
        let is_moved = env::var_os(home::VARIABLE).is_some_and(|path| !path.is_empty());
        Ok(Self { client: client.display().to_string(), home: is_moved.then(|| home.root().display().to_string()) })
    }

    pub fn entry(&self) -> Value {
        let mut entry = json!({ "command": self.client, "args": ["mcp"] });
        if let Some(home) = &self.home {
            entry["env"] = json!({ home::VARIABLE: home });
        }
        entry
    }
}

/// The settings as they are, or none if the file is missing or empty.
fn read_settings(file: &Path) -> Result<Map<String, Value>> {
    let text = match fs::read(file) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => String::new(),
        read => text::decode(&read.map_err(|cause| Error::file("read", file, cause))?, &file.display().to_string())?,
    };
    serde_json::from_str(if text.trim().is_empty() { "{}" } else { &text }).map_err(|cause| Error {
        next: "it was left as it is; it must be one JSON object, with no comments".into(),
        ..Error::file("understand", file, cause)
    })
}

/// Cursor's own command writes to a file that its agent is not known to read.
fn edit_servers(file: &Path, edit: impl FnOnce(&mut Map<String, Value>)) -> Result<()> {
    let mut settings = read_settings(file)?;
    let servers = settings.entry("mcpServers").or_insert(json!({})).as_object_mut();
    edit(servers.ok_or_else(|| Error::file("understand", file, "mcpServers is not an object"))?);
    // The file may be a link into the user's dotfiles.
    let file = file.canonicalize().unwrap_or(file.to_owned());
    fs::create_dir_all(file.parent().unwrap_or(&file)).map_err(|cause| Error::file("write", &file, cause))?;
    home::write_whole(&file, format!("{:#}\n", Value::Object(settings)).as_bytes())
}

impl Agent {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::iter()
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::Cursor => "Cursor",
            Self::Gemini => "Gemini CLI",
            Self::VsCode => "VS Code",
        }
    }

    /// The name of its command, and its name in `install.json`.
    pub fn id(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Cursor => "cursor",
            Self::Gemini => "gemini",
            Self::VsCode => "code",
        }
    }

    fn program(self) -> Option<PathBuf> {
        // On macOS the editors put no command on the PATH unless they are asked to.
        let bundled = match self {
            Self::Cursor => Some("/Applications/Cursor.app/Contents/Resources/app/bin/cursor"),
            Self::VsCode => Some("/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code"),
            _ => None,
        };
        [self.id()].into_iter().chain(bundled).find_map(|name| which::which(name).ok())
    }

    /// The file with the user's MCP servers.
    fn settings(self) -> PathBuf {
        let moved =
            |variable, file| Some(Path::new(&env::var_os(variable).filter(|path| !path.is_empty())?).join(file));
        match self {
            Self::Claude => moved("CLAUDE_CONFIG_DIR", ".claude.json").unwrap_or(in_user_home(".claude.json")),
            Self::Codex => moved("CODEX_HOME", "config.toml").unwrap_or(in_user_home(".codex/config.toml")),
            Self::Cursor => in_user_home(".cursor/mcp.json"),
            Self::Gemini => in_user_home(".gemini/settings.json"),
            Self::VsCode => in_user_home(".config/Code/User/mcp.json"),
        }
    }

    /// Cursor is often an AppImage, with no command.
    pub fn is_installed(self) -> bool {
        self.program().is_some() || (self == Self::Cursor && in_user_home(".cursor").is_dir())
    }

    /// Registering again would drop what the user has added to the entry.
    pub fn has_server(self) -> bool {
        let file = self.settings();
        match read_settings(&file) {
            Ok(settings) => ["mcpServers", "servers"]
                .iter()
                .any(|key| settings.get(*key).is_some_and(|all| all.get(NAME).is_some())),
            // TOML, or JSON with comments.
            Err(_) => fs::read_to_string(&file).is_ok_and(|text| {
                text.contains(&format!("\"{NAME}\"")) || text.contains(&format!("mcp_servers.{NAME}"))
            }),
        }
    }

    /// The arguments with which its own command registers the server for this user.
    fn adding(self, server: &Server) -> Option<Vec<String>> {
        let setting = server.home.as_ref().map(|path| format!("--env={}={path}", home::VARIABLE));
        let (setting, client) = (Vec::from_iter(setting.as_deref()), server.client.as_str());
        let mut entry = server.entry();
        entry["name"] = json!(NAME);
        let entry = entry.to_string();
        let words = match self {
            Self::Claude => [&["mcp", "add", "--scope", "user", NAME][..], &setting, &["--", client, "mcp"]].concat(),
            Self::Codex => [&["mcp", "add", NAME][..], &setting, &["--", client, "mcp"]].concat(),
            Self::Gemini => [&["mcp", "add", "--scope", "user", NAME, client, "mcp"][..], &setting].concat(),
            Self::VsCode => vec!["--add-mcp", &entry],
            Self::Cursor => return None,
        };
        Some(words.into_iter().map(str::to_owned).collect())
    }

    /// What `register` does, for a person to do.
    pub fn by_hand(self, server: &Server) -> String {
        // No quoting of JSON serves every shell.
        match self.adding(server).filter(|_| self != Self::VsCode) {
            Some(words) => {
                let words = [self.id()].into_iter().chain(words.iter().map(String::as_str));
                shlex::try_join(words).unwrap_or_default()
            }
            None => {
                let key = if self == Self::VsCode { "servers" } else { "mcpServers" };
                format!("in {}, add to {key}: \"{NAME}\": {}", self.settings().display(), server.entry())
            }
        }
    }

    fn run(self, args: &[impl AsRef<std::ffi::OsStr>]) -> Result<()> {
        let program = self.program().unwrap_or(self.id().into());
        let output = Command::new(&program).args(args).stdin(Stdio::null()).output();
        let output = output.map_err(|cause| Error::file("start", &program, cause))?;
        if output.status.success() {
            return Ok(());
        }
        let said = String::from_utf8_lossy(if output.stderr.is_empty() { &output.stdout } else { &output.stderr });
        Err(Error::new(Code::Io, format!("{} failed, and said {}", self.id(), text::excerpt(said.trim(), 200)), ""))
    }

    pub fn register(self, server: &Server) -> Result<()> {
        match self.adding(server) {
            Some(args) => self.run(&args),
            None => edit_servers(&self.settings(), |servers| drop(servers.insert(NAME.into(), server.entry()))),
        }
    }

    pub fn unregister(self) -> Result<()> {
        match self {
            Self::Claude | Self::Gemini => self.run(&["mcp", "remove", "--scope", "user", NAME]),
            Self::Codex => self.run(&["mcp", "remove", NAME]),
            Self::Cursor => edit_servers(&self.settings(), |servers| drop(servers.shift_remove(NAME))),
            Self::VsCode => Err(Error::new(Code::Unsupported, "it has no command for that", "")),
        }
    }
}
