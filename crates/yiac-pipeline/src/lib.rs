//! The pipeline's decisions, as pure functions: what is affected, in which order, what may apply, and what to record.

mod affected;
mod apply_history;
mod approval;
mod conclusion;
mod credentials;
mod discovery;
mod killed;
mod manifest;
mod reason;
mod record;
mod results;
mod reviews;
mod same_plan;
mod schedule;
mod selector;
#[cfg(test)]
mod simulation;
mod ticket;
mod trigger;
mod trust;
mod vanished;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use yiac_config::Backend;
use yiac_types::{CommitId, EnvironmentId, Fingerprint, StackId};

pub use affected::{Baseline, are_alike, find_affected};
pub use apply_history::{ApplyHistory, Reach};
pub use approval::{
    ApplyBatch, Environment, Guard, Safeguards, check_environment, check_head, check_review_rule,
    overtaken,
};
pub use conclusion::{Conclusion, cancelled, labels};
pub use credentials::{SecretTags, secret_tag, unreplaced_secrets};
pub use discovery::{Comparison, Discovery, Recorded, Standing};
pub use killed::{ApplyJob, Applying, killed, unfinished};
pub use manifest::Manifest;
pub use reason::Reason;
pub use record::{
    Base, Complete, EVIDENCE_TASK, FORMAT, HISTORY_TASK, Record, Started, Stored, started_records,
};
pub use results::{JobKind, JobResult, gather, hold_back};
pub use reviews::{Reviewed, Shown, compare_with_reviews};
pub use same_plan::check_plan;
pub use schedule::{MAX_WAVES, PlanBatch, batches, fit_waves, order};
pub use selector::matching;
pub use ticket::{Wave, open_ticket};
pub use trigger::{Mode, Purpose, Restriction, Trigger};
pub use trust::{Trust, Witness, could_have_commented};
pub use vanished::{Lead, Vanished, vanished};

pub fn hash_of(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// Every stack of one commit, by ID.
pub type Snapshot = BTreeMap<StackId, Summary>;

#[derive(Debug, Clone, Default)]
pub struct Summary {
    pub environment: EnvironmentId,
    /// `None` if the stack has errors.
    pub fingerprint: Option<Fingerprint>,
    /// For a stack with its own code.
    pub folder: Option<String>,
    /// Where that code reads a path that cannot be worked out.
    pub unknown_path: Option<String>,
    pub backend: Option<Backend>,
    pub needs: Vec<StackId>,
    pub upstreams: Vec<StackId>,
    pub entries: BTreeSet<String>,
    pub runner: Option<String>,
    pub guard: Guard,
}

impl Summary {
    fn state(&self) -> Option<String> {
        self.backend.as_ref().map(Backend::location)
    }
}

/// A stack as it was, and where its state was then.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PreviousLocation {
    pub id: StackId,
    pub backend: Backend,
}

/// A stack that a run must plan.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct AffectedStack {
    pub id: StackId,
    pub reason: Reason,
    /// For a deleted stack, the last commit that had it.
    pub deleted_at: Option<CommitId>,
    /// Where its state was, if it seems to have moved. For a deleted stack, what it seems to have become.
    pub previous_location: Option<PreviousLocation>,
    /// The commit that the change starts from, if its gates differ.
    pub base: Option<CommitId>,
    /// The environments whose base cannot advance until it is settled. Its own comes first.
    pub environments: Vec<EnvironmentId>,
    pub guard: Guard,
    pub runner: Option<String>,
    pub weight: usize,
    /// The run whose apply job was killed while it had this stack.
    pub killed_in: Option<u64>,
    /// The length of the longest chain of affected stack that it needs.
    pub depth: usize,
    /// Counted from 0. It is the depth, unless the run has too few waves for that.
    pub wave: usize,
    /// The affected stack that must be settled first, by its place in the run's list.
    pub needs: Vec<usize>,
}
