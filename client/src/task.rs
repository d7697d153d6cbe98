//! From a parsed command to what has to be sent.

use std::{
    io::{self, Read},
    path::PathBuf,
};

use bridge_protocol::{
    Action, Code, Error, Navigate, Observe, Open, Request, Result, Shot, Side, Step, Verdict, limits, text,
};

use crate::args::{Entry, Judging, Narrowing, On, Verb};

#[derive(Debug)]
pub struct Task {
    pub request: Request,
    /// A screenshot to take after the request.
    pub then_shoot: Option<Shot>,
    pub image_file: Option<PathBuf>,
    pub expect_verdict: Option<Verdict>,
}

impl From<Request> for Task {
    fn from(request: Request) -> Self {
        Self { request, then_shoot: None, image_file: None, expect_verdict: None }
    }
}

pub fn read_stdin(limit: usize) -> Result<String> {
    let mut bytes = Vec::new();
    io::stdin()
        .take(2 * limit as u64 + 8)
        .read_to_end(&mut bytes)
        .map_err(|cause| Error::file("read", "standard input".as_ref(), cause))?;
    if bytes.len() > 2 * limit + 4 {
        return Err(Error::too_large("standard input", limit));
    }
    text::decode(&bytes, "standard input")
}

fn judged(request: Request, expect_verdict: Option<Verdict>) -> Task {
    Task { expect_verdict, ..request.into() }
}

fn input(tab: String, step: Step, Narrowing { within, nth, judging }: Narrowing) -> Task {
    judged(
        Request::Input { tab, step: Box::new(Step { within, nth, ..step }), options: judging.options },
        judging.expect_verdict,
    )
}

fn on(action: Action, On { tab, target, narrowing }: On, step: Step) -> Task {
    input(tab, Step { action, target: Some(target), ..step }, narrowing)
}

fn entry(action: Action, Entry { tab, target, text, from_env, narrowing, .. }: Entry, html: bool) -> Result<Task> {
    let text = match (text, from_env) {
        (Some(text), _) => text,
        (_, Some(name)) => std::env::var(&name).map_err(|_| {
            Error::new(Code::BadValue, format!("the variable {} is not set", text::excerpt(&name, 60)), "set it")
        })?,
        (None, None) => {
            let text = read_stdin(limits::TEXT)?;
            text.strip_suffix('\n').unwrap_or(&text).to_owned()
        }
    };
    Ok(on(action, On { tab, target, narrowing }, Step { text: Some(text), html, ..Step::default() }))
}

fn steps(json: &str) -> Result<Vec<Step>> {
    let json = if json == "-" { read_stdin(limits::REQUEST_LINE)? } else { json.to_owned() };
    // A comment cannot be inside a JSON string, which has no line breaks.
    let lines = json
        .trim_start_matches('\u{feff}')
        .lines()
        .map(|line| if line.trim_start().starts_with('#') || line.trim_start().starts_with("//") { "" } else { line });
    serde_json::from_str(&lines.collect::<Vec<_>>().join("\n")).map_err(|cause| {
        let example =
            r#"write an array such as [{"action":"fill","ref":"@e2","text":"tea"},{"action":"click","ref":"@e5"}]"#;
        Error::new(
            Code::Usage,
            format!("the steps are not understood: {}", text::printable(&cause.to_string())),
            example,
        )
    })
}

fn is_jpeg(file: &std::path::Path) -> bool {
    file.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("jpg") || extension.eq_ignore_ascii_case("jpeg"))
}

impl Task {
    pub fn new(command: Verb, json: bool) -> Result<Self> {
        let plain = Step::default();
        Ok(match command {
            Verb::Browsers => Request::Status {}.into(),
            Verb::Tabs => Request::Tabs {}.into(),
            Verb::Open { open, judging } => {
                judged(Request::Open(Open { options: judging.options, ..open }), judging.expect_verdict)
            }
            Verb::Navigate { navigate, judging } => {
                judged(Request::Navigate(Navigate { options: judging.options, ..navigate }), judging.expect_verdict)
            }
            Verb::Activate { tab } => Request::Activate { tab }.into(),
            Verb::Close { tab } => Request::Close { tab }.into(),
            Verb::Release { tab } => Request::Release { tab }.into(),
            Verb::Observe { observe, image, marks, max } => Self {
                then_shoot: image.as_deref().map(|file| Shot { marks, max, jpeg: is_jpeg(file), ..Shot::default() }),
                image_file: image,
                ..Request::Observe(Observe { nodes: json, ..observe }).into()
            },
            Verb::Read(read) => Request::Read(read).into(),
            Verb::Shot { tab, file, shot } => {
                let request = Request::Shot(Shot { tab: Some(tab), jpeg: is_jpeg(&file), ..shot });
                Self { image_file: Some(file), ..request.into() }
            }
            Verb::Click { dbl, right, hold, times, on: target } => {
                on(Action::Click, target, Step { dbl, right, hold, times, ..plain })
            }
            Verb::Hover(target) => on(Action::Hover, target, plain),
            Verb::Check(target) => on(Action::Check, target, plain),
            Verb::Uncheck(target) => on(Action::Uncheck, target, plain),
            Verb::Drag { tab, target, to, before, after, by, narrowing } => {
                let side = before.then_some(Side::Before).or(after.then_some(Side::After));
                on(Action::Drag, On { tab, target, narrowing }, Step { to, side, by, ..plain })
            }
            Verb::Fill(text) => entry(Action::Fill, text, false)?,
            Verb::Type(text) => entry(Action::Type, text, false)?,
            Verb::Paste { html, entry: text } => entry(Action::Paste, text, html)?,
            Verb::Select { tab, target, choices, narrowing } => {
                on(Action::Select, On { tab, target, narrowing }, Step { options: choices, ..plain })
            }
            Verb::Upload { tab, target, files, narrowing } => {
                on(Action::Upload, On { tab, target, narrowing }, Step { files, ..plain })
            }
            Verb::Press { tab, key, target, times, narrowing } => {
                input(tab, Step { action: Action::Press, key: Some(key), target, times, ..plain }, narrowing)
            }
            Verb::Scroll { tab, to, narrowing } => {
                let step = match (to.as_str(), to.strip_suffix("px").and_then(|pixels| pixels.parse().ok())) {
                    ("up" | "down" | "top" | "bottom", _) => Step { to: Some(to), ..plain },
                    (_, Some(pixels)) => Step { scroll_y: Some(pixels), ..plain },
                    _ => Step { target: Some(to), ..plain },
                };
                input(tab, Step { action: Action::Scroll, ..step }, narrowing)
            }
            Verb::Act { tab, steps: json, judging: Judging { options, expect_verdict } } => {
                judged(Request::Act { tab, steps: steps(&json)?, options }, expect_verdict)
            }
            Verb::Console(console) => Request::Console(console).into(),
            Verb::Network(network) => Request::Network(network).into(),
            Verb::Eval(eval) => Request::Eval(eval).into(),
            Verb::Wait(wait) => Request::Wait(wait).into(),
            Verb::Request(ask) => Request::Request(ask).into(),
        })
    }
}
