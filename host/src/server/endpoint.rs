//! Claiming a profile's socket and descriptor, and clearing away those of dead hosts.

use std::{
    fs::{File, TryLockError},
    path::Path,
    time::{Duration, SystemTime},
};

use bridge_protocol::{
    Error, Result,
    discovery::{self, Descriptor},
    home::Home,
    transport::{self, Listener},
};

/// A host that the extension has just replaced needs a moment to go.
const HANDOVER: Duration = Duration::from_millis(1000);
const POLL: Duration = Duration::from_millis(20);

/// Holding the lock is what makes a host alive: the system frees it however the process ends.
pub struct Endpoint {
    pub listener: Listener,
    descriptor: Descriptor,
    home: Home,
    lock: File,
}

fn try_lock(stem: &Path) -> Result<Option<File>> {
    let path = stem.with_extension("lock");
    let file = File::options()
        .create(true)
        .write(true)
        .truncate(false)
        .open(&path)
        .map_err(|cause| Error::file("open", &path, cause))?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(cause)) => Err(Error::file("lock", &path, cause)),
    }
}

/// The profiles whose hosts died without tidying up.
pub fn stale(home: &Home) -> Vec<String> {
    let profiles =
        discovery::descriptors(home).into_iter().map(|host| host.profile).filter(|profile| is_profile_id(profile));
    profiles.filter(|profile| matches!(try_lock(&home.run().join(profile)), Ok(Some(_)))).collect()
}

pub fn remove_stale(home: &Home) {
    for profile in stale(home) {
        if let Ok(Some(_lock)) = try_lock(&home.run().join(&profile)) {
            discovery::withdraw(home, &profile);
        }
    }
}

fn is_profile_id(id: &str) -> bool {
    (1..=32).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

impl Endpoint {
    /// `None` if a living host has this profile's id.
    pub async fn claim(home: &Home, mut descriptor: Descriptor) -> Result<Option<Self>> {
        if !is_profile_id(&descriptor.profile) {
            return Err(Error::internal("the extension's profile id is malformed"));
        }
        descriptor.socket = transport::endpoint(home, &descriptor.profile)?;
        let stem = home.private_dir("run")?.join(&descriptor.profile);
        for _ in 0..HANDOVER.as_millis() / POLL.as_millis() {
            if let Some(lock) = try_lock(&stem)? {
                let listener = Listener::bind(&descriptor.socket)
                    .map_err(|cause| Error::file("listen on", &descriptor.socket, cause))?;
                let endpoint = Self { listener, descriptor, home: home.clone(), lock };
                endpoint.descriptor.publish(home)?;
                remove_stale(home);
                return Ok(Some(endpoint));
            }
            tokio::time::sleep(POLL).await;
        }
        Ok(None)
    }

    pub fn descriptor(&self) -> &Descriptor {
        &self.descriptor
    }

    pub fn rename(&mut self, name: Option<String>) {
        if std::mem::replace(&mut self.descriptor.name, name) != self.descriptor.name
            && self.descriptor.publish(&self.home).is_err()
        {
            tracing::warn!(code = "io", "cannot publish the profile's name");
        }
    }
}

impl Drop for Endpoint {
    fn drop(&mut self) {
        // The extension may be about to start another host. Clients wait for that while the lock file is fresh.
        let _ = self.lock.set_modified(SystemTime::now());
        discovery::withdraw(&self.home, &self.descriptor.profile);
    }
}
