//! What a stack gets from other stacks.

mod from_existing;
mod from_yaml;
mod lookups;

use std::collections::BTreeSet;

use yiac_plan::Read;
use yiac_stack::{Crossing, Root};
use yiac_types::StackId;

pub(crate) use from_existing::read_existing_stacks;
pub(crate) use from_yaml::{held_by, read_yaml_stacks};
pub(crate) use lookups::has_lookups;

#[derive(Default)]
pub(crate) struct Inputs {
    reads: Vec<Read>,
    /// The existing stacks that have not applied the outputs that it needs.
    unapplied: Vec<StackId>,
    /// The values of YAML stacks that no state holds yet.
    missing: Vec<(StackId, Crossing)>,
    /// The labels of the data sources whose stack has no state.
    stateless: Vec<String>,
}

impl Inputs {
    pub fn reads(&self) -> &[Read] {
        &self.reads
    }

    /// The stacks that must apply before this one can be planned.
    pub fn awaited(&self) -> BTreeSet<&StackId> {
        let of_values = self.missing.iter().map(|(stack, _)| stack);
        self.unapplied.iter().chain(of_values).collect()
    }

    /// Makes each missing value unknown in `root`, so that nothing is awaited. False, and no change, if an existing
    /// stack is awaited too.
    pub fn leave_unknown(&mut self, root: &mut Root) -> bool {
        if !self.unapplied.is_empty() {
            return false;
        }
        for (_, crossing) in self.missing.drain(..) {
            root.read_unknown(&crossing);
        }
        root.remove_remote_states(&self.stateless);
        true
    }
}
