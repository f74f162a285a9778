//! Combines what a run's jobs reported. Silence is failure.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use yiac_plan::{Problem, Run, Safe, StackReport, Status};

use crate::schedule::shallowest_first;
use crate::{Pass, SecretTags, Work};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Step {
    Plan,
    Review,
    Apply,
}

/// What one job reports. A review's sheet is the *ticket* that its wave's apply jobs act on.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Sheet {
    pub run: Run,
    pub step: Step,
    pub stacks: Vec<StackReport>,
    #[serde(default)]
    pub passes: Vec<Pass>,
    /// The `started` records that it stored, with their environments.
    #[serde(default)]
    pub started: Vec<(u64, String)>,
    /// What went wrong beyond any one stack.
    #[serde(default)]
    pub errors: Vec<Problem>,
    /// Of the plan identity's secrets.
    #[serde(default)]
    pub secret_tags: SecretTags,
}

impl Sheet {
    pub fn new(run: &Run, step: Step, stacks: Vec<StackReport>) -> Self {
        let (passes, started, errors, secret_tags) = Default::default();
        Self { run: run.clone(), step, stacks, passes, started, errors, secret_tags }
    }

    /// Whether it belongs to the run that `discovered` the work, or to a partial re-run of it.
    pub fn follows(&self, discovered: &Run) -> bool {
        (self.run.id, &self.run.commit) == (discovered.id, &discovered.commit) && self.run.attempt >= discovered.attempt
    }
}

/// The last word on each work, in the works' order.
pub fn gather(works: &[Work], sheets: &[Sheet], discovered: &Run) -> Vec<StackReport> {
    let mut sheets: Vec<_> = sheets.iter().filter(|sheet| sheet.follows(discovered)).collect();
    sheets.sort_by_key(|sheet| (sheet.run.attempt, sheet.step));
    let is_credible = |step: Step, stack: &StackReport| {
        stack.is_consistent() && (stack.status != Status::Applied || step != Step::Plan)
    };
    let said = sheets.iter().flat_map(|sheet| sheet.stacks.iter().filter(|stack| is_credible(sheet.step, stack)));
    let latest: HashMap<_, _> = said.map(|stack| (&stack.id, stack)).collect();
    let silent = |work: &Work| {
        let problem =
            Problem::new("No usable report came from its plan job.", "See that job's log, and re-run all jobs.");
        StackReport::new(&work.id).stopped(Status::Failed, problem)
    };
    let report = |work: &Work| {
        let mut report = latest.get(&work.id).map_or_else(|| silent(work), |stack| (*stack).clone());
        add_history(work, &mut report, discovered);
        report
    };
    works.iter().map(report).collect()
}

/// Adds what the manifest knows of a stack and its own job does not, unless a ticket has passed that on already.
fn add_history(work: &Work, report: &mut StackReport, run: &Run) {
    let add = |list: &mut Vec<Safe>, text: String| {
        let text = Safe::new(text);
        if !list.contains(&text) {
            list.push(text);
        }
    };
    report.production |= work.guard.production;
    if let Some(commit) = &work.deleted_at {
        add(&mut report.notes, format!("Its folder is gone, so this destroys the stack as it was at {commit:.7}."));
    }
    if let Some(id) = work.killed_in {
        let caution = format!(
            "An apply job was killed before it reported, so things may have been made that the state does not know of: {} It may also still hold the lock on {}, which `yiac unlock {}` shows and releases.",
            Run { id, ..run.clone() }.url(),
            report.state,
            work.id
        );
        add(&mut report.cautions, caution);
    }
}

/// Makes each stack of `wave` wait if something that it needs is not settled.
pub fn hold_back(works: &[Work], reports: &mut [StackReport], wave: usize) {
    for at in shallowest_first(works).into_iter().filter(|at| works[*at].wave == wave) {
        if let Some(need) = works[at].needs.iter().find(|need| !reports[**need].status.is_settled()) {
            reports[at].wait(&format!("It comes after `{}`, which has not applied.", works[*need].id));
            reports[at].errors.clear();
        }
    }
}
