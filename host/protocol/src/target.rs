//! The ways to name an element.

use std::str::FromStr;

use crate::{Code, Error, Result, text::excerpt};

#[derive(Debug, Clone, PartialEq)]
pub enum Target {
    Ref(u32),
    Named {
        role: String,
        name: String,
    },
    Text(String),
    /// Unquoted words: a role, or text whose quotes the shell ate.
    Bare(String),
    Css(String),
    Point(f64, f64),
    Cell {
        row: Coordinate,
        column: Coordinate,
    },
}

/// A row by some text in it or a column by its name, or either by its number from 1.
#[derive(Debug, Clone, PartialEq, serde::Deserialize)]
#[serde(untagged)]
pub enum Coordinate {
    Number(usize),
    Text(String),
}

/// `cell "Milk" "Price"` or `cell 3 "Price"`. With no quotes it could be a page's text.
fn cell(raw: &str) -> Option<Target> {
    let rest = raw.strip_prefix("cell ").filter(|rest| rest.contains('"'))?;
    let parts = serde_json::Deserializer::from_str(rest).into_iter().collect::<serde_json::Result<Vec<_>>>();
    let [row, column] = parts.ok()?.try_into().ok()?;
    Some(Target::Cell { row, column })
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(raw: &str) -> Result<Self> {
        let raw = raw.trim();
        let bad = || {
            let forms = r#"use @e14, 'button "Save"', '"text"', css=SELECTOR or X,Y"#;
            Error::new(Code::Usage, format!("{} is not a target", excerpt(raw, 60)), forms)
        };
        if let Some(number) = ref_number(raw) {
            return Ok(Self::Ref(number));
        }
        if let Some(selector) = raw.strip_prefix("css=") {
            return if selector.trim().is_empty() { Err(bad()) } else { Ok(Self::Css(selector.into())) };
        }
        if let Some((Ok(x), Ok(y))) =
            raw.split_once(',').map(|(x, y)| (x.trim().parse::<f64>(), y.trim().parse::<f64>()))
        {
            return if x.is_finite() && y.is_finite() { Ok(Self::Point(x, y)) } else { Err(bad()) };
        }
        if let Some(cell) = cell(raw) {
            return Ok(cell);
        }
        let Some(quote) = raw.find('"') else {
            return if raw.is_empty() || raw.starts_with('@') { Err(bad()) } else { Ok(Self::Bare(raw.into())) };
        };
        let (role, rest) = (raw[..quote].trim(), &raw[quote..]);
        let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
        let name = strings.next().and_then(std::result::Result::ok).ok_or_else(bad)?;
        match rest[strings.byte_offset()..].trim() {
            "" if role.is_empty() => Ok(Self::Text(name)),
            "" if role.chars().all(|c| c.is_ascii_alphabetic()) => Ok(Self::Named { role: role.to_lowercase(), name }),
            // A whole line copied from an observation ends in its ref.
            tail => ref_number(tail).map(Self::Ref).ok_or_else(bad),
        }
    }
}

fn ref_number(text: &str) -> Option<u32> {
    let digits = text.strip_prefix('@').unwrap_or(text).strip_prefix('e')?;
    digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| digits.parse().ok())?
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn every_form_is_understood() {
        let named = Target::Named { role: "button".into(), name: "Say \"hi\"".into() };
        for (raw, target) in [
            ("@e14", Target::Ref(14)),
            ("e14", Target::Ref(14)),
            (r#"button "Save" @e3"#, Target::Ref(3)),
            (r#"button "Say \"hi\"""#, named),
            (r#""Forward""#, Target::Text("Forward".into())),
            ("Sign in", Target::Bare("Sign in".into())),
            (r#"css=a[href="x"]"#, Target::Css(r#"a[href="x"]"#.into())),
            ("10, 20.5", Target::Point(10.0, 20.5)),
        ] {
            assert_eq!(raw.parse(), Ok(target));
        }
        for raw in ["", "@", "@e", "@e99999999999", "css=", r#"button "open"#, "nan,inf", r#""a" b"#] {
            assert_eq!(raw.parse::<Target>().unwrap_err().code, Code::Usage, "{raw}");
        }
    }

    proptest! {
        #[test]
        fn a_printed_name_is_a_target_for_that_name(name in ".*") {
            let printed = format!("link {}", crate::text::quoted(&name));
            prop_assert_eq!(printed.parse(), Ok(Target::Named { role: "link".into(), name }));
        }

        #[test]
        fn no_text_panics(raw in r#"[@e0-9", \\a-z=é😀]*"#) {
            let _ = raw.parse::<Target>();
        }
    }
}
