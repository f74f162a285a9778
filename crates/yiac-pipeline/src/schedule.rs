//! Puts work in waves, and waves in matrix jobs.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use yiac_stack::waves;

use crate::{History, Snapshot, Work};

/// How many waves `.github/workflows/pipeline.yml` has.
pub const MAX_WAVES: usize = 8;
/// Up to this many stacks get a job each. It is far below GitHub's 256, since each job costs a runner's start.
const JOBS_PER_WAVE: usize = 64;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Batch {
    pub key: String,
    pub name: String,
    pub runner: String,
    pub wave: usize,
    pub stacks: Vec<String>,
}

/// Sets what each work needs, and its wave.
pub fn order(works: &mut [Work], head: &Snapshot, history: &History) {
    let places: HashMap<_, _> = works.iter().enumerate().map(|(at, work)| (work.id.clone(), at)).collect();
    let mut memo = HashMap::new();
    let mut needs: Vec<_> = works.iter().map(|work| nearest(&work.id, head, &places, &mut memo)).collect();
    let mut preferred = needs.clone();
    for (at, work) in works.iter().enumerate() {
        let Some(then) = work.deleted_at.as_ref().and_then(|commit| history.snapshots.get(commit)) else { continue };
        // Whatever used a deleted stack goes, or lets go, first.
        for (user, other) in places.iter().filter_map(|(id, other)| Some((then.get(id)?, *other))) {
            if if works[other].deleted_at.is_some() { &user.needs } else { &user.upstreams }.contains(&work.id) {
                needs[at].insert(other);
                preferred[at].insert(other);
            }
        }
        // And it goes before the stacks that it read from change, unless that makes a cycle.
        let upstreams = then.get(&work.id).into_iter().flat_map(|stack| &stack.upstreams);
        upstreams.filter_map(|upstream| places.get(upstream)).for_each(|upstream| _ = preferred[*upstream].insert(at));
    }
    for option in [preferred, needs] {
        let option: Vec<Vec<_>> = option.into_iter().map(Vec::from_iter).collect();
        let waves = waves(&option);
        let is_acyclic = option.iter().enumerate().all(|(at, needs)| needs.iter().all(|need| waves[*need] < waves[at]));
        for (at, needs) in option.into_iter().enumerate() {
            (works[at].depth, works[at].wave) = (waves[at], waves[at]);
            works[at].needs = needs.into_iter().filter(|need| waves[*need] < waves[at]).collect();
        }
        if is_acyclic {
            break;
        }
    }
}

/// If the work is deeper than a run has waves, lets a stack share the wave of those that should have nothing to apply:
/// the ones that the last run `settled`, or else those planned only as a precaution. Where that guess is wrong,
/// `hold_back` makes the stack wait.
pub fn fit_waves(works: &mut [Work], settled: &BTreeSet<String>) {
    if works.iter().all(|work| work.depth < MAX_WAVES) {
        return;
    }
    let is_quiet =
        |work: &Work| if settled.is_empty() { work.reason.is_precaution() } else { settled.contains(&work.id) };
    for at in shallowest_first(works) {
        let after = works[at].needs.iter().map(|need| works[*need].wave + usize::from(!is_quiet(&works[*need])));
        works[at].wave = after.max().unwrap_or(0);
    }
}

/// The places of `works`, each after those that it needs.
pub(super) fn shallowest_first(works: &[Work]) -> Vec<usize> {
    let mut places: Vec<_> = (0..works.len()).collect();
    places.sort_by_key(|at| works[*at].depth);
    places
}

/// The work that `id` needs, looking through the stacks that have none.
fn nearest<'a>(
    id: &str,
    head: &'a Snapshot,
    places: &HashMap<String, usize>,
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
pub fn batches(works: &[Work], default_runner: &str) -> Vec<Batch> {
    let mut groups: BTreeMap<(usize, &str), Vec<&Work>> = BTreeMap::new();
    works.iter().for_each(|work| {
        groups.entry((work.wave, work.runner.as_deref().unwrap_or(default_runner))).or_default().push(work)
    });
    let mut batches = Vec::new();
    for ((wave, runner), mut group) in groups {
        let in_wave = works.iter().filter(|work| work.wave == wave).count();
        let mut jobs = vec![(0, Vec::new()); (group.len() * JOBS_PER_WAVE / in_wave).clamp(1, group.len())];
        group.sort_by_key(|work| std::cmp::Reverse(work.weight));
        for work in group {
            if let Some((weight, stacks)) = jobs.iter_mut().min_by_key(|(weight, _)| *weight) {
                *weight += work.weight;
                stacks.push(work.id.clone());
            }
        }
        jobs.iter_mut().for_each(|(_, stacks)| stacks.sort());
        jobs.sort_by(|a, b| a.1.cmp(&b.1));
        for (_, stacks) in jobs {
            let name = if stacks.len() == 1 {
                stacks[0].clone()
            } else {
                format!("{} and {} more", stacks[0], stacks.len() - 1)
            };
            batches.push(Batch {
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
