//! Who must approve an apply, and whether GitHub enforces that. Whatever cannot be confirmed is refused.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use yiac_config::{Approval, Resolved};
use yiac_error::Error;
use yiac_github::Protection;

pub(super) const RERUN: &str = "Use \"Re-run all jobs\", and approve the new plan.";

/// The settings that decide who must approve a stack's apply.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Guard {
    pub github_environment: String,
    pub approval: Approval,
    pub production: bool,
}

/// A GitHub environment, as it is now.
pub struct GithubEnvironment {
    /// `None` if it does not exist.
    pub protection: Option<Protection>,
    /// One login for each approval that it has had in this run.
    pub approvals: Vec<String>,
}

/// What GitHub says of the protections that the affected stacks rely on, or why it did not say.
pub struct Safeguards {
    pub default_branch: String,
    pub environments: BTreeMap<String, Result<GithubEnvironment, Error>>,
    /// Whether the default branch demands a review. It is asked only for `approval: pull-request`.
    pub requires_review: Result<bool, Error>,
}

impl Guard {
    pub fn of(resolved: &Resolved) -> Self {
        Self {
            github_environment: resolved.github_environment.clone(),
            approval: resolved.settings.approval,
            production: resolved.production,
        }
    }

    /// For a deleted stack: its old settings, or `today`'s where those ask more. Unknown settings ask the most.
    pub fn or_stricter(&self, today: Option<Self>) -> Self {
        let today = today.unwrap_or_else(|| Self {
            approval: Approval::Reviewers,
            ..self.clone()
        });
        let asks_more = today.approval < self.approval || (today.production && !self.production);
        Self {
            approval: self.approval.min(today.approval),
            production: self.production || today.production,
            github_environment: if asks_more {
                today.github_environment
            } else {
                self.github_environment.clone()
            },
        }
    }
}

impl Safeguards {
    /// Gives the approvals of the guard's environment so far, if GitHub enforces what the guard asks.
    pub(crate) fn check(&self, guard: &Guard) -> Result<&[String], Error> {
        let (name, branch) = (&guard.github_environment, &self.default_branch);
        let unconfirmed = |what: &str, error: &Error| {
            Error::blocked(
                format!(
                    "Cannot confirm the protection of `{what}`. {}",
                    error.summary()
                ),
                "Give the job that calls the pipeline `actions: read`, then re-run all jobs.",
            )
        };
        let found = self.environments[name]
            .as_ref()
            .map_err(|error| unconfirmed(name, error))?;
        check_environment(name, found.protection.as_ref(), guard.approval, branch)?;
        if guard.approval == Approval::PullRequest {
            check_review_rule(
                branch,
                *self
                    .requires_review
                    .as_ref()
                    .map_err(|error| unconfirmed(branch, error))?,
            )?;
        }
        Ok(&found.approvals)
    }
}

/// With `approval: pull-request`, only the branch's rules keep unreviewed code away from the apply identity.
pub fn check_review_rule(branch: &str, requires_review: bool) -> Result<(), Error> {
    if requires_review {
        return Ok(());
    }
    Err(Error::blocked(
        format!(
            "No ruleset requires a review on `{branch}`, so with `approval: pull-request` anyone could merge a workflow that applies."
        ),
        format!(
            "A job cannot read a classic branch protection rule. In the repository's Settings > Rules, give `{branch}` a ruleset that requires a pull request with at least one approval, then re-run all jobs."
        ),
    ))
}

/// GitHub creates a missing environment unprotected, and its OIDC subject names no branch, so both are checked here.
pub fn check_environment(
    name: &str,
    found: Option<&Protection>,
    approval: Approval,
    branch: &str,
) -> Result<(), Error> {
    let refuse = |what: &str, fix: String| {
        Err(Error::blocked(
            format!("The GitHub environment `{name}` {what}."),
            format!("In the repository's Settings > Environments, {fix}, then re-run all jobs."),
        ))
    };
    let only_branch =
        format!("set \"Deployment branches and tags\" to the one selected branch `{branch}`");
    match found {
        None if approval == Approval::Reviewers => refuse(
            "does not exist",
            format!("create it, add required reviewers and {only_branch}"),
        ),
        None => refuse("does not exist", format!("create it and {only_branch}")),
        Some(found) if approval == Approval::Reviewers && found.reviewers == 0 => refuse(
            "has no required reviewers",
            "add some (or, if your GitHub plan has none, set `approval: pull-request`)".into(),
        ),
        Some(found) if found.admits.as_deref() != Some(&[branch.to_owned()]) => refuse(
            &format!("does not admit `{branch}` alone, by name"),
            only_branch,
        ),
        Some(_) => Ok(()),
    }
}
