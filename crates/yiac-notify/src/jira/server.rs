//! Requests to Jira, whose API differs a little between Cloud and Data Center.

use reqwest::{Method, StatusCode};
use secrecy::ExposeSecret;
use serde_json::{Value, json};

use super::Jira;
use crate::http::{self, Failure};

/// A connection, which knows the kind of server.
pub(super) struct JiraServer<'a> {
    pub jira: &'a Jira,
    pub is_cloud: bool,
}

impl JiraServer<'_> {
    pub(super) async fn call(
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
    pub(super) async fn check_token(&self) -> Result<(), Failure> {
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

    /// A project may not have priorities, and a ticket with none is better than no ticket.
    pub(super) async fn write(
        &self,
        method: Method,
        path: &str,
        mut fields: Value,
    ) -> Result<Value, Failure> {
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

    pub(super) async fn close(&self, key: &str) -> Result<(), Failure> {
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
}
