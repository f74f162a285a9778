//! Deployments, as a place to keep records.

use http::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::client::{encode, parse};
use crate::{Client, Error};

/// Creating a deployment creates its environment, unprotected, so records never name a real one.
const ENVIRONMENT: &str = "yiac-records";

#[derive(Debug, Deserialize)]
pub struct Deployment {
    pub id: u64,
    pub created_at: jiff::Timestamp,
    pub payload: Value,
}

impl Client {
    /// A retry may store a record twice, which its readers allow for.
    pub async fn add_record(
        &self,
        task: &str,
        commit: &str,
        description: &str,
        payload: Value,
    ) -> Result<u64, Error> {
        let description: String = description.chars().take(140).collect();
        let body = json!({
            "ref": commit, "task": task, "environment": ENVIRONMENT, "description": description, "payload": payload,
            "auto_merge": false, "required_contexts": [], "production_environment": false,
        });
        let (_, created) = self
            .send(
                Method::POST,
                &format!("{}/deployments", self.repo),
                Some(&body),
            )
            .await?;
        Ok(parse::<Deployment>(&created)?.id)
    }

    /// A page of records, newest first, and whether there are older ones.
    pub async fn records(&self, task: &str, page: u32) -> Result<(Vec<Deployment>, bool), Error> {
        self.page(
            &format!(
                "/deployments?task={}&environment={ENVIRONMENT}",
                encode(task)
            ),
            None,
            page,
        )
        .await
    }
}
