//! Keeping outside text as text.

use std::{borrow::Cow, fmt::Write};

use crate::{Code, Error, Result};

/// Characters that would break a line, steer a terminal, reorder what a reader sees, or hide a message.
fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}')
}

/// The only emoji that are written with tag characters: the flags of England, Scotland and Wales.
pub const TAG_FLAGS: [&str; 3] = [
    "🏴\u{e0067}\u{e0062}\u{e0065}\u{e006e}\u{e0067}\u{e007f}",
    "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}",
    "🏴\u{e0067}\u{e0062}\u{e0077}\u{e006c}\u{e0073}\u{e007f}",
];

/// Each character, and whether it is unsafe where it stands.
fn judged(text: &str) -> impl Iterator<Item = (char, bool)> {
    let is_flag = |start: usize| TAG_FLAGS.iter().any(|flag| text.get(start..start + flag.len()) == Some(flag));
    let is_in_flag = move |at: usize| (at.saturating_sub(TAG_FLAGS[0].len() - 1)..at).any(is_flag);
    text.char_indices().map(move |(at, c)| (c, is_unsafe(c) && !is_in_flag(at)))
}

/// Appends `text` as a JSON string that is also safe to print.
pub fn push_quoted(out: &mut String, text: &str) {
    out.push('"');
    for (c, is_unsafe) in judged(text) {
        match c {
            '"' => out.push_str("\\\""),
            '\\' => out.push_str("\\\\"),
            '\n' => out.push_str("\\n"),
            '\t' => out.push_str("\\t"),
            c if is_unsafe => {
                for unit in c.encode_utf16(&mut [0; 2]) {
                    let _ = write!(out, "\\u{unit:04x}");
                }
            }
            c => out.push(c),
        }
    }
    out.push('"');
}

pub fn quoted(text: &str) -> String {
    let mut out = String::with_capacity(text.len() + 2);
    push_quoted(&mut out, text);
    out
}

pub fn shorten(text: &str, chars: usize) -> Cow<'_, str> {
    match text.char_indices().nth(chars) {
        Some((end, _)) => Cow::Owned(format!("{}…", &text[..end])),
        None => Cow::Borrowed(text),
    }
}

/// Quoted, and no longer than `chars`.
pub fn excerpt(text: &str, chars: usize) -> String {
    quoted(&shorten(text, chars))
}

/// For text that is printed without quotes: one line, with nothing unsafe in it.
pub fn printable(text: &str) -> String {
    judged(text).map(|(c, is_unsafe)| if is_unsafe { ' ' } else { c }).collect()
}

/// Reads a file as editors and shells save it: UTF-8 or UTF-16, with or without a BOM, with any line ending.
pub fn decode(bytes: &[u8], what: &str) -> Result<String> {
    let unmarked = match bytes {
        [first, 0, ..] if *first != 0 => encoding_rs::UTF_16LE,
        [0, second, ..] if *second != 0 => encoding_rs::UTF_16BE,
        _ => encoding_rs::UTF_8,
    };
    let (text, _, damaged) = unmarked.decode(bytes);
    if damaged {
        let line = text.split('\u{fffd}').next().map_or(0, |before| before.matches('\n').count()) + 1;
        let message = format!("{what} is neither UTF-8 nor UTF-16 (line {line})");
        return Err(Error::new(Code::BadValue, message, "save it as UTF-8"));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn quoted_text_is_one_safe_line_of_json(text in any::<Vec<char>>()) {
            let text: String = text.into_iter().collect();
            let line = quoted(&text);
            prop_assert!(!line.chars().any(is_unsafe));
            prop_assert_eq!(serde_json::from_str::<String>(&line).unwrap(), text);
        }
    }

    #[test]
    fn files_are_read_however_they_were_saved() {
        let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
        for bytes in [utf16("\u{feff}a\r\né"), utf16("a\r\né"), "\u{feff}a\r\né".into(), "a\ré".into()] {
            assert_eq!(decode(&bytes, "it").unwrap(), "a\né");
        }
        assert!(decode(b"a\ncaf\xe9 x", "it").unwrap_err().message.contains("line 2"));
    }
}
