//! Sends authenticated requests to GitHub's REST API.

use std::time::Duration;

use backon::Retryable;
use http::{HeaderMap, Method};
use http_body_util::BodyExt;
use octocrab::Octocrab;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use secrecy::SecretString;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::{Error, invalid};
use crate::retry::{AFTER_FAILURE, AFTER_LIMIT, RateLimit};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

pub(crate) fn encode(part: &str) -> String {
    utf8_percent_encode(part, ESCAPED).to_string()
}

pub struct Client {
    crab: Octocrab,
    /// `/repos/OWNER/NAME`
    pub(crate) repo: String,
    /// Whom the client's comments appear to come from.
    pub(crate) login: String,
}

/// How one exchange fails.
enum Failure {
    Limited(RateLimit),
    Other(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

fn http() -> Result<reqwest::Client, Error> {
    reqwest::Client::builder()
        .connect_timeout(Duration::from_secs(15))
        .timeout(Duration::from_secs(120))
        .build()
        .map_err(invalid)
}

impl Client {
    /// Acts as the job's `GITHUB_TOKEN`.
    pub fn new(api_url: &str, repository: &str, token: SecretString) -> Result<Self, Error> {
        let crab = Octocrab::builder()
            .base_uri(api_url)
            .map_err(invalid)?
            .personal_token(token)
            .build_with_reqwest(http()?);
        Ok(Self {
            crab: crab.map_err(invalid)?,
            repo: format!("/repos/{repository}"),
            login: "github-actions[bot]".into(),
        })
    }

    /// Acts as the App itself, which may only ask about its installation on `target`, and for a token.
    pub(crate) fn as_app(
        api_url: &str,
        target: &str,
        id: u64,
        key: jsonwebtoken::EncodingKey,
    ) -> Result<Self, Error> {
        let crab = Octocrab::builder()
            .base_uri(api_url)
            .map_err(invalid)?
            .app(id.into(), key)
            .build_with_reqwest(http()?);
        Ok(Self {
            crab: crab.map_err(invalid)?,
            repo: target.to_owned(),
            login: String::new(),
        })
    }

    /// Sends a request that is harmless to repeat.
    pub(crate) async fn send(
        &self,
        method: Method,
        route: &str,
        body: Option<&Value>,
    ) -> Result<(HeaderMap, Vec<u8>), Error> {
        let send = || self.send_once(method.clone(), route, body);
        send.retry(AFTER_FAILURE).when(Error::is_transient).await
    }

    /// Waits out rate limits, since a limited request is not carried out, and repeats nothing else.
    pub(crate) async fn send_once(
        &self,
        method: Method,
        route: &str,
        body: Option<&Value>,
    ) -> Result<(HeaderMap, Vec<u8>), Error> {
        let exchange = || self.exchange(method.clone(), route, body);
        let answer = exchange
            .retry(AFTER_LIMIT)
            .adjust(|failure, planned| match failure {
                Failure::Limited(limit) => limit.pause(planned),
                Failure::Other(_) => None,
            });
        answer.await.map_err(|failure| match failure {
            Failure::Limited(limit) => Error::Limited {
                request: format!("{method} {route}"),
                minutes: limit.minutes(),
            },
            Failure::Other(error) => error,
        })
    }

    /// One request and its answer.
    async fn exchange(
        &self,
        method: Method,
        route: &str,
        body: Option<&Value>,
    ) -> Result<(HeaderMap, Vec<u8>), Failure> {
        let request = format!("{method} {route}");
        let failed = |error: octocrab::Error| Error::Transport {
            request: request.clone(),
            why: error.to_string().lines().next().unwrap_or_default().into(),
        };
        tracing::debug!("{request}");
        let mut built = http::Request::builder()
            .method(method)
            .uri(route)
            .header("X-GitHub-Api-Version", "2022-11-28");
        // An asset's route gives its description, unless asked for the file.
        if route.starts_with(&format!("{}/releases/assets/", self.repo)) {
            built = built.header("Accept", "application/octet-stream");
        }
        let built = self.crab.build_request(built, body).map_err(invalid)?;
        let (head, content) = self.crab.execute(built).await.map_err(failed)?.into_parts();
        let bytes = content.collect().await.map_err(failed)?.to_bytes();
        if head.status.is_success() {
            return Ok((head.headers, bytes.into()));
        }
        let explanation = parse::<Value>(&bytes)
            .ok()
            .and_then(|body| body["message"].as_str().map(str::to_owned));
        let message = explanation.unwrap_or_else(|| "it gave no explanation".into());
        Err(match RateLimit::of(head.status, &head.headers, &message) {
            Some(limit) => Failure::Limited(limit),
            None => Failure::Other(Error::Status {
                request,
                status: head.status,
                message,
            }),
        })
    }

    /// `path` is below the repository.
    pub(crate) async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, Error> {
        parse(
            &self
                .send(Method::GET, &format!("{}{path}", self.repo), None)
                .await?
                .1,
        )
    }
}

pub(crate) fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    serde_json::from_slice(bytes).map_err(invalid)
}
