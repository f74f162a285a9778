//! The one issue that tracks a repository's drift.

use http::Method;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::retry::{self, NotCreated};
use crate::{Client, Error};

/// Only someone who can triage may set a label, so nobody else's issue is taken for ours.
const LABEL: &str = "yiac-drift";

#[derive(Deserialize)]
pub struct Issue {
    pub number: u64,
    pub body: Option<String>,
    pull_request: Option<Value>,
}

impl Client {
    /// The open drift issue whose body starts with `marker`.
    pub async fn drift_issue(&self, marker: &str) -> Result<Option<Issue>, Error> {
        let issues: Vec<Issue> = self
            .list(&format!("/issues?state=open&labels={LABEL}"), None)
            .await?;
        Ok(issues.into_iter().find(|it| {
            it.pull_request.is_none()
                && it
                    .body
                    .as_ref()
                    .is_some_and(|body| body.starts_with(marker))
        }))
    }

    pub async fn open_drift_issue(
        &self,
        marker: &str,
        title: &str,
        body: &str,
    ) -> Result<(), Error> {
        let content = json!({ "title": title, "body": body, "labels": [LABEL] });
        let route = format!("{}/issues", self.repo);
        let attempt = async |has_posted: bool| {
            if has_posted && self.drift_issue(marker).await?.is_some() {
                return Ok(());
            }
            let sent = self.send_once(Method::POST, &route, Some(&content)).await;
            sent.map(drop).map_err(NotCreated::Post)
        };
        let mut has_posted = false;
        retry::create(|| attempt(std::mem::replace(&mut has_posted, true))).await
    }

    /// Sets some of an issue's fields, and then adds a comment if there is one.
    pub async fn edit_issue(
        &self,
        issue: &Issue,
        fields: Value,
        comment: Option<&str>,
    ) -> Result<(), Error> {
        let route = format!("{}/issues/{}", self.repo, issue.number);
        self.send(Method::PATCH, &route, Some(&fields)).await?;
        if let Some(body) = comment {
            self.send_once(
                Method::POST,
                &format!("{route}/comments"),
                Some(&json!({ "body": body })),
            )
            .await?;
        }
        Ok(())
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
