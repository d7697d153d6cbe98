//! Parsing a command line, and saying usefully what is wrong with one.

use bridge_protocol::{Code, Error, Result, target::Target, text::printable};
use clap::{CommandFactory, Parser, Subcommand, error::ErrorKind};

use crate::{args::Cli, verbs::InputCommand};

fn is_write(command: &str) -> bool {
    InputCommand::has_subcommand(command) || matches!(command, "act" | "navigate" | "nav" | "close")
}

/// Where the command's name stands. Flags may come before it, even the command's own.
fn command_at(words: &[String]) -> Option<usize> {
    let cli = Cli::command();
    let takes_value = |word: &str| {
        let mut arguments = cli.get_arguments().chain(cli.get_subcommands().flat_map(clap::Command::get_arguments));
        arguments.any(|argument| argument.get_long() == word.strip_prefix("--") && argument.get_action().takes_values())
    };
    let mut at = 0;
    while words.get(at)?.starts_with('-') && words[at] != "--" {
        at += 1 + usize::from(words[at].starts_with("--") && takes_value(&words[at]));
    }
    Some(at)
}

/// The inner error is a request for help or the version, which clap prints itself.
pub fn parse(words: &[String]) -> Result<std::result::Result<Cli, clap::Error>> {
    let mut words = words.to_vec();
    if let Some(at) = words.first().filter(|word| word.starts_with('-')).and_then(|_| command_at(&words)) {
        words[..=at].rotate_right(1);
    }
    let attempt = |words: &[String]| {
        Cli::try_parse_from(std::iter::once("bridge-client").chain(words.iter().map(String::as_str)))
    };
    let parsed = attempt(&words);
    let is_write = words.first().is_some_and(|verb| is_write(verb));
    let with_tab = || [&words[..1], &["TAB".to_owned()], &words[1..]].concat();
    let lacks_tab = match &parsed {
        Err(cause) => {
            is_write
                && cause.kind() == ErrorKind::MissingRequiredArgument
                && attempt(&with_tab()).is_ok()
                && !words.get(1).is_some_and(|word| looks_like_a_tab(word))
        }
        Ok(_) => {
            is_write
                && words.get(1).is_some_and(|word| {
                    word.starts_with('@') || matches!(word.parse(), Ok(Target::Named { .. } | Target::Css(_)))
                })
        }
    };
    if lacks_tab {
        // A name from `--as` looks like any word.
        let doubt = if parsed.is_err() { "; if this one does, another argument is missing" } else { "" };
        return Err(Error::new(Code::Usage, format!("a write must name its tab{doubt}"), corrected(&with_tab())));
    }
    match parsed {
        Err(cause) if cause.use_stderr() && cause.kind() != ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            Err(describe(&cause, words.first()))
        }
        parsed => Ok(parsed),
    }
}

fn looks_like_a_tab(word: &str) -> bool {
    let is_id = word.len() > 4
        && word.bytes().take(4).all(|byte| byte.is_ascii_lowercase())
        && word.bytes().skip(4).all(|byte| byte.is_ascii_digit());
    is_id || word == "localhost"
}

fn corrected(words: &[String]) -> String {
    // What was to be entered may be a secret.
    let hides_text = matches!(words[0].as_str(), "fill" | "type" | "paste" | "act");
    let shown = words.iter().enumerate().map(|(at, word)| match word.as_str() {
        _ if words[0] == "act" && word.starts_with(['[', '{']) => "JSON".into(),
        _ if hides_text
            && words[0] != "act"
            && at >= 3
            && !word.starts_with("--")
            && !words[at - 1].starts_with("--")
            || (hides_text && at > 0 && words[at - 1] == "--") =>
        {
            "TEXT".into()
        }
        word if word.chars().all(|c| c.is_alphanumeric() || "@-_=.,/:+".contains(c)) => word.into(),
        word => shlex::try_quote(word).unwrap_or_default(),
    });
    printable(&format!("bridge-client {}", shown.collect::<Vec<_>>().join(" "))) + "   (bridge-client tabs lists them)"
}

fn describe(cause: &clap::Error, verb: Option<&String>) -> Error {
    let said = cause.to_string();
    let message = said.split("\nUsage:").next().unwrap_or_default().split("\nFor more").next().unwrap_or_default();
    let message = message.trim_start_matches("error: ").split_whitespace().collect::<Vec<_>>().join(" ");
    let verb = verb
        .filter(|verb| Cli::command().find_subcommand(verb).is_some())
        .map(|verb| format!("{verb} "))
        .unwrap_or_default();
    Error::new(Code::Usage, printable(&message), format!("bridge-client {verb}--help"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(line: &str) -> Result<Cli> {
        parse(&shlex::split(line).unwrap()).map(std::result::Result::unwrap)
    }

    #[test]
    fn the_definition_is_consistent() {
        Cli::command().debug_assert();
    }

    #[test]
    fn flags_may_stand_anywhere() {
        for line in ["--json --state s1 --trusted click abcd1 @e1", "click --json abcd1 --trusted @e1 --state=s1"] {
            let cli = parsed(line).unwrap();
            let crate::args::Command::Request(verb) = cli.command else { panic!("{line}") };
            let crate::args::Operation::Input(InputCommand::Click { on, .. }) = *verb else { panic!("{line}") };
            assert!(cli.global.json && on.narrowing.judging.options.trusted);
            assert_eq!(on.narrowing.judging.options.state.as_deref(), Some("s1"));
        }
    }

    #[test]
    fn a_write_without_a_tab_is_shown_corrected() {
        for (line, fixed) in [
            ("click @e5", "click TAB @e5"),
            ("fill @e5 hunter2", "fill TAB @e5 TEXT"),
            ("press Enter", "press TAB Enter"),
            ("select @e5 Red Blue", "select TAB @e5 Red Blue"),
            (r#"click 'button "Save"'"#, r#"click TAB 'button "Save"'"#),
        ] {
            let error = parsed(line).unwrap_err();
            assert!(error.next.as_str().starts_with(&format!("bridge-client {fixed} ")), "{}", error.next);
        }
        assert!(parsed("click abcd1").unwrap_err().message.contains("<TARGET>"));
        assert!(parsed("tabs --timeout 15").unwrap_err().message.contains("unit"));
    }
}
