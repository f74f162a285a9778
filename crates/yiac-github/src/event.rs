//! The event that started a workflow run, and the parts of its payload that we read.

use serde::Deserialize;
use yiac_types::CommitId;

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(from = "String")]
pub enum Event {
    PullRequest,
    MergeGroup,
    Push,
    /// `workflow_dispatch`
    Manual,
    Schedule,
    Other(String),
}

impl From<String> for Event {
    fn from(name: String) -> Self {
        match name.as_str() {
            "pull_request" => Self::PullRequest,
            "merge_group" => Self::MergeGroup,
            "push" => Self::Push,
            "workflow_dispatch" => Self::Manual,
            "schedule" => Self::Schedule,
            _ => Self::Other(name),
        }
    }
}

#[derive(Debug, Default, Deserialize)]
pub struct Payload {
    pub repository: Option<EventRepository>,
    pub pull_request: Option<EventPull>,
    pub merge_group: Option<MergeGroup>,
    /// For a push, the branch's commit until then.
    pub before: Option<CommitId>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct EventRepository {
    pub full_name: String,
    pub default_branch: Option<String>,
}

#[derive(Debug, Deserialize)]
pub struct EventPull {
    pub number: u64,
    pub head: PullHead,
    pub base: Option<PullBase>,
}

#[derive(Debug, Deserialize)]
pub struct PullHead {
    pub sha: CommitId,
    /// `None` if the fork was deleted.
    pub repo: Option<EventRepository>,
}

#[derive(Debug, Deserialize)]
pub struct PullBase {
    #[serde(rename = "ref")]
    pub branch: String,
}

#[derive(Debug, Deserialize)]
pub struct MergeGroup {
    pub base_sha: CommitId,
}
