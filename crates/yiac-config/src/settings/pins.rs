//! The exact versions of the engine, providers and modules.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The versions that a platform release pins, from `config/pins.yaml`.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
pub struct Pins {
    pub engines: BTreeMap<String, String>,
    pub providers: BTreeMap<String, Pin>,
    /// The providers that a consumer may pin for itself instead.
    #[serde(default)]
    pub default_providers: BTreeMap<String, Pin>,
    pub tools: BTreeMap<String, String>,
}

#[derive(
    Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(default)]
pub struct Engine {
    /// By default, opentofu.
    pub name: EngineName,
    /// An exact version; by default, the platform's pin.
    pub version: Option<String>,
}

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum EngineName {
    #[default]
    Opentofu,
    Terraform,
}

impl EngineName {
    /// The oldest release of version 1 that is supported.
    pub(crate) fn oldest_minor(self) -> u64 {
        match self {
            Self::Opentofu => 6,
            Self::Terraform => 5,
        }
    }

    pub fn supports(self, major: u64, minor: u64) -> bool {
        (major, minor) >= (1, self.oldest_minor())
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Opentofu => "opentofu",
            Self::Terraform => "terraform",
        }
    }
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Override {
    /// An exact version.
    pub version: String,
    /// Why it differs from the pin.
    pub reason: String,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Pin {
    /// A registry address or a git URL.
    pub source: String,
    /// An exact version; for git, a tag or a whole commit.
    pub version: String,
}

impl Pin {
    /// Whether this module comes from git, where `version` is a tag or a commit.
    pub fn is_git(&self) -> bool {
        ["git::", "git@", "github.com/", "bitbucket.org/"]
            .iter()
            .any(|start| self.source.starts_with(start))
    }

    /// The `source` and `version` of a block that calls this module.
    pub fn module_call(&self) -> (String, Option<&str>) {
        match self.is_git() {
            true => (
                format!(
                    "{}{}ref={}",
                    self.source,
                    if self.source.contains('?') { '&' } else { '?' },
                    self.version
                ),
                None,
            ),
            false => (self.source.clone(), Some(&self.version)),
        }
    }
}
