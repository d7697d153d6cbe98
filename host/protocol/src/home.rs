//! The folder that holds everything Browser Bridge stores.

use std::{
    env, fs,
    io::Write,
    path::{Path, PathBuf},
};

use crate::{Code, Error, Result};

pub const VARIABLE: &str = "BRIDGE_HOME";

#[derive(Debug, Clone)]
pub struct Home(PathBuf);

impl Home {
    /// Never derived from `TMPDIR` or `XDG_*`, which differ between a browser and an agent.
    pub fn locate() -> Result<Self> {
        if let Some(path) = env::var_os(VARIABLE).filter(|path| !path.is_empty()) {
            return std::path::absolute(&path).map(Self).map_err(|cause| Error::file("resolve", path.as_ref(), cause));
        }
        let dirs = directories::BaseDirs::new()
            .ok_or_else(|| Error::new(Code::Io, "this user has no home folder", "set BRIDGE_HOME"))?;
        Ok(Self(if cfg!(windows) { dirs.data_local_dir() } else { dirs.home_dir() }.join(".browser-bridge")))
    }

    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    pub fn root(&self) -> &Path {
        &self.0
    }

    pub fn join(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.join(name)
    }

    pub fn run(&self) -> PathBuf {
        self.join("run")
    }

    /// A folder in the home that only this user can enter, made if need be.
    pub fn private_dir(&self, name: &str) -> Result<PathBuf> {
        let dir = self.join(name);
        make_private(&self.0)?;
        make_private(&dir)?;
        Ok(dir)
    }
}

pub fn make_private(dir: &Path) -> Result<()> {
    fs::create_dir_all(dir).map_err(|cause| Error::file("create", dir, cause))?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        // A sticky folder such as /tmp belongs to everyone; closing it would break other programs.
        if fs::metadata(dir).is_ok_and(|meta| meta.permissions().mode() & 0o1000 != 0) {
            let message = format!("{} is a shared folder", dir.display());
            return Err(Error::new(Code::Io, message, "set BRIDGE_HOME to a folder of its own"));
        }
        fs::set_permissions(dir, fs::Permissions::from_mode(0o700))
            .map_err(|cause| Error::file("protect", dir, cause))?;
    }
    Ok(())
}

/// Replaces a file in one step, readable by this user alone.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> std::io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(Path::new(".")))?;
        file.write_all(bytes)?;
        file.persist(path)?;
        Ok(())
    };
    write().map_err(|cause| Error::file("write", path, cause))
}
