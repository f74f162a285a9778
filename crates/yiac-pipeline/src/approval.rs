//! Whether an apply is allowed. Whatever cannot be confirmed is refused.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use yiac_config::{Approval, Resolved};
use yiac_error::Error;
use yiac_github::Protection;
use yiac_plan::Problem;
use yiac_types::StackId;

use crate::{AffectedStack, Snapshot};

pub(super) const RERUN: &str = "Use \"Re-run all jobs\", and approve the new plan.";

/// What one apply job may do.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ApplyBatch {
    pub key: String,
    pub environment: String,
    pub runner: String,
    /// One login for each approval that this environment already had in the run.
    pub earlier_approvals: Vec<String>,
    /// Each stack, with the pull request that showed its plan, and who approved that.
    pub stacks: BTreeMap<StackId, (Option<u64>, Option<String>)>,
}

/// The settings that decide who must approve a stack's apply.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Guard {
    pub github_environment: String,
    pub approval: Approval,
    pub production: bool,
}

/// A GitHub environment, as it is now.
pub struct Environment {
    /// `None` if it does not exist.
    pub protection: Option<Protection>,
    /// One login for each approval that it has had in this run.
    pub approvals: Vec<String>,
}

/// What GitHub says of the protections that some affected stack relies on, or why it did not say.
pub struct Safeguards {
    pub default_branch: String,
    pub environments: BTreeMap<String, Result<Environment, Error>>,
    /// Whether the default branch demands a review. It is asked only for `approval: pull-request`.
    pub requires_review: Result<bool, Error>,
}

impl Guard {
    pub fn of(resolved: &Resolved) -> Self {
        let (github_environment, approval) = (
            resolved.github_environment.clone(),
            resolved.settings.approval,
        );
        Self {
            github_environment,
            approval,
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
    pub fn check(&self, guard: &Guard) -> Result<&[String], Error> {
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

    /// The last check before an apply job signs in. Gives who approved the affected stack, if anyone had to.
    pub fn permit(
        &self,
        affected_stack: &AffectedStack,
        apply_batch: &ApplyBatch,
    ) -> Result<Option<String>, Error> {
        let approvals = self.check(&affected_stack.guard)?;
        match affected_stack.guard.approval {
            Approval::Reviewers => apply_batch.approver(approvals.to_vec()).map(Some),
            Approval::PullRequest => Ok(apply_batch.stacks[&affected_stack.id].1.clone()),
            Approval::None => Ok(None),
        }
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

impl ApplyBatch {
    /// Who approved this wave. Approvals carry no time, so only one more than the ticket counted is for this wave.
    fn approver(&self, mut approvals: Vec<String>) -> Result<String, Error> {
        let has_grown = approvals.len() > self.earlier_approvals.len();
        for earlier in &self.earlier_approvals {
            approvals
                .iter()
                .position(|login| login == earlier)
                .map(|at| approvals.remove(at));
        }
        approvals
            .pop()
            .filter(|_| has_grown)
            .ok_or_else(|| self.unapproved())
    }

    fn unapproved(&self) -> Error {
        let message = format!(
            "No reviewer approved `{}` for this plan. A bypass, or an approval of an earlier wave or attempt, does not count.",
            self.environment
        );
        match self.earlier_approvals.first() {
            None => Error::blocked(message, RERUN),
            Some(login) => Error::blocked(
                format!(
                    "{message} If `{login}` did approve again, GitHub has not listed that second approval in this run."
                ),
                "Start a new run by hand with `mode: apply`, which goes on from here and counts approvals afresh. Or re-run all jobs, and have another reviewer approve.",
            ),
        }
    }
}

/// Refuses affected stack that a newer commit has changed, so that an old run never rolls anything back.
pub fn check_head(
    affected_stack: &AffectedStack,
    state: &str,
    own: &Snapshot,
    head: &Snapshot,
) -> Result<(), Error> {
    let fingerprint = |snapshot: &Snapshot| {
        snapshot
            .get(&affected_stack.id)
            .and_then(|stack| stack.fingerprint.clone())
    };
    let is_current = match affected_stack.deleted_at {
        Some(_) => {
            !head.contains_key(&affected_stack.id)
                && head
                    .values()
                    .all(|stack| stack.state().is_some_and(|other| other != state))
        }
        None => fingerprint(own).is_some() && fingerprint(own) == fingerprint(head),
    };
    if is_current {
        Ok(())
    } else {
        Err(Error::blocked(
            "Superseded: a newer commit on the default branch changes this stack.",
            "The newer run applies it.",
        ))
    }
}

/// After an apply: a run that planned meanwhile may have found nothing to do, as a revert's would.
pub fn overtaken(
    affected_stack: &AffectedStack,
    state: &str,
    own: &Snapshot,
    head: &Snapshot,
) -> Option<Problem> {
    check_head(affected_stack, state, own, head).err().map(|_| {
        Problem::new(
            format!(
                "A newer commit changed `{}` while it was being applied, so that commit's plan may be out of date.",
                affected_stack.id
            ),
            "Re-run all jobs of the newest run.",
        )
    })
}
