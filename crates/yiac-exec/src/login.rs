//! Hands the engine the credentials of the accounts that a stack uses.

use secrecy::ExposeSecret;
use serde_json::{Value, json};
use yiac_config::{Access, Account, Cloud};
use yiac_error::Error;
use yiac_identity::Phase;
use yiac_repo::Consumer;

use crate::{Connected, Session, registration};

impl Session<'_> {
    /// Signs in to `account`, and gives the arguments that its provider or backend needs beyond its own.
    pub async fn sign_in(
        &self,
        stack: &mut Connected,
        account: &Account,
    ) -> Result<Vec<(&'static str, Value)>, Error> {
        let mut grant = self.broker.grant(account).await.map_err(|error| match error {
            yiac_identity::Error::Undeclared(..) => {
                Error::usage(error.to_string(), format!("Add it under `{}`.", account.cloud().keys().0))
            }
            yiac_identity::Error::App(_) => Error::failed(
                error,
                "Install the App in the organisation, and give this job its key as IAC_GITHUB_APP_KEY: \
                 the plan App's in the repository, the apply App's in the GitHub environment.",
            ),
            _ => Error::failed(error, ""),
        })?;
        let env = &mut stack.workspace.engine.env;
        if grant.competing.is_empty() {
            check_owner(account, |name| {
                env.get(std::ffi::OsStr::new(name))?.to_str()
            })?;
        }
        env.retain(|name, _| {
            !grant
                .competing
                .iter()
                .any(|start| name.to_string_lossy().starts_with(start))
        });
        if let Some(token) = &grant.token {
            let variable = format!("login_{}", hex::encode(&account.name));
            stack.root.json["variable"][&variable] = json!({ "type": "string", "sensitive": true });
            stack.secrets.add(token.expose_secret());
            env.insert(
                format!("TF_VAR_{variable}").into(),
                token.expose_secret().into(),
            );
            grant
                .arguments
                .push(("token", format!("${{var.{variable}}}").into()));
        }
        for (name, value) in grant.variables {
            stack.secrets.add_variable(name, &value);
            env.insert(name.into(), value.into());
        }
        Ok(grant.arguments)
    }

    /// Signs in every provider and backend of the stack's root.
    pub async fn sign_in_root(
        &self,
        consumer: &Consumer,
        stack: &mut Connected,
    ) -> Result<(), Error> {
        let uses_azure = stack
            .root
            .logins
            .values()
            .any(|account| account.cloud() == Cloud::Azure);
        if uses_azure && self.broker.phase == Phase::Plan {
            registration::turn_off(consumer, stack);
        }
        for (pointer, account) in stack.root.logins.clone() {
            let arguments = self.sign_in(stack, &account).await?;
            let Some(block) = stack.root.json.pointer_mut(&pointer) else {
                continue;
            };
            arguments
                .into_iter()
                .for_each(|(name, value)| block[name] = value);
        }
        Ok(())
    }
}

/// Refuses a user's own credentials that say they are for somewhere else. The AWS provider asks AWS instead.
fn check_owner<'a>(account: &Account, var: impl Fn(&str) -> Option<&'a str>) -> Result<(), Error> {
    let id = Some(&account.id);
    let declared = match &account.access {
        Access::Aws(_) => Vec::new(),
        Access::Azure(azure) => vec![
            ("ARM_TENANT_ID", azure.tenant_id.as_ref()),
            ("ARM_SUBSCRIPTION_ID", id.filter(|_| account.is_default)),
        ],
        Access::Gcp(_) => vec![("GOOGLE_PROJECT", id.filter(|_| account.is_default))],
        // The provider prefers these to its own `owner`.
        Access::Github(_) => vec![("GITHUB_OWNER", id), ("GITHUB_ORGANIZATION", id)],
    };
    for (name, declared) in declared {
        if let Some((found, declared)) = var(name)
            .zip(declared)
            .filter(|(a, b)| !a.is_empty() && !a.eq_ignore_ascii_case(b))
        {
            let message = format!(
                "These credentials belong to another account: {name} is {found}, but `{}` declares {declared}.",
                account.name
            );
            return Err(Error::failed(
                message,
                &format!("Switch credentials, or unset {name}."),
            ));
        }
    }
    Ok(())
}
