//! A stack that a run must plan, with all that the run has decided about it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use yiac_config::Backend;
use yiac_types::{CommitId, EnvironmentId, StackId};

use crate::{Guard, Reason};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct AffectedStack {
    pub id: StackId,
    pub reason: Reason,
    /// For a deleted stack, the last commit that had it.
    pub deleted_at: Option<CommitId>,
    /// Where its state was, if it seems to have moved. For a deleted stack, what it seems to have become.
    pub previous_location: Option<PreviousLocation>,
    /// The commit that the change starts from, if that commit's gates differ. They then judge the stack too.
    pub base: Option<CommitId>,
    /// The environments whose base cannot advance until the stack is in sync. The stack's own comes first.
    pub environments: Vec<EnvironmentId>,
    /// The resources that a manual run asks to replace.
    pub replace: BTreeSet<String>,
    pub guard: Guard,
    pub runner: Option<String>,
    /// A guess at how long the stack takes to plan, for sharing stacks out among jobs.
    pub weight: usize,
    /// The run whose apply job was killed while it had this stack.
    pub killed_in: Option<u64>,
    /// The length of the longest chain of affected stacks that this one needs.
    pub depth: usize,
    /// The affected stacks that must be in sync first, by their places in the run's list.
    pub needs: Vec<usize>,
}

/// A stack as it was, and where its state was then.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PreviousLocation {
    pub id: StackId,
    pub backend: Backend,
}
