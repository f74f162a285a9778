//! The ticket of a wave: the plans that reviewers are shown, and the apply jobs that may act on them.

use std::collections::BTreeMap;

use yiac_error::{Error, stop};
use yiac_plan::{Run, StackReport, Status};

use crate::approval::RERUN;
use crate::{
    AffectedStack, ApplyBatch, JobKind, JobResult, Manifest, Reviewed, Safeguards,
    compare_with_reviews, gather, hash_of, hold_back,
};

/// One wave's stacks, once its plan jobs have ended.
pub struct Wave<'a> {
    manifest: &'a Manifest,
    /// Counted from 0.
    number: usize,
    stacks: Vec<(&'a AffectedStack, StackReport)>,
}

impl<'a> Wave<'a> {
    pub fn new(manifest: &'a Manifest, job_results: &[JobResult], number: usize) -> Self {
        let mut reports = gather(&manifest.affected_stacks, job_results, &manifest.run);
        yiac_plan::refuse_contested(&mut reports);
        hold_back(&manifest.affected_stacks, &mut reports, number);
        let stacks = manifest
            .affected_stacks
            .iter()
            .zip(reports)
            .filter(|(affected_stack, _)| affected_stack.wave == number)
            .collect();
        Self {
            manifest,
            number,
            stacks,
        }
    }

    /// The affected stack that has something to apply, and that nothing has stopped so far.
    pub fn changing(&self) -> Vec<&'a AffectedStack> {
        self.stacks
            .iter()
            .filter(|(_, report)| report.status == Status::Changes)
            .map(|(affected_stack, _)| *affected_stack)
            .collect()
    }

    /// Blocks each stack that may not apply, and gives the rest a pass. The ticket lacks its `started` records.
    pub fn issue_ticket(
        &mut self,
        run: &Run,
        safeguards: &Safeguards,
        reviews: &[Reviewed],
    ) -> JobResult {
        let mut apply_batches: BTreeMap<(&str, &str), ApplyBatch> = BTreeMap::new();
        for (affected_stack, report) in self
            .stacks
            .iter_mut()
            .filter(|(_, report)| report.status == Status::Changes)
        {
            let admitted = safeguards
                .check(&affected_stack.guard)
                .and_then(|it| Ok((it, compare_with_reviews(affected_stack, report, reviews)?)));
            let Ok((approvals, origin)) = admitted.map_err(|error| stop(report, &error)) else {
                continue;
            };
            let environment = affected_stack.guard.github_environment.as_str();
            let runner = affected_stack
                .runner
                .as_deref()
                .unwrap_or(&self.manifest.default_runner);
            let key = format!("{}-{}", self.number + 1, apply_batches.len() + 1);
            let apply_batch = apply_batches
                .entry((environment, runner))
                .or_insert_with(|| ApplyBatch {
                    key,
                    environment: environment.into(),
                    runner: runner.into(),
                    earlier_approvals: approvals.to_vec(),
                    stacks: BTreeMap::new(),
                });
            apply_batch.stacks.insert(affected_stack.id.clone(), origin);
        }
        let reports = self
            .stacks
            .iter()
            .map(|(_, report)| report.clone())
            .collect();
        JobResult {
            apply_batches: apply_batches.into_values().collect(),
            ..JobResult::new(run, JobKind::Review, reports)
        }
    }
}

/// The ticket that an apply job's matrix entry names by its hash, and that job's pass in it.
pub fn open_ticket(
    bytes: Option<&[u8]>,
    hash: &str,
    key: &str,
    run: &Run,
) -> Result<(JobResult, ApplyBatch), Error> {
    let ticket = bytes
        .filter(|it| hash_of(it) == hash)
        .and_then(|it| serde_json::from_slice::<JobResult>(it).ok());
    let apply_batch = ticket
        .as_ref()
        .and_then(|ticket| {
            ticket
                .apply_batches
                .iter()
                .find(|apply_batch| apply_batch.key == key)
        })
        .cloned();
    match ticket.zip(apply_batch) {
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
