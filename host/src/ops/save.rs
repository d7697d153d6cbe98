//! `save`: a file from the browser, kept for the client to collect.

use std::fs::File;

use bridge_protocol::{Code, Error, Reply, Result, Save, SavedFile, limits, text::printable};

use super::{job::Job, locate::Locator, memory::Tab, spool::Spool};
use crate::{
    action::{aftermath::quoted_path, input::TargetArg},
    link::{
        calls::{self, ReadOptions},
        results::{Fetched, ListedDownload},
    },
    page::tables::grouped,
};

/// Takes over a file that the worker has fetched.
pub async fn receive(job: &Job, tab: &Tab, fetched: &Fetched) -> Result<Spool> {
    let mut spool = Spool::new()?;
    while spool.size < fetched.size {
        let piece = job.call(calls::ReadFile { tab: tab.id.clone(), file: fetched.file, offset: spool.size }).await?;
        if spool.append(&piece.data)?.is_empty() {
            return Err(Error::internal("the file ended early"));
        }
    }
    Ok(spool)
}

pub fn keep(job: &Job, tab: &Tab, spool: Spool, mime: &str, source: &str) -> Reply {
    let file = SavedFile { mime: printable(mime), size: spool.size, ..SavedFile::default() };
    let kind = if mime.is_empty() { String::new() } else { format!(" of {}", file.mime) };
    let text = format!("{} bytes{kind} from {source}", grouped(spool.size as usize));
    job.client.keep_saved(spool);
    Reply { tab: Some(tab.id.clone()), file: Some(file), ..Reply::saying(text) }
}

/// The path is the browser's word, never the client's.
fn hand_over(job: &Job, tab: &Tab, download: &ListedDownload) -> Result<Reply> {
    let source = format!("the download {}", quoted_path(&download.shown_path));
    let path = download.path.as_ref().ok_or_else(|| match download.is_whole {
        true => Error::new(
            Code::WrongTarget,
            format!("{source} is a page or an API's answer"),
            "read the page, or save the link itself",
        ),
        false => {
            Error::new(Code::Busy, "the last download has not finished", "try again once a reply says that it has")
        }
    })?;
    let spool = File::open(path).and_then(Spool::of).map_err(|cause| {
        Error::new(Code::Io, format!("{source} cannot be read: {}", cause.kind()), "download it again")
    })?;
    if spool.size > limits::SAVED_FILE as u64 {
        let next = "ask the user to take it from their downloads".into();
        return Err(Error { next, ..Error::too_large(&source, limits::SAVED_FILE) });
    }
    Ok(keep(job, tab, spool, &download.mime, &source))
}

pub async fn save(job: &Job, save: &Save) -> Result<Reply> {
    let tab = job.tab(Some(&save.tab)).await?;
    let downloads = job.call(calls::Downloads { tab: tab.id.clone() }).await?.downloads;
    let is_named = |one: &&ListedDownload| {
        save.target.as_ref().is_some_and(|raw| *raw == one.shown_path || *raw == quoted_path(&one.shown_path))
    };
    if let Some(download) = downloads.iter().rfind(is_named) {
        return hand_over(job, &tab, download);
    }
    let fetch = |source| job.call(calls::FetchFile { tab: tab.id.clone(), source, limit: limits::SAVED_FILE });
    let (fetched, source) = match TargetArg::parse(save.target.as_ref())? {
        Some(target) => {
            let within = TargetArg::parse(save.within.as_ref())?;
            let page = job.look(&tab, ReadOptions::default()).await?;
            let locator = Locator { job, tab: &tab, page: &page };
            let located = locator.find(&target, within.as_ref(), save.nth).await?;
            let fetched = fetch(Some(located.anchor.key())).await;
            (fetched.map_err(|fault| locator.explain(fault, &located.mention))?, located.mention)
        }
        None => match (fetch(None).await, downloads.last()) {
            (Err(fault), Some(download)) if fault.error.code == Code::WrongTarget => {
                return hand_over(job, &tab, download);
            }
            (fetched, _) => (fetched?, format!("tab {}", tab.id)),
        },
    };
    Ok(keep(job, &tab, receive(job, &tab, &fetched).await?, &fetched.mime, &source))
}
