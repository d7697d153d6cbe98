//! One connection: its agent, its files on their way to or from the browser, and its secrets.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
    sync::Mutex,
};

use bridge_protocol::{Code, Error, Reply, Result, SavedFile, Stage, limits, rpc, site, text::excerpt};
use tokio::sync::mpsc;

use super::spool::Spool;
use crate::{action::verbs::FileName, support::lock};

const MOST_SECRETS: usize = 100;
/// The extension masks no longer one.
const LONGEST_SECRET: usize = 1000;

const MOST_PIECES: usize = 10_000;

/// The files for one upload.
#[derive(Default)]
pub struct Staged {
    pub spool: Option<Spool>,
    pub files: HashMap<String, StagedFile>,
}

#[derive(Default)]
pub struct StagedFile {
    mime: String,
    /// Where they lie in the spool.
    pub pieces: Vec<Range<u64>>,
}

/// One connection.
pub struct Client {
    pub agent: String,
    /// It works in the workbench.
    pub embedded: bool,
    /// The lines on their way to it.
    lines: mpsc::Sender<Vec<u8>>,
    staged: Mutex<Staged>,
    /// What `save` fetched, and the part that is still to be collected.
    saved: Mutex<Option<(Spool, Range<u64>)>>,
    /// Texts, each with a site that may have it.
    secrets: Mutex<HashSet<(String, String)>>,
}

impl Client {
    pub fn new(agent: String, embedded: bool, lines: mpsc::Sender<Vec<u8>>) -> Self {
        Self { agent, embedded, lines, staged: Mutex::default(), saved: Mutex::default(), secrets: Mutex::default() }
    }

    pub fn outside_workbench(&self) -> Self {
        Self::new(self.agent.clone(), false, self.lines.clone())
    }

    /// It is dropped if the client is behind with its reading.
    pub fn tell_progress(&self, text: String) {
        let _ = self.lines.try_send(rpc::encode_progress(text));
    }

    pub fn keep_saved(&self, spool: Spool) {
        let whole = 0..spool.size;
        *lock(&self.saved) = Some((spool, whole));
    }

    pub fn collect(&self) -> Result<Reply> {
        let mut saved = lock(&self.saved);
        let nothing = || Error::new(Code::NotFound, "this connection has no file to collect", "send save first");
        let (spool, rest) = saved.as_mut().ok_or_else(nothing)?;
        let file = SavedFile { data: spool.piece(rest)?, size: spool.size, ..SavedFile::default() };
        Ok(Reply { file: Some(file), ..Reply::default() })
    }

    pub fn add_secret(&self, text: String, site: &str) -> Result<()> {
        let mut secrets = lock(&self.secrets);
        if text.len() > LONGEST_SECRET || secrets.len() >= MOST_SECRETS {
            let limit = format!("the limit is {MOST_SECRETS} secrets of {LONGEST_SECRET} bytes each");
            return Err(Error::new(Code::TooLarge, limit, "use fewer, or shorter ones"));
        }
        // As `Plan` will have it.
        secrets.insert((text.replace("\r\n", "\n"), site::normalize(site)?));
        Ok(())
    }

    /// The sites that may have a text, if it is a secret.
    pub fn sites_of(&self, text: &str) -> Vec<String> {
        lock(&self.secrets).iter().filter(|(secret, _)| secret == text).map(|(_, site)| site.clone()).collect()
    }

    pub fn stage(&self, Stage { name, mime, data }: Stage) -> Result<()> {
        let mut staged = lock(&self.staged);
        let piece = match &mut staged.spool {
            Some(spool) => spool,
            none => none.insert(Spool::new()?),
        }
        .append(&data)?;
        let count: usize = staged.files.values().map(|file| file.pieces.len()).sum();
        if piece.end > limits::UPLOAD as u64 || count > MOST_PIECES || name.len() + mime.len() > 8192 {
            *staged = Staged::default();
            return Err(Error::too_large("the upload", limits::UPLOAD));
        }
        let file = staged.files.entry(name).or_default();
        file.mime = mime;
        file.pieces.push(piece);
        Ok(())
    }

    pub fn staged_file(&self, name: &str) -> Result<FileName> {
        let mime = lock(&self.staged).files.get(name).map(|file| file.mime.clone()).ok_or_else(|| {
            let message = format!("the file {} was not staged", excerpt(name, 80));
            Error::new(Code::BadValue, message, "send its contents with stage first")
        })?;
        Ok(FileName { name: name.rsplit(['/', '\\']).next().unwrap_or(name).into(), mime })
    }

    pub fn take_staged(&self) -> Staged {
        std::mem::take(&mut lock(&self.staged))
    }
}
