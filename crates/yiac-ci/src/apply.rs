//! An apply job: confirms the approval before it mints a token, plans again, and applies only the approved plan.

use std::cell::RefCell;

use tokio::sync::OnceCell;
use yiac_engine::Machine;
use yiac_error::{Error, stop};
use yiac_exec::{ApplyOptions, Phase, Progress, Session};
use yiac_github::Client;
use yiac_pipeline::{
    AffectedStack, ApplyChecks, ApplyJob, Applying, Evidence, JobKind, JobResult, Snapshot,
    check_checkout, open_ticket, unreplaced_secrets,
};
use yiac_plan::{Problem, Report, StackReport, Stage, Status};
use yiac_repo::Consumer;

use crate::context::Job;
use crate::plan::Sources;
use crate::review::ticket_file;
use crate::{records, safeguards};

pub async fn apply(
    job: &Job<'_>,
    consumer: &Consumer,
    progress: &dyn Progress,
) -> Result<Report, Error> {
    let (manifest, github, key) = (job.manifest()?, job.github()?, job.matrix("key")?);
    let wave = key
        .split('-')
        .next()
        .and_then(|wave| wave.parse::<usize>().ok())
        .unwrap_or(1)
        .saturating_sub(1);
    // A refusal here leaves no job result, so that an earlier attempt's account of what it applied stands.
    let (ticket, batch) = open_ticket(
        job.read(&ticket_file(wave)).as_deref(),
        &job.matrix("ticket")?,
        &key,
        &job.run,
    )?;
    let affected: Vec<_> = manifest
        .affected_stacks
        .iter()
        .filter(|stack| batch.stacks.contains_key(&stack.id))
        .collect();
    let checks = gather_checks(job, &github, consumer, &affected).await;
    let applying = Applying {
        job: ApplyJob {
            run: job.run.id,
            attempt: job.run.attempt,
            key: key.clone(),
        },
        stacks: batch.stacks.keys().cloned().collect(),
    };
    let announced = OnceCell::new();
    let sources = Sources::load(consumer, job.host, &affected)?;
    let session = Session::new(
        consumer,
        job.host,
        progress,
        Phase::Apply,
        Machine::measure(affected.len(), None),
    );
    let apply_options = ApplyOptions {
        plans_again: true,
        rescue_dir: Some(job.out_dir()?),
    };
    let result = RefCell::new(JobResult::new(&job.run, JobKind::Apply, Vec::new()));

    let attempt = async |stack: &AffectedStack, approved: &StackReport| {
        let target = sources.target(stack)?;
        let checks = checks.as_ref().map_err(Error::clone)?;
        let permit = checks.permit(stack, &batch, &target.resolved()?.backend.location())?;
        let mut planned = session.plan(target).await;
        if planned.report().status == Status::Failed {
            planned.add_errors(unreplaced_secrets(
                &ticket.secret_tags,
                &job.secret_tags(),
                &batch.environment,
            ));
        }
        let Some(clearance) = permit.clear(approved, planned.report())? else {
            return Ok((planned.into_report(), None));
        };
        announced
            .get_or_try_init(|| records::store_applying(job, &github, &applying))
            .await?;
        Ok::<_, Error>((
            session.apply(planned, &apply_options).await,
            Some(clearance),
        ))
    };
    let approved = affected.iter().filter_map(|stack| {
        let report = ticket.stacks.iter().find(|report| report.id == stack.id)?;
        Some((*stack, report))
    });
    let outcomes = session.each(approved, async |(stack, approved)| {
        let (mut report, clearance) = attempt(stack, approved).await.unwrap_or_else(|error| {
            let mut refused = approved.clone();
            stop(&mut refused, &error);
            (refused, None)
        });
        if let Some(clearance) = &clearance {
            clearance.annotate(&mut report, approved);
        }
        // Written after each stack, in case the job is killed.
        result.borrow_mut().stacks.push(report.clone());
        job.write(&format!("apply-{key}.json"), &*result.borrow())
            .map(|_| (stack, report, clearance))
    });
    let outcomes = outcomes.await.into_iter().collect::<Result<Vec<_>, _>>()?;

    let (mut result, mut evidence) = (result.into_inner(), Vec::new());
    let tip = newer_tip(job, consumer).unwrap_or_else(|_| {
        yiac_github::actions::warn(
            "Cannot tell whether a newer commit was merged during this apply.",
        );
        None
    });

    for (stack, report, clearance) in &outcomes {
        let Some(clearance) = clearance else { continue };
        let gating = &sources.target(stack)?.resolved()?.settings.gating;
        if let (Ok(checks), Some(tip)) = (&checks, &tip) {
            result
                .errors
                .extend(checks.overtaken(stack, &report.state, tip));
        }
        let platform_ref = consumer.graph.workflow.iac_shared_module_ref.as_deref();
        evidence.push(Evidence::new(
            &job.run,
            report,
            clearance,
            gating,
            platform_ref,
        ));
    }
    if let Err(error) = records::store_evidence(job, &github, &applying.job, &evidence).await {
        let message = format!(
            "The evidence of this apply was not stored. {}",
            error.summary()
        );
        result.errors.push(Problem::new(
            message,
            "Keep this run's `yiac-report` artifact in its place.",
        ));
    }
    job.write(&format!("apply-{key}.json"), &result)?;
    Ok(Report {
        stage: Stage::Apply,
        stacks: result.stacks,
        errors: result.errors,
        ..Report::default()
    })
}

async fn gather_checks(
    job: &Job<'_>,
    github: &Client,
    consumer: &Consumer,
    affected: &[&AffectedStack],
) -> Result<ApplyChecks, Error> {
    let checked_out = consumer.git(job.host).commit("HEAD");
    check_checkout(&job.trigger, &job.run, checked_out.as_ref())?;
    let safeguards = safeguards::read(job, github, affected).await?;
    let own = consumer.at_commit(&job.run.commit, job.host)?.snapshot();
    let tip = newer_tip(job, consumer)?.unwrap_or_else(|| own.clone());
    Ok(ApplyChecks {
        safeguards,
        own,
        tip,
    })
}

/// The default branch's stacks, if it has moved past this run's commit.
fn newer_tip(job: &Job, consumer: &Consumer) -> Result<Option<Snapshot>, Error> {
    let tip = consumer
        .git(job.host)
        .fetch_branch(job.trigger.default_branch()?)?;
    (tip != job.run.commit)
        .then(|| Ok(consumer.at_commit(&tip, job.host)?.snapshot()))
        .transpose()
}
