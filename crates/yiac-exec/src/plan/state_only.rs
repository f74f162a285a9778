//! Finds what an apply would change in the state alone: the order of later deletes, and `create_before_destroy`.
//!
//! The engine reports these as "no changes". If they are never applied, a later destroy goes by the old order.

use std::collections::{BTreeMap, BTreeSet};

use yiac_engine::{Instance, State, Workspace, resource_of};
use yiac_plan::{Action, Attribute, Change, Plan, Redactor, Safe, Shown};

use crate::transfer::Assumed;

/// The states that a saved plan holds, if they differ in what they note of some resource.
pub(crate) struct StateOnly {
    stored: State,
    planned: State,
    declared_to_create_first: BTreeSet<String>,
}

/// What a state notes of an instance, beside its attributes.
#[derive(PartialEq)]
struct Noted<'a> {
    /// The resources that must outlive it, however far away. They have no instance keys.
    dependencies: BTreeSet<&'a str>,
    creates_first: bool,
}

impl<'a> Noted<'a> {
    fn of(instance: &Instance<'a>) -> Self {
        Self {
            dependencies: instance.dependencies().collect(),
            creates_first: instance.creates_before_destroy(),
        }
    }
}

fn present(state: &State) -> impl Iterator<Item = Instance<'_>> {
    state.instances().filter(|instance| !instance.is_deposed())
}

impl StateOnly {
    /// `has_changes` says whether the engine found any of its own.
    pub async fn of(
        workspace: &Workspace,
        has_changes: bool,
        assumed: &Assumed<'_>,
    ) -> Option<Self> {
        let mut file = workspace.open_plan()?;
        let (stored, planned) = file.states().await?;
        let (stored, planned) = (assumed.trim_state(stored), assumed.trim_state(planned));
        if present(&stored)
            .map(|it| Noted::of(&it))
            .eq(present(&planned).map(|it| Noted::of(&it)))
        {
            return None;
        }
        let found = Self {
            stored,
            planned,
            declared_to_create_first: file.declared_to_create_first(),
        };
        (has_changes || !found.changes(&Plan::default(), str::to_owned).is_empty()).then_some(found)
    }

    pub fn add_to(&self, plan: &mut Plan, name: impl Fn(&str) -> String) {
        let found = self.changes(plan, name);
        plan.changes.extend(found);
        plan.changes
            .sort_by_key(|change| (change.is_output, change.address.clone()));
    }

    /// A change for each instance that has none in `plan`, and whose notes change for a reason of its own.
    fn changes(&self, plan: &Plan, name: impl Fn(&str) -> String) -> Vec<Change> {
        let redactor = &plan.redactor;
        let (stored, planned) = (
            notes(&self.stored, redactor),
            notes(&self.planned, redactor),
        );
        let lasting = lasting_resources(&planned, &plan.changes);
        let first_by_inheritance: BTreeSet<_> = stored
            .values()
            .filter(|it| it.creates_first)
            .flat_map(|it| &it.dependencies)
            .copied()
            .collect();
        let changed: BTreeSet<_> = plan.changes.iter().map(|change| &change.address).collect();
        let (stored_by_resource, planned_by_resource) =
            (by_resource(&stored), by_resource(&planned));
        let mut found = Vec::new();
        for (address, new) in planned
            .iter()
            .filter(|(address, _)| !changed.contains(address))
        {
            let Some(old) = stored.get(address).filter(|old| *old != new) else {
                continue;
            };
            let shown = |resource: &str| Shown::Text(redactor.address(&name(resource)));
            let lost = only_in(old, new, &stored_by_resource).filter(|it| lasting.contains(*it));
            let gained = only_in(new, old, &planned_by_resource).filter(|it| lasting.contains(*it));
            let mut attributes: Vec<_> = (lost
                .map(|it| attribute("depends_on", shown(it), Shown::Absent)))
            .chain(gained.map(|it| attribute("depends_on", Shown::Absent, shown(it))))
            .collect();
            // A resource also inherits this from those that depend on it, and an apply saves that only now and then.
            let resource = resource_of(address);
            let is_its_own = match new.creates_first {
                true => self.declared_to_create_first.contains(&resource),
                false => !first_by_inheritance.contains(&*resource),
            };
            if old.creates_first != new.creates_first && is_its_own {
                let [before, after] = [old, new]
                    .map(|it| Shown::Literal(Safe::from_input(it.creates_first.to_string())));
                attributes.push(attribute("create_before_destroy", before, after));
            }
            found.extend(
                (!attributes.is_empty())
                    .then(|| Change::bare(address.clone(), Action::Record, attributes)),
            );
        }
        found
    }
}

fn notes<'a>(state: &'a State, redactor: &Redactor) -> BTreeMap<Safe, Noted<'a>> {
    present(state)
        .map(|instance| {
            (
                instance.address.redact_address(redactor),
                Noted::of(&instance),
            )
        })
        .collect()
}

fn by_resource<'a>(notes: &'a BTreeMap<Safe, Noted<'a>>) -> BTreeMap<String, &'a Noted<'a>> {
    notes
        .iter()
        .map(|(address, noted)| (resource_of(address), noted))
        .collect()
}

/// The dependencies that `one` has and `other` lacks, less those that it has only through another of them.
fn only_in<'a>(
    one: &'a Noted,
    other: &'a Noted,
    all: &'a BTreeMap<String, &Noted>,
) -> impl Iterator<Item = &'a str> {
    let is_inherited = |resource: &str| {
        one.dependencies.iter().any(|it| {
            all.get(*it)
                .is_some_and(|it| it.dependencies.contains(resource))
        })
    };
    one.dependencies
        .difference(&other.dependencies)
        .copied()
        .filter(move |resource| !is_inherited(resource))
}

/// The resources that have an instance after the apply, under the name that they had. A dependency on any other orders
/// nothing, or changes only as that resource is renamed.
fn lasting_resources(planned: &BTreeMap<Safe, Noted>, changes: &[Change]) -> BTreeSet<String> {
    let is_renamed = |change: &Change| {
        change
            .moved_from
            .as_ref()
            .is_some_and(|from| resource_of(from) != resource_of(&change.address))
    };
    let leaves = |change: &&Change| {
        matches!(change.action, Action::Delete | Action::Forget) || is_renamed(change)
    };
    let leaving: BTreeSet<_> = changes
        .iter()
        .filter(leaves)
        .map(|change| &change.address)
        .collect();
    let made = changes
        .iter()
        .filter(|change| !change.is_output)
        .map(|change| &change.address);
    planned
        .keys()
        .chain(made)
        .filter(|address| !leaving.contains(address))
        .map(|it| resource_of(it))
        .collect()
}

fn attribute(path: &str, before: Shown, after: Shown) -> Attribute {
    Attribute {
        path: Safe::from_input(path),
        before,
        after,
        forces_replacement: false,
        sensitivity: None,
        is_volatile: false,
    }
}
