//! What a run found for one stack.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::{Deserialize, Serialize};
use yiac_types::{Fingerprint, PlanDigest, StackId};

use crate::{
    Action, Addition, Attachments, Change, Cost, Counts, Expiring, Finding, Focus, Hook,
    IdleWaiver, Mismatch, Objects, Problem, Read, Safe, Warning, digest, hook,
};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Failed,
    Blocked,
    Changes,
    Waiting,
    Applied,
    Unchanged,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct StackReport {
    pub id: StackId,
    pub status: Status,
    /// `None` where there is no plan.
    pub digest: Option<PlanDigest>,
    pub counts: Counts,
    pub findings: Vec<Finding>,
    /// The waivers and weaker gates that the change brings.
    pub loosened: Vec<Safe>,
    pub idle_waivers: Vec<IdleWaiver>,
    /// In a drift scan, its exceptions that are about to expire.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub expiring: Vec<Expiring>,
    /// A sentence about the freeze that held on it when it was planned.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub freeze: Option<Safe>,
    pub cost: Option<Cost>,
    pub errors: Vec<Problem>,
    /// Reasons to doubt that the plan tells everything, such as a state that is missing. They head the report.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cautions: Vec<Safe>,
    pub notes: Vec<Safe>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hooks: Vec<Hook>,
    #[serde(default, skip_serializing_if = "Focus::is_empty")]
    pub focus: Focus,
    /// The engine's own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
    pub changes: Vec<Change>,
    /// After a failed apply, the addresses of the changes that it made.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub finished: BTreeSet<Safe>,
    /// The values under its `outputs` that are not sensitive, once it is applied or found unchanged.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub outputs: BTreeMap<String, serde_json::Value>,
    pub production: bool,
    /// Where its state lives.
    pub state: String,
    pub fingerprint: Fingerprint,
    pub reads: Vec<Read>,
    /// Whether it has a data source whose answer another stack's apply could change.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_lookups: bool,
    #[serde(default, skip_serializing_if = "Objects::is_empty")]
    pub objects: Objects,
    /// Its part of a drift scan, until `settle_additions` has compared all the parts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attachments: Option<Attachments>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub additions: Vec<Addition>,
    /// What the scan of `drift --accept` found, value by value. It stays in the process that planned.
    #[serde(skip)]
    pub mismatches: Vec<Mismatch>,
}

impl Status {
    pub fn word(self) -> &'static str {
        match self {
            Self::Failed => "failed",
            Self::Blocked => "blocked",
            Self::Changes => "changes",
            Self::Waiting => "waiting",
            Self::Applied => "applied",
            Self::Unchanged => "unchanged",
        }
    }

    /// Whether the cloud is as the code says.
    pub fn is_in_sync(self) -> bool {
        matches!(self, Self::Applied | Self::Unchanged)
    }
}

impl StackReport {
    pub fn new(id: &StackId) -> Self {
        Self {
            id: id.to_owned(),
            ..Self::default()
        }
    }

    /// Takes a plan, and the status that it and the findings give.
    pub fn planned(&mut self, changes: Vec<Change>, findings: Vec<Finding>) {
        self.status = match (
            findings.iter().any(|finding| finding.blocking),
            changes.is_empty(),
        ) {
            (true, _) => Status::Blocked,
            (false, true) => Status::Unchanged,
            (false, false) => Status::Changes,
        };
        (self.digest, self.counts) = (Some(self.digest_of(&changes)), Counts::of(&changes));
        (self.changes, self.findings) = (changes, findings);
    }

    fn digest_of(&self, changes: &[Change]) -> PlanDigest {
        self.focus.bind(hook::bind(digest(changes), &self.hooks))
    }

    /// Whether the cloud is as all of the stack's code says, which a partial plan cannot show.
    pub fn is_in_sync(&self) -> bool {
        self.status.is_in_sync() && !self.focus.is_partial()
    }

    /// A sentence for each of its hooks, and then its notes.
    pub fn all_notes(&self) -> impl Iterator<Item = String> {
        let hooks = self.hooks.iter().map(Hook::sentence);
        hooks.chain(self.notes.iter().map(Safe::to_string))
    }

    pub fn stopped(mut self, status: Status, problem: Problem) -> Self {
        self.status = status;
        self.errors.push(problem);
        self
    }

    /// Drops a plan that was, or would be, built on values that are about to change.
    pub fn wait(&mut self, why: &str) {
        self.planned(Vec::new(), Vec::new());
        self.cost = None;
        self.outputs.clear();
        self.idle_waivers.clear();
        (self.status, self.digest, self.notes) =
            (Status::Waiting, None, vec![Safe::from_input(why)]);
    }

    /// Keeps a plan for people to read, but not to approve, since it will be made again.
    pub fn postpone(&mut self, why: &str) {
        if self.status != Status::Blocked {
            self.status = Status::Waiting;
        }
        (self.digest, self.cost) = (None, None);
        self.outputs.clear();
        self.notes.insert(0, Safe::from_input(why));
    }

    /// Waits, but keeps the changes and the verdicts that the stack has even before `upstream` changes.
    pub(crate) fn wait_for(&mut self, upstream: &str) {
        let present = format!("the present values of `{upstream}`");
        let replaced = self
            .changes
            .iter_mut()
            .filter(|it| it.destroys() && it.action != Action::Delete);
        for reason in replaced.map(|it| &mut it.reason) {
            let own = reason
                .take()
                .map(|it| format!("{it}, "))
                .unwrap_or_default();
            *reason = Some(Safe::from_input(format!("{own}going by {present}")));
        }
        for message in self
            .findings
            .iter_mut()
            .filter(|it| it.blocking)
            .map(|it| &mut it.message)
        {
            *message = Safe::from_input(format!(
                "{message} (This goes by {present}. To correct those, change it first.)"
            ));
        }
        self.postpone(&format!(
            "It reads values from `{upstream}` that may change, so it is planned once that has applied."
        ));
    }

    /// Whether its digest and counts are those of the changes that it shows.
    pub fn is_consistent(&self) -> bool {
        let is_planned = self
            .digest
            .as_ref()
            .is_some_and(|claimed| *claimed == self.digest_of(&self.changes));
        let has_no_plan = self.digest.is_none()
            && matches!(
                self.status,
                Status::Failed | Status::Blocked | Status::Waiting
            );
        (is_planned || has_no_plan)
            && self.counts == Counts::of(&self.changes)
            && (self.status != Status::Unchanged || self.changes.is_empty())
    }

    /// What an approval is bound to.
    pub fn approval_key(&self) -> Option<(&StackId, &str, &Fingerprint, &PlanDigest)> {
        Some((
            &self.id,
            &self.state,
            &self.fingerprint,
            self.digest.as_ref()?,
        ))
    }

    /// Whether applying this stack may change what `read` gives.
    pub(crate) fn unsettles(&self, read: &Read) -> bool {
        !self.status.is_in_sync() && (self.digest.is_none() || read.is_changed_by(&self.changes))
    }

    /// The most harmful first. An entry's outputs change with it, and a declared output's copy for other stacks
    /// changes with the output, which goes without saying.
    pub fn in_reading_order(&self) -> Vec<&Change> {
        let entries = self.changes.iter().filter(|change| !change.is_output);
        let entries: HashSet<_> = entries.map(Change::entry).collect();
        let outputs = self.changes.iter().filter(|change| change.is_output);
        let outputs: HashSet<_> = outputs
            .filter_map(|it| it.address.strip_prefix("output."))
            .collect();
        let is_copy = |change: &Change| {
            change.address.strip_prefix("output.") != Some(&change.label)
                && outputs.contains(&*change.label)
        };
        let mut changes: Vec<_> = self
            .changes
            .iter()
            .filter(|it| !(it.is_output && (entries.contains(&*it.label) || is_copy(it))))
            .collect();
        changes.sort_by_key(|change| (change.is_output, change.action));
        changes
    }

    /// Each waiver that let a finding pass, with its policy, and then the idle ones.
    pub fn waivers(&self) -> Vec<String> {
        let waived = self
            .findings
            .iter()
            .filter_map(|it| Some(format!("{}: {}", it.policy, it.waiver.as_ref()?)));
        waived
            .collect::<BTreeSet<_>>()
            .into_iter()
            .chain(self.idle_waivers.iter().map(IdleWaiver::sentence))
            .collect()
    }

    /// The changes that have been applied.
    pub fn made(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| self.has_made(change))
    }

    /// The changes that have not.
    pub fn left(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| !self.has_made(change))
    }

    fn has_made(&self, change: &Change) -> bool {
        self.status == Status::Applied || self.finished.contains(&change.address)
    }

    pub fn summary(&self) -> String {
        match self.focus.is_partial() && self.digest.is_some() {
            true => format!("{} (partial)", self.counted()),
            false => self.counted(),
        }
    }

    fn counted(&self) -> String {
        let added = format!("{} added outside the code", self.additions.len());
        match self.digest {
            Some(_) if !self.additions.is_empty() && self.changes.is_empty() => added,
            Some(_) if !self.additions.is_empty() => {
                format!("{}, {added}", self.counts.sentence(false))
            }
            Some(_) if !self.finished.is_empty() => {
                let left = self
                    .left()
                    .next()
                    .map(|_| format!("; still {}", Counts::of(self.left()).sentence(false)));
                Counts::of(self.made()).sentence(true) + &left.unwrap_or_default()
            }
            Some(_) => self.counts.sentence(self.status == Status::Applied),
            None if self.changes.is_empty() => "not planned".to_owned(),
            None => format!("{}, going by present values", self.counts.sentence(false)),
        }
    }
}
