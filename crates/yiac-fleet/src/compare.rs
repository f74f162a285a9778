//! What a candidate does to one stack, as pure functions.

use std::collections::BTreeSet;

use serde::Serialize;
use yiac_plan::{Change, Finding, Problem, Safe, StackReport, differences, digest};

use crate::inspect::Inspected;

/// A consumer has the first of these that any of its stacks has.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    Broken,
    Changed,
    #[default]
    #[serde(rename = "not checked")]
    NotChecked,
    Same,
}

#[derive(Default, Serialize)]
pub struct ComparedStack {
    pub id: String,
    pub verdict: Effect,
    /// The parts that differ.
    pub parts: Vec<String>,
    /// Whether both sides gave a plan.
    pub planned: bool,
    /// New replaces and destroys, newly blocking gates, and a state that moves.
    pub hazards: Vec<Safe>,
    pub differences: Vec<Safe>,
    /// The candidate's changes that the baseline does not have.
    pub changes: Vec<Change>,
    /// Why it is broken or not checked.
    pub errors: Vec<Problem>,
    /// The inputs that it gives, and that the candidate has deprecated.
    pub deprecated: Vec<Problem>,
}

impl Effect {
    pub const ALL: [Self; 4] = [Self::Broken, Self::Changed, Self::NotChecked, Self::Same];

    pub fn word(self) -> &'static str {
        ["broken", "changed", "not checked", "same"][self as usize]
    }
}

impl ComparedStack {
    /// As far as can be told with no plan.
    pub(super) fn of(id: &str, old: Option<&Inspected>, new: Option<&Inspected>) -> Self {
        let mut found = Self {
            id: id.to_owned(),
            deprecated: new.map(|it| it.deprecated.clone()).unwrap_or_default(),
            ..Self::default()
        };
        let missing = || vec![Problem::new("there is no such stack", "")];
        match (old, new) {
            (None, _) => found.stop(Effect::NotChecked, "the baseline", missing()),
            (Some(old), _) if !old.errors.is_empty() => {
                found.stop(Effect::NotChecked, "the baseline", old.errors.clone())
            }
            (_, None) => found.stop(Effect::Broken, "the candidate", missing()),
            (_, Some(new)) if !new.errors.is_empty() => {
                found.stop(Effect::Broken, "the candidate", new.errors.clone())
            }
            (Some(old), _) if !old.gaps.is_empty() => {
                found.stop(Effect::NotChecked, "the baseline", old.gaps.clone())
            }
            (_, Some(new)) if !new.gaps.is_empty() => {
                found.stop(Effect::NotChecked, "the candidate", new.gaps.clone())
            }
            (Some(old), Some(new)) => {
                let names: BTreeSet<_> = old.parts.keys().chain(new.parts.keys()).collect();
                found.parts = names
                    .into_iter()
                    .filter(|name| old.parts.get(*name) != new.parts.get(*name))
                    .cloned()
                    .collect();
                found.verdict = if found.parts.is_empty() {
                    Effect::Same
                } else {
                    Effect::Changed
                };
            }
        }
        found
    }

    pub(super) fn stop(&mut self, verdict: Effect, build: &str, problems: Vec<Problem>) {
        let name = |it: Problem| Problem {
            message: Safe::from_input(format!("under {build}: {}", it.message)),
            ..it
        };
        (self.verdict, self.errors) = (verdict, problems.into_iter().map(name).collect());
    }

    pub(super) fn weigh(&mut self, old: &StackReport, new: &StackReport) {
        let hash = |change: &Change| digest(std::slice::from_ref(change));
        let known: BTreeSet<_> = old.changes.iter().map(hash).collect();
        self.changes = new
            .in_reading_order()
            .into_iter()
            .filter(|it| !known.contains(&hash(it)))
            .cloned()
            .collect();
        // A replace that becomes a delete is new too.
        let was_doomed = |it: &Change| {
            old.changes
                .iter()
                .any(|old| old.address == it.address && old.verb() == it.verb())
        };
        let destroys = self
            .changes
            .iter()
            .filter(|it| it.destroys() && !was_doomed(it))
            .map(Change::heading);
        let blocks =
            only_in(new, old).map(|it| format!("blocked by {}: {}", subject(it), it.message));
        let moves = (old.state != new.state)
            .then(|| format!("its state moves from {} to {}", old.state, new.state));
        self.hazards = destroys
            .chain(blocks)
            .chain(moves)
            .map(Safe::from_input)
            .collect();
        let freed = only_in(old, new).map(|it| format!("no longer blocked by {}", subject(it)));
        self.differences = differences(&old.changes, &new.changes)
            .into_iter()
            .map(|it| it.to_string())
            .chain(freed)
            .map(Safe::from_input)
            .collect();
        let is_same = self.hazards.is_empty() && self.differences.is_empty();
        (self.planned, self.verdict) = (
            true,
            if is_same {
                Effect::Same
            } else {
                Effect::Changed
            },
        );
    }
}

/// The findings that block one plan and not the other, however they are worded.
fn only_in<'a>(one: &'a StackReport, other: &'a StackReport) -> impl Iterator<Item = &'a Finding> {
    let blocking = |report: &'a StackReport| report.findings.iter().filter(|it| it.blocking);
    let count = move |report, like: &Finding| {
        blocking(report)
            .filter(|it| (&it.policy, &it.address) == (&like.policy, &like.address))
            .count()
    };
    blocking(one).filter(move |it| count(one, it) > count(other, it))
}

fn subject(finding: &Finding) -> String {
    let Finding { policy, label, .. } = finding;
    if label.is_empty() {
        policy.to_string()
    } else {
        format!("{policy} on {label}")
    }
}
