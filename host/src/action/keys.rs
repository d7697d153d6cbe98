//! Keys and chords, as the events of a US keyboard describe them.

use bridge_protocol::{Advice, Code, Error, Result, prose, text::excerpt};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Modifiers {
    pub alt_key: bool,
    pub ctrl_key: bool,
    pub meta_key: bool,
    pub shift_key: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Stroke {
    pub key: String,
    code: String,
    key_code: u8,
    #[serde(default, skip_serializing_if = "Modifiers::is_empty")]
    modifiers: Modifiers,
}

/// Name, `keyCode`, and another name that people use.
const NAMED: [(&str, u8, &str); 16] = [
    ("Enter", 13, "return"),
    ("Tab", 9, ""),
    ("Escape", 27, "esc"),
    ("Backspace", 8, ""),
    ("Delete", 46, "del"),
    ("Insert", 45, "ins"),
    ("Space", 32, "spacebar"),
    ("ArrowLeft", 37, "left"),
    ("ArrowUp", 38, "up"),
    ("ArrowRight", 39, "right"),
    ("ArrowDown", 40, "down"),
    ("Home", 36, ""),
    ("End", 35, ""),
    ("PageUp", 33, "pgup"),
    ("PageDown", 34, "pgdn"),
    ("ContextMenu", 93, ""),
];

/// The two characters on a key, its `code` and its `keyCode`.
const PUNCTUATION: [(&str, &str, u8); 11] = [
    (";:", "Semicolon", 186),
    ("=+", "Equal", 187),
    (",<", "Comma", 188),
    ("-_", "Minus", 189),
    (".>", "Period", 190),
    ("/?", "Slash", 191),
    ("`~", "Backquote", 192),
    ("[{", "BracketLeft", 219),
    ("\\|", "Backslash", 220),
    ("]}", "BracketRight", 221),
    ("'\"", "Quote", 222),
];

impl Modifiers {
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn parse(held: &str) -> Result<Self> {
        let mut modifiers = Self::default();
        for name in held.split(['+', ',']).map(str::trim).filter(|name| !name.is_empty()) {
            *match name.to_lowercase().as_str() {
                "alt" | "option" => &mut modifiers.alt_key,
                "control" | "ctrl" => &mut modifiers.ctrl_key,
                "meta" | "cmd" | "command" | "super" => &mut modifiers.meta_key,
                "mod" | "controlormeta" if cfg!(target_os = "macos") => &mut modifiers.meta_key,
                "mod" | "controlormeta" => &mut modifiers.ctrl_key,
                "shift" => &mut modifiers.shift_key,
                _ => {
                    return Err(Error::new(
                        Code::BadValue,
                        format!("{} cannot be held", excerpt(name, 30)),
                        "use Mod (Command on a Mac, else Control), Control, Shift, Alt or Meta",
                    ));
                }
            } = true;
        }
        Ok(modifiers)
    }
}

impl Stroke {
    fn new(key: impl Into<String>, code: impl Into<String>, key_code: u8, shift_key: bool) -> Self {
        Self {
            key: key.into(),
            code: code.into(),
            key_code,
            modifiers: Modifiers { shift_key, ..Modifiers::default() },
        }
    }

    pub fn backspace() -> Self {
        Self::new("Backspace", "Backspace", 8, false)
    }

    pub fn of_char(c: char) -> Self {
        let upper = c.to_ascii_uppercase();
        let shifted_digit = ")!@#$%^&*(".find(c).map(|digit| b'0' + digit as u8);
        match (c, shifted_digit, PUNCTUATION.iter().find(|(pair, ..)| pair.contains(c))) {
            ('\n', ..) => Self::new("Enter", "Enter", 13, false),
            ('\t', ..) => Self::new("Tab", "Tab", 9, false),
            (' ', ..) => Self::new(" ", "Space", 32, false),
            ('a'..='z' | 'A'..='Z', ..) => Self::new(c, format!("Key{upper}"), upper as u8, c == upper),
            ('0'..='9', ..) => Self::new(c, format!("Digit{c}"), c as u8, false),
            (_, Some(digit), _) => Self::new(c, format!("Digit{}", digit as char), digit, true),
            (_, _, Some((pair, code, key_code))) => Self::new(c, *code, *key_code, pair.ends_with(c)),
            _ => Self::new(c, "", 0, false),
        }
    }

    fn of_name(name: &str) -> Option<Self> {
        let lower = name.to_lowercase();
        if let Some(number @ 1..=12) = lower.strip_prefix('f').and_then(|number| number.parse::<u8>().ok()) {
            return Some(Self::new(format!("F{number}"), format!("F{number}"), 111 + number, false));
        }
        let (name, key_code, _) = NAMED
            .iter()
            .find(|(name, _, alias)| name.to_lowercase() == lower || (*alias == lower && !alias.is_empty()))?;
        Some(Self::new(if *name == "Space" { " " } else { name }, *name, *key_code, false))
    }

    /// `Enter`, `a`, `Control+Shift+K`, `Control++`.
    pub fn parse(chord: &str) -> Result<Self> {
        let split = chord.char_indices().rev().skip(1).find(|&(_, c)| c == '+').map(|(at, _)| at);
        let (held, name) = split.map_or(("", chord), |at| (&chord[..at], &chord[at + 1..]));
        let mut modifiers = Modifiers::parse(held)?;
        let is_shortcut = modifiers.ctrl_key || modifiers.meta_key || modifiers.alt_key;
        let mut chars = name.chars();
        let mut stroke = match (chars.next(), chars.next()) {
            (Some(c), None) if modifiers.shift_key => Self::of_char(c.to_ascii_uppercase()),
            (Some(c), None) if is_shortcut => Self::of_char(c.to_ascii_lowercase()),
            (Some(c), None) => Self::of_char(c),
            _ => Self::of_name(name).ok_or_else(|| {
                let names = NAMED.map(|(name, ..)| name).join(", ");
                let keys = format!("use one character, F1 to F12, or {names}; as in Mod+a. ");
                let next = prose![keys, Advice::option("times"), " repeats a key, and type sends several"];
                Error::new(Code::BadValue, format!("{} is not a key", excerpt(name, 30)), next)
            })?,
        };
        modifiers.shift_key |= stroke.modifiers.shift_key;
        stroke.modifiers = modifiers;
        Ok(stroke)
    }

    pub fn deletes(&self) -> bool {
        matches!(&*self.key, "Backspace" | "Delete")
    }

    /// A key whose whole effect may be to move the focus or the caret.
    pub fn navigates(&self) -> bool {
        let selects_all = self.code == "KeyA" && (self.modifiers.ctrl_key || self.modifiers.meta_key);
        // On a Mac these letters move the caret.
        let is_motion = self.modifiers.ctrl_key && matches!(self.key_code, b'B' | b'E' | b'F' | b'N' | b'P');
        selects_all || is_motion || matches!(self.key_code, 9 | 33..=40)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chords_carry_what_a_keyboard_would() {
        let described = |chord| {
            let Stroke { key, code, key_code, modifiers } = Stroke::parse(chord).unwrap();
            format!("{key} {code} {key_code} ctrl={} shift={}", modifiers.ctrl_key, modifiers.shift_key)
        };
        assert_eq!(described("esc"), "Escape Escape 27 ctrl=false shift=false");
        assert_eq!(described("Control+A"), "a KeyA 65 ctrl=true shift=false");
        assert_eq!(described("ctrl+shift+k"), "K KeyK 75 ctrl=true shift=true");
        assert_eq!(described("Control++"), "+ Equal 187 ctrl=true shift=true");
        assert_eq!(described("?"), "? Slash 191 ctrl=false shift=true");
        assert_eq!(described("F5"), "F5 F5 116 ctrl=false shift=false");
    }

    #[test]
    fn unknown_keys_are_refused() {
        for chord in ["", "Entr", "Hyper+a", "F13", "Control+"] {
            assert_eq!(Stroke::parse(chord).unwrap_err().code, Code::BadValue, "{chord}");
        }
    }
}
