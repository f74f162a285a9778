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

/// What one job reports. A review's job result is the *ticket* that its wave's apply jobs act on.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct JobResult {
    pub run: Run,
    pub step: JobKind,
    pub stacks: Vec<StackReport>,
    #[serde(default)]
    pub apply_batches: Vec<ApplyBatch>,
    /// The `started` records that it stored, with their environments.
    #[serde(default)]
    pub started: Vec<(u64, EnvironmentId)>,
    /// What went wrong beyond any one stack.
    #[serde(default)]
    pub errors: Vec<Problem>,
    /// Of the plan identity's secrets.
    #[serde(default)]
    pub secret_tags: SecretTags,
}

impl JobResult {
    pub fn new(run: &Run, step: JobKind, stacks: Vec<StackReport>) -> Self {
        let (apply_batches, started, errors, secret_tags) = Default::default();
        Self {
            run: run.clone(),
            step,
            stacks,
            apply_batches,
            started,
            errors,
            secret_tags,
        }
    }

    /// Whether it belongs to the run that `discovered` the affected stack, or to a partial re-run of it.
    pub fn follows(&self, discovered: &Run) -> bool {
        (self.run.id, &self.run.commit) == (discovered.id, &discovered.commit)
            && self.run.attempt >= discovered.attempt
    }
}

/// The last word on each affected stack, in the affected stacks' order.
pub fn gather(
    affected_stacks: &[AffectedStack],
    job_results: &[JobResult],
    discovered: &Run,
) -> Vec<StackReport> {
    let mut job_results: Vec<_> = job_results
        .iter()
        .filter(|job_result| job_result.follows(discovered))
        .collect();
    job_results.sort_by_key(|job_result| (job_result.run.attempt, job_result.step));
    let is_credible = |step: JobKind, stack: &StackReport| {
        stack.is_consistent() && (stack.status != Status::Applied || step != JobKind::Plan)
    };
    let said = job_results.iter().flat_map(|job_result| {
        job_result
            .stacks
            .iter()
            .filter(|stack| is_credible(job_result.step, stack))
    });
    let latest: HashMap<_, _> = said.map(|stack| (&stack.id, stack)).collect();
    let silent = |affected_stack: &AffectedStack| {
        let problem = Problem::new(
            "No usable report came from its plan job.",
            "See that job's log, and re-run all jobs.",
        );
        StackReport::new(&affected_stack.id).stopped(Status::Failed, problem)
    };
    let report = |affected_stack: &AffectedStack| {
        let mut report = latest
            .get(&affected_stack.id)
            .map_or_else(|| silent(affected_stack), |stack| (*stack).clone());
        add_run_facts(affected_stack, &mut report, discovered);
        report
    };
    affected_stacks.iter().map(report).collect()
}

/// Adds what the manifest knows of a stack and its own job does not, unless a ticket has passed that on already.
fn add_run_facts(affected_stack: &AffectedStack, report: &mut StackReport, run: &Run) {
    let add = |list: &mut Vec<Safe>, text: String| {
        let text = Safe::from_input(text);
        if !list.contains(&text) {
            list.push(text);
        }
    };
    report.production |= affected_stack.guard.production;
    if let Some(commit) = &affected_stack.deleted_at {
        add(
            &mut report.notes,
            format!("Its folder is gone, so this destroys the stack as it was at {commit:.7}."),
        );
    }
    if let Some(id) = affected_stack.killed_in {
        let caution = format!(
            "An apply job was killed before it reported, so things may have been made that the state does not know of: {} It may also still hold the lock on {}, which `yiac unlock {}` shows and releases.",
            Run { id, ..run.clone() }.url(),
            report.state,
            affected_stack.id
        );
        add(&mut report.cautions, caution);
    }
}

/// Makes each stack of `wave` wait if something that it needs is not settled.
pub fn hold_back(affected_stacks: &[AffectedStack], reports: &mut [StackReport], wave: usize) {
    for at in shallowest_first(affected_stacks)
        .into_iter()
        .filter(|at| affected_stacks[*at].wave == wave)
    {
        if let Some(need) = affected_stacks[at]
            .needs
            .iter()
            .find(|need| !reports[**need].status.is_in_sync())
        {
            reports[at].wait(&format!(
                "It comes after `{}`, which has not applied.",
                affected_stacks[*need].id
            ));
            reports[at].errors.clear();
        }
    }
}
