//! Shares stacks out among plan jobs, by their size.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use yiac_types::StackId;

use crate::{AffectedStack, Summary};

// Work is counted in entries. Starting a runner and fetching the tools costs about as much as a job's share of them.
const WORK_OF_JOB: usize = 300;
/// What any YAML stack costs: signing in, reading its state, and starting the engine.
const WORK_OF_YAML_STACK: usize = 20;
/// An existing stack also fetches its own modules.
const WORK_OF_EXISTING_STACK: usize = 35;
/// An existing stack's call of a module hides how many resources it makes.
const WORK_OF_MODULE_CALL: usize = 10;
/// Far below GitHub's 256, since few accounts can run that many at once.
const MAX_JOBS: usize = 64;

/// The stacks of one plan job.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PlanBatch {
    /// Names the job in its run, as `ROUND-NUMBER`.
    pub key: String,
    pub name: String,
    pub runner: String,
    pub round: usize,
    pub stacks: Vec<StackId>,
}

/// A guess at how much work the stack's plan is.
pub(crate) fn weight(stack: &Summary) -> usize {
    if stack.folder.is_none() {
        return WORK_OF_YAML_STACK + stack.entries.len();
    }
    let of_block = |name: &String| match name.starts_with("module.") {
        true => WORK_OF_MODULE_CALL,
        false => 1,
    };
    WORK_OF_EXISTING_STACK + stack.entries.iter().map(of_block).sum::<usize>()
}

/// Adds jobs of about equal weight to the `batches` of a round. A job never mixes runners.
pub(crate) fn add_batches<'a>(
    batches: &mut Vec<PlanBatch>,
    round: usize,
    stacks: impl IntoIterator<Item = &'a AffectedStack>,
    default_runner: &str,
) {
    let mut groups: BTreeMap<&str, Vec<&AffectedStack>> = BTreeMap::new();
    for stack in stacks {
        let runner = stack.runner.as_deref().unwrap_or(default_runner);
        groups.entry(runner).or_default().push(stack);
    }
    let wanted: usize = groups.values().map(|group| jobs_wanted(group)).sum();
    for (runner, group) in groups {
        let jobs = jobs_wanted(&group) * MAX_JOBS / wanted.max(MAX_JOBS);
        for stacks in balance(group, jobs.max(1)) {
            let name = match stacks.len() {
                1 => stacks[0].to_string(),
                count => format!("{} and {} more", stacks[0], count - 1),
            };
            batches.push(PlanBatch {
                key: format!("{round}-{}", batches.len() + 1),
                name,
                runner: runner.to_owned(),
                round,
                stacks,
            });
        }
    }
}

/// A stack cannot be split, so even the largest asks for one job only.
fn jobs_wanted(stacks: &[&AffectedStack]) -> usize {
    let work = stacks.iter().map(|stack| stack.weight.min(WORK_OF_JOB));
    work.sum::<usize>().div_ceil(WORK_OF_JOB)
}

/// Gives each stack, heaviest first, to the job that has the least so far.
fn balance(mut stacks: Vec<&AffectedStack>, count: usize) -> Vec<Vec<StackId>> {
    let mut jobs = vec![(0, Vec::new()); count];
    stacks.sort_by_key(|stack| std::cmp::Reverse(stack.weight));
    for stack in stacks {
        if let Some((weight, ids)) = jobs.iter_mut().min_by_key(|(weight, _)| *weight) {
            *weight += stack.weight;
            ids.push(stack.id.clone());
        }
    }
    let mut jobs: Vec<_> = jobs.into_iter().map(|(_, ids)| ids).collect();
    jobs.iter_mut().for_each(|ids| ids.sort());
    jobs.sort();
    jobs
}
