//! Reads a provider's schema, and completes the arguments of `resource.*` and `data.*` entries by it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::sync::OnceLock;

use serde_json::Value;
use yiac_config::{Data, Field, Pin, Shape, boolean};

use crate::address::implied;
use crate::address::{Class, Key};
use crate::entry::block::tagged;

/// The types whose `labels` are configuration, so that common tags must not go there. The `required_tags` policy
/// exempts the same types, and a test holds the two lists equal.
const CONFIGURED_BY_LABELS: [&str; 2] = [
    "google_cloud_identity_group",
    "google_monitoring_notification_channel",
];

#[derive(Default)]
pub struct Schemas(pub BTreeMap<Pin, Schema>);

/// One provider's types. A large provider has thousands, so each is parsed when it is first used.
pub struct Schema {
    index: String,
    types: HashMap<String, (Range<usize>, OnceLock<Type>)>,
}

pub(crate) struct Type {
    pub arguments: Shape,
    /// Every attribute, the computed ones too.
    pub attributes: BTreeSet<String>,
    /// The attributes that are sensitive, or have a sensitive part.
    sensitive: BTreeSet<String>,
}

impl Schema {
    /// Turns a provider's part of `providers schema -json` into what `new` reads: a line for each type.
    pub fn index(provider: &Value) -> String {
        let sections = [
            ("resource", "resource_schemas"),
            ("data", "data_source_schemas"),
        ];
        let lines = sections.into_iter().flat_map(|(class, section)| {
            entries(&provider[section])
                .map(move |(kind, it)| format!("{class}.{kind} {}\n", it["block"]))
        });
        lines.collect()
    }

    pub fn new(index: String) -> Self {
        let (mut types, mut end) = (HashMap::new(), 0);
        for line in index.split_inclusive('\n') {
            end += line.len();
            let Some((name, block)) = line.split_once(' ') else {
                continue;
            };
            types.insert(name.to_owned(), (end - block.len()..end, OnceLock::new()));
        }
        Self { index, types }
    }

    /// Each as `resource.TYPE` or `data.TYPE`.
    pub(crate) fn type_names(&self) -> impl Iterator<Item = &String> {
        self.types.keys()
    }

    /// A resource type's block, as `providers schema -json` prints it.
    pub fn resource_block(&self, kind: &str) -> Option<Value> {
        let (at, _) = self.types.get(&format!("resource.{kind}"))?;
        serde_json::from_str(&self.index[at.clone()]).ok()
    }

    pub(crate) fn get(&self, key: &Key) -> Option<&Type> {
        let (at, parsed) = self
            .types
            .get(&format!("{}.{}", key.class.section(), key.kind))?;
        Some(parsed.get_or_init(|| {
            let block: Value = serde_json::from_str(&self.index[at.clone()]).unwrap_or_default();
            let attributes = entries(&block["attributes"]).chain(entries(&block["block_types"]));
            let attributes: BTreeMap<_, _> = attributes
                .map(|(name, schema)| (name.clone(), has_sensitive_part(schema)))
                .collect();
            let sensitive = attributes
                .iter()
                .filter(|(_, is_sensitive)| **is_sensitive)
                .map(|(name, _)| name.clone())
                .collect();
            Type {
                arguments: body(&block),
                attributes: attributes.into_keys().collect(),
                sensitive,
            }
        }))
    }
}

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn has_sensitive_part(schema: &Value) -> bool {
    schema["sensitive"] == true || entries(schema).any(|(_, part)| has_sensitive_part(part))
}

fn field(name: &str, shape: Shape, required: bool) -> (String, Field) {
    (name.to_owned(), Field::new(shape, required))
}

/// What may be written in a block, or in a nested attribute.
fn body(block: &Value) -> Shape {
    let settable = entries(&block["attributes"])
        .filter(|(_, it)| it["required"] == true || it["optional"] == true);
    let attributes = settable.map(|(name, attribute)| {
        let nested = &attribute["nested_type"];
        let shape = match nested["nesting_mode"].as_str() {
            None => value(&attribute["type"]),
            Some("list" | "set") => Shape::List(body(nested).into()),
            Some("map") => Shape::Map(body(nested).into()),
            Some(_) => body(nested),
        };
        field(name, shape, attribute["required"] == true)
    });
    let blocks = entries(&block["block_types"]).map(|(name, nested)| {
        let blocks = Shape::Blocks(body(&nested["block"]).into());
        let shape = if nested["nesting_mode"] == "map" {
            Shape::Map(blocks.into())
        } else {
            blocks
        };
        field(name, shape, nested["min_items"].as_u64() > Some(0))
    });
    Shape::Object(attributes.chain(blocks).collect())
}

fn value(kind: &Value) -> Shape {
    match kind.as_str().or(kind[0].as_str()).unwrap_or_default() {
        "string" => Shape::Text,
        "number" => Shape::Number,
        "bool" => Shape::Bool,
        "list" | "set" => Shape::List(value(&kind[1]).into()),
        "map" => Shape::Map(value(&kind[1]).into()),
        "object" => Shape::Object(
            entries(&kind[1])
                .map(|(name, kind)| field(name, value(kind), false))
                .collect(),
        ),
        _ => Shape::Any,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum WrittenAs {
    Block,
    Value,
}

/// The engine wants every attribute of an object, though not of a block, and `true` in lower case.
fn complete(data: &mut Data, shape: &Shape, written_as: WrittenAs) {
    match (data, shape) {
        (Data::List(items), Shape::Blocks(block)) => items
            .iter_mut()
            .for_each(|item| complete(item, block, WrittenAs::Block)),
        (Data::List(items), Shape::List(element)) => items
            .iter_mut()
            .for_each(|item| complete(item, element, WrittenAs::Value)),
        (data, Shape::Blocks(block)) => complete(data, block, WrittenAs::Block),
        (Data::Map(pairs), Shape::Map(element)) => pairs
            .values_mut()
            .for_each(|it| complete(it, element, WrittenAs::Value)),
        (Data::Map(pairs), Shape::Object(fields)) => {
            for (name, field) in fields {
                match pairs.get_mut(name) {
                    Some(given) => complete(given, &field.shape, WrittenAs::Value),
                    None => pairs.extend(
                        (written_as == WrittenAs::Value).then(|| (name.clone(), Data::Null)),
                    ),
                }
            }
        }
        (data @ Data::Text(_), Shape::Bool) => {
            *data = data
                .to_json()
                .as_str()
                .and_then(boolean)
                .map_or(Data::Null, Data::Bool);
        }
        _ => {}
    }
}

impl Type {
    pub(crate) fn has_sensitive_attributes(&self) -> bool {
        !self.sensitive.is_empty()
    }

    pub(crate) fn is_sensitive(&self, attribute: &str) -> bool {
        self.sensitive.contains(attribute)
    }

    /// An entry's arguments as the engine wants them, over the stack's common tags.
    pub(crate) fn arguments(
        &self,
        key: &Key,
        written: &BTreeMap<String, Data>,
        tags: &BTreeMap<String, String>,
    ) -> Data {
        let mut arguments = written.clone();
        let holds_tags = |name: &&str| {
            let Shape::Object(fields) = &self.arguments else {
                return false;
            };
            fields.get(*name).is_some_and(
                |it| matches!(&it.shape, Shape::Map(values) if matches!(**values, Shape::Text)),
            )
        };
        // Google's `tags` are something else, and so are other providers' `labels`.
        let name = if implied(&key.kind) == "google" {
            "labels"
        } else {
            "tags"
        };
        let takes_tags = key.class == Class::Resource
            && !tags.is_empty()
            && !CONFIGURED_BY_LABELS.contains(&&*key.kind);
        if let Some(name) = Some(name).filter(holds_tags).filter(|_| takes_tags) {
            let own = arguments.remove(name).unwrap_or(Data::Null);
            arguments.insert(name.to_owned(), tagged(own, tags));
        }
        let mut arguments = Data::Map(arguments);
        complete(&mut arguments, &self.arguments, WrittenAs::Block);
        arguments
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_tags_policy_exempts_the_types_that_get_no_common_tags() {
        let policy = include_str!("../../../../policies/required_tags/required_tags.rego");
        let exempt: Vec<_> = policy
            .lines()
            .filter_map(|line| line.trim().strip_prefix('"')?.strip_suffix("\": [],"))
            .collect();
        assert_eq!(exempt, super::CONFIGURED_BY_LABELS);
    }
}
