//! Hands the engine a stack's secrets, and the credentials of the accounts that it uses.

mod owner;
mod registration;

use std::ffi::OsStr;
use std::rc::Rc;

use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use yiac_config::{Access, Account, AccountRules, Accounts, Cloud, Diagnostic};
use yiac_error::Error;
use yiac_host::Host;
use yiac_identity::{Broker, Phase};
use yiac_repo::Consumer;
use yiac_stack::{Code, ExistingStack, Root, SecretUse};

use crate::stage::WorkArea;
use crate::{Explainer, Failure};

pub(crate) struct Credentials<'a> {
    host: &'a Host,
    broker: Broker<'a>,
    explainer: Rc<Explainer>,
    rules: &'a AccountRules,
}

/// What a provider or a backend needs beyond its own arguments and the environment. A default account needs nothing.
pub(crate) struct SignedIn {
    pub arguments: Vec<(&'static str, Value)>,
    token: Option<SecretString>,
}

/// An error for each of a stack's secrets that has no value.
pub fn missing_secrets(code: &Code, host: &Host) -> Vec<Diagnostic> {
    let describe = |(name, SecretUse { span, .. }): (String, SecretUse)| {
        let help = if host.in_ci() {
            format!(
                "add the line `{name}: ${{{{ toJSON(secrets.{name}) }}}}` to `stack-secrets` in the workflow"
            )
        } else {
            format!("export {name}, or put it in .env")
        };
        Diagnostic::new(
            &span,
            format!("the secret `{name}` is unset or empty"),
            help,
        )
    };
    let missing = code
        .secrets()
        .into_iter()
        .filter(|(name, _)| host.secret(name).is_none());
    missing.map(describe).collect()
}

impl<'a> Credentials<'a> {
    pub fn new(
        host: &'a Host,
        phase: Phase,
        explainer: Rc<Explainer>,
        rules: &'a AccountRules,
    ) -> Self {
        let broker = Broker {
            phase,
            in_ci: host.in_ci(),
            issuer: host.issuer(),
            var: Box::new(|name| host.var(name)),
            tokens: Default::default(),
        };
        Self {
            host,
            broker,
            explainer,
            rules,
        }
    }

    pub fn phase(&self) -> Phase {
        self.broker.phase
    }

    pub fn give_secrets(&self, code: &Code, area: &mut WorkArea) -> Result<(), Error> {
        for (name, SecretUse { variable, .. }) in code.secrets() {
            let Some(secret) = self.host.secret(&name) else {
                continue;
            };
            area.secrets.add(secret.expose_secret());
            if name.starts_with("TF_VAR_") {
                area.secrets.add_parts(secret.expose_secret());
            }
            area.set_env(variable, secret.expose_secret());
        }
        Error::unless_empty(missing_secrets(code, self.host))
    }

    pub async fn sign_in(
        &self,
        account: &Account,
        area: &mut WorkArea,
    ) -> Result<SignedIn, Failure> {
        // Only the checkout's settings have been checked, and a deleted stack or an old backend has an earlier commit's.
        let entered = account.entered();
        if let Some(why) = entered.into_iter().find_map(|id| self.rules.refusal(id)) {
            let help =
                "Ask the platform team to list it, for as long as the stack has anything there.";
            return Err(Error::blocked(why, help).into());
        }
        let grant = self.broker.grant(account).await;
        let grant = grant.map_err(|error| self.explain(&error, account))?;
        let env = &mut area.workspace.engine.env;
        if grant.competing.is_empty() {
            owner::check_owner(account, |name| env.get(OsStr::new(name))?.to_str())?;
        }
        let competes = |name: &OsStr| {
            grant
                .competing
                .iter()
                .any(|start| name.to_string_lossy().starts_with(start))
        };
        env.retain(|name, _| !competes(name));
        if let Some(token) = &grant.token {
            area.secrets.add(token.expose_secret());
        }
        area.workspace.callers.extend(grant.caller);
        for (name, value) in grant.variables {
            area.secrets.add_variable(name, &value);
            area.set_env(name, value);
        }
        Ok(SignedIn {
            arguments: grant.arguments,
            token: grant.token,
        })
    }

    /// Signs in every provider and backend of a rendered root.
    pub async fn sign_in_root(&self, root: &mut Root, area: &mut WorkArea) -> Result<(), Failure> {
        if self.plans_on_azure(root.accounts()) {
            registration::turn_off_for_root(root, &mut area.workspace.engine.env);
        }
        for login in root.logins() {
            let SignedIn { arguments, token } = self.sign_in(&login.account, area).await?;
            root.add_arguments(&login, arguments);
            if let Some(token) = token {
                area.set_variable(
                    &root.read_token_from_variable(&login),
                    token.expose_secret(),
                );
            }
        }
        Ok(())
    }

    /// An existing stack's providers are its own, so its accounts reach them only through variables.
    pub async fn sign_in_existing(
        &self,
        consumer: &Consumer,
        existing: &ExistingStack,
        declared: &Accounts,
        area: &mut WorkArea,
    ) -> Result<(), Failure> {
        let accounts = existing.accounts_by_cloud(declared);
        if self.plans_on_azure(accounts.values().copied()) {
            registration::turn_off_for_existing(consumer, existing, &mut area.workspace.engine.env);
        }
        for account in accounts.values() {
            self.sign_in(account, area).await?;
        }
        let env = &mut area.workspace.engine.env;
        let providers: Vec<_> = existing.providers.iter().map(String::as_str).collect();
        let inherited = self.host.provider_env(&providers).into_iter();
        let is_declared = |name: &OsStr| existing.declared.env.keys().any(|it| name == it.as_str());
        env.extend(inherited.filter(|(name, _)| !is_declared(name)));
        for account in accounts.values() {
            let names: &[_] = match account.access {
                Access::Aws(_) => &["AWS_REGION"],
                Access::Azure(_) => &["ARM_SUBSCRIPTION_ID", "ARM_TENANT_ID"],
                Access::Gcp(_) => &["GOOGLE_PROJECT", "GOOGLE_REGION"],
                Access::Github(_) => &["GITHUB_OWNER"],
            };
            for (name, (_, value)) in names.iter().zip(account.arguments("")) {
                env.entry(name.into()).or_insert(value.into());
            }
        }
        Ok(())
    }

    fn plans_on_azure<'b>(&self, mut accounts: impl Iterator<Item = &'b Account>) -> bool {
        self.phase() == Phase::Plan && accounts.any(|account| account.cloud() == Cloud::Azure)
    }

    fn explain(&self, error: &yiac_identity::Error, account: &Account) -> Failure {
        let help = match error {
            yiac_identity::Error::Undeclared(..) => {
                let help = format!("Add it under `{}`.", account.cloud().keys().0);
                return Error::usage(error.to_string(), help).into();
            }
            yiac_identity::Error::App(_) => {
                "Install the App in the organisation, and give this job its key as IAC_GITHUB_APP_KEY: \
                 the plan App's in the repository, the apply App's in the GitHub environment."
            }
            _ => "",
        };
        self.explainer.explain_service(&error.to_string(), help)
    }
}
