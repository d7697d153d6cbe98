//! The extension, embedded in this program so that installing needs nothing else.

use std::{
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    path::{Path, PathBuf},
};

use bridge_protocol::{Error, Result};
use include_dir::{Dir, File, include_dir};
use serde_json::{Map, Value, json};

use super::browsers::Family;

static SOURCE: Dir = include_dir!("$CARGO_MANIFEST_DIR/../extension");

pub const FIREFOX_ID: &str = "browser-bridge@browser-bridge.invalid";

fn sources() -> Vec<&'static File<'static>> {
    let mut dirs = vec![&SOURCE];
    let mut files = Vec::new();
    while let Some(dir) = dirs.pop() {
        dirs.extend(dir.dirs());
        files.extend(dir.files().filter(|file| file.path().extension().is_none_or(|extension| extension != "ts")));
    }
    files.sort_by_key(|file| file.path());
    files
}

/// Changes whenever any of the extension's files does.
pub fn build_id() -> String {
    let mut hasher = DefaultHasher::new();
    sources().iter().for_each(|file| file.contents().hash(&mut hasher));
    format!("{:016x}", hasher.finish())
}

pub fn folder_name(family: Family) -> &'static str {
    match family {
        Family::Chromium => "extension",
        Family::Firefox => "extension-firefox",
    }
}

/// The one source tree has Chromium's manifest, and Firefox's is derived from it.
fn firefox_manifest(chromium: &[u8]) -> serde_json::Result<Vec<u8>> {
    let mut manifest: Map<String, Value> = serde_json::from_slice(chromium)?;
    manifest.retain(|key, _| !matches!(key.as_str(), "key" | "minimum_chrome_version" | "storage"));
    if let Some(Value::Array(permissions)) = manifest.get_mut("permissions") {
        permissions.retain(|permission| permission != "debugger");
    }
    manifest.insert("background".into(), json!({ "scripts": ["background/main.js"], "type": "module" }));
    manifest["action"]["default_area"] = json!("navbar");
    // Outside macOS, Alt and Shift with a letter can open one of Firefox's menus instead.
    let keys = &mut manifest["commands"]["stop"]["suggested_key"];
    *keys = json!({ "default": "Alt+Shift+End", "mac": keys["default"] });
    // What agents read leaves the browser, though only for a program on this computer. Firefox tells its users from 140.
    let data = json!({ "required": ["browsingActivity", "websiteContent"] });
    let gecko = json!({ "id": FIREFOX_ID, "strict_min_version": "140.0", "data_collection_permissions": data });
    manifest.insert("browser_specific_settings".into(), json!({ "gecko": gecko }));
    serde_json::to_vec_pretty(&manifest)
}

/// Each file of an unpacked copy in `folder`.
pub fn files(folder: &Path, family: Family) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let unpack = |file: &File| {
        let contents = match file.path().to_str() {
            Some("background/build.js") => format!("export const BUILD = '{}';\n", build_id()).into(),
            Some("manifest.json") if family == Family::Firefox => {
                firefox_manifest(file.contents()).map_err(Error::internal)?
            }
            _ => file.contents().to_vec(),
        };
        Ok((file.path().iter().fold(folder.to_owned(), |path, part| path.join(part)), contents))
    };
    sources().into_iter().map(unpack).collect()
}

/// A store gives the extension its own key, and updates it apart from the host, so it carries no build id.
pub fn write_store_build(folder: &Path, family: Family) -> Result<()> {
    for (path, mut contents) in files(folder, family)? {
        if path == folder.join("manifest.json") {
            let mut manifest: Map<String, Value> = serde_json::from_slice(&contents).map_err(Error::internal)?;
            manifest.remove("key");
            contents = serde_json::to_vec_pretty(&manifest).map_err(Error::internal)?;
        } else if path.ends_with("build.js") {
            contents = b"export const BUILD = null;\n".into();
        }
        write(&path, &contents)?;
    }
    Ok(())
}

pub fn write(path: &Path, contents: &[u8]) -> Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| fs::write(path, contents))
        .map_err(|cause| Error::file("write", path, cause))
}
