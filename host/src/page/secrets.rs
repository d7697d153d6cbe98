//! The host's masker, for addresses and for what the journal keeps. The extension's has a generated copy of its rules.

use std::{borrow::Cow, collections::BTreeMap, sync::LazyLock};

use bridge_protocol::text::printable;
use regex_lite::{Captures, Regex};
use serde::{Deserialize, Deserializer, de::Error as _};
use url::{Position, Url};

/// What the extension puts for a secret.
const MASK: &str = "[secret]";
const LEAST_TOKEN: usize = 12;

/// How surely a name stands for a secret. The less a value is missed, the less certainty it takes to mask it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Certainty {
    /// Masked in the journal and in headers. So is any long value with a digit.
    Possible,
    /// Masked in requests and logs too.
    Likely,
    /// Masked in any address too. There a less certain name counts if its value is opaque.
    Certain,
}

#[derive(Deserialize)]
struct Names {
    /// Anywhere in a name. `_` stands for any separator, or none.
    parts: String,
    /// Only as a whole word of it.
    words: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Rules {
    keys: BTreeMap<Certainty, Names>,
    /// A name that has one of those in it, and holds no secret.
    #[serde(deserialize_with = "pattern")]
    not_key: Regex,
    /// Finds the mix of letters and digits that no word or slug has.
    #[serde(deserialize_with = "pattern")]
    opaque: Regex,
    /// An identifier or a file name that has that mix all the same.
    #[serde(deserialize_with = "pattern")]
    wordy: Regex,
    /// A segment of a path after which, or after whose successor, an opaque one is a token.
    #[serde(deserialize_with = "pattern")]
    path_lead: Regex,
    /// How issuers' tokens begin, and the shapes of those that have more than a prefix.
    prefixes: String,
    shapes: Vec<String>,
}

fn pattern<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Regex, D::Error> {
    Regex::new(&String::deserialize(deserializer)?).map_err(D::Error::custom)
}

static RULES: LazyLock<Rules> =
    LazyLock::new(|| serde_json::from_str(include_str!("secret-rules.json")).expect("the file is tested"));

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let (prefixes, shapes) = (RULES.prefixes.replace(' ', "|"), RULES.shapes.join("|"));
    Regex::new(&format!(r"\b(?:(?:{prefixes})([\w-]{{16,}})|{shapes})")).expect("the file is tested")
});

fn is_opaque(value: &str) -> bool {
    value == MASK
        || (value.len() >= LEAST_TOKEN
            && !value.contains(' ')
            && RULES.opaque.is_match(value)
            && !RULES.wordy.is_match(value))
}

/// Masks the tokens that are known by their shape.
pub fn without_tokens(text: &str) -> Cow<'_, str> {
    // Few texts have a word that is long enough, and searching is slow.
    if !text.split(' ').any(|word| word.len() >= 19) {
        return text.into();
    }
    TOKEN.replace_all(text, |found: &Captures| {
        let is_solid = |tail: &str| tail.len() >= 24 && !tail.contains(['-', '_']);
        if found.get(1).is_none_or(|tail| is_opaque(tail.as_str()) || is_solid(tail.as_str())) {
            MASK.into()
        } else {
            found[0].to_owned()
        }
    })
}

fn is_secret(name: &str, value: &str, least: Certainty) -> bool {
    let name = name.to_lowercase().replace("%5b", "[").replace("%5d", "]");
    let words: Vec<_> = name.split(|c: char| !c.is_ascii_alphanumeric()).collect();
    let joined = words.join("_");
    let has_part = |part: &str| joined.contains(part) || joined.contains(&part.replace('_', ""));
    let is_named = |(_, names): (_, &Names)| {
        names.parts.split_whitespace().any(has_part) || names.words.split_whitespace().any(|word| words.contains(&word))
    };
    let is_long = value.len() >= 20 && value.contains(|c: char| c.is_ascii_digit()) && !value.contains(['+', ' ']);
    let least_for_value = if is_opaque(value) { Certainty::Possible } else { least };
    (RULES.keys.range(least_for_value..).any(is_named) && !RULES.not_key.is_match(&name))
        || (least == Certainty::Possible && is_long)
}

/// Drops the userinfo, and puts `mask` for each secret in the path, the query and the fragment. What stands between
/// the secrets passes through `keep`.
pub fn redact_address(
    address: &str,
    least: Certainty,
    mut mask: impl FnMut() -> String,
    keep: impl Fn(&str) -> String,
) -> String {
    const DELIMITERS: [char; 4] = ['&', '#', '?', ';'];
    let Ok(mut url) = Url::parse(address) else { return keep(&printable(address).replace(' ', "%20")) };
    let _ = (url.set_username(""), url.set_password(None));
    let (mut clean, mut kept) = (url[..Position::BeforePath].to_owned(), String::new());
    let mut add = |text: &str, is_secret: bool| {
        let masked = if is_secret { MASK.into() } else { without_tokens(text) };
        if masked == text && !is_secret {
            return kept += text;
        }
        clean += &(keep(&std::mem::take(&mut kept)) + &mask());
    };
    for (at, piece) in url[Position::BeforePath..].split_inclusive(DELIMITERS).enumerate() {
        let (body, delimiter) = piece.split_at(piece.trim_end_matches(DELIMITERS).len());
        if let Some((name, value)) = body.split_once('=').filter(|_| at > 0) {
            add(&format!("{name}="), false);
            add(value, !value.is_empty() && is_secret(name, value, least));
        } else {
            // An app may keep its path in the fragment.
            let segments: Vec<_> = body.split('/').collect();
            for (at, segment) in segments.iter().enumerate() {
                let is_lead = |lead: &&str| RULES.path_lead.is_match(&lead.to_lowercase());
                add(if at > 0 { "/" } else { "" }, false);
                add(segment, is_opaque(segment) && segments[at.saturating_sub(2)..at].iter().any(is_lead));
            }
        }
        add(delimiter, false);
    }
    clean + &keep(&kept)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_less_certain_name_is_masked_only_where_little_is_lost() {
        let address =
            "https://a.test/?user%5Bpin%5D=1&X-Api-Key=2&code=3&key=4&shipping=5&photo_kenya=6&cookie_policy=7";
        let kept = |least| {
            redact_address(address, least, String::new, str::to_owned)
                .replace("%5", "")
                .replace(|c: char| !c.is_numeric(), "")
        };
        assert_eq!([Certainty::Certain, Certainty::Likely, Certainty::Possible].map(kept), ["34567", "456", "56"]);
    }

    /// The extension's masker is tested with the same addresses.
    #[test]
    fn tokens_are_taken_out_of_addresses_and_ids_are_not() {
        let cases: Vec<String> = serde_json::from_str(include_str!("secret-addresses.json")).unwrap();
        for case in cases {
            let address = format!("https://a.test{case}").replace("ISSUED", &["ghp", "{}"].join("_"));
            let filled = address.replace("{}", &"a1B2c3".repeat(6));
            let expected = format!("https://a.test{case}").replace("ISSUED", "{}");
            assert_eq!(redact_address(&filled, Certainty::Certain, || "{}".into(), str::to_owned), expected);
        }
    }
}
