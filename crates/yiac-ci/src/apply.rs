//! An apply job: confirms the approval before it mints a token, and then takes its stacks in order. It plans
//! each again, and applies only the approved plan.

use std::cell::RefCell;

use tokio::sync::OnceCell;
use yiac_engine::Machine;
use yiac_error::{Error, stop};
use yiac_exec::{ApplyOptions, Phase, Progress, Scope, Session, Target};
use yiac_github::Client;
use yiac_pipeline::{
    AffectedStack, ApplyChecks, ApplyJob, ApplyTurns, Applying, Evidence, Turn, check_checkout,
    open_ticket, unreplaced_secrets,
};
use yiac_plan::{Problem, Report, Stage, Status};
use yiac_repo::Consumer;

use crate::context::Job;
use crate::plan::{Sources, ask_for_round};
use crate::review::ticket_file;
use crate::{records, safeguards};

/// What the job has found out before a turn.
struct Checks {
    stacks: ApplyChecks,
    /// The default branch's tip, if that is not the run's commit. Its freezes are the ones that count.
    newer: Option<Consumer>,
}

pub async fn apply(
    job: &Job<'_>,
    consumer: &Consumer,
    progress: &dyn Progress,
) -> Result<Report, Error> {
    let (manifest, github, key) = (job.manifest()?, job.github()?, job.matrix("key")?);
    let ticket_hash = job.matrix("ticket")?;
    // A refusal here leaves no job result, so that an earlier attempt's account of what it applied stands.
    let (ticket, batch) = open_ticket(
        job.read(&ticket_file(job.round()?)).as_deref(),
        &ticket_hash,
        &key,
        &job.run,
    )?;
    let affected: Vec<_> = manifest
        .affected_stacks
        .iter()
        .filter(|stack| batch.stacks.contains_key(&stack.id))
        .collect();
    let mut checks = gather_checks(job, &github, consumer, &affected).await;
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
    let turns = ApplyTurns {
        manifest: &manifest,
        ticket: &ticket,
        batch: &batch,
    };
    let result = RefCell::new(turns.empty_result());

    let attempt = async |turn: &Turn<'_>, checks: &Result<Checks, Error>| {
        let (stack, approved) = (turn.stack, turn.approved);
        let target = sources.target(stack)?;
        let checks = checks.as_ref().map_err(Error::clone)?;
        let state = target.resolved()?.backend.location();
        let permit = checks.stacks.permit(stack, &batch, &state)?;
        let (tip, break_glass) = (
            checks.newer.as_ref().unwrap_or(consumer),
            manifest.break_glass.as_ref(),
        );
        let permit = permit.unless_frozen(target.freeze(tip)?.as_ref(), approved, break_glass)?;
        let refresh = Scope::Approved(approved);
        let mut planned = session
            .plan(Target {
                refresh,
                ..target.clone()
            })
            .await;
        if planned.report().status == Status::Failed {
            planned.add_errors(unreplaced_secrets(
                &ticket.secret_tags,
                &job.secret_tags(),
                &batch.environment,
            ));
        }
        if let Some(waiting) = turn.put_off(planned.report()) {
            return Ok((waiting, None));
        }
        let freeze = planned.frozen_partner(tip)?.map(|(_, freeze)| freeze);
        let permit = permit.unless_frozen(freeze.as_ref(), approved, break_glass)?;
        let Some(clearance) = permit.clear(approved, planned.report())? else {
            return Ok((planned.into_report(), None));
        };
        announced
            .get_or_try_init(|| records::store_applying(job, &github, &applying))
            .await?;
        let before = turns
            .is_read(&stack.id)
            .then(|| planned.exports())
            .flatten();
        let report = session.apply(planned, &apply_options).await;
        // If the state cannot be read again, no reader is confirmed, and each is planned in the next round.
        if let Some(before) = before.filter(|_| report.status == Status::Applied)
            && let Ok(opened) = session.open(&target).await
        {
            let after = opened.exports();
            turns.confirm_readers(&mut result.borrow_mut(), &stack.id, |read| {
                before.agree_on(&after, read)
            });
        }
        Ok::<_, Error>((report, Some(clearance)))
    };
    let mut outcomes = Vec::new();
    loop {
        let due = turns.next(&result.borrow());
        if due.is_empty() {
            break;
        }
        if !outcomes.is_empty() {
            checks = checks.and_then(|checks| with_present_tip(job, consumer, checks));
        }
        let taken = session.each(due, async |turn| {
            let (mut report, clearance) = attempt(&turn, &checks).await.unwrap_or_else(|error| {
                let mut refused = turn.approved.clone();
                stop(&mut refused, &error);
                (refused, None)
            });
            if let Some(clearance) = &clearance {
                clearance.annotate(&mut report, turn.approved);
            }
            // Written after each stack, in case the job is killed.
            result.borrow_mut().stacks.push(report.clone());
            job.write(&format!("apply-{key}.json"), &*result.borrow())
                .map(|_| (turn.stack, report, clearance))
        });
        for outcome in taken.await {
            outcomes.push(outcome?);
        }
    }

    let (mut result, mut evidence) = (result.into_inner(), Vec::new());
    ask_for_round(job, &turns.finish(&mut result), &ticket_hash)?;
    let tip = newer_tip(job, consumer).unwrap_or_else(|_| {
        yiac_github::actions::warn(
            "Cannot tell whether a newer commit was merged during this apply.",
        );
        None
    });
    let tip = tip.as_ref().map(Consumer::snapshot);

    for (stack, report, clearance) in &outcomes {
        let Some(clearance) = clearance else { continue };
        let gating = &sources.target(stack)?.resolved()?.settings.gating;
        if let (Ok(checks), Some(tip)) = (&checks, &tip) {
            result
                .errors
                .extend(checks.stacks.overtaken(stack, &report.state, tip));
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
) -> Result<Checks, Error> {
    let checked_out = consumer.git(job.host).commit("HEAD");
    check_checkout(&job.trigger, &job.run, checked_out.as_ref())?;
    let safeguards = safeguards::read(job, github, affected).await?;
    let own = consumer.at_commit(&job.run.commit, job.host)?.snapshot();
    let stacks = ApplyChecks {
        safeguards,
        tip: own.clone(),
        own,
    };
    with_present_tip(
        job,
        consumer,
        Checks {
            stacks,
            newer: None,
        },
    )
}

/// A job may run for hours, so it looks at the default branch again before each of its turns.
fn with_present_tip(job: &Job, consumer: &Consumer, mut checks: Checks) -> Result<Checks, Error> {
    if let Some(tip) = newer_tip(job, consumer)? {
        checks.stacks.tip = tip.snapshot();
        checks.newer = Some(tip);
    }
    Ok(checks)
}

/// The default branch's tip, if it has moved past this run's commit.
fn newer_tip(job: &Job, consumer: &Consumer) -> Result<Option<Consumer>, Error> {
    let tip = consumer
        .git(job.host)
        .fetch_branch(job.trigger.default_branch()?)?;
    (tip != job.run.commit)
        .then(|| consumer.at_commit(&tip, job.host))
        .transpose()
}
