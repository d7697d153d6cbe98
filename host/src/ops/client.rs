//! One connection: its agent, the files that it has staged for an upload, and its secrets.

use std::{
    collections::{HashMap, HashSet},
    sync::Mutex,
};

use bridge_protocol::{Code, Error, Result, Stage, limits, site, text::excerpt};

use crate::{action::verbs::FileName, support::lock};

const MOST_SECRETS: usize = 100;
/// The extension masks no longer one.
const LONGEST_SECRET: usize = 1000;

/// A file on its way to a page, in base64 pieces.
#[derive(Default)]
pub struct StagedFile {
    pub mime: String,
    pub pieces: Vec<String>,
}

/// One connection.
pub struct Client {
    pub agent: String,
    /// It works in the workbench.
    pub embedded: bool,
    staged: Mutex<HashMap<String, StagedFile>>,
    /// Texts, each with a site that may have it.
    secrets: Mutex<HashSet<(String, String)>>,
}

impl Client {
    pub fn new(agent: String, embedded: bool) -> Self {
        Self { agent, embedded, staged: Mutex::default(), secrets: Mutex::default() }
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
        let bytes = |piece: &String| piece.trim_end_matches('=').len() * 3 / 4;
        if data.len() % 4 != 0
            || !data.trim_end_matches('=').bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(&byte))
        {
            return Err(Error::usage("a staged piece must be whole base64"));
        }
        let mut staged = lock(&self.staged);
        let pieces = staged.values().flat_map(|file| &file.pieces);
        if pieces.clone().map(bytes).sum::<usize>() + bytes(&data) > limits::UPLOAD
            || pieces.count() > 10_000
            || name.len() + mime.len() > 8192
        {
            staged.clear();
            return Err(Error::too_large("the upload", limits::UPLOAD));
        }
        let file = staged.entry(name).or_default();
        file.mime = mime;
        file.pieces.push(data);
        Ok(())
    }

    pub fn staged_file(&self, name: &str) -> Result<FileName> {
        let mime = lock(&self.staged).get(name).map(|file| file.mime.clone()).ok_or_else(|| {
            let message = format!("the file {} was not staged", excerpt(name, 80));
            Error::new(Code::BadValue, message, "send its contents with stage first")
        })?;
        Ok(FileName { name: name.rsplit(['/', '\\']).next().unwrap_or(name).into(), mime })
    }

    pub fn take_staged(&self) -> HashMap<String, StagedFile> {
        std::mem::take(&mut lock(&self.staged))
    }
}
