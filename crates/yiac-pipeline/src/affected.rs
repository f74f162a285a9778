//! Which stacks a commit affects, and why.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use yiac_types::{CommitId, EnvironmentId, StackId};

use crate::{AffectedStack, ApplyHistory, Base, PreviousLocation, Reason, Snapshot, Summary};

/// What the head is compared with.
#[derive(Default)]
pub struct Baseline {
    /// By environment.
    pub bases: BTreeMap<EnvironmentId, Base>,
    /// Stacks that an apply began on and no run has settled, with that apply's commit; newest first.
    pub started: Vec<(StackId, CommitId)>,
    /// By commit. A commit that is gone has none.
    pub snapshots: BTreeMap<CommitId, Snapshot>,
    pub platform: String,
    /// The reason to give for an environment that has no base.
    pub without_base: Reason,
    /// The environments whose stacks are all affected, because their records are not confirmed.
    pub doubted: BTreeSet<EnvironmentId>,
    /// The stacks that the last run settled, if it had too few waves.
    pub settled: BTreeSet<StackId>,
}

/// Whether two stacks share most of their entries.
pub fn are_alike(a: &BTreeSet<String>, b: &BTreeSet<String>) -> bool {
    2 * a.intersection(b).count() > a.len().max(b.len())
}

impl Baseline {
    pub fn of(
        apply_history: &ApplyHistory,
        snapshots: BTreeMap<CommitId, Snapshot>,
        platform: &str,
    ) -> Self {
        let open = apply_history.open.iter().map(|open| &open.started);
        let bases = apply_history.bases();
        Self {
            started: open
                .flat_map(|it| it.stacks.iter().map(|id| (id.clone(), it.commit.clone())))
                .collect(),
            snapshots,
            platform: platform.to_owned(),
            without_base: if apply_history.passed_over.is_empty() {
                Reason::NeverApplied
            } else {
                Reason::UnconfirmedRecords
            },
            doubted: bases
                .keys()
                .filter(|environment| apply_history.doubts(environment))
                .cloned()
                .collect(),
            settled: apply_history
                .last
                .as_ref()
                .map(|last| last.settled.clone())
                .unwrap_or_default(),
            bases,
        }
    }

    /// Every stack that may have resources, with the commit that describes it; the latest word on each comes first.
    fn known(&self) -> Vec<(&StackId, &CommitId, &Summary)> {
        let started = self
            .started
            .iter()
            .filter_map(|(id, commit)| Some((id, commit, self.snapshots.get(commit)?.get(id)?)));
        let based = self.snapshots.iter().flat_map(|(commit, snapshot)| {
            snapshot.iter().map(move |(id, stack)| (id, commit, stack))
        });
        let is_base = |commit: &CommitId, stack: &Summary| {
            self.bases
                .get(&stack.environment)
                .is_some_and(|base| base.commit == *commit)
        };
        started
            .chain(based.filter(|(_, commit, stack)| is_base(commit, stack)))
            .collect()
    }

    fn reason(&self, id: &StackId, stack: &Summary) -> Option<Reason> {
        let Some(base) = self.bases.get(&stack.environment) else {
            return Some(self.without_base.clone());
        };
        let Some(snapshot) = self.snapshots.get(&base.commit) else {
            return Some(Reason::BaseIsGone(base.commit.clone()));
        };
        let Some(old) = snapshot.get(id) else {
            return Some(Reason::New);
        };
        if old.state() != stack.state() && old.backend.is_some() {
            Some(Reason::StateMoved)
        } else if old.entries != stack.entries {
            Some(Reason::EntriesChanged)
        } else if old.fingerprint != stack.fingerprint || stack.fingerprint.is_none() {
            Some(Reason::CodeChanged)
        } else if base.platform != self.platform {
            Some(Reason::PlatformChanged)
        } else if self.doubted.contains(&stack.environment) {
            Some(Reason::UnconfirmedRecords)
        } else {
            stack.unknown_path.clone().map(Reason::UnknownPath)
        }
    }
}

fn affected_stack(id: &StackId, stack: &Summary, reason: Reason) -> AffectedStack {
    AffectedStack {
        id: id.to_owned(),
        reason,
        environments: vec![stack.environment.clone()],
        guard: stack.guard.clone(),
        runner: stack.runner.clone(),
        weight: 1 + stack.entries.len(),
        ..AffectedStack::default()
    }
}

/// The affected stacks in order of ID, deleted ones included. With `all`, the rest are affected for that reason.
pub fn find_affected(
    head: &Snapshot,
    baseline: &Baseline,
    all: Option<&Reason>,
) -> Vec<AffectedStack> {
    let owners: HashMap<_, _> = head
        .iter()
        .filter_map(|(id, stack)| Some((stack.state()?, id)))
        .collect();
    let mut reasons: BTreeMap<&StackId, Reason> = head
        .iter()
        .filter_map(|(id, stack)| Some((id, baseline.reason(id, stack)?)))
        .collect();
    for (id, commit) in &baseline.started {
        let state = baseline
            .snapshots
            .get(commit)
            .and_then(|snapshot| snapshot.get(id)?.state());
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
    let mut affected_stacks: BTreeMap<_, _> = reasons
        .into_iter()
        .map(|(id, reason)| (id, affected_stack(id, &head[id], reason)))
        .collect();
    hold_upstream_environments(head, &mut affected_stacks);

    let known = baseline.known();
    let known_states: HashSet<_> = known
        .iter()
        .filter_map(|(.., stack)| stack.state())
        .collect();
    let known_ids: HashSet<_> = known.iter().map(|(id, ..)| *id).collect();
    let is_new = |id: &StackId, stack: &Summary| {
        !known_ids.contains(id) && stack.state().is_some_and(|it| !known_states.contains(&it))
    };
    let newcomers: Vec<_> = head
        .iter()
        .filter(|(id, stack)| is_new(id, stack))
        .collect();
    for (id, commit, old) in known {
        let previous_location = |id: &StackId, stack: &Summary| {
            stack.backend.clone().map(|backend| PreviousLocation {
                id: id.to_owned(),
                backend,
            })
        };
        if let Some(owner) = old.state().and_then(|state| owners.get(&state)) {
            let moved = affected_stacks
                .get_mut(owner)
                .filter(|affected_stack| !affected_stack.environments.contains(&old.environment));
            moved.into_iter().for_each(|affected_stack| {
                affected_stack.environments.push(old.environment.clone())
            });
        } else if let Some(stack) = head.get(id) {
            let affected_stack = affected_stacks
                .entry(id)
                .or_insert_with(|| affected_stack(id, stack, Reason::StateMoved));
            affected_stack.previous_location = affected_stack
                .previous_location
                .take()
                .or_else(|| previous_location(id, old));
        } else if !affected_stacks.contains_key(id) {
            let mut deleted = AffectedStack {
                deleted_at: Some(commit.to_owned()),
                ..affected_stack(id, old, Reason::Deleted)
            };
            let name = |id: &StackId| id.rsplit('/').next().map(str::to_owned);
            let alike = newcomers
                .iter()
                .filter(|(_, new)| are_alike(&new.entries, &old.entries));
            if let Some((new_id, new)) = alike.min_by_key(|(new_id, new)| {
                (new.environment != old.environment, name(new_id) != name(id))
            }) {
                deleted.previous_location = previous_location(new_id, new);
                affected_stacks
                    .get_mut(new_id)
                    .into_iter()
                    .for_each(|affected_stack| {
                        affected_stack.previous_location = previous_location(id, old)
                    });
            }
            affected_stacks.insert(id, deleted);
        }
    }
    affected_stacks.into_values().collect()
}

fn spread_to_readers<'a>(head: &'a Snapshot, reasons: &mut BTreeMap<&'a StackId, Reason>) {
    let mut readers: HashMap<&StackId, Vec<&StackId>> = HashMap::new();
    for (id, stack) in head {
        stack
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

/// A reader is affected only while its upstream is, so the upstream's base must wait for it.
fn hold_upstream_environments(
    head: &Snapshot,
    affected_stacks: &mut BTreeMap<&StackId, AffectedStack>,
) {
    let affected: HashSet<_> = affected_stacks.keys().copied().collect();
    for (id, affected_stack) in affected_stacks {
        let (mut pending, mut seen) = (vec![&head[*id]], HashSet::new());
        while let Some(stack) = pending.pop() {
            if !affected_stack.environments.contains(&stack.environment) {
                affected_stack.environments.push(stack.environment.clone());
            }
            let upstreams = stack
                .upstreams
                .iter()
                .filter(|id| affected.contains(id) && seen.insert(*id));
            pending.extend(upstreams.map(|id| &head[id]));
        }
    }
}
