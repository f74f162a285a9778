//! A consumer's workflow runs, and the platform's workflows that they called.

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use crate::{Client, Error};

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
}
