//! The part of a provider's schema that says what an entry may write.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::values::{children, fields};

pub type Parts = BTreeMap<String, Part>;

/// An argument or a nested block.
pub struct Part {
    pub is_required: bool,
    /// Whether the provider or the cloud gives it a value when the entry does not.
    pub is_computed: bool,
    pub is_deprecated: bool,
    pub is_sensitive: bool,
    pub is_block: bool,
    /// For a block or a nested attribute, its own parts.
    pub inner: Option<Parts>,
    is_map: bool,
}

/// `block` is as `providers schema -json` prints it.
pub fn parts(block: &Value) -> Parts {
    let part = |schema: &Value, nesting: &Value, inner: Option<Parts>| Part {
        is_required: schema["required"] == true || schema["min_items"].as_u64() > Some(0),
        is_computed: schema["computed"] == true,
        is_deprecated: schema["deprecated"] == true || schema["block"]["deprecated"] == true,
        is_sensitive: schema["sensitive"] == true,
        is_block: schema.get("block").is_some(),
        is_map: nesting["nesting_mode"] == "map",
        inner,
    };
    let attributes = fields(&block["attributes"])
        .filter(|(_, it)| it["required"] == true || it["optional"] == true)
        .map(|(name, it)| {
            let nested = it.get("nested_type").map(parts);
            (name.clone(), part(it, &it["nested_type"], nested))
        });
    let blocks = fields(&block["block_types"])
        .map(|(name, it)| (name.clone(), part(it, it, Some(parts(&it["block"])))));
    attributes.chain(blocks).collect()
}

impl Part {
    /// The objects that a value of this nested part consists of.
    pub fn elements<'v>(&self, value: &'v Value) -> Vec<&'v Value> {
        match value.is_object() && !self.is_map {
            true => vec![value],
            false => children(value).collect(),
        }
    }

    /// The value with `change` made to each of its objects.
    pub fn map_elements(&self, value: &Value, change: impl Fn(&Value) -> Value) -> Value {
        match value {
            Value::Array(items) => items.iter().map(change).collect(),
            Value::Object(all) if self.is_map => all
                .iter()
                .map(|(key, it)| (key.clone(), change(it)))
                .collect(),
            other => change(other),
        }
    }
}
