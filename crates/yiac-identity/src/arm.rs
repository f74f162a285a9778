//! Reads from Azure Resource Manager, as whoever the azurerm provider signs in as.

use std::collections::BTreeMap;
use std::ffi::OsString;

use reqwest::{Client, RequestBuilder, Url};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;

use crate::{Error, Issuer};

pub(crate) const AUDIENCE: &str = "api://AzureADTokenExchange";

/// Gives an argument of the provider, or the variable that stands for it.
type Setting<'a> = &'a dyn Fn(&str) -> Option<String>;

pub struct Arm {
    client: Client,
    /// With no final slash.
    base: String,
    token: SecretString,
}

impl Arm {
    /// Tries what the provider tries, in its order. `env` is the engine's environment.
    pub async fn sign_in(
        setting: Setting<'_>,
        env: &BTreeMap<OsString, OsString>,
        issuer: Option<Issuer>,
    ) -> Result<Self, Error> {
        let client = Client::builder().build().map_err(failed)?;
        let [base, login] = endpoints(&client, setting).await?;
        let scope = format!("{base}/.default");
        let is = |name: &str, value: &str| {
            setting(name).is_some_and(|it| it.eq_ignore_ascii_case(value))
        };
        let required =
            |name: &str| setting(name).ok_or_else(|| Error::Azure(format!("no `{name}` is set")));
        let assertion = |token: &str| {
            let kind = "urn:ietf:params:oauth:client-assertion-type:jwt-bearer";
            vec![
                ("client_assertion_type", kind.to_owned()),
                ("client_assertion", token.to_owned()),
            ]
        };
        let mut form = match (setting("client_secret"), setting("oidc_token"), issuer) {
            (Some(secret), ..) => vec![("client_secret", secret)],
            (_, Some(token), _) if is("use_oidc", "true") => assertion(&token),
            (.., Some(issuer)) if is("use_oidc", "true") => {
                assertion(issuer.mint(AUDIENCE).await?.value.expose_secret())
            }
            _ if is("use_cli", "false") => {
                return Err(Error::Azure(
                    "it takes OIDC, a client secret or the Azure CLI's login".into(),
                ));
            }
            _ => {
                return Ok(Self {
                    client,
                    base,
                    token: from_cli(&required("subscription_id")?, &scope, env).await?,
                });
            }
        };
        form.extend([
            ("grant_type", "client_credentials".into()),
            ("client_id", required("client_id")?),
            ("scope", scope),
        ]);
        // A form is encoded as a query is.
        let form = Url::parse_with_params(&login, form)
            .map_err(|error| Error::Azure(error.to_string()))?;
        let request = client
            .post(format!(
                "{login}/{}/oauth2/v2.0/token",
                required("tenant_id")?
            ))
            .header("content-type", "application/x-www-form-urlencoded")
            .body(form.query().unwrap_or_default().to_owned());
        let token = send(request).await?["access_token"]
            .as_str()
            .unwrap_or_default()
            .into();
        Ok(Self {
            client,
            base,
            token,
        })
    }

    /// `path` starts with a slash, and ends with its query.
    pub async fn get(&self, path: &str) -> Result<Value, Error> {
        send(
            self.client
                .get(format!("{}{path}", self.base))
                .bearer_auth(self.token.expose_secret()),
        )
        .await
    }

    /// The items of every page.
    pub async fn list(&self, path: &str) -> Result<Vec<Value>, Error> {
        let (mut items, mut next) = (Vec::new(), Some(path.to_owned()));
        while let Some(path) = next {
            let mut page = self.get(&path).await?;
            items.extend(
                page.get_mut("value")
                    .and_then(Value::as_array_mut)
                    .map(std::mem::take)
                    .unwrap_or_default(),
            );
            // Only its path is followed, so that the token goes to one host.
            let link = page["nextLink"]
                .as_str()
                .and_then(|link| Url::parse(link).ok());
            next = link.map(|link| format!("{}?{}", link.path(), link.query().unwrap_or_default()));
        }
        Ok(items)
    }
}

/// Resource Manager, and where to sign in.
async fn endpoints(client: &Client, setting: Setting<'_>) -> Result<[String; 2], Error> {
    if let Some(host) = setting("metadata_host") {
        let cloud = send(client.get(format!(
            "https://{host}/metadata/endpoints?api-version=2022-09-01"
        )))
        .await?;
        let urls = ["/resourceManager", "/authentication/loginEndpoint"];
        let url = |at| {
            cloud
                .pointer(at)
                .and_then(Value::as_str)
                .unwrap_or_default()
                .trim_end_matches('/')
                .to_owned()
        };
        return Ok(urls.map(url));
    }
    let (manager, login) = match setting("environment")
        .unwrap_or_default()
        .to_lowercase()
        .as_str()
    {
        "" | "public" | "global" => ("management.azure.com", "login.microsoftonline.com"),
        "usgovernment" | "usgovernmentl4" | "usgovernmentl5" | "dod" => {
            ("management.usgovcloudapi.net", "login.microsoftonline.us")
        }
        "china" => ("management.chinacloudapi.cn", "login.chinacloudapi.cn"),
        other => {
            return Err(Error::Azure(format!(
                "the cloud `{other}` is unknown; set ARM_METADATA_HOSTNAME"
            )));
        }
    };
    Ok([manager, login].map(|host| format!("https://{host}")))
}

async fn from_cli(
    subscription: &str,
    scope: &str,
    env: &BTreeMap<OsString, OsString>,
) -> Result<SecretString, Error> {
    let mut az = tokio::process::Command::new("az");
    az.args([
        "account",
        "get-access-token",
        "--subscription",
        subscription,
        "--scope",
        scope,
        "--output",
        "json",
    ]);
    let output = az
        .env_clear()
        .envs(env)
        .stdin(std::process::Stdio::null())
        .kill_on_drop(true)
        .output()
        .await;
    let output =
        output.map_err(|error| Error::Azure(format!("cannot run the Azure CLI: {error}")))?;
    let answer: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
    answer["accessToken"]
        .as_str()
        .map(Into::into)
        .ok_or_else(|| {
            let complaint = String::from_utf8_lossy(&output.stderr);
            Error::Azure(format!(
                "the Azure CLI gave no token: {}",
                complaint.lines().next().unwrap_or_default()
            ))
        })
}

async fn send(request: RequestBuilder) -> Result<Value, Error> {
    let response = request.send().await.map_err(failed)?;
    let (status, body) = (
        response.status(),
        response.json::<Value>().await.map_err(failed),
    );
    if status.is_success() {
        return body;
    }
    let body = body.unwrap_or_default();
    let why = body["error"]["message"]
        .as_str()
        .or(body["error_description"].as_str())
        .and_then(|it| it.lines().next());
    Err(Error::Azure(format!(
        "Azure answered {status}: {}",
        why.unwrap_or("it gave no explanation")
    )))
}

fn failed(error: reqwest::Error) -> Error {
    let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |error| {
        error.source()
    });
    Error::Azure(format!(
        "a request to Azure failed: {}",
        causes.last().unwrap_or(&error)
    ))
}
