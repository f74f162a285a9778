//! What the decisions know of the stacks at one commit.

use std::collections::{BTreeMap, BTreeSet};

use yiac_config::Backend;
use yiac_types::{EnvironmentId, Fingerprint, StackId};

use crate::Guard;

/// Every stack of one commit, by ID.
pub type Snapshot = BTreeMap<StackId, Summary>;

/// One stack at one commit.
#[derive(Debug, Clone, Default)]
pub struct Summary {
    pub environment: EnvironmentId,
    /// `None` if the stack has errors.
    pub fingerprint: Option<Fingerprint>,
    /// The folder of an existing stack's code. A YAML stack has none.
    pub folder: Option<String>,
    /// Why not all that this code reads is known, if it is not.
    pub unknown_path: Option<String>,
    pub backend: Option<Backend>,
    /// The stacks that must apply before this one.
    pub needs: Vec<StackId>,
    /// The stacks whose values this one reads.
    pub upstreams: Vec<StackId>,
    pub entries: BTreeSet<String>,
    pub runner: Option<String>,
    pub guard: Guard,
}

impl Summary {
    /// Whether it is an existing stack whose code does not load, so that its state and its entries are unknown.
    pub(crate) fn is_unread(&self) -> bool {
        self.backend.is_none() && self.unknown_path.is_some()
    }

    /// Names the stack's state. Two summaries with one state are one stack, whatever their IDs.
    pub(crate) fn state(&self) -> Option<String> {
        self.backend.as_ref().map(Backend::location)
    }
}
