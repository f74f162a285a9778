//! The records of what was applied. They are stored data: `docs/records.md` gives their format.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use yiac_types::{CommitId, EnvironmentId, StackId};

use crate::{AffectedStack, Vanished, hash_of};

pub const FORMAT: u64 = 2;
/// The `task` of the deployments that hold `started` and `complete` records.
pub const HISTORY_TASK: &str = "yiac";
/// The `task` of those that apply jobs write.
pub const EVIDENCE_TASK: &str = "yiac:evidence";
/// Keeps a record's payload small.
pub(super) const STACKS_PER_RECORD: usize = 500;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Record {
    Started(Started),
    Complete(Complete),
}

/// Precedes every apply.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Started {
    pub run: u64,
    pub commit: CommitId,
    pub environment: EnvironmentId,
    pub stacks: Vec<StackId>,
}

/// Ends a run. Only the newest that is confirmed counts. Format 1 has only `bases`, `seen`, `open` and `closed`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Complete {
    pub run: u64,
    pub commit: CommitId,
    pub bases: BTreeMap<EnvironmentId, Base>,
    /// The newest record when the run began. Later `started` ones are open unless `closed`; the rest, if `open`.
    pub seen: u64,
    pub open: BTreeSet<u64>,
    pub closed: BTreeSet<u64>,
    /// The environments that no run has settled since it met a hint. Any stack that they have at `commit` may have
    /// resources.
    pub unconfirmed: BTreeSet<EnvironmentId>,
    pub vanished: Vec<Vanished>,
    /// After a run that had too few waves, the stacks that it settled and that others need.
    pub settled: BTreeSet<StackId>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Base {
    pub commit: CommitId,
    pub platform: String,
}

/// A deployment that claims to be a record. Anyone who can push a branch can write one.
#[derive(Debug, Clone)]
pub struct Stored {
    pub id: u64,
    pub payload: Value,
    /// `None` if this release cannot read the payload.
    pub record: Option<Record>,
}

impl Record {
    pub fn payload(&self) -> Value {
        let mut payload = json!(self);
        payload["format"] = FORMAT.into();
        payload
    }
}

impl Complete {
    pub fn leaves_open(&self, id: u64) -> bool {
        if id > self.seen {
            !self.closed.contains(&id)
        } else {
            self.open.contains(&id)
        }
    }

    /// No record older than this one can be open.
    pub fn oldest_needed(&self) -> u64 {
        self.open
            .first()
            .map_or(self.seen, |first| self.seen.min(*first))
    }
}

impl Stored {
    pub fn new(id: u64, payload: Value) -> Self {
        let is_known = payload["format"]
            .as_u64()
            .is_some_and(|format| format <= FORMAT);
        Self {
            id,
            record: Record::deserialize(&payload).ok().filter(|_| is_known),
            payload,
        }
    }

    pub fn is_from_newer_platform(&self) -> bool {
        self.payload["format"].as_u64() > Some(FORMAT)
    }

    /// The run that it says wrote it, and that run's commit. Every later format keeps these two fields.
    pub fn writer(&self) -> Option<(u64, CommitId)> {
        let has_proof = self.payload["format"].as_u64() > Some(1);
        self.payload["run"]
            .as_u64()
            .zip(self.payload["commit"].as_str().map(CommitId::new))
            .filter(|_| has_proof)
    }

    /// What its run leaves in an artifact to vouch for it. The ID counts, so that a copy of an old record has no proof.
    pub fn proof(&self) -> String {
        let mut bound = json!([self.id, self.payload]);
        bound.sort_all_objects();
        hash_of(bound.to_string().as_bytes())
    }

    /// The commits that a run would load, if it believed this record.
    pub fn commits(&self) -> Vec<CommitId> {
        let mut commits = Vec::from_iter(self.writer().map(|(_, commit)| commit));
        if let Some(Record::Complete(complete)) = &self.record {
            commits.extend(complete.bases.values().map(|base| base.commit.clone()));
        }
        commits
    }
}

/// The records that must be stored before `affected_stacks` may apply, each with its environment.
pub fn started_records(
    run: u64,
    commit: &CommitId,
    affected_stacks: &[&AffectedStack],
) -> Vec<(EnvironmentId, Record)> {
    let mut by_environment: BTreeMap<&EnvironmentId, Vec<StackId>> = BTreeMap::new();
    affected_stacks.iter().for_each(|affected_stack| {
        by_environment
            .entry(&affected_stack.environments[0])
            .or_default()
            .push(affected_stack.id.clone())
    });
    let mut records = Vec::new();
    for (environment, stacks) in by_environment {
        for stacks in stacks.chunks(STACKS_PER_RECORD) {
            let started = Started {
                run,
                commit: commit.clone(),
                environment: environment.clone(),
                stacks: stacks.to_vec(),
            };
            records.push((environment.clone(), Record::Started(started)));
        }
    }
    records
}
