//! One object of a cloud, before and after it is read.

use serde_json::Value;

use crate::secrets::OwnSecrets;
use crate::values::{fields, is_distinct_id, texts};

/// An object to look for.
#[derive(Clone)]
pub struct Wanted {
    /// Its resource type.
    pub kind: String,
    /// The import IDs that it may have, the likeliest first.
    pub ids: Vec<String>,
    /// What its entry may be called, the best first.
    pub labels: Vec<String>,
    /// The module to try on it.
    pub module: Option<String>,
    pub source: Source,
}

/// Why an object is looked for.
#[derive(Clone)]
pub enum Source {
    /// The command line names it. With `resource.` it must be an entry of its own.
    Named { is_plain: bool },
    /// A state has it, with these attributes and sensitive marks.
    State {
        address: String,
        values: Value,
        marks: Value,
    },
    /// The module of the object at this place has such a resource.
    Beside(usize),
    /// This entry imports it, and has not applied yet.
    Declared(String),
}

/// An object as its provider reads it.
pub struct Object {
    pub wanted: Wanted,
    /// The import ID that found it.
    pub id: String,
    pub values: Value,
    pub secrets: OwnSecrets,
}

impl Wanted {
    /// What messages call it.
    pub fn name(&self) -> String {
        match &self.source {
            Source::State { address, .. } => address.clone(),
            _ => format!("{}.{}", self.kind, self.label()),
        }
    }

    pub fn label(&self) -> &str {
        self.labels.first().map_or("main", String::as_str)
    }
}

impl Object {
    pub fn kind(&self) -> &str {
        &self.wanted.kind
    }

    /// Whether a module may take it as one of its other resources.
    pub fn may_join_module(&self) -> bool {
        !matches!(self.wanted.source, Source::Named { is_plain: true })
    }

    /// Whether one of its attributes names `other`.
    pub fn points_at(&self, other: &Self) -> bool {
        let names = ["id", "arn", "name", "node_id"].map(|it| other.values[it].as_str());
        let is_pointer = |(name, value): (&String, &Value)| {
            // A name such as `default` may stand for objects of many types.
            let mut words = other.kind().split('_').skip(1);
            let takes_names = words.any(|word| name.contains(word));
            let is_name = |text: &&str| {
                !text.is_empty()
                    && names.contains(&Some(text))
                    && (takes_names || is_distinct_id(text))
            };
            !["id", "name", "description", "tags", "tags_all", "labels"].contains(&name.as_str())
                && texts(value).iter().any(is_name)
        };
        !std::ptr::eq(self, other) && fields(&self.values).any(is_pointer)
    }

    /// Whether it is the same object as one of this type that has these attributes.
    pub fn is(&self, kind: &str, values: &Value) -> bool {
        self.kind() == kind && is_same(&self.values, values)
    }
}

/// Whether two objects of one type are the same, going by the best identifier that they have.
pub fn is_same(one: &Value, other: &Value) -> bool {
    // The ID of an attachment may be made up anew by each import.
    let best = [
        &["role", "policy_arn"][..],
        &["arn", "id"],
        &["id"],
        &["name"],
    ]
    .into_iter()
    .find(|names| {
        let has = |values: &Value| names.iter().all(|it| values[it].is_string());
        has(one) && has(other)
    });
    best.is_some_and(|names| names.iter().all(|it| one[it] == other[it]))
}
