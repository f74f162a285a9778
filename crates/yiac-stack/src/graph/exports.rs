//! What stacks export to each other, and which of it may hold a secret.

use std::collections::{BTreeSet, HashMap};

use crate::address::{Class, Key};
use crate::entry::lower::Edge;
use crate::{Schemas, StackGraph};

impl StackGraph {
    /// Whether a value is known not to be sensitive.
    pub(crate) fn is_safe(&self, stack: usize, key: &Key, attribute: &str) -> bool {
        self.is_public(key, attribute) && !self.tainted.contains(&(stack, key.clone()))
    }

    /// A wrong yes cannot leak: the engine refuses to export a sensitive value as a plain output.
    pub(crate) fn is_public(&self, key: &Key, attribute: &str) -> bool {
        match key.class {
            Class::Module => self
                .catalog
                .get(&key.kind)
                .is_some_and(|it| it.module.outputs.get(attribute) == Some(&false)),
            Class::Output => false,
            Class::Resource | Class::Data => {
                ["id", "arn", "name", "url", "region", "account_id"].contains(&attribute)
            }
        }
    }

    /// Whether neither a module nor a provider's schema declares a value sensitive. An output is ordinary if it has no
    /// secret of its own, and all that it reads in its own stack is ordinary.
    pub(crate) fn is_ordinary(
        &self,
        at: usize,
        key: &Key,
        attribute: &str,
        schemas: &Schemas,
    ) -> bool {
        let reads_ordinary = |edge: &Edge| {
            let own = edge.attribute.as_ref().filter(|_| edge.stack == at);
            own.is_none_or(|attribute| self.is_ordinary(at, &edge.key, attribute, schemas))
        };
        match key.class {
            Class::Module => self.is_public(key, attribute),
            Class::Output => self.stacks[at]
                .outputs
                .get(&key.name)
                .is_some_and(|output| {
                    !output.uses.holds_secret() && output.uses.edges.iter().all(reads_ordinary)
                }),
            _ if self.is_public(key, attribute) || key.kind == "terraform_data" => true,
            Class::Resource | Class::Data => self
                .type_of(at, key, schemas)
                .is_some_and(|known| !known.is_sensitive(attribute)),
        }
    }

    /// Records what each stack exports, and follows secrets from entry to entry.
    pub(super) fn link(&mut self) {
        let mut exports = BTreeSet::new();
        let mut readers: HashMap<(usize, &Key), Vec<(usize, &Key)>> = HashMap::new();
        let mut pending = Vec::new();
        for (at, unit) in self.stacks.iter().enumerate() {
            let crossing = unit.edges().filter(|edge| edge.stack != at);
            exports.extend(
                crossing.filter_map(|edge| {
                    Some((edge.stack, edge.key.clone(), edge.attribute.clone()?))
                }),
            );
            for (key, block) in &unit.blocks {
                let module = self
                    .catalog
                    .get(&key.kind)
                    .filter(|_| key.class == Class::Module);
                let mut is_tainted = block.uses.holds_secret()
                    || !block.uses.outputs.is_empty()
                    || module.is_some_and(|it| !it.module.sensitive_inputs.is_empty());
                for edge in &block.uses.edges {
                    let Some(attribute) = &edge.attribute else {
                        continue;
                    };
                    is_tainted |= !self.is_public(&edge.key, attribute);
                    readers
                        .entry((edge.stack, &edge.key))
                        .or_default()
                        .push((at, key));
                }
                pending.extend(is_tainted.then_some((at, key)));
            }
        }
        let mut tainted = BTreeSet::new();
        while let Some((at, key)) = pending.pop() {
            tainted.insert((at, key.clone()));
            pending.extend(readers.remove(&(at, key)).unwrap_or_default());
        }
        self.tainted = tainted;
        for (stack, key, attribute) in exports {
            self.stacks[stack].exports.insert((key, attribute));
        }
    }
}
