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
    /// Under one of the folders that hold programs.
    programs: Vec<String>,
    /// How the system's name for the default browser begins, in lower case.
    handlers: Vec<String>,
    /// Its folder of policies on Linux, its preference domain on macOS, its registry key on Windows.
    pub policies: Option<String>,
    pub flatpak: Option<String>,
}

/// The browsers that exist for this system.
pub fn all() -> impl Iterator<Item = &'static Browser> {
    static TABLE: LazyLock<Vec<Browser>> =
        LazyLock::new(|| serde_json::from_str(include_str!("../../../manifests/browsers.json")).unwrap_or_default());
    TABLE.iter().filter(|browser| browser.places.is_some())
}

pub fn installed() -> impl Iterator<Item = &'static Browser> {
    all().filter(|browser| browser.program().is_some())
}

/// The browser that the system means by this name. The longest match tells Chrome Beta from Chrome.
pub fn handling(handler: &str) -> Option<&'static Browser> {
    let handler = handler.to_lowercase();
    let starts = all().flat_map(|browser| {
        browser.places.iter().flat_map(|places| &places.handlers).map(move |start| (browser, start))
    });
    starts
        .filter(|(_, start)| handler.starts_with(*start))
        .max_by_key(|(_, start)| start.len())
        .map(|(browser, _)| browser)
}

pub fn titles(browsers: &[&Browser]) -> String {
    browsers.iter().map(|browser| browser.title.as_str()).collect::<Vec<_>>().join(", ")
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

/// `.config/` stands for the system's own folder of settings.
pub fn in_user_home(relative: &str) -> PathBuf {
    let dirs = directories::BaseDirs::new();
    match (dirs, relative.strip_prefix(".config/")) {
        // Chromium honours XDG_CONFIG_HOME.
        (Some(dirs), Some(rest)) => dirs.config_dir().join(rest),
        (Some(dirs), None) => dirs.home_dir().join(relative),
        (None, _) => relative.into(),
    }
}

impl PartialEq for Browser {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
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
            vec!["/".into(), in_user_home("")]
        };
        let mut usual = self
            .places
            .iter()
            .flat_map(|places| &places.programs)
            .flat_map(|program| roots.iter().map(move |root| root.join(program)));
        self.programs.iter().find_map(|name| which::which(name).ok()).or_else(|| usual.find(|path| path.is_file()))
    }

    /// Whether its extension may report this name. Chrome's channels share one, and Vivaldi and Arc have none of their own.
    pub fn goes_by(&self, brand: &str) -> bool {
        self.id.split('-').next() == Some(brand)
            || (matches!(self.id.as_str(), "vivaldi" | "arc") && brand.starts_with("chrom"))
    }

    pub fn has_data(&self) -> bool {
        self.places.as_ref().is_some_and(|places| in_user_home(&places.data).is_dir())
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

#[test]
fn each_browser_is_known_by_its_own_handlers() {
    assert!(all().count() >= 9);
    for browser in all() {
        for handler in &browser.places.as_ref().unwrap().handlers {
            assert_eq!(handling(&format!("{}.X7", handler.to_uppercase())), Some(browser));
        }
    }
    assert_eq!(handling("com.apple.safari"), None);
}
