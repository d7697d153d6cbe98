use std::fmt;

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Permission {
    Read,
    Act,
    Upload,
    Inspect,
    Script,
    Propose,
    Reveal,
}

impl Permission {
    pub const USUAL: [Self; 2] = [Self::Read, Self::Act];

    pub fn list(permissions: &[Self]) -> String {
        permissions.iter().map(Self::to_string).collect::<Vec<_>>().join(",")
    }
}

impl fmt::Display for Permission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
