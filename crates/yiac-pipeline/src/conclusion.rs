//! How a run ends: its report, its record, and the pull requests that hear of it.

use std::collections::BTreeSet;

use yiac_plan::{Problem, Report, Run, Stage, Status, plural};
use yiac_types::StackId;

use crate::outlook::Outlooks;
use crate::results::{LastWord, gather};
use crate::{Base, Complete, JobKind, JobResult, MAX_ROUNDS, Manifest, Reason, Record};

const LEFT_NAMED: usize = 10;

pub struct Conclusion<'a> {
    manifest: &'a Manifest,
    results: Vec<JobResult>,
    pub report: Report,
}

impl<'a> Conclusion<'a> {
    pub fn new(
        manifest: &'a Manifest,
        mut results: Vec<JobResult>,
        run: &Run,
        stage: Stage,
    ) -> Self {
        results.retain(|result| result.follows(&manifest.run));
        let words = gather(manifest, &results, LastWord::silent);
        let (stacks, left) = if stage == Stage::Apply {
            let outlooks = Outlooks::new(manifest, words, None);
            let places = 0..outlooks.all.len();
            let left = places.clone().filter(|at| outlooks.is_later(*at));
            (
                places.map(|at| outlooks.report(at)).collect(),
                left.map(|at| &manifest.affected_stacks[at].id).collect(),
            )
        } else {
            (
                words.into_iter().map(|word| word.report).collect(),
                Vec::new(),
            )
        };
        let report = Report {
            stage,
            stacks,
            errors: manifest
                .errors
                .iter()
                .chain(results.iter().flat_map(|result| &result.errors))
                .cloned()
                .collect(),
            notes: manifest.notes.clone(),
            run: Some(run.clone()),
            order: manifest.order.clone(),
            ..Report::default()
        };
        let mut conclusion = Self {
            manifest,
            results,
            report,
        };
        if stage == Stage::Apply {
            conclusion.account_for_applies();
            conclusion.name_what_is_left(&left);
        }
        conclusion
    }

    /// Fails the run for each stack that it should have applied and did not.
    fn account_for_applies(&mut self) {
        for (stack, report) in self
            .manifest
            .affected_stacks
            .iter()
            .zip(&mut self.report.stacks)
        {
            if report.status == Status::Changes {
                let message =
                    "No report came from its apply job, which was rejected, cancelled or killed.";
                report.status = Status::Failed;
                report.errors.push(Problem::new(
                    message,
                    "The next run on the default branch plans it again.",
                ));
            } else if report.status == Status::Unchanged && stack.killed_in.is_some() {
                self.report.errors.push(Problem::new(
                    format!("`{}` has nothing to apply, but a killed job may have left resources that no state tracks.", stack.id),
                    "Look in the cloud for what that run planned to create, and delete or import it. The next run passes.",
                ));
            }
        }
    }

    /// Fails the run if some stacks needed a round that never came.
    fn name_what_is_left(&mut self, left: &[&StackId]) {
        if left.is_empty() {
            return;
        }
        let named: Vec<_> = left
            .iter()
            .take(LEFT_NAMED)
            .map(|id| format!("`{id}`"))
            .collect();
        let more = if left.len() > LEFT_NAMED {
            " and more"
        } else {
            ""
        };
        let cause = match self.results.iter().any(|it| it.round == MAX_ROUNDS) {
            true => format!("A run has {MAX_ROUNDS} rounds"),
            false => "The run ended before its next round".to_owned(),
        };
        let message = format!(
            "{cause}, which leaves {}: {}{more}.",
            plural(left.len(), "stack"),
            named.join(", ")
        );
        let help = match self.manifest.left_out.is_empty() {
            true => {
                "Start another run, by a merge or by hand with `mode: apply`. It goes on from here."
            }
            false => "Run the workflow again, and select the stacks that are left.",
        };
        self.report.errors.push(Problem::new(message, help));
    }

    /// The record that ends an applying run, unless it must leave none.
    pub fn record(&self) -> Option<Record> {
        let manifest = self.manifest;
        let history = manifest.apply_history.as_ref()?;
        let outcomes = || manifest.affected_stacks.iter().zip(&self.report.stacks);
        let in_sync: BTreeSet<_> = outcomes()
            .filter(|(_, it)| it.is_in_sync())
            .map(|(stack, _)| &stack.id)
            .collect();
        let out_of_sync = manifest
            .affected_stacks
            .iter()
            .filter(|stack| !in_sync.contains(&stack.id));
        let held: BTreeSet<_> = out_of_sync
            .flat_map(|stack| &stack.environments)
            .chain(&manifest.left_out)
            .cloned()
            .collect();
        tracing::debug!(
            "the run ends, and the bases of these environments stay where they are: [{}]",
            Vec::from_iter(held.iter().map(|it| it.as_str())).join(", ")
        );
        let own: Vec<_> = self
            .results
            .iter()
            .flat_map(|result| result.started.clone())
            .collect();
        let base = Base {
            commit: manifest.run.commit.clone(),
            platform: manifest.platform.clone(),
        };
        Some(Record::Complete(Complete {
            run: manifest.run.id,
            commit: manifest.run.commit.clone(),
            vanished: manifest
                .vanished
                .iter()
                .filter(|it| !in_sync.contains(&it.stack))
                .cloned()
                .collect(),
            ..history.complete(&base, &manifest.environments, &held, &own)
        }))
    }

    /// The merged pull requests whose stacks this run went on to apply.
    pub fn applied_pulls(&self) -> BTreeSet<u64> {
        let applies = self
            .results
            .iter()
            .filter(|result| result.step == JobKind::Apply)
            .flat_map(|result| &result.stacks);
        let mut tried: BTreeSet<_> = applies
            .filter(|it| matches!(it.status, Status::Applied | Status::Failed))
            .map(|it| &it.id)
            .collect();
        // No pull request changed a stack that is affected only because the run is manual.
        for stack in &self.manifest.affected_stacks {
            if stack.reason == Reason::Manual {
                tried.remove(&stack.id);
            }
        }
        let batched = self
            .results
            .iter()
            .flat_map(|result| &result.apply_batches)
            .flat_map(|batch| &batch.stacks);
        batched
            .filter(|(id, _)| tried.contains(id))
            .filter_map(|(_, origin)| origin.pull_request)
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
