//! What the graph knows of the catalog's modules, for the gates.

use super::StackGraph;
use crate::address::module_type;

impl StackGraph {
    /// Whether an address of a stack lies in an entry of one of the platform's modules.
    pub fn is_in_catalog_entry(&self, at: usize, address: &str) -> bool {
        let loaded = module_type(address).and_then(|kind| self.catalog.get(kind));
        self.stacks[at].source.existing().is_none()
            && loaded.is_some_and(|it| it.module.is_from_platform())
    }

    /// The stateful modules in use here that `head` does not guard alike, each with whether `head` still uses it.
    pub fn unguarded<'a>(&'a self, head: &'a Self) -> impl Iterator<Item = (&'a String, bool)> {
        let guarded = self
            .catalog
            .modules
            .iter()
            .filter_map(|(name, it)| Some((name, &it.as_ref().ok()?.guards)));
        let differing = guarded.filter(|(name, guards)| {
            guards.iter().any(|(start, guard)| {
                head.catalog
                    .get(name)
                    .and_then(|it| it.guards.get(start))
                    .is_none_or(|it| it.main != guard.main)
            })
        });
        differing.map(|(name, _)| (name, head.catalog.get(name).is_some()))
    }
}
