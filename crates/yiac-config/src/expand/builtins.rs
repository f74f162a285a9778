//! The `yiac.*` variables, which say where a stack is.

use std::cell::OnceCell;

use crate::{Access, Account, Accounts, Cloud, Diagnostic, Node, Span, layers, suggest};

const NAMES: [&str; 6] = ["env", "region", "stack", "account_id", "account", "cloud"];

pub(crate) struct Builtins<'a> {
    pub(super) environment: &'a str,
    /// The last part of the stack's ID. An existing stack has none.
    stack: Option<&'a str>,
    /// The merged settings, unless they have errors.
    settings: Option<&'a Node>,
    accounts: OnceCell<Option<Accounts>>,
}

impl<'a> Builtins<'a> {
    pub fn new(environment: &'a str, stack: Option<&'a str>, settings: Option<&'a Node>) -> Self {
        Self {
            environment,
            stack,
            settings,
            accounts: OnceCell::new(),
        }
    }

    /// The value of `yiac.NAME`. `None` if the accounts have errors, which resolving the settings reports.
    pub(super) fn get(&self, name: &str, at: &Span) -> Result<Option<&str>, Diagnostic> {
        let parts = self.environment.split_once('/');
        let unknown = |why: &str| {
            let message = format!("`yiac.{name}` has no value in {}", self.environment);
            Diagnostic::new(at, message, why)
        };
        let only_yaml = || unknown("only a stack under environments/ has one");
        match name {
            "cloud" => parts.map(|it| Some(it.0)).ok_or_else(only_yaml),
            "env" => Ok(Some(parts.map_or(self.environment, |it| it.1))),
            "stack" => self.stack.map(Some).ok_or_else(only_yaml),
            "account" | "account_id" | "region" => {
                let Some(accounts) = self
                    .accounts
                    .get_or_init(|| layers::accounts(self.settings?))
                else {
                    return Ok(None);
                };
                let account = own_account(accounts, parts.map(|it| it.0)).ok_or_else(|| {
                    unknown("declare an account, and choose it with a setting such as `default_aws_account`")
                })?;
                let value = match (name, &account.access) {
                    ("account", _) => Some(&account.name),
                    ("account_id", _) => Some(&account.id),
                    (_, Access::Aws(aws)) => Some(&aws.region),
                    (_, Access::Gcp(gcp)) => gcp.region.as_ref(),
                    (_, Access::Azure(_) | Access::Github(_)) => None,
                };
                let no_region = || unknown("its account has no region; use a variable of your own");
                value.map(|it| Some(it.as_str())).ok_or_else(no_region)
            }
            _ => {
                let message = format!("there is no variable `yiac.{name}`");
                Err(Diagnostic::new(at, message, suggest(name, NAMES)))
            }
        }
    }
}

/// The `yiac.*` variables that a YAML stack has, with their values. `settings` are its merged ones.
pub fn builtin_values(
    environment: &str,
    stack: &str,
    settings: &Node,
) -> Vec<(&'static str, String)> {
    let builtins = Builtins::new(environment, Some(stack), Some(settings));
    let value = |name| Some((name, builtins.get(name, &settings.span).ok()??.to_owned()));
    NAMES.into_iter().filter_map(value).collect()
}

/// The default account of the cloud that the folder is named after, or else the only default account.
fn own_account<'a>(accounts: &'a Accounts, folder: Option<&str>) -> Option<&'a Account> {
    let cloud = match folder {
        Some("azure") => Some(Cloud::Azure),
        Some("gcp") => Some(Cloud::Gcp),
        other => other.and_then(Cloud::of),
    };
    if let Some(cloud) = cloud {
        return accounts.default_for(cloud);
    }
    let mut defaults = accounts.0.iter().filter(|account| account.is_default);
    defaults.next().filter(|_| defaults.next().is_none())
}
