//! Gives a recorded schema the form that `providers schema -json` prints, as far as checking and importing entries need it.

use bytes::Bytes;
use prost::Message;
use serde_json::{Map, Value};

use crate::Recording;
use crate::messages::{Attribute, Block, Named, NestedAttribute, Schema};

/// By their numbers in the protocol.
const NESTING_MODES: [&str; 6] = ["invalid", "single", "list", "set", "map", "group"];

impl Recording {
    /// The provider's resources and data sources. `None` if a part cannot be read.
    pub fn to_json(&self) -> Option<Value> {
        let section = |types: &[Named]| {
            let one = |it: &Named| {
                let schema = Schema::decode(it.schema.clone()).ok()?;
                let block = block(&schema.block.unwrap_or_default())?;
                Some((it.name.clone(), object([("block", block)])))
            };
            types.iter().map(one).collect::<Option<Value>>()
        };
        self.schema.diagnostics.is_empty().then_some(object([
            ("resource_schemas", section(&self.schema.resources)?),
            ("data_source_schemas", section(&self.schema.data_sources)?),
        ]))
    }

    /// The names of a data source's attributes.
    pub(crate) fn data_attributes(&self, kind: &str) -> Option<Vec<String>> {
        let found = self.schema.data_sources.iter().find(|it| it.name == kind)?;
        let block = Schema::decode(found.schema.clone()).ok()?.block?;
        let name = |bytes| Some(Attribute::decode(bytes).ok()?.name);
        block.attributes.into_iter().map(name).collect()
    }
}

/// Unlike `json!`, this does not copy its values.
fn object<const N: usize>(pairs: [(&str, Value); N]) -> Value {
    Value::from_iter(pairs)
}

fn nesting_mode(number: u32) -> Option<Value> {
    Some((*NESTING_MODES.get(number as usize)?).into())
}

fn block(it: &Block) -> Option<Value> {
    let mut blocks = Map::new();
    for nested in &it.blocks {
        let body = nested.block.as_ref().map_or(Some(Value::Null), block)?;
        let fields = [
            ("nesting_mode", nesting_mode(nested.nesting)?),
            ("min_items", nested.min_items.into()),
            ("block", body),
        ];
        blocks.insert(nested.name.clone(), object(fields));
    }
    Some(object([
        ("attributes", attributes(&it.attributes)?),
        ("block_types", blocks.into()),
        ("deprecated", it.deprecated.into()),
    ]))
}

fn attributes(all: &[Bytes]) -> Option<Value> {
    let one = |bytes: &Bytes| {
        let it = Attribute::decode(bytes.clone()).ok()?;
        let kind = if it.kind.is_empty() {
            let nested = NestedAttribute::decode(bytes.clone()).ok()?.object?;
            let fields = [
                ("nesting_mode", nesting_mode(nested.nesting)?),
                ("attributes", attributes(&nested.attributes)?),
            ];
            ("nested_type", object(fields))
        } else {
            ("type", serde_json::from_slice(&it.kind).ok()?)
        };
        let flags = [
            ("required", it.required),
            ("optional", it.optional),
            ("computed", it.computed),
            ("sensitive", it.sensitive),
            ("deprecated", it.deprecated),
        ];
        let flags = flags.into_iter().filter(|(_, is_set)| *is_set);
        let fields = flags.map(|(name, _)| (name, true.into())).chain([kind]);
        Some((it.name, Value::from_iter(fields)))
    };
    all.iter().map(one).collect()
}
