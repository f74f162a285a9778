//! The `drift` setting.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DriftSettings {
    /// Known drift, which is not reported until it expires.
    pub ignore: Vec<Ignore>,
    #[serde(flatten)]
    pub tracking: Tracking,
}

/// Known drift.
#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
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

impl Ignore {
    pub fn subject(&self) -> String {
        match self.attributes.join("`, `") {
            all if all.is_empty() => format!("`{}`", self.resource),
            some => format!("`{some}` of `{}`", self.resource),
        }
    }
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
