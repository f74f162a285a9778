//! Works out which affected stacks must be in sync before which.

use std::collections::{BTreeSet, HashMap};

use yiac_types::StackId;

use crate::{AffectedStack, ApplyOrder, Baseline, Snapshot};

/// Sets what each affected stack needs, and its depth.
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
        stack.depth = order.wave_of(at);
        stack.needs = order.needs(at).collect();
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
