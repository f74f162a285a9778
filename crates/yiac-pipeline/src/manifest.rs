//! What the first job decides for the whole run.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use yiac_error::Error;
use yiac_plan::{Diagram, Problem, Run, Safe};
use yiac_types::{CommitId, EnvironmentId};

use crate::{
    AffectedStack, ApplyHistory, BreakGlass, PlanBatch, Purpose, Vanished, WaiverApproval, hash_of,
};

#[derive(Default, Serialize, Deserialize)]
pub struct Manifest {
    pub run: Run,
    pub purpose: Purpose,
    /// For a drift scan, where it is tracked.
    pub tracking: Option<yiac_config::Tracking>,
    pub affected_stacks: Vec<AffectedStack>,
    /// The plan jobs of the first round, which plans every affected stack.
    pub batches: Vec<PlanBatch>,
    pub order: Option<Diagram>,
    pub default_runner: String,
    /// These errors fail the run, whatever becomes of its stacks.
    pub errors: Vec<Problem>,
    pub notes: Vec<Safe>,
    /// The merges that this run is the first to cover, newest first.
    pub commits: Vec<CommitId>,
    /// Absent if this run ends with no record.
    pub apply_history: Option<ApplyHistory>,
    /// The environments of this commit.
    pub environments: BTreeSet<EnvironmentId>,
    /// The environments with stacks that a selector left out, whose bases cannot move.
    pub left_out: BTreeSet<EnvironmentId>,
    /// A vanished stack stays in the records until this run, or a later one, finds it in sync.
    pub vanished: Vec<Vanished>,
    /// The binary's version, and a hash of what it embeds.
    pub platform: String,
    /// For a pull request, what it loosens, if that needs a waiver approver.
    pub waiver_approval: Option<WaiverApproval>,
    pub break_glass: Option<BreakGlass>,
}

impl Manifest {
    /// Any job of a run can replace its artifacts, so the manifest's hash travels as a job output, which none can.
    pub fn open(bytes: Option<&[u8]>, hash: Option<&str>, run: &Run) -> Result<Self, Error> {
        let missing = || {
            Error::failed(
                "No report came from the `discover` job.",
                "See its log, and re-run all jobs.",
            )
        };
        let (bytes, hash) = bytes.zip(hash).ok_or_else(missing)?;
        if hash_of(bytes) != hash {
            return Err(Error::failed(
                "The manifest is not the one that the `discover` job wrote: another job of this run replaced it.",
                "Look for code that uploads artifacts, in this change and in the modules and providers that it runs.",
            ));
        }
        let found = serde_json::from_slice::<Self>(bytes).ok();
        found
            .filter(|it| (it.run.id, &it.run.commit) == (run.id, &run.commit))
            .ok_or_else(missing)
    }

    pub fn failed(run: &Run, purpose: Purpose, error: &Error) -> Self {
        Self {
            run: run.clone(),
            purpose,
            errors: error.problems(),
            ..Self::default()
        }
    }

    pub fn applies(&self) -> bool {
        self.purpose == Purpose::Apply
    }
}
