//! The checks of one installed browser: whether it can find the host, and may start it.

use std::{fs, path::Path};

use super::{
    finding::{Finding, Outcome, broken},
    installation::{check_file, check_key},
};
use crate::setup::{
    browsers::{self, Browser, Family, HOST_NAME},
    policy,
    record::{Layout, Manifest},
};

fn is_snap(program: &Path) -> bool {
    let is_wrapper = fs::metadata(program).is_ok_and(|file| file.len() < 20_000)
        && fs::read_to_string(program).is_ok_and(|script| script.contains("/snap/bin/"));
    is_wrapper || program.components().any(|part| part.as_os_str() == "snap")
}

/// Its data folder outlasts an uninstall, and its launcher does not.
pub fn is_flatpak(browser: &Browser) -> bool {
    let id = browser.places.as_ref().and_then(|places| places.flatpak.as_ref());
    let roots = ["/var/lib/flatpak".into(), browsers::in_user_home(".local/share/flatpak")];
    id.is_some_and(|id| roots.iter().any(|root| root.join("exports/bin").join(id).exists()))
}

/// A confined browser cannot start a program outside its sandbox, unless it asks the desktop to.
fn check_packaging(browser: &Browser) -> Option<Finding> {
    let title = &browser.title;
    let kind = match browser.program() {
        Some(program) => is_snap(&program).then_some("Snap")?,
        None => is_flatpak(browser).then_some("Flatpak")?,
    };
    if kind == "Snap" && browser.family == Family::Firefox {
        let fix = format!(
            "allow that when you are asked, or undo a refusal with: flatpak permission-set webextensions {HOST_NAME} snap.firefox yes"
        );
        let outcome = broken(format!("{title} is a Snap, and starts the host through the desktop's portal"), fix);
        return Some(Finding::new("packaging", outcome).into_warning());
    }
    let fix = "install the browser from its maker's .deb or .rpm, then run bridge install";
    Some(Finding::new("packaging", broken(format!("{title} is a {kind}, and cannot start the host"), fix)))
}

fn check_policy(browser: &Browser) -> Option<Finding> {
    let (name, fix) = policy::ban(browser)?;
    let detail = format!("the administrator's policy {name} keeps {} from starting the host", browser.title);
    Some(Finding::new("policy", broken(detail, fix)))
}

/// What stands in a browser's way, and is not ours to mend.
pub fn obstacles(browser: &Browser) -> impl Iterator<Item = Finding> {
    check_packaging(browser).into_iter().chain(check_policy(browser))
}

fn check_manifest(Manifest { browser, path, contents, key }: &Manifest) -> Outcome {
    let checked =
        check_file(path, contents).and_then(|path| key.as_ref().map_or(Ok(path.clone()), |key| check_key(key, &path)));
    let named = |detail| format!("for {}, {detail}", browser.title);
    checked.map(named).map_err(|(detail, fix)| (named(detail), fix))
}

pub fn examine(browser: &'static Browser, layout: Option<&Layout>) -> Vec<Finding> {
    let manifests = layout.iter().flat_map(|layout| &layout.manifests).filter(|manifest| manifest.browser == browser);
    let mut findings: Vec<_> = manifests.map(|manifest| Finding::new("manifest", check_manifest(manifest))).collect();
    if findings.is_empty() && layout.is_some() && browser.program().is_some() {
        let outcome = broken(
            format!("{} is not registered", browser.title),
            format!("to use it: bridge setup --browser {}", browser.id),
        );
        findings.push(Finding::new("manifest", outcome).into_warning());
    }
    findings.into_iter().chain(obstacles(browser)).map(|finding| finding.about(browser)).collect()
}
