//! Chooses the objects that a plan takes from the state, without asking the cloud.
//!
//! The choice is only a first guess. A plan that turns out to change or read one of them is made again with it
//! refreshed, so no change ever rests on an object that was not refreshed.

use std::collections::{BTreeSet, HashSet};

use yiac_config::Refresh;
use yiac_engine::{Instance, ObjectKey, PlanJson, PlanMode};
use yiac_plan::{Safe, StackReport};

use super::state_only::resource_of;
use crate::{Goal, Opened, Scope};

/// A refresh can reveal a change that calls for another. After this many plans, the next refreshes everything.
const PARTIAL_PLANS: usize = 3;

#[derive(Default)]
pub(crate) struct Unrefreshed {
    keys: HashSet<ObjectKey>,
    plans: usize,
}

impl Unrefreshed {
    pub fn of(stack: &Opened) -> Self {
        let target = stack.target();
        if target.goal == Goal::DriftScan || target.mode == PlanMode::Destroy {
            return Self::default();
        }
        let refresh = match target.refresh {
            Scope::Approved(approved) => return Self::apart_from(approved, stack),
            Scope::Chosen(refresh) => refresh,
            Scope::AsSet => target
                .resolved()
                .map_or(Refresh::All, |it| it.settings.refresh),
        };
        let keys = stack.state().instances().map(|it| it.key());
        match refresh {
            Refresh::All => Self::default(),
            Refresh::Changed => Self {
                keys: keys.collect(),
                plans: 0,
            },
        }
    }

    /// All but the instances that `approved` changes, and those that the state says they depend on.
    fn apart_from(approved: &StackReport, stack: &Opened) -> Self {
        let changes = approved.changes.iter();
        let changed: BTreeSet<_> = changes
            .flat_map(|it| it.moved_from.iter().chain([&it.address]))
            .collect();
        let redactor = stack.redactor();
        let address = |it: &Instance| it.address.redact_address(&redactor);
        let all: Vec<_> = stack
            .state()
            .instances()
            .map(|it| (address(&it), it))
            .collect();
        let changing = all.iter().filter(|(address, _)| changed.contains(address));
        let read: HashSet<_> = changing.flat_map(|(_, it)| it.dependencies()).collect();
        let is_apart =
            |address: &Safe| !changed.contains(address) && !read.contains(&*resource_of(address));
        let apart = all.iter().filter(|(address, _)| is_apart(address));
        Self {
            keys: apart.map(|(_, it)| it.key()).collect(),
            plans: 0,
        }
    }

    pub fn keys(&self) -> &HashSet<ObjectKey> {
        &self.keys
    }

    /// Has the next plan refresh everything. Says whether the last one might not have.
    pub fn clear(&mut self) -> bool {
        !std::mem::take(&mut self.keys).is_empty()
    }

    /// Has the next plan refresh all that this one touches. Says whether this one did not.
    pub async fn remove_touched(&mut self, plan: &PlanJson) -> bool {
        let Some(touched) = plan.touched().await else {
            return self.clear();
        };
        let before = self.keys.len();
        for key in &touched {
            self.keys.remove(key);
        }
        if self.keys.len() == before {
            return false;
        }
        self.plans += 1;
        if self.plans >= PARTIAL_PLANS {
            self.clear();
        }
        true
    }
}

/// Tells a reviewer what a plan with `refresh: changed` cannot show.
pub(crate) fn note(skipped: usize) -> Safe {
    let others = match skipped {
        1 => "1 other resource was".to_owned(),
        _ => format!("{skipped} other resources were"),
    };
    Safe::from_input(format!(
        "This plan refreshed only what it changes, and what that reads. {others} not checked for drift."
    ))
}
