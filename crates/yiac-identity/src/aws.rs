//! Signs in to an AWS account by OIDC, directly or through a hub account's role.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use serde_json::json;
use yiac_config::{Account, Aws, Partition};

use crate::{Broker, Error, Grant, Phase};

const RUNNER_CREDENTIALS: [&str; 5] = [
    "AWS_ACCESS_KEY_ID",
    "AWS_SECRET_ACCESS_KEY",
    "AWS_SESSION_TOKEN",
    "AWS_PROFILE",
    "AWS_DEFAULT_PROFILE",
];
const USER_AGENT: &str = "TF_APPEND_USER_AGENT";
const ROLE: &str = "AWS_ROLE_ARN";
const TOKEN_FILE: &str = "AWS_WEB_IDENTITY_TOKEN_FILE";

fn role_arn(account: &Account, partition: Partition, phase: Phase) -> Result<String, Error> {
    phase
        .identity(account)
        .map(|role| match role.starts_with("arn:") {
            true => role.to_owned(),
            false => format!("arn:{}:iam::{}:role/{role}", partition.name(), account.id),
        })
}

impl Broker<'_> {
    fn run_id(&self) -> &str {
        (self.var)("GITHUB_RUN_ID").unwrap_or("0")
    }

    /// An apply's session has the same name in every run, since code may write its ARN into a policy.
    fn session_name(&self, job: Phase) -> String {
        match job {
            Phase::Plan => format!("yiac-plan-{}", self.run_id()),
            Phase::Apply => "yiac-apply".to_owned(),
        }
    }

    /// What STS calls a job of this phase. It leaves out the role's path.
    pub(crate) fn session_arn(
        &self,
        account: &Account,
        aws: &Aws,
        job: Phase,
    ) -> Result<String, Error> {
        let role = role_arn(account, Partition::of(&aws.region), job)?;
        let (owner, path) = role.split_once(":role/").unwrap_or_default();
        let (owner, name) = (owner.replace(":iam:", ":sts:"), path.rsplit('/').next());
        Ok(format!(
            "{owner}:assumed-role/{}/{}",
            name.unwrap_or(path),
            self.session_name(job)
        ))
    }

    pub(crate) async fn aws(
        &self,
        account: &Account,
        aws: &Aws,
        phase: Phase,
    ) -> Result<Grant, Error> {
        let partition = Partition::of(&aws.region);
        let first_role = role_arn(account.entrance(), partition, phase)?;
        let own_role = role_arn(account, partition, phase)?;
        let session = self.session_name(self.phase);
        let token_path = self.token_file(partition.audience()).await?;
        let token = token_path.to_string_lossy().into_owned();

        let mut grant = Grant {
            competing: RUNNER_CREDENTIALS.into(),
            ..Grant::default()
        };
        if !account.is_default {
            let by_token = json!({ "role_arn": first_role, "session_name": session, "web_identity_token_file": token });
            grant
                .arguments
                .push(("assume_role_with_web_identity", by_token));
            if account.hub.is_some() {
                grant.arguments.push((
                    "assume_role",
                    json!({ "role_arn": own_role, "session_name": session }),
                ));
            }
        } else if account.hub.is_none() {
            grant.variables = vec![
                (ROLE, own_role),
                ("AWS_ROLE_SESSION_NAME", session),
                (TOKEN_FILE, token),
            ];
        } else {
            // No variable chains two roles, but profiles do, and they reach an existing stack's own providers too.
            let profiles = format!(
                "[default]\nrole_arn = {own_role}\nrole_session_name = {session}\nsource_profile = hub\n\
                 [profile hub]\nrole_arn = {first_role}\nrole_session_name = {session}\nweb_identity_token_file = {token}\n"
            );
            // Stacks may have different default accounts, so each chain has a file of its own.
            let file = token_path.with_file_name(format!(
                "{:x}.ini",
                BuildHasherDefault::<DefaultHasher>::new().hash_one(&profiles)
            ));
            // Another stack's engine may be reading it.
            if !file.exists() {
                std::fs::write(&file, profiles)?;
            }
            grant.competing.extend([ROLE, TOKEN_FILE]);
            grant.variables = vec![
                ("AWS_CONFIG_FILE", file.to_string_lossy().into_owned()),
                ("AWS_SHARED_CREDENTIALS_FILE", "/dev/null".into()),
            ];
        }
        // CloudTrail keeps this with each of the provider's requests.
        let own = (self.var)(USER_AGENT).unwrap_or_default();
        let agent = format!("{own} yiac-run/{}", self.run_id());
        grant.variables.push((USER_AGENT, agent.trim().to_owned()));
        Ok(grant)
    }
}
