//! Batch scripts: one command a line, as a POSIX shell would split it, with `${NAME}` taken from the environment.

use bridge_protocol::{Code, Error, Request, Result, text::quoted};
use serde_json::Value;

pub const VERSION_LINE: &str = "# bridge-batch 1";

pub fn at_line(number: usize, error: Error) -> Error {
    Error { message: format!("line {number}: {}", error.message), ..error }
}

/// Each command's line number and words.
pub fn split(script: &str) -> Result<Vec<(usize, Vec<String>)>> {
    let mut commands = Vec::new();
    for (line, number) in script.lines().map(str::trim).zip(1..) {
        if line
            .strip_prefix("# bridge-batch ")
            .and_then(|version| version.trim().parse::<u32>().ok())
            .is_some_and(|version| version > 1)
        {
            return Err(at_line(
                number,
                Error::new(
                    Code::VersionMismatch,
                    "the script is from a newer Browser Bridge",
                    "upgrade Browser Bridge",
                ),
            ));
        }
        let mut words = shlex::split(line).ok_or_else(|| {
            at_line(number, Error::new(Code::Usage, "a quote is not closed", "close it on the same line"))
        })?;
        if words.first().is_some_and(|word| word == "bridge-client") {
            words.remove(0);
        }
        commands.extend((!words.is_empty()).then_some((number, words)));
    }
    Ok(commands)
}

/// Makes a text safe from expansion.
pub fn literal(text: &str) -> String {
    text.replace('$', "$$")
}

/// `$$` is one dollar sign. What a variable holds is never expanded in turn.
fn expand_text(text: &str, is_quoted: bool, lookup: &impl Fn(&str) -> Option<String>) -> Result<String> {
    let (mut out, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('$') {
        out += before;
        let variable = after.strip_prefix('{').and_then(|inner| inner.split_once('}'));
        rest = match variable
            .filter(|(name, _)| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
        {
            Some((name, after)) => {
                let value = lookup(name).ok_or_else(|| {
                    Error::new(
                        Code::BadValue,
                        format!("the variable {name} is not set"),
                        "set it, then run the script again",
                    )
                })?;
                let escaped = quoted(&value);
                out += if is_quoted { &escaped[1..escaped.len() - 1] } else { &value };
                after
            }
            None => {
                out.push('$');
                after.strip_prefix('$').unwrap_or(after)
            }
        };
    }
    Ok(out + rest)
}

/// Variables are filled in after parsing, so that no value can pose as a flag or show up in a usage error.
pub fn expand(request: &Request, lookup: &impl Fn(&str) -> Option<String>) -> Result<Request> {
    fn walk(value: &mut Value, key: &str, lookup: &impl Fn(&str) -> Option<String>) -> Result<()> {
        match value {
            Value::String(text) if matches!(key, "url" | "to") && text.starts_with("http") && text.contains('?') => {
                let (place, query) = text.split_at(text.find('?').unwrap_or(0));
                let encoded = |name: &str| lookup(name).map(|value| value.replace('&', "%26").replace('#', "%23"));
                *text = expand_text(place, false, lookup)? + &expand_text(query, false, &encoded)?;
            }
            Value::String(text) => {
                *text = expand_text(
                    text,
                    matches!(key, "ref" | "in" | "to" | "via" | "next") && text.ends_with('"'),
                    lookup,
                )?
            }
            Value::Array(items) => items.iter_mut().try_for_each(|item| walk(item, key, lookup))?,
            Value::Object(fields) => fields.iter_mut().try_for_each(|(key, field)| walk(field, key, lookup))?,
            _ => {}
        }
        Ok(())
    }
    let mut value = serde_json::to_value(request).map_err(Error::internal)?;
    walk(&mut value, "", lookup)?;
    serde_json::from_value(value).map_err(Error::internal)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn variables_are_expanded_once() {
        let lookup = |name: &str| (name == "A").then(|| "${A}\"".to_owned());
        assert_eq!(expand_text("$5 $${A} ${A} ${a b}", false, &lookup).unwrap(), "$5 ${A} ${A}\" ${a b}");
        assert_eq!(expand_text("${A}", true, &lookup).unwrap(), "${A}\\\"");
        assert!(expand_text("${B}", false, &lookup).unwrap_err().message.contains("B is not set"));
    }

    proptest! {
        #[test]
        fn a_literal_stays_what_it_was(text in r"[$\{\}A_ ]{0,12}") {
            prop_assert_eq!(expand_text(&literal(&text), false, &|_| Some("!".into())).unwrap(), text);
        }

        #[test]
        fn no_script_panics(script in r#"(click|fill|--in|act|@e1|[ \n#'"\\-]|é){0,16}"#) {
            for (_, words) in split(&script).unwrap_or_default() {
                let _ = crate::usage::parse(&words);
            }
        }
    }
}
