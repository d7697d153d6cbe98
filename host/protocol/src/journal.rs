//! The journal: a ring of two files of JSON lines, shared by every host of one home.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom, Write},
    time::SystemTime,
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Code, Emulate, Error, History, Mock, Options, Result, Step, Table, Verdict, Wait, home::Home, limits::MIB,
    text::printable, wire::is_default,
};

pub const VERSION: u32 = 1;
pub const FOLDER: &str = "journal";
const FILES: [&str; 2] = ["previous.jsonl", "current.jsonl"];
const FILE_BYTES: u64 = MIB as u64;

/// Stands where a text was removed. Equal texts have equal numbers, for as long as one host runs.
pub fn placeholder(number: u64) -> String {
    format!("⟦text {number}⟧")
}

/// Splits a string into what is literal and the numbers of the removed texts.
pub fn parts(text: &str) -> Vec<std::result::Result<&str, u64>> {
    let mut pieces = text.split('⟦');
    let mut parts = vec![Ok(pieces.next().unwrap_or_default())];
    for piece in pieces {
        match piece
            .strip_prefix("text ")
            .and_then(|rest| rest.split_once('⟧'))
            .and_then(|(number, rest)| Some((number.parse().ok()?, rest)))
        {
            Some((number, rest)) => parts.extend([Err(number), Ok(rest)]),
            None => parts.extend([Ok("⟦"), Ok(piece)]),
        }
    }
    parts
}

/// One command, or one step of an `act`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Entry {
    pub version: u32,
    /// RFC 3339, in UTC.
    pub time: String,
    pub agent: String,
    pub command: String,
    /// The browser profile.
    #[serde(skip_serializing_if = "is_default")]
    pub profile: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub tab: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub site: Option<String>,
    /// The page that the command found.
    #[serde(skip_serializing_if = "is_default")]
    pub url: Option<String>,
    /// The element by role and name; or where a navigation went.
    #[serde(skip_serializing_if = "is_default")]
    pub target: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub verdict: Option<Verdict>,
    /// `ok`, or `fail` if it was refused or cut short.
    pub outcome: String,
    #[serde(skip_serializing_if = "is_default")]
    pub error: Option<Code>,
    /// The error came after some of the input had gone out, so the page may have changed.
    #[serde(skip_serializing_if = "is_default")]
    pub sent: bool,
    /// What a replay needs. It is kept as written, since a step that was refused may be malformed.
    #[serde(skip_serializing_if = "is_default")]
    #[schemars(with = "Option<Step>")]
    pub step: Option<serde_json::Value>,
    #[serde(skip_serializing_if = "is_default")]
    pub wait: Option<Wait>,
    /// Of a `table` that scrolled or clicked.
    #[serde(skip_serializing_if = "is_default")]
    pub table: Option<Table>,
    #[serde(skip_serializing_if = "is_default")]
    pub emulate: Option<Emulate>,
    /// Of a `mock` that set or ended one.
    #[serde(skip_serializing_if = "is_default")]
    pub mock: Option<Mock>,
    #[serde(skip_serializing_if = "is_default")]
    pub options: Options,
}

impl Entry {
    pub fn line(&self) -> String {
        let time = format!("{}Z", self.time.get(..19).unwrap_or_default());
        let (verdict, error) =
            (self.verdict.map(|verdict| verdict.to_string()), self.error.map(|code| code.to_string()));
        let words = [
            Some(&time),
            Some(&self.agent),
            self.tab.as_ref(),
            self.site.as_ref(),
            Some(&self.command),
            self.target.as_ref(),
            verdict.as_ref(),
            Some(&self.outcome),
            error.as_ref(),
        ];
        printable(&words.into_iter().flatten().map(String::as_str).collect::<Vec<_>>().join(" "))
    }

    fn is_wanted(&self, filter: &History) -> bool {
        let is_on_site = |tab: &str| {
            self.site.as_ref().is_some_and(|site| {
                [site.as_str(), site.rsplit_once(':').map_or("", |(host, _)| host)]
                    .contains(&tab.to_lowercase().as_str())
            })
        };
        filter.tab.as_ref().is_none_or(|tab| self.tab.as_ref() == Some(tab) || is_on_site(tab))
            && filter.agent.as_ref().is_none_or(|agent| self.agent == *agent)
    }
}

/// Stamps and appends an entry. The lock keeps the times of several hosts in order.
pub fn append(home: &Home, entry: &mut Entry) -> Result<()> {
    let dir = home.join(FOLDER);
    if !dir.is_dir() {
        home.private_dir(FOLDER)?;
    }
    let open = |name| {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.create(true).read(true).append(true).open(dir.join(name))
    };
    let mut write = || -> io::Result<()> {
        let lock = open("lock")?;
        lock.lock()?;
        if fs::metadata(dir.join(FILES[1])).is_ok_and(|file| file.len() >= FILE_BYTES) {
            fs::rename(dir.join(FILES[1]), dir.join(FILES[0]))?;
        }
        let mut file = open(FILES[1])?;
        (entry.version, entry.time) = (VERSION, humantime::format_rfc3339_micros(SystemTime::now()).to_string());
        // A crash or a full disk may have torn the last line.
        let mut last = [b'\n'];
        let _ = file.seek(SeekFrom::End(-1)).and_then(|_| file.read_exact(&mut last));
        file.write_all(
            format!("{}{}\n", if last == [b'\n'] { "" } else { "\n" }, serde_json::to_string(entry)?).as_bytes(),
        )
    };
    write().map_err(|cause| Error::file("write in", &dir, cause))
}

/// The entries in a file's bytes. Torn lines are passed over.
pub fn parse(bytes: &[u8]) -> impl Iterator<Item = Entry> {
    bytes
        .split(|&byte| byte == b'\n')
        .filter_map(|line| serde_json::from_slice(line).ok())
        .filter(|entry: &Entry| entry.version > 0)
}

/// Oldest first.
pub fn read(home: &Home, filter: &History) -> Vec<Entry> {
    let files = FILES.map(|name| fs::read(home.join(FOLDER).join(name)).unwrap_or_default());
    let mut entries: Vec<_> =
        files.iter().flat_map(|bytes| parse(bytes)).filter(|entry| entry.is_wanted(filter)).collect();
    entries.split_off(filter.count.map_or(0, |count| entries.len().saturating_sub(count)))
}

/// Differs after each entry that is appended.
pub fn size(home: &Home) -> u64 {
    fs::metadata(home.join(FOLDER).join(FILES[1])).map_or(0, |file| file.len())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn entry(command: &str) -> Entry {
        Entry { command: command.into(), ..Entry::default() }
    }

    proptest! {
        #[test]
        fn a_torn_line_costs_only_itself(cut in 2..60usize) {
            let dir = tempfile::tempdir().unwrap();
            let home = Home::at(dir.path());
            ["first", "törn"].into_iter().for_each(|command| append(&home, &mut entry(command)).unwrap());
            File::options().write(true).open(home.join("journal/current.jsonl")).unwrap().set_len(size(&home) - cut as u64).unwrap();
            append(&home, &mut entry("last")).unwrap();
            prop_assert_eq!(read(&home, &History::default()).into_iter().map(|entry| entry.command).collect::<Vec<_>>(), ["first", "last"]);
        }
    }

    #[test]
    fn the_ring_is_bounded_and_keeps_the_newest() {
        let dir = tempfile::tempdir().unwrap();
        let home = Home::at(dir.path());
        (0..50).for_each(|number| append(&home, &mut entry(&format!("{number:100}").repeat(1000))).unwrap());
        let kept = read(&home, &History::default());
        assert!((11..=22).contains(&kept.len()) && kept[kept.len() - 1].command.ends_with(" 49"));
    }

    #[test]
    fn version_1_opens() {
        let line = r#"{"version":1,"time":"2026-01-02T03:04:05.000006Z","agent":"a","command":"fill","tab":"abcd1","site":"x.test","target":"textbox \"Q\"","verdict":"succeeded","outcome":"ok","step":{"action":"fill","ref":"textbox \"Q\"","text":"⟦text 7⟧"},"options":{"trusted":true}}"#;
        let entry = parse(line.as_bytes()).next().unwrap();
        assert_eq!(serde_json::to_string(&entry).unwrap(), line);
        assert_eq!(entry.line(), r#"2026-01-02T03:04:05Z a abcd1 x.test fill textbox "Q" succeeded ok"#);
    }
}
