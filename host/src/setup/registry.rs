//! On Windows, browsers find a host through `HKEY_CURRENT_USER`. Elsewhere there is no registry, and no key is planned.

#[cfg(windows)]
mod system {
    use bridge_protocol::{Error, Result};
    use serde_json::Value;
    use windows_registry::{CURRENT_USER, Key, LOCAL_MACHINE};

    pub fn value(key: &str, name: &str) -> Option<String> {
        CURRENT_USER.open(key).and_then(|key| key.get_string(name)).ok()
    }

    /// A browser's policy: a number, or a list, which is a key with a value for each item. The machine's wins.
    pub fn policy(key: &str, name: &str) -> Option<Value> {
        let list =
            |items: Key| Some(items.values().ok()?.filter_map(|(_, item)| String::try_from(item).ok()).collect());
        let mut keys = [LOCAL_MACHINE, CURRENT_USER].into_iter().filter_map(|root| root.open(key).ok());
        keys.find_map(|key| key.get_u32(name).ok().map(Value::from).or_else(|| list(key.open(name).ok()?)))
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

    pub fn value(_: &str, _: &str) -> Option<String> {
        None
    }

    pub fn policy(_: &str, _: &str) -> Option<serde_json::Value> {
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

/// A key's default value.
pub fn get(key: &str) -> Option<String> {
    value(key, "")
}

/// Where `install` records the home for the host.
pub const HOME_KEY: &str = r"Software\BrowserBridge";
