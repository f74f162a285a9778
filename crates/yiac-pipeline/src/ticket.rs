//! The approval ticket of a wave: the plans that reviewers are shown, and the apply jobs that may act on them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use yiac_error::{Error, stop};
use yiac_plan::{Run, StackReport, Status};
use yiac_types::StackId;

use crate::apply_checks::log_refusal;
use crate::approval::RERUN;
use crate::results::{gather, hold_back};
use crate::reviews::compare_with_reviews;
use crate::{AffectedStack, JobKind, JobResult, Manifest, Origin, Reviewed, Safeguards, hash_of};

/// What one apply job may do.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ApplyBatch {
    /// Names the job in its run, as `WAVE-NUMBER`.
    pub key: String,
    /// The GitHub environment that the job waits in.
    pub environment: String,
    pub runner: String,
    /// One login for each approval that this environment already had in the run.
    pub earlier_approvals: Vec<String>,
    pub stacks: BTreeMap<StackId, Origin>,
}

/// One wave's stacks, once its plan jobs have ended.
pub struct Wave<'a> {
    manifest: &'a Manifest,
    /// Counted from 0.
    number: usize,
    stacks: Vec<(&'a AffectedStack, StackReport)>,
}

impl<'a> Wave<'a> {
    pub fn new(manifest: &'a Manifest, results: &[JobResult], number: usize) -> Self {
        let mut reports = gather(&manifest.affected_stacks, results, &manifest.run);
        yiac_plan::refuse_contested(&mut reports);
        hold_back(&manifest.affected_stacks, &mut reports, number);
        let stacks = manifest
            .affected_stacks
            .iter()
            .zip(reports)
            .filter(|(stack, _)| stack.wave == number)
            .collect();
        Self {
            manifest,
            number,
            stacks,
        }
    }

    /// The stacks that have something to apply, and that nothing has stopped so far.
    pub fn changing(&self) -> Vec<&'a AffectedStack> {
        self.stacks
            .iter()
            .filter(|(_, report)| report.status == Status::Changes)
            .map(|(stack, _)| *stack)
            .collect()
    }

    /// Blocks each stack that may not apply, and puts the rest in apply batches. The caller stores the `started`
    /// records, and adds them to the ticket.
    pub fn issue_ticket(
        &mut self,
        run: &Run,
        safeguards: &Safeguards,
        reviews: &[Reviewed],
    ) -> JobResult {
        let mut batches: BTreeMap<(&str, &str), ApplyBatch> = BTreeMap::new();
        for (stack, report) in self
            .stacks
            .iter_mut()
            .filter(|(_, report)| report.status == Status::Changes)
        {
            let admitted = safeguards
                .check(&stack.guard)
                .and_then(|it| Ok((it, compare_with_reviews(stack, report, reviews)?)));
            let (approvals, origin) = match admitted {
                Ok(admitted) => admitted,
                Err(error) => {
                    log_refusal(&stack.id, &error);
                    stop(report, &error);
                    continue;
                }
            };
            let environment = stack.guard.github_environment.as_str();
            let runner = stack
                .runner
                .as_deref()
                .unwrap_or(&self.manifest.default_runner);
            let key = format!("{}-{}", self.number + 1, batches.len() + 1);
            let batch = batches
                .entry((environment, runner))
                .or_insert_with(|| ApplyBatch {
                    key,
                    environment: environment.into(),
                    runner: runner.into(),
                    earlier_approvals: approvals.to_vec(),
                    stacks: BTreeMap::new(),
                });
            tracing::debug!(
                "{} goes to the apply job {}, in the GitHub environment {environment}",
                stack.id,
                batch.key
            );
            batch.stacks.insert(stack.id.clone(), origin);
        }
        let reports = self
            .stacks
            .iter()
            .map(|(_, report)| report.clone())
            .collect();
        JobResult {
            apply_batches: batches.into_values().collect(),
            ..JobResult::new(run, JobKind::Review, reports)
        }
    }
}

/// The ticket that an apply job's matrix entry names by its hash, and that job's batch in it.
pub fn open_ticket(
    bytes: Option<&[u8]>,
    hash: &str,
    key: &str,
    run: &Run,
) -> Result<(JobResult, ApplyBatch), Error> {
    let ticket = bytes
        .filter(|it| hash_of(it) == hash)
        .and_then(|it| serde_json::from_slice::<JobResult>(it).ok());
    let batch = ticket
        .as_ref()
        .and_then(|ticket| ticket.apply_batches.iter().find(|batch| batch.key == key))
        .cloned();
    match ticket.zip(batch) {
        None => Err(Error::blocked(
            "The approved report is missing, or is not the one that was shown.",
            "Re-run all jobs.",
        )),
        // Approvals do not say which attempt they were for, so a ticket serves only the attempt that made it.
        Some((ticket, _)) if ticket.run != *run => Err(Error::blocked(
            "The approved plan belongs to another commit, run or attempt.",
            RERUN,
        )),
        Some(found) => Ok(found),
    }
}
