//! What a run found. Jobs exchange this, and every view renders it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde::{Deserialize, Serialize};
use yiac_types::CommitId;

use crate::{
    Cost, Counts, Diagram, Expiring, IdleWaiver, Problem, Read, Safe, StackReport, Status,
};

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    #[default]
    Plan,
    /// A plan that waits for its approval.
    Review,
    Apply,
    Drift,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Report {
    pub stage: Stage,
    pub stacks: Vec<StackReport>,
    /// What stopped the run as a whole.
    pub errors: Vec<Problem>,
    pub notes: Vec<Safe>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<Run>,
    /// Of the stacks that depend on each other, if they are few.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub order: Option<Diagram>,
    /// One word that tells its comment from the pipeline's, which has none.
    #[serde(skip)]
    pub topic: String,
}

/// The workflow run that a report comes from.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub repository_url: String,
    /// What was planned. For a pull request, that is its trial merge.
    pub commit: CommitId,
    /// A pull request's own last commit.
    pub head: Option<CommitId>,
    pub id: u64,
    pub attempt: u64,
}

pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Run {
    pub fn url(&self) -> String {
        format!("{}/actions/runs/{}", self.repository_url, self.id)
    }
}

impl Report {
    /// Marks as waiting each plan that read a value which another stack here is about to change.
    /// Also blocks the plans that import and delete one object.
    pub fn settle(&mut self) {
        crate::refuse_contested(&mut self.stacks);
        let places: HashMap<_, _> = self
            .stacks
            .iter()
            .enumerate()
            .map(|(at, stack)| (stack.id.clone(), at))
            .collect();
        loop {
            let stale = |(at, stack): (usize, &StackReport)| {
                let is_stale = |read: &&Read| {
                    places
                        .get(&read.stack)
                        .is_some_and(|&upstream| self.stacks[upstream].unsettles(read))
                };
                let read = stack
                    .reads
                    .iter()
                    .find(is_stale)
                    .filter(|_| stack.digest.is_some() && stack.status != Status::Applied)?;
                Some((at, read.stack.clone()))
            };
            let stale: Vec<_> = self.stacks.iter().enumerate().filter_map(stale).collect();
            if stale.is_empty() {
                return;
            }
            stale
                .into_iter()
                .for_each(|(at, upstream)| self.stacks[at].wait_for(&upstream));
        }
    }

    /// Each way in which the change loosens a gate, with the stacks that it does so for.
    pub fn loosened(&self) -> BTreeMap<&Safe, Vec<&str>> {
        self.stacks_by(|stack| &stack.loosened)
    }

    /// Each exception that is about to expire, with the stacks that have it.
    pub fn expiring(&self) -> BTreeMap<&Expiring, Vec<&str>> {
        self.stacks_by(|stack| &stack.expiring)
    }

    /// Each freeze that holds back a plan which is yet to apply, with the stacks that it holds on.
    pub fn freezes(&self) -> BTreeMap<&Safe, Vec<&str>> {
        self.stacks_by(|stack| match (self.stage, stack.status) {
            (Stage::Plan, Status::Changes | Status::Waiting) | (Stage::Review, Status::Changes) => {
                stack.freeze.as_slice()
            }
            _ => &[],
        })
    }

    fn stacks_by<'a, T: Ord>(
        &'a self,
        items: impl Fn(&'a StackReport) -> &'a [T],
    ) -> BTreeMap<&'a T, Vec<&'a str>> {
        let mut all: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for stack in &self.stacks {
            for item in items(stack) {
                all.entry(item).or_default().push(stack.id.as_str());
            }
        }
        all
    }

    /// The run's own notes, one for each waiver that no stack used, and one for what looks like a move.
    pub fn all_notes(&self) -> Vec<String> {
        let used: HashSet<_> = self
            .stacks
            .iter()
            .flat_map(|stack| &stack.findings)
            .filter_map(|it| it.waiver.as_deref())
            .collect();
        let idle = self
            .stacks
            .iter()
            .flat_map(|stack| &stack.idle_waivers)
            .filter(|it| it.is_expired || !used.contains(&*it.terms));
        let idle = idle
            .collect::<BTreeSet<_>>()
            .into_iter()
            .map(IdleWaiver::sentence);
        let hint = crate::objects::move_hint(&self.stacks).filter(|_| self.stage == Stage::Plan);
        let own = self.notes.iter().map(Safe::to_string);
        own.chain(idle).chain(hint).collect()
    }

    /// The change in cost, in each currency, and how many changing stacks that leaves out.
    pub fn cost(&self) -> Option<String> {
        let mut totals: BTreeMap<&str, Cost> = BTreeMap::new();
        for cost in self.stacks.iter().filter_map(|stack| stack.cost.as_ref()) {
            let total = totals.entry(&cost.currency).or_insert(Cost {
                before: 0.0,
                after: 0.0,
                ..cost.clone()
            });
            (total.before, total.after) = (total.before + cost.before, total.after + cost.after);
        }
        let unpriced = self
            .stacks
            .iter()
            .filter(|it| it.cost.is_none() && it.status != Status::Unchanged)
            .count();
        let gap = (unpriced > 0).then(|| format!("{} not estimated", plural(unpriced, "stack")));
        let parts: Vec<_> = totals.values().map(Cost::sentence).chain(gap).collect();
        (!totals.is_empty()).then(|| format!("Estimated cost: {}", parts.join("; ")))
    }

    pub fn count(&self, status: Status) -> usize {
        self.stacks
            .iter()
            .filter(|stack| stack.status == status)
            .count()
    }

    /// The status that speaks for the whole report.
    pub fn worst(&self) -> Status {
        let own = (!self.errors.is_empty()).then_some(Status::Failed);
        self.stacks
            .iter()
            .map(|stack| stack.status)
            .chain(own)
            .min()
            .unwrap_or(Status::Unchanged)
    }

    /// The result in one line, worst first.
    pub fn verdict(&self) -> String {
        let mut parts = Vec::new();
        parts.extend(
            (!self.errors.is_empty())
                .then(|| format!("stopped by {}", plural(self.errors.len(), "error"))),
        );
        if self.stage == Stage::Drift {
            parts.extend(self.drift_counts());
            return format!(
                "Drift: {}",
                if parts.is_empty() {
                    "no stacks".into()
                } else {
                    parts.join("; ")
                }
            );
        }
        let stacks = |status: Status| {
            Some(self.count(status))
                .filter(|count| *count > 0)
                .map(|count| format!("{} {}", plural(count, "stack"), status.word()))
        };
        parts.extend(
            [Status::Failed, Status::Blocked]
                .into_iter()
                .filter_map(stacks),
        );
        let done = Counts::of(self.stacks.iter().flat_map(StackReport::made));
        let pending = Counts::of(self.stacks.iter().flat_map(StackReport::left));
        parts.extend((done != Counts::default()).then(|| done.sentence(true)));
        parts.extend((pending != Counts::default()).then(|| match self.stage {
            Stage::Apply => format!("still {}", pending.sentence(false)),
            _ => pending.sentence(false),
        }));
        parts.extend(stacks(Status::Waiting));
        let frozen = self.freezes().values().map(Vec::len).sum();
        parts.extend((frozen > 0).then(|| format!("{} frozen", plural(frozen, "stack"))));
        let cautions = self.stacks.iter().map(|stack| stack.cautions.len()).sum();
        parts.extend((cautions > 0).then(|| plural(cautions, "warning")));
        if parts.is_empty() {
            parts.push(
                if self.stacks.is_empty() {
                    "no stack is affected"
                } else {
                    "no changes"
                }
                .to_owned(),
            );
        }
        let stage = match self.stage {
            Stage::Plan | Stage::Drift => "Plan",
            Stage::Review => "For approval",
            Stage::Apply => "Apply",
        };
        let is_partial = self.stacks.iter().any(|stack| stack.focus.is_partial());
        let extent = if is_partial { " (partial)" } else { "" };
        format!("{stage}{extent}: {}", parts.join("; "))
    }
}
