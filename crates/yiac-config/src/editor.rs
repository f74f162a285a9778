//! Shapes as JSON Schema, for editors. A schema accepts all that `conform` does, and more where it cannot tell.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::layers::{self, Scope};
use crate::yaml::TAGS;
use crate::{Cloud, Declared, Field, MemoryTree, Settings, Shape, Tag};

/// What a place in a file allows.
#[derive(Clone, Copy)]
pub struct Rules {
    /// An editor drops a tag before it checks the value, so `!ref` looks like text and `!join` like a list.
    pub has_tags: bool,
    /// False where another layer may give the required fields.
    pub is_whole: bool,
}

const LAYER: Rules = Rules {
    has_tags: false,
    is_whole: false,
};

impl Rules {
    /// Each keyword concerns one type, so one flat schema holds every spelling, and an editor's messages stay exact.
    pub fn schema(self, shape: &Shape) -> Value {
        // Lists replace, so their items are whole.
        let item = |shape| {
            Self {
                is_whole: true,
                ..self
            }
            .schema(shape)
        };
        let structure = |kind| {
            if self.has_tags {
                json!([kind, "string", "null"])
            } else {
                json!([kind, "null"])
            }
        };
        match shape {
            Shape::Any | Shape::Json | Shape::Document | Shape::Blocks(_) => json!({}),
            Shape::Bool if self.has_tags => {
                json!({ "type": ["boolean", "string", "array", "object", "null"] })
            }
            Shape::Text | Shape::Number | Shape::OneOf(_) if self.has_tags => json!({}),
            Shape::Text | Shape::Name(_) => {
                json!({ "type": ["string", "number", "boolean", "null"] })
            }
            Shape::Number => {
                json!({ "type": ["number", "string", "null"], "pattern": "^[-+.0-9]" })
            }
            Shape::Bool => {
                json!({ "type": ["boolean", "string", "null"], "pattern": "^([Tt]rue|TRUE|[Ff]alse|FALSE)$" })
            }
            Shape::OneOf(words) => {
                json!({ "enum": words.iter().map(Some).chain([None]).collect::<Vec<_>>() })
            }
            Shape::List(element) => self.or_call(json!({ "type": structure("array"), "items": item(element) })),
            Shape::Tuple(shapes) => {
                let (items, count) = (Value::from_iter(shapes.iter().map(item)), shapes.len());
                let items = if count == 0 { json!({}) } else { items };
                json!({ "type": structure("array"), "items": items, "minItems": count, "maxItems": count })
            }
            Shape::Map(element) => {
                self.or_call(json!({ "type": structure("object"), "additionalProperties": self.schema(element) }))
            }
            Shape::Object(fields) => {
                let mut schema = self.object(fields);
                schema["type"] = structure("object");
                self.or_call(schema)
            }
        }
    }

    /// Also admits `!fn {NAME: [ARGUMENTS]}`, which looks like a map from one word to a list.
    fn or_call(self, schema: Value) -> Value {
        if !self.has_tags {
            return schema;
        }
        let call = json!({
            "type": "object",
            "minProperties": 1,
            "maxProperties": 1,
            "propertyNames": { "pattern": "^[a-z0-9]+$" },
            "additionalProperties": { "type": "array" },
        });
        json!({ "if": call, "else": schema })
    }

    pub fn object(self, fields: &BTreeMap<String, Field>) -> Value {
        let property = |(name, field): (&String, &Field)| {
            let mut schema = self.schema(&field.shape);
            if !field.description.is_empty() {
                schema["description"] = field.description.as_str().into();
            }
            (name.clone(), schema)
        };
        let properties = Value::from_iter(fields.iter().map(property));
        let mut schema = json!({ "type": ["object", "null"], "properties": properties, "additionalProperties": false });
        let (mut required, mut choices) = (Vec::new(), Vec::new());
        for (name, _) in fields
            .iter()
            .filter(|(_, field)| field.required && self.is_whole)
        {
            let ways = fields
                .iter()
                .filter(|(other, it)| *other == name || it.fills.as_ref() == Some(name));
            match ways
                .map(|(way, _)| json!({ "required": [way] }))
                .collect::<Vec<_>>()
            {
                ways if ways.len() > 1 => choices.push(json!({ "anyOf": ways })),
                _ => required.push(json!(name)),
            }
        }
        for (keyword, all) in [("required", required), ("allOf", choices)] {
            if !all.is_empty() {
                schema[keyword] = all.into();
            }
        }
        schema
    }
}

pub fn config_schema() -> Value {
    settings(Scope::Repo)
}

/// For an environment's file and a stack's.
pub fn common_vars_schema() -> Value {
    settings(Scope::Stack)
}

fn settings(scope: Scope) -> Value {
    let mut schema = LAYER.schema(&Shape::of::<Settings>());
    let keys = &mut schema["properties"];
    let or_list = |map: &mut Value, item: Value| {
        (map["type"], map["items"]) = (json!(["object", "array", "null"]), item)
    };
    for key in ["workflow", "backend"] {
        let one = keys[key].clone();
        or_list(&mut keys[key], one);
    }
    // An editor drops a tag before it checks the value, so `!var NAME` looks like text.
    keys["after"]["type"] = json!(["array", "string", "null"]);
    keys["common_tags"]["type"] = json!(["object", "string", "null"]);
    keys["providers"]["type"] = json!(["object", "array", "string", "null"]);
    for (key, _) in Cloud::ALL.map(Cloud::keys) {
        let mut account = keys[key]["additionalProperties"].clone();
        (account["properties"]["name"], account["required"]) =
            (LAYER.schema(&Shape::Text), json!(["name"]));
        or_list(&mut keys[key], account);
    }
    // The loader alone knows which keys belong to which file.
    let loads = |yaml: String| {
        layers::read(
            &MemoryTree([(String::new(), yaml)].into()),
            "",
            scope,
            &|| None,
            &mut Vec::new(),
        )
        .is_some()
    };
    if let Some(drift) = keys["drift"]["properties"].as_object_mut() {
        drift.retain(|key, _| loads(format!("drift:\n  {key}:")));
    }
    if let Some(keys) = keys.as_object_mut() {
        keys.retain(|key, _| loads(format!("{key}:")));
    }
    if scope == Scope::Repo {
        keys["stacks"]["items"] = stacks_entry();
    }
    schema
}

/// An entry has its own keys, and a stack's settings. So has each of its workspaces.
fn stacks_entry() -> Value {
    let mut entry = LAYER.schema(&Shape::of::<Declared>());
    let keys = &mut entry["properties"];
    let settings = common_vars_schema();
    for (key, setting) in settings["properties"].as_object().into_iter().flatten() {
        if keys.get(key).is_none() {
            keys[key] = setting.clone();
        }
    }
    for hook in ["before_plan", "after_apply"] {
        // A single command needs no list around it.
        keys["hooks"]["properties"][hook]["items"]["type"] =
            json!(["array", "string", "number", "boolean"]);
    }
    entry["properties"]["workspaces"] = json!({
        "description": "Makes a stack PATH@NAME for each of the engine's workspaces, with that workspace's own keys.",
        "type": ["object", "null"],
        "additionalProperties": entry.clone(),
    });
    entry["required"] = json!(["path"]);
    entry["anyOf"] = json!([{ "required": ["environment"] }, { "required": ["workspaces"] }]);
    entry
}

/// Our tags, as the YAML language server's `customTags`.
pub fn custom_tags() -> Vec<String> {
    let kinds = |tag| match tag {
        Tag::Ref | Tag::Secret | Tag::File | Tag::Path | Tag::Zip | Tag::Var | Tag::Sub => {
            &["scalar"][..]
        }
        Tag::Join => &["sequence"],
        Tag::Fn => &["mapping"],
        Tag::Json | Tag::Yaml => &["mapping", "sequence", "scalar"],
    };
    TAGS.iter()
        .flat_map(|(name, tag)| kinds(*tag).iter().map(move |kind| format!("{name} {kind}")))
        .collect()
}
