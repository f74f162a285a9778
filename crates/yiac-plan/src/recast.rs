//! Recasts the JSON that gates read, where the engine's own would let something past them.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::{Action, Plan};

impl Plan {
    /// Lists the resources that a partial plan passes over as unchanged. A policy may judge one resource by another, and
    /// must not take a plan that only deletes for the destroy of its stack.
    pub fn fill_in_untargeted(&mut self) {
        let mut stored = Vec::new();
        let root = &self.unredacted["prior_state"]["values"]["root_module"];
        as_unchanged(root, &mut stored);
        let Some(Value::Array(listed)) = self.unredacted.get_mut("resource_changes") else {
            return;
        };
        let targeted: HashSet<_> = listed.iter().map(|it| it["address"].clone()).collect();
        stored.retain(|it| !targeted.contains(&it["address"]));
        listed.append(&mut stored);
    }

    /// The plan that would have made the drift: it updates the resources at these addresses from the code's values to
    /// the cloud's, and changes nothing else. It is only for gates to judge.
    pub fn reversed(mut self, drifted: &HashSet<&str>) -> Self {
        self.changes.retain(|it| drifted.contains(&*it.address));
        for change in &mut self.changes {
            change.action = Action::Update;
        }
        let json = &mut self.unredacted;
        json["planned_values"] = json["prior_state"]["values"].clone();
        json["output_changes"] = json!({});
        let Value::Array(resources) = &mut json["resource_changes"] else {
            return self;
        };
        resources.retain(|it| !it["change"]["before"].is_null());
        for resource in resources {
            let address = resource["address"].as_str().unwrap_or_default();
            let is_drifted = drifted.contains(&*self.redactor.address(address));
            let change = resource["change"].take();
            let side = |name: &str| [&change[name], &change[format!("{name}_sensitive")]];
            resource["change"] = match is_drifted && !change["after"].is_null() {
                true => change_of("update", side("after"), side("before")),
                false => change_of("no-op", side("before"), side("before")),
            };
        }
        self
    }
}

/// Each side is a resource's values, and the marks of the sensitive ones.
fn change_of(action: &str, before: [&Value; 2], after: [&Value; 2]) -> Value {
    json!({
        "actions": [action],
        "before": before[0], "before_sensitive": before[1],
        "after": after[0], "after_sensitive": after[1], "after_unknown": {},
    })
}

/// Adds an item of `resource_changes` for each resource in a module of a state, and in the modules below it.
fn as_unchanged(module: &Value, found: &mut Vec<Value>) {
    let all = |key: &str| module[key].as_array().into_iter().flatten();
    for resource in all("resources").filter(|it| it["mode"] == "managed") {
        let side = [&resource["values"], &resource["sensitive_values"]];
        let mut item = json!({ "change": change_of("no-op", side, side) });
        for key in ["address", "mode", "type", "name", "index", "provider_name"] {
            if let Some(value) = resource.get(key) {
                item[key] = value.clone();
            }
        }
        if let Some(address) = module.get("address") {
            item["module_address"] = address.clone();
        }
        found.push(item);
    }
    all("child_modules").for_each(|child| as_unchanged(child, found));
}
