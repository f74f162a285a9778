//! GitHub's OIDC token endpoint.

use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use base64::prelude::*;
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use serde_json::Value;

use crate::Error;

/// Three more tries, after half a second, one and two.
const RETRIES: ExponentialBuilder =
    ExponentialBuilder::new().with_min_delay(Duration::from_millis(500));
/// The lifetime of a token that does not state its own.
const USUAL_LIFETIME: Duration = Duration::from_secs(300);

#[derive(Clone)]
pub struct Issuer {
    pub url: String,
    pub request_token: SecretString,
    /// Told each token before anything else is, so that the log can mask it.
    pub on_mint: fn(&str),
}

#[derive(Deserialize)]
pub(crate) struct Token {
    pub value: SecretString,
}

impl Token {
    fn claims(&self) -> Option<Value> {
        let payload = BASE64_URL_SAFE_NO_PAD
            .decode(self.value.expose_secret().split('.').nth(1)?)
            .ok()?;
        serde_json::from_slice(&payload).ok()
    }

    /// How long the token lasts, by the issuer's clock alone, since the runner's may be off.
    pub fn lifetime(&self) -> Duration {
        let stated = || {
            let claims = self.claims()?;
            claims["exp"]
                .as_u64()?
                .checked_sub(claims["iat"].as_u64()?)
                .filter(|seconds| *seconds > 0)
        };
        stated().map_or(USUAL_LIFETIME, Duration::from_secs)
    }
}

impl Issuer {
    /// What GitHub says of this job, from a token whose audience no cloud accepts.
    pub async fn claims(&self) -> Result<Value, Error> {
        Ok(self
            .mint("yiac-self-test")
            .await?
            .claims()
            .unwrap_or_default())
    }

    pub(crate) async fn mint(&self, audience: &str) -> Result<Token, Error> {
        let request = || async {
            let client = reqwest::Client::builder()
                .timeout(Duration::from_secs(20))
                .build()?;
            let request = client
                .get(&self.url)
                .query(&[("audience", audience)])
                .bearer_auth(self.request_token.expose_secret());
            request
                .send()
                .await?
                .error_for_status()?
                .json::<Token>()
                .await
        };
        let is_passing = |error: &reqwest::Error| {
            !error
                .status()
                .is_some_and(|status| status.is_client_error())
        };
        let token = request
            .retry(RETRIES)
            .when(is_passing)
            .await
            .map_err(|error| Error::Request(error.without_url()))?;
        (self.on_mint)(token.value.expose_secret());
        Ok(token)
    }
}
