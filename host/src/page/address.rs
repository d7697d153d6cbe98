//! Addresses as they are shown, matched and stored.

use bridge_protocol::text::shorten;
use url::{Host, Position, Url};

use super::{
    secrets::{self, Certainty},
    tree::Node,
};

pub fn without_secrets(address: &str) -> String {
    secrets::redact_address(address, Certainty::Certain, || "REDACTED".into(), str::to_owned)
}

pub fn shown(address: &str) -> String {
    shorten(&without_secrets(address), 200).into_owned()
}

/// Links within the page's own origin need only their path, and those within the page only their fragment.
pub fn shorten_links(nodes: &mut [Node], page: &str) {
    let Ok(base) = Url::parse(page) else { return };
    let (origin, here) = (&base[..Position::BeforePath], &base[..Position::AfterQuery]);
    let mut stack: Vec<_> = nodes.iter_mut().collect();
    while let Some(node) = stack.pop() {
        if let Some(href) = node.details().href.as_deref() {
            let fragment = href.strip_prefix(here).filter(|rest| rest.starts_with('#'));
            let path = href.strip_prefix(origin).filter(|rest| rest.starts_with('/') && !rest.starts_with("//"));
            node.details_mut().href = Some(fragment.or(path).unwrap_or(href).to_owned());
        }
        stack.extend(&mut node.children);
    }
}

/// Whether `host[:port][/path]` names a tab's address. Queries, which pages control, never match.
pub fn names_tab(typed: &str, address: &str) -> bool {
    let has_scheme = typed.contains("://");
    // Under an unknown scheme, an explicit default port is kept.
    let bare = Url::parse(&format!("tab://{}", typed.split_once("://").map_or(typed, |(_, rest)| rest)));
    let (Ok(wanted), Ok(url)) = (bare, Url::parse(address)) else { return false };
    let (Some(Ok(host)), Some(actual)) = (wanted.host_str().map(Host::parse), url.host()) else { return false };
    let is_host = host == actual.to_owned()
        || matches!((&host, actual), (Host::Domain(host), Host::Domain(actual)) if actual.ends_with(&format!(".{host}")));
    let rest = url.path().strip_prefix(wanted.path().trim_end_matches('/'));
    is_host
        && wanted.username().is_empty()
        && (!has_scheme || typed.to_lowercase().starts_with(&format!("{}://", url.scheme())))
        && wanted.port().is_none_or(|port| url.port_or_known_default() == Some(port))
        && rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Whether an address contains a pattern, in which `*` matches anything.
pub fn contains(address: &str, pattern: &str) -> bool {
    pattern.split('*').try_fold(address, |rest, part| rest.split_once(part).map(|(_, after)| after)).is_some()
}

pub fn is_same_origin(one: &str, other: &str) -> bool {
    Url::parse(one).is_ok_and(|one| Url::parse(other).is_ok_and(|other| one.origin() == other.origin()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tabs_are_named_by_host_port_and_path_alone() {
        let address = "https://shop.bücher.example/admin/users?next=evil.test#evil.test";
        for typed in [
            "Bücher.example",
            "shop.xn--bcher-kva.example:443",
            "https://shop.bücher.example/admin/",
            "bücher.example/admin/users",
        ] {
            assert!(names_tab(typed, address), "{typed}");
        }
        for typed in [
            "evil.test",
            "cher.example",
            "shop",
            "bücher.example:80",
            "bücher.example/adm",
            "http://bücher.example",
            "x@bücher.example",
            "bücher.example.",
            "",
        ] {
            assert!(!names_tab(typed, address), "{typed}");
        }
    }

    #[test]
    fn secrets_are_taken_out_of_addresses() {
        assert_eq!(
            shown("https://u:p@a.test/x?q=tea&Password=b#access_token=c&page=2"),
            "https://a.test/x?q=tea&Password=REDACTED#access_token=REDACTED&page=2"
        );
    }
}
