//! The records of what was applied. They are stored data: `docs/record-formats.md` gives their format.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use yiac_types::{CommitId, EnvironmentId, StackId};

use crate::{Vanished, hash_of};

const FORMAT: u64 = 2;
/// The `task` of the deployments that hold `started` and `complete` records.
pub const HISTORY_TASK: &str = "yiac";
/// The `task` of the deployments that hold `applying` and `evidence` records.
pub const EVIDENCE_TASK: &str = "yiac:evidence";
/// Keeps a record's payload small.
pub(super) const STACKS_PER_RECORD: usize = 500;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Record {
    Started(Started),
    Complete(Complete),
}

/// Is stored before any of its stacks may apply.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Started {
    pub run: u64,
    pub commit: CommitId,
    pub environment: EnvironmentId,
    pub stacks: Vec<StackId>,
}

/// Ends a run. Only the newest confirmed one counts.
/// Format 1 has only `bases`, `seen`, `open` and `closed`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Complete {
    pub run: u64,
    pub commit: CommitId,
    pub bases: BTreeMap<EnvironmentId, Base>,
    /// The ID of the newest record when the run began.
    pub seen: u64,
    /// The `started` records up to `seen` that stay open.
    pub open: BTreeSet<u64>,
    /// The `started` records after `seen` that this run closed. All others after `seen` are open.
    pub closed: BTreeSet<u64>,
    /// The environments that no run has settled since it met a hint. Any stack that they have at `commit` may have
    /// resources.
    pub unconfirmed: BTreeSet<EnvironmentId>,
    pub vanished: Vec<Vanished>,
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

/// The run that a record names as its writer, and that run's commit.
pub struct Writer {
    pub run: u64,
    pub commit: CommitId,
}

/// A record's fields, with the number of their format.
pub(crate) fn payload(record: &impl Serialize) -> Value {
    let mut payload = json!(record);
    payload["format"] = FORMAT.into();
    payload
}

impl Record {
    pub fn payload(&self) -> Value {
        payload(self)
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

    /// `None` for format 1, which has no proof. Every later format keeps the two fields that this reads.
    pub fn writer(&self) -> Option<Writer> {
        self.payload["format"]
            .as_u64()
            .filter(|format| *format > 1)?;
        Some(Writer {
            run: self.payload["run"].as_u64()?,
            commit: CommitId::new(self.payload["commit"].as_str()?),
        })
    }

    /// What its run leaves in an artifact to vouch for it. The ID counts, so that a copy of an old record has no proof.
    pub fn proof(&self) -> String {
        let mut bound = json!([self.id, self.payload]);
        bound.sort_all_objects();
        hash_of(bound.to_string().as_bytes())
    }

    /// The commits that a run would load, if it believed this record.
    pub fn commits(&self) -> Vec<CommitId> {
        let mut commits = Vec::from_iter(self.writer().map(|writer| writer.commit));
        if let Some(Record::Complete(complete)) = &self.record {
            commits.extend(complete.bases.values().map(|base| base.commit.clone()));
        }
        commits
    }
}

/// The records that must be stored before these stacks may apply.
pub fn started_records(
    run: u64,
    commit: &CommitId,
    stacks: &[(&EnvironmentId, &StackId)],
) -> Vec<Started> {
    let mut by_environment: BTreeMap<&EnvironmentId, Vec<StackId>> = BTreeMap::new();
    for &(environment, id) in stacks {
        by_environment
            .entry(environment)
            .or_default()
            .push(id.clone());
    }
    let mut records = Vec::new();
    for (environment, stacks) in by_environment {
        records.extend(stacks.chunks(STACKS_PER_RECORD).map(|stacks| Started {
            run,
            commit: commit.clone(),
            environment: environment.clone(),
            stacks: stacks.to_vec(),
        }));
    }
    records
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_payload_is_read_only_in_a_known_format_and_shape() {
        let started =
            r#""kind":"started","run":7,"commit":"c","environment":"x/dev","stacks":["x/dev/a"]"#;
        let complete =
            r#""kind":"complete","bases":{"x/dev":{"commit":"b","platform":"p"}},"seen":3"#;
        // The fields, the format, what is read, the run that could vouch for it, and the commits that it would load.
        let cases = [
            (started, "2", "started", Some(7), "c"),
            (started, "1", "started", None, ""),
            (started, "3", "newer", Some(7), "c"),
            (started, "null", "nothing", None, ""),
            (started, r#""2""#, "nothing", None, ""),
            (complete, "1", "complete", None, "b"),
            (
                &format!(r#"{complete},"run":8,"commit":"c","later":1"#),
                "2",
                "complete",
                Some(8),
                "c b",
            ),
            (
                r#""kind":"started","run":7,"commit":"c""#,
                "2",
                "nothing",
                Some(7),
                "c",
            ),
            (
                r#""kind":"complete","run":-1,"commit":"c""#,
                "2",
                "nothing",
                None,
                "",
            ),
            (r#""kind":"evidence""#, "2", "nothing", None, ""),
        ];
        for (fields, format, kind, run, commits) in cases {
            let text = format!(r#"{{"format":{format},{fields}}}"#);
            let stored = Stored::new(1, serde_json::from_str(&text).unwrap());
            let read = match stored.record {
                Some(Record::Started(_)) => "started",
                Some(Record::Complete(_)) => "complete",
                None if stored.is_from_newer_platform() => "newer",
                None => "nothing",
            };
            assert_eq!(read, kind, "{text}");
            assert_eq!(stored.writer().map(|it| it.run), run, "{text}");
            assert_eq!(stored.commits().join(" "), commits, "{text}");
        }
        for payload in [json!(null), json!("text"), json!([2])] {
            assert!(Stored::new(1, payload).record.is_none());
        }
    }

    #[test]
    fn a_started_record_is_open_if_listed_as_open_or_newer_and_not_closed() {
        let complete = Complete {
            seen: 5,
            open: [3].into(),
            closed: [7].into(),
            ..Complete::default()
        };
        let open: Vec<_> = (1..=8).filter(|id| complete.leaves_open(*id)).collect();
        assert_eq!(open, [3, 6, 8]);
        assert_eq!(complete.oldest_needed(), 3);
    }
}
