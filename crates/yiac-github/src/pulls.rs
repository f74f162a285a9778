//! Merged pull requests and their reviews.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;
use yiac_types::CommitId;

use crate::client::encode;
use crate::error::invalid;
use crate::{Account, Client, Error};

#[derive(Debug, Clone)]
pub struct Pull {
    pub number: u64,
    /// Its last commit.
    pub head: CommitId,
    pub branch: String,
    pub is_merged: bool,
    pub author: String,
}

#[derive(Debug, Clone)]
pub struct PullApproval {
    pub login: String,
    pub given_at: Timestamp,
}

impl Pull {
    fn read(pull: &Value) -> Option<Self> {
        let text = |value: &Value| value.as_str().map(str::to_owned);
        Some(Self {
            number: pull["number"].as_u64()?,
            head: CommitId::new(text(&pull["head"]["sha"])?),
            branch: text(&pull["head"]["ref"])?,
            is_merged: pull["merged_at"].is_string(),
            author: text(&pull["user"]["login"])?,
        })
    }
}

#[derive(Deserialize)]
struct Review {
    user: Option<Account>,
    state: String,
    commit_id: Option<CommitId>,
    submitted_at: Option<Timestamp>,
}

impl Client {
    /// The pull request whose merge brought `commit` to `branch`.
    pub async fn merged_pull(&self, commit: &str, branch: &str) -> Result<Option<Pull>, Error> {
        let pulls: Vec<Value> = self.list(&format!("/commits/{commit}/pulls"), None).await?;
        let into_branch = pulls.iter().filter(|pull| pull["base"]["ref"] == branch);
        Ok(into_branch
            .filter_map(Pull::read)
            .find(|pull| pull.is_merged))
    }

    pub async fn pull(&self, number: u64) -> Result<Pull, Error> {
        Pull::read(&self.get(&format!("/pulls/{number}")).await?)
            .ok_or_else(|| invalid("a pull request lacks its head"))
    }

    /// From each person, other than the author, whose latest verdict approves the last commit. Anyone who can read the
    /// repository can give one.
    pub async fn standing_approvals(&self, pull: &Pull) -> Result<Vec<PullApproval>, Error> {
        let reviews: Vec<Review> = self
            .list(&format!("/pulls/{}/reviews", pull.number), None)
            .await?;
        // GitHub lists reviews oldest first, and changes the state of one that is dismissed.
        let verdicts = reviews
            .iter()
            .filter(|review| !["COMMENTED", "PENDING"].contains(&review.state.as_str()));
        let latest: BTreeMap<_, _> = verdicts
            .filter_map(|review| Some((&review.user.as_ref()?.login, review)))
            .collect();
        let standing = latest.into_iter().filter(|(login, review)| {
            let is_other_person = **login != pull.author && !login.ends_with("[bot]");
            is_other_person
                && review.state == "APPROVED"
                && review.commit_id.as_ref() == Some(&pull.head)
        });
        let approval = |(login, review): (&String, &Review)| {
            Some(PullApproval {
                login: login.clone(),
                given_at: review.submitted_at?,
            })
        };
        Ok(standing.filter_map(approval).collect())
    }

    /// The standing approvals of people with write access.
    pub async fn pull_approvals(&self, pull: &Pull) -> Result<Vec<PullApproval>, Error> {
        let mut approvals = Vec::new();
        for approval in self.standing_approvals(pull).await? {
            let path = format!("/collaborators/{}/permission", encode(&approval.login));
            let access: Value = self.get(&path).await?;
            if matches!(access["permission"].as_str(), Some("admin" | "write")) {
                approvals.push(approval);
            }
        }
        Ok(approvals)
    }
}
