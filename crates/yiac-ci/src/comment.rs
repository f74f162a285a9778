//! Keeps a report as a pull request's comment.

use yiac_github::{Client, Error, Posted};
use yiac_pipeline::could_have_commented;
use yiac_plan::{COMMENT_LIMIT, Report, markdown};

use crate::context::Job;

/// `writer` comments. `reader` has the job's own token, and checks a newer run that the present comment names.
pub(super) async fn post(
    job: &Job<'_>,
    writer: &Client,
    reader: &Client,
    number: u64,
    report: &Report,
) -> Result<Posted, Error> {
    let is_genuine = async |run: u64, attempt: u64| {
        let pull = reader.pull(number).await?;
        match reader.run(run).await {
            Ok(None) => Ok(false),
            Ok(Some(claimed)) => {
                let own = reader.run(job.run.id).await?;
                Ok(own.is_some_and(|own| could_have_commented(&claimed, attempt, &own, &pull)))
            }
            // The action alone may lack `actions: read`. Then only a newer commit shows that a newer run exists.
            Err(error) if error.status() == Some(403) => {
                Ok(job.run.head.as_ref() != Some(&pull.head))
            }
            Err(error) => Err(error),
        }
    };
    // A change that touches no stack gets no comment, but one that stops touching them must not keep a stale plan.
    let if_missing = match report.stacks.is_empty() && report.errors.is_empty() {
        true => yiac_github::IfMissing::Skip,
        false => yiac_github::IfMissing::Create,
    };
    writer
        .upsert_comment(
            number,
            &markdown(&job.scope.locate(report), COMMENT_LIMIT),
            if_missing,
            is_genuine,
        )
        .await
}
