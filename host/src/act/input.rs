//! From a step as an agent wrote it to a checked input for the page.

use bridge_protocol::{Action, Code, Error, Result, Side, Step, limits, target::Target, text::excerpt};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::keys::{Modifiers, Stroke};

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Debug, Clone, Serialize)]
pub struct FileName {
    pub name: String,
    pub mime: String,
}

/// The `Input` of extension/types.d.ts.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Input {
    pub kind: Action,
    pub id: Option<u32>,
    pub point: Option<Point>,
    pub text: String,
    pub html: bool,
    pub strokes: Vec<Stroke>,
    pub right: bool,
    pub double: bool,
    pub modifiers: Modifiers,
    pub picks: Vec<(usize, String)>,
    pub files: Vec<FileName>,
    pub to: Option<u32>,
    pub side: Option<Side>,
    pub by: Option<[i32; 2]>,
    pub end: Option<Point>,
    pub way: Value,
    pub trusted: bool,
    pub unchanged: Vec<u32>,
    pub since: u64,
}

/// A target, and the words that the agent used for it.
#[derive(Debug, Clone)]
pub struct Aim {
    pub target: Target,
    pub raw: String,
}

impl Aim {
    pub fn parse(raw: Option<&String>) -> Result<Option<Self>> {
        raw.map(|raw| Ok(Self { target: raw.parse()?, raw: raw.clone() })).transpose()
    }
}

#[derive(Debug, Clone, Default)]
pub struct Plan {
    pub step: Step,
    /// `press` without a key has become `click`.
    pub action: Action,
    pub aim: Option<Aim>,
    pub within: Option<Aim>,
    pub nth: Option<usize>,
    pub destination: Option<Aim>,
    pub options: Vec<String>,
    pub files: Vec<String>,
    pub key: Option<String>,
    pub times: u32,
    pub input: Input,
}

impl Plan {
    pub fn check(step: &Step, trusted: bool) -> Result<Self> {
        let action = if step.action == Action::Press && step.key.is_none() { Action::Click } else { step.action };
        refuse_strays(step, action)?;
        let needs = |what: &str| Error::usage(format!("{action} needs {what}"));
        let text = step.text.as_deref().map(|text| text.replace("\r\n", "\n"));
        if text.as_ref().is_some_and(|text| text.len() > limits::TEXT) {
            return Err(Error::too_large("the text", limits::TEXT));
        }
        if step.target.is_none() && !matches!(action, Action::Press | Action::Scroll | Action::Type | Action::Paste) {
            return Err(needs("a target in \"ref\""));
        }
        let mut plan = Self {
            step: Step { action, ..step.clone() },
            action,
            aim: Aim::parse(step.target.as_ref())?,
            within: Aim::parse(step.within.as_ref())?,
            nth: step.nth,
            files: step.files.clone(),
            key: step.key.clone(),
            times: step.times.unwrap_or(1),
            ..Self::default()
        };
        if !(1..=limits::TIMES).contains(&plan.times) {
            return Err(Error::new(
                Code::TooLarge,
                format!("times is from 1 to the limit of {}", limits::TIMES),
                "repeat less",
            ));
        }
        let input = &mut plan.input;
        input.kind = if action == Action::Uncheck { Action::Check } else { action };
        // The debugger has no way to do these that a page could tell from ours.
        input.trusted = trusted && !matches!(action, Action::Select | Action::Upload | Action::Scroll) && !step.html;
        (input.html, input.right, input.double, input.side, input.by) =
            (step.html, step.right, step.dbl, step.side, step.by);
        match action {
            Action::Click => input.modifiers = Modifiers::parse(step.hold.as_deref().unwrap_or_default())?,
            Action::Fill => input.text = text.ok_or_else(|| needs("\"text\""))?,
            Action::Paste | Action::Type => {
                input.text = text.filter(|text| !text.is_empty()).ok_or_else(|| needs("some \"text\""))?;
                if action == Action::Type {
                    input.strokes = input.text.chars().map(Stroke::of_char).collect();
                }
            }
            Action::Press => input.strokes = vec![Stroke::parse(step.key.as_deref().unwrap_or_default())?],
            Action::Select => plan.options = step.options.iter().cloned().chain(text).collect(),
            Action::Drag if step.to.is_some() == step.by.is_some() => {
                return Err(needs("either a destination or a distance"));
            }
            Action::Drag => plan.destination = Aim::parse(step.to.as_ref())?,
            Action::Scroll => {
                input.way = match (step.to.as_deref(), step.scroll_y) {
                    (Some(way @ ("up" | "down" | "top" | "bottom")), None) => json!(way),
                    (None, Some(pixels)) => json!(pixels),
                    (None, None) if step.target.is_some() => Value::Null,
                    _ => return Err(needs("one of: up, down, top, bottom, scrollY, or a target")),
                };
            }
            Action::Upload if step.files.is_empty() => return Err(needs("\"files\"")),
            Action::Hover | Action::Check | Action::Uncheck | Action::Upload => {}
        }
        if action == Action::Select && plan.options.is_empty() {
            return Err(needs("\"options\""));
        }
        Ok(plan)
    }

    pub fn aims(&self) -> impl Iterator<Item = &Aim> {
        [&self.aim, &self.within, &self.destination].into_iter().flatten()
    }

    /// What was done, in the past tense. Entered text is never repeated.
    pub fn describe(&self, target: Option<&str>, destination: Option<&str>) -> String {
        let at = |preposition: &str| target.map(|target| format!(" {preposition}{target}")).unwrap_or_default();
        let deed = match self.action {
            Action::Click if self.input.double => format!("double-clicked{}", at("")),
            Action::Click if self.input.right => format!("right-clicked{}", at("")),
            Action::Click => format!("clicked{}", at("")),
            Action::Hover => format!("hovered{}", at("over ")),
            Action::Drag => {
                format!("dragged{}{}", at(""), destination.map(|to| format!(" to {to}")).unwrap_or_default())
            }
            Action::Scroll if self.input.way.is_null() => format!("scrolled{}", at("to ")),
            Action::Scroll => format!("scrolled{}", at("")),
            Action::Fill => format!("filled{}", at("")),
            Action::Type => format!("typed{}", at("in ")),
            Action::Paste => format!("pasted{}", at("in ")),
            Action::Select => format!(
                "selected {}{}",
                self.options.iter().map(|option| excerpt(option, 80)).collect::<Vec<_>>().join(", "),
                at("in ")
            ),
            Action::Check => format!("checked{}", at("")),
            Action::Uncheck => format!("unchecked{}", at("")),
            Action::Press => format!(
                "pressed {}{}",
                bridge_protocol::text::printable(self.key.as_deref().unwrap_or_default()),
                at("in ")
            ),
            Action::Upload => format!(
                "uploaded {} file{}{}",
                self.files.len(),
                if self.files.len() == 1 { "" } else { "s" },
                at("to ")
            ),
        };
        if self.times > 1 { format!("{deed} {} times", self.times) } else { deed }
    }
}

/// A field that the action would ignore is a mistake worth hearing of.
fn refuse_strays(step: &Step, action: Action) -> Result<()> {
    use Action::*;
    let fields: [(&str, bool, &[Action]); 11] = [
        ("text", step.text.is_some(), &[Fill, Type, Paste, Select]),
        ("html", step.html, &[Paste]),
        ("key", step.key.is_some(), &[Press]),
        ("options", !step.options.is_empty(), &[Select]),
        ("files", !step.files.is_empty(), &[Upload]),
        ("dbl, right or hold", step.dbl || step.right || step.hold.is_some(), &[Click]),
        ("times", step.times.is_some(), &[Click, Press]),
        ("to", step.to.is_some(), &[Drag, Scroll]),
        ("side", step.side.is_some(), &[Drag]),
        ("by", step.by.is_some(), &[Drag]),
        ("scrollY", step.scroll_y.is_some(), &[Scroll]),
    ];
    match fields.iter().find(|(_, is_given, takers)| *is_given && !takers.contains(&action)) {
        Some((field, ..)) => Err(Error::usage(format!("{action} takes no {field}"))),
        None => Ok(()),
    }
}
