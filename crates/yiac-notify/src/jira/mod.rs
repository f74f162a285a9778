//! Keeps one open Jira ticket for a repository's drift.

mod content;
mod server;

use content::{DIGEST_LABEL, label};
use reqwest::{Method, StatusCode};
use secrecy::SecretString;
use serde_json::{Value, json};
use server::JiraServer;

use crate::http::Failure;
use crate::notice::Notice;

const FIELDS: &str = "labels,status";

pub struct Jira {
    pub url: String,
    /// With none, the token is a Data Center personal access token.
    pub username: Option<String>,
    pub token: SecretString,
    pub project: String,
    pub issue_type: String,
    /// The usual priority, and the one for destroys and failed plans.
    pub priorities: [String; 2],
}

impl Jira {
    /// A ticket's fields, as Cloud takes them.
    pub fn preview(&self, notice: &Notice) -> Value {
        JiraServer {
            jira: self,
            is_cloud: true,
        }
        .fields(notice, &Value::Null)
    }

    /// Opens, updates or closes the ticket, and gives its key while it is open. Search lags, so a `known` key comes first.
    pub async fn track(
        &self,
        notice: &Notice,
        known: Option<&str>,
    ) -> Result<Option<String>, String> {
        let track = async {
            let server = JiraServer {
                jira: self,
                is_cloud: false,
            };
            server.check_token().await?;
            let info = server
                .call(Method::GET, "serverInfo", &[], Value::Null)
                .await?;
            JiraServer {
                jira: self,
                is_cloud: info["deploymentType"] == "Cloud",
            }
            .track(notice, known)
            .await
        };
        track.await.map_err(|failure| failure.why)
    }
}

impl JiraServer<'_> {
    async fn find(&self, notice: &Notice, known: Option<&str>) -> Result<Option<Value>, Failure> {
        let is_open = |issue: &Value| issue["fields"]["status"]["statusCategory"]["key"] != "done";
        let is_ours = |issue: &Value| {
            issue["fields"]["labels"]
                .as_array()
                .is_some_and(|all| all.contains(&label(notice).into()))
        };
        if let Some(key) = known.filter(|key| {
            key.chars()
                .all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
        }) {
            match self
                .call(
                    Method::GET,
                    &format!("issue/{key}"),
                    &[("fields", FIELDS)],
                    Value::Null,
                )
                .await
            {
                Ok(issue) if is_open(&issue) && is_ours(&issue) => return Ok(Some(issue)),
                Err(failure) if failure.status != Some(StatusCode::NOT_FOUND) => {
                    return Err(failure);
                }
                _ => {}
            }
        }
        let jql = format!(
            "project = {} AND labels = \"{}\" AND statusCategory != Done ORDER BY created DESC",
            json!(self.jira.project),
            label(notice)
        );
        let path = if self.is_cloud {
            "search/jql"
        } else {
            "search"
        };
        let found = self
            .call(
                Method::GET,
                path,
                &[("jql", &jql), ("fields", FIELDS)],
                Value::Null,
            )
            .await?;
        let issues = found["issues"].as_array().ok_or(Failure {
            status: None,
            why: "its answer is not a list of issues".into(),
        })?;
        Ok(issues.iter().find(|issue| is_open(issue)).cloned())
    }

    async fn track(&self, notice: &Notice, known: Option<&str>) -> Result<Option<String>, Failure> {
        let Some(issue) = self.find(notice, known).await? else {
            if notice.is_clean() {
                return Ok(None);
            }
            let mut fields = self.fields(notice, &Value::Null);
            fields["project"] = json!({ "key": self.jira.project });
            fields["issuetype"] = json!({ "name": self.jira.issue_type });
            return Ok(self.write(Method::POST, "issue", fields).await?["key"]
                .as_str()
                .map(str::to_owned));
        };
        let (key, labels) = (
            issue["key"].as_str().unwrap_or_default(),
            &issue["fields"]["labels"],
        );
        let comment = async |text: &str| {
            self.call(
                Method::POST,
                &format!("issue/{key}/comment"),
                &[],
                json!({ "body": self.text(text) }),
            )
            .await
        };
        if notice.is_clean() {
            self.close(key).await?;
            return comment("The latest scan is clean.").await.map(|_| None);
        }
        if !labels
            .as_array()
            .is_some_and(|all| all.contains(&format!("{DIGEST_LABEL}{}", notice.digest).into()))
        {
            self.write(
                Method::PUT,
                &format!("issue/{key}"),
                self.fields(notice, labels),
            )
            .await?;
            comment(&format!("This has changed. {}", notice.title)).await?;
        }
        Ok(Some(key.to_owned()))
    }
}
