//! The model of git, GitHub and the cloud.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use jiff::Timestamp;
use serde_json::{Value, json};
use yiac_github::WorkflowRun;
use yiac_plan::{Run, StackReport};
use yiac_types::{CommitId, EnvironmentId, Fingerprint, PlanDigest, StackId};

use crate::{ApplyBatch, Guard, JobResult, Manifest, PlanBatch, Snapshot, Stored, Summary};

pub const STACKS: [&str; 6] = [
    "x/dev/app",
    "x/dev/net",
    "x/dev/solo",
    "x/dev/web",
    "x/prod/app",
    "x/prod/net",
];
/// Only the commits in the middle of a pull request have this stack.
pub const ROGUE: &str = "x/dev/rogue";
pub const WORKFLOW: u64 = 1;

/// A version for each stack that exists.
pub type Versions = BTreeMap<StackId, u8>;

#[derive(Clone, Copy)]
pub enum Merge {
    Squash,
    Commit,
    Rebase,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Next {
    #[default]
    Discover,
    Plan,
    Review,
    /// The apply job of this batch starts, and opens its ticket.
    Check(usize),
    /// It then checks and plans its next stacks, or changes the cloud for those that it has cleared.
    Turn(usize),
    Record,
    Ended,
}

/// A file that any job of the run can replace, and the hash that its writer gave as a job output.
#[derive(Default)]
pub struct Artifact {
    pub bytes: Vec<u8>,
    pub hash: String,
}

/// A run of the pipeline on the default branch.
#[derive(Default)]
pub struct Flow {
    pub run: Run,
    pub commit: usize,
    /// Only a manual run has any.
    pub selectors: Vec<String>,
    pub next: Next,
    pub round: usize,
    /// The job output that lists the next plan jobs.
    pub plans: Vec<PlanBatch>,
    pub manifest: Artifact,
    /// What any job gets by opening that artifact.
    pub opened: Option<Rc<Manifest>>,
    pub ticket: Artifact,
    pub apply_batches: Vec<ApplyBatch>,
    pub results: Vec<JobResult>,
    /// The running apply job's ticket and result.
    pub job: Option<(JobResult, JobResult)>,
    /// The plans that it may apply, each with the value that it read.
    pub cleared: Vec<(StackReport, Option<u32>)>,
    /// The stacks whose upstream's value this run has moved since it last planned them.
    pub outdated: BTreeSet<StackId>,
    /// The stacks that each attempt has tried to apply.
    pub tried: BTreeSet<(u64, StackId)>,
    /// By environment, as GitHub lists them: with no time and no attempt.
    pub approvals: BTreeMap<String, Vec<String>>,
    /// What the last ticket showed the reviewers.
    pub shown: Vec<StackReport>,
    /// What they really saw and approved: attempt, stack and digest.
    pub consent: BTreeSet<(u64, StackId, Option<PlanDigest>)>,
    pub has_passed: bool,
}

#[derive(Default)]
pub struct World {
    /// Each is an ancestor of every later tip.
    pub commits: Vec<Versions>,
    /// The commits that the default branch pointed at, oldest first. Nobody reviewed the others.
    pub tips: Vec<usize>,
    pub cloud: Versions,
    /// The one value that each stack offers to others.
    pub exported: BTreeMap<StackId, u32>,
    /// The value that each reader was last applied with.
    pub consumed: BTreeMap<StackId, u32>,
    /// Newest first.
    pub records: Vec<Stored>,
    pub flows: Vec<Flow>,
    /// Every run as GitHub's API describes it, oldest first. A run's ID is its place.
    runs: Vec<Value>,
    /// The proofs in each run's artifacts.
    pub proofs: BTreeMap<u64, BTreeSet<String>>,
    clock: i64,
    /// For each stack, the newest commit that the cloud is known to have followed.
    pub reached: BTreeMap<StackId, usize>,
    pub applies: usize,
    pub refusals: usize,
    /// How many applies came after another in their job.
    pub shared: usize,
    /// How many apply jobs asked for a round that their ticket did not foresee.
    pub surprises: usize,
}

pub fn sha(commit: usize) -> CommitId {
    CommitId::new(format!("{commit:040}"))
}

pub fn environment(id: &str) -> EnvironmentId {
    EnvironmentId::new(id.rsplit_once('/').unwrap().0)
}

pub fn guard(environment: &str) -> Guard {
    Guard {
        github_environment: environment.into(),
        ..Guard::default()
    }
}

/// The stack that `id` reads from: `web` reads `app`, which reads `net`.
pub fn upstream<'v>(id: &str, versions: &'v Versions) -> Option<&'v StackId> {
    let below = id.replace("app", "net").replace("web", "app");
    versions
        .keys()
        .find(|other| **other == *below && *below != *id)
}

pub fn snapshot(versions: &Versions) -> Snapshot {
    let summary = |(id, version): (&StackId, &u8)| {
        let upstreams = Vec::from_iter(upstream(id, versions).cloned());
        let promoted = versions
            .keys()
            .filter(|other| id.contains("prod") && other.contains("dev"))
            .cloned();
        let summary = Summary {
            environment: environment(id),
            fingerprint: Some(Fingerprint::new(version.to_string())),
            backend: serde_json::from_value(json!({ "kind": "local", "path": id, "options": {} }))
                .unwrap(),
            needs: upstreams.iter().cloned().chain(promoted).collect(),
            upstreams,
            entries: [id.to_string()].into(),
            guard: guard(&environment(id)),
            ..Summary::default()
        };
        (id.clone(), summary)
    };
    versions.iter().map(summary).collect()
}

impl World {
    pub fn head(&self) -> &Versions {
        self.commits.last().unwrap()
    }

    pub fn merge(&mut self, versions: Versions, style: Merge) {
        let middle = match style {
            Merge::Squash => None,
            // The branch may have started long ago.
            Merge::Commit => Some(self.commits[self.tips[self.tips.len() / 2]].clone()),
            Merge::Rebase => Some(versions.clone()),
        };
        self.commits.extend(middle.map(|stacks| {
            stacks
                .into_iter()
                .chain([(StackId::new(ROGUE), 0)])
                .collect()
        }));
        self.commits.push(versions);
        self.tips.push(self.commits.len() - 1);
        self.start(Vec::new());
    }

    /// Starts a run of the default branch. With selectors, it is a manual one.
    pub fn start(&mut self, selectors: Vec<String>) {
        let commit = self.commits.len() - 1;
        let id = self.add_run(
            WORKFLOW,
            if selectors.is_empty() {
                "push"
            } else {
                "workflow_dispatch"
            },
            "main",
            commit,
        );
        let run = Run {
            id,
            attempt: 1,
            commit: sha(commit),
            ..Run::default()
        };
        self.flows.push(Flow {
            run,
            commit,
            selectors,
            ..Flow::default()
        });
    }

    fn tick(&mut self) -> Timestamp {
        self.clock += 1;
        Timestamp::from_second(self.clock).unwrap()
    }

    pub fn add_run(&mut self, workflow: u64, event: &str, branch: &str, commit: usize) -> u64 {
        let (id, now) = (self.runs.len() as u64, self.tick());
        self.runs.push(json!({
            "id": id, "workflow_id": workflow, "event": event, "head_branch": branch, "head_sha": sha(commit),
            "run_attempt": 1, "status": "in_progress", "created_at": now, "updated_at": now,
        }));
        id
    }

    pub fn end_run(&mut self, id: u64, has_passed: bool) {
        let now = self.tick();
        let run = &mut self.runs[id as usize];
        (run["status"], run["updated_at"]) = ("completed".into(), json!(now));
        run["conclusion"] = if has_passed { "success" } else { "failure" }.into();
    }

    /// Tells GitHub if a flow has ended.
    pub fn touch(&mut self, at: usize) {
        if let Flow {
            next: Next::Ended,
            run: Run { id, .. },
            has_passed,
            ..
        } = self.flows[at]
        {
            self.end_run(id, has_passed);
        }
    }

    /// Re-runs all jobs, which drops the run's artifacts, or else the jobs from the first review, the last apply job or
    /// the last job on.
    pub fn rerun(&mut self, at: usize, from: Next) {
        let flow = &mut self.flows[at];
        (flow.run.attempt, flow.next, flow.has_passed) = (flow.run.attempt + 1, from, false);
        let run = &mut self.runs[flow.run.id as usize];
        (run["status"], run["conclusion"], run["run_attempt"]) =
            ("in_progress".into(), Value::Null, flow.run.attempt.into());
        if from == Next::Review {
            flow.round = 1;
        }
        if from == Next::Discover {
            flow.results.clear();
            flow.outdated.clear();
            self.proofs.remove(&flow.run.id);
        }
    }

    pub fn run_count(&self) -> u64 {
        self.runs.len() as u64
    }

    pub fn run(&self, id: u64) -> Option<WorkflowRun> {
        self.runs
            .get(id as usize)
            .map(|run| serde::Deserialize::deserialize(run).unwrap())
    }

    /// Stores a deployment, and its proof in the artifacts of `voucher`.
    pub fn store(&mut self, payload: Value, voucher: Option<u64>) -> u64 {
        let stored = Stored::new(self.records.len() as u64 + 1, payload);
        voucher
            .into_iter()
            .for_each(|run| _ = self.proofs.entry(run).or_default().insert(stored.proof()));
        self.records.insert(0, stored);
        self.records[0].id
    }

    /// For finding out why a history failed.
    pub fn describe(&self) -> String {
        let tips = self
            .tips
            .iter()
            .map(|tip| format!("commit {tip}: {:?}", self.commits[*tip]));
        let runs = self.runs.iter().map(Value::to_string);
        let has_proof = |it: &Stored| {
            self.proofs
                .values()
                .any(|proofs| proofs.contains(&it.proof()))
        };
        let records = self
            .records
            .iter()
            .rev()
            .map(|it| format!("{} proof={} {}", it.id, has_proof(it), it.payload));
        let lines: Vec<_> = tips
            .chain(runs)
            .chain(records)
            .chain([format!("cloud: {:?}", self.cloud)])
            .collect();
        lines.join("\n").replace(&"0".repeat(38), "")
    }

    pub fn last_manifest(&self) -> Rc<Manifest> {
        self.flows.last().unwrap().opened.clone().unwrap()
    }

    pub fn finish_all(&mut self) {
        while self.flows.iter().any(|flow| flow.next != Next::Ended) {
            (0..self.flows.len()).for_each(|at| self.advance(at, &mut || false));
        }
    }
}

impl Flow {
    pub fn open_manifest(&mut self) {
        self.opened = Manifest::open(
            Some(&self.manifest.bytes),
            Some(&self.manifest.hash),
            &self.run,
        )
        .ok()
        .map(Rc::new);
    }
}

impl Artifact {
    pub fn of(content: &impl serde::Serialize) -> Self {
        let bytes = serde_json::to_vec(content).unwrap();
        Self {
            hash: crate::hash_of(&bytes),
            bytes,
        }
    }
}
