//! Between a round's plans and its applies: shows the approver the plan, and writes the ticket that the applies act on.

use serde::Deserialize;
use serde_json::json;
use yiac_config::Approval;
use yiac_error::Error;
use yiac_github::{Client, Pull};
use yiac_pipeline::{
    AffectedStack, ApplyBatch, Manifest, OwnRecord, PullReport, Record, Reviewed, Round,
    started_records,
};
use yiac_plan::{Report, Safe, StackReport, Stage};

use crate::context::{Job, REPORT};
use crate::{plan, records, safeguards};

/// What we read back of a pull request's `report.json`.
#[derive(Deserialize)]
struct Published {
    pull_request: Option<u64>,
    stacks: Vec<StackReport>,
}

pub(super) fn ticket_file(round: usize) -> String {
    format!("ticket-{round}.json")
}

pub async fn review(job: &Job<'_>) -> Result<Report, Error> {
    let (manifest, github) = (job.manifest()?, job.github()?);
    let number = job.host.required("YIAC_ROUND")?.parse();
    let number = number.map_err(|_| Error::usage("YIAC_ROUND is not a number", ""))?;
    let results = job.job_results();
    let mut round = Round::new(&manifest, &results, number);
    let (changing, mut notes) = (round.changing(), manifest.notes.clone());
    let reviews = reviews(job, &github, &manifest, &changing)
        .await
        .unwrap_or_else(|error| {
            notes.push(Safe::from_input(format!(
                "The merged pull request could not be read. {}",
                error.summary()
            )));
            Vec::new()
        });
    let mut ticket = round.issue_ticket(
        &job.run,
        &safeguards::read(job, &github, &changing).await?,
        &reviews,
    );
    ticket.secret_tags = results
        .iter()
        .flat_map(|result| result.secret_tags.clone())
        .collect();

    let mut proofs = Vec::new();
    for started in started_records(job.run.id, &job.run.commit, &round.written()) {
        let environment = started.environment.clone();
        let stored = records::store(job, &github, &Record::Started(started)).await?;
        proofs.push(stored.proof());
        job.write_proofs(&proofs)?;
        ticket.started.push(OwnRecord {
            id: stored.id,
            environment,
        });
    }
    // The hash travels as a job output, which no other job can alter.
    let hash = job.write(&ticket_file(number), &ticket)?;
    let entry = |batch: &ApplyBatch| {
        json!({
            "key": batch.key,
            "name": batch.environment,
            "environment": batch.environment,
            "runner": batch.runner,
            "ticket": hash,
        })
    };
    let jobs = ticket.apply_batches.iter().map(entry).collect();
    let report = Report {
        stage: Stage::Review,
        stacks: round.shown(),
        notes,
        run: Some(job.run.clone()),
        ..Report::default()
    };
    job.summarise(&report)?;
    job.output("jobs", jobs)?;
    plan::ask_for_round(job, &ticket.replans, &hash)?;
    Ok(report)
}

/// The merged pull requests, newest first, until each changing stack has appeared in one.
async fn reviews(
    job: &Job<'_>,
    github: &Client,
    manifest: &Manifest,
    changing: &[&AffectedStack],
) -> Result<Vec<Reviewed>, Error> {
    let needs_approver = changing
        .iter()
        .any(|stack| stack.guard.approval == Approval::PullRequest);
    let mut reviews: Vec<Reviewed> = Vec::new();
    for commit in &manifest.commits {
        if changing
            .iter()
            .all(|stack| reviews.iter().any(|review| review.shows(&stack.id)))
        {
            break;
        }
        let pull = github
            .merged_pull(commit, job.trigger.default_branch()?)
            .await?;
        let Some(pull) =
            pull.filter(|pull| reviews.iter().all(|review| review.number != pull.number))
        else {
            continue;
        };
        let approvals = if needs_approver {
            github.pull_approvals(&pull).await?
        } else {
            Vec::new()
        };
        reviews.push(Reviewed::new(
            pull.number,
            approvals,
            reports(job, github, &pull).await?,
        ));
    }
    Ok(reviews)
}

/// What each run and attempt of this workflow reported for the pull request's last commit.
async fn reports(job: &Job<'_>, github: &Client, pull: &Pull) -> Result<Vec<PullReport>, Error> {
    let (name, mut found) = (format!("{}-report", job.scope.artifacts()), Vec::new());
    for run in github
        .pull_runs(job.own_run(github).await?.workflow_id, pull)
        .await?
    {
        for artifact in github
            .artifacts(run.id)
            .await?
            .iter()
            .filter(|artifact| artifact.name.starts_with(&name))
        {
            let bytes = github
                .artifact_file(artifact, REPORT)
                .await?
                .unwrap_or_default();
            if let (
                Ok(Published {
                    pull_request,
                    stacks,
                }),
                Some(at),
            ) = (serde_json::from_slice(&bytes), artifact.created_at)
            {
                found.push(PullReport {
                    pull_request,
                    at,
                    stacks,
                });
            }
        }
    }
    Ok(found)
}
