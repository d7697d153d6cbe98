//! What each input verb means to the host: its checks, its input, what it should leave behind, and its words.

use std::fmt;

use bridge_protocol::{
    Action, Code, Error, Permission, Result, Side, Step, Verb, limits,
    text::{excerpt, printable},
};
use schemars::JsonSchema;
use serde::Serialize;
use strum::{EnumDiscriminants, VariantArray};

use super::{
    durations::SPANS,
    input::{Click, DeviceInput, Spot, TargetArg, Unchanged, WatchOptions},
    keys::{Modifiers, Stroke},
    readback::{self, Contents, Expected},
};

/// What a page is to do to a target. extension/page/input/verbs.js has an entry for each.
#[derive(Debug, Clone, Serialize, JsonSchema, EnumDiscriminants)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[strum_discriminants(name(GestureKind), derive(Serialize, JsonSchema, VariantArray), serde(rename_all = "camelCase"))]
pub enum Gesture {
    Click {
        click: Click,
    },
    /// Clicks a checkbox, radio button or switch.
    Toggle,
    Hover,
    /// Through the input's waypoints to its destination, or by a distance.
    Drag {
        side: Option<Side>,
        by: Option<[i32; 2]>,
    },
    /// Without a distance, brings the target into view.
    Scroll {
        distance: Option<ScrollDistance>,
    },
    Fill {
        text: String,
        /// The passage that the text takes the place of, if not all.
        replace: Option<String>,
    },
    Highlight {
        words: String,
    },
    /// Scrolls a pane to a position, and lets it draw its rows.
    Seek {
        top: Option<f64>,
        left: Option<f64>,
    },
    Type {
        text: String,
        strokes: Vec<Stroke>,
    },
    Paste {
        text: String,
        html: bool,
    },
    Press {
        stroke: Stroke,
    },
    Focus,
    /// The options' places in the list that `prepare` described.
    Select {
        picks: Vec<usize>,
    },
    Upload {
        files: Vec<FileName>,
    },
    /// Runs one of the page's tools. `text` is its input: a JSON object, with no needless escapes.
    Call {
        tool: String,
        text: String,
    },
}

#[derive(Debug, Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ScrollDistance {
    Up,
    Down,
    Top,
    Bottom,
    Pixels(i32),
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct FileName {
    pub name: String,
    pub mime: String,
}

/// One input, ready for a document.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Input {
    pub gesture: Gesture,
    pub target: Spot,
    pub destination: Option<Spot>,
    pub waypoints: Vec<Spot>,
    /// With `--trusted`, what is sent in place of the page's synthetic events.
    pub trusted: Option<Vec<DeviceInput>>,
    pub unchanged: Option<Unchanged>,
    /// If there are any, the text is a secret, and only a document of one of these sites may get it.
    pub secret_for: Vec<String>,
}

/// A step that has passed every check that needs no page.
#[derive(Debug, Clone)]
pub struct Plan {
    pub step: Step,
    pub target: Option<TargetArg>,
    pub within: Option<TargetArg>,
    pub destination: Option<TargetArg>,
    pub waypoints: Vec<TargetArg>,
    pub gesture: Gesture,
    pub trusted: bool,
    pub times: u32,
    pub secret_for: Vec<String>,
}

impl GestureKind {
    /// What the gate requires on the page and on the target's document.
    pub fn permissions(self) -> &'static [Permission] {
        match self {
            Self::Upload => &[Permission::Act, Permission::Upload],
            Self::Scroll => &[Permission::Read],
            Self::Click
            | Self::Toggle
            | Self::Hover
            | Self::Drag
            | Self::Fill
            | Self::Highlight
            | Self::Seek
            | Self::Type
            | Self::Paste
            | Self::Press
            | Self::Focus
            | Self::Call
            | Self::Select => &[Permission::Act],
        }
    }
}

impl fmt::Display for GestureKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Gesture {
    pub fn text(&self) -> Option<&str> {
        if let Self::Fill { text, .. } | Self::Type { text, .. } | Self::Paste { text, .. } = self {
            Some(text)
        } else {
            None
        }
    }

    /// The same as real input. `None` where the debugger has no way that a page could tell from ours.
    fn device_input(&self) -> Option<Vec<DeviceInput>> {
        let keys = |strokes| DeviceInput::Keys { strokes };
        Some(match self {
            Self::Click { click } => vec![DeviceInput::Click { click: click.clone() }],
            Self::Toggle => vec![DeviceInput::Click { click: Click::plain() }],
            Self::Hover => vec![DeviceInput::Move],
            Self::Drag { .. } => vec![DeviceInput::Drag],
            Self::Fill { text, .. } if text.is_empty() => {
                vec![keys(vec![Stroke::backspace()]), DeviceInput::LeaveField]
            }
            Self::Fill { text, .. } => vec![DeviceInput::Text { text: text.clone() }, DeviceInput::LeaveField],
            Self::Type { text, .. } => vec![keys(text.chars().map(Stroke::of_char).collect())],
            Self::Paste { text, html: false } => vec![DeviceInput::Text { text: text.clone() }],
            Self::Press { stroke } => vec![keys(vec![stroke.clone()])],
            Self::Paste { html: true, .. }
            | Self::Scroll { .. }
            | Self::Highlight { .. }
            | Self::Seek { .. }
            | Self::Focus
            | Self::Select { .. }
            | Self::Call { .. }
            | Self::Upload { .. } => return None,
        })
    }

    /// Whether the input is whole if the page leaves in the middle of it. A text is cut, unless its Enter sent it.
    pub fn may_end_page(&self) -> bool {
        match self {
            Self::Fill { text, .. } | Self::Paste { text, .. } => text.is_empty(),
            Self::Type { text, .. } => text.ends_with('\n'),
            Self::Focus | Self::Highlight { .. } | Self::Seek { .. } => false,
            Self::Click { .. }
            | Self::Toggle
            | Self::Hover
            | Self::Drag { .. }
            | Self::Scroll { .. }
            | Self::Press { .. }
            | Self::Select { .. }
            | Self::Call { .. }
            | Self::Upload { .. } => true,
        }
    }
}

impl Input {
    /// Synthetic, and with one target.
    pub fn new(gesture: Gesture, target: Spot) -> Self {
        let (waypoints, secret_for) = (Vec::new(), Vec::new());
        Self { gesture, target, destination: None, waypoints, trusted: None, unchanged: None, secret_for }
    }

    /// With a typed text's keys, which are left out until now because they are many times its size.
    pub fn for_sending(&self) -> Self {
        let mut input = self.clone();
        match &mut input {
            Self { trusted: trusted @ Some(_), gesture, .. } => *trusted = gesture.device_input(),
            Self { gesture: Gesture::Type { text, strokes }, .. } => {
                *strokes = text.chars().map(Stroke::of_char).collect()
            }
            _ => {}
        }
        input
    }

    pub fn watch_options(&self, action: u32, accept_dialogs: bool) -> WatchOptions {
        WatchOptions {
            action,
            spans: SPANS,
            accept_dialogs,
            trusted: self.trusted.is_some(),
            intercept_pickers: matches!(self.gesture, Gesture::Upload { .. }),
            moves_are_input: matches!(self.gesture, Gesture::Hover | Gesture::Drag { .. }),
        }
    }
}

fn entered(text: &str) -> Result<String> {
    let text = text.replace("\r\n", "\n");
    if text.len() > limits::TEXT { Err(Error::too_large("the text", limits::TEXT)) } else { Ok(text) }
}

fn tool_input(json: Option<&str>) -> Result<String> {
    let object = serde_json::from_str::<serde_json::Map<_, _>>(&entered(json.unwrap_or("{}"))?).map_err(|cause| {
        let message = format!("a tool's input is one JSON object, and this is not, at column {}", cause.column());
        Error::new(Code::BadValue, message, r#"write it as {"query":"tea"}"#)
    })?;
    Ok(serde_json::Value::from(object).to_string())
}

impl Plan {
    /// `staged` looks up a file that the client has handed over.
    pub fn check(step: &Step, trusted: bool, staged: &dyn Fn(&str) -> Result<FileName>) -> Result<Self> {
        let needs = |what: &str| Error::usage(format!("{} needs {what}", step.action()));
        let (mut destination, mut waypoints, mut times) = (None, Vec::new(), None);
        let gesture = match &step.verb {
            Verb::Click { dbl, right, hold, times: repeats } => {
                times = *repeats;
                let modifiers = Modifiers::parse(hold.as_deref().unwrap_or_default())?;
                Gesture::Click { click: Click { right: *right, count: 1 + u32::from(*dbl), modifiers } }
            }
            Verb::Hover {} => Gesture::Hover,
            Verb::Check {} | Verb::Uncheck {} => Gesture::Toggle,
            Verb::Drag { to, by, .. } if to.is_some() == by.is_some() => {
                return Err(needs("either a destination or a distance"));
            }
            Verb::Drag { via, .. } if via.len() > limits::WAYPOINTS => {
                let message = format!("a drag passes through at most {} points", limits::WAYPOINTS);
                return Err(Error::new(Code::TooLarge, message, "use fewer"));
            }
            Verb::Drag { to, side, by, via } => {
                destination = TargetArg::parse(to.as_ref())?;
                for point in via {
                    waypoints.extend(TargetArg::parse(Some(point))?);
                }
                Gesture::Drag { side: *side, by: *by }
            }
            Verb::Scroll { to, scroll_y } => Gesture::Scroll {
                distance: match (to.as_deref(), *scroll_y) {
                    (Some("up"), None) => Some(ScrollDistance::Up),
                    (Some("down"), None) => Some(ScrollDistance::Down),
                    (Some("top"), None) => Some(ScrollDistance::Top),
                    (Some("bottom"), None) => Some(ScrollDistance::Bottom),
                    (None, Some(pixels)) => Some(ScrollDistance::Pixels(pixels)),
                    (None, None) if step.target.is_some() => None,
                    _ => return Err(needs("one of: up, down, top, bottom, scrollY, or a target")),
                },
            },
            Verb::Fill { replace: Some(old), .. } if old.is_empty() => return Err(needs("some text to replace")),
            Verb::Fill { text, replace } => {
                Gesture::Fill { text: entered(text)?, replace: replace.as_deref().map(entered).transpose()? }
            }
            Verb::Highlight { text } if text.trim().is_empty() => return Err(needs("some \"text\"")),
            Verb::Highlight { text } => Gesture::Highlight { words: entered(text)? },
            Verb::Type { text } | Verb::Paste { text, .. } if text.is_empty() => return Err(needs("some \"text\"")),
            Verb::Type { text } => Gesture::Type { text: entered(text)?, strokes: Vec::new() },
            Verb::Paste { text, html } => Gesture::Paste { text: entered(text)?, html: *html },
            Verb::Press { key, times: repeats } => {
                times = *repeats;
                Gesture::Press { stroke: Stroke::parse(key)? }
            }
            Verb::Select { text: None, options } if options.is_empty() => return Err(needs("\"options\"")),
            Verb::Select { .. } => Gesture::Select { picks: Vec::new() },
            Verb::Call { .. } if step.target.is_some() || step.within.is_some() => {
                return Err(Error::usage("call names a tool, and no target"));
            }
            Verb::Call { tool, input } => Gesture::Call { tool: tool.clone(), text: tool_input(input.as_deref())? },
            Verb::Upload { files } if files.is_empty() => return Err(needs("\"files\"")),
            Verb::Upload { files } => {
                Gesture::Upload { files: files.iter().map(|name| staged(name)).collect::<Result<_>>()? }
            }
        };
        if step.target.is_none()
            && !matches!(
                step.action(),
                Action::Press | Action::Scroll | Action::Type | Action::Paste | Action::Highlight | Action::Call
            )
        {
            return Err(needs("a target in \"ref\""));
        }
        let times = times.unwrap_or(1);
        if !(1..=limits::TIMES).contains(&times) {
            let message = format!("times is from 1 to the limit of {}", limits::TIMES);
            return Err(Error::new(Code::TooLarge, message, "repeat less"));
        }
        let (target, within) = (TargetArg::parse(step.target.as_ref())?, TargetArg::parse(step.within.as_ref())?);
        Ok(Self {
            step: step.clone(),
            target,
            within,
            destination,
            waypoints,
            gesture,
            trusted,
            times,
            secret_for: Vec::new(),
        })
    }

    /// A plain click on this plan's target.
    pub fn as_click(&self) -> Self {
        let verb = Verb::Click { dbl: false, right: false, hold: None, times: None };
        Self {
            step: Step { verb, ..self.step.clone() },
            gesture: Gesture::Click { click: Click::plain() },
            ..self.clone()
        }
    }

    pub fn targets(&self) -> impl Iterator<Item = &TargetArg> {
        [&self.target, &self.within, &self.destination].into_iter().flatten().chain(&self.waypoints)
    }

    /// Three plain clicks on a text or in a field are one triple click. On a button they stay three.
    pub fn as_triple_click(&self, is_on_text: bool) -> Option<Self> {
        let Gesture::Click { click: click @ Click { right: false, count: 1, .. } } = &self.gesture else { return None };
        let gesture = Gesture::Click { click: Click { count: 3, ..click.clone() } };
        (self.times == 3 && is_on_text).then(|| Self { gesture, times: 1, ..self.clone() })
    }

    /// The labels or values that `select` asks for.
    pub fn options(&self) -> Vec<&String> {
        if let Verb::Select { text, options } = &self.step.verb {
            options.iter().chain(text).collect()
        } else {
            Vec::new()
        }
    }

    /// The names under which `upload`'s files were staged.
    pub fn files(&self) -> &[String] {
        if let Verb::Upload { files } = &self.step.verb { files } else { &[] }
    }

    /// The input as `prepare` takes it. `Input::for_sending` completes it.
    pub fn input(&self, target: Spot, destination: Option<Spot>, waypoints: Vec<Spot>) -> Input {
        let trusted = (self.trusted && self.gesture.device_input().is_some()).then(Vec::new);
        let secret_for = self.secret_for.clone();
        Input { destination, waypoints, trusted, secret_for, ..Input::new(self.gesture.clone(), target) }
    }

    /// What the target should hold afterwards, given what it holds `before`. This also picks a list's options.
    pub fn expect(
        &self,
        gesture: &mut Gesture,
        target: &str,
        before: Option<&Contents>,
        plain: Option<String>,
    ) -> Result<Expected> {
        let is_check = self.step.action() == Action::Check;
        Ok(match (gesture, before) {
            (Gesture::Fill { replace: Some(_), .. } | Gesture::Highlight { .. }, _) => Expected::Passage,
            (Gesture::Fill { text, .. }, _) => Expected::Value(text.clone()),
            (Gesture::Type { text, .. } | Gesture::Paste { text, .. }, _) => {
                let to = before.and_then(Contents::text).map(str::to_owned);
                Expected::Addition { text: plain.unwrap_or(text.clone()), to }
            }
            (Gesture::Toggle, Some(Contents::Checkable { checked: Some(true), radio: true })) if !is_check => {
                let message = format!("{target} cannot be unchecked");
                return Err(Error::new(Code::WrongTarget, message, "check another of its group"));
            }
            (Gesture::Toggle, _) => Expected::Checked(is_check),
            (Gesture::Select { picks }, Some(Contents::List { multiple, options })) => {
                if self.options().len() > 1 && !multiple {
                    return Err(Error::new(Code::BadValue, format!("{target} takes one option only"), "name one"));
                }
                *picks = self.options().iter().map(|wanted| readback::pick(options, wanted)).collect::<Result<_>>()?;
                let chosen = options.iter().enumerate().filter(|(at, _)| picks.contains(at));
                let labels = chosen.map(|(_, option)| option.label.as_str()).collect::<Vec<_>>().join(", ");
                Expected::Selected(picks.clone(), labels)
            }
            (Gesture::Select { .. }, _) => return Err(Error::internal("the page described no list")),
            (
                Gesture::Click { .. }
                | Gesture::Hover
                | Gesture::Drag { .. }
                | Gesture::Scroll { .. }
                | Gesture::Press { .. }
                | Gesture::Seek { .. }
                | Gesture::Focus
                | Gesture::Call { .. }
                | Gesture::Upload { .. },
                _,
            ) => Expected::Nothing,
        })
    }

    /// What was done, in the past tense. Entered text is never repeated.
    pub fn describe(&self, target: Option<&str>, destination: Option<&str>) -> String {
        let at = |preposition: &str| target.map(|target| format!(" {preposition}{target}")).unwrap_or_default();
        let done = match &self.step.verb {
            Verb::Click { dbl: true, .. } => format!("double-clicked{}", at("")),
            Verb::Click { right: true, .. } => format!("right-clicked{}", at("")),
            Verb::Click { .. } => format!("clicked{}", at("")),
            Verb::Hover {} => format!("hovered{}", at("over ")),
            Verb::Drag { .. } => {
                format!("dragged{}{}", at(""), destination.map(|to| format!(" to {to}")).unwrap_or_default())
            }
            Verb::Scroll { to: None, scroll_y: None } => format!("scrolled{}", at("to ")),
            Verb::Scroll { .. } => format!("scrolled{}", at("")),
            Verb::Fill { replace: Some(_), .. } => format!("replaced a passage{}", at("in ")),
            Verb::Fill { .. } => format!("filled{}", at("")),
            Verb::Highlight { text } => format!("highlighted {}{}", excerpt(text, 80), at("in ")),
            Verb::Type { .. } => format!("typed{}", at("in ")),
            Verb::Paste { .. } => format!("pasted{}", at("in ")),
            Verb::Select { .. } => {
                let options: Vec<_> = self.options().iter().map(|option| excerpt(option, 80)).collect();
                format!("selected {}{}", options.join(", "), at("in "))
            }
            Verb::Call { tool, .. } => format!("called the tool {}", excerpt(tool, 128)),
            Verb::Check {} => format!("checked{}", at("")),
            Verb::Uncheck {} => format!("unchecked{}", at("")),
            Verb::Press { key, .. } => format!("pressed {}{}", printable(key), at("in ")),
            Verb::Upload { files } => {
                format!("uploaded {} file{}{}", files.len(), if files.len() == 1 { "" } else { "s" }, at("to "))
            }
        };
        if self.times > 1 { format!("{done} {} times", self.times) } else { done }
    }
}
