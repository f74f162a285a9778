//! A plan job: plans one batch with the plan identity.

use std::collections::BTreeMap;

use yiac_engine::Machine;
use yiac_error::Error;
use yiac_exec::{LastApplied, Phase, PlanMode, Progress, Session, Target, plan_importers};
use yiac_host::Host;
use yiac_pipeline::{AffectedStack, JobKind, JobResult, Purpose, Reason};
use yiac_plan::Report;
use yiac_repo::Consumer;
use yiac_types::CommitId;

use crate::context::Job;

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
            previous_location: stack.previous_location.clone(),
            base: stack.base.as_ref().map(|commit| &self.older[commit]),
            ..Target::new(consumer, at)
        })
    }
}

pub async fn plan(
    job: &Job<'_>,
    consumer: &Consumer,
    progress: &dyn Progress,
) -> Result<Report, Error> {
    let (manifest, key) = (job.manifest()?, job.matrix("key")?);
    let batch = manifest
        .batches
        .iter()
        .find(|batch| batch.key == key)
        .ok_or_else(|| Error::failed("the manifest has no such batch", ""))?;
    let affected: Vec<_> = manifest
        .affected_stacks
        .iter()
        .filter(|stack| batch.stacks.contains(&stack.id))
        .collect();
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
    let mut stacks = session.each(targets.into_iter().zip(&affected), plan).await;
    // A stack that has a runner of its own is never planned on another.
    let later = manifest
        .batches
        .iter()
        .filter(|other| other.wave > batch.wave && other.runner == batch.runner)
        .filter(|_| manifest.applies())
        .flat_map(|other| &other.stacks)
        .filter_map(|id| consumer.graph.find(id))
        .map(|at| Target::new(consumer, at));
    for importer in plan_importers(&session, stacks.iter(), later).await {
        for stack in &mut stacks {
            stack.refuse_contested(&importer.id, &importer.objects);
        }
    }
    let result = JobResult {
        secret_tags: job.secret_tags(),
        ..JobResult::new(&job.run, JobKind::Plan, stacks)
    };
    job.write(&format!("plan-{key}.json"), &result)?;
    Ok(Report {
        stacks: result.stacks,
        ..Report::default()
    })
}
