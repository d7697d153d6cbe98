//! `shot` as a PDF. The page hides its secrets for printing, and the PDF's text is checked for any that got through.

use std::fs::File;

use bridge_protocol::{Advice, Code, Error, Reply, Result, Shot, limits};

use super::{job::Job, memory::Tab, save};
use crate::{
    link::calls::{self, ReadOptions},
    pdf::{Parser, Report},
};

/// A page can draw more for the printer than it had when its secrets were hidden. Returns the number of pages.
async fn check(job: &Job, tab: &Tab, pdf: File, file: u32) -> Result<u32> {
    let (mut parser, mut count) = (Parser::start(pdf, 1)?, 0);
    loop {
        match parser.next().await? {
            Report::Opened { pages, .. } => count = pages,
            Report::Page { text, number, .. } => {
                let masked = job.call(calls::MaskText { tab: tab.id.clone(), file, text: text.clone() }).await?.text;
                let masks = |text: &str| text.matches("[secret]").count();
                if masks(&masked) > masks(&text) {
                    let message = format!("page {number} of the print has a secret that could not be blanked");
                    return Err(Error::new(Code::Unsupported, message, Advice::Shot { tab: tab.id.clone() }));
                }
            }
            _ => return Ok(count),
        }
    }
}

pub async fn print(job: &Job, shot: &Shot) -> Result<Reply> {
    if shot.within.is_some() || shot.marks || shot.max.is_some() || shot.jpeg {
        return Err(Error::new(Code::Usage, "a PDF is of the whole page, with no marks or size", "save a PNG"));
    }
    let tab = job.tab(shot.tab.as_deref()).await?;
    // A tab that cannot be read is refused before the debugger is attached for it.
    job.read(&tab, ReadOptions::default()).await?;
    let printed = job.call(calls::Print { tab: tab.id.clone(), limit: limits::PDF }).await?;
    let spool = save::receive(job, &tab, &printed).await?;
    let pages = check(job, &tab, spool.reopened()?, printed.file).await?;
    let source = format!("tab {}, printed on {pages} page{}", tab.id, if pages == 1 { "" } else { "s" });
    Ok(save::keep(job, &tab, spool, &printed.mime, &source))
}
