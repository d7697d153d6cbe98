//! Whatever was entered is replaced by a placeholder here, wherever it turns up again.

use std::{
    collections::VecDeque,
    time::{SystemTime, UNIX_EPOCH},
};

use bridge_protocol::{
    Step, TextKind, Verb, journal,
    text::{quoted, shorten},
};
use url::form_urlencoded;

use crate::page::secrets::{self, Certainty};

const TEXTS_KEPT: usize = 128;
const OPTIONS_KEPT: usize = 100;
/// A shorter text would be found in every other word.
const LEAST_ECHO: usize = 4;
const LONGEST_ECHO: usize = 2000;

/// The texts that were entered lately, in memory only.
#[derive(Default)]
pub struct Entered {
    texts: VecDeque<(String, u64)>,
    last: u64,
}

/// The time keeps numbers apart across hosts, and says nothing about a text.
fn next_number(last: &mut u64) -> u64 {
    *last = (*last + 1).max(SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as u64));
    *last
}

impl Entered {
    pub fn remove(&mut self, text: &str) -> String {
        let known = self.texts.iter().find(|(other, _)| other == text).map(|(_, number)| *number);
        let number = known.unwrap_or_else(|| next_number(&mut self.last));
        if known.is_none() && text.len() <= LONGEST_ECHO {
            self.texts.push_front((text.into(), number));
            self.texts.truncate(TEXTS_KEPT);
        }
        if text.is_empty() { String::new() } else { journal::placeholder(number) }
    }

    /// Takes out each entered text, as it stands plainly, in quotes, or in an address; and any well-known token.
    pub fn redact(&self, text: &str) -> String {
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
        secrets::without_tokens(&shorten(&clean, LONGEST_ECHO)).into_owned()
    }

    pub fn redact_address(&mut self, url: &str) -> String {
        let mut last = self.last;
        let mask = || journal::placeholder(next_number(&mut last));
        let clean = secrets::redact_address(url, Certainty::Possible, mask, |kept| self.redact(kept));
        self.last = last;
        clean
    }

    pub fn redact_step(&mut self, step: &Step) -> Step {
        let mut step = step.clone();
        if let Verb::Select { options, .. } = &mut step.verb {
            options.truncate(OPTIONS_KEPT);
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
}
