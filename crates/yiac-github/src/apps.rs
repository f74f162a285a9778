//! Exchanges a GitHub App's private key for the token of one of its installations.

use http::Method;
use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};

use crate::client::{encode, parse};
use crate::error::invalid;
use crate::{Client, Error};

impl Client {
    /// Acts as an App's installation, with a token that can only comment on this repository's pull requests.
    pub async fn for_app(
        api_url: &str,
        repository: &str,
        app_id: &str,
        private_key: &SecretString,
    ) -> Result<Self, Error> {
        let scope = one_repository(repository, json!({ "pull_requests": "write" }));
        let (token, slug) = installation_token(
            api_url,
            &format!("/repos/{repository}"),
            app_id,
            private_key,
            &scope,
        )
        .await?;
        crate::actions::mask(token.expose_secret());
        let mut client = Self::new(api_url, repository, token)?;
        client.login = format!("{slug}[bot]");
        Ok(client)
    }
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
    let scope = one_repository(repository, permissions);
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

/// The request for a token that has only `permissions`, in one repository.
fn one_repository(repository: &str, permissions: Value) -> Value {
    json!({ "repositories": [repository.rsplit('/').next()], "permissions": permissions })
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
    let app = Client::as_app(api_url, target, id, key)?;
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
