//! What a field holds, and whether that is what was put there.

use bridge_protocol::{Code, Error, Result, text::excerpt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::page::{filter::fold, invisible};

const OPTIONS_LISTED: usize = 30;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", deny_unknown_fields, rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Contents {
    Text {
        value: String,
    },
    /// A value that may not leave the browser, as it compares with the entered text.
    Secret {
        equals: bool,
        ends_with: bool,
    },
    /// `checked` is `None` while it is mixed.
    Checkable {
        checked: Option<bool>,
        radio: bool,
    },
    List {
        multiple: bool,
        options: Vec<Choice>,
    },
    /// Whether the passage is selected, or was replaced with all else kept. `line` is for a text that has several.
    Passage {
        holds: bool,
        line: Option<NumberedLine>,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NumberedLine {
    pub number: u32,
    pub text: String,
    /// How many characters of it come before the passage.
    pub column: usize,
}

impl std::fmt::Display for NumberedLine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let skipped = self.column.saturating_sub(40);
        let rest: String = (skipped > 0).then_some('…').into_iter().chain(self.text.chars().skip(skipped)).collect();
        write!(f, "line {} {}", self.number, excerpt(&rest, 120))
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Choice {
    pub label: String,
    pub value: String,
    pub disabled: bool,
    pub selected: bool,
}

/// What a field should hold after an action.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Expected {
    #[default]
    Nothing,
    Value(String),
    /// Text added to what was there.
    Addition {
        text: String,
        to: Option<String>,
    },
    Checked(bool),
    /// The options' places, and their labels as an observation joins them.
    Selected(Vec<usize>, String),
    /// Only the page knows all of the text, so it does the comparing.
    Passage,
}

impl Contents {
    pub fn text(&self) -> Option<&str> {
        if let Self::Text { value } = self { Some(value) } else { None }
    }

    /// Only the beginning of what was typed came after the old value.
    pub fn is_cut(&self, old: &str, typed: &str) -> bool {
        let added = self.text().and_then(|held| held.strip_prefix(old));
        added.is_some_and(|added| !added.is_empty() && added != typed && typed.starts_with(added))
    }
}

impl Expected {
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Value(text) | Self::Addition { text, .. } => Some(text),
            _ => None,
        }
    }

    /// The first line that the field holds with other leading whitespace than was entered. In code that is content.
    pub fn reindented_in<'a>(&self, held: &'a str) -> Option<&'a str> {
        // An editor keeps a leading space as a no-break one.
        let indent = |line: &str| line[..line.len() - line.trim_start().len()].replace('\u{a0}', " ");
        // An addition's first line continues one that was there.
        let continues = matches!(self, Self::Addition { to: Some(old), .. } if !old.is_empty());
        let entered = self.text()?.lines().skip(usize::from(continues)).filter(|line| !line.trim().is_empty());
        let (mut lines, mut reindented) = (held.lines(), None);
        for line in
            entered.take_while(|_| held.contains('\n') || self.text().is_some_and(|text| text.starts_with([' ', '\t'])))
        {
            let is_it = |other: &&str| other.trim_start().starts_with(line.trim());
            let is_intact = |other: &&str| is_it(other) && indent(other) == indent(line);
            // Among what was there, a like line may come first.
            let found =
                if continues { lines.clone().find(is_intact).or(lines.clone().find(is_it)) } else { lines.find(is_it) };
            reindented = reindented.or(found.filter(|other| !is_intact(other)));
        }
        reindented
    }

    /// Whether the target holds this already, so that no input is needed.
    pub fn is_already(&self, before: &Contents) -> bool {
        match self {
            Self::Value(text) => before.text() == Some(text),
            Self::Checked(_) | Self::Selected(..) => self.is_met_by(before) == Some(true),
            Self::Nothing | Self::Addition { .. } | Self::Passage => false,
        }
    }

    /// `None` if nothing is expected of this kind of element.
    pub fn is_met_by(&self, contents: &Contents) -> Option<bool> {
        Some(match (self, contents) {
            (Self::Value(_), Contents::Secret { equals, .. }) => *equals,
            (Self::Passage, _) => matches!(contents, Contents::Passage { holds: true, .. }),
            (Self::Addition { .. }, Contents::Secret { ends_with, .. }) => *ends_with,
            (Self::Value(wanted), Contents::Text { value }) => {
                is_same_but_for_formatting(&invisible::strip(wanted), value)
            }
            (Self::Addition { text, to }, Contents::Text { value: held }) => {
                let (text, old) = (&*invisible::strip(text), to.as_deref().unwrap_or_default());
                let bare = |text: &str| fold(text).replace(' ', "");
                let count = |within: &str| bare(within).matches(&bare(text)).count();
                let is_added = count(held) > count(old) || is_same_but_for_formatting(&format!("{old}{text}"), held);
                // Typing replaces what is selected.
                (is_added || bare(held) == bare(text)) && (held != old || text.is_empty())
            }
            (Self::Checked(wanted), _) => {
                matches!(contents, Contents::Checkable { checked, .. } if *checked == Some(*wanted))
            }
            (Self::Selected(_, labels), Contents::Text { value }) => labels == value,
            (Self::Selected(wanted, _), Contents::List { options, .. }) => {
                options.iter().enumerate().all(|(at, option)| option.selected == wanted.contains(&at))
            }
            _ => return None,
        })
    }
}

/// Whether `new` is `old` less one stretch.
pub fn is_shortened(old: &str, new: &str) -> bool {
    let kept = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
    new.len() < old.len() && old.as_bytes().ends_with(&new.as_bytes()[kept..])
}

fn number(text: &str) -> Option<f64> {
    let amount = text
        .trim_matches(|c: char| !c.is_ascii_alphanumeric() && !"+-.".contains(c))
        .replace([' ', '\u{a0}', '\u{202f}'], "");
    // Points before a comma group thousands.
    if let Some((whole, cents)) = amount.split_once(',').filter(|(whole, _)| whole.contains('.')) {
        return format!("{}.{cents}", whole.replace('.', "")).parse().ok();
    }
    // A comma groups thousands only before three digits; any other is a decimal comma.
    let groups = amount.split(',').skip(1).all(|group| group.bytes().take_while(u8::is_ascii_digit).count() == 3);
    let digits = amount.replace(',', if groups { "" } else { "." });
    // A leading zero or plus belongs to a code, not to an amount.
    let is_amount = digits.len() <= 15
        && !digits.starts_with('+')
        && !(digits.starts_with('0') && digits[1..].starts_with(|c: char| c.is_ascii_digit()));
    digits.parse().ok().filter(|value: &f64| is_amount && value.is_finite() && !digits.contains(char::is_alphabetic))
}

/// A field may add spaces, separators, a currency sign or decimals, or change the case. It may not add or drop content.
pub fn is_same_but_for_formatting(wanted: &str, held: &str) -> bool {
    if let (Some(wanted), Some(held)) = (number(wanted), number(held)) {
        return wanted == held;
    }
    let is_padded = held.strip_suffix(wanted).is_some_and(|zeros| zeros.bytes().all(|byte| byte == b'0'));
    if is_padded && wanted.parse::<u32>().is_ok() {
        return true;
    }
    // The spaces in a code are layout, but those between words are not.
    let is_word = |part: &&str| !part.contains(char::is_numeric) && part.contains(char::is_lowercase);
    let has_words = wanted.split_whitespace().filter(is_word).count() > 1;
    if has_words && held.split_whitespace().count() < wanted.split_whitespace().count() {
        return false;
    }
    let date_parts = |text: &str| {
        text.split('/')
            .map(|part| part.trim().parse::<u32>().ok())
            .collect::<Option<Vec<_>>>()
            .filter(|parts| parts.len() > 1)
    };
    if let (Some(wanted), Some(held)) = (date_parts(wanted), date_parts(held)) {
        return wanted == held;
    }
    let has_letters = wanted.contains(char::is_alphabetic);
    let is_layout = |c: char| c.is_whitespace() || (!has_letters && "-()/".contains(c));
    let mut rest = wanted.chars().filter(|&c| !is_layout(c)).flat_map(char::to_lowercase).peekable();
    let adds_content =
        held.chars().flat_map(char::to_lowercase).any(|c| rest.next_if_eq(&c).is_none() && c.is_alphanumeric());
    !adds_content && rest.next().is_none() && (held.trim().is_empty() || !wanted.is_empty())
}

pub fn no_such_option<'a>(wanted: &str, labels: impl Iterator<Item = &'a str>) -> Error {
    let mut labels: Vec<_> = labels.collect();
    let total = labels.len();
    labels.sort_by_cached_key(|label| !fold(label).contains(&fold(wanted)));
    let mut listed: Vec<_> = labels.iter().take(OPTIONS_LISTED).map(|label| excerpt(label, 80)).collect();
    listed.extend((total > OPTIONS_LISTED).then(|| format!("… and {} more", total - OPTIONS_LISTED)));
    Error::new(Code::NoSuchOption, format!("there is no option {}", excerpt(wanted, 80)), "choose one of these")
        .with_candidates(listed)
}

/// The place of the one option that a word means. `label=` and `value=` settle a word that is both.
pub fn pick(options: &[Choice], wanted: &str) -> Result<usize> {
    let positions = |test: &dyn Fn(&Choice) -> bool| {
        options.iter().enumerate().filter(|(_, option)| test(option)).map(|(at, _)| at).collect::<Vec<_>>()
    };
    let mut found = positions(&|option| option.label == wanted || option.value == wanted);
    if found.is_empty() {
        found = match wanted.split_once('=') {
            Some(("label", label)) => positions(&|option| option.label == label),
            Some(("value", value)) => positions(&|option| option.value == value),
            _ => positions(&|option| fold(&option.label) == fold(wanted)),
        };
    }
    match found[..] {
        [] => Err(no_such_option(
            wanted,
            options.iter().filter(|option| !option.disabled).map(|option| option.label.as_str()),
        )),
        // Lists often repeat a few popular options at the top.
        [first, ..] if found.iter().all(|&at| options[at].value == options[first].value) => {
            let usable = found.iter().copied().find(|&at| !options[at].disabled);
            usable.ok_or_else(|| {
                Error::new(Code::Disabled, format!("the option {} is disabled", excerpt(wanted, 80)), "choose another")
            })
        }
        _ => {
            let listed = found.iter().map(|&at| {
                format!("{} with value {}", excerpt(&options[at].label, 80), excerpt(&options[at].value, 80))
            });
            let message = format!("{} means several options", excerpt(wanted, 80));
            Err(Error::new(Code::Ambiguous, message, "write label=… or value=…")
                .with_candidates(listed.take(OPTIONS_LISTED).collect()))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formatting_may_be_added() {
        for (wanted, held) in [
            ("25", "25.00"),
            ("25", "25,00 €"),
            ("1/2/2024", "01/02/2024"),
            ("1234.5", "$1,234.50"),
            ("5551234567", "(555) 123-4567"),
            ("555-123", "555 123"),
            ("sw1a1aa", "SW1A 1AA"),
            ("a\nb", "a\n\nb"),
            ("1234,56", "1.234,56 €"),
            ("3", "03"),
            ("DE89 3704", "DE893704"),
            ("ab 123", "AB123"),
            ("", ""),
        ] {
            assert!(is_same_but_for_formatting(wanted, held), "{wanted} as {held}");
        }
    }

    #[test]
    fn content_may_not_be_added_or_lost() {
        for (wanted, held) in [
            ("25", "10"),
            ("1250", "12.50"),
            ("12,50", "1250"),
            ("1/12/2024", "11/22/024"),
            ("12.5", "125"),
            ("-5", "5"),
            ("007", "7"),
            ("a@b.c", "abc"),
            ("hello", "hell"),
            ("new", "oldnew"),
            ("", "x"),
            ("👍", ""),
            ("123456", "1.234,56 €"),
            ("+4930123", "4930123"),
            ("Mary Ann", "MaryAnn"),
            ("Main St 1\n2nd floor", "Main St 12nd floor"),
        ] {
            assert!(!is_same_but_for_formatting(wanted, held), "{wanted} as {held}");
        }
    }

    #[test]
    fn leading_whitespace_is_content() {
        let added = |text: &str, to: &str| Expected::Addition { text: text.into(), to: Some(to.into()) };
        for (expected, held, line) in [
            (Expected::Value("a:\n  b: 1\nc: 2".into()), "a:\n  b: 1\n  c: 2", Some("  c: 2")),
            (Expected::Value("a:\n  b\nb".into()), "a:\n  b\n  b", Some("  b")),
            (Expected::Value("a\n\tb".into()), "a\n    b", Some("    b")),
            (Expected::Value("  a".into()), "a", Some("a")),
            (Expected::Value("a\n  b\n".into()), "a \n\n\u{a0} b", None),
            (Expected::Value("25".into()), " 25", None),
            (added(" b\nc", "  a"), "  a b\n  c", Some("  c")),
            (added(" b\nc", "  c\n  a"), "  c\n  a b\nc", None),
        ] {
            assert_eq!(expected.reindented_in(held), line, "{expected:?} as {held:?}");
        }
    }

    #[test]
    fn what_was_there_is_no_addition() {
        for (old, text, held, is_added) in [
            ("hello world", " world", "hello world world", true),
            ("hello world", "world", "world", true),
            ("a", " ", "a ", true),
            ("hello world", " world", "hello world wo", false),
            ("1", "1", "1", false),
        ] {
            let expected = Expected::Addition { text: text.into(), to: Some(old.into()) };
            let contents = Contents::Text { value: held.into() };
            assert_eq!(expected.is_met_by(&contents), Some(is_added), "{old} and {text} as {held}");
        }
    }

    #[test]
    fn a_label_that_is_anothers_value_is_refused() {
        let option =
            |label: &str, value: &str| Choice { label: label.into(), value: value.into(), ..Choice::default() };
        let options = [option("1", "0"), option("2", "1"), option("Japan", "jp"), option("Japan", "jp")];
        assert_eq!(pick(&options, "1").unwrap_err().code, Code::Ambiguous);
        assert_eq!((pick(&options, "label=1"), pick(&options, "value=1")), (Ok(0), Ok(1)));
        assert_eq!((pick(&options, "japan"), pick(&options, "jp")), (Ok(2), Ok(2)));
        assert_eq!(pick(&options, "Peru").unwrap_err().candidates.len(), 4);
    }
}
