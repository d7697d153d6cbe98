//! The one definition of every operation. Doc comments here are the schema's text.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Step, limits, params::*};

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "method", content = "params", rename_all = "snake_case", deny_unknown_fields)]
pub enum Request {
    /// The first request on every connection.
    Hello {
        protocol: u32,
        #[serde(default)]
        agent: Option<String>,
        /// Work in the workbench's pages, not in the browser's tabs.
        #[serde(default)]
        embedded: bool,
    },
    /// This browser's name, version, grants and abilities; then those of its workbench.
    Status {},
    /// The granted tabs, and how many others there are.
    Tabs {},
    Open(Open),
    Navigate(Navigate),
    /// Bring a tab to the front.
    Activate {
        tab: String,
    },
    /// Close a tab.
    Close {
        tab: String,
    },
    /// Hand a tab back to the user and other agents.
    Release {
        tab: String,
    },
    Observe(Observe),
    Read(Read),
    Shot(Shot),
    /// One action.
    Input {
        tab: String,
        step: Box<Step>,
        #[serde(default)]
        options: Options,
    },
    /// Up to 20 actions, stopping at the first that does not succeed. `options.state` is required.
    Act {
        tab: String,
        steps: Vec<Step>,
        #[serde(default)]
        options: Options,
    },
    Stage(Stage),
    Wait(Wait),
    Request(Ask),
    /// Remove every grant for a site.
    Revoke {
        site: String,
    },
    /// Stop all agents until the user resumes them in the browser.
    Stop {},
    Configure(Configure),
    History(History),
    Console(Console),
    Network(Network),
    Eval(Eval),
}

impl Request {
    /// Whether the browser may have acted even though no reply came.
    pub fn writes(&self) -> bool {
        matches!(
            self,
            Self::Open(_)
                | Self::Navigate(_)
                | Self::Eval(_)
                | Self::Close { .. }
                | Self::Input { .. }
                | Self::Act { .. }
        )
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Hello { .. } => "hello",
            Self::Status {} => "status",
            Self::Tabs {} => "tabs",
            Self::Open(_) => "open",
            Self::Navigate(_) => "navigate",
            Self::Activate { .. } => "activate",
            Self::Close { .. } => "close",
            Self::Release { .. } => "release",
            Self::Observe(_) => "observe",
            Self::Read(_) => "read",
            Self::Shot(_) => "shot",
            Self::Input { .. } => "input",
            Self::Act { .. } => "act",
            Self::Stage(_) => "stage",
            Self::Wait(_) => "wait",
            Self::Request(_) => "request",
            Self::Revoke { .. } => "revoke",
            Self::Stop {} => "stop",
            Self::Configure(_) => "configure",
            Self::History(_) => "history",
            Self::Console(_) => "console",
            Self::Network(_) => "network",
            Self::Eval(_) => "eval",
        }
    }

    pub fn tab(&self) -> Option<&str> {
        match self {
            Self::Navigate(Navigate { tab, .. })
            | Self::Activate { tab }
            | Self::Close { tab }
            | Self::Release { tab }
            | Self::Input { tab, .. }
            | Self::Act { tab, .. }
            | Self::Console(Console { tab, .. })
            | Self::Network(Network { tab, .. })
            | Self::Eval(Eval { tab, .. })
            | Self::Wait(Wait { tab, .. }) => Some(tab),
            Self::Observe(Observe { tab, .. }) | Self::Read(Read { tab, .. }) | Self::Shot(Shot { tab, .. }) => {
                tab.as_deref()
            }
            _ => None,
        }
    }

    pub fn steps_mut(&mut self) -> &mut [Step] {
        match self {
            Self::Input { step, .. } => std::slice::from_mut(step),
            Self::Act { steps, .. } => steps,
            _ => &mut [],
        }
    }

    pub fn default_timeout(&self) -> Duration {
        match self {
            Self::Wait(Wait { human: true, .. }) | Self::Request(_) => limits::HUMAN_TIMEOUT,
            _ => limits::TIMEOUT,
        }
    }
}
