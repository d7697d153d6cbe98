//! On Windows, browsers find a host through `HKEY_CURRENT_USER`. Elsewhere there is no registry, and no key is planned.

#[cfg(windows)]
mod system {
    use bridge_protocol::{Error, Result};
    use windows_registry::CURRENT_USER;

    pub fn get(key: &str) -> Option<String> {
        CURRENT_USER.open(key).and_then(|key| key.get_string("")).ok()
    }

    pub fn set(key: &str, value: &str) -> Result<()> {
        CURRENT_USER
            .create(key)
            .and_then(|key| key.set_string("", value))
            .map_err(|cause| Error::file("write", key.as_ref(), cause))
    }

    pub fn remove(key: &str) -> Result<()> {
        CURRENT_USER.remove_tree(key).map_err(|cause| Error::file("remove", key.as_ref(), cause))
    }
}

#[cfg(not(windows))]
mod system {
    use bridge_protocol::{Code, Error, Result};

    pub fn get(_: &str) -> Option<String> {
        None
    }

    pub fn set(key: &str, _: &str) -> Result<()> {
        remove(key)
    }

    pub fn remove(key: &str) -> Result<()> {
        Err(Error::new(Code::Unsupported, format!("{key} is a key in the registry of Windows"), "run this on Windows"))
    }
}

pub use system::*;

/// Where `install` records the home for the host.
pub const HOME_KEY: &str = r"Software\BrowserBridge";
