//! Which records and runs are believed, going only by what GitHub itself says.

use std::collections::{BTreeMap, BTreeSet};

use yiac_github::{Event, Pull, WorkflowRun};
use yiac_plan::Run;
use yiac_types::CommitId;

use crate::{Stored, Writer};

/// A run that a record names, and the proofs in its artifacts.
pub struct Witness {
    pub run: WorkflowRun,
    pub proofs: BTreeSet<String>,
    /// Whether any artifact of the run has yet to expire.
    pub has_artifacts: bool,
}

pub struct Trust {
    /// The run that is asking.
    pub own: Run,
    /// The workflow that applies. `None` in a drift scan, whose own workflow is another.
    pub workflow: Option<u64>,
    pub default_branch: String,
    /// The commits that the default branch has pointed at, newest first. No other commit counts as reviewed: one in the
    /// middle of a merged pull request is in the branch's history too, but may hold what the next commit took out.
    pub tips: Vec<CommitId>,
    /// By run. `None` if there is no such run, or it is not ours.
    pub witnesses: BTreeMap<u64, Option<Witness>>,
}

impl Trust {
    pub fn was_tip(&self, commit: &CommitId) -> bool {
        self.tips.contains(commit)
    }

    /// Whether `run` is a run of the pipeline on the default branch, as far as its own description goes.
    pub fn is_ours(&self, run: &WorkflowRun) -> bool {
        self.workflow.map_or_else(
            || run.calls("pipeline.yml"),
            |workflow| workflow == run.workflow_id,
        ) && matches!(run.event, Event::Push | Event::Manual)
            && run.head_branch.as_ref() == Some(&self.default_branch)
    }

    pub(crate) fn witness(&self, run: u64) -> Option<&Witness> {
        self.witnesses
            .get(&run)?
            .as_ref()
            .filter(|it| self.is_ours(&it.run) && self.was_tip(&it.run.head_sha))
    }

    /// Whether a run of ours vouches for the record, and every commit that the record names was reviewed.
    pub fn confirms(&self, stored: &Stored) -> bool {
        let Some(Writer { run, commit }) = stored.writer() else {
            return false;
        };
        self.witness(run)
            .is_some_and(|it| it.run.head_sha == commit && it.proofs.contains(&stored.proof()))
            && stored.commits().iter().all(|commit| self.was_tip(commit))
    }

    /// Whether the record says that an earlier attempt of this very run wrote it.
    /// GitHub drops such an attempt's artifacts.
    pub fn is_own(&self, stored: &Stored) -> bool {
        stored
            .writer()
            .is_some_and(|writer| writer.run == self.own.id && writer.commit == self.own.commit)
    }

    pub fn is_running(&self, run: u64) -> bool {
        run != self.own.id && self.witness(run).is_some_and(|it| it.run.is_running())
    }

    /// The commits that may have been applied since the pipeline was last known to be in sync, for when no record says.
    /// `runs` are newest first. A run that passed may have been superseded, or overtaken, unless it ran alone.
    pub fn commits_since_in_sync(&self, runs: &[WorkflowRun]) -> Vec<CommitId> {
        let runs: Vec<_> = runs.iter().filter(|run| self.is_ours(run)).collect();
        let ended_before = |first: &WorkflowRun, next: &WorkflowRun| {
            !first.is_running() && first.updated_at <= next.created_at
        };
        let ran_alone = |run: &WorkflowRun| {
            runs.iter().all(|other| {
                other.id == run.id || ended_before(run, other) || ended_before(other, run)
            })
        };
        let in_sync = runs
            .iter()
            .position(|run| run.event == Event::Push && run.has_passed() && ran_alone(run));
        runs.iter()
            .take(in_sync.map_or(runs.len(), |at| at + 1))
            .map(|run| run.head_sha.clone())
            .collect()
    }
}

/// Whether `claimed`, which a comment names with this `attempt`, could have written it in the place of `own`.
pub fn could_have_commented(
    claimed: &WorkflowRun,
    attempt: u64,
    own: &WorkflowRun,
    pull: &Pull,
) -> bool {
    let concerns_pull = match claimed.event {
        Event::Push | Event::Manual => pull.is_merged,
        _ => {
            claimed.head_branch.as_ref() == Some(&pull.branch)
                && !(pull.is_merged && own.event != claimed.event)
        }
    };
    claimed.workflow_id == own.workflow_id
        && attempt <= claimed.run_attempt.unwrap_or(1)
        && concerns_pull
}
