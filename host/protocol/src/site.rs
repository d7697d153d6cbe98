//! Sites and addresses as people type them. The extension's gate does the matching; `sites.json` tests both.

use url::{Host, Url};

use crate::{Code, Error, Result, text::excerpt};

/// The one spelling of a site: `[scheme://][*.]host[:port]`, or `*`.
pub fn normalize(typed: &str) -> Result<String> {
    let bad = || {
        let forms = "write it as example.com, *.example.com, localhost:3000 or *";
        Error::new(Code::BadValue, format!("{} is not a site", excerpt(typed, 80)), forms)
    };
    let lower = typed.trim().to_lowercase();
    let (scheme, rest) = match lower.split_once("://") {
        Some((scheme @ ("http" | "https"), rest)) => (scheme, rest),
        Some((before, _)) if !before.contains(['/', '?', '#']) => return Err(bad()),
        _ => ("", lower.as_str()),
    };
    let authority = rest.split(['/', '?', '#', '\\']).next().unwrap_or_default();
    let (host, port) = match authority.rsplit_once(':') {
        Some((host, port)) if !port.ends_with(']') => {
            let port = port.parse::<u16>().ok().filter(|_| !port.starts_with('+')).ok_or_else(bad)?;
            (host, format!(":{port}"))
        }
        _ => (authority, String::new()),
    };
    let (wildcard, host) = host.strip_prefix("*.").map_or(("", host), |host| ("*.", host));
    let (host, loopback) = if host == "*" && wildcard.is_empty() {
        (host.to_owned(), false)
    } else {
        let parsed = Host::parse(host).map_err(|_| bad())?;
        let is_label =
            |label: &str| !label.is_empty() && label.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_".contains(&b));
        let valid = match &parsed {
            Host::Domain(name) => name.strip_suffix('.').unwrap_or(name).split('.').all(is_label),
            _ => wildcard.is_empty(),
        };
        if !valid {
            return Err(bad());
        }
        (parsed.to_string(), is_loopback(&parsed))
    };
    // Away from loopback no scheme already means HTTPS.
    let scheme =
        if scheme == "http" || (scheme == "https" && loopback) { format!("{scheme}://") } else { String::new() };
    Ok(format!("{scheme}{wildcard}{host}{port}"))
}

fn is_loopback(host: &Host<impl AsRef<str>>) -> bool {
    match host {
        Host::Domain(name) => name.as_ref() == "localhost" || name.as_ref().ends_with(".localhost"),
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => address.is_loopback(),
    }
}

/// An HTTP(S) address. Without a scheme it is HTTPS, or HTTP on loopback.
pub fn address(typed: &str) -> Result<Url> {
    let typed = typed.trim();
    let names_scheme = typed.split_once(':').is_some_and(|(scheme, rest)| {
        let port = rest.split(['/', '?', '#']).next().unwrap_or_default();
        let is_port = !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit()) && scheme != "javascript";
        !is_port
            && !scheme.is_empty()
            && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-".contains(&byte))
    });
    let example = "give an address such as https://example.com/";
    let bad = |cause| Error::new(Code::BadValue, format!("that is not an address: {cause}"), example);
    let mut url = Url::parse(&if names_scheme { typed.into() } else { format!("https://{typed}") }).map_err(bad)?;
    if !matches!(url.scheme(), "http" | "https") {
        let message = format!("only http and https addresses can be opened, not {}:", url.scheme());
        return Err(Error::new(Code::Unsupported, message, example));
    }
    if !names_scheme && url.host().is_some_and(|host| is_loopback(&host)) {
        url = Url::parse(&format!("http://{typed}")).map_err(bad)?;
    }
    Ok(url)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn sites_are_understood_as_typed() {
        let cases: Vec<(String, Option<String>)> = serde_json::from_str(include_str!("sites.json")).unwrap();
        for (typed, site) in cases {
            assert_eq!(normalize(&typed).ok(), site, "{typed}");
        }
    }

    #[test]
    fn addresses_need_no_scheme() {
        for (typed, url) in [
            ("Example.COM", "https://example.com/"),
            ("example.com:8443/a?b=c:d", "https://example.com:8443/a?b=c:d"),
            ("example.com/?next=http://x", "https://example.com/?next=http://x"),
            (" LOCALHOST:3000/x ", "http://localhost:3000/x"),
            ("[::1]:80", "http://[::1]/"),
            ("HTTP://example.com", "http://example.com/"),
        ] {
            assert_eq!(address(typed).unwrap().as_str(), url);
        }
        for typed in ["file:///etc/passwd", "javascript:1", "chrome://settings", "about:blank", "data:,x"] {
            assert_eq!(address(typed).unwrap_err().code, Code::Unsupported, "{typed}");
        }
        assert_eq!(address("two words").unwrap_err().code, Code::BadValue);
    }

    proptest! {
        #[test]
        fn normalizing_twice_changes_nothing(typed in r"(https?://)?(\*\.)?[a-cA-Cü0-9.:@*\[\]/ -]{0,12}") {
            if let Ok(site) = normalize(&typed) {
                prop_assert_eq!(normalize(&site), Ok(site));
            }
        }
    }
}
