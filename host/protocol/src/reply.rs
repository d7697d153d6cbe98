use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    AdviceSpan, Code, Element, Error, Exchange, Message, PageTool, Permission, Prose, Verdict, prose, wire::is_default,
};

/// The result of any request. A field is present only where it applies.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Reply {
    #[serde(skip_serializing_if = "is_default")]
    pub verdict: Option<Verdict>,
    /// What the verdict rests on.
    #[serde(skip_serializing_if = "is_default")]
    pub evidence: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub tab: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub state: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub url: Option<String>,
    /// The reply as the command line prints it.
    #[serde(skip_serializing_if = "is_default")]
    pub text: String,
    /// The commands and options that `text` recommends.
    #[serde(skip_serializing_if = "is_default")]
    pub advice: Vec<AdviceSpan>,
    #[serde(skip_serializing_if = "is_default")]
    pub nodes: Option<Vec<Line>>,
    /// How many passages of the page were left out because no person could see them.
    #[serde(skip_serializing_if = "is_default")]
    pub unseen: usize,
    /// The steps of an `act` that were tried, in order.
    #[serde(skip_serializing_if = "is_default")]
    pub steps: Vec<StepReport>,
    /// The ids of tabs that the action opened.
    #[serde(skip_serializing_if = "is_default")]
    pub new_tabs: Vec<String>,
    /// Where the browser saved what the action downloaded.
    #[serde(skip_serializing_if = "is_default")]
    pub downloads: Vec<String>,
    /// What this agent's earlier actions in the tab have caused since they were answered.
    #[serde(skip_serializing_if = "is_default")]
    pub later: Vec<String>,
    /// The verdict is `needs_human` because the user is being asked. `wait` with `human` carries the action on.
    #[serde(skip_serializing_if = "is_default")]
    pub awaits_approval: bool,
    /// The site's `Retry-After` header.
    #[serde(skip_serializing_if = "is_default")]
    pub retry_after: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub tabs: Option<Vec<Tab>>,
    #[serde(skip_serializing_if = "is_default")]
    pub ungranted_tabs: Option<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub browsers: Option<Vec<Browser>>,
    #[serde(skip_serializing_if = "is_default")]
    pub image: Option<Image>,
    #[serde(skip_serializing_if = "is_default")]
    pub table: Option<crate::Sheet>,
    #[serde(skip_serializing_if = "is_default")]
    pub file: Option<SavedFile>,
    #[serde(skip_serializing_if = "is_default")]
    pub history: Option<Vec<crate::journal::Entry>>,
    #[serde(skip_serializing_if = "is_default")]
    pub messages: Option<Vec<Message>>,
    #[serde(skip_serializing_if = "is_default")]
    pub requests: Option<Vec<Exchange>>,
    /// From `network`: no earlier request is known. RFC 3339, in UTC.
    #[serde(skip_serializing_if = "is_default")]
    pub recording_since: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub element: Option<Element>,
    #[serde(skip_serializing_if = "is_default")]
    pub tools: Option<Vec<PageTool>>,
    /// From `eval`.
    #[serde(skip_serializing_if = "is_default")]
    pub value: Option<serde_json::Value>,
    /// From `hello`.
    #[serde(skip_serializing_if = "is_default")]
    pub protocol: Option<u32>,
    /// From `hello`: the host's version.
    #[serde(skip_serializing_if = "is_default")]
    pub version: Option<String>,
    /// What cut an action short after input may have gone out.
    #[serde(skip_serializing_if = "is_default")]
    pub error: Option<Error>,
}

impl Reply {
    pub fn saying(text: impl Into<Prose>) -> Self {
        Self::default().append(text)
    }

    /// A verdict's line, with the evidence that it lists.
    pub fn judging(verdict: Verdict, tab: Option<String>, evidence: &[Prose]) -> Self {
        Self {
            verdict: Some(verdict),
            evidence: evidence.iter().map(Prose::to_string).collect(),
            tab,
            ..Self::saying(prose![format!("{verdict}: "), Prose::join(evidence, "; ")])
        }
    }

    pub fn prose(&self) -> Prose {
        Prose { text: self.text.clone(), advice: self.advice.clone() }
    }

    pub fn with_prose(self, Prose { text, advice }: Prose) -> Self {
        Self { text, advice, ..self }
    }

    pub fn append(self, more: impl Into<Prose>) -> Self {
        let Self { text, advice, .. } = self;
        let Prose { text, advice } = Prose { text, advice }.and(more);
        Self { text, advice, ..self }
    }

    /// The answer when something broke after input may have gone out.
    pub fn cut_short(tab: Option<&str>, error: Error) -> Self {
        // A popup closes itself when it is done.
        let whom = if error.code == Code::NoSuchTab { " the tab that opened it" } else { "" };
        let evidence = format!("cut short ({error}); input may have been sent, so observe{whom} before repeating it");
        // Other errors' advice is to try again, which is not safe here.
        let is_final = matches!(error.code, Code::Unsupported | Code::TooLarge);
        let next = if is_final { prose!["; next: ", error.next.clone()] } else { Prose::default() };
        let candidates: String = error.candidates.iter().flat_map(|candidate| ["\n  ", candidate]).collect();
        let reply = Self::judging(Verdict::Uncertain, tab.map(str::to_owned), &[evidence.into()]);
        Self { error: Some(error), ..reply.append(next.and(candidates)) }
    }
}

/// One line of an observation.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Line {
    /// In a diff: `+`, `-` or `~`.
    #[serde(skip_serializing_if = "is_default")]
    pub change: Option<char>,
    pub depth: usize,
    /// An ARIA role, `text`, `clickable`, or `more` for a cut.
    pub role: String,
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    #[serde(rename = "ref", skip_serializing_if = "is_default")]
    pub reference: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub value: Option<String>,
    /// The field holds a value that is masked.
    #[serde(skip_serializing_if = "is_default")]
    pub secret: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub states: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub hint: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub href: Option<String>,
    /// Why the content is not here, as for an ungranted frame.
    #[serde(skip_serializing_if = "is_default")]
    pub note: Option<String>,
    /// How many lines are left out at this point.
    #[serde(skip_serializing_if = "is_default")]
    pub more: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StepReport {
    /// Absent if the step was refused.
    #[serde(default, skip_serializing_if = "is_default")]
    pub verdict: Option<Verdict>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub evidence: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub error: Option<Error>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Tab {
    pub tab: String,
    #[serde(skip_serializing_if = "is_default")]
    pub name: Option<String>,
    pub title: String,
    pub url: String,
    /// The tab that the user has in front.
    pub active: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Browser {
    /// The profile's id, with `/embedded` for its workbench.
    pub profile: String,
    /// `chrome`, `chromium`, `edge`, `firefox`…, or `embedded`.
    pub browser: String,
    /// What the user named this profile.
    #[serde(skip_serializing_if = "is_default")]
    pub name: Option<String>,
    pub version: String,
    pub extension_version: String,
    pub default: bool,
    pub stopped: bool,
    pub enabled: bool,
    pub grants: Vec<Grant>,
    pub denied: Vec<String>,
    pub abilities: Vec<String>,
    /// Why the administrator's policy cannot be applied. Until it can, every site is closed.
    #[serde(skip_serializing_if = "is_default")]
    pub policy_problem: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Grant {
    pub site: String,
    pub permissions: Vec<Permission>,
    /// `hour`, `session`, `always`, `tab` for one shared tab, or `launch` for a grant from `bridge launch --allow`.
    pub span: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Image {
    pub mime: String,
    pub width: u32,
    pub height: u32,
    /// Base64.
    #[serde(default, skip_serializing_if = "is_default")]
    pub data: String,
    /// Where the command line saved it, in place of `data`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub file: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SavedFile {
    #[serde(skip_serializing_if = "is_default")]
    pub mime: String,
    /// Of the whole, in bytes.
    pub size: u64,
    /// From `collect`: a piece, in base64.
    #[serde(skip_serializing_if = "is_default")]
    pub data: String,
    /// Where the command line wrote it.
    #[serde(skip_serializing_if = "is_default")]
    pub path: Option<String>,
}
