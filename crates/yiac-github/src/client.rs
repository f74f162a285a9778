//! Authenticated requests, with GitHub's rules for rate limits and retries.

use std::time::Duration;

use http::{HeaderMap, Method, StatusCode};
use http_body_util::BodyExt;
use octocrab::Octocrab;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub(crate) const ATTEMPTS: u32 = 5;
/// A longer wait fails instead, and says when to run again.
const MAX_WAIT: Duration = Duration::from_secs(15 * 60);
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("GitHub answered {status} to {request}: {message}")]
    Status {
        request: String,
        status: StatusCode,
        message: String,
    },
    #[error("GitHub's rate limit refused {request}; run again in {minutes} minutes")]
    Limited { request: String, minutes: u64 },
    #[error("{request} to GitHub failed: {why}")]
    Transport { request: String, why: String },
    #[error("cannot use GitHub: {0}")]
    Invalid(String),
}

impl Error {
    pub fn status(&self) -> Option<u16> {
        if let Self::Status { status, .. } = self {
            Some(status.as_u16())
        } else {
            None
        }
    }

    /// Whether trying again may work. The request may have been carried out all the same.
    pub(crate) fn is_transient(&self) -> bool {
        matches!(self, Self::Transport { .. }) || self.status().is_some_and(|status| status >= 500)
    }
}

pub(crate) fn invalid(error: impl std::fmt::Display) -> Error {
    // Octocrab's errors go on with a backtrace.
    Error::Invalid(
        error
            .to_string()
            .lines()
            .next()
            .unwrap_or_default()
            .to_owned(),
    )
}

pub(crate) fn encode(part: &str) -> String {
    utf8_percent_encode(part, ESCAPED).to_string()
}

pub(crate) async fn back_off(attempt: u32) {
    tokio::time::sleep(Duration::from_millis(
        (250 << attempt) + fastrand::u64(..250),
    ))
    .await;
}

pub struct Client {
    crab: Octocrab,
    /// `/repos/OWNER/NAME`
    pub(crate) repo: String,
    /// Whom its comments appear to come from.
    pub(crate) login: String,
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

    /// Acts as an App's installation, with a token that can only comment on this repository's pull requests.
    pub async fn for_app(
        api_url: &str,
        repository: &str,
        app_id: &str,
        private_key: &SecretString,
    ) -> Result<Self, Error> {
        let scope = json!({ "repositories": [repository.rsplit('/').next()], "permissions": { "pull_requests": "write" } });
        let (token, slug) = installation_token(
            api_url,
            &format!("/repos/{repository}"),
            app_id,
            private_key,
            &scope,
        )
        .await?;
        crate::actions::mask(token.expose_secret());
        Ok(Self {
            login: format!("{slug}[bot]"),
            ..Self::new(api_url, repository, token)?
        })
    }

    /// Sends a request that is harmless to repeat.
    pub(crate) async fn send(
        &self,
        method: Method,
        route: &str,
        body: Option<&Value>,
    ) -> Result<(HeaderMap, Vec<u8>), Error> {
        let mut attempt = 1;
        loop {
            match self.send_once(method.clone(), route, body).await {
                Err(error) if error.is_transient() && attempt < ATTEMPTS => back_off(attempt).await,
                result => return result,
            }
            attempt += 1;
        }
    }

    /// Waits out rate limits, since a limited request is not carried out, and repeats nothing else.
    pub(crate) async fn send_once(
        &self,
        method: Method,
        route: &str,
        body: Option<&Value>,
    ) -> Result<(HeaderMap, Vec<u8>), Error> {
        let request = format!("{method} {route}");
        let failed = |error: octocrab::Error| Error::Transport {
            request: request.clone(),
            why: error.to_string().lines().next().unwrap_or_default().into(),
        };
        let mut attempt = 1;
        loop {
            tracing::debug!("{request}");
            let built = http::Request::builder()
                .method(method.clone())
                .uri(route)
                .header("X-GitHub-Api-Version", "2022-11-28");
            // An asset's route gives its description, unless asked for the file.
            let is_asset = route.starts_with(&format!("{}/releases/assets/", self.repo));
            let built = if is_asset {
                built.header("Accept", "application/octet-stream")
            } else {
                built
            };
            let response = self
                .crab
                .execute(self.crab.build_request(built, body).map_err(invalid)?)
                .await
                .map_err(failed)?;
            let (head, content) = response.into_parts();
            let bytes = content.collect().await.map_err(failed)?.to_bytes();
            if head.status.is_success() {
                return Ok((head.headers, bytes.into()));
            }
            let explanation = parse::<Value>(&bytes)
                .ok()
                .and_then(|body| body["message"].as_str().map(str::to_owned));
            let message = explanation.unwrap_or_else(|| "it gave no explanation".into());
            match rate_limit(head.status, &head.headers, &message, attempt) {
                Some(wait) if wait <= MAX_WAIT && attempt < ATTEMPTS => {
                    tokio::time::sleep(wait).await
                }
                Some(wait) => {
                    return Err(Error::Limited {
                        request,
                        minutes: wait.as_secs().div_ceil(60),
                    });
                }
                None => {
                    return Err(Error::Status {
                        request,
                        status: head.status,
                        message,
                    });
                }
            }
            attempt += 1;
        }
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

    /// One page of a list, and whether another follows. `field` names the list where an object wraps it.
    pub(crate) async fn page<T: DeserializeOwned>(
        &self,
        path: &str,
        field: Option<&str>,
        page: u32,
    ) -> Result<(Vec<T>, bool), Error> {
        let route = format!(
            "{}{path}{}per_page=100&page={page}",
            self.repo,
            if path.contains('?') { '&' } else { '?' }
        );
        let (headers, bytes) = self.send(Method::GET, &route, None).await?;
        let body: Value = parse(&bytes)?;
        let items = Vec::deserialize(field.map_or(&body, |field| &body[field])).map_err(invalid)?;
        Ok((items, next_page(&headers).is_some()))
    }

    pub(crate) async fn list<T: DeserializeOwned>(
        &self,
        path: &str,
        field: Option<&str>,
    ) -> Result<Vec<T>, Error> {
        let mut all = Vec::new();
        for page in 1.. {
            let (items, has_more) = self.page(path, field, page).await?;
            all.extend(items);
            if !has_more {
                break;
            }
        }
        Ok(all)
    }
}

/// A token of an App's installation on `target`, a repository's or an organisation's route, and the App's name.
async fn installation_token(
    api_url: &str,
    target: &str,
    app_id: &str,
    private_key: &SecretString,
    scope: &Value,
) -> Result<(SecretString, String), Error> {
    let id: u64 = app_id
        .trim()
        .parse()
        .map_err(|_| invalid("an App's ID is a number"))?;
    let key = jsonwebtoken::EncodingKey::from_rsa_pem(private_key.expose_secret().as_bytes());
    let key = key.map_err(|_| invalid("the App's private key is not an RSA key in PEM format"))?;
    let crab = Octocrab::builder()
        .base_uri(api_url)
        .map_err(invalid)?
        .app(id.into(), key)
        .build_with_reqwest(http()?);
    let app = Client {
        crab: crab.map_err(invalid)?,
        repo: target.to_owned(),
        login: String::new(),
    };
    let installation: Value = app.get("/installation").await?;
    let route = format!("/app/installations/{}/access_tokens", installation["id"]);
    let granted: Value = parse(&app.send(Method::POST, &route, Some(scope)).await?.1)?;
    let token = granted["token"]
        .as_str()
        .ok_or_else(|| invalid("the App was given no token"))?;
    Ok((
        token.into(),
        installation["app_slug"]
            .as_str()
            .unwrap_or_default()
            .to_owned(),
    ))
}

/// A token with all that an App may do in an organisation, for an hour.
pub async fn organisation_token(
    api_url: &str,
    name: &str,
    app_id: &str,
    private_key: &SecretString,
) -> Result<SecretString, Error> {
    Ok(installation_token(
        api_url,
        &format!("/orgs/{}", encode(name)),
        app_id,
        private_key,
        &json!({}),
    )
    .await?
    .0)
}

/// A token with which an App may do only `permissions`, in one repository, for an hour.
pub async fn repository_token(
    api_url: &str,
    repository: &str,
    app_id: &str,
    private_key: &SecretString,
    permissions: Value,
) -> Result<SecretString, Error> {
    let scope =
        json!({ "repositories": [repository.rsplit('/').next()], "permissions": permissions });
    Ok(installation_token(
        api_url,
        &format!("/repos/{repository}"),
        app_id,
        private_key,
        &scope,
    )
    .await?
    .0)
}

/// The address of a list's next page.
pub(crate) fn next_page(headers: &HeaderMap) -> Option<&str> {
    let link = headers
        .get("link")?
        .to_str()
        .ok()?
        .split(',')
        .find(|link| link.contains("rel=\"next\""))?;
    Some(link.split_once('<')?.1.split_once('>')?.0)
}

pub(crate) fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    serde_json::from_slice(bytes).map_err(invalid)
}

/// How long to wait, if the answer is a rate limit.
fn rate_limit(
    status: StatusCode,
    headers: &HeaderMap,
    message: &str,
    attempt: u32,
) -> Option<Duration> {
    let number = |name: &str| headers.get(name)?.to_str().ok()?.parse::<i64>().ok();
    let until_reset = || {
        let reset =
            number("x-ratelimit-reset").filter(|_| number("x-ratelimit-remaining") == Some(0))?;
        Some(reset - jiff::Timestamp::now().as_second() + 1)
    };
    let unstated = (status == StatusCode::TOO_MANY_REQUESTS || message.contains("rate limit"))
        .then_some(30 << attempt);
    let seconds = number("retry-after").or_else(until_reset).or(unstated)?;
    matches!(status.as_u16(), 403 | 429).then(|| Duration::from_secs(seconds.max(1) as u64))
}
