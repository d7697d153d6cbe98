//! The extension, embedded in this program so that installing needs nothing else.

use std::{
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    path::{Path, PathBuf},
};

use bridge_protocol::{Error, Result};
use include_dir::{Dir, File, include_dir};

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

/// Each file of an unpacked copy in `folder`.
pub fn files(folder: &Path, _family: Family) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let unpack = |file: &File| {
        let contents = if file.path() == Path::new("background/build.js") {
            format!("export const BUILD = '{}';\n", build_id()).into()
        } else {
            file.contents().to_vec()
        };
        Ok((file.path().iter().fold(folder.to_owned(), |path, part| path.join(part)), contents))
    };
    sources().into_iter().map(unpack).collect()
}

pub fn write(path: &Path, contents: &[u8]) -> Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| fs::write(path, contents))
        .map_err(|cause| Error::file("write", path, cause))
}
