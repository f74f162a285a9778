//! Finds the objects that a plan depends on being up to date.

use std::collections::HashSet;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::ObjectKey;

#[derive(Deserialize)]
struct Plan {
    /// Unchanged resources are here too.
    #[serde(default)]
    resource_changes: Vec<Resource>,
    /// What the changes read, through any variables, locals and outputs.
    #[serde(default)]
    relevant_attributes: Vec<Read>,
}

#[derive(Deserialize)]
struct Resource {
    address: String,
    previous_address: Option<IgnoredAny>,
    module_address: Option<String>,
    #[serde(rename = "type")]
    kind: String,
    name: String,
    change: Change,
}

#[derive(Deserialize)]
struct Change {
    actions: Vec<String>,
    #[serde(default)]
    before: Value,
    importing: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Read {
    /// An instance's address, or a whole resource's.
    resource: String,
}

/// `None` if the JSON is no plan.
pub(crate) fn in_plan(json: &str) -> Option<Vec<ObjectKey>> {
    let plan: Plan = serde_json::from_str(json).ok()?;
    let read: HashSet<_> = plan
        .relevant_attributes
        .iter()
        .map(|it| &it.resource)
        .collect();
    let is_touched = |it: &&Resource| {
        let module = it.module_address.iter().map(String::as_str);
        let resource = Vec::from_iter(module.chain([&*it.kind, &*it.name])).join(".");
        it.change.actions != ["no-op"]
            || it.previous_address.or(it.change.importing).is_some()
            || read.contains(&it.address)
            || read.contains(&resource)
    };
    let touched = plan.resource_changes.iter().filter(is_touched);
    let existing = touched.filter(|it| !it.change.before.is_null());
    Some(
        existing
            .map(|it| ObjectKey::from_json(&it.kind, &it.change.before))
            .collect(),
    )
}
