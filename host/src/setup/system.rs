//! What the operating system knows: its property lists, and the user's default browser.

use std::{
    path::Path,
    process::{Command, Stdio},
};

use serde_json::Value;

use super::{
    browsers::{self, Browser},
    registry,
};

fn output_of(command: &mut Command) -> Option<String> {
    let output = command.stdin(Stdio::null()).output().ok().filter(|output| output.status.success())?;
    String::from_utf8(output.stdout).ok()
}

/// One key of a macOS property list. A whole list can hold dates, which `plutil` will not write as JSON.
pub fn plist_value(file: &Path, key: &str) -> Option<Value> {
    let extract = |format| output_of(Command::new("plutil").args(["-extract", key, format, "-o", "-"]).arg(file));
    // JSON is only for arrays and dictionaries.
    serde_json::from_str(&extract("json").or_else(|| extract("raw"))?).ok()
}

fn https_handler(launch_services: &Value) -> Option<String> {
    let entry = launch_services.as_array()?.iter().find(|entry| entry["LSHandlerURLScheme"] == "https")?;
    entry["LSHandlerRoleAll"].as_str().map(str::to_owned)
}

/// A program id on Windows, a bundle id on macOS, and elsewhere a desktop file's name.
fn default_handler() -> Option<String> {
    if cfg!(windows) {
        let https = r"Software\Microsoft\Windows\Shell\Associations\UrlAssociations\https";
        // Newer versions of Windows 11 leave the second key stale.
        [r"UserChoiceLatest\ProgId", "UserChoice"]
            .iter()
            .find_map(|key| registry::value(&format!(r"{https}\{key}"), "ProgId"))
    } else if cfg!(target_os = "macos") {
        let file = "Library/Preferences/com.apple.LaunchServices/com.apple.launchservices.secure.plist";
        https_handler(&plist_value(&browsers::in_user_home(file), "LSHandlers")?)
    } else {
        output_of(Command::new("xdg-settings").args(["get", "default-web-browser"]))
    }
}

pub fn default_browser() -> Option<&'static Browser> {
    browsers::handling(&default_handler()?)
}

#[test]
fn the_handler_is_that_of_https() {
    let handlers = serde_json::json!([
        { "LSHandlerURLScheme": "mailto", "LSHandlerRoleAll": "com.apple.mail" },
        {
            "LSHandlerPreferredVersions": { "LSHandlerRoleAll": "-" },
            "LSHandlerURLScheme": "https",
            "LSHandlerRoleAll": "com.microsoft.edgemac"
        },
    ]);
    assert_eq!(https_handler(&handlers).as_deref(), Some("com.microsoft.edgemac"));
}
