//! The one issue that tracks a repository's drift.

use http::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::client::{ATTEMPTS, back_off};
use crate::{Client, Error};

/// Only someone who can triage may set a label, so nobody else's issue is taken for ours.
pub(crate) const LABEL: &str = "yiac-drift";

#[derive(Deserialize)]
pub struct Issue {
    pub number: u64,
    pub body: Option<String>,
    pull_request: Option<Value>,
}

impl Client {
    /// The open one whose body starts with `marker`.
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
        for attempt in 1.. {
            match self
                .send_once(
                    Method::POST,
                    &format!("{}/issues", self.repo),
                    Some(&content),
                )
                .await
            {
                // GitHub may have stored it, so look before posting again.
                Err(error) if error.is_transient() && attempt < ATTEMPTS => back_off(attempt).await,
                sent => return sent.map(drop),
            }
            if self.drift_issue(marker).await?.is_some() {
                break;
            }
        }
        Ok(())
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
}
