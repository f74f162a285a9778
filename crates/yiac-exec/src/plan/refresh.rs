//! Chooses the objects that a plan takes from the state, without asking the cloud.
//!
//! The choice is only a first guess. A plan that turns out to change or read one of them is made again with it
//! refreshed, so no change ever rests on an object that was not refreshed.

use std::collections::{BTreeSet, HashSet};

use yiac_config::Refresh;
use yiac_engine::{ObjectKey, PlanJson, PlanMode, Reads, Touched, resource_of};
use yiac_plan::{Action, Safe, StackReport};
use yiac_stack::Transit;

use crate::{Goal, Opened, Scope};

/// A refresh can reveal a change that calls for another. After this many plans, the next refreshes everything.
const PARTIAL_PLANS: usize = 3;

#[derive(Default)]
pub(crate) struct Unrefreshed {
    keys: HashSet<ObjectKey>,
    /// Once the engine has been asked.
    reads: Option<Reads>,
    plans: usize,
}

impl Unrefreshed {
    /// For a stack whose code is in place.
    pub async fn of(stack: &Opened<'_>) -> Self {
        let (target, mut unrefreshed) = (stack.target(), Self::default());
        let refresh = match target.refresh {
            Scope::AsSet => target
                .resolved()
                .map_or(Refresh::All, |it| it.settings.refresh),
            Scope::Chosen(refresh) => refresh,
            Scope::Approved(_) => Refresh::Changed,
        };
        let is_a_change = target.goal == Goal::Change && target.mode == PlanMode::Normal;
        if refresh == Refresh::Changed && is_a_change && stack.area().workspace.has_front() {
            unrefreshed.keys = stack.state().instances().map(|it| it.key()).collect();
        }
        if let Scope::Approved(approved) = target.refresh {
            unrefreshed
                .remove(&touched_by(approved, stack), stack)
                .await;
        }
        unrefreshed
    }

    pub fn keys(&self) -> &HashSet<ObjectKey> {
        &self.keys
    }

    /// Has the next plan refresh everything. Says whether the last one might not have.
    pub fn clear(&mut self) -> bool {
        !std::mem::take(&mut self.keys).is_empty()
    }

    /// Has the next plan refresh all that this one changes or reads. Says whether this one did not.
    pub async fn remove_touched(&mut self, plan: &PlanJson, stack: &Opened<'_>) -> bool {
        let Some(touched) = plan.touched().await else {
            return self.clear();
        };
        let before = self.keys.len();
        self.remove(&touched, stack).await;
        let is_followed = |reader: &String| self.reads.as_ref().is_some_and(|it| it.has(reader));
        let has_missed = self.keys.len() < before;
        self.plans += usize::from(has_missed);
        if self.plans >= PARTIAL_PLANS || !touched.readers.iter().all(is_followed) {
            self.clear();
        }
        self.keys.len() < before
    }

    /// Every instance of a resource counts as read, since the engine's graph does not tell them apart.
    async fn remove(&mut self, touched: &Touched, stack: &Opened<'_>) {
        for key in &touched.objects {
            self.keys.remove(key);
        }
        if self.keys.is_empty() || touched.readers.is_empty() {
            return;
        }
        if self.reads.is_none() {
            self.reads = stack.area().workspace.reads().await;
        }
        let read = self.reads.as_ref().map(|it| it.of(&touched.readers));
        let read = read.unwrap_or_default();
        let instances = stack.state().instances();
        for instance in instances.filter(|it| read.contains(&*it.resource())) {
            self.keys.remove(&instance.key());
        }
    }
}

fn touched_by(approved: &StackReport, stack: &Opened) -> Touched {
    let changes = || approved.changes.iter();
    let changed = changes().flat_map(|it| it.moved_from.iter().chain([&it.address]));
    let (changed, redactor) = (BTreeSet::from_iter(changed), stack.redactor());
    let instances = stack.state().instances();
    let objects = instances.filter(|it| {
        let address = it.address.redact_address(&redactor);
        changed.contains(&address) || Transit::split(&address).is_some()
    });
    let readers = changes().filter(|it| {
        !matches!(
            it.action,
            Action::Delete | Action::Forget | Action::Keep | Action::Record
        )
    });
    Touched {
        objects: objects.map(|it| it.key()).collect(),
        readers: readers.map(|it| resource_of(&it.address)).collect(),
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
