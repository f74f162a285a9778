//! A plan job: plans one batch with the plan identity.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use yiac_engine::Machine;
use yiac_error::Error;
use yiac_exec::{LastApplied, Phase, PlanMode, Progress, Session, Target, plan_importers};
use yiac_host::Host;
use yiac_pipeline::{
    AffectedStack, JobKind, JobResult, PlanBatch, Purpose, Reason, Replan, find_batch, read_ticket,
};
use yiac_plan::{Focus, Report, Status};
use yiac_repo::Consumer;
use yiac_types::{CommitId, StackId};

use crate::context::Job;
use crate::review::ticket_file;

/// The commits that deleted stacks are planned from, and the one whose gates also judge the change.
pub(super) struct Sources<'a> {
    head: &'a Consumer,
    older: BTreeMap<CommitId, Consumer>,
}

impl<'a> Sources<'a> {
    pub fn load(
        head: &'a Consumer,
        host: &Host,
        affected: &[&AffectedStack],
    ) -> Result<Self, Error> {
        let mut older = BTreeMap::new();
        for commit in affected
            .iter()
            .flat_map(|stack| stack.deleted_at.iter().chain(&stack.base))
        {
            if !older.contains_key(commit) {
                older.insert(commit.clone(), head.at_commit(commit, host)?);
            }
        }
        Ok(Self { head, older })
    }

    pub fn target(&self, stack: &AffectedStack) -> Result<Target<'_>, Error> {
        let consumer = stack
            .deleted_at
            .as_ref()
            .map_or(self.head, |commit| &self.older[commit]);
        let at = consumer.graph.find(&stack.id).ok_or_else(|| {
            Error::failed(format!("this checkout has no stack `{}`", stack.id), "")
        })?;
        Ok(Target {
            mode: match stack.deleted_at {
                Some(_) => PlanMode::Destroy,
                None => PlanMode::Normal,
            },
            focus: Focus {
                replace: stack.replace.clone(),
                ..Focus::default()
            },
            previous_location: stack.previous_location.clone(),
            base: stack.base.as_ref().map(|commit| &self.older[commit]),
            is_adopted: stack.reason == Reason::Adopted,
            ..Target::new(consumer, at)
        })
    }
}

/// The matrix of a round's plan jobs. After the first round, a `ticket` lists their stacks, and this is its hash.
pub(super) fn matrix(batches: &[PlanBatch], ticket: Option<&str>) -> Value {
    let entry = |batch: &PlanBatch| {
        let mut entry = json!({ "key": batch.key, "name": batch.name, "runner": batch.runner });
        if let Some(hash) = ticket {
            entry["ticket"] = hash.into();
        }
        entry
    };
    batches.iter().map(entry).collect()
}

/// Has the workflow run another round, if there are `batches` to plan. With none it sets no output, since the jobs of
/// a matrix share their outputs and would overwrite each other's.
pub(super) fn ask_for_round(job: &Job, batches: &[PlanBatch], ticket: &str) -> Result<(), Error> {
    if batches.is_empty() {
        return Ok(());
    }
    job.output("plans", matrix(batches, Some(ticket)))
}

/// How a plan job ended.
pub struct PlanJob {
    pub report: Report,
    /// Whether a plan failed that no later round could mend.
    pub has_failed: bool,
}

pub async fn plan(
    job: &Job<'_>,
    consumer: &Consumer,
    progress: &dyn Progress,
) -> Result<PlanJob, Error> {
    let (manifest, key, round) = (job.manifest()?, job.matrix("key")?, job.round()?);
    let results;
    let (affected, beyond) = if round == 1 {
        let batch = find_batch(&manifest.batches, &key)?;
        let stacks = manifest.affected_stacks.iter();
        let own = stacks.filter(|stack| batch.stacks.contains(&stack.id));
        (own.collect(), Vec::new())
    } else {
        let file = job.read(&ticket_file(round.saturating_sub(1)));
        let ticket = read_ticket(file.as_deref(), &job.matrix("ticket")?)?;
        let batch = find_batch(ticket.all_replans(), &key)?;
        results = job.job_results();
        let Replan { due, beyond } = Replan::new(&manifest, &results, &ticket, batch);
        (due, beyond)
    };
    let sources = Sources::load(consumer, job.host, &affected)?;
    let targets = affected
        .iter()
        .map(|stack| sources.target(stack))
        .collect::<Result<Vec<_>, _>>()?;
    let session = Session::new(
        consumer,
        job.host,
        progress,
        Phase::Plan,
        Machine::measure(targets.len(), None),
    );
    let plan = async |(target, stack): (Target, &&AffectedStack)| match manifest.purpose {
        Purpose::Scan if stack.reason == Reason::Scan => {
            session.scan(target, LastApplied::ThisCode).await
        }
        Purpose::Scan => session.scan(target, LastApplied::Unknown).await,
        _ => session.plan(target).await.into_report(),
    };
    // A deleted stack's plan may open the stacks that run on what it holds, and a work folder serves one user at a time.
    let (deleted, present): (Vec<_>, Vec<_>) = targets
        .into_iter()
        .zip(&affected)
        .partition(|(_, stack)| stack.deleted_at.is_some());
    let mut stacks = session.each(present, &plan).await;
    for stack in deleted {
        stacks.push(plan(stack).await);
    }
    stacks.sort_by(|a, b| a.id.cmp(&b.id));
    let later = beyond
        .iter()
        .filter_map(|stack| consumer.graph.find(&stack.id))
        .map(|at| Target::new(consumer, at));
    for importer in plan_importers(&session, stacks.iter(), later).await {
        for stack in &mut stacks {
            stack.refuse_contested(&importer.id, &importer.objects);
        }
    }
    // A stack that needs another may fail only because that one has not applied. The run's last job has the last word.
    let needs_none = |id: &StackId| {
        affected
            .iter()
            .any(|it| it.id == *id && it.needs.is_empty())
    };
    let has_failed = stacks
        .iter()
        .any(|report| report.status == Status::Failed && needs_none(&report.id));
    let result = JobResult {
        secret_tags: job.secret_tags(),
        ..JobResult::new(&job.run, round, JobKind::Plan, stacks)
    };
    job.write(&format!("plan-{key}.json"), &result)?;
    let report = Report {
        stacks: result.stacks,
        ..Report::default()
    };
    Ok(PlanJob { report, has_failed })
}
