//! One request, with retries. No error names the URL, which for a webhook is the secret.

use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use reqwest::{Method, RequestBuilder, Response, StatusCode};
use serde_json::Value;

/// Two more tries, after 0.3 and 0.6 seconds, unless the service asks for another wait.
const RETRIES: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(300))
    .with_max_times(2);
const MAX_WAIT: Duration = Duration::from_secs(60);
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

/// Which failures of a request are tried again.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Repeat {
    /// Only a rate limit, since the service has then done nothing. A second request could make a second ticket.
    IfLimited,
    /// Also a broken connection and a server's error.
    IfPassing,
}

/// A failure, with the wait that its `Retry-After` header asks for.
type Refusal = (Failure, Option<Duration>);

pub(crate) async fn send(request: RequestBuilder, repeat: Repeat) -> Result<Value, Failure> {
    if request.try_clone().is_none() {
        return Err(Failure {
            status: None,
            why: "its URL is malformed".into(),
        });
    }
    let may_repeat = |(failure, _): &Refusal| {
        let is_passing = failure.status.is_none_or(|status| status.is_server_error());
        failure.status == Some(StatusCode::TOO_MANY_REQUESTS)
            || (repeat == Repeat::IfPassing && is_passing)
    };
    let attempt = || send_once(request.try_clone().expect("it was cloned above"));
    attempt
        .retry(RETRIES)
        .when(may_repeat)
        .adjust(|(_, stated), planned| {
            planned.map(|planned| stated.unwrap_or(planned).min(MAX_WAIT))
        })
        .await
        .map_err(|(failure, _)| failure)
}

async fn send_once(request: RequestBuilder) -> Result<Value, Refusal> {
    let answer = request.send().await.map_err(|error| (error.into(), None))?;
    let status = answer.status();
    if status.is_success() {
        return Ok(answer.json().await.unwrap_or_default());
    }
    let seconds = answer
        .headers()
        .get("retry-after")
        .and_then(|it| it.to_str().ok()?.parse().ok());
    let failure = Failure {
        status: Some(status),
        why: format!("it answered {status}: {}", explanation(answer).await),
    };
    Err((failure, seconds.map(Duration::from_secs)))
}

/// The start of an answer's body, less any long part of the URL that it repeats.
async fn explanation(answer: Response) -> String {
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
    body.chars().take(MAX_EXPLANATION_CHARS).collect()
}
