//! Which plans the reviewers of a merged pull request saw.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use yiac_config::Approval;
use yiac_error::Error;
use yiac_github::PullApproval;
use yiac_plan::{Safe, StackReport, Status};
use yiac_types::StackId;

use crate::AffectedStack;
use crate::same_plan::differences;

/// The pull request that a plan comes from. A ticket holds it as a pair.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(from = "OriginPair", into = "OriginPair")]
pub struct Origin {
    pub pull_request: Option<u64>,
    /// Who approved that pull request, if the stack has `approval: pull-request`.
    pub approver: Option<String>,
}

type OriginPair = (Option<u64>, Option<String>);

impl From<OriginPair> for Origin {
    fn from((pull_request, approver): OriginPair) -> Self {
        Self {
            pull_request,
            approver,
        }
    }
}

impl From<Origin> for OriginPair {
    fn from(origin: Origin) -> Self {
        (origin.pull_request, origin.approver)
    }
}

/// The report of one run, or one attempt, for a pull request's last commit.
pub struct PullReport {
    /// The pull request that it was for. Several may share that commit.
    pub pull_request: Option<u64>,
    pub at: Timestamp,
    pub stacks: Vec<StackReport>,
}

/// A merged pull request.
pub struct Reviewed {
    pub number: u64,
    approvals: Vec<PullApproval>,
    /// Newest first.
    reports: Vec<PullReport>,
}

impl Reviewed {
    pub fn new(number: u64, approvals: Vec<PullApproval>, mut reports: Vec<PullReport>) -> Self {
        reports.retain(|report| report.pull_request == Some(number));
        reports.sort_by_key(|report| std::cmp::Reverse(report.at));
        Self {
            number,
            approvals,
            reports,
        }
    }

    pub fn shows(&self, id: &StackId) -> bool {
        self.reports
            .iter()
            .flat_map(|report| &report.stacks)
            .any(|stack| stack.id == *id)
    }

    /// Whether the pull request's last report had the stack waiting for another stack's values.
    fn showed_waiting(&self, id: &StackId) -> bool {
        let mut stacks = self
            .reports
            .iter()
            .take(1)
            .flat_map(|report| &report.stacks);
        stacks.any(|stack| stack.id == *id && stack.status == Status::Waiting)
    }

    /// The pull request's last plan of a stack: the last before a moment, if one is given.
    fn plan(&self, id: &StackId, before: Option<Timestamp>) -> Option<&StackReport> {
        let report = self
            .reports
            .iter()
            .find(|report| before.is_none_or(|moment| report.at < moment))?;
        report
            .stacks
            .iter()
            .find(|stack| stack.id == *id && stack.digest.is_some() && stack.is_consistent())
    }

    /// Someone who approved while the pull request showed this very plan.
    fn approver(&self, now: &StackReport) -> Option<&str> {
        let saw_it = |it: &&PullApproval| {
            self.plan(&now.id, Some(it.given_at))
                .is_some_and(|then| then.approval_key() == now.approval_key())
        };
        self.approvals
            .iter()
            .find(saw_it)
            .map(|approval| approval.login.as_str())
    }
}

/// Notes on `report` how it compares with `reviews`, newest first. A stack with `approval: pull-request` is refused
/// unless someone approved a pull request while it showed this very plan.
pub(crate) fn compare_with_reviews(
    stack: &AffectedStack,
    report: &mut StackReport,
    reviews: &[Reviewed],
) -> Result<Origin, Error> {
    let shown: Vec<_> = reviews
        .iter()
        .filter_map(|review| Some((review, review.plan(&stack.id, None)?)))
        .collect();
    let approved = reviews
        .iter()
        .find_map(|review| Some((review, review.approver(report)?)));
    let last_shown = shown
        .iter()
        .find(|(_, then)| then.approval_key() == report.approval_key())
        .map(|(review, _)| *review);
    let same = approved.map(|(review, _)| review).or(last_shown);
    let note = match (same, shown.first()) {
        (Some(review), _) => format!("Same as reviewed in pull request {}.", review.number),
        (None, Some((review, then))) => {
            format!(
                "Differs from pull request {}: {}.",
                review.number,
                differences(then, report).join("; ")
            )
        }
        (None, None) => match reviews
            .iter()
            .find(|review| review.showed_waiting(&stack.id))
        {
            Some(review) => format!(
                "Pull request {} showed this stack as waiting, so this plan is new.",
                review.number
            ),
            None => "No merged pull request showed this plan.".to_owned(),
        },
    };
    report.notes.push(Safe::from_input(note));
    if stack.guard.approval != Approval::PullRequest {
        let origin = same
            .or(reviews.iter().find(|review| review.shows(&stack.id)))
            .or(reviews.first());
        return Ok(Origin {
            pull_request: origin.map(|review| review.number),
            approver: None,
        });
    }
    let refusal = match (approved, same) {
        (Some((review, login)), _) => {
            return Ok(Origin {
                pull_request: Some(review.number),
                approver: Some(login.to_owned()),
            });
        }
        (
            None,
            Some(Reviewed {
                number, approvals, ..
            }),
        ) if approvals.is_empty() => {
            format!(
                "Nobody with write access but its author approved the last commit of pull request {number}."
            )
        }
        (None, Some(Reviewed { number, .. })) => format!(
            "Pull request {number} was approved before the run that showed this plan had reported, as happens when it is re-run after the approval."
        ),
        (None, None) => "No approved pull request showed this plan.".to_owned(),
    };
    let help = match stack.replace.is_empty() {
        true => {
            "The next pull request plans it again. Once its plan is shown, have someone else approve it, and merge it."
        }
        false => {
            "No pull request can show a `replace`. Give the stack `approval: reviewers`, or use `yiac apply --replace`."
        }
    };
    Err(Error::blocked(refusal, help))
}
