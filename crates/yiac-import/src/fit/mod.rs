//! Finds the inputs with which a module would make an object as it is, for any module, from its code alone.
//!
//! `evaluate` works out what the code sets for some inputs, `distance` how far that is from the cloud, and `search` keeps
//! each change of an input that brings the two closer. `guesses` offers the values to try.

pub mod code;
mod distance;
pub mod evaluate;
mod functions;
mod guesses;
pub mod id_format;
mod inputs;
mod score;
pub mod search;

use serde_json::Value;

use crate::object::Object;

/// An object that may be one of a module's resources.
pub struct Member<'a> {
    /// Its place among all the objects.
    pub at: usize,
    pub object: &'a Object,
    /// The part of its values that a `resource.` entry writes.
    pub written: Value,
}

/// The nearest that a module comes to an object. Only a plan can tell whether that is near enough.
#[derive(Clone, PartialEq)]
pub struct Fit {
    pub inputs: Value,
    /// The module's instances, the main one first.
    pub instances: Vec<Instance>,
}

#[derive(Clone, PartialEq)]
pub struct Instance {
    /// `TYPE.NAME` in the module.
    pub resource: String,
    /// Its `for_each` key, its index, or null.
    pub key: Value,
    /// The arguments that the module gives it.
    pub arguments: Value,
    /// The place of the object that it would be. With none, it would be created.
    pub object: Option<usize>,
}

impl Instance {
    /// As `import_id` spells it.
    pub fn address(&self) -> String {
        match self.key.is_null() {
            true => self.resource.clone(),
            false => format!("{}[{}]", self.resource, self.key),
        }
    }
}

impl Fit {
    /// The places of the objects that it takes, the main one first.
    pub fn objects(&self) -> impl Iterator<Item = usize> {
        self.instances.iter().filter_map(|it| it.object)
    }
}
