//! Reads a resource instance of a state file in the shape that a plan gives it.

use serde_json::{Value, json};

/// An instance's attributes. State wraps one whose type is not fixed in `{type, value}`, and this unwraps it.
pub fn attributes(instance: &Value) -> Value {
    let unwrapped = |value: &Value| match value.as_object() {
        Some(fields)
            if fields.len() == 2 && is_type(&value["type"]) && fields.contains_key("value") =>
        {
            value["value"].clone()
        }
        _ => value.clone(),
    };
    let fields = instance["attributes"].as_object().into_iter().flatten();
    fields
        .map(|(name, value)| (name.as_str(), unwrapped(value)))
        .collect()
}

fn is_type(written: &Value) -> bool {
    let name = written.as_str().or(written[0].as_str());
    name.is_some_and(|name| {
        [
            "string", "number", "bool", "list", "set", "map", "tuple", "object",
        ]
        .contains(&name)
    })
}

/// An instance's sensitive paths, as a tree with `true` at the end of each.
pub fn marks(instance: &Value) -> Value {
    let mut tree = Value::Null;
    for path in instance["sensitive_attributes"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_array)
    {
        let mut node = &mut tree;
        for step in path
            .iter()
            .map(|step| step["value"].get("value").unwrap_or(&step["value"]))
        {
            node = match (step, step.as_u64()) {
                (Value::String(key), _) if node.is_null() || node.is_object() => &mut node[key],
                (_, Some(index)) if node.is_null() || node.is_array() => {
                    let mut items = node.as_array().cloned().unwrap_or_default();
                    items.resize(items.len().max(index as usize + 1), Value::Null);
                    *node = items.into();
                    &mut node[index as usize]
                }
                // The step is into a set or into what is marked already, so all of that is marked.
                _ => break,
            };
        }
        *node = json!(true);
    }
    tree
}

/// One attribute of the resource or data source at `address` in a state's root module, secret or not.
pub fn state_attribute(state: &Value, address: &str, name: &str) -> Option<Value> {
    let is_at = |resource: &&Value| {
        let prefix = if resource["mode"] == "data" {
            "data."
        } else {
            ""
        };
        let own = resource["type"].as_str().zip(resource["name"].as_str());
        resource["module"].is_null()
            && own.is_some_and(|(kind, label)| format!("{prefix}{kind}.{label}") == address)
    };
    let instances = state["resources"].as_array()?.iter().find(is_at)?["instances"].as_array()?;
    instance_attribute(instances.iter().find(|it| is_current(it))?, name)
}

fn is_current(instance: &Value) -> bool {
    instance["deposed"].is_null() && instance["status"] != "tainted"
}

/// One attribute of an instance in a state, unless that instance is deposed or tainted.
pub fn instance_attribute(instance: &Value, name: &str) -> Option<Value> {
    let current = Some(instance).filter(|it| is_current(it))?;
    attributes(current).get_mut(name).map(Value::take)
}
