//! What stacks export to each other, and which of it may hold a secret.

use std::collections::{BTreeSet, HashMap};

use crate::StackGraph;
use crate::address::{Class, Key};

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
            _ => ["id", "arn", "name", "url", "region", "account_id"].contains(&attribute),
        }
    }

    /// Records what each stack exports, and follows secrets from entry to entry.
    pub(super) fn link(&mut self) {
        let mut exports = Vec::new();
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
                let mut is_tainted = !block.uses.secrets.is_empty()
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
