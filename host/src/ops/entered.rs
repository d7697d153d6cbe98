//! Whatever was entered is replaced by a placeholder here, wherever it turns up again.

use std::{
    collections::VecDeque,
    time::{SystemTime, UNIX_EPOCH},
};

use bridge_protocol::{
    Step, journal,
    text::{quoted, shorten},
};
use url::{Position, Url, form_urlencoded};

use crate::page::address;

const TEXTS_KEPT: usize = 128;
/// A shorter text would be found in every other word.
const LEAST_ECHO: usize = 4;
const LONGEST_ECHO: usize = 2000;

/// The texts that were entered lately, in memory only.
#[derive(Default)]
pub struct Entered {
    texts: VecDeque<(String, u64)>,
    last: u64,
}

impl Entered {
    fn fresh(&mut self) -> u64 {
        // The time keeps numbers apart across hosts, and says nothing about a text.
        self.last = (self.last + 1)
            .max(SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as u64));
        self.last
    }

    pub fn remove(&mut self, text: &str) -> String {
        let known = self.texts.iter().find(|(other, _)| other == text).map(|(_, number)| *number);
        let number = known.unwrap_or_else(|| self.fresh());
        if known.is_none() && text.len() <= LONGEST_ECHO {
            self.texts.push_front((text.into(), number));
            self.texts.truncate(TEXTS_KEPT);
        }
        if text.is_empty() { String::new() } else { journal::placeholder(number) }
    }

    /// Takes out each entered text, as it stands plainly, in quotes, or in an address.
    pub fn scrub(&self, text: &str) -> String {
        let mut forms: Vec<_> = self
            .texts
            .iter()
            .filter(|(entered, _)| entered.trim().chars().count() >= LEAST_ECHO)
            .flat_map(|(entered, number)| {
                let (escaped, encoded) =
                    (quoted(entered), form_urlencoded::byte_serialize(entered.as_bytes()).collect::<String>());
                [entered.clone(), escaped[1..escaped.len() - 1].into(), encoded.replace('+', "%20"), encoded]
                    .map(|form| (form, *number))
            })
            .collect();
        forms.sort_by_key(|(form, _)| std::cmp::Reverse(form.len()));
        let (mut clean, mut rest) = (String::new(), text);
        while let Some(c) = rest.chars().next() {
            let found = forms.iter().find(|(form, _)| rest.starts_with(form.as_str()));
            // A page must not be able to write a placeholder of its own.
            clean += &found.map_or(if c == '⟦' { "\\u27e6".into() } else { c.to_string() }, |(_, number)| {
                journal::placeholder(*number)
            });
            rest = &rest[found.map_or(c.len_utf8(), |(form, _)| form.len())..];
        }
        shorten(&clean, LONGEST_ECHO).into_owned()
    }

    pub fn scrub_address(&mut self, url: &str) -> String {
        let is_token = |name: &str, value: &str| {
            let name = name.to_lowercase();
            let is_opaque =
                value.len() >= 20 && value.contains(|c: char| c.is_ascii_digit()) && !value.contains(['+', ' ']);
            is_opaque
                || name.split(['_', '-', '.']).any(|word| {
                    matches!(
                        word,
                        "key"
                            | "code"
                            | "auth"
                            | "sig"
                            | "signature"
                            | "session"
                            | "sid"
                            | "sessionid"
                            | "ticket"
                            | "credential"
                    )
                })
        };
        let redacted = address::redact(url, is_token);
        let origin = Url::parse(&redacted).map_or(0, |url| url[..Position::BeforePath].len());
        let (origin, rest) = redacted.split_at_checked(origin).unwrap_or(("", &redacted));
        let mut pieces = rest.split(address::MASK);
        let mut clean = origin.to_owned() + &self.scrub(pieces.next().unwrap_or_default());
        for piece in pieces {
            clean += &(journal::placeholder(self.fresh()) + &self.scrub(piece));
        }
        clean
    }

    pub fn scrub_step(&mut self, step: &Step) -> Step {
        let is_option = step.action == bridge_protocol::Action::Select;
        let text = step.text.as_deref().map(|text| if is_option { self.scrub(text) } else { self.remove(text) });
        // A key that is one character is typing too.
        let key =
            step.key.as_deref().map(|key| if key.chars().count() == 1 { self.remove(key) } else { self.scrub(key) });
        let scrub = |text: &Option<String>| text.as_deref().map(|text| self.scrub(text));
        let files = step.files.iter().map(|name| self.scrub(name.rsplit('/').next().unwrap_or_default())).collect();
        let options = step.options.iter().take(100).map(|option| self.scrub(option)).collect();
        Step {
            target: scrub(&step.target),
            within: scrub(&step.within),
            to: scrub(&step.to),
            hold: scrub(&step.hold),
            text,
            key,
            files,
            options,
            ..step.clone()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entered_text_is_removed_wherever_it_returns() {
        let mut entered = Entered::default();
        let mark = entered.remove("p@ss \"w\"");
        assert_eq!(entered.scrub(r#"link "Hi p@ss \"w\"" ⟦text 1⟧"#), format!(r#"link "Hi {mark}" \u27e6text 1⟧"#));
        let url = entered.scrub_address("https://u:p@a.test/?q=p%40ss+%22w%22&page=2&code=77&x=0123456789abcdef01234");
        assert_eq!(
            journal::parts(&url).into_iter().map(|part| part.unwrap_or("…")).collect::<String>(),
            "https://a.test/?q=…&page=2&code=…&x=…"
        );
    }
}
