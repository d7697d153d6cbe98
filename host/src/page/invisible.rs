//! Characters that show nothing, in which a page can write what only a model reads.

use std::borrow::Cow;

use bridge_protocol::text::TAG_FLAGS;
use icu_properties::{
    CodePointMapData, CodePointSetData,
    props::{BidiClass, DefaultIgnorableCodePoint, Emoji, Ideographic, Script},
};

fn is_invisible(c: char) -> bool {
    !c.is_ascii()
        && (CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c) || matches!(c, '\u{fff9}'..='\u{fffb}'))
}

fn is_emoji(c: char) -> bool {
    !c.is_ascii() && CodePointSetData::new::<Emoji>().contains(c)
}

fn is_right_to_left(c: char) -> bool {
    matches!(CodePointMapData::<BidiClass>::new().get(c), BidiClass::RightToLeft | BidiClass::ArabicLetter)
}

/// Whether a joiner can change the shape of this letter. A mark stands for the letter that it is on.
fn is_shaped(c: char) -> bool {
    let unshaped = [Script::Common, Script::Latin, Script::Greek, Script::Cyrillic, Script::Han, Script::Hangul];
    let script = CodePointMapData::<Script>::new().get(c);
    !is_invisible(c)
        && !unshaped.contains(&script)
        && ![Script::Hiragana, Script::Katakana, Script::Unknown].contains(&script)
        && (script != Script::Inherited || matches!(c, '\u{64b}'..='\u{670}'))
}

/// Whether an invisible character changes how its neighbours are drawn. None does so twice in a row.
fn is_needed(before: char, c: char, after: char) -> bool {
    match c {
        '\u{200d}' if is_emoji(before) || before == '\u{fe0f}' => is_emoji(after),
        '\u{200c}' | '\u{200d}' | '\u{180b}'..='\u{180f}' => is_shaped(before),
        '\u{fe0e}' | '\u{fe0f}' => is_emoji(before) || after == '\u{20e3}',
        '\u{fe00}'..='\u{fe02}' | '\u{e0100}'..='\u{e011f}' => {
            CodePointSetData::new::<Ideographic>().contains(before) && !is_invisible(after)
        }
        '\u{61c}' | '\u{200e}' | '\u{200f}' => {
            !is_invisible(before)
                && [before, after].into_iter().any(|other| !is_invisible(other) && is_right_to_left(other))
        }
        _ => false,
    }
}

pub fn strip(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || !text.contains(is_invisible) {
        return text.into();
    }
    let (mut clean, mut rest, mut before) = (String::with_capacity(text.len()), text, ' ');
    while let Some(c) = rest.chars().next() {
        let flag = TAG_FLAGS.into_iter().find(|flag| rest.starts_with(flag));
        let (taken, later) = rest.split_at(flag.map_or(c.len_utf8(), str::len));
        if !is_invisible(c) || is_needed(before, c, later.chars().next().unwrap_or(' ')) {
            clean += taken;
        }
        (rest, before) = (later, c);
    }
    clean.into()
}

#[cfg(test)]
mod tests {
    use bridge_protocol::text::{printable, quoted};

    use super::*;

    #[test]
    fn what_shows_nothing_is_dropped() {
        for (text, clean) in [
            ("a\u{e0048}\u{e0049}\u{e007f}b", "ab"),
            ("a\u{200b}\u{200c}\u{200d}\u{2060}\u{feff}\u{ad}\u{3164}\u{2063}b", "ab"),
            ("a\u{200d}b\u{200c}c\u{fe0f}d\u{200f}e", "abcde"),
            ("\u{202e}a\u{202c} \u{2067}b\u{2069}", "a b"),
            ("❤\u{fe0f}\u{fe0f}\u{fe01}\u{e0138}", "❤\u{fe0f}"),
            ("葛\u{e0100}\u{e0101}", "葛"),
            ("🏴\u{e0068}\u{e0069}\u{e007f}", "🏴"),
            ("می\u{200c}\u{200d}\u{200c}خواهم", "می\u{200c}خواهم"),
            ("א\u{200f}\u{200e}\u{200f}ב", "א\u{200f}ב"),
        ] {
            assert_eq!(strip(text), clean);
        }
    }

    #[test]
    fn what_a_script_or_an_emoji_needs_stays_to_the_output() {
        let emoji = ["👩🏽\u{200d}💻", "🏳\u{fe0f}\u{200d}🌈", "1\u{fe0f}\u{20e3}", "©\u{fe0f}", TAG_FLAGS[1]];
        let words = ["क्\u{200d}ष", "ශ්\u{200d}රී", "نامه\u{200c}ای", "שלום\u{200f}!", "葛\u{e0100}城"];
        for text in emoji.into_iter().chain(words) {
            assert_eq!(printable(&strip(text)), text);
            assert_eq!(quoted(text), format!("\"{text}\""));
        }
    }
}
