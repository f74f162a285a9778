//! Guards the moments when a stack takes an object over: an import, or a move.

mod contested;
mod imports;
mod moves;

use serde_json::Value;
use yiac_plan::Plan;

pub(crate) use contested::{accounts, check};
pub use contested::{plan_importers, refuse_contested};
pub(crate) use imports::import_the_rest;

/// The plan's `resource_changes`, less the data sources'.
pub fn resources(plan: &Plan) -> impl Iterator<Item = &Value> {
    plan.unredacted["resource_changes"]
        .as_array()
        .into_iter()
        .flatten()
        .filter(|it| it["mode"] == "managed")
}

pub fn text<'a>(object: &'a Value, field: &str) -> &'a str {
    object[field].as_str().unwrap_or_default()
}

fn does(resource: &Value, action: &str) -> bool {
    resource["change"]["actions"]
        .as_array()
        .is_some_and(|actions| actions.iter().any(|it| it == action))
}
