//! Stacks that may have resources and are no longer in the code, when no confirmed record says so.
//!
//! They are never destroyed on a hint's word. They are named, and keep runs red until a person confirms them.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::{Deserialize, Serialize};
use yiac_plan::Problem;
use yiac_types::{CommitId, EnvironmentId, StackId};

use crate::{AffectedStack, Baseline, Complete, PreviousLocation, Snapshot, Summary};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Vanished {
    pub stack: StackId,
    /// A commit that the default branch pointed at and that had the stack, if one is known.
    pub commit: Option<CommitId>,
}

/// Points to stacks that may have been applied: one stack, those of an environment, or all those of a commit.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Lead {
    Stack {
        stack: StackId,
        commit: Option<CommitId>,
    },
    Environment {
        environment: EnvironmentId,
        commit: CommitId,
    },
    Commit(CommitId),
}

impl Lead {
    /// What a run could not clear up.
    pub fn left_by(complete: &Complete) -> impl Iterator<Item = Self> {
        let environment = |name: &EnvironmentId| Self::Environment {
            environment: name.clone(),
            commit: complete.commit.clone(),
        };
        let stack = |it: &Vanished| Self::Stack {
            stack: it.stack.clone(),
            commit: it.commit.clone(),
        };
        complete
            .unconfirmed
            .iter()
            .map(environment)
            .chain(complete.vanished.iter().map(stack))
    }

    pub fn commit(&self) -> Option<&CommitId> {
        match self {
            Self::Stack { commit, .. } => commit.as_ref(),
            Self::Environment { commit, .. } | Self::Commit(commit) => Some(commit),
        }
    }

    fn covers(&self, id: &StackId, then: &Summary) -> bool {
        match self {
            Self::Stack { stack, .. } => stack == id,
            Self::Environment { environment, .. } => *environment == then.environment,
            Self::Commit(_) => true,
        }
    }
}

/// The stacks that `leads` point to and whose state no stack has now, less those that the run destroys anyway. That
/// includes a stack which is still in the code, with its state elsewhere.
pub(crate) fn vanished(
    leads: &[Lead],
    head: &Snapshot,
    baseline: &Baseline,
    affected: &[AffectedStack],
) -> Vec<Vanished> {
    let destroyed: BTreeSet<_> = affected
        .iter()
        .filter(|stack| stack.deleted_at.is_some())
        .map(|stack| &stack.id)
        .collect();
    let states: HashSet<_> = head.values().filter_map(Summary::state).collect();
    let mut found: BTreeMap<&StackId, Option<&CommitId>> = BTreeMap::new();
    for lead in leads {
        let loaded = lead
            .commit()
            .and_then(|commit| Some((commit, baseline.snapshots.get(commit)?)));
        match (loaded, lead) {
            (Some((commit, snapshot)), _) => {
                let is_lost =
                    |then: &Summary| then.state().is_none_or(|state| !states.contains(&state));
                for (id, _) in snapshot
                    .iter()
                    .filter(|(id, then)| lead.covers(id, then) && is_lost(then))
                {
                    found.entry(id).or_default().get_or_insert(commit);
                }
            }
            (None, Lead::Stack { stack, .. }) if !head.contains_key(stack) => {
                _ = found.entry(stack).or_default()
            }
            (None, _) => {}
        }
    }
    found.retain(|id, _| !destroyed.contains(id));
    found
        .into_iter()
        .map(|(id, commit)| Vanished {
            stack: id.clone(),
            commit: commit.cloned(),
        })
        .collect()
}

impl Vanished {
    /// Where the stack's state was.
    pub fn previous_location(&self, baseline: &Baseline) -> Option<PreviousLocation> {
        let then = baseline
            .snapshots
            .get(self.commit.as_ref()?)?
            .get(&self.stack)?;
        Some(PreviousLocation {
            id: self.stack.clone(),
            backend: then.backend.clone()?,
        })
    }

    pub fn problem(&self) -> Problem {
        let id = &self.stack;
        let outcome = match &self.commit {
            Some(commit) => format!("That plans its destroy as it was at {commit:.7}, with the usual gates and approval."),
            None => "No reviewed commit is known to have had it, so that destroys nothing, and only ends this error. If it has resources, restore its folder first.".to_owned(),
        };
        Problem::new(
            format!(
                "`{id}` has vanished from the code, and no confirmed record says whether it has resources."
            ),
            format!(
                "To confirm that it should go, run the workflow by hand with `mode: apply` and `select: {id}`. {outcome}"
            ),
        )
    }
}
