//! The table of browsers in `manifests/`, and the host manifests that they read.

use std::{
    env,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use bridge_protocol::{Code, Error, Result};
use serde::Deserialize;
use serde_json::{Value, json};

pub const HOST_NAME: &str = "io.github.browser_bridge";

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Family {
    Chromium,
    Firefox,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Browser {
    pub id: String,
    pub title: String,
    pub family: Family,
    pub extensions_page: String,
    /// Names to look for on the PATH.
    programs: Vec<String>,
    #[cfg_attr(target_os = "macos", serde(rename = "macos"))]
    #[cfg_attr(windows, serde(rename = "windows"))]
    #[cfg_attr(not(any(windows, target_os = "macos")), serde(rename = "linux"))]
    pub places: Option<Places>,
}

#[derive(Debug, Deserialize)]
pub struct Places {
    /// The browser's own folder, under the user's home.
    data: String,
    /// The folder of host manifests; on Windows, their registry key.
    pub hosts: String,
    programs: Vec<String>,
}

/// The browsers that exist for this system.
pub fn all() -> impl Iterator<Item = &'static Browser> {
    static TABLE: LazyLock<Vec<Browser>> =
        LazyLock::new(|| serde_json::from_str(include_str!("../../../manifests/browsers.json")).unwrap_or_default());
    TABLE.iter().filter(|browser| browser.places.is_some())
}

pub fn named(name: &str) -> Result<&'static Browser> {
    let name = name.trim().to_lowercase();
    all().find(|browser| browser.id == name || browser.programs.contains(&name)).ok_or_else(|| {
        let known = all().map(|browser| browser.id.as_str()).collect::<Vec<_>>().join(", ");
        Error::new(
            Code::Usage,
            format!("there is no browser {name:?} on this system's list"),
            format!("use one of: {known}"),
        )
    })
}

pub fn in_user_home(relative: &str) -> PathBuf {
    let dirs = directories::BaseDirs::new();
    match (dirs, relative.strip_prefix(".config/")) {
        // Chromium honours XDG_CONFIG_HOME.
        (Some(dirs), Some(rest)) => dirs.config_dir().join(rest),
        (Some(dirs), None) => dirs.home_dir().join(relative),
        (None, _) => relative.into(),
    }
}

impl Browser {
    pub fn program(&self) -> Option<PathBuf> {
        let roots: Vec<PathBuf> = if cfg!(windows) {
            ["ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"]
                .iter()
                .filter_map(env::var_os)
                .map(Into::into)
                .collect()
        } else {
            vec!["/".into()]
        };
        let mut usual = self
            .places
            .iter()
            .flat_map(|places| &places.programs)
            .flat_map(|program| roots.iter().map(move |root| root.join(program)));
        self.programs.iter().find_map(|name| which::which(name).ok()).or_else(|| usual.find(|path| path.is_file()))
    }

    pub fn is_present(&self) -> bool {
        self.program().is_some() || self.places.as_ref().is_some_and(|places| in_user_home(&places.data).is_dir())
    }
}

pub fn manifest_in(folder: &Path) -> PathBuf {
    folder.join(format!("{HOST_NAME}.json"))
}

/// `more_ids` are extensions besides ours that may start the host, such as a store's build.
pub fn manifest(family: Family, program: &Path, more_ids: &[String]) -> Result<Vec<u8>> {
    let template = match family {
        Family::Chromium => include_str!("../../../manifests/chromium.json"),
        Family::Firefox => include_str!("../../../manifests/firefox.json"),
    };
    let mut manifest: Value = serde_json::from_str(template).map_err(Error::internal)?;
    manifest["path"] =
        json!(program.to_str().ok_or_else(|| Error::file("register", program, "the path is not UTF-8"))?);
    if let Some(origins) = manifest.get_mut("allowed_origins").and_then(Value::as_array_mut) {
        origins.extend(more_ids.iter().map(|id| json!(format!("chrome-extension://{id}/"))));
    }
    serde_json::to_vec_pretty(&manifest).map_err(Error::internal)
}
