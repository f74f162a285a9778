//! Which engine runs each stack.

use std::collections::BTreeSet;

use yiac_config::Engine;

use crate::{Stack, StackGraph};

impl StackGraph {
    /// An existing stack's own engine, or else the repository's.
    pub fn engine_of<'a>(&'a self, stack: &'a Stack) -> &'a Engine {
        let own = stack
            .source
            .existing()
            .and_then(|it| it.declared.engine.as_ref());
        own.unwrap_or(&self.engine)
    }

    /// The repository's engine, and each that a stack has of its own.
    pub fn engines(&self) -> BTreeSet<&Engine> {
        let of_stacks = self.stacks.iter().map(|it| self.engine_of(it));
        of_stacks.chain([&self.engine]).collect()
    }
}
