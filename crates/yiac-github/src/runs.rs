//! Workflow runs, and their artifacts.

use std::io::{Cursor, Read};

use http::Method;
use jiff::Timestamp;
use serde::Deserialize;
use yiac_types::CommitId;

use crate::client::encode;
use crate::error::invalid;
use crate::event::EventRepository;
use crate::{Client, Error, Event, Pull};

/// An artifact's file is read up to this size.
const MAX_FILE_BYTES: u64 = 512 << 20;

#[derive(Debug, Clone, Deserialize)]
pub struct WorkflowRun {
    pub id: u64,
    pub workflow_id: u64,
    pub event: Event,
    /// A tag's name appears here too, so this alone does not prove that a branch's code ran.
    pub head_branch: Option<String>,
    pub head_sha: CommitId,
    pub run_attempt: Option<u64>,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    status: Option<String>,
    conclusion: Option<String>,
    head_repository: Option<EventRepository>,
    referenced_workflows: Option<Vec<Referenced>>,
}

#[derive(Debug, Clone, Deserialize)]
struct Referenced {
    path: String,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Artifact {
    id: u64,
    pub name: String,
    pub created_at: Option<Timestamp>,
    expired: bool,
}

impl WorkflowRun {
    pub fn is_running(&self) -> bool {
        self.status.as_deref() != Some("completed")
    }

    pub fn has_passed(&self) -> bool {
        self.conclusion.as_deref() == Some("success")
    }

    /// Whether it calls a reusable workflow with this file name.
    pub fn calls(&self, workflow: &str) -> bool {
        let part = format!("/.github/workflows/{workflow}@");
        self.referenced_workflows
            .iter()
            .flatten()
            .any(|called| called.path.contains(&part))
    }
}

impl Client {
    /// `None` if there is no such run, or no longer.
    pub async fn run(&self, id: u64) -> Result<Option<WorkflowRun>, Error> {
        match self.get(&format!("/actions/runs/{id}")).await {
            Err(error) if error.status() == Some(404) => Ok(None),
            found => found,
        }
    }

    /// The latest hundred runs of a workflow on a branch, newest first.
    pub async fn latest_runs(
        &self,
        workflow: u64,
        branch: &str,
    ) -> Result<Vec<WorkflowRun>, Error> {
        let path = format!(
            "/actions/workflows/{workflow}/runs?branch={}",
            encode(branch)
        );
        Ok(self.page(&path, Some("workflow_runs"), 1).await?.0)
    }

    /// The runs of a workflow for the pull request's last commit, from its own branch. Once it is merged, GitHub no
    /// longer says which pull request a run was for.
    pub async fn pull_runs(&self, workflow: u64, pull: &Pull) -> Result<Vec<WorkflowRun>, Error> {
        let path = format!(
            "/actions/workflows/{workflow}/runs?event=pull_request&head_sha={}",
            pull.head
        );
        let mut runs: Vec<WorkflowRun> = self.list(&path, Some("workflow_runs")).await?;
        let is_here = |it: &EventRepository| {
            self.repo
                .eq_ignore_ascii_case(&format!("/repos/{}", it.full_name))
        };
        runs.retain(|run| {
            run.head_branch.as_ref() == Some(&pull.branch)
                && run.head_repository.as_ref().is_some_and(is_here)
        });
        Ok(runs)
    }

    /// Those that have not expired.
    pub async fn artifacts(&self, run: u64) -> Result<Vec<Artifact>, Error> {
        let all: Vec<Artifact> = self
            .list(&format!("/actions/runs/{run}/artifacts"), Some("artifacts"))
            .await?;
        Ok(all
            .into_iter()
            .filter(|artifact| !artifact.expired)
            .collect())
    }

    /// `None` if the artifact has just gone, or holds no such file.
    pub async fn artifact_file(
        &self,
        artifact: &Artifact,
        file: &str,
    ) -> Result<Option<Vec<u8>>, Error> {
        let route = format!("{}/actions/artifacts/{}/zip", self.repo, artifact.id);
        let archive = match self.send(Method::GET, &route, None).await {
            Err(error) if matches!(error.status(), Some(404 | 410)) => return Ok(None),
            answer => answer?.1,
        };
        let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(archive)) else {
            return Ok(None);
        };
        let Ok(found) = archive.by_name(file) else {
            return Ok(None);
        };
        let mut content = Vec::new();
        found
            .take(MAX_FILE_BYTES)
            .read_to_end(&mut content)
            .map_err(invalid)?;
        Ok(Some(content))
    }
}
