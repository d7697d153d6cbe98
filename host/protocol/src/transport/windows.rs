use std::{
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::{Path, PathBuf},
    time::Duration,
};

pub use interprocess::local_socket::tokio::Stream;
use interprocess::{
    local_socket::{GenericFilePath, ListenerOptions, tokio::prelude::*},
    os::windows::{local_socket::ListenerOptionsExt, security_descriptor::SecurityDescriptor},
};
use tokio::net::windows::named_pipe::{ClientOptions, NamedPipeClient};
use widestring::U16CString;
use windows_permissions::{
    constants::{SeObjectType, SecurityInformation},
    utilities::current_process_sid,
    wrappers::GetSecurityInfo,
};

use crate::{Error, Result, home::Home};

const ERROR_PIPE_BUSY: i32 = 231;

/// Tokio's client, unlike that of `interprocess`, does not let the server impersonate it.
pub type ClientStream = NamedPipeClient;

pub fn endpoint(home: &Home, profile: &str) -> Result<PathBuf> {
    let sid = current_process_sid().map_err(Error::internal)?;
    // Pipes share one namespace, so each home needs names of its own. Clients read the name from the descriptor.
    let mut hasher = DefaultHasher::new();
    home.root().hash(&mut hasher);
    Ok(format!(r"\\.\pipe\browser-bridge-{sid}-{:08x}-{profile}", hasher.finish() as u32).into())
}

pub fn check_length(_: &Path) -> Result<()> {
    Ok(())
}

pub struct Listener(interprocess::local_socket::tokio::Listener);

impl Listener {
    /// The pipe admits its owner alone. `interprocess` rejects remote clients unless told otherwise.
    pub fn bind(path: &Path) -> io::Result<Self> {
        let sid = current_process_sid()?;
        let sddl = U16CString::from_str(format!("O:{sid}D:P(A;;GA;;;{sid})")).map_err(io::Error::other)?;
        let options = ListenerOptions::new().name(path.to_fs_name::<GenericFilePath>()?);
        options.security_descriptor(SecurityDescriptor::deserialize(&sddl)?).create_tokio().map(Self)
    }

    pub async fn accept(&self) -> io::Result<Stream> {
        self.0.accept().await
    }
}

pub async fn connect(path: &Path) -> io::Result<ClientStream> {
    let pipe = loop {
        match ClientOptions::new().open(path) {
            Err(cause) if cause.raw_os_error() == Some(ERROR_PIPE_BUSY) => {
                tokio::time::sleep(Duration::from_millis(5)).await
            }
            opened => break opened?,
        }
    };
    let descriptor = GetSecurityInfo(&pipe, SeObjectType::SE_KERNEL_OBJECT, SecurityInformation::Owner)?;
    if descriptor.owner() == Some(&*current_process_sid()?) {
        Ok(pipe)
    } else {
        Err(io::Error::new(io::ErrorKind::PermissionDenied, "the other end belongs to another user"))
    }
}

#[cfg(test)]
mod tests {
    use windows_permissions::wrappers::ConvertSecurityDescriptorToStringSecurityDescriptor as describe;

    use super::*;

    #[tokio::test]
    async fn the_pipe_admits_its_owner_alone() {
        let path = endpoint(&Home::at(Path::new("test")), &std::process::id().to_string()).unwrap();
        let _listener = Listener::bind(&path).unwrap();
        let pipe = connect(&path).await.unwrap();
        let descriptor = GetSecurityInfo(&pipe, SeObjectType::SE_KERNEL_OBJECT, SecurityInformation::Dacl).unwrap();
        let rules = describe(&descriptor, SecurityInformation::Dacl).unwrap();
        let dacl = descriptor.dacl().unwrap();
        assert_eq!(dacl.len(), 1, "{rules:?}");
        assert_eq!(dacl.get_ace(0).unwrap().sid(), Some(&*current_process_sid().unwrap()), "{rules:?}");
    }
}
