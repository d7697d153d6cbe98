//! The input verbs on the command line: from their arguments to a step, and from a step back to arguments.

use bridge_protocol::{Code, Error, Options, Result, Side, Step, Verb, limits, text};
use clap::{Args, Subcommand};

use crate::{expectation::Expectation, files::read_stdin, shells};

#[derive(Debug, Args)]
#[command(next_help_heading = "Options for actions")]
pub struct Judging {
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    pub expectation: Expectation,
}

#[derive(Debug, Args)]
pub struct Narrowing {
    /// Look for the target inside this one
    #[arg(long = "in", value_name = "TARGET")]
    pub within: Option<String>,
    /// Which match, from 1
    #[arg(long, value_name = "N")]
    pub nth: Option<usize>,
    #[command(flatten)]
    pub judging: Judging,
}

#[derive(Debug, Args)]
pub struct On {
    pub tab: String,
    pub target: String,
    #[command(flatten)]
    pub narrowing: Narrowing,
}

#[derive(Debug, Args)]
pub struct Entry {
    pub tab: String,
    pub target: String,
    #[arg(required_unless_present_any = ["from_env", "stdin"], allow_negative_numbers = true)]
    pub text: Option<String>,
    /// Take the text from this environment variable
    #[arg(long, value_name = "NAME", conflicts_with_all = ["text", "stdin"])]
    pub from_env: Option<String>,
    /// Take the text from standard input, less its last line break
    #[arg(long, conflicts_with = "text")]
    pub stdin: bool,
    #[command(flatten)]
    pub narrowing: Narrowing,
}

#[derive(Debug, Subcommand)]
pub enum InputCommand {
    /// Click an element
    Click {
        /// Double-click
        #[arg(long)]
        dbl: bool,
        /// Use the right button
        #[arg(long)]
        right: bool,
        /// Hold these keys, as Mod+Shift
        #[arg(long, value_name = "KEYS")]
        hold: Option<String>,
        /// Click this often; three times on a text selects its line
        #[arg(long, value_name = "N")]
        times: Option<u32>,
        #[command(flatten)]
        on: On,
    },
    /// Move the pointer over an element
    Hover(On),
    /// Drag an element to another, or by a distance
    Drag {
        tab: String,
        target: String,
        #[arg(required_unless_present = "by", value_name = "DESTINATION")]
        to: Option<String>,
        /// Drop just before the destination
        #[arg(long, conflicts_with_all = ["after", "by"])]
        before: bool,
        /// Drop just after the destination
        #[arg(long, conflicts_with = "by")]
        after: bool,
        /// Drag by this many pixels
        #[arg(long, value_name = "DX,DY", conflicts_with = "to", allow_hyphen_values = true, value_parser = distance)]
        by: Option<[i32; 2]>,
        /// Pass through this point or target, in moves a few pixels apart (repeatable)
        #[arg(long, value_name = "X,Y")]
        via: Vec<String>,
        #[command(flatten)]
        narrowing: Narrowing,
    },
    /// Replace a field's text, and leave the field
    Fill {
        /// Change only this passage, which must stand there once
        #[arg(long, value_name = "OLD", allow_hyphen_values = true)]
        replace: Option<String>,
        #[command(flatten)]
        entry: Entry,
    },
    /// Select some words on the page, or with --in in a field or an editor
    Highlight {
        tab: String,
        #[arg(allow_negative_numbers = true)]
        text: String,
        #[command(flatten)]
        narrowing: Narrowing,
    },
    /// Type text key by key, after what is there
    Type(Entry),
    /// Paste text, without touching the clipboard
    Paste {
        /// The text is HTML
        #[arg(long)]
        html: bool,
        #[command(flatten)]
        entry: Entry,
    },
    /// Choose options in a list, by label or value
    Select {
        tab: String,
        target: String,
        #[arg(required = true, value_name = "OPTION", allow_negative_numbers = true)]
        choices: Vec<String>,
        #[command(flatten)]
        narrowing: Narrowing,
    },
    /// Switch a checkbox, radio button or switch on
    Check(On),
    /// Switch a checkbox or switch off
    Uncheck(On),
    /// Press a key or chord, such as Enter or Mod+a; Mod is Command on a Mac, and Control elsewhere
    Press {
        tab: String,
        key: String,
        /// Default: whatever has the focus
        target: Option<String>,
        /// Press it this often
        #[arg(long, value_name = "N")]
        times: Option<u32>,
        #[command(flatten)]
        narrowing: Narrowing,
    },
    /// Give files to a file input, a picker button or a drop zone
    Upload {
        tab: String,
        target: String,
        #[arg(required = true, value_name = "FILE")]
        files: Vec<String>,
        #[command(flatten)]
        narrowing: Narrowing,
    },
    /// Scroll the page, or with --in a pane, and show what comes into view
    Scroll {
        tab: String,
        /// up, down, top, bottom, a distance such as 300px, or a target
        #[arg(value_name = "WHERE")]
        to: String,
        #[command(flatten)]
        narrowing: Narrowing,
    },
    /// Run a tool that the page offers through WebMCP
    Call {
        tab: String,
        #[arg(value_name = "NAME")]
        tool: String,
        /// Its input, as an object
        #[arg(value_name = "JSON")]
        input: Option<String>,
        /// Which of several frames' tools of that name, from 1
        #[arg(long, value_name = "N")]
        nth: Option<usize>,
        #[command(flatten)]
        judging: Judging,
    },
}

fn distance(text: &str) -> std::result::Result<[i32; 2], String> {
    let parsed = text.split_once(',').and_then(|(dx, dy)| Some([dx.trim().parse().ok()?, dy.trim().parse().ok()?]));
    parsed.ok_or("give two whole numbers, such as 120,-40".into())
}

/// The tab, the step, and how it is to be judged.
type Parsed = (String, Step, Judging);

impl Narrowing {
    fn step(self, tab: String, target: Option<String>, verb: Verb) -> Parsed {
        (tab, Step { verb, target, within: self.within, nth: self.nth }, self.judging)
    }
}

impl On {
    fn step(self, verb: Verb) -> Parsed {
        self.narrowing.step(self.tab, Some(self.target), verb)
    }
}

impl Entry {
    fn step(self, verb: impl FnOnce(String) -> Verb) -> Result<Parsed> {
        let text = match (self.text, self.from_env) {
            (Some(text), _) => text,
            (_, Some(name)) => std::env::var(&name).map_err(|_| {
                Error::new(Code::BadValue, format!("the variable {} is not set", text::excerpt(&name, 60)), "set it")
            })?,
            (None, None) => {
                let text = read_stdin(limits::TEXT)?;
                text.strip_suffix('\n').unwrap_or(&text).to_owned()
            }
        };
        Ok(self.narrowing.step(self.tab, Some(self.target), verb(text)))
    }
}

impl InputCommand {
    pub fn entry(&self) -> Option<&Entry> {
        match self {
            Self::Fill { entry, .. } | Self::Type(entry) | Self::Paste { entry, .. } => Some(entry),
            _ => None,
        }
    }

    pub fn into_step(self) -> Result<Parsed> {
        Ok(match self {
            Self::Click { dbl, right, hold, times, on } => on.step(Verb::Click { dbl, right, hold, times }),
            Self::Hover(on) => on.step(Verb::Hover {}),
            Self::Check(on) => on.step(Verb::Check {}),
            Self::Uncheck(on) => on.step(Verb::Uncheck {}),
            Self::Drag { tab, target, to, before, after, by, via, narrowing } => {
                let side = before.then_some(Side::Before).or(after.then_some(Side::After));
                narrowing.step(tab, Some(target), Verb::Drag { to, side, by, via })
            }
            Self::Fill { replace, entry } => entry.step(|text| Verb::Fill { text, replace })?,
            Self::Highlight { tab, text, narrowing } => narrowing.step(tab, None, Verb::Highlight { text }),
            Self::Type(entry) => entry.step(|text| Verb::Type { text })?,
            Self::Paste { html, entry } => entry.step(|text| Verb::Paste { text, html })?,
            Self::Select { tab, target, choices, narrowing } => {
                narrowing.step(tab, Some(target), Verb::Select { text: None, options: choices })
            }
            Self::Upload { tab, target, files, narrowing } => narrowing.step(tab, Some(target), Verb::Upload { files }),
            Self::Press { tab, key, target, times, narrowing } => {
                narrowing.step(tab, target, Verb::Press { key, times })
            }
            Self::Call { tab, tool, input, nth, judging } => {
                input.as_deref().map(shells::reject_unquoted).transpose()?;
                Narrowing { within: None, nth, judging }.step(tab, None, Verb::Call { tool, input })
            }
            Self::Scroll { tab, to, narrowing } => {
                match (to.as_str(), to.strip_suffix("px").and_then(|pixels| pixels.parse().ok())) {
                    ("up" | "down" | "top" | "bottom", _) => {
                        narrowing.step(tab, None, Verb::Scroll { to: Some(to), scroll_y: None })
                    }
                    (_, scroll_y @ Some(_)) => narrowing.step(tab, None, Verb::Scroll { to: None, scroll_y }),
                    (_, None) => narrowing.step(tab, Some(to), Verb::Scroll { to: None, scroll_y: None }),
                }
            }
        })
    }
}

/// A command line after its tab, not yet quoted.
#[derive(Default)]
pub struct Arguments {
    pub positional: Vec<String>,
    pub flags: Vec<(&'static str, Option<String>)>,
}

impl Arguments {
    pub fn push(&mut self, arguments: impl IntoIterator<Item = String>) -> &mut Self {
        self.positional.extend(arguments);
        self
    }

    pub fn switch(&mut self, name: &'static str, is_set: bool) -> &mut Self {
        self.flags.extend(is_set.then_some((name, None)));
        self
    }

    pub fn value(&mut self, name: &'static str, value: Option<impl ToString>) -> &mut Self {
        self.flags.extend(value.map(|value| (name, Some(value.to_string()))));
        self
    }

    /// Adds what `InputCommand::into_step` would turn into this step.
    pub fn step(&mut self, Step { verb, target, mut within, nth }: Step) -> &mut Self {
        let field = Some(target.clone().unwrap_or("css=:focus".into()));
        match verb {
            Verb::Click { dbl, right, hold, times } => {
                self.push(target).switch("dbl", dbl).switch("right", right).value("hold", hold).value("times", times)
            }
            Verb::Hover {} | Verb::Check {} | Verb::Uncheck {} => self.push(target),
            Verb::Drag { to, side, by, via } => via
                .into_iter()
                .fold(&mut *self, |words, point| words.value("via", Some(point)))
                .push(target)
                .push(to)
                .switch("before", side == Some(Side::Before))
                .switch("after", side == Some(Side::After))
                .value("by", by.map(|[dx, dy]| format!("{dx},{dy}"))),
            Verb::Scroll { to: None, scroll_y: None } => self.push(target),
            Verb::Scroll { to, scroll_y } => {
                // With a distance, the target is the pane to scroll.
                within = target.or(within);
                self.push(to).push(scroll_y.map(|pixels| format!("{pixels}px")))
            }
            Verb::Fill { text, replace } => self.push(field).push([text]).value("replace", replace),
            Verb::Type { text } => self.push(field).push([text]),
            Verb::Highlight { text } => {
                within = target.or(within);
                self.push([text])
            }
            Verb::Paste { text, html } => self.push(field).push([text]).switch("html", html),
            Verb::Select { text, options } => self.push(target).push(text).push(options),
            Verb::Press { key, times } => self.push([key]).push(target).value("times", times),
            Verb::Upload { files } => self.push(target).push(files),
            Verb::Call { tool, input } => self.push([tool]).push(input),
        }
        .value("in", within)
        .value("nth", nth)
    }
}

#[test]
fn every_verb_has_a_command() {
    let schema = schemars::schema_for!(Step).to_value();
    let actions = schema["properties"]["action"]["enum"].as_array().unwrap();
    assert!(actions.len() >= 12);
    assert!(actions.iter().all(|action| InputCommand::has_subcommand(action.as_str().unwrap())), "{actions:?}");
}
