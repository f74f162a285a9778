//! One request, with retries. No error names the URL, which for a webhook is the secret.

use std::time::Duration;

use reqwest::{Method, RequestBuilder, StatusCode};
use serde_json::Value;

const ATTEMPTS: u64 = 3;
const MAX_WAIT_SECONDS: u64 = 60;
const MAX_EXPLANATION_CHARS: usize = 300;

pub(crate) struct Failure {
    pub status: Option<StatusCode>,
    pub why: String,
}

pub(crate) fn request(method: Method, url: &str) -> Result<RequestBuilder, Failure> {
    let client = reqwest::Client::builder()
        .timeout(Duration::from_secs(30))
        .redirect(reqwest::redirect::Policy::none());
    Ok(client.build()?.request(method, url.trim()))
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        Self {
            status: None,
            why: error.without_url().to_string(),
        }
    }
}

/// A limited request was not carried out, and is always tried again. Any other failure is, if it `may_repeat`.
pub(crate) async fn send(request: RequestBuilder, may_repeat: bool) -> Result<Value, Failure> {
    for attempt in 1.. {
        let sent = request
            .try_clone()
            .ok_or(Failure {
                status: None,
                why: "its URL is malformed".into(),
            })?
            .send()
            .await;
        let (wait, failure) = match sent {
            Ok(answer) if answer.status().is_success() => {
                return Ok(answer.json().await.unwrap_or_default());
            }
            Ok(answer) => {
                let (status, wait) = (
                    answer.status(),
                    answer
                        .headers()
                        .get("retry-after")
                        .and_then(|it| it.to_str().ok()?.parse().ok()),
                );
                let query = answer
                    .url()
                    .query_pairs()
                    .map(|(_, value)| value.into_owned());
                let mut secrets = yiac_plan::Secrets::default();
                query
                    .chain([answer.url().path().to_owned()])
                    .filter(|part| part.len() > 16)
                    .for_each(|part| secrets.add(&part));
                let body = secrets
                    .redactor()
                    .text(&answer.text().await.unwrap_or_default());
                let body: String = body.chars().take(MAX_EXPLANATION_CHARS).collect();
                (
                    wait,
                    Failure {
                        status: Some(status),
                        why: format!("it answered {status}: {body}"),
                    },
                )
            }
            Err(error) => (None, error.into()),
        };
        let is_passing = failure.status.is_none_or(|status| status.is_server_error());
        if attempt == ATTEMPTS
            || !(failure.status == Some(StatusCode::TOO_MANY_REQUESTS)
                || (may_repeat && is_passing))
        {
            return Err(failure);
        }
        tokio::time::sleep(
            wait.map_or(Duration::from_millis(300 * attempt), |it: u64| {
                Duration::from_secs(it.min(MAX_WAIT_SECONDS))
            }),
        )
        .await;
    }
    unreachable!("the last attempt returns")
}
