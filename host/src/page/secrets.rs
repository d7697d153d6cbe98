//! The host's one masker: it takes the secrets out of an address, by the names in secret-names.json.
//! The extension has the same names, and a test holds the two together.

use std::{collections::BTreeMap, sync::LazyLock};

use bridge_protocol::text::printable;
use serde::Deserialize;
use url::{Position, Url};

/// How surely a name stands for a secret. The less a value is missed, the less certainty it takes to mask it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Certainty {
    /// Masked in the journal and in headers. So is any value that looks like a token.
    Possible,
    /// Masked in requests and logs too.
    Likely,
    /// Masked in a page's address too.
    Certain,
}

#[derive(Deserialize)]
struct Names {
    /// Anywhere in a name. `_` stands for any separator, or none.
    parts: Vec<String>,
    /// Only as a whole word of it.
    words: Vec<String>,
}

static NAMES: LazyLock<BTreeMap<Certainty, Names>> =
    LazyLock::new(|| serde_json::from_str(include_str!("secret-names.json")).expect("the file is tested"));

fn is_secret(name: &str, value: &str, least: Certainty) -> bool {
    let name = name.to_lowercase().replace("%5b", "[").replace("%5d", "]");
    let words: Vec<_> = name.split(|c: char| !c.is_ascii_alphanumeric()).collect();
    let joined = words.join("_");
    let has_part = |part: &String| joined.contains(part) || joined.contains(&part.replace('_', ""));
    let is_named = |(_, names): (_, &Names)| {
        names.parts.iter().any(has_part) || names.words.iter().any(|word| words.contains(&&**word))
    };
    let is_opaque = value.len() >= 20 && value.contains(|c: char| c.is_ascii_digit()) && !value.contains(['+', ' ']);
    NAMES.range(least..).any(is_named) || (least == Certainty::Possible && is_opaque)
}

/// Drops the userinfo, and puts `mask` for each secret in the query and the fragment. The path and what stands
/// between the secrets pass through `keep`.
pub fn redact_address(
    address: &str,
    least: Certainty,
    mut mask: impl FnMut() -> String,
    keep: impl Fn(&str) -> String,
) -> String {
    let Ok(mut url) = Url::parse(address) else { return keep(&printable(address).replace(' ', "%20")) };
    let _ = (url.set_username(""), url.set_password(None));
    let (mut clean, mut kept) = (url[..Position::BeforePath].to_owned(), url.path().to_owned());
    for pair in url[Position::AfterPath..].split_inclusive(['&', '#', '?', ';']) {
        let (body, delimiter) = pair.split_at(pair.trim_end_matches(['&', '#', '?', ';']).len());
        match body.split_once('=') {
            Some((name, value)) if !value.is_empty() && is_secret(name, value, least) => {
                clean += &(keep(&format!("{kept}{name}=")) + &mask());
                kept = delimiter.to_owned();
            }
            _ => kept += pair,
        }
    }
    clean + &keep(&kept)
}

#[test]
fn a_less_certain_name_is_masked_only_where_little_is_lost() {
    let address = "https://a.test/?user%5Bpin%5D=1&X-Api-Key=2&code=3&key=4&shipping=5&photo_kenya=6&cookie_policy=7";
    let kept = |least| {
        redact_address(address, least, String::new, str::to_owned)
            .replace("%5", "")
            .replace(|c: char| !c.is_numeric(), "")
    };
    assert_eq!([Certainty::Certain, Certainty::Likely, Certainty::Possible].map(kept), ["34567", "456", "56"]);
}
