//! Judges a plan: Rego policies, scanners, their levels, and waivers.
//!
//! Gates read the plan's true values, so what they raise is redacted before it leaves this crate.

mod bundled;
mod judge;
mod opa;
mod requirements;
mod results;
mod ruling;
mod runner;
mod scanners;
mod waivers;

pub use bundled::Bundled;
pub use judge::{GateResults, Objection, Subject, judge};
pub use opa::{Policies, RegoTest, TestOutcome, Unusable};
pub use requirements::Requirements;
pub use runner::Toolbox;
pub use scanners::TFLINT_CONFIG;
use serde_json::Value;
pub use waivers::names;
pub use yiac_config::levels::OPA;
use yiac_plan::Place;

/// What a gate found, before levels and waivers say whether it blocks.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct RawFinding {
    policy: String,
    address: Option<String>,
    message: String,
    /// A shorter message for when a waiver covers it, without the advice to write one.
    waived_message: Option<String>,
    /// The argument at fault.
    attribute: Option<String>,
    /// For what is found in a file, not in the plan.
    place: Option<Place>,
    is_warning: bool,
    /// The gate did not run, which no waiver covers.
    is_broken: bool,
}

impl RawFinding {
    fn broken(gate: &str, why: &str) -> Self {
        Self {
            policy: gate.into(),
            message: format!("The gate could not run: {}", why.trim()),
            is_broken: true,
            ..Self::default()
        }
    }
}

/// Whether a file is Rego, and not its tests.
fn is_policy(path: &str) -> bool {
    let path = path.to_lowercase();
    path.ends_with(".rego") && !path.ends_with("_test.rego")
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
