//! The labels that say what a pull request's plan does.

use std::time::Duration;

use yiac_github::{Client, actions};
use yiac_pipeline::labels;
use yiac_plan::Report;

use crate::context::Job;

/// Labels are not worth waiting out a rate limit.
const PATIENCE: Duration = Duration::from_secs(30);

/// A failure is only a warning.
pub(super) async fn update(job: &Job<'_>, github: &Client, pull: u64, report: &Report) {
    let Some(head) = job
        .run
        .head
        .as_ref()
        .filter(|_| job.host.var("YIAC_LABELS") != Some("false"))
    else {
        return;
    };
    let named: Vec<_> = labels(report)
        .into_iter()
        .map(|(name, is_wanted)| (job.scope.label(name), is_wanted))
        .collect();
    let labels: Vec<_> = named
        .iter()
        .map(|(name, is_wanted)| (name.as_str(), *is_wanted))
        .collect();
    let why = match tokio::time::timeout(PATIENCE, github.set_labels(pull, head, &labels)).await {
        Ok(Ok(())) => return,
        Ok(Err(error)) => error.to_string(),
        Err(_) => "GitHub took too long".to_owned(),
    };
    actions::warn(&format!(
        "The pull request's labels may be stale: {why}. Re-run this job to set them."
    ));
}
