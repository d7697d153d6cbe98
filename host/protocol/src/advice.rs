//! What to try next, as data. A shell is told a command line, and an MCP client a tool and its arguments.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::permission::Permission;

/// A command or option that a text recommends.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Advice {
    Tabs,
    Open {
        #[serde(skip_serializing_if = "Option::is_none")]
        browser: Option<String>,
    },
    Request {
        #[serde(skip_serializing_if = "Option::is_none")]
        site: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        permission: Option<Permission>,
    },
    Observe {
        tab: String,
    },
    Shot {
        tab: String,
    },
    Reload {
        tab: String,
    },
    Activate {
        tab: String,
    },
    Network {
        tab: String,
    },
    Tools {
        tab: String,
    },
    Release {
        tab: String,
    },
    Close,
    Help,
    Doctor,
    /// An option, by its name on the command line.
    Option {
        name: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        value: Option<String>,
    },
    /// Advice that is newer than this client.
    #[serde(other)]
    Unknown,
}

impl Advice {
    pub const OPEN: Self = Self::Open { browser: None };
    pub const REQUEST: Self = Self::Request { site: None, permission: None };

    pub fn option(name: &str) -> Self {
        Self::Option { name: name.into(), value: None }
    }

    pub fn option_with(name: &str, value: impl Into<String>) -> Self {
        Self::Option { name: name.into(), value: Some(value.into()) }
    }

    /// The command line's wording, which is also what the socket's texts hold.
    fn for_shell(&self) -> String {
        let command = match self {
            Self::Tabs => "tabs".into(),
            Self::Open { browser: None } => "open URL".into(),
            Self::Open { browser: Some(browser) } => format!("open URL --browser {browser}"),
            Self::Request { site, permission } => {
                let options = match permission {
                    None => String::new(),
                    Some(usual) if Permission::USUAL.contains(usual) => r#" --reason "…""#.into(),
                    Some(permission) => format!(r#" --permission {permission} --reason "…""#),
                };
                format!("request {}{options}", site.as_deref().unwrap_or("SITE"))
            }
            Self::Observe { tab } => format!("observe {tab}"),
            Self::Shot { tab } => format!("shot {tab} FILE"),
            Self::Reload { tab } => format!("navigate {tab} reload"),
            Self::Activate { tab } => format!("activate {tab}"),
            Self::Network { tab } => format!("network {tab}"),
            Self::Tools { tab } => format!("tools {tab}"),
            Self::Release { tab } => format!("release {tab}"),
            Self::Close => "close TAB".into(),
            Self::Help | Self::Unknown => "--help".into(),
            Self::Doctor => return "bridge doctor".into(),
            Self::Option { name, value: None } => return format!("--{name}"),
            Self::Option { name, value: Some(value) } => return format!("--{name} {value}"),
        };
        format!("bridge-client {command}")
    }
}

/// Where a text words a piece of advice for the command line, in bytes of UTF-8.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AdviceSpan {
    start: usize,
    end: usize,
    #[serde(flatten)]
    advice: Advice,
}

/// A text that may hold advice. It reads as the command line prints it, until a front rewords it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Prose {
    pub(crate) text: String,
    pub(crate) advice: Vec<AdviceSpan>,
}

/// Joins texts and pieces of advice into one `Prose`.
#[macro_export]
macro_rules! prose {
    ($($part:expr),+ $(,)?) => {
        $crate::Prose::default()$(.and($part))+
    };
}

impl Prose {
    pub fn and(mut self, more: impl Into<Self>) -> Self {
        let (Self { text, advice }, offset) = (more.into(), self.text.len());
        self.text += &text;
        self.advice.extend(advice.into_iter().map(|span| AdviceSpan {
            start: span.start.saturating_add(offset),
            end: span.end.saturating_add(offset),
            ..span
        }));
        self
    }

    /// With `more` at a byte that lies outside any advice. Past the end, it is added there.
    #[doc(hidden)]
    pub fn with_inserted(self, at: usize, more: Self) -> Self {
        let Some((head, tail)) = self.text.split_at_checked(at) else { return self.and(more) };
        let (before, after): (Vec<_>, Vec<_>) = self.advice.into_iter().partition(|span| span.start < at);
        let shifted =
            |span: AdviceSpan| AdviceSpan { start: span.start - at, end: span.end.saturating_sub(at), ..span };
        let tail = Self { text: tail.into(), advice: after.into_iter().map(shifted).collect() };
        Self { text: head.into(), advice: before }.and(more).and(tail)
    }

    pub fn join(parts: &[Self], separator: &str) -> Self {
        parts.iter().cloned().reduce(|joined, part| joined.and(separator).and(part)).unwrap_or_default()
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The text with its advice in another front's words. Advice for which `word` has none stays as it is.
    pub fn reworded(&self, word: impl Fn(&Advice) -> Option<String>) -> String {
        let mut text = self.text.clone();
        for AdviceSpan { start, end, advice } in self.advice.iter().rev() {
            if let Some(words) = word(advice).filter(|_| text.get(*start..*end).is_some()) {
                text.replace_range(*start..*end, &words);
            }
        }
        text
    }
}

impl fmt::Display for Prose {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(f)
    }
}

impl From<String> for Prose {
    fn from(text: String) -> Self {
        Self { text, advice: Vec::new() }
    }
}

impl From<&str> for Prose {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Advice> for Prose {
    fn from(advice: Advice) -> Self {
        let text = advice.for_shell();
        Self { advice: vec![AdviceSpan { start: 0, end: text.len(), advice }], text }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_advice_is_reworded() {
        let reasons =
            [prose!["clicked \"é --trusted\""], prose!["try ", Advice::option("trusted"), " or ", Advice::Tabs]];
        let prose = prose!["uncertain: ", Prose::join(&reasons, "; ")];
        assert_eq!(prose.as_str(), "uncertain: clicked \"é --trusted\"; try --trusted or bridge-client tabs");
        assert_eq!(prose.reworded(|_| Some("?".into())), "uncertain: clicked \"é --trusted\"; try ? or ?");
    }

    #[test]
    fn a_newer_or_misplaced_span_does_no_harm() {
        let advice = serde_json::from_str(r#"[{"start":1,"end":99,"kind":"later","more":1}]"#).unwrap();
        assert_eq!(Prose { text: "é".into(), advice }.reworded(|_| Some("?".into())), "é");
    }
}
