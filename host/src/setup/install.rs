//! `install`: what to register with, and the summary of what was done.

use std::path::PathBuf;

use bridge_protocol::{Code, Error, Result, discovery, home::Home};
use clap::Args;

use super::{
    browsers::{self, Browser, Family},
    extension, name,
    record::{RECORD, Record, Refusal, this_program},
    say,
};

#[derive(Debug, Default, Args)]
pub struct Options {
    /// Register with this browser (default: every one that is installed)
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

impl Options {
    /// The browsers that were asked for. Chromium stands for whichever is started with a profile folder.
    pub fn named(&self) -> Result<Vec<&'static Browser>> {
        let names = self.browsers.iter().map(String::as_str);
        let stand_in = self.user_data_dir.as_ref().map(|_| "chromium");
        names.chain(stand_in).map(browsers::named).collect()
    }
}

/// Adds to the installation. Earlier registrations stay, and are pointed at this program too.
fn plan(home: &Home, options: &Options) -> Result<Record> {
    let mut record = Record::load(home)?.unwrap_or_default();
    record.program = this_program()?;
    if let Some(id) =
        options.extension_ids.iter().find(|id| id.len() != 32 || !id.bytes().all(|byte| (b'a'..=b'p').contains(&byte)))
    {
        return Err(Error::new(
            Code::Usage,
            format!("{id:?} is not an extension id"),
            "give the 32 letters shown on the extensions page",
        ));
    }
    discovery::check_room(home)?;
    record.extension_ids.extend(options.extension_ids.iter().cloned());
    for name in &options.browsers {
        record.browsers.insert(browsers::named(name)?.id.clone());
    }
    match &options.user_data_dir {
        Some(dir) => drop(
            record.user_data_dirs.insert(std::path::absolute(dir).map_err(|cause| Error::file("resolve", dir, cause))?),
        ),
        None if options.browsers.is_empty() => {
            record.browsers.extend(browsers::installed().map(|browser| browser.id.clone()))
        }
        None => {}
    }
    if record.chosen().is_empty() {
        let error = Error::new(
            Code::NotFound,
            "no browser was found",
            "install Chrome, Chromium, Edge, Brave or Firefox, or name one with --browser",
        );
        return Err(error.with_candidates(left_out(&record).collect()));
    }
    Ok(record)
}

/// A data folder alone may be left over, or belong to a browser in an unusual place.
fn left_out(record: &Record) -> impl Iterator<Item = String> {
    let found = browsers::all().filter(|browser| browser.has_data() && browser.program().is_none());
    found.filter(|browser| !record.browsers.contains(&browser.id)).map(|Browser { title, id, .. }| {
        format!(
            "{title} was left out: it has a data folder, but no program was found. If you use it, add --browser {id}"
        )
    })
}

pub struct Installed {
    pub record: Record,
    /// Those that now have a manifest.
    pub browsers: Vec<&'static Browser>,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// It fails only if no browser could be registered with, or one that was asked for could not.
pub fn perform(home: &Home, options: &Options, report: impl FnMut(String)) -> Result<Installed> {
    let (mut record, named) = (plan(home, options)?, options.named()?);
    let refusals = record.apply(home, report)?;
    let mut browsers = record.chosen();
    browsers.retain(|browser| refusals.iter().all(|refusal| refusal.browser != *browser));
    if let Some(refusal) = refusals.iter().find(|refusal| browsers.is_empty() || named.contains(&refusal.browser)) {
        return Err(refusal.error.clone());
    }
    let failed = refusals.iter().map(|Refusal { browser, error }| {
        format!("{} was not registered: {}; {}", browser.title, error.message, error.next)
    });
    let shadowed = name::shadowed().map(|(problem, fix)| format!("Note that {problem}: {fix}"));
    let notes = failed.chain(left_out(&record).filter(|_| named.is_empty())).chain(shadowed).collect();
    Ok(Installed { record, browsers, notes })
}

pub fn install(home: &Home, options: &Options) -> Result<()> {
    if options.dry_run {
        let layout = plan(home, options)?.layout(home)?;
        say!("would write {}", home.join(RECORD).display());
        layout.paths().iter().for_each(|path| say!("would write {}", path.display()));
        layout.keys().keys().for_each(|key| say!(r"would write HKCU\{key}"));
        return Ok(());
    }
    let Installed { browsers, notes, .. } = perform(home, options, |line| say!("{line}"))?;
    say!("\nRegistered with {}.", browsers::titles(&browsers));
    notes.iter().for_each(|note| say!("{note}"));
    say!("One step is left, in the browser (bridge setup walks you through it):");
    browsers.iter().for_each(|browser| say!("  {}", loading_step(home, browser)));
    Ok(())
}

/// What the browser's file picker must be given.
pub fn path_to_load(home: &Home, family: Family) -> PathBuf {
    let folder = home.join(extension::folder_name(family));
    if family == Family::Firefox { folder.join("manifest.json") } else { folder }
}

/// What to do in the browser, up to its file picker.
pub fn way_to_picker(browser: &Browser) -> String {
    let presses = match browser.family {
        Family::Chromium => "switch on Developer mode, and press Load unpacked",
        Family::Firefox => "and press Load Temporary Add-on",
    };
    format!("open {}, {presses}", browser.extensions_page)
}

pub fn loading_step(home: &Home, browser: &Browser) -> String {
    format!("{}: {}; choose {}", browser.title, way_to_picker(browser), path_to_load(home, browser.family).display())
}
