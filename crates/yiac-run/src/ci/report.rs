//! The last job of every run: the comment, the summary and, after applies, the record.

use std::collections::BTreeSet;

use yiac_github::{Client, Posted, actions};
use yiac_plan::{COMMENT_LIMIT, Problem, Report, Safe, Stage, Status, markdown};

use super::context::{Job, MANUAL, Manifest, REPORT};
use super::{labels, records};
use crate::Error;
use crate::decide::{Base, MAX_WAVES, Sheet, Step, gather};

/// The manifest, or one that says why there is none, and the report that it leads to.
fn collect(job: &Job, stage: Stage) -> (Manifest, Vec<Sheet>, Report) {
    let manifest = job.manifest().unwrap_or_else(|error| Manifest { errors: error.problems(), ..Manifest::default() });
    let mut sheets = job.sheets("");
    sheets.retain(|sheet| sheet.follows(&manifest.run));
    let stacks = gather(&manifest.works, &sheets, &manifest.run);
    let report = Report {
        stage,
        stacks,
        errors: manifest.errors.iter().chain(sheets.iter().flat_map(|sheet| &sheet.errors)).cloned().collect(),
        notes: manifest.notes.clone(),
        run: Some(job.run.clone()),
        order: manifest.order.clone(),
        ..Report::default()
    };
    (manifest, sheets, report)
}

fn publish(job: &Job, report: &Report) -> Result<(), Error> {
    job.write(REPORT, report)?;
    job.write("report.sarif", &yiac_plan::sarif(report))?;
    actions::annotate(report);
    job.summarise(report)
}

/// Gives the client that commented, if the comment is now this run's.
async fn comment(job: &Job<'_>, pull: u64, report: &Report) -> Result<Option<Client>, Error> {
    let host = job.host;
    let github = match (host.var("YIAC_APP_ID"), host.var("YIAC_APP_PRIVATE_KEY")) {
        (Some(id), Some(key)) => {
            Client::for_app(host.required("GITHUB_API_URL")?, host.required("GITHUB_REPOSITORY")?, id, &key.into())
                .await?
        }
        (None, None) => job.github()?,
        _ => return Err(Error::usage("Only one of `app-id` and `app-private-key` is set.", "Pass both, or neither.")),
    };
    // A change that touches no stack gets no comment, but one that stops touching them must not keep a stale plan.
    let only_edit = report.stacks.is_empty() && report.errors.is_empty();
    let posted = github.upsert_comment(pull, &markdown(report, COMMENT_LIMIT), only_edit).await?;
    Ok((posted == Posted::Current).then_some(github))
}

pub async fn report(job: &Job<'_>) -> Result<Report, Error> {
    let (.., mut report) = collect(job, Stage::Plan);
    report.settle();
    publish(job, &report)?;
    if let Some(pull) = job.pull_to_comment_on()
        && let Some(github) = comment(job, pull, &report).await?
    {
        labels::update(job, &github, pull, &report).await;
    }
    Ok(report)
}

/// The last job of a drift scan.
pub async fn notify(job: &Job<'_>) -> Result<Report, Error> {
    let (manifest, _, mut report) = collect(job, Stage::Drift);
    if job.host.var("GITHUB_EVENT_NAME") == Some("schedule") || job.is_on_default_branch()? {
        let tracking = manifest.scan.unwrap_or_default();
        let (errors, _) =
            crate::drift::notify(&report, job.host.required("GITHUB_REPOSITORY")?, &tracking, job.host, false).await;
        report.errors.extend(errors);
    } else {
        report.notes.push(Safe::new("Nobody was told, since this is not the default branch."));
    }
    publish(job, &report).map(|()| report)
}

pub async fn record(job: &Job<'_>) -> Result<Report, Error> {
    let (manifest, sheets, mut report) = collect(job, Stage::Apply);
    for (work, stack) in manifest.works.iter().zip(&mut report.stacks) {
        if work.wave >= MAX_WAVES {
            stack.errors.clear();
            stack.wait("It comes after more waves than one run has, so the next run takes it.");
        } else if stack.status == Status::Changes {
            let message = "No report came from its apply job, which was rejected, cancelled or killed.";
            *stack = stack
                .clone()
                .stopped(Status::Failed, Problem::new(message, "The next run on the default branch plans it again."));
        }
    }
    let github = job.github()?;
    if let Some(ledger) = &manifest.ledger {
        let unsettled = manifest.works.iter().zip(&report.stacks).filter(|(_, stack)| !stack.status.is_settled());
        let own: Vec<_> = sheets.iter().flat_map(|sheet| sheet.started.clone()).collect();
        let base = Base { commit: job.run.commit.clone(), platform: manifest.platform.clone() };
        let record =
            ledger.complete(&base, &manifest.environments, &unsettled.map(|(work, _)| work).collect::<Vec<_>>(), &own);
        if let Err(error) = records::store(&github, &job.run.commit, &record).await {
            report.errors.extend(error.problems());
        }
    }
    publish(job, &report)?;
    let mut pulls = BTreeSet::new();
    let has_news = !(report.stacks.is_empty() && report.errors.is_empty());
    if has_news && job.host.var("GITHUB_EVENT_NAME") == Some("push") {
        pulls.extend(github.merged_pull(&job.run.commit, job.default_branch()?).await?.map(|pull| pull.number));
    }
    // An earlier merge hears from this run only if it went on to apply that merge's stacks.
    let applies = sheets.iter().filter(|sheet| sheet.step == Step::Apply).flat_map(|sheet| &sheet.stacks);
    let mut tried: BTreeSet<_> =
        applies.filter(|it| matches!(it.status, Status::Applied | Status::Failed)).map(|it| &it.id).collect();
    manifest.works.iter().filter(|work| work.reason == MANUAL).for_each(|work| _ = tried.remove(&work.id));
    let passed = sheets.iter().flat_map(|sheet| &sheet.passes).flat_map(|pass| &pass.stacks);
    pulls.extend(passed.filter(|(id, _)| tried.contains(id)).filter_map(|(_, (pull, _))| *pull));
    for pull in pulls {
        comment(job, pull, &report).await?;
    }
    Ok(report)
}
