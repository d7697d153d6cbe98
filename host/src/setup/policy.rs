//! An administrator's ban on native hosts. A banned host never starts, so the browser's policy is read where it is kept.

use std::{env, fs, path::Path};

use serde_json::{Map, Value};

use super::{
    browsers::{Browser, HOST_NAME},
    registry, system,
};

const BLOCKED: &str = "NativeMessagingBlocklist";
const ALLOWED: &str = "NativeMessagingAllowlist";
const USER_LEVEL: &str = "NativeMessagingUserLevelHosts";

/// A later file's value wins.
fn from_files(folder: &str, name: &str) -> Option<Value> {
    let mut files: Vec<_> = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path()).collect();
    files.sort();
    files.iter().rev().find_map(|file| serde_json::from_slice::<Map<_, _>>(&fs::read(file).ok()?).ok()?.remove(name))
}

fn from_managed_preferences(domain: &str, name: &str) -> Option<Value> {
    let (all, file) = (Path::new("/Library/Managed Preferences"), format!("{domain}.plist"));
    let users = all.join(env::var_os("USER").unwrap_or_default());
    system::plist_value(&users.join(&file), name).or_else(|| system::plist_value(&all.join(&file), name))
}

fn ban_in(policy: impl Fn(&str) -> Option<Value>) -> Option<(&'static str, String)> {
    let lists = |name, hosts: &[&str]| {
        policy(name)
            .is_some_and(|list| list.as_array().into_iter().flatten().any(|item| hosts.iter().any(|host| item == host)))
    };
    if lists(BLOCKED, &["*", HOST_NAME]) && !lists(ALLOWED, &[HOST_NAME]) {
        return Some((BLOCKED, format!("ask the administrator to add {HOST_NAME} to {ALLOWED}")));
    }
    let is_off = policy(USER_LEVEL).is_some_and(|value| value == false || value == 0);
    is_off.then(|| {
        (USER_LEVEL, "ask the administrator to allow such hosts, or to register this one for all users".into())
    })
}

/// The policy that keeps this browser from starting the host, and what to do.
pub fn ban(browser: &Browser) -> Option<(&'static str, String)> {
    let place = browser.places.as_ref()?.policies.as_deref()?;
    ban_in(|name| match () {
        () if cfg!(windows) => registry::policy(place, name),
        () if cfg!(target_os = "macos") => from_managed_preferences(place, name),
        () => from_files(place, name),
    })
}

#[test]
fn the_allow_list_lifts_a_block_but_not_a_ban_on_the_user_s_hosts() {
    use serde_json::json;
    for (policy, banned_by) in [
        (json!({ BLOCKED: ["com.example.other"], USER_LEVEL: true }), None),
        (json!({ BLOCKED: ["*"] }), Some(BLOCKED)),
        (json!({ BLOCKED: [HOST_NAME], ALLOWED: ["*"] }), Some(BLOCKED)),
        (json!({ BLOCKED: ["*"], ALLOWED: [HOST_NAME] }), None),
        (json!({ BLOCKED: "*" }), None),
        (json!({ USER_LEVEL: 0, ALLOWED: [HOST_NAME] }), Some(USER_LEVEL)),
        (json!({ USER_LEVEL: false }), Some(USER_LEVEL)),
    ] {
        assert_eq!(ban_in(|name| policy.get(name).cloned()).map(|(name, _)| name), banned_by, "{policy}");
    }
}
