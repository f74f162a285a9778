//! Combines what a run's jobs reported. Silence is failure.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use yiac_plan::{Problem, Run, Safe, StackReport, Status};
use yiac_types::{EnvironmentId, StackId};

use crate::{AffectedStack, ApplyBatch, Manifest, PlanBatch, SecretTags};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum JobKind {
    Plan,
    Review,
    Apply,
}

/// What one job reports. The result of a review job is the *approval ticket* that its round's apply jobs act on.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct JobResult {
    pub run: Run,
    /// Counted from 1. A run that does not apply has one round.
    pub round: usize,
    pub step: JobKind,
    pub stacks: Vec<StackReport>,
    #[serde(default)]
    pub apply_batches: Vec<ApplyBatch>,
    /// In a ticket, the plan jobs of the next round.
    #[serde(default)]
    pub replans: Vec<PlanBatch>,
    /// In a ticket, the further plan jobs that the next round needs if an apply does not go as its plan said.
    #[serde(default)]
    pub spare_replans: Vec<PlanBatch>,
    /// For each stack that the job applied, the stacks whose values from it were seen to stay as they were.
    #[serde(default)]
    pub unmoved_readers: BTreeMap<StackId, BTreeSet<StackId>>,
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
    pub fn new(run: &Run, round: usize, step: JobKind, stacks: Vec<StackReport>) -> Self {
        Self {
            run: run.clone(),
            round,
            step,
            stacks,
            apply_batches: Vec::new(),
            replans: Vec::new(),
            spare_replans: Vec::new(),
            unmoved_readers: BTreeMap::new(),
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

    pub(crate) fn moment(&self) -> Moment {
        Moment {
            attempt: self.run.attempt,
            round: self.round,
            step: self.step,
        }
    }

    pub fn all_replans(&self) -> impl Iterator<Item = &PlanBatch> {
        self.replans.iter().chain(&self.spare_replans)
    }

    pub(crate) fn asks_to_replan(&self, id: &StackId) -> bool {
        self.all_replans()
            .any(|batch| batch.stacks.binary_search(id).is_ok())
    }
}

/// When in a run a job reported. Later moments compare as greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Moment {
    pub attempt: u64,
    pub round: usize,
    pub step: JobKind,
}

/// The latest that any job said of one stack.
pub(crate) struct LastWord<'a> {
    pub report: StackReport,
    pub moment: Moment,
    /// From its apply job, the stacks for which it moved no value.
    pub unmoved_readers: Option<&'a BTreeSet<StackId>>,
}

impl<'a> LastWord<'a> {
    fn at_start(report: StackReport, run: &Run) -> Self {
        Self {
            report,
            moment: Moment {
                attempt: run.attempt,
                round: 1,
                step: JobKind::Plan,
            },
            unmoved_readers: None,
        }
    }

    /// For a stack whose plan job said nothing.
    pub fn silent(stack: &AffectedStack, run: &Run) -> Self {
        let problem = Problem::new(
            "No usable report came from its plan job.",
            "See that job's log, and re-run all jobs.",
        );
        let mut report = StackReport::new(&stack.id).stopped(Status::Failed, problem);
        add_run_facts(stack, &mut report, run);
        Self::at_start(report, run)
    }

    /// For a stack that was dealt with before the results at hand.
    pub fn in_sync(stack: &AffectedStack, run: &Run) -> Self {
        let report = StackReport {
            status: Status::Applied,
            ..StackReport::new(&stack.id)
        };
        Self::at_start(report, run)
    }
}

/// The last word on each affected stack, in the manifest's order. `if_absent` speaks for one that no result has.
pub(crate) fn gather<'a>(
    manifest: &Manifest,
    results: impl IntoIterator<Item = &'a JobResult>,
    if_absent: fn(&AffectedStack, &Run) -> LastWord<'a>,
) -> Vec<LastWord<'a>> {
    let mut results: Vec<_> = results
        .into_iter()
        .filter(|result| result.follows(&manifest.run))
        .collect();
    results.sort_by_key(|result| result.moment());
    let is_credible = |step: JobKind, report: &StackReport| {
        report.is_consistent() && (report.status != Status::Applied || step != JobKind::Plan)
    };
    let said = results.into_iter().flat_map(|result| {
        let reports = result.stacks.iter();
        reports
            .filter(move |report| is_credible(result.step, report))
            .map(move |report| (&report.id, (report, result)))
    });
    let latest: HashMap<_, _> = said.collect();
    let word = |stack: &AffectedStack| {
        let Some(&(report, result)) = latest.get(&stack.id) else {
            return if_absent(stack, &manifest.run);
        };
        let mut report = report.clone();
        add_run_facts(stack, &mut report, &manifest.run);
        LastWord {
            report,
            moment: result.moment(),
            unmoved_readers: result.unmoved_readers.get(&stack.id),
        }
    };
    manifest.affected_stacks.iter().map(word).collect()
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
