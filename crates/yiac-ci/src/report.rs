//! The last job of every run: the comment, the summary and, after applies, the record.

use serde_json::json;
use yiac_error::Error;
use yiac_github::{Client, Event, Posted, actions};
use yiac_pipeline::{Conclusion, Manifest, Purpose, cancelled};
use yiac_plan::{Report, Safe, Stage, Status};

use crate::context::{Job, REPORT};
use crate::{comment, labels, outputs, records, waiver_approval};

/// The manifest, or one that says why there is none.
fn manifest(job: &Job) -> Manifest {
    job.manifest()
        .unwrap_or_else(|error| Manifest::failed(&job.run, Purpose::default(), &error))
}

fn publish(job: &Job, report: &Report) -> Result<(), Error> {
    let mut content = json!(report);
    if let Some(pull) = &job.trigger.payload.pull_request {
        content["pull_request"] = pull.number.into();
    }
    job.write(REPORT, &content)?;
    let located = job.scope.locate(report);
    job.write("report.sarif", &yiac_plan::sarif(&located))?;
    actions::annotate(&located);
    job.summarise(report)
}

/// Gives the client that commented, if the comment is now this run's.
async fn tell(job: &Job<'_>, pull: u64, report: &Report) -> Result<Option<Client>, Error> {
    let host = job.host;
    let writer = match (host.var("YIAC_APP_ID"), host.var("YIAC_APP_PRIVATE_KEY")) {
        (Some(id), Some(key)) => {
            Client::for_app(
                host.required("GITHUB_API_URL")?,
                &job.trigger.repository,
                id,
                &key.into(),
            )
            .await?
        }
        (None, None) => job.github()?,
        _ => {
            return Err(Error::usage(
                "Only one of `app-id` and `app-private-key` is set.",
                "Pass both, or neither.",
            ));
        }
    };
    let posted = comment::post(job, &writer, &job.github()?, pull, report).await?;
    Ok((posted == Posted::Current).then_some(writer))
}

/// Whether the pull request has a newer commit than this run's. If GitHub does not say, the run reports as usual.
async fn is_replaced(job: &Job<'_>, pull: u64) -> Result<bool, Error> {
    Ok(job
        .github()?
        .pull(pull)
        .await
        .is_ok_and(|now| job.run.head.as_ref() != Some(&now.head)))
}

pub async fn report(job: &Job<'_>) -> Result<Report, Error> {
    let manifest = manifest(job);
    let mut report = Conclusion::new(&manifest, job.job_results(), &job.run, Stage::Plan).report;
    report.settle();
    if let Some(approval) = &manifest.waiver_approval {
        waiver_approval::judge_pull(job, approval, &mut report).await;
    }
    let Some(pull) = job.trigger.pull_to_comment_on() else {
        return publish(job, &report).map(|()| report);
    };
    if report.worst() == Status::Failed && is_replaced(job, pull).await? {
        let report = cancelled(&report);
        return publish(job, &report).map(|()| report);
    }
    publish(job, &report)?;
    if let Some(github) = tell(job, pull, &report).await? {
        labels::update(job, &github, pull, &report).await;
    }
    Ok(report)
}

/// The last job of a drift scan.
pub async fn notify(job: &Job<'_>) -> Result<Report, Error> {
    let manifest = manifest(job);
    let mut report = Conclusion::new(&manifest, job.job_results(), &job.run, Stage::Drift).report;
    report.settle_additions(Vec::new());
    if job.trigger.is_on_default_branch()? {
        let (subject, tracking) = (
            job.scope.below(&job.trigger.repository),
            manifest.tracking.unwrap_or_default(),
        );
        let (errors, _) = yiac_notify::notify(
            &job.scope.locate(&report),
            &subject,
            &tracking,
            job.host,
            false,
        )
        .await;
        report.errors.extend(errors);
    } else {
        report.notes.push(Safe::literal(
            "Nobody was told, since this is not the default branch.",
        ));
    }
    publish(job, &report).map(|()| report)
}

pub async fn record(job: &Job<'_>) -> Result<Report, Error> {
    let (manifest, github) = (manifest(job), job.github()?);
    let conclusion = Conclusion::new(&manifest, job.job_results(), &job.run, Stage::Apply);
    let (record, mut pulls) = (conclusion.record(), conclusion.applied_pulls());
    let mut report = conclusion.report;
    if let Some(record) = record {
        let stored = records::store(job, &github, &record)
            .await
            .and_then(|stored| job.write_proofs(&[stored.proof()]));
        report
            .errors
            .extend(stored.err().iter().flat_map(Error::problems));
    }
    let handed = outputs::hand_over(&report);
    report
        .errors
        .extend(handed.err().iter().flat_map(Error::problems));
    publish(job, &report)?;
    let has_news = !(report.stacks.is_empty() && report.errors.is_empty());
    if has_news && job.trigger.event == Event::Push {
        pulls.extend(
            github
                .merged_pull(&job.run.commit, job.trigger.default_branch()?)
                .await?
                .map(|pull| pull.number),
        );
    }
    for pull in pulls {
        tell(job, pull, &report).await?;
    }
    Ok(report)
}
