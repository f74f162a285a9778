//! The keys of an entry under `stacks`. Their doc comments reach editors.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Diagnostic, Engine, Span};

/// The workspace that the engine uses unless it is told otherwise.
pub const DEFAULT_WORKSPACE: &str = "default";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Runner {
    #[default]
    Terraform,
    Terragrunt,
}

/// An entry's own keys, but for `workspaces`. The rest are settings.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Declared {
    /// A folder or a glob of folders.
    pub path: String,
    /// Globs of folders that `path` passes over, with all below them.
    #[serde(default, skip_serializing)]
    pub except: Vec<String>,
    /// The stack's ID; by default, its path.
    pub id: Option<String>,
    /// The environment that it belongs to.
    pub environment: String,
    /// What runs it; by default, terraform.
    #[serde(default)]
    pub kind: Runner,
    /// The engine's workspace.
    pub workspace: Option<String>,
    /// This stack's own engine; by default, the repository's.
    pub engine: Option<Engine>,
    /// Relative to the folder.
    #[serde(default)]
    pub var_files: Vec<String>,
    /// What `init -backend-config` is given.
    #[serde(default)]
    pub backend_config: BTreeMap<String, String>,
    /// Environment variables that are not secret, with their values.
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    /// Secret environment variables that it needs.
    #[serde(default)]
    pub secrets: Vec<String>,
    /// Globs of the files that it depends on, where its code does not tell.
    pub reads: Option<Vec<String>>,
    /// Commands that run in its folder.
    #[serde(default)]
    pub hooks: Hooks,
}

/// Each command is a program and its arguments.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Hooks {
    /// Commands that run before each plan.
    pub before_plan: Vec<Vec<String>>,
    /// Commands that run after an apply has succeeded.
    pub after_apply: Vec<Vec<String>>,
}

/// Whether a value is one that `init` left to be filled in, such as `<state-key>`.
pub fn is_blank(value: &str) -> bool {
    let word = value.strip_prefix('<').and_then(|it| it.strip_suffix('>'));
    word.is_some_and(|it| it.chars().all(|c| c.is_ascii_lowercase() || c == '-'))
}

impl Declared {
    /// Whether `env` or `secrets` names a variable.
    pub fn is_given(&self, variable: &str) -> bool {
        self.env.contains_key(variable) || self.secrets.iter().any(|it| it == variable)
    }

    /// An error for each key that has a value still to be filled in.
    pub fn blanks(&self, span: &Span) -> Vec<Diagnostic> {
        let keys = [
            (
                "backend_config",
                Vec::from_iter(self.backend_config.values()),
                "write what you pass to `init -backend-config`",
            ),
            (
                "env",
                Vec::from_iter(self.env.values()),
                "write the value that you use by hand",
            ),
            (
                "workspace",
                Vec::from_iter(&self.workspace),
                "write the workspace that you use by hand, or list several under `workspaces`",
            ),
        ];
        let unfilled = keys
            .into_iter()
            .filter(|(_, values, _)| values.iter().any(|it| is_blank(it)));
        let refuse = |(key, _, help)| {
            Diagnostic::new(span, format!("this `{key}` still has a placeholder"), help)
        };
        unfilled.map(refuse).collect()
    }

    /// Its workspace, unless that is the default one.
    pub fn other_workspace(&self) -> Option<&str> {
        self.workspace
            .as_deref()
            .filter(|name| *name != DEFAULT_WORKSPACE)
    }
}

impl Hooks {
    pub fn commands(&self) -> impl Iterator<Item = &Vec<String>> {
        self.before_plan.iter().chain(&self.after_apply)
    }
}
