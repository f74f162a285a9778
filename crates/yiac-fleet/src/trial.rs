//! What one consumer has run on a candidate.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::Serialize;
use yiac_github::{CalledRun, Client, Error};
use yiac_pipeline::EVIDENCE_TASK;
use yiac_plan::{Problem, plural};

use crate::Role;
use crate::rollout::{Candidate, Origin};

#[derive(Default, Serialize)]
pub struct Participant {
    pub name: String,
    pub role: Option<Role>,
    pub r#ref: Option<String>,
    pub pull_request: Option<String>,
    /// Whole days since its default branch first passed on the candidate.
    pub days: Option<u32>,
    /// The pipeline's runs that passed.
    pub plans: usize,
    /// Counted by the stack.
    pub applies: usize,
    pub drift_runs: usize,
    pub excused: BTreeSet<u64>,
    /// What keeps the candidate from being ready.
    pub obstacles: Vec<String>,
    /// Why its evidence could not be read.
    pub errors: Vec<Problem>,
}

impl Participant {
    pub(super) async fn gather(
        &mut self,
        github: &Client,
        candidate: &Candidate<'_>,
        origin: &Origin,
        base: &str,
    ) -> Result<(), Error> {
        let runs = github.runs_since(origin.created).await?;
        let of = |file: &'static str| {
            runs.iter()
                .filter(move |run| run.calls(&origin.repository, file, candidate.tag))
        };
        let has_passed = |run: &&CalledRun| run.conclusion.as_deref() == Some("success");
        let has_failed = |run: &&CalledRun| {
            matches!(
                run.conclusion.as_deref(),
                Some("failure" | "timed_out" | "startup_failure")
            )
        };
        self.plans = of("pipeline.yml").filter(has_passed).count();
        self.drift_runs = of("drift.yml")
            .filter(|run| has_passed(run) || has_failed(run))
            .count();
        let is_merged = |run: &&CalledRun| {
            ["push", "workflow_dispatch"].contains(&&*run.event)
                && run.head_branch.as_deref() == Some(base)
        };
        let start = of("pipeline.yml")
            .filter(has_passed)
            .filter(is_merged)
            .map(|run| run.created_at)
            .min();
        self.days = start
            .map(|start| (Timestamp::now().duration_since(start).as_hours().max(0) / 24) as u32);

        let failed = of("pipeline.yml").chain(of("drift.yml")).filter(has_failed);
        let mut failures: BTreeSet<_> = failed
            .map(|run| (run.id, format!("failed: {}", run.html_url)))
            .collect();
        let mut applied = BTreeSet::new();
        for page in 1.. {
            let (records, has_older) = github.records(EVIDENCE_TASK, page).await?;
            let applies = records
                .iter()
                .filter_map(|record| record.payload["applies"].as_array())
                .flatten();
            for apply in applies.filter(|apply| apply["platform_ref"] == candidate.tag) {
                let (run, stack) = (
                    apply["run"].as_u64().unwrap_or(0),
                    apply["stack"].as_str().unwrap_or_default(),
                );
                // A retry may have stored a record twice.
                match apply["status"] == "applied" {
                    true => applied.insert((run, stack.to_owned())),
                    false => failures.insert((run, format!("failed to apply `{stack}`"))),
                };
            }
            if !has_older
                || records
                    .last()
                    .is_some_and(|record| record.created_at < origin.created)
            {
                break;
            }
        }
        self.applies = applied.len();
        for (run, what) in failures {
            match candidate.excused.contains(&run) {
                true => drop(self.excused.insert(run)),
                false => self.obstacles.push(format!("run {run} {what}")),
            }
        }
        let is_new =
            |(_, changed): &(String, Timestamp)| start.is_some_and(|start| *changed >= start);
        let drift = github.open_drift().await?.into_iter().filter(is_new);
        self.obstacles
            .extend(drift.map(|(url, _)| format!("it has drifted during the trial: {url}")));
        Ok(())
    }

    /// For one whose default branch is on the candidate.
    pub(super) fn judge(&mut self, candidate: &Candidate) {
        self.obstacles.extend(match self.days {
            None => Some("its default branch has no passing run on the candidate".to_owned()),
            Some(days) => (days < candidate.days)
                .then(|| format!("{} to go", plural((candidate.days - days) as usize, "day"))),
        });
    }
}
