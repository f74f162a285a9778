//! Finds what a plan changes, without reading its values.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::{ObjectKey, resource_of};

#[derive(Default)]
pub struct Touched {
    /// The objects that the plan changes, moves or imports.
    pub objects: Vec<ObjectKey>,
    /// The resources and outputs that get new values, as `Reads` names them.
    pub readers: Vec<String>,
}

#[derive(Deserialize)]
struct Plan {
    #[serde(default)]
    resource_changes: Vec<Resource>,
    #[serde(default)]
    output_changes: BTreeMap<String, Change>,
}

#[derive(Deserialize)]
struct Resource {
    address: String,
    previous_address: Option<IgnoredAny>,
    #[serde(rename = "type")]
    kind: String,
    change: Change,
}

#[derive(Deserialize)]
struct Change {
    actions: Vec<String>,
    #[serde(default)]
    before: Value,
    importing: Option<IgnoredAny>,
}

impl Change {
    fn writes(&self) -> bool {
        self.actions
            .iter()
            .any(|it| it == "create" || it == "update")
    }
}

impl Touched {
    /// `None` if the JSON is no plan.
    pub(crate) fn in_plan(json: &str) -> Option<Self> {
        let (plan, mut touched) = (serde_json::from_str::<Plan>(json).ok()?, Self::default());
        for it in plan.resource_changes {
            let changes_state = it.previous_address.or(it.change.importing).is_some();
            if (changes_state || it.change.actions != ["no-op"]) && !it.change.before.is_null() {
                touched
                    .objects
                    .push(ObjectKey::from_json(&it.kind, &it.change.before));
            }
            if it.change.writes() {
                touched.readers.push(resource_of(&it.address));
            }
        }
        let outputs = plan.output_changes.iter().filter(|(_, it)| it.writes());
        touched
            .readers
            .extend(outputs.map(|(name, _)| format!("output.{name}")));
        Some(touched)
    }
}
