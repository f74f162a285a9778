//! A release, the pull requests that move consumers to it, and what they ran on it.

use http::Method;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::client::{encode, parse};
use crate::issues::LABEL;
use crate::{Client, Error};

#[derive(Deserialize)]
pub struct Release {
    /// When its commit was made, so that nothing ran on it earlier.
    pub created_at: Timestamp,
    assets: Vec<Value>,
}

/// A pull request.
#[derive(Deserialize)]
pub struct Proposal {
    pub html_url: String,
    pub state: String,
}

/// A workflow run, with the reusable workflows that it called.
#[derive(Deserialize)]
pub struct CalledRun {
    pub id: u64,
    pub event: String,
    pub head_branch: Option<String>,
    pub conclusion: Option<String>,
    pub created_at: Timestamp,
    pub html_url: String,
    referenced_workflows: Option<Vec<Value>>,
}

impl CalledRun {
    pub fn calls(&self, repository: &str, workflow: &str, reference: &str) -> bool {
        let wanted = format!("{repository}/.github/workflows/{workflow}@{reference}");
        let mut paths = self
            .referenced_workflows
            .iter()
            .flatten()
            .filter_map(|called| called["path"].as_str());
        paths.any(|path| {
            path.replacen("@refs/tags/", "@", 1)
                .eq_ignore_ascii_case(&wanted)
        })
    }
}

impl Client {
    pub async fn release(&self, tag: &str) -> Result<Release, Error> {
        self.get(&format!("/releases/tags/{}", encode(tag))).await
    }

    pub async fn asset(&self, release: &Release, name: &str) -> Result<Option<Vec<u8>>, Error> {
        let Some(asset) = release.assets.iter().find(|asset| asset["name"] == name) else {
            return Ok(None);
        };
        Ok(Some(
            self.send(
                Method::GET,
                &format!("{}/releases/assets/{}", self.repo, asset["id"]),
                None,
            )
            .await?
            .1,
        ))
    }

    /// The newest pull request from one of the repository's own branches, whatever became of it.
    pub async fn proposal(&self, branch: &str) -> Result<Option<Proposal>, Error> {
        let head = encode(&format!(
            "{}:{branch}",
            self.repo.split('/').nth(2).unwrap_or_default()
        ));
        Ok(self
            .page(&format!("/pulls?state=all&head={head}"), None, 1)
            .await?
            .0
            .into_iter()
            .next())
    }

    pub async fn propose(
        &self,
        branch: &str,
        base: &str,
        title: &str,
        body: &str,
    ) -> Result<Proposal, Error> {
        let pull = json!({ "head": branch, "base": base, "title": title, "body": body });
        match self
            .send(Method::POST, &format!("{}/pulls", self.repo), Some(&pull))
            .await
        {
            // GitHub refuses a second one, which a retry asks for if only the first answer was lost.
            Err(error) if error.status() == Some(422) => self.proposal(branch).await?.ok_or(error),
            answer => parse(&answer?.1),
        }
    }

    /// Newest first. The API's own filter by date stops at 1,000 runs.
    pub async fn runs_since(&self, start: Timestamp) -> Result<Vec<CalledRun>, Error> {
        let mut all: Vec<CalledRun> = Vec::new();
        for page in 1.. {
            let (runs, has_older) = self
                .page("/actions/runs", Some("workflow_runs"), page)
                .await?;
            all.extend(runs);
            if !has_older || all.last().is_some_and(|run| run.created_at < start) {
                break;
            }
        }
        Ok(all)
    }

    /// The address of each open drift issue, and when it last changed.
    pub async fn open_drift(&self) -> Result<Vec<(String, Timestamp)>, Error> {
        #[derive(Deserialize)]
        struct Issue {
            html_url: String,
            updated_at: Timestamp,
        }
        let issues: Vec<Issue> = self
            .list(&format!("/issues?state=open&labels={LABEL}"), None)
            .await?;
        Ok(issues
            .into_iter()
            .map(|issue| (issue.html_url, issue.updated_at))
            .collect())
    }
}
