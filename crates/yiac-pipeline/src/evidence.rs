//! The records that an apply job stores. They are stored data: `docs/record-formats.md` gives their format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use yiac_config::{Approval, Gating, Level};
use yiac_plan::{Counts, Run, StackReport, Status};
use yiac_types::{CommitId, PlanDigest, StackId};

use crate::{BrokenFreeze, Clearance};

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
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
    stack: &'a StackId,
    status: Status,
    commit: &'a CommitId,
    run: u64,
    attempt: u64,
    platform_ref: Option<&'a str>,
    pull_request: Option<u64>,
    digest: Option<&'a PlanDigest>,
    counts: Counts,
    made: Counts,
    left: Counts,
    gates: GateEvidence<'a>,
    waivers: Vec<String>,
    approval: Approval,
    approver: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    freeze: Option<&'a BrokenFreeze>,
}

/// The gate settings that judged a stack, and how many findings they had.
#[derive(Serialize)]
struct GateEvidence<'a> {
    opa_enabled: bool,
    levels: &'a BTreeMap<String, Level>,
    findings: usize,
}

impl<'a> Evidence<'a> {
    /// `report` is the stack's after the apply. `gating` has the settings that judged it.
    pub fn new(
        run: &'a Run,
        report: &'a StackReport,
        clearance: &'a Clearance,
        gating: &'a Gating,
        platform_ref: Option<&'a str>,
    ) -> Self {
        Self {
            stack: &report.id,
            status: report.status,
            commit: &run.commit,
            run: run.id,
            attempt: run.attempt,
            platform_ref,
            pull_request: clearance.0.pull_request,
            digest: report.digest.as_ref(),
            counts: report.counts,
            made: Counts::of(report.made()),
            left: Counts::of(report.left()),
            gates: GateEvidence {
                opa_enabled: gating.opa_enabled,
                levels: &gating.gates,
                findings: report.findings.len(),
            },
            waivers: report.waivers(),
            approval: clearance.0.approval,
            approver: clearance.0.approver.as_deref(),
            freeze: clearance.0.broken_freeze.as_ref(),
        }
    }

    pub fn stack(&self) -> &StackId {
        self.stack
    }
}
