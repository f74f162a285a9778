//! How a run ends: its report, its record, and the pull requests that hear of it.

use std::collections::BTreeSet;

use yiac_plan::{Problem, Report, Run, Stage, Status, plural};

use crate::record::STACKS_PER_RECORD;
use crate::{Base, Complete, JobKind, JobResult, MAX_WAVES, Manifest, Reason, Record, gather};

const LEFT_NAMED: usize = 10;

pub struct Conclusion<'a> {
    manifest: &'a Manifest,
    job_results: Vec<JobResult>,
    pub report: Report,
}

impl<'a> Conclusion<'a> {
    pub fn new(
        manifest: &'a Manifest,
        mut job_results: Vec<JobResult>,
        run: &Run,
        stage: Stage,
    ) -> Self {
        job_results.retain(|job_result| job_result.follows(&manifest.run));
        let report = Report {
            stage,
            stacks: gather(&manifest.affected_stacks, &job_results, &manifest.run),
            errors: manifest
                .errors
                .iter()
                .chain(job_results.iter().flat_map(|job_result| &job_result.errors))
                .cloned()
                .collect(),
            notes: manifest.notes.clone(),
            run: Some(run.clone()),
            order: manifest.order.clone(),
            ..Report::default()
        };
        let mut conclusion = Self {
            manifest,
            job_results,
            report,
        };
        if stage == Stage::Apply {
            conclusion.account_for_applies();
        }
        conclusion
    }

    fn account_for_applies(&mut self) {
        let mut left = Vec::new();
        for (affected_stack, stack) in self
            .manifest
            .affected_stacks
            .iter()
            .zip(&mut self.report.stacks)
        {
            if affected_stack.wave >= MAX_WAVES {
                stack.errors.clear();
                stack.wait("It comes after more waves than one run has.");
                left.push(format!("`{}`", affected_stack.id));
            } else if stack.status == Status::Changes {
                let message =
                    "No report came from its apply job, which was rejected, cancelled or killed.";
                stack.status = Status::Failed;
                stack.errors.push(Problem::new(
                    message,
                    "The next run on the default branch plans it again.",
                ));
            } else if stack.status == Status::Unchanged && affected_stack.killed_in.is_some() {
                self.report.errors.push(Problem::new(
                    format!("`{}` has nothing to apply, but a killed job may have left resources that no state tracks.", affected_stack.id),
                    "Look in the cloud for what that run planned to create, and delete or import it. The next run passes.",
                ));
            }
        }
        if !left.is_empty() {
            let count = plural(left.len(), "stack");
            let more = if left.len() > LEFT_NAMED {
                " and more"
            } else {
                ""
            };
            left.truncate(LEFT_NAMED);
            let help = match self.manifest.left_out.is_empty() {
                true => {
                    "Start another run, by a merge or by hand with `mode: apply`. It goes on from here."
                }
                false => "Run the workflow again, and select the stacks that are left.",
            };
            let message = format!(
                "A run has {MAX_WAVES} waves, which leaves {count}: {}{more}.",
                left.join(", ")
            );
            self.report.errors.push(Problem::new(message, help));
        }
    }

    /// The record that ends an applying run, unless it must leave none.
    pub fn record(&self) -> Option<Record> {
        let manifest = self.manifest;
        let apply_history = manifest.apply_history.as_ref()?;
        let outcomes = || manifest.affected_stacks.iter().zip(&self.report.stacks);
        let settled: BTreeSet<_> = outcomes()
            .filter(|(_, it)| it.status.is_in_sync())
            .map(|(affected_stack, _)| &affected_stack.id)
            .collect();
        let unsettled = manifest
            .affected_stacks
            .iter()
            .filter(|affected_stack| !settled.contains(&affected_stack.id));
        let held = unsettled
            .flat_map(|affected_stack| &affected_stack.environments)
            .chain(&manifest.left_out)
            .cloned()
            .collect();
        let own: Vec<_> = self
            .job_results
            .iter()
            .flat_map(|job_result| job_result.started.clone())
            .collect();
        let base = Base {
            commit: manifest.run.commit.clone(),
            platform: manifest.platform.clone(),
        };

        let is_cut_short = manifest
            .affected_stacks
            .iter()
            .any(|affected_stack| affected_stack.depth >= MAX_WAVES)
            && settled.len() < manifest.affected_stacks.len();
        let needed: BTreeSet<_> = manifest
            .affected_stacks
            .iter()
            .flat_map(|affected_stack| &affected_stack.needs)
            .map(|at| &manifest.affected_stacks[*at].id)
            .collect();
        let to_skip = settled
            .intersection(&needed)
            .filter(|_| is_cut_short)
            .take(STACKS_PER_RECORD);
        Some(Record::Complete(Complete {
            run: manifest.run.id,
            commit: manifest.run.commit.clone(),
            vanished: manifest
                .vanished
                .iter()
                .filter(|it| !settled.contains(&it.stack))
                .cloned()
                .collect(),
            settled: to_skip.map(|id| (*id).clone()).collect(),
            ..apply_history.complete(&base, &manifest.environments, &held, &own)
        }))
    }

    /// The merged pull requests whose stacks this run went on to apply.
    pub fn applied_pulls(&self) -> BTreeSet<u64> {
        let applies = self
            .job_results
            .iter()
            .filter(|job_result| job_result.step == JobKind::Apply)
            .flat_map(|job_result| &job_result.stacks);
        let mut tried: BTreeSet<_> = applies
            .filter(|it| matches!(it.status, Status::Applied | Status::Failed))
            .map(|it| &it.id)
            .collect();
        self.manifest
            .affected_stacks
            .iter()
            .filter(|affected_stack| affected_stack.reason == Reason::Manual)
            .for_each(|affected_stack| _ = tried.remove(&affected_stack.id));
        let passed = self
            .job_results
            .iter()
            .flat_map(|job_result| &job_result.apply_batches)
            .flat_map(|apply_batch| &apply_batch.stacks);
        passed
            .filter(|(id, _)| tried.contains(id))
            .filter_map(|(_, (pull, _))| *pull)
            .collect()
    }
}

/// What a pull request's failed run reports once a newer push has cancelled it. Its failures say nothing of the change.
pub fn cancelled(report: &Report) -> Report {
    let problem = Problem::new(
        "A newer push to this pull request replaced this run, so its plans are incomplete.",
        "See the newer run, which updates the comment.",
    );
    Report {
        errors: vec![problem],
        run: report.run.clone(),
        ..Report::default()
    }
}

/// Whether each of our labels belongs on the pull request. One that cannot be told is left out.
pub fn labels(report: &Report) -> Vec<(&'static str, bool)> {
    let changes = || report.stacks.iter().flat_map(|stack| &stack.changes);
    let mut labels = vec![
        ("yiac:changes", changes().next().is_some()),
        ("yiac:destroys", changes().any(yiac_plan::Change::destroys)),
        ("yiac:blocked", report.count(Status::Blocked) > 0),
    ];
    // What could not be planned may still do what the last plan did.
    let is_unplanned = report
        .stacks
        .iter()
        .any(|stack| stack.digest.is_none() || stack.status == Status::Waiting);
    labels
        .retain(|(_, is_wanted)| *is_wanted || !(is_unplanned || report.worst() == Status::Failed));
    labels
}
