//! What a stack imports, and what a plan would create though it may exist already.

use serde_json::Value;

use crate::address::module_type;
use crate::address::reference::{is_within, resource_type, without_keys};
use crate::address::{Class, Key};
use crate::catalog::imports::Lookup;
use crate::entry::block::Block;
use crate::entry::moves::Move;
use crate::{Location, Stack, StackGraph, Transit};

/// A resource that a plan creates, inside an entry that takes over something that exists.
pub struct Unimported {
    pub address: String,
    /// `None` where the module cannot tell it, so that the entry must.
    pub id: Option<String>,
}

/// An `import_id` that is plain text.
pub struct DeclaredImport<'a> {
    pub entry: String,
    pub kind: String,
    pub id: &'a str,
    pub location: Location,
}

impl Stack {
    /// Whether a plan of it could import anything. Its own code may hold `import` blocks.
    pub fn may_import(&self) -> bool {
        self.source.existing().is_some()
            || self
                .blocks
                .values()
                .any(|block| !block.extras.imports.is_empty())
    }

    pub fn moves(&self) -> impl Iterator<Item = &Move> {
        self.blocks.values().flat_map(|block| &block.extras.moves)
    }

    /// Those of its moves that stay inside its own state.
    pub fn renames(&self) -> impl Iterator<Item = &Move> {
        self.moves().filter(|it| it.source.is_none())
    }

    pub fn declared_imports(&self) -> impl Iterator<Item = DeclaredImport<'_>> {
        self.blocks.iter().flat_map(move |(key, block)| {
            block.extras.imports.iter().filter_map(move |import| {
                let kind = resource_type(import["to"].as_str()?)?;
                let location = self.location(block, &kind);
                Some(DeclaredImport {
                    entry: key.to_string(),
                    kind,
                    id: import["id"].as_str()?,
                    location,
                })
            })
        })
    }
}

fn is_created(resource: &Value) -> bool {
    resource["change"]["actions"] == serde_json::json!(["create"])
}

fn text<'a>(resource: &'a Value, field: &str) -> &'a str {
    resource[field].as_str().unwrap_or_default()
}

/// `TYPE.NAME`
fn local_name(resource: &Value) -> String {
    format!("{}.{}", text(resource, "type"), text(resource, "name"))
}

impl StackGraph {
    /// `plan` is the engine's JSON for the stack.
    pub fn unimported(&self, at: usize, plan: &Value) -> Vec<Unimported> {
        let resources = plan["resource_changes"]
            .as_array()
            .map_or(&[][..], Vec::as_slice);
        let entries = self.stacks[at].blocks.iter().filter(|(key, block)| {
            key.class == Class::Module
                && !(block.extras.imports.is_empty() && block.extras.moves.is_empty())
        });
        entries
            .flat_map(|(key, block)| {
                self.unimported_in(key, block, resources)
                    .unwrap_or_default()
            })
            .collect()
    }

    fn unimported_in(&self, key: &Key, block: &Block, all: &[Value]) -> Option<Vec<Unimported>> {
        let (loaded, entry) = (self.catalog.get(&key.kind)?, key.address());
        let resources: Vec<_> = all
            .iter()
            .filter(|it| it["mode"] == "managed" && is_within(text(it, "address"), &entry))
            .collect();
        let rules_of = |module: &str| {
            let start = format!("{}.", without_keys(module));
            loaded
                .imports
                .get(start.strip_prefix(&entry)?.strip_prefix('.')?)
        };
        let main_of = |module: &str| {
            let name = rules_of(module)?.main.as_ref()?;
            resources
                .iter()
                .copied()
                .find(|it| it["module_address"] == module && local_name(it) == *name)
        };
        let is_imported = |resource: &Value| !resource["change"]["importing"].is_null();
        // A main resource that is made anew starts with nothing attached to it.
        let is_made_anew = |main: &Value| {
            let mut actions = main["change"]["actions"].as_array().into_iter().flatten();
            actions.any(|action| action == "create") && !is_imported(main)
        };
        let main = main_of(&entry);
        let is_moved_in = main
            .and_then(|main| main["previous_address"].as_str())
            .is_some_and(|from| module_type(Transit::original(from)) != Some(&key.kind));
        if main.is_some_and(is_made_anew) || (block.extras.imports.is_empty() && !is_moved_in) {
            return None;
        }
        // What an entry gains after its import is new, unless the module can look it up and finds it.
        let is_arriving = !block.extras.imports.is_empty()
            && (resources.iter().any(|it| is_imported(it))
                || resources.iter().all(|it| is_created(it)));
        let unimported = |resource: &&Value| {
            let (address, module) = (text(resource, "address"), text(resource, "module_address"));
            let main = main_of(module).filter(|main| main["address"] != address);
            if block.extras.created.iter().any(|it| is_within(address, it))
                || main.is_some_and(is_made_anew)
            {
                return None;
            }
            let rule = rules_of(module).and_then(|it| it.rules.get(&local_name(resource)));
            let main = main.map_or(&Value::Null, |main| &main["change"]);
            let id = match rule.map_or(Lookup::Unknown, |rule| {
                rule.look_up(main, &resource["change"])
            }) {
                Lookup::Id(id) => Some(id),
                Lookup::Unknown if is_arriving => None,
                Lookup::Unknown | Lookup::Nothing => return None,
            };
            Some(Unimported {
                address: address.to_owned(),
                id,
            })
        };
        Some(
            resources
                .iter()
                .filter(|it| is_created(it))
                .filter_map(unimported)
                .collect(),
        )
    }

    /// What decides a stack's imports, besides its root.
    pub(crate) fn import_choices(&self, at: usize) -> Value {
        let importing = self.stacks[at]
            .blocks
            .iter()
            .filter(|(_, it)| !(it.extras.imports.is_empty() && it.extras.created.is_empty()));
        let choices = |(key, block): (&Key, &Block)| {
            serde_json::json!([
                block.extras.created,
                // A resource's type may also be a module's name, and only a module in use is loaded.
                (self.catalog.get(&key.kind))
                    .filter(|_| key.class == Class::Module)
                    .map(|it| &it.manifest.imports)
            ])
        };
        importing.map(choices).collect()
    }
}
