//! One connection: its agent, and the files that it has staged for an upload.

use std::{collections::HashMap, sync::Mutex};

use bridge_protocol::{Code, Error, Result, Stage, limits, text::excerpt};

use crate::{action::verbs::FileName, support::lock};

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
}

impl Client {
    pub fn new(agent: String, embedded: bool) -> Self {
        Self { agent, embedded, staged: Mutex::default() }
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
