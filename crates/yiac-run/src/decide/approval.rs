//! Whether an apply is allowed. Whatever cannot be confirmed is refused.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use yiac_config::Approval;
use yiac_github::Protection;
use yiac_plan::{Run, Safe, StackReport};

use super::same_plan::differences;
use super::{Snapshot, Work};
use crate::Error;

pub(super) const RERUN: &str = "Use \"Re-run all jobs\", and approve the new plan.";

/// What one apply job may do.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Pass {
    pub key: String,
    pub environment: String,
    pub runner: String,
    /// One login for each approval that this environment already had in the run.
    pub earlier_approvals: Vec<String>,
    /// Each stack, with the pull request that showed its plan, and who approved that.
    pub stacks: BTreeMap<String, (Option<u64>, Option<String>)>,
}

/// A merged pull request, and the plans that its last run showed.
pub struct Reviewed {
    pub number: u64,
    pub approver: Option<String>,
    pub stacks: Vec<StackReport>,
}

impl Reviewed {
    pub fn shows(&self, id: &str) -> bool {
        self.stacks.iter().any(|stack| stack.id == id)
    }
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
    let only_branch = format!("set \"Deployment branches and tags\" to the one selected branch `{branch}`");
    match found {
        None if approval == Approval::Reviewers => {
            refuse("does not exist", format!("create it, add required reviewers and {only_branch}"))
        }
        None => refuse("does not exist", format!("create it and {only_branch}")),
        Some(found) if approval == Approval::Reviewers && found.reviewers == 0 => refuse(
            "has no required reviewers",
            "add some (or, if your GitHub plan has none, set `approval: pull-request`)".into(),
        ),
        Some(found) if found.admits.as_deref() != Some(&[branch.to_owned()]) => {
            refuse(&format!("does not admit `{branch}` alone"), only_branch)
        }
        Some(_) => Ok(()),
    }
}

impl Pass {
    /// Who approved this wave. Approvals carry no time, so only one more than the ticket counted is for this wave.
    pub fn approver(&self, mut approvals: Vec<String>) -> Result<String, Error> {
        let has_grown = approvals.len() > self.earlier_approvals.len();
        for earlier in &self.earlier_approvals {
            approvals.iter().position(|login| login == earlier).map(|at| approvals.remove(at));
        }
        let message = || {
            format!(
                "No reviewer approved `{}` for this plan. A bypass, or an approval of an earlier wave or attempt, does not count.",
                self.environment
            )
        };
        approvals.pop().filter(|_| has_grown).ok_or_else(|| Error::blocked(message(), RERUN))
    }

    /// Approvals do not say which attempt they were for, so a ticket serves only the attempt that made it.
    pub fn check_run(ticket: &Run, now: &Run) -> Result<(), Error> {
        if ticket == now {
            Ok(())
        } else {
            Err(Error::blocked("The approved plan belongs to another commit, run or attempt.", RERUN))
        }
    }
}

/// Refuses work that a newer commit has changed, so that an old run never rolls anything back.
pub fn check_head(work: &Work, state: &str, own: &Snapshot, head: &Snapshot) -> Result<(), Error> {
    let fingerprint = |snapshot: &Snapshot| snapshot.get(&work.id).and_then(|stack| stack.fingerprint.clone());
    let is_current = match work.deleted_at {
        Some(_) => {
            !head.contains_key(&work.id) && head.values().all(|stack| stack.state().is_some_and(|other| other != state))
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

/// Notes on `report` how it compares with `reviews`, newest first, and gives the one that showed this very plan.
pub fn compare_with_reviews<'a>(
    work: &Work,
    report: &mut StackReport,
    reviews: &'a [Reviewed],
) -> Result<Option<&'a Reviewed>, Error> {
    let shown: Vec<_> = (reviews.iter())
        .filter_map(|review| {
            Some((
                review,
                review.stacks.iter().find(|it| it.id == work.id && it.digest.is_some() && it.is_consistent())?,
            ))
        })
        .collect();
    let same = shown
        .iter()
        .filter(|(_, stack)| stack.seal() == report.seal())
        .map(|(review, _)| *review)
        .min_by_key(|it| it.approver.is_none());
    let note = match (same, shown.first()) {
        (Some(review), _) => format!("Same as reviewed in pull request {}.", review.number),
        (None, Some((review, then))) => {
            format!("Differs from pull request {}: {}.", review.number, differences(then, report).join("; "))
        }
        (None, None) => "No merged pull request showed this plan.".to_owned(),
    };
    report.notes.push(Safe::new(note));
    let help = "The next pull request plans it again. Have someone else approve that one's last commit, and merge it.";
    match same {
        _ if work.approval != Approval::PullRequest => Ok(same),
        Some(review) if review.approver.is_some() => Ok(same),
        Some(review) => Err(Error::blocked(
            format!(
                "Nobody with write access but its author approved the last commit of pull request {}.",
                review.number
            ),
            help,
        )),
        None => Err(Error::blocked("No approved pull request showed this plan.", help)),
    }
}
