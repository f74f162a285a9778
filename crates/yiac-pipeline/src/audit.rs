//! The evidence records as an auditor reads them: one line for each apply, and whether it can be believed.

use std::collections::{BTreeSet, HashMap, HashSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use yiac_github::Deployment;
use yiac_plan::Counts;
use yiac_types::{CommitId, StackId};

use crate::{ApplyJob, Applying, BrokenFreeze, Stored, Trust};

/// One stack's apply.
#[derive(Clone, Default, Serialize)]
pub struct AuditLine {
    /// When GitHub stored the record.
    pub time: Timestamp,
    pub deployment: u64,
    pub confirmed: bool,
    /// Why it is not confirmed.
    pub doubt: Option<&'static str>,
    #[serde(flatten)]
    pub apply: StoredApply,
}

/// An item of an `evidence` record, in any format.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredApply {
    pub stack: Option<StackId>,
    pub status: ApplyEnd,
    pub commit: Option<CommitId>,
    pub run: Option<u64>,
    pub attempt: Option<u64>,
    pub platform_ref: Option<String>,
    pub pull_request: Option<u64>,
    pub digest: Option<String>,
    pub counts: Option<Counts>,
    pub made: Option<Counts>,
    pub left: Option<Counts>,
    pub gates: serde_json::Value,
    pub waivers: Vec<String>,
    pub approval: Option<String>,
    pub approver: Option<String>,
    pub freeze: Option<BrokenFreeze>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ApplyEnd {
    Applied,
    Failed,
    /// Its job began, and has stored no evidence.
    Unfinished,
    #[default]
    #[serde(other)]
    Unreadable,
}

impl ApplyEnd {
    pub fn words(self) -> &'static str {
        match self {
            Self::Applied => "applied",
            Self::Failed => "failed",
            Self::Unfinished => "begun and not finished",
            Self::Unreadable => "unreadable",
        }
    }
}

#[derive(Deserialize)]
struct StoredEvidence {
    /// Format 1 names no job.
    job: Option<ApplyJob>,
    applies: Vec<StoredApply>,
}

/// What the evidence of one apply job accounts for.
#[derive(Default)]
struct Account {
    /// Whether it is believed to name every stack that the job began.
    is_whole: bool,
    stacks: HashSet<StackId>,
}

/// The lines of these deployments, oldest first. A record whose run `trust` has not asked about is not confirmed.
pub fn audit(deployments: &[Deployment], trust: &Trust) -> Vec<AuditLine> {
    let mut records: Vec<_> = deployments
        .iter()
        .map(|it| (it, StoredEvidence::deserialize(&it.payload).ok()))
        .map(|(it, read)| (it, read.map(|read| (doubt(it, &read, trust), read))))
        .collect();
    // A retry may store a record twice, and only one copy has the proof.
    records.sort_by_key(|(it, read)| (!matches!(read, Some((None, _))), it.id));
    let mut seen = HashSet::new();
    records.retain(|(it, _)| seen.insert(it.payload.to_string()));

    let (mut lines, mut begun) = (Vec::new(), Vec::new());
    let mut accounts: HashMap<ApplyJob, Account> = HashMap::new();
    for (deployment, read) in records {
        match (read, Applying::deserialize(&deployment.payload)) {
            (Some((doubt, evidence)), _) => {
                if let Some(job) = evidence.job {
                    let is_whole = doubt.is_none() || !should_have_proof(&job, trust);
                    let account = accounts.entry(job).or_default();
                    account.is_whole |= is_whole;
                    let stacks = evidence.applies.iter().filter_map(|it| it.stack.clone());
                    account.stacks.extend(stacks);
                }
                let applies = evidence.applies.into_iter();
                lines.extend(applies.map(|apply| line(deployment, doubt, apply)));
            }
            (None, Ok(applying)) => begun.push((deployment, applying)),
            (None, Err(_)) => {
                let doubt = Some("this release cannot read the record");
                lines.push(line(deployment, doubt, StoredApply::default()));
            }
        }
    }
    for (deployment, applying) in begun {
        let account = accounts.get(&applying.job);
        let is_open =
            |id: &&StackId| account.is_none_or(|it| !it.is_whole && !it.stacks.contains(*id));
        let open = applying.stacks.iter().filter(is_open);
        lines.extend(open.map(|id| unfinished(deployment, &applying.job, id, trust)));
    }
    lines.sort_by_key(|it| (it.time, it.deployment));
    lines
}

/// The runs that could confirm these lines.
pub fn runs_of<'a>(lines: impl IntoIterator<Item = &'a AuditLine>) -> BTreeSet<u64> {
    lines.into_iter().filter_map(|it| it.apply.run).collect()
}

fn line(deployment: &Deployment, doubt: Option<&'static str>, apply: StoredApply) -> AuditLine {
    AuditLine {
        time: deployment.created_at,
        deployment: deployment.id,
        confirmed: doubt.is_none(),
        doubt,
        apply,
    }
}

fn unfinished(deployment: &Deployment, job: &ApplyJob, id: &StackId, trust: &Trust) -> AuditLine {
    let run = trust.witness(job.run).map(|it| &it.run);
    let doubt = match run {
        Some(run) if run.is_running() => "its run has not ended",
        Some(_) => "a job that is killed leaves no proof",
        None => NO_RUN,
    };
    let apply = StoredApply {
        stack: Some(id.clone()),
        status: ApplyEnd::Unfinished,
        commit: run.map(|it| it.head_sha.clone()),
        run: Some(job.run),
        attempt: Some(job.attempt),
        ..StoredApply::default()
    };
    line(deployment, Some(doubt), apply)
}

const NO_RUN: &str = "GitHub has no such run of the pipeline on the default branch";

fn doubt(deployment: &Deployment, read: &StoredEvidence, trust: &Trust) -> Option<&'static str> {
    let Some(job) = &read.job else {
        return Some("format 1 has no proof");
    };
    let Some(witness) = trust.witness(job.run) else {
        return Some(NO_RUN);
    };
    let proof = Stored::new(deployment.id, deployment.payload.clone()).proof();
    if witness.proofs.contains(&proof) {
        None
    } else if should_have_proof(job, trust) {
        Some("its run still has artifacts, and none is its proof")
    } else {
        Some("its proof has expired, or was deleted")
    }
}

/// GitHub drops an attempt's artifacts when the run is repeated, and all of them in the end.
fn should_have_proof(job: &ApplyJob, trust: &Trust) -> bool {
    let witness = trust.witness(job.run);
    witness.is_some_and(|it| it.has_artifacts && it.run.run_attempt.unwrap_or(1) <= job.attempt)
}
