//! What started a run, and what the run is therefore for.

use serde::{Deserialize, Serialize};
use yiac_error::Error;
use yiac_github::{Event, Payload};
use yiac_types::CommitId;

/// What the calling workflow asked for.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Plan,
    Apply,
    Drift,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    /// Plans a change that is not on the default branch yet.
    #[default]
    Propose,
    /// Plans the default branch on request.
    Preview,
    Apply,
    Scan,
}

/// Where a pull request comes from, when its jobs get no OIDC token, secrets or right to comment.
#[derive(Clone, Copy)]
pub enum Restriction {
    Fork,
    Dependabot,
}

/// What a proposed change would be merged into.
pub enum MergeTarget<'a> {
    /// The commit that a merge queue built on.
    Commit(&'a CommitId),
    Branch(&'a str),
}

pub struct Trigger {
    pub event: Event,
    pub payload: Payload,
    /// Such as `refs/heads/main`.
    pub reference: String,
    /// As `owner/name`.
    pub repository: String,
    pub actor: String,
    pub mode: Mode,
    /// The words of a manual run's `select`.
    pub selectors: Vec<String>,
}

impl Trigger {
    pub fn default_branch(&self) -> Result<&str, Error> {
        let named = self
            .payload
            .repository
            .as_ref()
            .and_then(|it| it.default_branch.as_deref());
        // A schedule runs on no other branch.
        let scheduled = self
            .reference
            .strip_prefix("refs/heads/")
            .filter(|_| self.event == Event::Schedule);
        named
            .or(scheduled)
            .ok_or_else(|| Error::failed("the event does not name the default branch", ""))
    }

    /// Whether this run's code is the default branch's.
    pub fn is_on_default_branch(&self) -> Result<bool, Error> {
        let runs_its_ref = matches!(self.event, Event::Push | Event::Manual | Event::Schedule);
        Ok(runs_its_ref
            && self.reference.strip_prefix("refs/heads/") == Some(self.default_branch()?))
    }

    pub fn purpose(&self) -> Result<Purpose, Error> {
        let refuse = |name: &str| {
            Err(Error::usage(
                format!("The pipeline does not run on `{name}`."),
                "Use pull_request, merge_group, push or workflow_dispatch. A schedule calls drift.yml.",
            ))
        };
        match (&self.event, self.mode) {
            (Event::Manual, mode) if !self.is_on_default_branch()? => Err(Error::blocked(
                match mode {
                    Mode::Apply => "Only the default branch applies.",
                    _ => {
                        "A manual run of another branch cannot plan: the plan identity trusts only pull requests and the default branch."
                    }
                },
                format!(
                    "Run the workflow from `{}`, or open a pull request to plan this branch.",
                    self.default_branch()?
                ),
            )),
            (_, Mode::Drift) => Ok(Purpose::Scan),
            (Event::Manual, Mode::Apply) => Ok(Purpose::Apply),
            (Event::Manual, Mode::Plan) => Ok(Purpose::Preview),
            (Event::Push, _) if self.is_on_default_branch()? => Ok(Purpose::Apply),
            (Event::Push | Event::PullRequest | Event::MergeGroup, _) => Ok(Purpose::Propose),
            (Event::Schedule, _) => refuse("schedule"),
            (Event::Other(name), _) => refuse(name),
        }
    }

    pub fn merge_target(&self) -> Result<MergeTarget<'_>, Error> {
        if let Some(group) = &self.payload.merge_group {
            return Ok(MergeTarget::Commit(&group.base_sha));
        }
        // The event's own `base.sha` can be older than what the merge commit was made from.
        let base = self
            .payload
            .pull_request
            .as_ref()
            .and_then(|pull| pull.base.as_ref());
        Ok(MergeTarget::Branch(
            base.map_or(self.default_branch()?, |base| &base.branch),
        ))
    }

    /// Whether this is a pull request that can be planned, and so may need the records.
    pub fn is_plannable_pull(&self) -> bool {
        self.event == Event::PullRequest && self.restriction().is_none()
    }

    pub fn restriction(&self) -> Option<Restriction> {
        let pull = self.payload.pull_request.as_ref()?;
        if pull
            .head
            .repo
            .as_ref()
            .is_none_or(|it| it.full_name != self.repository)
        {
            return Some(Restriction::Fork);
        }
        (self.actor == "dependabot[bot]").then_some(Restriction::Dependabot)
    }

    pub fn pull_to_comment_on(&self) -> Option<u64> {
        self.payload
            .pull_request
            .as_ref()
            .map(|pull| pull.number)
            .filter(|_| self.restriction().is_none())
    }
}
