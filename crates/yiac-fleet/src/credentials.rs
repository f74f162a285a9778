//! `REPO_SUBSCRIPTION_MAPPING`: what each consumer is planned with.

use std::collections::BTreeMap;

use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use yiac_config::suggest;
use yiac_error::Error;
use yiac_host::Host;

use crate::inventory::Member;

const MAPPING: &str = "REPO_SUBSCRIPTION_MAPPING";
const OIDC: [&str; 5] = [
    "GITHUB_ACTIONS",
    "GITHUB_API_URL",
    "GITHUB_RUN_ID",
    "ACTIONS_ID_TOKEN_REQUEST_URL",
    "ACTIONS_ID_TOKEN_REQUEST_TOKEN",
];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Credentials {
    /// Whether this job's OIDC token signs in to the plan identities that the consumer declares.
    oidc: bool,
    env: BTreeMap<String, SecretString>,
}

/// By each consumer's name in the inventory.
pub(super) fn mapping(
    host: &Host,
    members: &[Member],
) -> Result<BTreeMap<String, Credentials>, Error> {
    // The parser's own message may quote a secret.
    let all: BTreeMap<String, Credentials> =
        serde_json::from_str(host.var(MAPPING).unwrap_or("{}")).map_err(|error| {
            Error::usage(
                format!(
                    "{MAPPING} is wrong at line {}, column {}",
                    error.line(),
                    error.column()
                ),
                r#"Write JSON such as {"acme/infra": {"oidc": true, "env": {"NAME": "text"}}}."#,
            )
        })?;
    for (name, credentials) in &all {
        if members.iter().all(|member| member.name() != name) {
            let help = suggest(name, members.iter().map(Member::name));
            return Err(Error::usage(
                format!("{MAPPING} names `{name}`, but the inventory does not"),
                help,
            ));
        }
        if credentials.oidc && !(host.in_ci() && host.issuer().is_some()) {
            let help =
                "Run it in a job with write permission for `id-token`, or give `env` instead.";
            return Err(Error::usage(
                format!("{MAPPING} gives `{name}` OIDC, but there is no token to be had"),
                help,
            ));
        }
    }
    Ok(all)
}

impl Credentials {
    /// `bare` with these added.
    pub fn grant(&self, bare: Host, job: &Host) -> Host {
        let oidc = OIDC
            .iter()
            .filter(|_| self.oidc)
            .filter_map(|name| Some((*name, job.var(name)?)));
        let own = self
            .env
            .iter()
            .map(|(name, value)| (name.as_str(), value.expose_secret()));
        oidc.chain(own)
            .fold(bare, |host, (name, value)| host.with(name, value))
    }
}
