//! One open Jira ticket for a repository, on Cloud or on Data Center.

use reqwest::{Method, StatusCode};
use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};

use crate::http::{self, Failure};
use crate::notice::{Notice, short_hash};

const DIGEST_LABEL: &str = "yiac-digest-";
const FIELDS: &str = "labels,status";

pub struct Jira {
    pub url: String,
    /// With none, the token is a Data Center personal access token.
    pub username: Option<String>,
    pub token: SecretString,
    pub project: String,
    pub issue_type: String,
    /// The usual one, and the one for destroys and failed plans.
    pub priorities: [String; 2],
}

/// A connection, which knows the kind of server.
struct JiraServer<'a> {
    jira: &'a Jira,
    is_cloud: bool,
}

fn label(notice: &Notice) -> String {
    format!(
        "yiac-drift-{}",
        short_hash(&notice.repository.to_lowercase())
    )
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
    async fn call(
        &self,
        method: Method,
        path: &str,
        query: &[(&str, &str)],
        body: Value,
    ) -> Result<Value, Failure> {
        let Jira {
            url,
            username,
            token,
            ..
        } = self.jira;
        let url = format!(
            "{}/rest/api/{}/{path}",
            url.trim().trim_end_matches('/'),
            if self.is_cloud { 3 } else { 2 }
        );
        let request = http::request(method.clone(), &url)?.query(query);
        let request = match username {
            Some(username) => request.basic_auth(username, Some(token.expose_secret())),
            None => request.bearer_auth(token.expose_secret()),
        };
        let repeat = match method {
            Method::POST => http::Repeat::IfLimited,
            _ => http::Repeat::IfPassing,
        };
        http::send(
            if body.is_null() {
                request
            } else {
                request.json(&body)
            },
            repeat,
        )
        .await
    }

    /// Jira takes an expired token for an anonymous visitor, whose searches succeed and find nothing.
    async fn check_token(&self) -> Result<(), Failure> {
        let advice = "it does not accept JIRA_API_TOKEN, which may have expired; renew it, and check JIRA_USERNAME";
        match self.call(Method::GET, "myself", &[], Value::Null).await {
            Ok(user) if user.is_object() => Ok(()),
            Ok(_) => Err(Failure {
                status: None,
                why: "its answer is not JSON; check JIRA_URL".into(),
            }),
            Err(failure)
                if matches!(
                    failure.status,
                    Some(StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN)
                ) =>
            {
                Err(Failure {
                    why: format!("{advice} ({})", failure.why),
                    ..failure
                })
            }
            Err(failure) => Err(failure),
        }
    }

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

    /// A project may not have priorities, and a ticket with none is better than no ticket.
    async fn write(&self, method: Method, path: &str, mut fields: Value) -> Result<Value, Failure> {
        match self
            .call(method.clone(), path, &[], json!({ "fields": fields }))
            .await
        {
            Err(failure)
                if failure.status == Some(StatusCode::BAD_REQUEST)
                    && failure.why.contains("\"priority\"") =>
            {
                fields
                    .as_object_mut()
                    .map(|fields| fields.remove("priority"));
                self.call(method, path, &[], json!({ "fields": fields }))
                    .await
            }
            written => written,
        }
    }

    async fn close(&self, key: &str) -> Result<(), Failure> {
        let path = format!("issue/{key}/transitions");
        let all = self.call(Method::GET, &path, &[], Value::Null).await?;
        let done = all["transitions"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(|it| it["to"]["statusCategory"]["key"] == "done");
        // "Won't do" is in the same category.
        let done = done.min_by_key(|it| {
            !["Done", "Resolved", "Closed"]
                .iter()
                .any(|name| it["to"]["name"] == *name)
        });
        let done = done.ok_or_else(|| Failure {
            status: None,
            why: format!("no transition takes {key} to done; close it by hand"),
        })?;
        self.call(
            Method::POST,
            &path,
            &[],
            json!({ "transition": { "id": done["id"] } }),
        )
        .await
        .map(drop)
    }

    /// People's own `labels` stay.
    fn fields(&self, notice: &Notice, labels: &Value) -> Value {
        let own = [label(notice), format!("{DIGEST_LABEL}{}", notice.digest)];
        let others = labels
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .filter(|it| !it.starts_with("yiac-d"));
        let lines: Vec<_> = notice
            .lines
            .iter()
            .chain(&notice.url)
            .map(String::as_str)
            .collect();
        json!({
            "summary": notice.title,
            "description": self.text(&lines.join("\n")),
            "labels": others.chain(own.iter().map(String::as_str)).collect::<Vec<_>>(),
            "priority": { "name": self.jira.priorities[usize::from(notice.is_urgent)] },
        })
    }

    /// Text in which nothing is markup.
    fn text(&self, text: &str) -> Value {
        match self.is_cloud {
            true => {
                json!({ "type": "doc", "version": 1, "content": [{ "type": "codeBlock", "content": [{ "type": "text", "text": text }] }] })
            }
            false => format!(
                "{{noformat}}\n{}\n{{noformat}}",
                text.replace('{', "(").replace('}', ")")
            )
            .into(),
        }
    }
}
