//! JSON Schema for `blueprint.yaml`, and for the `use` setting with each blueprint's inputs.

use serde_json::{Value, json};

use super::manifest::Manifest;
use super::{Library, UseSetting};
use crate::{Field, Rules, Shape};

const RULES: Rules = Rules {
    has_tags: false,
    is_whole: false,
};

pub fn blueprint_schema() -> Value {
    RULES.schema(&Shape::of::<Manifest>())
}

impl Library<'_> {
    /// Adds `use` to the schema of a `common_vars.yaml`. No input is required, since a variable may give it.
    pub fn add_use(&self, schema: &mut Value) {
        let mut stack = RULES.schema(&Shape::of::<UseSetting>());
        stack["properties"]["blueprint"]["enum"] = self.names().map(Some).chain([None]).collect();
        let any_stack = json!({ "$ref": "#/definitions/stack" });
        let (mut by_key, mut by_setting) = (json!({}), Vec::new());
        let all = self
            .names()
            .filter_map(|name| Some((name, self.get(name)?)));
        for (at, (name, blueprint)) in all.filter(|(_, it)| it.errors.is_empty()).enumerate() {
            let fields = blueprint.inputs.iter().map(|(name, input)| {
                let description = input.description.clone();
                (
                    name.clone(),
                    Field {
                        description,
                        ..Field::optional(input.shape.clone())
                    },
                )
            });
            let rules = Rules {
                has_tags: true,
                ..RULES
            };
            schema["definitions"][format!("inputs{at}")] = rules.object(&fields.collect());
            let inputs = json!({ "properties": { "with": { "$ref": format!("#/definitions/inputs{at}") } } });
            by_key[name] = json!({
                "description": blueprint.description,
                "allOf": [any_stack, { "if": { "required": ["blueprint"] }, "else": inputs }],
            });
            by_setting.push(json!({
                "if": { "required": ["blueprint"], "properties": { "blueprint": { "const": name } } },
                "then": inputs,
            }));
        }
        if !by_setting.is_empty() {
            stack["allOf"] = by_setting.into();
        }
        schema["definitions"]["stack"] = stack;
        schema["properties"]["use"] = json!({
            "description": "Only in an environment: its stacks that come from blueprints, by name.",
            "type": ["object", "array", "string", "null"],
            "properties": by_key,
            "additionalProperties": any_stack,
        });
    }
}
