//! `install` and `uninstall`. A record of what was written lets the one undo exactly the other.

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
use clap::Args;
use serde::{Deserialize, Serialize};

use super::{
    browsers::{self, Browser, Family},
    extension, registry, say,
};

pub const RECORD: &str = "install.json";
const RECORD_VERSION: u32 = 1;

#[derive(Debug, Default, Args)]
pub struct Options {
    /// Register with this browser (default: every one found)
    #[arg(long = "browser", value_name = "NAME")]
    pub browsers: Vec<String>,
    /// Register with the Chromium profile folder that a browser is started with
    #[arg(long, value_name = "DIR")]
    pub user_data_dir: Option<PathBuf>,
    /// Also admit the extension with this id, as a store gives it
    #[arg(long = "extension-id", value_name = "ID")]
    pub extension_ids: Vec<String>,
    /// List what would be written, and write nothing
    #[arg(long)]
    pub dry_run: bool,
}

/// `install.json`.
#[derive(Debug, Default, Clone, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Record {
    version: u32,
    pub program: PathBuf,
    pub browsers: BTreeSet<String>,
    pub user_data_dirs: BTreeSet<PathBuf>,
    extension_ids: BTreeSet<String>,
    pub files: BTreeSet<PathBuf>,
    /// Those that did not exist before.
    pub folders: BTreeSet<PathBuf>,
    pub keys: BTreeMap<String, String>,
}

/// What an installation consists of.
#[derive(Default)]
pub struct Layout {
    pub launcher: Option<(PathBuf, Vec<u8>)>,
    pub manifests: BTreeMap<PathBuf, Vec<u8>>,
    pub extension: BTreeMap<PathBuf, Vec<u8>>,
    pub keys: BTreeMap<String, String>,
}

pub fn this_program() -> Result<PathBuf> {
    env::current_exe().map_err(Error::internal)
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

    fn save(&self, home: &Home) -> Result<()> {
        home::write_whole(&home.join(RECORD), &serde_json::to_vec_pretty(self).map_err(Error::internal)?)
    }

    pub fn chosen(&self) -> Vec<&'static Browser> {
        let mut ids = self.browsers.clone();
        ids.extend(
            (!self.user_data_dirs.is_empty() && !ids.iter().any(|id| id != "firefox")).then(|| "chromium".into()),
        );
        browsers::all().filter(|browser| ids.contains(&browser.id)).collect()
    }

    pub fn layout(&self, home: &Home) -> Result<Layout> {
        let mut layout = Layout::default();
        // A manifest can name no arguments or variables, so on Unix a script gives the host its home.
        let entry = if cfg!(windows) { self.program.clone() } else { home.join("host.sh") };
        if cfg!(windows) {
            layout.keys.insert(registry::HOME_KEY.into(), home.root().display().to_string());
        } else {
            let quote = |path: &Path| format!("'{}'", path.to_string_lossy().replace('\'', r"'\''"));
            let script =
                format!("#!/bin/sh\n{}={} exec {} \"$@\"\n", home::VARIABLE, quote(home.root()), quote(&self.program));
            layout.launcher = Some((entry.clone(), script.into()));
        }
        let ids: Vec<_> = self.extension_ids.iter().cloned().collect();
        for browser in self.chosen() {
            let folder = extension::folder_name(browser.family);
            layout.extension.extend(extension::files(&home.join(folder), browser.family)?);
            let Some(places) = browser.places.as_ref().filter(|_| cfg!(windows) || self.browsers.contains(&browser.id))
            else {
                continue;
            };
            let path = if cfg!(windows) {
                home.join(format!("{folder}-host.json"))
            } else {
                browsers::manifest_in(&browsers::in_user_home(&places.hosts))
            };
            if cfg!(windows) {
                layout.keys.insert(format!(r"{}\{}", places.hosts, browsers::HOST_NAME), path.display().to_string());
            }
            layout.manifests.insert(path, browsers::manifest(browser.family, &entry, &ids)?);
        }
        for dir in self.user_data_dirs.iter().filter(|_| cfg!(unix)) {
            layout.manifests.insert(
                browsers::manifest_in(&dir.join("NativeMessagingHosts")),
                browsers::manifest(Family::Chromium, &entry, &ids)?,
            );
        }
        Ok(layout)
    }

    /// Writes the installation again, for this program.
    pub fn refresh(self, home: &Home) -> Result<()> {
        Self { program: this_program()?, ..self }.apply(home, |_| {})
    }

    /// The record is saved before the files, so that even an interrupted install can be undone.
    pub fn apply(&mut self, home: &Home, mut report: impl FnMut(String)) -> Result<()> {
        let layout = self.layout(home)?;
        let files: BTreeMap<_, _> = layout.files().collect();
        let missing = files.keys().flat_map(|path| path.ancestors().skip(1)).filter(|folder| !folder.exists());
        self.folders.extend(missing.map(Path::to_owned));
        for outdated in self.files.iter().filter(|path| !files.contains_key(path) && path.starts_with(home.root())) {
            remove_file(outdated)?;
        }
        self.files.extend(files.keys().copied().cloned());
        self.keys.extend(layout.keys.clone());
        self.version = RECORD_VERSION;
        home::make_private(home.root())?;
        self.save(home)?;
        report(format!("wrote {}", home.join(RECORD).display()));
        for (path, contents) in files {
            let is_current = fs::read(path).is_ok_and(|old| old == *contents);
            if !is_current {
                extension::write(path, contents)?;
            }
            report(format!("{} {}", if is_current { "kept " } else { "wrote" }, path.display()));
        }
        #[cfg(unix)]
        if let Some((path, _)) = &layout.launcher {
            fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o700))
                .map_err(|cause| Error::file("protect", path, cause))?;
        }
        for (key, value) in &layout.keys {
            registry::set(key, value)?;
            report(format!(r"wrote HKCU\{key}"));
        }
        Ok(())
    }
}

impl Layout {
    fn files(&self) -> impl Iterator<Item = (&PathBuf, &Vec<u8>)> {
        self.launcher.iter().map(|(path, script)| (path, script)).chain(&self.manifests).chain(&self.extension)
    }
}

/// Adds to the installation. Earlier registrations stay, and are pointed at this program too.
pub fn plan(home: &Home, options: &Options) -> Result<Record> {
    let mut record = Record { program: this_program()?, ..Record::load(home)?.unwrap_or_default() };
    if let Some(id) =
        options.extension_ids.iter().find(|id| id.len() != 32 || !id.bytes().all(|byte| (b'a'..=b'p').contains(&byte)))
    {
        return Err(Error::new(
            Code::Usage,
            format!("{id:?} is not an extension id"),
            "give the 32 letters shown on the extensions page",
        ));
    }
    bridge_protocol::transport::endpoint(home, &"x".repeat(bridge_protocol::discovery::PROFILE_ID_LENGTH))?;
    record.extension_ids.extend(options.extension_ids.iter().cloned());
    for name in &options.browsers {
        record.browsers.insert(browsers::named(name)?.id.clone());
    }
    match &options.user_data_dir {
        Some(dir) => drop(
            record.user_data_dirs.insert(std::path::absolute(dir).map_err(|cause| Error::file("resolve", dir, cause))?),
        ),
        None if options.browsers.is_empty() => record
            .browsers
            .extend(browsers::all().filter(|browser| browser.is_present()).map(|browser| browser.id.clone())),
        None => {}
    }
    if record.chosen().is_empty() {
        return Err(Error::new(
            Code::NotFound,
            "no browser was found",
            "install Chrome, Chromium, Edge, Brave or Firefox, or name one with --browser",
        ));
    }
    Ok(record)
}

pub fn install(home: &Home, options: &Options) -> Result<()> {
    let mut record = plan(home, options)?;
    if options.dry_run {
        let layout = record.layout(home)?;
        say!("would write {}", home.join(RECORD).display());
        layout.files().for_each(|(path, _)| say!("would write {}", path.display()));
        layout.keys.keys().for_each(|key| say!(r"would write HKCU\{key}"));
        return Ok(());
    }
    record.apply(home, |line| say!("{line}"))?;
    say!("\nOne step is left, in the browser (bridge setup walks you through it):");
    record.chosen().iter().for_each(|browser| say!("  {}", loading_step(home, browser)));
    Ok(())
}

pub fn loading_step(home: &Home, browser: &Browser) -> String {
    let (title, page, folder) =
        (&browser.title, &browser.extensions_page, home.join(extension::folder_name(browser.family)));
    match browser.family {
        Family::Chromium => format!(
            "{title}: open {page}, switch on Developer mode, press Load unpacked, and choose {}",
            folder.display()
        ),
        Family::Firefox => format!(
            "{title}: open {page}, press Load Temporary Add-on, and choose {}",
            folder.join("manifest.json").display()
        ),
    }
}

pub fn remove_file(path: &Path) -> Result<bool> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => Err(Error::file("remove", path, cause)),
        outcome => Ok(outcome.is_ok()),
    }
}
