//! A stack's entries as YAML, for the commands that name or edit them.

use std::collections::BTreeSet;

use yiac_config::Node;

use crate::address::reference::{Reference, without_keys};
use crate::address::{Class, Key, entry_name};
use crate::{Stack, StackGraph};

/// The entry that makes one resource.
pub struct WrittenEntry {
    pub name: String,
    /// Its fields, as expansion left them, with the position of its name.
    pub body: Node,
    /// `None` for a `resource.*` entry, whose fields are the resource's arguments.
    pub module: Option<Wiring>,
}

/// What a module's code says of the way from its inputs to one resource.
pub struct Wiring {
    /// The resource, as `TYPE.NAME`.
    pub resource: String,
    pub inputs: BTreeSet<String>,
    /// The paths of the attributes that are made from one input alone, each with that input.
    pub filled: Vec<(String, String)>,
    /// The resource's key, if it has a `for_each`.
    pub instance_key: Option<String>,
}

impl Stack {
    /// The name and the fields of each entry.
    pub fn entry_bodies(&self) -> impl Iterator<Item = (String, Node)> {
        let all = self.written.iter();
        all.map(|(key, entry)| (key.to_string(), entry.body()))
    }
}

/// The engine's address of the entry that is called `name`, whether or not a stack declares it.
pub fn entry_address(name: &str) -> Option<String> {
    key_of(name).map(|key| key.address())
}

fn key_of(name: &str) -> Option<Key> {
    let is_whole = |it: &Reference| it.stack.is_none() && it.path.is_empty();
    Reference::parse(name).filter(is_whole).map(|it| it.key)
}

impl StackGraph {
    /// The entry of the stack at `at` that makes the resource at an engine address.
    pub fn written_entry(&self, at: usize, address: &str) -> Option<WrittenEntry> {
        let (name, inner) = entry_name(address)?;
        let key = key_of(&name)?;
        let body = self.stacks[at].written.get(&key)?.body();
        let module = match key.class {
            Class::Module => Some(self.wiring(&key.kind, inner)?),
            _ => None,
        };
        Some(WrittenEntry { name, body, module })
    }

    /// `inner` is a resource's address inside the module.
    fn wiring(&self, kind: &str, inner: &str) -> Option<Wiring> {
        let (module, resource) = (&self.catalog.get(kind)?.module, without_keys(inner));
        let mut filled = Vec::new();
        for (input, attributes) in &module.arguments.filled_by {
            let own = attributes.iter().filter(|(it, _)| *it == resource);
            filled.extend(own.map(|(_, path)| (path.clone(), input.clone())));
        }
        let key = inner.strip_suffix(']').and_then(|it| it.split_once('['));
        Some(Wiring {
            resource,
            inputs: module.inputs.keys().cloned().collect(),
            filled,
            instance_key: key.and_then(|(_, key)| serde_json::from_str(key).ok()),
        })
    }
}
