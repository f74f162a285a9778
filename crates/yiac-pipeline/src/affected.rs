//! Which stacks a commit affects, and why.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use yiac_types::StackId;

use crate::{AffectedStack, Baseline, PreviousLocation, Reason, Snapshot, Summary};

type Affected<'a> = BTreeMap<&'a StackId, AffectedStack>;
/// The stack of the head that has each state.
type Owners<'a> = HashMap<String, &'a StackId>;

/// Whether two stacks share most of their entries.
pub fn are_alike(a: &BTreeSet<String>, b: &BTreeSet<String>) -> bool {
    2 * a.intersection(b).count() > a.len().max(b.len())
}

fn affect(id: &StackId, summary: &Summary, reason: Reason) -> AffectedStack {
    AffectedStack {
        id: id.to_owned(),
        reason,
        environments: vec![summary.environment.clone()],
        guard: summary.guard.clone(),
        runner: summary.runner.clone(),
        weight: crate::batches::weight(summary),
        ..AffectedStack::default()
    }
}

/// The affected stacks in order of ID, deleted ones included. With `all`, every other stack gets that reason.
pub fn find_affected(
    head: &Snapshot,
    baseline: &Baseline,
    all: Option<&Reason>,
) -> Vec<AffectedStack> {
    let owners: Owners = head
        .iter()
        .filter_map(|(id, summary)| Some((summary.state()?, id)))
        .collect();
    let mut reasons: BTreeMap<&StackId, Reason> = head
        .iter()
        .filter_map(|(id, summary)| Some((id, baseline.reason(id, summary)?)))
        .collect();
    for (id, commit) in &baseline.started {
        let state = baseline
            .snapshots
            .get(commit)
            .and_then(|snapshot| snapshot.get(id)?.state());
        // The stack may have the same ID now, or the same state under another ID.
        let heirs = [
            head.get_key_value(id).map(|(id, _)| id),
            state.and_then(|state| owners.get(&state).copied()),
        ];
        for heir in heirs.into_iter().flatten() {
            reasons
                .entry(heir)
                .or_insert_with(|| Reason::ApplyBegan(commit.clone()));
        }
    }
    spread_to_readers(head, &mut reasons);
    for (id, reason) in head.keys().filter_map(|id| Some((id, all?))) {
        reasons.entry(id).or_insert_with(|| reason.clone());
    }
    let mut affected: Affected = reasons
        .into_iter()
        .map(|(id, reason)| (id, affect(id, &head[id], reason)))
        .collect();
    hold_upstream_environments(head, &mut affected);
    add_moved_and_deleted(head, baseline, &owners, &mut affected);
    affected.into_values().collect()
}

/// Follows each stack that may have resources to the head: by its state, else by its ID. If neither is there, the stack
/// was deleted.
fn add_moved_and_deleted<'a>(
    head: &'a Snapshot,
    baseline: &'a Baseline,
    owners: &Owners<'a>,
    affected: &mut Affected<'a>,
) {
    let known = baseline.known();
    let known_states: HashSet<_> = known
        .iter()
        .filter_map(|(.., summary)| summary.state())
        .collect();
    let known_ids: HashSet<_> = known.iter().map(|(id, ..)| *id).collect();
    let is_new = |id: &StackId, summary: &Summary| {
        !known_ids.contains(id)
            && summary
                .state()
                .is_some_and(|it| !known_states.contains(&it))
    };
    let newcomers: Vec<_> = head
        .iter()
        .filter(|(id, summary)| is_new(id, summary))
        .collect();
    // Such a stack may be one that is gone, under a new name. It holds back that one's environment until it loads.
    let unread = head
        .iter()
        .find(|(id, summary)| summary.is_unread() && !known_ids.contains(id));
    for (id, commit, old) in known {
        let previous_location = |id: &StackId, summary: &Summary| {
            summary.backend.clone().map(|backend| PreviousLocation {
                id: id.to_owned(),
                backend,
            })
        };
        let by_state = old.state().and_then(|state| owners.get(&state).copied());
        let maybe = unread.filter(|_| old.folder.is_some() && !head.contains_key(id));
        if let Some(owner) = by_state.or(maybe.map(|(id, _)| id)) {
            let moved = affected.get_mut(owner);
            if let Some(stack) =
                moved.filter(|stack| !stack.environments.contains(&old.environment))
            {
                stack.environments.push(old.environment.clone());
            }
        } else if let Some(summary) = head.get(id) {
            let stack = affected
                .entry(id)
                .or_insert_with(|| affect(id, summary, Reason::StateMoved));
            stack.previous_location = stack
                .previous_location
                .take()
                .or_else(|| previous_location(id, old));
        } else if !affected.contains_key(id) {
            let mut deleted = AffectedStack {
                deleted_at: Some(commit.to_owned()),
                ..affect(id, old, Reason::Deleted)
            };
            // A new stack with much the same entries may be this one, renamed without its state.
            let name = |id: &StackId| id.rsplit('/').next().map(str::to_owned);
            let alike = newcomers
                .iter()
                .filter(|(_, new)| are_alike(&new.entries, &old.entries));
            if let Some((new_id, new)) = alike.min_by_key(|(new_id, new)| {
                (new.environment != old.environment, name(new_id) != name(id))
            }) {
                deleted.previous_location = previous_location(new_id, new);
                if let Some(newcomer) = affected.get_mut(new_id) {
                    newcomer.previous_location = previous_location(id, old);
                }
            }
            affected.insert(id, deleted);
        }
    }
}

/// A stack that reads from an affected stack is affected too.
fn spread_to_readers<'a>(head: &'a Snapshot, reasons: &mut BTreeMap<&'a StackId, Reason>) {
    let mut readers: HashMap<&StackId, Vec<&StackId>> = HashMap::new();
    for (id, summary) in head {
        summary
            .upstreams
            .iter()
            .for_each(|upstream| readers.entry(upstream).or_default().push(id));
    }
    let mut pending: Vec<_> = reasons.keys().copied().collect();
    while let Some(upstream) = pending.pop() {
        for reader in readers.remove(upstream).unwrap_or_default() {
            reasons
                .entry(reader)
                .or_insert_with(|| Reason::ReadsFrom(upstream.to_owned()));
            pending.push(reader);
        }
    }
}

/// A reader is affected only while its upstream is, so the base of the upstream's environment must wait for the reader.
fn hold_upstream_environments(head: &Snapshot, affected: &mut Affected) {
    let ids: HashSet<_> = affected.keys().copied().collect();
    for (id, stack) in affected {
        let (mut pending, mut seen) = (vec![&head[*id]], HashSet::new());
        while let Some(summary) = pending.pop() {
            if !stack.environments.contains(&summary.environment) {
                stack.environments.push(summary.environment.clone());
            }
            let upstreams = summary
                .upstreams
                .iter()
                .filter(|id| ids.contains(id) && seen.insert(*id));
            pending.extend(upstreams.map(|id| &head[id]));
        }
    }
}
