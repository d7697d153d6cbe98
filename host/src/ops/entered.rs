//! Whatever was entered is replaced by a placeholder here, wherever it turns up again.

use std::{
    collections::VecDeque,
    time::{SystemTime, UNIX_EPOCH},
};

use bridge_protocol::{
    Step, TextKind, Verb, journal,
    text::{quoted, shorten},
};
use serde_json::Value;
use url::{Url, form_urlencoded};

use crate::page::secrets::{self, Certainty};

const TEXTS_KEPT: usize = 128;
const OPTIONS_KEPT: usize = 100;
/// A shorter text would be found in every other word.
const LEAST_ECHO: usize = 4;
const LONGEST_ECHO: usize = 2000;
/// More letters in a row would hardly stand in a page by chance.
const LONGEST_WORD: usize = 12;
const PATHS_KEPT: usize = 32;

/// The texts that were entered lately, in memory only.
#[derive(Default)]
pub struct Entered {
    texts: VecDeque<Text>,
    /// Those of the latest addresses.
    paths: VecDeque<String>,
    last: u64,
}

struct Text {
    text: String,
    number: u64,
    /// It stood in an address before it was entered, as `admin` does in `/admin/login`.
    was_in_path: bool,
}

fn is_word(text: &str) -> bool {
    text.chars().count() <= LONGEST_WORD && text.chars().all(|c| c.is_lowercase() || c.is_uppercase())
}

/// Whether what stands between these texts is a part of a longer word, such as `wp-admin`.
fn is_inside_word(before: &str, after: &str) -> bool {
    let joins = |c: char| c.is_lowercase() || c.is_uppercase() || c.is_numeric() || matches!(c, '-' | '_');
    let ends_in_escape = before.chars().nth_back(2) == Some('%');
    (before.ends_with(joins) && !ends_in_escape) || after.starts_with(joins)
}

/// The time keeps numbers apart across hosts, and says nothing about a text.
fn next_number(last: &mut u64) -> u64 {
    *last = (*last + 1).max(SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as u64));
    *last
}

impl Entered {
    pub fn remove(&mut self, text: &str) -> String {
        let known = self.texts.iter().find(|other| other.text == text).map(|known| known.number);
        let number = known.unwrap_or_else(|| next_number(&mut self.last));
        if known.is_none() && text.len() <= LONGEST_ECHO {
            let was_in_path = is_word(text) && self.paths.iter().any(|path| path.split('/').any(|part| part == text));
            self.texts.push_front(Text { text: text.into(), number, was_in_path });
            self.texts.truncate(TEXTS_KEPT);
        }
        if text.is_empty() { String::new() } else { journal::placeholder(number) }
    }

    /// Takes out each entered text, as it stands plainly, in quotes, or in an address; and any well-known token.
    /// A plain word is an echo only where it stands alone.
    pub fn redact(&self, text: &str) -> String {
        let mut forms: Vec<_> = self
            .texts
            .iter()
            .filter(|entered| entered.text.trim().chars().count() >= LEAST_ECHO)
            .flat_map(|source @ Text { text: entered, .. }| {
                let (escaped, encoded) =
                    (quoted(entered), form_urlencoded::byte_serialize(entered.as_bytes()).collect::<String>());
                [entered.clone(), escaped[1..escaped.len() - 1].into(), encoded.replace('+', "%20"), encoded]
                    .map(|form| (form, source))
            })
            .collect();
        forms.sort_by_key(|(form, _)| std::cmp::Reverse(form.len()));
        let (mut clean, mut rest) = (String::new(), text);
        while let Some(c) = rest.chars().next() {
            let before = &text[..text.len() - rest.len()];
            let is_sites_own = |source: &Text, after: &str| {
                (source.was_in_path && before.ends_with('/'))
                    || (is_word(&source.text) && is_inside_word(before, after))
            };
            let found = forms.iter().find(|(form, source)| {
                rest.strip_prefix(form.as_str()).is_some_and(|after| !is_sites_own(source, after))
            });
            // A page must not be able to write a placeholder of its own.
            clean += &found.map_or(if c == '⟦' { "\\u27e6".into() } else { c.to_string() }, |(_, source)| {
                journal::placeholder(source.number)
            });
            rest = &rest[found.map_or(c.len_utf8(), |(form, _)| form.len())..];
        }
        secrets::without_tokens(&shorten(&clean, LONGEST_ECHO)).into_owned()
    }

    pub fn redact_address(&mut self, url: &str) -> String {
        if let Some(path) =
            Url::parse(url).ok().map(|url| url.path().to_owned()).filter(|path| !self.paths.contains(path))
        {
            self.paths.push_front(path);
            self.paths.truncate(PATHS_KEPT);
        }
        let mut last = self.last;
        let mask = || journal::placeholder(next_number(&mut last));
        let clean = secrets::redact_address(url, Certainty::Possible, mask, |kept| self.redact(kept));
        self.last = last;
        clean
    }

    fn remove_values(&mut self, json: &Value) {
        match json {
            Value::String(text) => drop(self.remove(text)),
            Value::Array(items) => items.iter().for_each(|item| self.remove_values(item)),
            Value::Object(members) => members.values().for_each(|member| self.remove_values(member)),
            _ => {}
        }
    }

    pub fn redact_step(&mut self, step: &Step) -> Step {
        let mut step = step.clone();
        if let Verb::Select { options, .. } = &mut step.verb {
            options.truncate(OPTIONS_KEPT);
        }
        // A tool's input turns up again value by value.
        if let Verb::Call { input: Some(input), .. } = &step.verb {
            self.remove_values(&serde_json::from_str(input).unwrap_or_default());
        }
        step.texts_of(TextKind::Entered).for_each(|text| *text = self.remove(text));
        for (kind, text) in step.texts_mut() {
            match kind {
                TextKind::Entered => {}
                TextKind::File => *text = self.redact(text.rsplit('/').next().unwrap_or_default()),
                TextKind::Target | TextKind::Other => *text = self.redact(text),
            }
        }
        step
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_word_is_left_where_it_is_the_sites_own() {
        let mut entered = Entered::default();
        entered.redact_address("https://a.test/staff/login");
        for text in ["admin", "staff", "hunter2"] {
            entered.remove(text);
        }
        let url = entered.redact_address("https://a.test/wp-admin/staff/admins/admin?q=an%20admin&u=staff&x=myhunter2");
        assert_eq!(
            journal::parts(&url).into_iter().map(|part| part.unwrap_or("…")).collect::<String>(),
            "https://a.test/wp-admin/staff/admins/…?q=an%20…&u=…&x=my…"
        );
    }

    #[test]
    fn an_entered_text_is_removed_wherever_it_returns() {
        let mut entered = Entered::default();
        let mark = entered.remove("p@ss \"w\"");
        assert_eq!(entered.redact(r#"link "Hi p@ss \"w\"" ⟦text 1⟧"#), format!(r#"link "Hi {mark}" \u27e6text 1⟧"#));
        let url = entered.redact_address("https://u:p@a.test/?q=p%40ss+%22w%22&page=2&code=77&x=0123456789abcdef01234");
        assert_eq!(
            journal::parts(&url).into_iter().map(|part| part.unwrap_or("…")).collect::<String>(),
            "https://a.test/?q=…&page=2&code=…&x=…"
        );
    }

    #[test]
    fn each_value_of_a_tools_input_is_an_entered_text() {
        let step =
            serde_json::json!({ "action": "call", "tool": "t", "input": { "size": "5\" pot", "teas": ["Sencha"] } });
        let mut entered = Entered::default();
        entered.redact_step(&serde_json::from_value(step).unwrap());
        let echo = entered.redact("size 5\" pot of Sencha");
        assert!(echo.starts_with("size ⟦") && !echo.contains("pot") && !echo.contains("Sencha"), "{echo}");
    }
}
