//! JSON Schema for a resources file.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use yiac_config::{Field, Rules, Shape};

use crate::catalog::Catalog;
use crate::entry::lifecycle::lifecycle_shape;

const RULES: Rules = Rules {
    has_tags: true,
    is_whole: true,
};

/// The keys that `yiac` keeps for itself, each with the kinds of entry that have it.
const RESERVED: [(&str, &[&str], &str); 8] = [
    (
        "for_each",
        &["module", "resource", "data"],
        "A map or a list of names. Makes an entry called `LABEL-KEY` for each.",
    ),
    (
        "if",
        &["module", "resource", "data"],
        "Leaves the entry out when it is false or null.",
    ),
    (
        "moved_from",
        &["module", "resource"],
        "Its former name or address, so that a rename destroys nothing.",
    ),
    (
        "import_id",
        &["module", "resource"],
        "The ID of an existing resource to take over, or a map from resource to ID.",
    ),
    (
        "depends_on",
        &["module", "resource", "data"],
        "Entries that apply first, each as `[STACK:]TYPE.NAME`.",
    ),
    (
        "account",
        &["module", "resource", "data"],
        "One of the declared accounts, instead of the default.",
    ),
    (
        "provider",
        &["resource", "data"],
        "A provider other than the type's own, such as `google-beta`.",
    ),
    (
        "lifecycle",
        &["module", "resource"],
        "Which changes it ignores and, for a resource, how the engine replaces it.",
    ),
];

fn entry(class: &str, mut fields: BTreeMap<String, Field>) -> Value {
    let name = Field {
        description: "The entry's name.".into(),
        ..Field::optional(Shape::Text)
    };
    fields.entry("name".into()).or_insert(name);
    // The entry's key and `common_tags` may give these.
    for (_, field) in fields
        .iter_mut()
        .filter(|(name, _)| ["name", "tags", "labels"].contains(&name.as_str()))
    {
        field.required = false;
    }
    for (key, _, description) in RESERVED
        .into_iter()
        .filter(|(_, classes, _)| classes.contains(&class))
    {
        let shape = if key == "lifecycle" {
            lifecycle_shape()
        } else {
            Shape::Any
        };
        fields.insert(
            key.into(),
            Field {
                description: description.into(),
                ..Field::optional(shape)
            },
        );
    }
    RULES.object(&fields)
}

/// An entry whose own fields are not known.
fn open_entry(class: &str) -> Value {
    let mut schema = entry(class, BTreeMap::new());
    schema["additionalProperties"] = true.into();
    schema
}

impl Catalog {
    /// A module that did not load takes any fields.
    pub fn resources_schema(&self) -> Value {
        let mut definitions = json!({});
        let mut section = |title: &str, mut entry: Value, description: &str| {
            let id = format!(
                "entry{}",
                definitions.as_object().map_or(0, serde_json::Map::len)
            );
            entry["title"] = title.into();
            definitions[&id] = entry;
            let one = json!({ "$ref": format!("#/definitions/{id}") });
            json!({
                "description": description,
                "type": ["object", "array", "null"],
                "additionalProperties": one,
                "items": { "allOf": [one], "required": ["name"] },
            })
        };
        let patterns = json!({
            "^resource\\.": section("resource", open_entry("resource"), "Resources, with the provider's own arguments."),
            "^data\\.": section("data", open_entry("data"), "Data sources, with the provider's own arguments."),
            "^(x-|\\.)": { "description": "A place for anchors." },
        });
        let mut properties = json!({});
        for name in &self.names {
            properties[name] = match self
                .get(name)
                .map(|it| (&it.shape, it.manifest.description.trim()))
            {
                Some((Shape::Object(fields), description)) => {
                    section(name, entry("module", fields.clone()), description)
                }
                _ => section(name, open_entry("module"), ""),
            };
        }
        properties["outputs"] = json!({
            "description": "Named values for `yiac output`, for other stacks and for the workflow's callers.",
            "type": ["object", "null"],
        });
        properties["forget"] = json!({
            "description": "Entries to stop managing, without destroying them.",
            "type": ["array", "string", "null"],
        });
        json!({
            "type": ["object", "null"],
            "properties": properties,
            "patternProperties": patterns,
            "additionalProperties": false,
            "definitions": definitions,
        })
    }
}
