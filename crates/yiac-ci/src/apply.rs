//! An apply job: confirms the approval before it mints a token, plans again, and applies only the approved plan.

use std::cell::RefCell;

use serde_json::json;
use tokio::sync::OnceCell;
use yiac_engine::Machine;
use yiac_error::{Error, stop};
use yiac_exec::{ApplyOptions, Phase, Progress, Session};
use yiac_github::Client;
use yiac_pipeline::{
    AffectedStack, ApplyJob, Applying, JobKind, JobResult, Safeguards, Snapshot, check_head,
    check_plan, open_ticket, overtaken, unreplaced_secrets,
};
use yiac_plan::{Counts, Problem, Report, Safe, StackReport, Stage, Status};
use yiac_repo::Consumer;

use crate::context::Job;
use crate::plan::Sources;
use crate::records::Evidence;
use crate::review::ticket_file;
use crate::{records, safeguards};

/// What was true when the job began.
struct Facts {
    safeguards: Safeguards,
    own: Snapshot,
    head: Snapshot,
}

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
    // With no job result from this attempt, an earlier one's account of what it applied stands.
    let (ticket, apply_batch) = open_ticket(
        job.read(&ticket_file(wave)).as_deref(),
        &job.matrix("ticket")?,
        &key,
        &job.run,
    )?;
    let affected_stacks: Vec<_> = manifest
        .affected_stacks
        .iter()
        .filter(|affected_stack| apply_batch.stacks.contains_key(&affected_stack.id))
        .collect();
    let facts = facts(job, &github, consumer, &affected_stacks).await;
    let name = ApplyJob {
        run: job.run.id,
        attempt: job.run.attempt,
        key: key.clone(),
    };
    let (applying, announced) = (
        Applying {
            job: name,
            stacks: apply_batch.stacks.keys().cloned().collect(),
        },
        OnceCell::new(),
    );
    let sources = Sources::load(consumer, job.host, &affected_stacks)?;
    let session = Session::new(
        consumer,
        job.host,
        progress,
        Phase::Apply,
        Machine::measure(affected_stacks.len(), None),
    );
    let apply_options = ApplyOptions {
        plans_again: true,
        rescue_dir: Some(job.out_dir()?),
    };
    let job_result = RefCell::new(JobResult::new(&job.run, JobKind::Apply, Vec::new()));

    let attempt = async |affected_stack: &AffectedStack, approved: &StackReport| {
        let target = sources.target(affected_stack)?;
        let facts = facts.as_ref().map_err(Error::clone)?;
        let approver = facts.safeguards.permit(affected_stack, &apply_batch)?;
        check_head(
            affected_stack,
            &target.resolved()?.backend.location(),
            &facts.own,
            &facts.head,
        )?;
        let mut planned = session.plan(target).await;
        if planned.report.status == Status::Failed {
            planned.report.errors.extend(unreplaced_secrets(
                &ticket.secret_tags,
                &job.secret_tags(),
                &apply_batch.environment,
            ));
        }
        if planned.report.status != Status::Changes {
            return Ok((planned.report, None));
        }
        check_plan(approved, &planned.report)?;
        announced
            .get_or_try_init(|| records::store_applying(job, &github, &applying))
            .await?;
        Ok::<_, Error>((session.apply(planned, &apply_options).await, Some(approver)))
    };
    let approved = affected_stacks.iter().filter_map(|affected_stack| {
        Some((
            *affected_stack,
            ticket
                .stacks
                .iter()
                .find(|stack| stack.id == affected_stack.id)?,
        ))
    });
    let outcomes = session.each(approved, async |(affected_stack, approved)| {
        let (mut report, approver) =
            attempt(affected_stack, approved)
                .await
                .unwrap_or_else(|error| {
                    let mut refused = approved.clone();
                    stop(&mut refused, &error);
                    (refused, None)
                });
        if let Some(approver) = &approver {
            let extra: Vec<_> = report
                .notes
                .drain(..)
                .filter(|note| !approved.notes.contains(note))
                .collect();
            report.notes = approver
                .iter()
                .map(|login| Safe::from_input(format!("Approved by `{login}`.")))
                .chain(approved.notes.clone())
                .chain(extra)
                .collect();
        }
        // Written after each stack, in case the job is killed.
        job_result.borrow_mut().stacks.push(report.clone());
        job.write(&format!("apply-{key}.json"), &*job_result.borrow())
            .map(|_| (affected_stack, report, approver))
    });
    let outcomes = outcomes.await.into_iter().collect::<Result<Vec<_>, _>>()?;

    let (mut job_result, mut evidence) = (job_result.into_inner(), Vec::new());
    let head = newer_head(job, consumer).unwrap_or_else(|_| {
        yiac_github::actions::warn(
            "Cannot tell whether a newer commit was merged during this apply.",
        );
        None
    });
    let heads = facts.ok().zip(head);
    for (affected_stack, report, approver) in &outcomes {
        let Some(approver) = approver else { continue };
        let gating = &sources.target(affected_stack)?.resolved()?.settings.gating;
        job_result.errors.extend(
            heads.as_ref().and_then(|(facts, head)| {
                overtaken(affected_stack, &report.state, &facts.own, head)
            }),
        );
        evidence.push(Evidence {
            stack: &affected_stack.id,
            status: report.status,
            commit: &job.run.commit,
            run: job.run.id,
            attempt: job.run.attempt,
            platform_ref: consumer.graph.workflow.iac_shared_module_ref.as_deref(),
            pull_request: apply_batch.stacks[&affected_stack.id].0,
            digest: report.digest.as_ref(),
            counts: report.counts,
            made: Counts::of(report.made()),
            left: Counts::of(report.left()),
            gates: json!({ "opa_enabled": gating.opa_enabled, "levels": gating.gates, "findings": report.findings.len() }),
            waivers: report.waivers(),
            approval: affected_stack.guard.approval,
            approver: approver.as_deref(),
        });
    }
    if let Err(error) = records::store_evidence(job, &github, &applying.job, &evidence).await {
        let message = format!(
            "The evidence of this apply was not stored. {}",
            error.summary()
        );
        job_result.errors.push(Problem::new(
            message,
            "Keep this run's `yiac-report` artifact in its place.",
        ));
    }
    job.write(&format!("apply-{key}.json"), &job_result)?;
    Ok(Report {
        stage: Stage::Apply,
        stacks: job_result.stacks,
        errors: job_result.errors,
        ..Report::default()
    })
}

async fn facts(
    job: &Job<'_>,
    github: &Client,
    consumer: &Consumer,
    affected_stacks: &[&AffectedStack],
) -> Result<Facts, Error> {
    let is_checked_out = consumer.git(job.host).commit("HEAD").as_ref() == Some(&job.run.commit);
    if !is_checked_out || !job.trigger.is_on_default_branch()? {
        return Err(Error::blocked(
            "This job is not running the default branch's code.",
            "",
        ));
    }
    let safeguards = safeguards::read(job, github, affected_stacks).await?;
    let own = consumer.at_commit(&job.run.commit, job.host)?.snapshot();
    let head = newer_head(job, consumer)?.unwrap_or_else(|| own.clone());
    Ok(Facts {
        safeguards,
        own,
        head,
    })
}

/// The default branch's stacks, if it has moved past this run's commit.
fn newer_head(job: &Job, consumer: &Consumer) -> Result<Option<Snapshot>, Error> {
    let tip = consumer
        .git(job.host)
        .fetch(&format!("refs/heads/{}", job.trigger.default_branch()?))?;
    (tip != job.run.commit)
        .then(|| Ok(consumer.at_commit(&tip, job.host)?.snapshot()))
        .transpose()
}
