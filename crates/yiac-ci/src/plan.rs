//! A plan job: plans one batch with the plan identity.

use std::collections::BTreeMap;

use yiac_engine::Machine;
use yiac_error::Error;
use yiac_exec::{Phase, Progress, Session, Target};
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
        affected_stacks: &[&AffectedStack],
    ) -> Result<Self, Error> {
        let mut older = BTreeMap::new();
        for commit in affected_stacks
            .iter()
            .flat_map(|affected_stack| affected_stack.deleted_at.iter().chain(&affected_stack.base))
        {
            if !older.contains_key(commit) {
                older.insert(commit.clone(), head.at_commit(commit, host)?);
            }
        }
        Ok(Self { head, older })
    }

    pub fn target(&self, affected_stack: &AffectedStack) -> Result<Target<'_>, Error> {
        let consumer = affected_stack
            .deleted_at
            .as_ref()
            .map_or(self.head, |commit| &self.older[commit]);
        let at = consumer.graph.find(&affected_stack.id).ok_or_else(|| {
            Error::failed(
                format!("this checkout has no stack `{}`", affected_stack.id),
                "",
            )
        })?;
        Ok(Target {
            destroy: affected_stack.deleted_at.is_some(),
            previous_location: affected_stack.previous_location.clone(),
            base: affected_stack
                .base
                .as_ref()
                .map(|commit| &self.older[commit]),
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
    let affected_stacks: Vec<_> = manifest
        .affected_stacks
        .iter()
        .filter(|affected_stack| batch.stacks.contains(&affected_stack.id))
        .collect();
    let sources = Sources::load(consumer, job.host, &affected_stacks)?;
    let targets = affected_stacks
        .iter()
        .map(|affected_stack| sources.target(affected_stack))
        .collect::<Result<Vec<_>, _>>()?;
    let session = Session::new(
        consumer,
        job.host,
        progress,
        Phase::Plan,
        Machine::measure(targets.len(), None),
    );
    let plan = async |(target, affected_stack): (Target, &&AffectedStack)| match manifest.purpose {
        Purpose::Scan => {
            session
                .scan(target, affected_stack.reason == Reason::Scan)
                .await
        }
        _ => session.plan(target).await.report,
    };
    let stacks = session
        .each(targets.into_iter().zip(&affected_stacks), plan)
        .await;
    let job_result = JobResult {
        secret_tags: job.secret_tags(),
        ..JobResult::new(&job.run, JobKind::Plan, stacks)
    };
    job.write(&format!("plan-{key}.json"), &job_result)?;
    Ok(Report {
        stacks: job_result.stacks,
        ..Report::default()
    })
}
