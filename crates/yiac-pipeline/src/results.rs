//! Combines what a run's jobs reported. Silence is failure.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use yiac_plan::{Problem, Run, Safe, StackReport, Status};
use yiac_types::EnvironmentId;

use crate::schedule::shallowest_first;
use crate::{AffectedStack, ApplyBatch, SecretTags};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum JobKind {
    Plan,
    Review,
    Apply,
}

/// What one job reports. The result of a review job is the *approval ticket* that its wave's apply jobs act on.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct JobResult {
    pub run: Run,
    pub step: JobKind,
    pub stacks: Vec<StackReport>,
    #[serde(default)]
    pub apply_batches: Vec<ApplyBatch>,
    /// The `started` records that the job stored.
    #[serde(default)]
    pub started: Vec<OwnRecord>,
    /// What went wrong beyond any one stack.
    #[serde(default)]
    pub errors: Vec<Problem>,
    /// The tags of the plan identity's secrets.
    #[serde(default)]
    pub secret_tags: SecretTags,
}

/// A `started` record that this run stored. A job result holds it as a pair.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(from = "(u64, EnvironmentId)", into = "(u64, EnvironmentId)")]
pub struct OwnRecord {
    /// The ID of the deployment that holds the record.
    pub id: u64,
    pub environment: EnvironmentId,
}

impl From<(u64, EnvironmentId)> for OwnRecord {
    fn from((id, environment): (u64, EnvironmentId)) -> Self {
        Self { id, environment }
    }
}

impl From<OwnRecord> for (u64, EnvironmentId) {
    fn from(record: OwnRecord) -> Self {
        (record.id, record.environment)
    }
}

impl JobResult {
    pub fn new(run: &Run, step: JobKind, stacks: Vec<StackReport>) -> Self {
        Self {
            run: run.clone(),
            step,
            stacks,
            apply_batches: Vec::new(),
            started: Vec::new(),
            errors: Vec::new(),
            secret_tags: SecretTags::new(),
        }
    }

    /// Whether the result belongs to the attempt that wrote the manifest, or to a partial re-run of that attempt.
    pub fn follows(&self, discovered: &Run) -> bool {
        (self.run.id, &self.run.commit) == (discovered.id, &discovered.commit)
            && self.run.attempt >= discovered.attempt
    }
}

/// The last word on each affected stack, in the order of `affected`.
pub(crate) fn gather(
    affected: &[AffectedStack],
    results: &[JobResult],
    discovered: &Run,
) -> Vec<StackReport> {
    let mut results: Vec<_> = results
        .iter()
        .filter(|result| result.follows(discovered))
        .collect();
    results.sort_by_key(|result| (result.run.attempt, result.step));
    let is_credible = |step: JobKind, report: &StackReport| {
        report.is_consistent() && (report.status != Status::Applied || step != JobKind::Plan)
    };
    let said = results.iter().flat_map(|result| {
        result
            .stacks
            .iter()
            .filter(|report| is_credible(result.step, report))
    });
    let latest: HashMap<_, _> = said.map(|report| (&report.id, report)).collect();
    let silent = |stack: &AffectedStack| {
        let problem = Problem::new(
            "No usable report came from its plan job.",
            "See that job's log, and re-run all jobs.",
        );
        StackReport::new(&stack.id).stopped(Status::Failed, problem)
    };
    let report = |stack: &AffectedStack| {
        let mut report = latest
            .get(&stack.id)
            .map_or_else(|| silent(stack), |report| (*report).clone());
        add_run_facts(stack, &mut report, discovered);
        report
    };
    affected.iter().map(report).collect()
}

/// Adds what the manifest knows of a stack and its own job does not, unless a ticket has passed that on already.
fn add_run_facts(stack: &AffectedStack, report: &mut StackReport, run: &Run) {
    let add = |list: &mut Vec<Safe>, text: String| {
        let text = Safe::from_input(text);
        if !list.contains(&text) {
            list.push(text);
        }
    };
    report.production |= stack.guard.production;
    if let Some(commit) = &stack.deleted_at {
        add(
            &mut report.notes,
            format!("Its folder is gone, so this destroys the stack as it was at {commit:.7}."),
        );
    }
    if let Some(id) = stack.killed_in {
        let caution = format!(
            "An apply job was killed before it reported, so things may have been made that the state does not know of: {} It may also still hold the lock on {}, which `yiac unlock {}` shows and releases.",
            Run { id, ..run.clone() }.url(),
            report.state,
            stack.id
        );
        add(&mut report.cautions, caution);
    }
}

/// Makes each stack of `wave` wait if a stack that it needs is not in sync.
pub(crate) fn hold_back(affected: &[AffectedStack], reports: &mut [StackReport], wave: usize) {
    for at in shallowest_first(affected)
        .into_iter()
        .filter(|at| affected[*at].wave == wave)
    {
        if let Some(need) = affected[at]
            .needs
            .iter()
            .find(|need| !reports[**need].status.is_in_sync())
        {
            tracing::debug!("{} is held back by {}", affected[at].id, affected[*need].id);
            reports[at].wait(&format!(
                "It comes after `{}`, which has not applied.",
                affected[*need].id
            ));
            reports[at].errors.clear();
        }
    }
}
