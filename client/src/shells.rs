//! Noticing an argument that a Windows shell has changed on its way here.

use std::{env, path::Path};

use bridge_protocol::{Code, Error, Result};

/// Git Bash puts its own folder before a word that begins with a slash. A file in a real folder there is meant so.
fn is_rewritten(word: &str) -> bool {
    let path = Path::new(word);
    let root =
        path.ancestors().filter(|folder| folder.is_absolute()).find(|at| at.join("usr/bin/msys-2.0.dll").is_file());
    root.is_some_and(|root| {
        !path.parent().is_some_and(|parent| parent != root && parent.starts_with(root) && parent.is_dir())
    })
}

/// Otherwise `fill … /checkout` would enter the wrong text, and succeed.
pub fn reject_rewritten(words: &[String]) -> Result<()> {
    let mut values =
        words.iter().flat_map(|word| [word.as_str()].into_iter().chain(word.split_once('=').map(|(_, value)| value)));
    if env::var_os("MSYSTEM").is_none() || !values.any(is_rewritten) {
        return Ok(());
    }
    let message = "Git Bash took an argument that begins with a slash for a path, and put its own folder before it";
    Err(Error::new(Code::Usage, message, "put MSYS_NO_PATHCONV=1 before the command, or use batch"))
}

/// Windows PowerShell and cmd drop the double quotes within an argument.
pub fn reject_unquoted(json: &str) -> Result<()> {
    if json.contains('"') || !json.contains('{') || !json.contains(':') {
        return Ok(());
    }
    let message = "the JSON has no double quotes; the shell may have removed them";
    Err(Error::new(Code::Usage, message, "use batch, or for act give - and send the JSON on standard input"))
}
