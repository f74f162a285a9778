//! The records that an apply job stores. They are stored data: `docs/record-formats.md` gives their format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use yiac_config::{Approval, Level};
use yiac_plan::{Counts, Status};
use yiac_types::{CommitId, PlanDigest, StackId};

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum JobRecord<'a> {
    Applying(&'a Applying),
    Evidence {
        job: &'a ApplyJob,
        applies: &'a [Evidence<'a>],
    },
}

impl JobRecord<'_> {
    pub fn payload(&self) -> Value {
        crate::record::payload(self)
    }
}

/// Names one apply job.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ApplyJob {
    pub run: u64,
    pub attempt: u64,
    pub key: String,
}

/// What an apply job stores before its engine may change anything. Its evidence follows, unless it is killed.
///
/// It has no proof, since a job that is killed uploads nothing. A false one can only cause a warning.
#[derive(Serialize, Deserialize)]
pub struct Applying {
    pub job: ApplyJob,
    pub stacks: Vec<StackId>,
}

/// What one apply leaves behind.
#[derive(Serialize)]
pub struct Evidence<'a> {
    pub stack: &'a StackId,
    pub status: Status,
    pub commit: &'a CommitId,
    pub run: u64,
    pub attempt: u64,
    pub platform_ref: Option<&'a str>,
    pub pull_request: Option<u64>,
    pub digest: Option<&'a PlanDigest>,
    pub counts: Counts,
    pub made: Counts,
    pub left: Counts,
    pub gates: GateEvidence<'a>,
    pub waivers: Vec<String>,
    pub approval: Approval,
    pub approver: Option<&'a str>,
}

/// The gate settings that judged a stack, and how many findings they had.
#[derive(Serialize)]
pub struct GateEvidence<'a> {
    pub opa_enabled: bool,
    pub levels: &'a BTreeMap<String, Level>,
    pub findings: usize,
}
