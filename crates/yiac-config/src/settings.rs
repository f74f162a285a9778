//! The one settings type. Its doc comments reach editors and `docs/reference/settings.md`.

use std::collections::BTreeMap;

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
    /// Stacks or environments that apply first.
    pub after: Vec<String>,
    /// Only in a stack: the ID that its state keeps after the folder moved.
    pub id: Option<String>,
    /// An `age` public key, to which a state that cannot be saved is encrypted.
    pub recovery_key: Option<String>,
    /// Known drift, and where drift is tracked.
    pub drift: DriftSettings,
    #[serde(flatten)]
    pub gating: Gating,
}

/// The settings that decide how a plan is judged.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Gating {
    /// The level of each gate or policy.
    pub gates: BTreeMap<String, Level>,
    /// Run the Rego policies; on by default.
    pub opa_enabled: bool,
    /// Scan the plan with Trivy.
    pub trivy_enabled: bool,
    /// Lint this repository's modules with TFLint.
    pub tflint_enabled: bool,
    /// Estimate the cost with Infracost.
    pub infracost_enabled: bool,
    /// Scan the plan with Wiz.
    pub wiz_enabled: bool,
    /// Data for policies, such as `allowed_regions` and `required_tags`.
    pub policy: BTreeMap<String, Value>,
    /// Findings that may pass, until a date.
    pub waivers: Vec<Waiver>,
    /// Attributes whose value differs in every plan, which an approval then does not cover.
    pub volatile: Vec<Volatile>,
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

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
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

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Override {
    /// An exact version.
    pub version: String,
    /// Why it differs from the pin.
    pub reason: String,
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

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Advisory,
    SoftMandatory,
    Mandatory,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Waiver {
    /// The policy that the finding names.
    pub policy: String,
    /// The entry or address that it covers.
    pub resource: String,
    /// Why the finding may pass.
    pub reason: String,
    /// Who answers for it.
    pub owner: String,
    /// A date, as YYYY-MM-DD.
    pub expires: String,
}

/// Exact paths that are left out of a plan's digest.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Volatile {
    /// The entry or address that has the attributes.
    pub resource: String,
    /// Exact paths, as a plan shows them.
    pub attributes: Vec<String>,
    /// Why their values cannot stay the same.
    pub reason: String,
    /// Who answers for it.
    pub owner: String,
    /// A date, as YYYY-MM-DD.
    pub expires: String,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DriftSettings {
    /// Known drift, which is not reported until it expires.
    pub ignore: Vec<Ignore>,
    #[serde(flatten)]
    pub tracking: Tracking,
}

/// Known drift.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Ignore {
    /// The entry or address that drifts.
    pub resource: String,
    /// With none, any drift in the resource.
    #[serde(default)]
    pub attributes: Vec<String>,
    /// Why it may drift.
    pub reason: String,
    /// A date, as YYYY-MM-DD.
    pub expires: String,
}

/// Where drift is tracked.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Tracking {
    /// Track drift in a GitHub issue; on by default.
    pub github_issue: bool,
    /// Track drift in a Jira project.
    pub jira: JiraSettings,
}

/// For settings that do not load, so that the failed scan still opens an issue.
impl Default for Tracking {
    fn default() -> Self {
        Self {
            github_issue: true,
            jira: JiraSettings::default(),
        }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct JiraSettings {
    /// The project's key.
    pub project: Option<String>,
    /// The ticket's type; by default, Task.
    pub issue_type: String,
    /// The ticket's priority; by default, Medium.
    pub priority: String,
    /// The priority of urgent drift; by default, High.
    pub urgent_priority: String,
}

/// The versions that a platform release pins, from `config/pins.yaml`.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
pub struct Pins {
    pub engines: BTreeMap<String, String>,
    pub providers: BTreeMap<String, Pin>,
    pub tools: BTreeMap<String, String>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Pin {
    /// A registry address or a git URL.
    pub source: String,
    /// An exact version; for git, a tag or a whole commit.
    pub version: String,
}

impl Gating {
    pub const SCANNERS: [&str; 4] = ["trivy", "tflint", "infracost", "wiz"];

    /// Those that are switched on.
    pub fn scanners(&self) -> impl Iterator<Item = &'static str> {
        let switches = [
            self.trivy_enabled,
            self.tflint_enabled,
            self.infracost_enabled,
            self.wiz_enabled,
        ];
        Self::SCANNERS
            .into_iter()
            .zip(switches)
            .filter_map(|(name, is_on)| is_on.then_some(name))
    }
}

impl Waiver {
    pub fn terms(&self) -> String {
        terms(&self.reason, &self.owner, &self.expires)
    }
}

impl Volatile {
    pub fn subject(&self) -> String {
        format!("`{}` of `{}`", self.attributes.join("`, `"), self.resource)
    }

    pub fn terms(&self) -> String {
        terms(&self.reason, &self.owner, &self.expires)
    }
}

fn terms(reason: &str, owner: &str, expires: &str) -> String {
    format!("{reason} (owner {owner}, until {expires})")
}

impl EngineName {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Opentofu => "opentofu",
            Self::Terraform => "terraform",
        }
    }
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

/// Whether a git ref is a whole commit.
pub fn is_commit(reference: &str) -> bool {
    reference.len() == 40 && reference.bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// A waiver or an ignore rule holds through the day that it `expires`.
pub fn has_expired(expires: &str, today: jiff::civil::Date) -> bool {
    !expires
        .parse()
        .is_ok_and(|last: jiff::civil::Date| today <= last)
}
