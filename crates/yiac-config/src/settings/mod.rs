//! The one settings type. The doc comments of its parts reach editors and `docs/reference/settings.md`.

mod drift;
mod freeze;
mod gating;
mod pins;

use std::collections::BTreeMap;

pub use drift::{DriftSettings, Ignore, JiraSettings, Tracking};
pub use freeze::Freeze;
pub(crate) use freeze::check_freezes;
pub use gating::{Gating, Level, Volatile, Waiver, has_expired};
pub use pins::{Engine, EngineName, Override, Pin, Pins};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Settings {
    /// Where state lives: `type` (s3, azurerm, gcs or local), `key`, and the backend's own arguments.
    pub backend: BTreeMap<String, Value>,
    /// The platform that this repository pins, and the default runner.
    pub workflow: Workflow,
    /// The program that plans and applies.
    pub engine: Engine,
    #[serde(flatten)]
    pub accounts: crate::Declarations,
    /// Registry and git modules, each used like one of the catalog's.
    pub modules: BTreeMap<String, Pin>,
    /// Root modules and Terragrunt units that keep their own code.
    pub stacks: Vec<Value>,
    /// Each provider's arguments, with `source` and `version` for one that the platform does not pin.
    pub providers: BTreeMap<String, Value>,
    /// Providers whose version differs from the platform's pin.
    pub override_versions: BTreeMap<String, Override>,
    /// Values for `!var` and `!sub`, and for blueprints' inputs. A later layer replaces a variable's whole value.
    pub vars: BTreeMap<String, Value>,
    /// Only in an environment: its stacks that come from blueprints, by name.
    pub r#use: BTreeMap<String, crate::UseSetting>,
    /// Tags that go under each entry's own.
    pub common_tags: BTreeMap<String, String>,
    /// The runner for plans and applies.
    pub runner: Option<String>,
    /// By default, true if a word of the environment's name is prod, prd or production.
    pub production: Option<bool>,
    /// Where the apply job runs; by default `<cloud>-<env>`.
    pub github_environment: Option<String>,
    /// Who approves an apply. Production refuses `none`.
    pub approval: Approval,
    /// Days on which nothing applies. A later layer adds to these, and cannot remove one.
    pub freezes: Vec<Freeze>,
    /// Stacks or environments that apply first.
    pub after: Vec<String>,
    /// Only in a stack: the ID that its state keeps after the folder moved.
    pub id: Option<String>,
    /// An `age` public key, to which a state that cannot be saved is encrypted.
    pub recovery_key: Option<String>,
    /// What a reviewed plan refreshes. `changed` is faster, and sees no drift in the rest of the stack.
    pub refresh: Refresh,
    /// Known drift, and where drift is tracked.
    pub drift: DriftSettings,
    #[serde(flatten)]
    pub gating: Gating,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Workflow {
    /// The owner of the platform's repository.
    pub iac_github_org: Option<String>,
    /// The name of the platform's repository.
    pub iac_shared_repo: Option<String>,
    /// Must agree with `uses:` in the workflow; `yiac pin` changes both.
    pub iac_shared_module_ref: Option<String>,
    /// The default runner. The IAC_RUNNER variable overrides it.
    pub iac_runner: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Refresh {
    #[default]
    All,
    Changed,
}

/// The strictest first.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Approval {
    #[default]
    Reviewers,
    PullRequest,
    None,
}
