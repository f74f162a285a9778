//! Works out the `resource.` entry for an object: the fewest arguments with which its plan changes nothing.

mod first;
mod repair;
mod schema;
pub mod spelling;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde_json::{Map, Value, json};

pub use first::{is_clouds_own, mirrors};
use schema::{Part, Parts};
use spelling::Spelling;

use crate::object::{Object, Source};
use crate::values::{document, fields, is_zero, items, texts};

/// Stands for an argument that must be written, though the cloud does not give it back.
pub const UNREAD: &str = "not-read-from-the-cloud";

/// How an argument is written, wherever it stands in a list of blocks.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Writing {
    /// Unless it is empty, zero or false.
    IfSet,
    Always,
    Never,
}

pub struct Draft {
    parts: Rc<Parts>,
    /// By an argument's path, which has no indexes.
    writing: BTreeMap<String, Writing>,
    /// Values for the arguments that the cloud does not give back.
    pub unread: BTreeMap<String, Value>,
    /// For `ignore_changes`.
    pub ignored: BTreeSet<String>,
    pub spelling: Spelling,
}

fn below(path: &str, name: &str) -> String {
    match path {
        "" => name.to_owned(),
        _ => format!("{path}.{name}"),
    }
}

impl Draft {
    /// `schema` is the type's block. `others` are the objects that are imported with it.
    pub fn new(schema: &Value, object: &Object, others: &[&Object]) -> Self {
        let mut draft = Self {
            parts: Rc::new(schema::parts(schema)),
            writing: BTreeMap::new(),
            unread: BTreeMap::new(),
            ignored: BTreeSet::new(),
            spelling: Spelling::Opened,
        };
        draft.choose(object, others);
        for (name, part) in draft.parts.clone().iter() {
            if part.is_required && !part.is_block && object.values[name].is_null() {
                draft.make_up(name, object);
            }
        }
        draft
    }

    /// Gives an argument a stand-in, whose changes are ignored. A state may know a better one.
    fn make_up(&mut self, name: &str, object: &Object) {
        let stored = match &object.wanted.source {
            Source::State { values, .. } if !self.parts[name].is_sensitive => values[name].clone(),
            _ => Value::Null,
        };
        let is_usable = |it: &Value| {
            !is_zero(it)
                && texts(it)
                    .iter()
                    .all(|text| *yiac_plan::Safe::from_input(text) == **text)
        };
        let value = Some(stored).filter(is_usable).unwrap_or(UNREAD.into());
        self.unread.insert(name.to_owned(), value);
        self.ignored.insert(name.to_owned());
    }

    pub fn is_sensitive(&self, argument: &str) -> bool {
        self.parts.get(argument).is_some_and(|it| it.is_sensitive)
    }

    /// The part of the object's values that the entry writes, in the same shape.
    pub fn written(&self, values: &Value) -> Value {
        self.body(&self.parts, values, "")
    }

    /// The entry's fields. A block that stands alone is a map, and no list of one.
    pub fn fields(&self, values: &Value) -> Value {
        let mut fields = without_lists_of_one(&self.parts, &self.written(values));
        for (name, value) in &self.unread {
            fields[name] = value.clone();
        }
        if !self.ignored.is_empty() {
            fields["lifecycle"] = json!({ "ignore_changes": self.ignored });
        }
        fields
    }

    fn body(&self, parts: &Parts, values: &Value, path: &str) -> Value {
        let mut body = Map::new();
        for (name, part) in parts {
            let (path, value) = (below(path, name), &values[name]);
            let is_exact = self.writing.get(&path) == Some(&Writing::Always);
            let is_written = match self.writing.get(&path) {
                _ if value.is_null() => false,
                _ if part.is_required => true,
                Some(Writing::IfSet) => !is_zero(value),
                Some(Writing::Always) => !(part.is_block && is_zero(value)),
                Some(Writing::Never) | None => false,
            };
            if is_written {
                let written = match &part.inner {
                    Some(inner) => part.map_elements(value, |it| self.body(inner, it, &path)),
                    None if is_exact => value.clone(),
                    None => without_empty_fields(value),
                };
                body.insert(name.clone(), written);
            }
        }
        body.into()
    }

    /// Writes more, where a plan's `change` shows that something would change. Says whether there was more to write.
    pub fn learn(&mut self, change: &Value) -> bool {
        if change["actions"] == json!(["no-op"]) {
            return false;
        }
        let (before, after) = (&change["before"], &change["after"]);
        let mut differing = Vec::new();
        self.compare(&self.parts, &[before], &[after], "", &mut differing);
        let was = self.fields(before);
        // A replacement shows differences that its cause alone brings about, so the mildest remedy goes first.
        for (path, is_unset) in &differing {
            let writing = if *is_unset {
                Writing::Always
            } else {
                Writing::IfSet
            };
            self.writing.entry(path.clone()).or_insert(writing);
        }
        if self.fields(before) == was {
            for (path, _) in differing {
                self.writing.entry(path).and_modify(|it| {
                    if *it == Writing::IfSet {
                        *it = Writing::Always;
                    }
                });
            }
        }
        if self.fields(before) == was {
            let forcing = forcing(change).into_iter();
            self.ignored.extend(
                forcing
                    .filter(|name| is_zero(&before[name]))
                    .map(str::to_owned),
            );
        }
        self.fields(before) != was || self.spelling.learn([change])
    }

    /// Finds the paths whose values differ, each with whether the cloud has it unset. Blocks are often sets, so this
    /// compares all the values at a path, in any order.
    fn compare(
        &self,
        parts: &Parts,
        before: &[&Value],
        after: &[&Value],
        path: &str,
        found: &mut Vec<(String, bool)>,
    ) {
        for (name, part) in parts {
            let path = below(path, name);
            // What is known only after an apply is missing from the plan's values.
            if after.iter().any(|it| it.get(name).is_none()) {
                continue;
            }
            let [old, new] =
                [before, after].map(|all| Vec::from_iter(all.iter().map(|it| &it[name])));
            let [old_set, new_set] =
                [&old, &new].map(|all| essence(&Value::from_iter(all.iter().copied().cloned())));
            let Some(inner) = &part.inner else {
                if old_set != new_set && old.iter().any(|it| !it.is_null()) {
                    found.push((path, old.iter().all(|it| is_zero(it))));
                }
                continue;
            };
            let [old, new] = [old, new].map(|all| all_elements(part, &all));
            if old.len() > new.len() {
                // Someone wrote this block, and no plan would ask for what the provider may compute in it.
                let computed = inner
                    .iter()
                    .filter(|it| it.1.is_computed && !it.1.is_deprecated);
                found.extend(computed.map(|it| (below(&path, it.0), false)));
                found.push((path, false));
            } else if old_set != new_set {
                self.compare(inner, &old, &new, &path, found);
            }
        }
    }
}

/// The arguments for which a plan's `change` replaces its object.
pub fn forcing(change: &Value) -> BTreeSet<&str> {
    let paths = items(&change["replace_paths"]).iter();
    paths.filter_map(|it| it[0].as_str()).collect()
}

fn all_elements<'v>(part: &Part, values: &[&'v Value]) -> Vec<&'v Value> {
    values.iter().flat_map(|it| part.elements(it)).collect()
}

/// A value less its order, its spacing, and all that is not set.
fn essence(value: &Value) -> Value {
    match value {
        Value::Array(items) => {
            let mut items = Vec::from_iter(items.iter().map(essence).filter(|it| !is_zero(it)));
            items.sort_by_cached_key(Value::to_string);
            items.into()
        }
        Value::Object(fields) => {
            let fields = fields.iter().map(|(name, it)| (name.clone(), essence(it)));
            fields.filter(|it| !is_zero(&it.1)).collect()
        }
        Value::String(text) => document(text).unwrap_or_else(|| value.clone()),
        _ => value.clone(),
    }
}

/// A list of objects, such as a group's rules, less the fields that are not set. A port may well be zero.
fn without_empty_fields(value: &Value) -> Value {
    let trim = |item: &Value| match item {
        Value::Object(all) => {
            let set = all.iter().filter(|(_, it)| it.is_number() || !is_zero(it));
            set.map(|(name, it)| (name.clone(), without_empty_fields(it)))
                .collect()
        }
        other => other.clone(),
    };
    match value {
        Value::Array(items) => items.iter().map(trim).collect(),
        other => other.clone(),
    }
}

fn without_lists_of_one(parts: &Parts, body: &Value) -> Value {
    let field = |(name, value): (&String, &Value)| {
        let part = &parts[name];
        let Some(inner) = &part.inner else {
            return (name.clone(), value.clone());
        };
        let value = part.map_elements(value, |it| without_lists_of_one(inner, it));
        match items(&value) {
            [only] if part.is_block => (name.clone(), only.clone()),
            _ => (name.clone(), value),
        }
    };
    fields(body).map(field).collect()
}
