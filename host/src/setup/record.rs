//! What an installation consists of, and the record of it, by which `uninstall` undoes exactly what was done.

use std::{
    collections::{BTreeMap, BTreeSet},
    env, fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use bridge_protocol::{
    Code, Error, Result,
    home::{self, Home},
};
use serde::{Deserialize, Serialize};

use super::{
    browsers::{self, Browser},
    extension, registry,
};

pub const RECORD: &str = "install.json";
pub const LAUNCHER: &str = "host.sh";
const RECORD_VERSION: u32 = 1;

/// `install.json`.
#[derive(Debug, Default, Clone, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Record {
    version: u32,
    pub program: PathBuf,
    pub browsers: BTreeSet<String>,
    pub user_data_dirs: BTreeSet<PathBuf>,
    pub extension_ids: BTreeSet<String>,
    pub files: BTreeSet<PathBuf>,
    /// Those that did not exist before.
    pub folders: BTreeSet<PathBuf>,
    pub keys: BTreeMap<String, String>,
    /// Those with which `setup` registered the MCP server.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub agents: BTreeSet<String>,
}

/// A file that leads a browser to the host, and on Windows the registry key that leads to the file.
pub struct Manifest {
    pub browser: &'static Browser,
    pub path: PathBuf,
    pub contents: Vec<u8>,
    pub key: Option<String>,
}

#[derive(Default)]
pub struct Layout {
    pub launcher: Option<(PathBuf, Vec<u8>)>,
    /// On Windows, the value that gives the host its home.
    pub home_key: Option<String>,
    pub manifests: Vec<Manifest>,
    /// The files of each unpacked extension, by its folder.
    pub extensions: BTreeMap<PathBuf, Vec<(PathBuf, Vec<u8>)>>,
}

/// A manifest that could not be written.
pub struct Refusal {
    pub browser: &'static Browser,
    pub error: Error,
}

pub fn this_program() -> Result<PathBuf> {
    env::current_exe().map_err(Error::internal)
}

pub fn is_current(path: &Path, contents: &[u8]) -> bool {
    fs::read(path).is_ok_and(|found| found == contents)
}

/// Whether it had to be written.
fn update(path: &Path, contents: &[u8]) -> Result<bool> {
    if is_current(path, contents) { Ok(false) } else { extension::write(path, contents).map(|()| true) }
}

fn line(was_written: bool, path: &Path) -> String {
    format!("{} {}", if was_written { "wrote" } else { "kept " }, path.display())
}

/// Whether it was there.
pub fn remove_file(path: &Path) -> Result<bool> {
    match fs::remove_file(path) {
        Err(cause) if path.symlink_metadata().is_ok() => Err(Error::file("remove", path, cause)),
        outcome => Ok(outcome.is_ok()),
    }
}

impl Record {
    pub fn load(home: &Home) -> Result<Option<Self>> {
        let path = home.join(RECORD);
        let record: Self = match fs::read(&path) {
            Ok(bytes) => serde_json::from_slice(&bytes).map_err(|cause| Error {
                next: "delete it, then run bridge install".into(),
                ..Error::file("understand", &path, cause)
            })?,
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
            Err(cause) => return Err(Error::file("read", &path, cause)),
        };
        if record.version > RECORD_VERSION {
            return Err(Error::new(
                Code::VersionMismatch,
                format!("{RECORD} is from a newer Browser Bridge"),
                "use that version",
            ));
        }
        Ok(Some(record))
    }

    pub fn save(&self, home: &Home) -> Result<()> {
        home::write_whole(&home.join(RECORD), &serde_json::to_vec_pretty(self).map_err(Error::internal)?)
    }

    /// Chromium stands for whichever is started with a profile folder.
    pub fn chosen(&self) -> Vec<&'static Browser> {
        let stands_in = |browser: &Browser| browser.id == "chromium" && !self.user_data_dirs.is_empty();
        browsers::all().filter(|browser| self.browsers.contains(&browser.id) || stands_in(browser)).collect()
    }

    pub fn layout(&self, home: &Home) -> Result<Layout> {
        let mut layout = Layout::default();
        // A manifest can name no arguments or variables, so on Unix a script gives the host its home.
        let entry = if cfg!(windows) { self.program.clone() } else { home.join(LAUNCHER) };
        if cfg!(windows) {
            layout.home_key = Some(home.root().display().to_string());
        } else {
            let quote = |path: &Path| format!("'{}'", path.to_string_lossy().replace('\'', r"'\''"));
            let script =
                format!("#!/bin/sh\n{}={} exec {} \"$@\"\n", home::VARIABLE, quote(home.root()), quote(&self.program));
            layout.launcher = Some((entry.clone(), script.into()));
        }
        let ids: Vec<_> = self.extension_ids.iter().cloned().collect();
        let manifest = |browser: &'static Browser, path, key| {
            browsers::manifest(browser.family, &entry, &ids).map(|contents| Manifest { browser, path, contents, key })
        };
        for browser in self.chosen() {
            let name = extension::folder_name(browser.family);
            layout.extensions.insert(home.join(name), extension::files(&home.join(name), browser.family)?);
            let Some(places) = &browser.places else { continue };
            if cfg!(windows) {
                let key = format!(r"{}\{}", places.hosts, browsers::HOST_NAME);
                layout.manifests.push(manifest(browser, home.join(format!("{name}-host.json")), Some(key))?);
            } else if self.browsers.contains(&browser.id) {
                let path = browsers::manifest_in(&browsers::in_user_home(&places.hosts));
                layout.manifests.push(manifest(browser, path, None)?);
            }
        }
        for dir in self.user_data_dirs.iter().filter(|_| cfg!(unix)) {
            let path = browsers::manifest_in(&dir.join("NativeMessagingHosts"));
            layout.manifests.push(manifest(browsers::named("chromium")?, path, None)?);
        }
        Ok(layout)
    }

    /// Writes the installation again, for this program.
    pub fn refresh(self, home: &Home) -> Result<Vec<Refusal>> {
        Self { program: this_program()?, ..self }.apply(home, |_| {})
    }

    /// The record is saved before the files, so that even an interrupted install can be undone.
    pub fn apply(&mut self, home: &Home, report: impl FnMut(String)) -> Result<Vec<Refusal>> {
        let layout = self.layout(home)?;
        let files = layout.paths();
        let missing = files.iter().flat_map(|path| path.ancestors().skip(1)).filter(|folder| !folder.exists());
        self.folders.extend(missing.map(Path::to_owned));
        for outdated in self.files.iter().filter(|path| !files.contains(path) && path.starts_with(home.root())) {
            remove_file(outdated)?;
        }
        self.files.extend(files.into_iter().cloned());
        self.keys.extend(layout.keys());
        self.version = RECORD_VERSION;
        home::make_private(home.root())?;
        self.save(home)?;
        layout.write(home, report)
    }
}

impl Layout {
    pub fn paths(&self) -> BTreeSet<&PathBuf> {
        let files = self.launcher.iter().chain(self.extensions.values().flatten()).map(|(path, _)| path);
        files.chain(self.manifests.iter().map(|manifest| &manifest.path)).collect()
    }

    pub fn keys(&self) -> BTreeMap<String, String> {
        let hosts = self.manifests.iter().filter_map(|it| Some((it.key.clone()?, it.path.display().to_string())));
        hosts.chain(self.home_key.clone().map(|home| (registry::HOME_KEY.into(), home))).collect()
    }

    /// One browser's folder that cannot be written leaves the others registered.
    fn write(&self, home: &Home, mut report: impl FnMut(String)) -> Result<Vec<Refusal>> {
        report(line(true, &home.join(RECORD)));
        if let Some((path, script)) = &self.launcher {
            report(line(update(path, script)?, path));
            #[cfg(unix)]
            fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o700))
                .map_err(|cause| Error::file("protect", path, cause))?;
        }
        if let Some(home) = &self.home_key {
            registry::set(registry::HOME_KEY, home)?;
            report(format!(r"wrote HKCU\{}", registry::HOME_KEY));
        }
        for (folder, files) in &self.extensions {
            let written = files.iter().map(|(path, contents)| update(path, contents)).collect::<Result<Vec<_>>>()?;
            report(format!("{} ({} files)", line(written.contains(&true), folder), files.len()));
        }
        let mut register = |Manifest { path, contents, key, .. }: &Manifest| {
            report(line(update(path, contents)?, path));
            if let Some(key) = key {
                registry::set(key, &path.display().to_string())?;
                report(format!(r"wrote HKCU\{key}"));
            }
            Ok(())
        };
        let refusal =
            |manifest: &Manifest| register(manifest).err().map(|error| Refusal { browser: manifest.browser, error });
        Ok(self.manifests.iter().filter_map(refusal).collect())
    }
}
