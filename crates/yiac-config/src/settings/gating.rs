//! The settings that decide how a plan is judged, and the exceptions to them.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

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

impl Gating {
    pub const SCANNERS: [&str; 4] = ["trivy", "tflint", "infracost", "wiz"];

    /// The scanners that are switched on.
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

    /// The setting that switches a gate on, if the gate has one.
    pub(crate) fn switch(&mut self, gate: &str) -> Option<&mut bool> {
        match gate {
            "opa" => Some(&mut self.opa_enabled),
            "trivy" => Some(&mut self.trivy_enabled),
            "tflint" => Some(&mut self.tflint_enabled),
            "infracost" => Some(&mut self.infracost_enabled),
            "wiz" => Some(&mut self.wiz_enabled),
            _ => None,
        }
    }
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

impl Waiver {
    pub fn terms(&self) -> String {
        terms(&self.reason, &self.owner, &self.expires)
    }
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

/// A waiver or an ignore rule holds through the day that it `expires`.
pub fn has_expired(expires: &str, today: jiff::civil::Date) -> bool {
    !expires
        .parse()
        .is_ok_and(|last: jiff::civil::Date| today <= last)
}
