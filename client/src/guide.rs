//! The agents' manual, and installing it as a skill.

use std::{env, fs, path::PathBuf};

use bridge_protocol::{Code, Error, Reply, Result};

pub const TEXT: &str = include_str!("guide.md");

/// Claude Code reads the first, and Codex, Cursor, Gemini CLI and VS Code the second.
fn usual_folders() -> Result<Vec<PathBuf>> {
    let dirs = directories::BaseDirs::new()
        .ok_or_else(|| Error::new(Code::Io, "this user has no home folder", "name a folder after --install"))?;
    let claude = env::var_os("CLAUDE_CONFIG_DIR").filter(|path| !path.is_empty());
    let folders = [claude.map_or(dirs.home_dir().join(".claude"), PathBuf::from), dirs.home_dir().join(".agents")];
    Ok(folders.map(|folder| folder.join("skills")).into())
}

pub fn install(folder: Option<PathBuf>) -> Result<Reply> {
    let mut lines = Vec::new();
    for folder in folder.map_or_else(usual_folders, |folder| Ok(vec![folder]))? {
        let skill = folder.join("browser-bridge");
        let file = skill.join("SKILL.md");
        fs::create_dir_all(&skill)
            .and_then(|()| fs::write(&file, TEXT))
            .map_err(|cause| Error::file("write", &file, cause))?;
        lines.push(format!("wrote {}", file.display()));
    }
    Ok(Reply::saying(lines.join("\n")))
}
