//! Derives a shape from a Rust type, through its JSON Schema.

use serde_json::Value;

use super::{Field, Shape};

impl Shape {
    /// The shape of a Rust type, so that each setting is declared once.
    pub fn of<T: schemars::JsonSchema>() -> Self {
        let generator =
            schemars::generate::SchemaSettings::default().with(|it| it.inline_subschemas = true);
        Self::from_schema(
            generator
                .into_generator()
                .into_root_schema_for::<T>()
                .as_value(),
        )
    }

    fn from_schema(schema: &Value) -> Self {
        let list = |key: &str| schema[key].as_array().into_iter().flatten();
        if let Some(present) = list("anyOf").next() {
            return Self::from_schema(present);
        }
        let choices = list("enum").chain(list("oneOf").map(|choice| &choice["const"]));
        let choices: Vec<_> = choices
            .filter_map(Value::as_str)
            .map(str::to_owned)
            .collect();
        match schema["type"]
            .as_str()
            .or_else(|| schema["type"][0].as_str())
        {
            _ if !choices.is_empty() => Self::OneOf(choices),
            Some("string") => Self::Text,
            Some("boolean") => Self::Bool,
            Some("integer" | "number") => Self::Number,
            Some("array") => Self::List(Box::new(Self::from_schema(&schema["items"]))),
            Some("object") => match schema["properties"].as_object() {
                None => Self::Map(Box::new(Self::from_schema(&schema["additionalProperties"]))),
                Some(fields) => Self::Object(
                    (fields.iter())
                        .map(|(name, field)| {
                            let required = list("required").any(|it| it == name);
                            let description = field["description"]
                                .as_str()
                                .unwrap_or_default()
                                .replace('\n', " ");
                            (
                                name.clone(),
                                Field {
                                    description,
                                    ..Field::new(Self::from_schema(field), required)
                                },
                            )
                        })
                        .collect(),
                ),
            },
            _ => Self::Json,
        }
    }
}
