//! The one definition of every operation. Doc comments here are the schema's text.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantNames};

use crate::{Permission, Step, inspection::*, limits, params::*};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema, IntoStaticStr, VariantNames)]
#[strum(serialize_all = "snake_case")]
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
    /// The id of the tab that a name or a host means in this browser.
    Resolve {
        tab: String,
    },
    /// When this agent's last connection that has sent this closes, its tabs are released.
    Lifeline {},
    Open(Open),
    Navigate(Navigate),
    /// Bring a tab to the front.
    Activate {
        tab: String,
    },
    Close(Close),
    /// Hand a tab back to the user and other agents.
    Release {
        tab: String,
    },
    Observe(Observe),
    Read(Read),
    Table(Table),
    Shot(Shot),
    Save(Save),
    /// The next piece of the file that `save` fetched. After the last, `file.data` is empty.
    Collect {},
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
        #[serde(deserialize_with = "crate::step::numbered_steps")]
        #[schemars(with = "Vec<Step>")]
        steps: Vec<Step>,
        #[serde(default)]
        options: Options,
    },
    Stage(Stage),
    /// From now on this connection enters this text only into documents of this site, and has it masked there.
    Secret {
        text: String,
        site: String,
    },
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
    Emulate(Emulate),
    Mock(Mock),
    Styles(Styles),
    Pick(Pick),
    Tools(Tools),
}

impl Request {
    /// Whether the browser may have acted even though no reply came.
    pub fn writes(&self) -> bool {
        match self {
            Self::Open(_)
            | Self::Navigate(_)
            | Self::Eval(_)
            | Self::Emulate(_)
            | Self::Mock(_)
            | Self::Close(_)
            | Self::Input { .. }
            | Self::Act { .. } => true,
            Self::Table(table) => table.moves(),
            Self::Hello { .. }
            | Self::Status {}
            | Self::Tabs {}
            | Self::Resolve { .. }
            | Self::Lifeline {}
            | Self::Styles(_)
            | Self::Pick(_)
            | Self::Tools(_)
            | Self::Activate { .. }
            | Self::Release { .. }
            | Self::Observe(_)
            | Self::Read(_)
            | Self::Shot(_)
            | Self::Save(_)
            | Self::Collect {}
            | Self::Stage(_)
            | Self::Secret { .. }
            | Self::Wait(_)
            | Self::Request(_)
            | Self::Revoke { .. }
            | Self::Stop {}
            | Self::Configure(_)
            | Self::History(_)
            | Self::Console(_)
            | Self::Network(_) => false,
        }
    }

    /// Whether it asks for a hidden tab to be woken.
    pub fn wakes(&self) -> bool {
        match self {
            Self::Open(Open { options, .. })
            | Self::Navigate(Navigate { options, .. })
            | Self::Input { options, .. }
            | Self::Act { options, .. } => options.wake || options.trusted,
            Self::Observe(Observe { wake, .. })
            | Self::Read(Read { wake, .. })
            | Self::Table(Table { wake, .. })
            | Self::Wait(Wait { wake, .. }) => *wake,
            _ => false,
        }
    }

    /// Whether it is of no use without the debugger. A read that asks to wake a tab does without.
    pub fn needs_debugger(&self) -> bool {
        match self {
            Self::Console(_) | Self::Network(_) | Self::Eval(_) | Self::Emulate(_) | Self::Mock(_) => true,
            Self::Shot(shot) => shot.pdf,
            Self::Navigate(_) | Self::Input { .. } | Self::Act { .. } => self.wakes(),
            Self::Request(ask) => ask.permissions.contains(&Permission::Script),
            _ => false,
        }
    }

    pub fn name(&self) -> &'static str {
        self.into()
    }

    pub fn tab(&self) -> Option<&str> {
        match self {
            Self::Navigate(Navigate { tab, .. })
            | Self::Activate { tab }
            | Self::Close(Close { tab, .. })
            | Self::Release { tab }
            | Self::Input { tab, .. }
            | Self::Act { tab, .. }
            | Self::Console(Console { tab, .. })
            | Self::Network(Network { tab, .. })
            | Self::Eval(Eval { tab, .. })
            | Self::Emulate(Emulate { tab, .. })
            | Self::Mock(Mock { tab, .. })
            | Self::Styles(Styles { tab, .. })
            | Self::Pick(Pick { tab, .. })
            | Self::Tools(Tools { tab, .. })
            | Self::Resolve { tab }
            | Self::Table(Table { tab, .. })
            | Self::Save(Save { tab, .. })
            | Self::Wait(Wait { tab, .. }) => Some(tab),
            Self::Observe(Observe { tab, .. }) | Self::Read(Read { tab, .. }) | Self::Shot(Shot { tab, .. }) => {
                tab.as_deref()
            }
            Self::Hello { .. }
            | Self::Status {}
            | Self::Tabs {}
            | Self::Lifeline {}
            | Self::Open(_)
            | Self::Stage(_)
            | Self::Collect {}
            | Self::Secret { .. }
            | Self::Request(_)
            | Self::Revoke { .. }
            | Self::Stop {}
            | Self::Configure(_)
            | Self::History(_) => None,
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
            // It outlasts a prompt for approval, so that it can tell that nobody answered.
            Self::Wait(Wait { human: true, .. }) => limits::HUMAN_TIMEOUT + Duration::from_secs(5),
            Self::Request(_) | Self::Pick(_) => limits::HUMAN_TIMEOUT,
            Self::Table(table) if table.moves() => limits::LONG_TIMEOUT,
            Self::Save(_) | Self::Shot(Shot { pdf: true, .. }) => limits::LONG_TIMEOUT,
            _ => limits::TIMEOUT,
        }
    }
}
