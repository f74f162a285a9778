//! Puts affected stack in waves, and waves in matrix jobs.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use yiac_stack::waves;
use yiac_types::StackId;

use crate::{AffectedStack, Baseline, Snapshot};

/// How many waves `.github/workflows/pipeline.yml` has.
pub const MAX_WAVES: usize = 8;
/// Up to this many stacks get a job each. It is far below GitHub's 256, since each job costs a runner's start.
const JOBS_PER_WAVE: usize = 64;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PlanBatch {
    pub key: String,
    pub name: String,
    pub runner: String,
    pub wave: usize,
    pub stacks: Vec<StackId>,
}

/// Sets what each affected stack needs, and its wave.
pub fn order(affected_stacks: &mut [AffectedStack], head: &Snapshot, baseline: &Baseline) {
    let places: HashMap<_, _> = affected_stacks
        .iter()
        .enumerate()
        .map(|(at, affected_stack)| (affected_stack.id.clone(), at))
        .collect();
    let mut memo = HashMap::new();
    let mut needs: Vec<_> = affected_stacks
        .iter()
        .map(|affected_stack| nearest(&affected_stack.id, head, &places, &mut memo))
        .collect();
    let mut preferred = needs.clone();
    for (at, affected_stack) in affected_stacks.iter().enumerate() {
        let Some(then) = affected_stack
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
            if if affected_stacks[other].deleted_at.is_some() {
                &user.needs
            } else {
                &user.upstreams
            }
            .contains(&affected_stack.id)
            {
                needs[at].insert(other);
                preferred[at].insert(other);
            }
        }
        // And it goes before the stacks that it read from change, unless that makes a cycle.
        let upstreams = then
            .get(&affected_stack.id)
            .into_iter()
            .flat_map(|stack| &stack.upstreams);
        upstreams
            .filter_map(|upstream| places.get(upstream))
            .for_each(|upstream| _ = preferred[*upstream].insert(at));
    }
    for option in [preferred, needs] {
        let option: Vec<Vec<_>> = option.into_iter().map(Vec::from_iter).collect();
        let waves = waves(&option);
        let is_acyclic = option
            .iter()
            .enumerate()
            .all(|(at, needs)| needs.iter().all(|need| waves[*need] < waves[at]));
        for (at, needs) in option.into_iter().enumerate() {
            (affected_stacks[at].depth, affected_stacks[at].wave) = (waves[at], waves[at]);
            affected_stacks[at].needs = needs
                .into_iter()
                .filter(|need| waves[*need] < waves[at])
                .collect();
        }
        if is_acyclic {
            break;
        }
    }
}

/// If the affected stack is deeper than a run has waves, lets a stack share the wave of those that should have nothing to apply:
/// the ones that the last run `settled`, or else those planned only as a precaution. Where that guess is wrong,
/// `hold_back` makes the stack wait.
pub fn fit_waves(affected_stacks: &mut [AffectedStack], settled: &BTreeSet<StackId>) {
    if affected_stacks
        .iter()
        .all(|affected_stack| affected_stack.depth < MAX_WAVES)
    {
        return;
    }
    let is_quiet = |affected_stack: &AffectedStack| {
        if settled.is_empty() {
            affected_stack.reason.is_precaution()
        } else {
            settled.contains(&affected_stack.id)
        }
    };
    for at in shallowest_first(affected_stacks) {
        let after = affected_stacks[at].needs.iter().map(|need| {
            affected_stacks[*need].wave + usize::from(!is_quiet(&affected_stacks[*need]))
        });
        affected_stacks[at].wave = after.max().unwrap_or(0);
    }
}

/// The places of `affected_stacks`, each after those that it needs.
pub(super) fn shallowest_first(affected_stacks: &[AffectedStack]) -> Vec<usize> {
    let mut places: Vec<_> = (0..affected_stacks.len()).collect();
    places.sort_by_key(|at| affected_stacks[*at].depth);
    places
}

/// The affected stack that `id` needs, looking through the stacks that have none.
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
pub fn batches(affected_stacks: &[AffectedStack], default_runner: &str) -> Vec<PlanBatch> {
    let mut groups: BTreeMap<(usize, &str), Vec<&AffectedStack>> = BTreeMap::new();
    affected_stacks.iter().for_each(|affected_stack| {
        groups
            .entry((
                affected_stack.wave,
                affected_stack.runner.as_deref().unwrap_or(default_runner),
            ))
            .or_default()
            .push(affected_stack)
    });
    let mut batches = Vec::new();
    for ((wave, runner), mut group) in groups {
        let in_wave = affected_stacks
            .iter()
            .filter(|affected_stack| affected_stack.wave == wave)
            .count();
        let mut jobs =
            vec![(0, Vec::new()); (group.len() * JOBS_PER_WAVE / in_wave).clamp(1, group.len())];
        group.sort_by_key(|affected_stack| std::cmp::Reverse(affected_stack.weight));
        for affected_stack in group {
            if let Some((weight, stacks)) = jobs.iter_mut().min_by_key(|(weight, _)| *weight) {
                *weight += affected_stack.weight;
                stacks.push(affected_stack.id.clone());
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
