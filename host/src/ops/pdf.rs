//! `read` of a PDF: the worker fetches it, a process of its own parses it, and the worker masks each page.

use bridge_protocol::{
    Advice, Code, Error, Prose, Read, Reply, Result, limits, prose,
    text::{excerpt, quoted},
};
use tokio::time::{Instant, timeout_at};

use super::{form::Form, job::Job, memory::Tab, report::Draft, save};
use crate::{
    link::calls,
    page::{
        Page,
        paged::{Place, Writer},
        reading::PDF_NOTE,
        refs::Anchor,
        tree::Node,
    },
    pdf::{self, Parser, Report},
};

/// An embedded viewer may be no frame that can be asked what it holds.
pub fn may_be_in(node: &Node) -> bool {
    node.role == "iframe" && matches!(node.details().note.as_deref(), Some(PDF_NOTE | "unreadable"))
}

pub async fn read(job: &Job, tab: &Tab, frame: Option<&Node>, read: &Read, budget: Option<usize>) -> Result<Reply> {
    let bad_place = || Error::new(Code::BadValue, "a PDF has only pages", Advice::option_with("in", "\"page 3\""));
    let start = match read.within.as_deref().map(|raw| Place::parse(raw).ok_or_else(bad_place)) {
        Some(Err(_)) if frame.is_some() => Place::FIRST,
        place => place.unwrap_or(Ok(Place::FIRST))?,
    };
    if frame.is_some_and(|frame| !may_be_in(frame)) {
        return Err(Error::new(Code::WrongTarget, "that is no frame with a PDF", "observe the tab again"));
    }
    let fetch = calls::FetchPdf { tab: tab.id.clone(), frame: frame.map(|frame| frame.key), limit: limits::PDF };
    let fetched = job.call(fetch).await?;
    let mut parser = Parser::start(save::receive(job, tab, &fetched).await?.reopened()?, start.page)?;
    let page = Page { url: fetched.url.clone(), title: fetched.title.clone(), ..Page::default() };
    job.note_shown(tab, &page.url, 0).await?;
    let draft = Draft::new(job, tab, &page, Reply::default(), true, Form::complete(budget));
    let mut writer = Writer::new(start, read.find.as_deref(), draft.budget);
    let mask = |text| job.call(calls::MaskText { tab: tab.id.clone(), file: fetched.file, text });
    let end = Instant::now() + job.time_left().min(limits::PDF_TIME);
    let late = || pdf::unreadable(Code::Timeout, "could not be read in the time allowed");
    let mut pages = 0;
    let failure = loop {
        match timeout_at(end, parser.next()).await.map_err(|_| late()).flatten() {
            Ok(Report::Opened { pages: 0, .. }) => return Err(pdf::unreadable(Code::Unreadable, "is broken")),
            Ok(Report::Opened { pages: count, .. }) if count < start.page => {
                return Err(Error::new(
                    Code::NotFound,
                    format!("the PDF ends with page {count}"),
                    "name an earlier page",
                ));
            }
            Ok(Report::Opened { pages: count, form }) => {
                pages = count;
                writer.open(count, mask(form).await?.text);
            }
            Ok(Report::Page { text, .. }) if text.len() > limits::TEXT => {
                break Some(pdf::unreadable(Code::TooLarge, "has a page with more than 1 MiB of text"));
            }
            Ok(Report::Page { number, text, is_whole }) => {
                if !writer.add(number, &mask(text).await?.text, is_whole) {
                    break None;
                }
                if Instant::now() >= end && number < pages {
                    break Some(late());
                }
            }
            Ok(_) => break None,
            Err(error) if writer.next == start => return Err(error),
            Err(error) => break Some(error),
        }
    };
    let Place { page: next, .. } = writer.next;
    let rest = if next <= pages {
        let number = frame.map(|frame| draft.name(|namer| namer.show(Anchor::Node(frame.key), frame)));
        let lead = number.map(|number| format!("@e{number} ")).unwrap_or_default();
        let why = failure.map(|error| format!(" ({})", error.message)).unwrap_or_default();
        let option = Advice::option_with("in", quoted(&format!("{lead}{}", writer.next)));
        prose![format!("\n\nmore … pages {next} to {pages} are left{why}; go on with "), option]
    } else {
        Prose::default()
    };
    let text = match (writer.has_text, &read.find) {
        (false, _) if next > pages && start == Place::FIRST => {
            format!(
                "(the PDF has no text on its {pages} page{}; it may be a scan, so take a screenshot)",
                if pages == 1 { "" } else { "s" }
            )
        }
        (_, Some(find)) if writer.text.is_empty() => format!("(no match for {})", excerpt(find, 80)),
        _ => writer.text,
    };
    Ok(draft.with_text(prose![text, rest]))
}
