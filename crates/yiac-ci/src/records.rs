//! Stores records as GitHub deployments.

use yiac_error::Error;
use yiac_github::Client;
use yiac_pipeline::{
    ApplyJob, Applying, EVIDENCE_TASK, Evidence, HISTORY_TASK, JobRecord, Record, Stored,
    unfinished,
};

use crate::context::Job;

const EVIDENCE_PER_RECORD: usize = 40;

pub(super) async fn store(
    job: &Job<'_>,
    github: &Client,
    record: &Record,
) -> Result<Stored, Error> {
    let description = match record {
        Record::Started(started) => format!("Started on {}", started.environment),
        Record::Complete(_) => "Run ended".to_owned(),
    };
    let id = github
        .add_record(
            &job.scope.below(HISTORY_TASK),
            &job.run.commit,
            &description,
            record.payload(),
        )
        .await?;
    Ok(Stored::new(id, record.payload()))
}

pub(super) async fn store_applying(
    job: &Job<'_>,
    github: &Client,
    applying: &Applying,
) -> Result<(), Error> {
    let description = format!("Applying {}", applying.stacks.join(", "));
    store_job_record(job, github, &description, JobRecord::Applying(applying))
        .await
        .map(drop)
}

pub(super) async fn store_evidence(
    job: &Job<'_>,
    github: &Client,
    name: &ApplyJob,
    applies: &[Evidence<'_>],
) -> Result<(), Error> {
    let mut proofs = Vec::new();
    for some in applies.chunks(EVIDENCE_PER_RECORD) {
        let stacks: Vec<_> = some
            .iter()
            .map(|evidence| evidence.stack().as_str())
            .collect();
        let record = JobRecord::Evidence {
            job: name,
            applies: some,
        };
        let description = format!("Evidence for {}", stacks.join(", "));
        let stored = store_job_record(job, github, &description, record).await?;
        proofs.push(stored.proof());
        job.write_evidence_proofs(&proofs)?;
    }
    Ok(())
}

async fn store_job_record(
    job: &Job<'_>,
    github: &Client,
    description: &str,
    record: JobRecord<'_>,
) -> Result<Stored, Error> {
    let task = job.scope.below(EVIDENCE_TASK);
    let id = github
        .add_record(&task, &job.run.commit, description, record.payload())
        .await?;
    Ok(Stored::new(id, record.payload()))
}

/// The recent apply jobs that have stored no evidence.
pub(super) async fn unfinished_jobs(
    job: &Job<'_>,
    github: &Client,
) -> Result<Vec<Applying>, Error> {
    let (deployments, _) = github.records(&job.scope.below(EVIDENCE_TASK), 1).await?;
    Ok(unfinished(
        &deployments
            .into_iter()
            .map(|deployment| deployment.payload)
            .collect::<Vec<_>>(),
    ))
}
