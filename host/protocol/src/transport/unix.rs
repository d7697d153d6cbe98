use std::{
    io,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

pub use interprocess::local_socket::tokio::Stream;
use interprocess::local_socket::{GenericFilePath, ListenerOptions, tokio::prelude::*};

use crate::{Code, Error, Result, home::Home};

/// `sun_path` less its terminator.
const LONGEST_PATH: usize = if cfg!(target_os = "linux") { 107 } else { 103 };

pub type ClientStream = Stream;

pub fn endpoint(home: &Home, profile: &str) -> Result<PathBuf> {
    let path = home.run().join(format!("{profile}.sock"));
    check_length(&path)?;
    Ok(path)
}

pub fn check_length(path: &Path) -> Result<()> {
    let length = path.as_os_str().len();
    if length <= LONGEST_PATH {
        return Ok(());
    }
    let message = format!("the socket path {} has {length} bytes; the limit is {LONGEST_PATH}", path.display());
    Err(Error::new(Code::TooLarge, message, "set BRIDGE_HOME to a shorter path"))
}

pub struct Listener(interprocess::local_socket::tokio::Listener);

impl Listener {
    /// The caller holds the profile's lock, so whatever is at `path` is stale.
    pub fn bind(path: &Path) -> io::Result<Self> {
        let name = path.to_fs_name::<GenericFilePath>()?;
        let listener = ListenerOptions::new().name(name).try_overwrite(true).reclaim_name(false).create_tokio()?;
        // `ListenerOptions::mode` fails on macOS. Until this line the 0700 folder keeps others out.
        std::fs::set_permissions(path, std::fs::Permissions::from_mode(0o600))?;
        Ok(Self(listener))
    }

    pub async fn accept(&self) -> io::Result<Stream> {
        same_user(self.0.accept().await?)
    }
}

pub async fn connect(path: &Path) -> io::Result<ClientStream> {
    same_user(Stream::connect(path.to_fs_name::<GenericFilePath>()?).await?)
}

fn same_user(stream: Stream) -> io::Result<Stream> {
    if stream.peer_creds()?.euid() == Some(rustix::process::geteuid().as_raw()) {
        Ok(stream)
    } else {
        Err(io::Error::new(io::ErrorKind::PermissionDenied, "the other end belongs to another user"))
    }
}
