//! Puts the affected stacks in waves, and waves in matrix jobs.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use yiac_types::StackId;

use crate::{AffectedStack, ApplyOrder, Baseline, Snapshot};

/// How many waves `.github/workflows/pipeline.yml` has.
pub const MAX_WAVES: usize = 8;
/// Up to this many stacks get a job each. It is far below GitHub's 256, since each job costs a runner's start.
const JOBS_PER_WAVE: usize = 64;

/// The stacks of one plan job.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PlanBatch {
    pub key: String,
    pub name: String,
    pub runner: String,
    pub wave: usize,
    pub stacks: Vec<StackId>,
}

/// Sets what each affected stack needs, and its wave.
pub(crate) fn order(affected: &mut [AffectedStack], head: &Snapshot, baseline: &Baseline) {
    let places: HashMap<_, _> = affected
        .iter()
        .enumerate()
        .map(|(at, stack)| (stack.id.clone(), at))
        .collect();
    let mut memo = HashMap::new();
    let mut needs: Vec<_> = affected
        .iter()
        .map(|stack| nearest(&stack.id, head, &places, &mut memo))
        .collect();
    let mut preferred = needs.clone();
    for (at, stack) in affected.iter().enumerate() {
        let Some(then) = stack
            .deleted_at
            .as_ref()
            .and_then(|commit| baseline.snapshots.get(commit))
        else {
            continue;
        };
        // Whatever used a deleted stack goes, or lets go, first.
        for (user, other) in places
            .iter()
            .filter_map(|(id, other)| Some((then.get(id)?, *other)))
        {
            let is_deleted_too = affected[other].deleted_at.is_some();
            let used = if is_deleted_too {
                &user.needs
            } else {
                &user.upstreams
            };
            if used.contains(&stack.id) {
                needs[at].insert(other);
                preferred[at].insert(other);
            }
        }
        // The deleted stack goes before the stacks that it read from change, unless that makes a cycle.
        let upstreams = then
            .get(&stack.id)
            .into_iter()
            .flat_map(|stack| &stack.upstreams);
        upstreams
            .filter_map(|upstream| places.get(upstream))
            .for_each(|upstream| _ = preferred[*upstream].insert(at));
    }
    let to_order = |needs: Vec<BTreeSet<usize>>| {
        ApplyOrder::new(needs.into_iter().map(Vec::from_iter).collect())
    };
    let mut order = to_order(preferred);
    if order.has_cycle() {
        order = to_order(needs);
    }
    for (at, stack) in affected.iter_mut().enumerate() {
        (stack.depth, stack.wave) = (order.wave_of(at), order.wave_of(at));
        stack.needs = order.needs(at).collect();
    }
}

/// If the stacks are deeper than a run has waves, lets a stack share a wave with those that should have nothing to
/// apply. Those are the stacks that the last run `settled`, or else the ones planned only as a precaution. Where that
/// guess is wrong, `hold_back` makes the stack wait.
pub(crate) fn fit_waves(affected: &mut [AffectedStack], settled: &BTreeSet<StackId>) {
    if affected.iter().all(|stack| stack.depth < MAX_WAVES) {
        return;
    }
    let is_quiet = |stack: &AffectedStack| {
        if settled.is_empty() {
            stack.reason.is_precaution()
        } else {
            settled.contains(&stack.id)
        }
    };
    for at in shallowest_first(affected) {
        let after = affected[at]
            .needs
            .iter()
            .map(|need| affected[*need].wave + usize::from(!is_quiet(&affected[*need])));
        affected[at].wave = after.max().unwrap_or(0);
    }
}

/// The places of `affected`, each after those that it needs.
pub(super) fn shallowest_first(affected: &[AffectedStack]) -> Vec<usize> {
    let mut places: Vec<_> = (0..affected.len()).collect();
    places.sort_by_key(|at| affected[*at].depth);
    places
}

/// The places of the affected stacks that `id` needs, directly or through stacks that are not affected.
fn nearest<'a>(
    id: &str,
    head: &'a Snapshot,
    places: &HashMap<StackId, usize>,
    memo: &mut HashMap<&'a str, BTreeSet<usize>>,
) -> BTreeSet<usize> {
    let mut found = BTreeSet::new();
    for need in head.get(id).into_iter().flat_map(|stack| &stack.needs) {
        if let Some(at) = places.get(need) {
            found.insert(*at);
            continue;
        }
        if !memo.contains_key(need.as_str()) {
            memo.insert(need, BTreeSet::new());
            let beyond = nearest(need, head, places, memo);
            memo.insert(need, beyond);
        }
        found.extend(&memo[need.as_str()]);
    }
    found
}

/// Splits each wave into jobs of about equal weight. A job never mixes runners.
pub(crate) fn batches(affected: &[AffectedStack], default_runner: &str) -> Vec<PlanBatch> {
    let mut groups: BTreeMap<(usize, &str), Vec<&AffectedStack>> = BTreeMap::new();
    for stack in affected {
        let runner = stack.runner.as_deref().unwrap_or(default_runner);
        groups.entry((stack.wave, runner)).or_default().push(stack);
    }
    let mut batches = Vec::new();
    for ((wave, runner), mut group) in groups {
        let in_wave = affected.iter().filter(|stack| stack.wave == wave).count();
        let mut jobs =
            vec![(0, Vec::new()); (group.len() * JOBS_PER_WAVE / in_wave).clamp(1, group.len())];
        group.sort_by_key(|stack| std::cmp::Reverse(stack.weight));
        for stack in group {
            if let Some((weight, stacks)) = jobs.iter_mut().min_by_key(|(weight, _)| *weight) {
                *weight += stack.weight;
                stacks.push(stack.id.clone());
            }
        }
        jobs.iter_mut().for_each(|(_, stacks)| stacks.sort());
        jobs.sort_by(|a, b| a.1.cmp(&b.1));
        for (_, stacks) in jobs {
            let name = if stacks.len() == 1 {
                stacks[0].to_string()
            } else {
                format!("{} and {} more", stacks[0], stacks.len() - 1)
            };
            batches.push(PlanBatch {
                key: format!("{}-{}", wave + 1, batches.len() + 1),
                name,
                runner: runner.to_owned(),
                wave,
                stacks,
            });
        }
    }
    batches
}
