//! The profile of a launched browser, with that launch's own copy of the extension in it.

use std::{
    fs::{self, File},
    hash::{BuildHasher, RandomState},
    path::{Path, PathBuf},
};

use bridge_protocol::{
    Code, Error, Result,
    discovery::{self, Descriptor},
    home::{self, Home},
};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::setup::{browsers::Family, extension};

/// Marks a profile as one that `launch` made, and is locked while it is in use.
const MARKER: &str = "browser-bridge-launch";

pub struct Profile {
    path: PathBuf,
    token: String,
    _marker: File,
    throwaway: Option<TempDir>,
}

impl Profile {
    pub fn prepare(named: Option<&Path>, family: Family, grants: Vec<Value>, is_headless: bool) -> Result<Self> {
        let (path, throwaway) = match named {
            Some(path) => (std::path::absolute(path).map_err(|cause| Error::file("resolve", path, cause))?, None),
            None => {
                let dir = tempfile::Builder::new()
                    .prefix("bridge-")
                    .tempdir()
                    .map_err(|cause| Error::file("write in", &std::env::temp_dir(), cause))?;
                (dir.path().to_owned(), Some(dir))
            }
        };
        let marker = path.join(MARKER);
        // `--allow` asks nobody, so it must never reach a profile with the user's accounts in it.
        if !marker.exists() && fs::read_dir(&path).is_ok_and(|mut entries| entries.next().is_some()) {
            let message = format!("{} was not made by bridge launch", path.display());
            return Err(Error::new(
                Code::NotGranted,
                message,
                "name a new or empty folder; for your own profile use bridge install",
            ));
        }
        home::make_private(&path)?;
        let marker = File::create(&marker).map_err(|cause| Error::file("create", &marker, cause))?;
        marker.try_lock().map_err(|_| {
            Error::new(
                Code::Busy,
                format!("another launch is using {}", path.display()),
                "end it, or name another folder",
            )
        })?;

        let profile =
            Self { path, token: format!("{:x}", RandomState::new().hash_one(())), _marker: marker, throwaway };
        for (file, contents) in extension::files(&profile.extension(), family)? {
            extension::write(&file, &contents)?;
        }
        extension::write(
            &profile.extension().join("launch.json"),
            json!({ "token": profile.token, "grants": grants, "headless": is_headless }).to_string().as_bytes(),
        )?;
        Ok(profile)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn extension(&self) -> PathBuf {
        self.path.join("browser-bridge-extension")
    }

    pub fn is_throwaway(&self) -> bool {
        self.throwaway.is_some()
    }

    pub fn host(&self, home: &Home) -> Option<Descriptor> {
        discovery::descriptors(home).into_iter().find(|host| host.launch.as_ref() == Some(&self.token))
    }
}

impl Drop for Profile {
    fn drop(&mut self) {
        // The grants were for this launch alone.
        let _ = fs::remove_file(self.extension().join("launch.json"));
    }
}
