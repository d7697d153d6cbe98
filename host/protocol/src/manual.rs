//! Completions, man pages and the command reference, all from a program's one definition of its command line.

use std::{io::Write, path::PathBuf};

use clap::{Args, Command};
use clap_complete::Shell;

use crate::{Error, Result};

#[derive(Debug, Args)]
#[group(skip)]
pub struct Completions {
    /// The shell to print completions for
    #[arg(required_unless_present_any = ["man", "reference"])]
    shell: Option<Shell>,
    /// Write man pages into this folder instead
    #[arg(long, value_name = "DIR")]
    man: Option<PathBuf>,
    #[arg(long, hide = true)]
    reference: bool,
}

impl Completions {
    pub fn write(&self, mut command: Command) -> Result<()> {
        let (name, mut text) = (command.get_name().to_owned(), Vec::new());
        match (&self.man, self.shell) {
            (Some(dir), _) => std::fs::create_dir_all(dir)
                .and_then(|()| clap_mangen::generate_to(command, dir))
                .map_err(|cause| Error::file("write in", dir, cause))?,
            (None, Some(shell)) => clap_complete::generate(shell, &mut command, name, &mut text),
            (None, None) => text = reference(&command).into(),
        }
        let _ = std::io::stdout().write_all(&text);
        Ok(())
    }
}

fn reference(program: &Command) -> String {
    let mut program = program.clone().disable_help_subcommand(true);
    program.build();
    let mut out = format!("## {}\n", program.get_name());
    let mut told: Vec<String> = Vec::new();
    for command in std::iter::once(&program).chain(program.get_subcommands()).filter(|command| !command.is_hide_set()) {
        let usage = command.clone().render_usage().to_string().replace("Usage: ", "").replace(['\n', '|'], " ");
        out += &format!(
            "\n`{usage}`: {}.\n\n",
            command.get_about().map(ToString::to_string).unwrap_or_default().trim_end_matches('.')
        );
        for argument in command
            .get_arguments()
            .filter(|argument| !argument.is_hide_set() && !matches!(argument.get_id().as_str(), "help" | "version"))
        {
            let Some(help) = argument.get_help() else { continue };
            let choices: Vec<_> =
                argument.get_possible_values().iter().map(|value| value.get_name().to_owned()).collect();
            let choices = if choices.is_empty() || !argument.get_action().takes_values() {
                String::new()
            } else {
                format!(" ({})", choices.join(", "))
            };
            let line = format!("- `{argument}`: {help}{choices}\n");
            // Options that a group of commands shares are listed where they first appear.
            if argument.get_help_heading().is_none() || !told.contains(&line) {
                out += &line;
                told.push(line);
            }
        }
    }
    out.replace("\n\n\n", "\n\n")
}
