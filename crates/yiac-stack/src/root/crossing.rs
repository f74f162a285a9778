//! The values that a root reads from other YAML stacks, and how each arrives.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use yiac_config::Data;

use super::Root;
use crate::address::{Class, Key, entry_name, escape};
use crate::entry::lower::{local_name, output_variable};
use crate::{Schemas, StackGraph, Transfer};

/// One value that crosses from another stack.
#[derive(Clone)]
pub struct Crossing {
    /// The other stack's place in the stack graph.
    pub upstream: usize,
    /// The label of the data source that reads the other stack's state.
    pub source: String,
    /// The output that exports the value, and the field of it.
    pub output: String,
    pub field: Option<String>,
    pub(super) key: Key,
    pub(super) attribute: String,
    /// The local through which entries read it.
    pub(super) local: String,
}

/// Where a state may hold a value that it does not export yet.
pub enum Holder {
    Output { name: String, field: Option<String> },
    Attribute { address: String, name: String },
}

/// Which parts of a value are secret.
pub enum Secrecy {
    None,
    Whole,
    /// These fields of a map.
    Fields(Vec<(String, Secrecy)>),
}

impl Secrecy {
    fn mark(&self, value: &str) -> String {
        match self {
            Self::None => value.to_owned(),
            Self::Whole => format!("sensitive({value})"),
            Self::Fields(fields) => {
                let field = |(name, secrecy): &(String, Self)| {
                    let inner = format!("{value}[{}]", Data::Text(name.clone()).to_hcl());
                    (name.clone(), Data::Code(secrecy.mark(&inner)))
                };
                format!(
                    "merge({value}, {})",
                    Data::Map(fields.iter().map(field).collect()).to_hcl()
                )
            }
        }
    }
}

impl Crossing {
    /// The address of the entry that has the value.
    pub fn address(&self) -> String {
        self.key.address()
    }

    /// Where a state that has the entry at `address` may hold the value.
    fn holders_at(&self, address: String) -> Vec<Holder> {
        let name = self.attribute.clone();
        let (Class::Module, Some(label)) = (self.key.class, address.strip_prefix("module.")) else {
            return vec![Holder::Attribute { address, name }];
        };
        let exported = entry_name(&address).map(|(entry, _)| Holder::Output {
            name: secret_export(&format!("{entry}.{name}")),
            field: None,
        });
        let whole = Holder::Output {
            name: label.to_owned(),
            field: Some(name),
        };
        [whole].into_iter().chain(exported).collect()
    }
}

impl Root {
    pub fn crossings(&self) -> &[Crossing] {
        &self.crossings
    }

    /// The backend and the settings of the data source that has this label.
    pub fn remote_state(&self, label: &str) -> (&str, &Value) {
        let source = &self.json["data"]["terraform_remote_state"][label];
        (
            source["backend"].as_str().unwrap_or_default(),
            &source["config"],
        )
    }

    /// Removes the data sources that have these labels.
    pub fn remove_remote_states(&mut self, labels: &[String]) {
        if let Some(sources) = self.json["data"]["terraform_remote_state"].as_object_mut() {
            sources.retain(|label, _| !labels.contains(label));
        }
        // The engine refuses a section with no block in it.
        if let Some(data) = self.json["data"].as_object_mut() {
            data.retain(|_, blocks| blocks.as_object().is_some_and(|blocks| !blocks.is_empty()));
        }
        if let Some(sections) = self.json.as_object_mut() {
            sections.retain(|_, section| section.as_object().is_none_or(|it| !it.is_empty()));
        }
    }

    /// Says how secret an existing stack's output is, and gives the variable in which this root takes it, as JSON.
    pub fn read_output(&mut self, stack: &str, output: &str, secrecy: &Secrecy) -> String {
        let variable = output_variable(stack, output);
        self.json["variable"][&variable]["sensitive"] = (!matches!(secrecy, Secrecy::None)).into();
        variable
    }

    /// Reads the value from the other stack's outputs. Remote state drops every mark, so this puts them back.
    pub fn read_exported(&mut self, crossing: &Crossing, secrecy: &Secrecy) {
        let field = crossing
            .field
            .as_ref()
            .map(|field| format!(".{field}"))
            .unwrap_or_default();
        let value = format!(
            "data.terraform_remote_state.{}.outputs.{}{field}",
            crossing.source, crossing.output
        );
        self.set_local(crossing, &secrecy.mark(&value));
    }

    /// Reads the value, as JSON, from the variable whose name this gives.
    pub fn read_variable(&mut self, crossing: &Crossing, secrecy: &Secrecy) -> String {
        let variable = output_variable("", &crossing.local);
        self.json["variable"][&variable] =
            json!({ "type": "string", "sensitive": !matches!(secrecy, Secrecy::None) });
        self.set_local(crossing, &format!("jsondecode(var.{variable})"));
        variable
    }

    /// Makes the value unknown, for a plan that is shown and never applied.
    pub fn read_unknown(&mut self, crossing: &Crossing) {
        self.set_local(crossing, "jsondecode(timestamp())");
    }

    fn set_local(&mut self, crossing: &Crossing, expression: &str) {
        self.json["locals"][&crossing.local] = format!("${{{expression}}}").into();
    }
}

impl StackGraph {
    /// Where else the other stack's state may hold a value: in its entry, or under the entry's former name.
    pub fn holders(&self, crossing: &Crossing) -> Vec<Holder> {
        let key = &crossing.key;
        if key.class == Class::Output {
            let name = key.name.clone();
            return vec![Holder::Output { name, field: None }];
        }
        let moves = self.stacks[crossing.upstream]
            .blocks
            .get(key)
            .into_iter()
            .flat_map(|block| &block.extras.moves);
        let former = moves
            .filter(|it| it.to == key.address() && it.source.is_none())
            .map(|it| it.from.clone());
        [key.address()]
            .into_iter()
            .chain(former)
            .flat_map(|address| crossing.holders_at(address))
            .collect()
    }

    /// The transfer that brings the value's entry from a third stack, and where that stack's state may hold the value.
    pub fn former_holders(&self, crossing: &Crossing) -> Option<(&Transfer, Vec<Holder>)> {
        let mut all = self.transfers_of(crossing.upstream);
        let transfer =
            all.find(|it| it.destination == crossing.upstream && it.to == crossing.address())?;
        Some((transfer, crossing.holders_at(transfer.from.clone())))
    }

    /// The outputs of a stack that neither a module nor a provider's schema declares sensitive.
    pub fn ordinary_exports(&self, at: usize, schemas: &Schemas) -> BTreeSet<String> {
        let stack = &self.stacks[at];
        let exported = stack
            .exports
            .iter()
            .filter(|(key, attribute)| self.is_ordinary(at, key, attribute, schemas))
            .map(|(key, attribute)| self.export(at, key, attribute).0);
        exported
            .chain(
                stack
                    .blocks
                    .keys()
                    .filter(|key| key.class == Class::Module)
                    .map(Key::block),
            )
            .collect()
    }

    /// Marks the plain outputs that may be made from these secret values, or the engine would refuse to export them.
    pub fn mark_exports(&self, at: usize, secret: &[&Crossing], root: &mut Root) {
        let stack = &self.stacks[at];
        let mut behind: BTreeSet<&Key> = BTreeSet::new();
        loop {
            let reads_secret = |edge: &crate::entry::lower::Edge| match &edge.attribute {
                None => false,
                Some(_) if edge.stack == at => behind.contains(&edge.key),
                Some(attribute) => {
                    let local = local_name(&self.stacks[edge.stack].id, &edge.key, attribute);
                    secret.iter().any(|crossing| crossing.local == local)
                }
            };
            let readers = stack.blocks.iter().filter(|(key, block)| {
                !behind.contains(key) && block.uses.edges.iter().any(reads_secret)
            });
            let mut readers: BTreeSet<_> = readers.map(|(key, _)| key).collect();
            if readers.is_empty() {
                break;
            }
            behind.append(&mut readers);
        }
        // An entry that is known to hold a secret guards its own outputs.
        behind.retain(|key| !self.tainted.contains(&(at, (*key).clone())));
        let is_given = |(key, attribute): &&(Key, String)| {
            behind.contains(key) && stack.blocks[key].arguments().contains_key(attribute)
        };
        let attributes = stack
            .exports
            .iter()
            .filter(is_given)
            .map(|(key, attribute)| self.export(at, key, attribute).0);
        let modules = behind
            .iter()
            .filter(|key| key.class == Class::Module)
            .map(|key| key.block());
        for name in attributes.chain(modules) {
            if let Some(output) = root
                .json
                .get_mut("output")
                .and_then(|all| all.get_mut(&name))
            {
                output["sensitive"] = Value::Bool(true);
            }
        }
    }
}

/// The name of the output that exports `ENTRY.ATTRIBUTE`, or a declared output, when it may be a secret.
pub(super) fn secret_export(value: &str) -> String {
    format!("_secret__{}", escape(value))
}
