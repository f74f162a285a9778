//! An apply job: confirms the approval before it mints a token, plans again, and applies only the approved plan.

use std::cell::RefCell;

use serde_json::json;
use tokio::sync::OnceCell;
use yiac_engine::Machine;
use yiac_error::{Error, stop};
use yiac_exec::{Aftercare, Phase, Progress, Session};
use yiac_github::Client;
use yiac_pipeline::{
    ApplyJob, Applying, Safeguards, Sheet, Snapshot, Step, Work, check_head, check_plan, open_ticket, overtaken,
    unreplaced_secrets,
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

pub async fn apply(job: &Job<'_>, consumer: &Consumer, progress: &dyn Progress) -> Result<Report, Error> {
    let (manifest, github, key) = (job.manifest()?, job.github()?, job.matrix("key")?);
    let wave = key.split('-').next().and_then(|wave| wave.parse::<usize>().ok()).unwrap_or(1).saturating_sub(1);
    // With no sheet from this attempt, an earlier one's account of what it applied stands.
    let (ticket, pass) = open_ticket(job.read(&ticket_file(wave)).as_deref(), &job.matrix("ticket")?, &key, &job.run)?;
    let works: Vec<_> = manifest.works.iter().filter(|work| pass.stacks.contains_key(&work.id)).collect();
    let facts = facts(job, &github, consumer, &works).await;
    let name = ApplyJob { run: job.run.id, attempt: job.run.attempt, key: key.clone() };
    let (applying, announced) =
        (Applying { job: name, stacks: pass.stacks.keys().cloned().collect() }, OnceCell::new());
    let sources = Sources::load(consumer, job.host, &works)?;
    let session = Session::new(consumer, job.host, progress, Phase::Apply, Machine::measure(works.len(), None));
    let aftercare = Aftercare { plans_again: true, rescue_dir: Some(job.out_dir()?) };
    let sheet = RefCell::new(Sheet::new(&job.run, Step::Apply, Vec::new()));

    let attempt = async |work: &Work, approved: &StackReport| {
        let target = sources.target(work)?;
        let facts = facts.as_ref().map_err(Error::clone)?;
        let approver = facts.safeguards.permit(work, &pass)?;
        check_head(work, &target.resolved()?.backend.location(), &facts.own, &facts.head)?;
        let mut planned = session.plan(target).await;
        if planned.report.status == Status::Failed {
            planned.report.errors.extend(unreplaced_secrets(
                &ticket.secret_tags,
                &job.secret_tags(),
                &pass.environment,
            ));
        }
        if planned.report.status != Status::Changes {
            return Ok((planned.report, None));
        }
        check_plan(approved, &planned.report)?;
        announced.get_or_try_init(|| records::store_applying(job, &github, &applying)).await?;
        Ok::<_, Error>((session.apply(planned, &aftercare).await, Some(approver)))
    };
    let approved =
        works.iter().filter_map(|work| Some((*work, ticket.stacks.iter().find(|stack| stack.id == work.id)?)));
    let outcomes = session.each(approved, async |(work, approved)| {
        let (mut report, approver) = attempt(work, approved).await.unwrap_or_else(|error| {
            let mut refused = approved.clone();
            stop(&mut refused, &error);
            (refused, None)
        });
        if let Some(approver) = &approver {
            let extra: Vec<_> = report.notes.drain(..).filter(|note| !approved.notes.contains(note)).collect();
            report.notes = approver
                .iter()
                .map(|login| Safe::new(format!("Approved by `{login}`.")))
                .chain(approved.notes.clone())
                .chain(extra)
                .collect();
        }
        // Written after each stack, in case the job is killed.
        sheet.borrow_mut().stacks.push(report.clone());
        job.write(&format!("apply-{key}.json"), &*sheet.borrow()).map(|_| (work, report, approver))
    });
    let outcomes = outcomes.await.into_iter().collect::<Result<Vec<_>, _>>()?;

    let (mut sheet, mut evidence) = (sheet.into_inner(), Vec::new());
    let head = newer_head(job, consumer).unwrap_or_else(|_| {
        yiac_github::actions::warn("Cannot tell whether a newer commit was merged during this apply.");
        None
    });
    let heads = facts.ok().zip(head);
    for (work, report, approver) in &outcomes {
        let Some(approver) = approver else { continue };
        let gating = &sources.target(work)?.resolved()?.settings.gating;
        sheet.errors.extend(heads.as_ref().and_then(|(facts, head)| overtaken(work, &report.state, &facts.own, head)));
        evidence.push(Evidence {
            stack: &work.id,
            status: report.status,
            commit: &job.run.commit,
            run: job.run.id,
            attempt: job.run.attempt,
            platform_ref: consumer.estate.workflow.iac_shared_module_ref.as_deref(),
            pull_request: pass.stacks[&work.id].0,
            digest: report.digest.as_deref(),
            counts: report.counts,
            made: Counts::of(report.made()),
            left: Counts::of(report.left()),
            gates: json!({ "opa_enabled": gating.opa_enabled, "levels": gating.gates, "findings": report.findings.len() }),
            waivers: report.waivers(),
            approval: work.guard.approval,
            approver: approver.as_deref(),
        });
    }
    if let Err(error) = records::store_evidence(job, &github, &applying.job, &evidence).await {
        let message = format!("The evidence of this apply was not stored. {}", error.problems()[0].message);
        sheet.errors.push(Problem::new(message, "Keep this run's `yiac-report` artifact in its place."));
    }
    job.write(&format!("apply-{key}.json"), &sheet)?;
    Ok(Report { stage: Stage::Apply, stacks: sheet.stacks, errors: sheet.errors, ..Report::default() })
}

async fn facts(job: &Job<'_>, github: &Client, consumer: &Consumer, works: &[&Work]) -> Result<Facts, Error> {
    let is_checked_out = consumer.git(job.host).commit("HEAD").as_ref() == Some(&job.run.commit);
    if !is_checked_out || !job.trigger.is_on_default_branch()? {
        return Err(Error::blocked("This job is not running the default branch's code.", ""));
    }
    let safeguards = safeguards::read(job, github, works).await?;
    let own = consumer.at_commit(&job.run.commit, job.host)?.snapshot();
    let head = newer_head(job, consumer)?.unwrap_or_else(|| own.clone());
    Ok(Facts { safeguards, own, head })
}

/// The default branch's stacks, if it has moved past this run's commit.
fn newer_head(job: &Job, consumer: &Consumer) -> Result<Option<Snapshot>, Error> {
    let tip = consumer.git(job.host).fetch(&format!("refs/heads/{}", job.trigger.default_branch()?))?;
    (tip != job.run.commit).then(|| Ok(consumer.at_commit(&tip, job.host)?.snapshot())).transpose()
}
