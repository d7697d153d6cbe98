//! A PDF's text, from a process of its own: no file can then hang the host, crash it, or take its memory.

use std::{
    alloc::System,
    fs::File,
    io::{self, Read, Write},
    ops::ControlFlow,
    process::Stdio,
};

use bridge_protocol::{Code, Error, Result, limits};
use serde::{Deserialize, Serialize};
use tokio::{
    io::{AsyncBufReadExt, BufReader, Lines},
    process::{Child, ChildStdout, Command},
};
use unpdf::{
    ErrorKind, PageSelection, PageStreamOptions, ParseEvent, PdfParser,
    model::FormField,
    parser::raw::{PdfDict, PdfObject, RawDocument, tokenizer::dict_get},
};

/// Only the parsing process sets a limit. Unlike the system's own limits, this holds on every platform.
#[global_allocator]
static ALLOCATOR: cap::Cap<System> = cap::Cap::new(System, usize::MAX);

/// One line of the parsing process's output.
#[derive(Serialize, Deserialize)]
pub enum Report {
    /// `form` has the fields that are filled in.
    Opened {
        pages: u32,
        form: String,
    },
    /// `is_whole` is false if some of its text could not be decoded.
    Page {
        number: u32,
        text: String,
        is_whole: bool,
    },
    Encrypted,
    Broken,
    Done,
}

/// Whether the form has a password field. The library's own list of fields lacks their flags.
fn has_password_field(bytes: &[u8]) -> Option<bool> {
    const PASSWORD: i64 = 1 << 13;
    const MOST_FIELDS: usize = 100_000;
    let file = RawDocument::load(bytes).ok()?;
    let get = |dict: &'_ PdfDict, key: &str| dict_get(dict, key.as_bytes()).map(|value| file.resolve(value).clone());
    let listed = |list: Option<PdfObject>| list.as_ref().and_then(PdfObject::as_array).unwrap_or_default().to_vec();
    let mut open = listed(get(get(file.catalog().ok()?, "AcroForm")?.as_dict()?, "Fields"));
    for _ in 0..MOST_FIELDS {
        let Some(field) = open.pop() else { return Some(false) };
        let Some(field) = file.resolve(&field).as_dict() else { continue };
        if get(field, "Ff").and_then(|flags| flags.as_i64()).is_some_and(|flags| flags & PASSWORD != 0) {
            return Some(true);
        }
        open.extend(listed(get(field, "Kids")));
    }
    None
}

fn form_of(fields: &[FormField], bytes: &[u8]) -> String {
    let filled = fields.iter().filter(|field| field.value.is_some());
    match filled.map(|field| format!("{}: {}\n", field.name, field.display_value())).collect::<String>() {
        form if form.is_empty() || has_password_field(bytes) == Some(false) => form,
        _ => "(the form has a password field, so its values are left out)\n".into(),
    }
}

fn report_of(event: ParseEvent, bytes: &[u8]) -> Option<Report> {
    Some(match event {
        ParseEvent::DocumentStart { page_count, form_fields, .. } => {
            Report::Opened { pages: page_count, form: form_of(&form_fields, bytes) }
        }
        ParseEvent::PageParsed(page) => {
            let is_whole =
                page.suppressed_text_runs == 0 && page.undecodable_content_streams == 0 && !page.ocr_text_suppressed;
            Report::Page { number: page.number, text: page.plain_text(), is_whole }
        }
        ParseEvent::PageFailed { page, .. } => Report::Page { number: page, text: String::new(), is_whole: false },
        ParseEvent::Progress { .. } | ParseEvent::DocumentEnd { .. } => return None,
    })
}

/// The parsing process. It reads the file from its standard input.
pub fn parse(first: u32) {
    let _ = ALLOCATOR.set_limit(limits::PDF_MEMORY);
    // The host ends it sooner, unless the host has died.
    std::thread::spawn(|| {
        std::thread::sleep(limits::PDF_TIME * 2);
        std::process::exit(1)
    });
    let tell = |report: &Report| writeln!(io::stdout(), "{}", serde_json::json!(report));
    std::panic::set_hook(Box::new(move |_| drop(tell(&Report::Broken))));
    let mut bytes = Vec::new();
    let opened = io::stdin().read_to_end(&mut bytes).map_err(Into::into).and_then(|_| PdfParser::from_bytes(&bytes));
    let options =
        PageStreamOptions { pages: PageSelection::Range(first..=u32::MAX), parallel: false, ..Default::default() };
    let parsed = opened.and_then(|parser| {
        parser.for_each_page(options, |event| match report_of(event, &bytes).as_ref().map(tell) {
            Some(Err(_)) => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        })
    });
    let _ = tell(&match parsed.map_err(|error| error.kind()) {
        Ok(_) => Report::Done,
        Err(ErrorKind::Encrypted | ErrorKind::InvalidPassword) => Report::Encrypted,
        Err(_) => Report::Broken,
    });
}

/// The host's end. Dropping it ends the process.
pub struct Parser {
    _child: Child,
    reports: Lines<BufReader<ChildStdout>>,
}

pub fn unreadable(code: Code, why: &str) -> Error {
    Error::new(code, format!("the PDF {why}"), "take a screenshot of it, or save it")
}

impl Parser {
    pub fn start(file: File, first: u32) -> Result<Self> {
        // After an upgrade Linux gives this program's path as deleted, but can still start it by the link.
        let program = if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() };
        let mut command = Command::new(program.map_err(Error::internal)?);
        command.args(["pdf-text", &first.to_string()]).stdin(file).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.kill_on_drop(true).spawn().map_err(Error::internal)?;
        let output = child.stdout.take().ok_or_else(|| Error::internal("the parser has no output"))?;
        Ok(Self { _child: child, reports: BufReader::new(output).lines() })
    }

    pub async fn next(&mut self) -> Result<Report> {
        let line = self.reports.next_line().await.ok().flatten();
        match line.and_then(|line| serde_json::from_str(&line).ok()) {
            Some(Report::Encrypted) => Err(unreadable(Code::Unreadable, "is encrypted with a password")),
            Some(Report::Broken) => Err(unreadable(Code::Unreadable, "is broken")),
            Some(report) => Ok(report),
            None => Err(unreadable(
                Code::TooLarge,
                &format!("takes more than {} MiB to read", limits::PDF_MEMORY / limits::MIB),
            )),
        }
    }
}
