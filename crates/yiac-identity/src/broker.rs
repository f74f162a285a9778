//! Signs in to each kind of account. In CI, one that names its identities is reached through them alone.

use std::collections::HashMap;
use std::path::PathBuf;

use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};
use tokio::sync::Mutex;
use yiac_config::{Access, Account, Aws, Azure, Gcp};
use yiac_types::Caller;

use crate::token_file::TokenFile;
use crate::{Error, Issuer};

/// Which of an account's identities is used.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Plan,
    Apply,
}

impl Phase {
    pub(crate) fn identity(self, account: &Account) -> Result<&str, Error> {
        let [plan, apply] = account.identities();
        let (key, identity) = if self == Self::Plan { plan } else { apply };
        identity.ok_or_else(|| Error::Undeclared(account.name.clone(), key))
    }
}

/// How the engine gets into one account.
#[derive(Default)]
pub struct Grant {
    /// The starts of the variables that a provider would prefer to this grant.
    pub competing: Vec<&'static str>,
    pub variables: Vec<(&'static str, String)>,
    /// For a provider or a backend of an account that is not the default, which variables cannot reach.
    pub arguments: Vec<(&'static str, Value)>,
    /// Such a provider's `token` argument.
    pub token: Option<SecretString>,
    /// In a plan job, who it is here and who the apply job will be.
    pub caller: Option<Caller>,
}

/// Reads the job's environment.
pub type Variables<'a> = Box<dyn Fn(&str) -> Option<&'a str> + 'a>;

pub struct Broker<'a> {
    pub phase: Phase,
    pub in_ci: bool,
    pub issuer: Option<Issuer>,
    pub var: Variables<'a>,
    /// By audience.
    pub tokens: Mutex<HashMap<String, TokenFile>>,
}

impl Grant {
    /// Each setting is a variable for the default account, and an argument for any other.
    fn new(account: &Account, settings: &[(&'static str, &'static str, &str)]) -> Self {
        let (variables, arguments) = settings
            .iter()
            .map(|&(variable, argument, value)| {
                ((variable, value.into()), (argument, value.into()))
            })
            .unzip();
        if account.is_default {
            Self {
                variables,
                ..Self::default()
            }
        } else {
            Self {
                arguments,
                ..Self::default()
            }
        }
    }
}

/// A service account may be named without its project's domain.
fn email(project: &Account, service_account: &str) -> String {
    match service_account.contains('@') {
        true => service_account.to_owned(),
        false => format!("{service_account}@{}.iam.gserviceaccount.com", project.id),
    }
}

impl Broker<'_> {
    pub async fn grant(&self, account: &Account) -> Result<Grant, Error> {
        let [plan, apply] = account.identities();
        if !self.in_ci || plan.1.or(apply.1).is_none() {
            return Ok(match &account.access {
                Access::Aws(Aws {
                    profile: Some(profile),
                    ..
                }) if !self.in_ci => Grant::new(account, &[("AWS_PROFILE", "profile", profile)]),
                _ => Grant::default(),
            });
        }
        let phase = if account.is_data_only && apply.1.is_none() {
            Phase::Plan
        } else {
            self.phase
        };
        let identity = phase.identity(account)?;
        let grant = match &account.access {
            Access::Aws(aws) => self.aws(account, aws, phase).await,
            Access::Azure(azure) => self.azure(account, azure, identity).await,
            Access::Gcp(gcp) => self.gcp(account, gcp, identity).await,
            Access::Github(_) => self.github(account, identity).await,
        };
        let caller = self.caller(account).filter(|_| self.phase == Phase::Plan);
        Ok(Grant { caller, ..grant? })
    }

    /// `None` unless the account has both identities, and a provider can look up which one it is.
    fn caller(&self, account: &Account) -> Option<Caller> {
        let [plan, apply] = account.identities();
        let (plan, apply) = plan.1.zip(apply.1)?;
        Some(match &account.access {
            Access::Aws(aws) => Caller::Aws {
                plan: self.session_arn(account, aws, Phase::Plan).ok()?,
                apply: self.session_arn(account, aws, Phase::Apply).ok()?,
            },
            Access::Azure(azure) => Caller::Azure {
                plan: plan.to_owned(),
                apply: apply.to_owned(),
                apply_object_id: azure.apply_object_id.clone(),
            },
            Access::Gcp(_) => Caller::Google {
                plan: email(account, plan),
                apply: email(account, apply),
            },
            Access::Github(_) => return None,
        })
    }

    fn issuer(&self) -> Result<&Issuer, Error> {
        self.issuer.as_ref().ok_or(Error::Lacks(
            "OIDC identity: give it write permission for `id-token`",
        ))
    }

    pub(crate) async fn token_file(&self, audience: &str) -> Result<PathBuf, Error> {
        let mut tokens = self.tokens.lock().await;
        if !tokens.contains_key(audience) {
            tokens.insert(
                audience.to_owned(),
                TokenFile::start(self.issuer()?.clone(), audience.to_owned()).await?,
            );
        }
        Ok(tokens[audience].path())
    }

    /// Azure's SDK reads a token file only once, so it is given the means to ask for fresh tokens itself.
    async fn azure(&self, account: &Account, azure: &Azure, client: &str) -> Result<Grant, Error> {
        let mut grant = Grant::new(account, &[("ARM_CLIENT_ID", "client_id", client)]);
        let secret = (self.var)("YIAC_ARM_CLIENT_SECRET");
        match secret {
            Some(secret) => grant.variables.push(("ARM_CLIENT_SECRET", secret.into())),
            None => grant.variables.extend([
                ("ARM_USE_OIDC", "true".into()),
                ("ARM_OIDC_REQUEST_URL", self.issuer()?.url.clone()),
                (
                    "ARM_OIDC_REQUEST_TOKEN",
                    self.issuer()?.request_token.expose_secret().into(),
                ),
            ]),
        }
        if account.is_default {
            // For kubelogin, which the Helm and Kubernetes providers run to reach AKS.
            grant.variables.extend(
                azure
                    .tenant_id
                    .clone()
                    .map(|tenant| ("ARM_TENANT_ID", tenant)),
            );
            grant.variables.push((
                "AAD_LOGIN_METHOD",
                secret.map_or("workloadidentity", |_| "spn").into(),
            ));
            if secret.is_none() {
                let file = self.token_file(crate::arm::AUDIENCE).await?;
                grant
                    .variables
                    .push(("AZURE_FEDERATED_TOKEN_FILE", file.to_string_lossy().into()));
            }
        }
        // A failed sign-in must not fall back on the runner's own.
        grant.variables.extend([
            ("ARM_USE_CLI", "false".into()),
            ("ARM_USE_MSI", "false".into()),
        ]);
        let competing = vec![
            "ARM_CLIENT_SECRET",
            "ARM_CLIENT_CERTIFICATE",
            "ARM_OIDC_",
            "ARM_ACCESS_KEY",
            "ARM_SAS_TOKEN",
        ];
        Ok(Grant { competing, ..grant })
    }

    async fn gcp(
        &self,
        account: &Account,
        gcp: &Gcp,
        service_account: &str,
    ) -> Result<Grant, Error> {
        let undeclared = || Error::Undeclared(account.name.clone(), "workload_identity_provider");
        let audience = format!(
            "//iam.googleapis.com/{}",
            gcp.workload_identity_provider
                .as_ref()
                .ok_or_else(undeclared)?
        );
        let token = self.token_file(&format!("https:{audience}")).await?;
        // As gcloud names private endpoints.
        let endpoint = |service: &str| {
            let own = (self.var)(&format!(
                "CLOUDSDK_API_ENDPOINT_OVERRIDES_{}",
                service.to_uppercase()
            ));
            own.map_or(format!("https://{service}.googleapis.com"), |url| {
                url.trim_end_matches('/').to_owned()
            })
        };
        let email = email(account, service_account);
        let credentials = json!({
            "type": "external_account",
            "audience": audience,
            "subject_token_type": "urn:ietf:params:oauth:token-type:jwt",
            "token_url": format!("{}/v1/token", endpoint("sts")),
            "service_account_impersonation_url":
                format!("{}/v1/projects/-/serviceAccounts/{email}:generateAccessToken", endpoint("iamcredentials")),
            "credential_source": { "file": token },
        });
        let file = token.with_file_name(email.replace('/', "_") + ".json");
        if !file.exists() {
            std::fs::write(&file, credentials.to_string())?;
        }
        let grant = Grant::new(
            account,
            &[(
                "GOOGLE_APPLICATION_CREDENTIALS",
                "credentials",
                &file.to_string_lossy(),
            )],
        );
        let competing = vec![
            "GOOGLE_CREDENTIALS",
            "GOOGLE_BACKEND_CREDENTIALS",
            "GOOGLE_CLOUD_KEYFILE",
            "GOOGLE_OAUTH_ACCESS_TOKEN",
        ];
        Ok(Grant { competing, ..grant })
    }

    /// The App's key stays here; the engine gets a token for one organisation.
    async fn github(&self, account: &Account, app: &str) -> Result<Grant, Error> {
        let key = (self.var)("YIAC_GITHUB_APP_KEY").ok_or(Error::Lacks(
            "GitHub App key: pass the secret IAC_GITHUB_APP_KEY",
        ))?;
        let api = (self.var)("GITHUB_API_URL").ok_or(Error::Lacks("GITHUB_API_URL"))?;
        let token = yiac_github::organisation_token(api, &account.id, app, &key.into()).await?;
        self.issuer
            .iter()
            .for_each(|issuer| (issuer.on_mint)(token.expose_secret()));
        Ok(match account.is_default {
            true => Grant::new(account, &[("GITHUB_TOKEN", "token", token.expose_secret())]),
            false => Grant {
                token: Some(token),
                ..Grant::default()
            },
        })
    }
}
