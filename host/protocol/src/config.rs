//! `config.toml`: preferences that are no matter of safety. This is their only writer.

use std::{fs, io::ErrorKind};

use serde::Deserialize;
use toml_edit::DocumentMut;

use crate::{
    Code, Error, Result,
    home::{self, Home},
    text,
};

const FILE: &str = "config.toml";
const VERSION: i64 = 1;

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Config {
    version: Option<i64>,
    /// A browser, a profile's id or a profile's name.
    pub default_browser: Option<String>,
}

impl Config {
    pub fn load(home: &Home) -> Result<Self> {
        let config: Self = toml_edit::de::from_document(document(home)?).map_err(|cause| invalid(home, cause))?;
        match config.version {
            Some(version) if version > VERSION => {
                let message = format!("{FILE} has version {version}, from a newer Browser Bridge");
                Err(Error::new(Code::VersionMismatch, message, "upgrade Browser Bridge"))
            }
            _ => Ok(Self {
                default_browser: config.default_browser.filter(|choice| !choice.trim().is_empty()),
                ..config
            }),
        }
    }

    /// Keeps the file's comments and any keys that this version does not know.
    pub fn set_default_browser(home: &Home, choice: Option<&str>) -> Result<()> {
        Self::load(home)?;
        let mut document = document(home)?;
        document.entry("version").or_insert(toml_edit::value(VERSION));
        match choice {
            Some(choice) => document["default_browser"] = toml_edit::value(choice),
            None => drop(document.remove("default_browser")),
        }
        home::make_private(home.root())?;
        home::write_whole(&home.join(FILE), document.to_string().as_bytes())
    }
}

fn document(home: &Home) -> Result<DocumentMut> {
    let path = home.join(FILE);
    match fs::read(&path) {
        Ok(bytes) => text::decode(&bytes, FILE)?.parse().map_err(|cause| invalid(home, cause)),
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(DocumentMut::new()),
        Err(cause) => Err(Error::file("read", &path, cause)),
    }
}

fn invalid(home: &Home, cause: impl std::fmt::Display) -> Error {
    let next = format!("correct or delete {}", home.join(FILE).display());
    Error::new(Code::BadValue, format!("{FILE}: {}", cause.to_string().trim()), next)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writing_keeps_what_the_user_wrote() {
        let dir = tempfile::tempdir().unwrap();
        let home = Home::at(dir.path());
        let saved: Vec<u8> =
            "\u{feff}# mine\r\nversion = 1\r\nlater = true\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        fs::write(home.join(FILE), saved).unwrap();
        Config::set_default_browser(&home, Some("chrome")).unwrap();
        assert_eq!(Config::load(&home).unwrap().default_browser.as_deref(), Some("chrome"));
        assert_eq!(
            fs::read_to_string(home.join(FILE)).unwrap(),
            "# mine\nversion = 1\nlater = true\ndefault_browser = \"chrome\"\n"
        );
    }

    #[test]
    fn a_broken_or_newer_file_is_left_alone() {
        let dir = tempfile::tempdir().unwrap();
        let home = Home::at(dir.path());
        for (text, code) in [("default_browser = ", Code::BadValue), ("version = 2", Code::VersionMismatch)] {
            fs::write(home.join(FILE), text).unwrap();
            assert_eq!(Config::set_default_browser(&home, None).unwrap_err().code, code);
            assert_eq!(fs::read_to_string(home.join(FILE)).unwrap(), text);
        }
    }
}
