//! The pipeline's decisions, as pure functions: what is affected, in which order, what may apply, and what to record.

mod affected;
mod approval;
mod ledger;
mod results;
mod same_plan;
mod schedule;
#[cfg(test)]
mod simulation;

use std::collections::{BTreeMap, BTreeSet};

pub use affected::{History, affected, are_alike};
pub use approval::{Pass, Reviewed, check_environment, check_head, compare_with_reviews};
pub use ledger::{Base, Ledger, Record, started_records};
pub use results::{Sheet, Step, gather, hold_back};
pub use same_plan::check_plan;
pub use schedule::{Batch, MAX_WAVES, batches, order};
use serde::{Deserialize, Serialize};
use yiac_config::{Approval, Backend};

/// Every stack of one commit, by ID.
pub type Snapshot = BTreeMap<String, Summary>;

#[derive(Debug, Clone, Default)]
pub struct Summary {
    pub environment: String,
    /// `None` if the stack has errors.
    pub fingerprint: Option<String>,
    /// For a stack with its own code.
    pub folder: Option<String>,
    /// Where that code reads a path that cannot be worked out.
    pub unknown_path: Option<String>,
    pub backend: Option<Backend>,
    pub needs: Vec<String>,
    pub upstreams: Vec<String>,
    pub entries: BTreeSet<String>,
    pub runner: Option<String>,
    pub github_environment: String,
    pub approval: Approval,
    pub production: bool,
}

impl Summary {
    fn state(&self) -> Option<String> {
        self.backend.as_ref().map(Backend::location)
    }
}

/// A stack as it was, and where its state was then.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Former {
    pub id: String,
    pub backend: Backend,
}

/// A stack that a run must plan.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Work {
    pub id: String,
    pub reason: String,
    /// For a deleted stack, the last commit that had it.
    pub deleted_at: Option<String>,
    /// Where its state was, if it seems to have moved. For a deleted stack, what it seems to have become.
    pub former: Option<Former>,
    /// The commit that the change starts from, if its gates differ.
    pub base: Option<String>,
    /// The environments whose base cannot advance until it is settled. Its own comes first.
    pub environments: Vec<String>,
    pub github_environment: String,
    pub approval: Approval,
    pub production: bool,
    pub runner: Option<String>,
    pub weight: usize,
    /// Counted from 0.
    pub wave: usize,
    /// The work that must be settled first, by its place in the run's list.
    pub needs: Vec<usize>,
}
