//! From a parsed command to what has to be sent.

use std::{
    io::{IsTerminal, stderr},
    path::{Path, PathBuf},
};

use bridge_protocol::{
    Code, Error, Navigate, Observe, Open, Request, Result, Save, Shot, Step, Table, limits, numbered_steps, text,
};

use crate::{
    args::Operation, destination::Destination, expectation::Expectation, files::read_stdin, shells, verbs::Judging,
};

#[derive(Debug)]
pub struct Task {
    pub request: Request,
    /// What the connection must be told first.
    pub preamble: Vec<Request>,
    /// A screenshot to take after the request.
    pub then_shoot: Option<Shot>,
    pub image_file: Option<PathBuf>,
    /// Where a table or a saved file goes.
    pub destination: Option<Destination>,
    pub expectation: Expectation,
}

impl From<Request> for Task {
    fn from(request: Request) -> Self {
        Self {
            request,
            preamble: Vec::new(),
            then_shoot: None,
            image_file: None,
            destination: None,
            expectation: Expectation::default(),
        }
    }
}

fn judged(request: Request, expectation: Expectation) -> Task {
    Task { expectation, ..request.into() }
}

fn steps(json: &str) -> Result<Vec<Step>> {
    let json = if json == "-" { read_stdin(limits::REQUEST_LINE)? } else { json.to_owned() };
    // A comment cannot be inside a JSON string, which has no line breaks.
    let lines = json
        .trim_start_matches('\u{feff}')
        .lines()
        .map(|line| if line.trim_start().starts_with('#') || line.trim_start().starts_with("//") { "" } else { line });
    let parsed = serde_json::from_str::<serde_json::Value>(&lines.collect::<Vec<_>>().join("\n"));
    shells::reject_unquoted(&json)?;
    parsed.and_then(numbered_steps).map_err(|cause| {
        let example =
            r#"write an array such as [{"action":"fill","ref":"e2","text":"tea"},{"action":"click","ref":"e5"}]"#;
        Error::new(
            Code::Usage,
            format!("the steps are not understood: {}", text::printable(&cause.to_string())),
            example,
        )
    })
}

/// In the format that a file's ending names. A name without one, such as a device's, gets a PNG.
pub fn shot_for(file: &Path, shot: Shot) -> Result<Shot> {
    match file.extension().map(|ending| ending.to_string_lossy().to_lowercase()).as_deref() {
        None | Some("png") => Ok(shot),
        Some("jpg" | "jpeg") => Ok(Shot { jpeg: true, ..shot }),
        Some("pdf") => Ok(Shot { pdf: true, ..shot }),
        Some(other) => {
            let message = format!("no picture is written as {}", text::excerpt(&format!(".{other}"), 20));
            Err(Error::new(Code::BadValue, message, "end the name with .png, .jpg or .pdf"))
        }
    }
}

impl Task {
    pub fn new(command: Operation, json: bool) -> Result<Self> {
        Ok(match command {
            Operation::Browsers => Request::Status {}.into(),
            Operation::Tabs => Request::Tabs {}.into(),
            Operation::Open { open, judging } => {
                judged(Request::Open(Open { options: judging.options, ..open }), judging.expectation)
            }
            Operation::Navigate { navigate, judging } => {
                judged(Request::Navigate(Navigate { options: judging.options, ..navigate }), judging.expectation)
            }
            Operation::Activate { tab } => Request::Activate { tab }.into(),
            Operation::Close(close) => Request::Close(close).into(),
            Operation::Release { tab } => Request::Release { tab }.into(),
            Operation::Observe { observe, image, marks, max } => {
                let shot = image.as_deref().map(|file| shot_for(file, Shot { marks, max, ..Shot::default() }));
                let then_shoot = shot.transpose()?;
                if then_shoot.as_ref().is_some_and(|shot| shot.pdf) {
                    return Err(Error::new(Code::BadValue, "an image is .png or .jpg", "print the page with shot"));
                }
                Self { then_shoot, image_file: image, ..Request::Observe(Observe { nodes: json, ..observe }).into() }
            }
            Operation::Read(read) => Request::Read(read).into(),
            Operation::Table { table, out } => {
                let table = Table { data: json || out.is_some(), progress: stderr().is_terminal(), ..table };
                Self {
                    destination: out.map(|path| Destination { path, overwrites: true }),
                    ..Request::Table(table).into()
                }
            }
            Operation::Save { tab, file, save, force } => Self {
                destination: Some(Destination { path: file, overwrites: force }),
                ..Request::Save(Save { tab, ..save }).into()
            },
            Operation::Shot { tab, file, shot } => match shot_for(&file, Shot { tab: Some(tab), ..shot })? {
                shot if shot.pdf => Self {
                    destination: Some(Destination { path: file, overwrites: true }),
                    ..Request::Shot(shot).into()
                },
                shot => Self { image_file: Some(file), ..Request::Shot(shot).into() },
            },
            Operation::Input(command) => {
                let (tab, step, Judging { options, expectation }) = command.into_step()?;
                judged(Request::Input { tab, step: Box::new(step), options }, expectation)
            }
            Operation::Act { tab, steps: json, judging: Judging { options, expectation } } => {
                judged(Request::Act { tab, steps: steps(&json)?, options }, expectation)
            }
            Operation::Console(console) => Request::Console(console).into(),
            Operation::Network(network) => Request::Network(network).into(),
            Operation::Eval(eval) => Request::Eval(eval).into(),
            Operation::Emulate(emulate) => Request::Emulate(emulate).into(),
            Operation::Mock(mock) => Request::Mock(mock).into(),
            Operation::Styles(styles) => Request::Styles(styles).into(),
            Operation::Pick(pick) => Request::Pick(pick).into(),
            Operation::Tools(tools) => Request::Tools(tools).into(),
            Operation::Wait(wait) => Request::Wait(wait).into(),
            Operation::Request(ask) => Request::Request(ask).into(),
        })
    }
}
