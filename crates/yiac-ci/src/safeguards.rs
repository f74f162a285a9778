//! Asks GitHub about the protections that an apply relies on.

use std::collections::BTreeMap;

use yiac_config::Approval;
use yiac_error::Error;
use yiac_github::Client;
use yiac_pipeline::{AffectedStack, GithubEnvironment, Safeguards};

use crate::context::Job;

pub(super) async fn read(
    job: &Job<'_>,
    github: &Client,
    affected: &[&AffectedStack],
) -> Result<Safeguards, Error> {
    let default_branch = job.trigger.default_branch()?.to_owned();
    let mut environments = BTreeMap::new();
    for name in affected.iter().map(|stack| &stack.guard.github_environment) {
        if !environments.contains_key(name) {
            let ask = async {
                let protection = github.protection(name).await?;
                Ok(GithubEnvironment {
                    protection,
                    approvals: github.approvers(job.run.id, name).await?,
                })
            };
            environments.insert(name.clone(), ask.await);
        }
    }
    let requires_review = match affected
        .iter()
        .any(|stack| stack.guard.approval == Approval::PullRequest)
    {
        true => github
            .requires_review(&default_branch)
            .await
            .map_err(Error::from),
        false => Ok(false),
    };
    Ok(Safeguards {
        default_branch,
        environments,
        requires_review,
    })
}
