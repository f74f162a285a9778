//! What fills each `{{name}}` of the templates: a flag, what git and GitHub know, a default, or a placeholder.

use std::path::Path;

use sha2::{Digest, Sha256};
use yiac_config::Partition;
use yiac_error::Error;
use yiac_host::{Host, user};
use yiac_repo::Git;

use super::placeholders::{NO_GUID, NO_NUMBER};
use super::{ENVIRONMENTS, NewConsumer, TEMPLATE_PLATFORM};
use crate::binding::Binding;
use crate::pin::check_name;

/// With `iac-` before it and `-apply` after, it fits a Google service account's 30 characters.
const NAME_LENGTH: usize = 20;

pub(super) struct Values {
    named: Vec<(&'static str, String)>,
    /// The environments whose jobs one bootstrap stack's apply identity trusts.
    appliers: &'static [&'static str],
}

fn owner_and_name<'a>(flag: &str, repository: &'a str) -> Result<(&'a str, &'a str), Error> {
    check_name("repository", repository)?;
    let parts = repository
        .split_once('/')
        .filter(|(_, name)| !name.is_empty() && !name.contains('/'));
    parts.ok_or_else(|| {
        Error::usage(
            format!("`{flag}` needs an owner and a name"),
            "Write OWNER/NAME.",
        )
    })
}

fn check_flags(new: &NewConsumer) -> Result<(), Error> {
    let named = [
        ("git ref", Some(new.reference)),
        ("branch", new.branch),
        ("region", new.region),
    ];
    let ids = [
        ("cloud account's ID", new.account),
        ("tenant's ID", new.tenant),
    ];
    named
        .iter()
        .chain(&ids)
        .try_for_each(|(what, name)| name.map_or(Ok(()), |name| check_name(what, name)))?;
    match (new.state, new.tenant) {
        (Some(_), _) if new.cloud() != "github" => Err(Error::usage(
            "`--state` is for `--cloud github`",
            "Leave it out: a cloud keeps its own state.",
        )),
        (_, Some(_)) if new.home() != "azure" => {
            Err(Error::usage("`--tenant` is for Azure", "Leave it out."))
        }
        _ => Ok(()),
    }
}

/// The branch that the clone's remote starts on, or else a usual name that it has, or else its only branch.
fn local_default_branch(git: &Git) -> Option<String> {
    let of_remote = git.run(&["symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"]);
    if let Some(name) = of_remote
        .iter()
        .find_map(|it| it.strip_prefix("refs/remotes/origin/"))
    {
        return Some(name.to_owned());
    }
    let branches = git
        .run(&["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"])
        .ok()?;
    let branches: Vec<_> = branches.lines().collect();
    let usual = ["main", "master", "trunk"]
        .into_iter()
        .find(|it| branches.contains(it));
    let only = branches.first().copied().filter(|_| branches.len() == 1);
    usual.or(only).map(str::to_owned)
}

impl Values {
    pub async fn gather(dir: &Path, host: &Host, new: &NewConsumer<'_>) -> Result<Self, Error> {
        check_flags(new)?;
        let remote = || new.cloud.and_then(|_| Git { root: dir, host }.on_github());
        let written = new.repository.map(str::to_owned).or_else(remote);
        written
            .as_deref()
            .map(|it| owner_and_name("--repository", it))
            .transpose()?;
        let found = match &written {
            Some(name) if new.owner_id.and(new.repository_id).is_none() => {
                user::repository(host, name).await.ok()
            }
            _ => None,
        };
        let found = found.map(|(_, repository)| repository);
        // Subjects are matched with their case, which a remote's URL need not have.
        let full_name = found.as_ref().map(|it| &it.full_name).or(written.as_ref());
        let named = full_name
            .map(|it| owner_and_name("--repository", it))
            .transpose()?;
        let (owner, repository) = named.unwrap_or(("<owner>", "<repository>"));
        let id = |id: Option<u64>, placeholder: &str| {
            id.map_or(placeholder.to_owned(), |id| id.to_string())
        };
        let owner_id = id(
            new.owner_id.or(found.as_ref().map(|it| it.owner.id)),
            "<owner-id>",
        );
        let repository_id = id(
            new.repository_id.or(found.as_ref().map(|it| it.id)),
            "<repository-id>",
        );
        let local = local_default_branch(&Git { root: dir, host });
        let branch = new
            .branch
            .or(found.as_ref().map(|it| it.default_branch.as_str()))
            .or(local.as_deref())
            .unwrap_or("main");
        check_name("branch", branch)?;
        // The platform's code runs with the identities, so its default is never a stranger's repository.
        let (platform_owner, platform_name) = match (new.platform, new.cloud) {
            (None, Some(_)) => (owner, "y-iac"),
            (given, _) => owner_and_name("--platform-repo", given.unwrap_or(TEMPLATE_PLATFORM))?,
        };

        let folder = dir.file_name().unwrap_or_default().to_string_lossy();
        let key = named
            .map_or(&*folder, |(_, name)| name)
            .replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let key = if key.trim_matches('-').is_empty() {
            "infra"
        } else {
            key.trim_matches('-')
        };
        let name = format!(
            "iac-{}",
            key[..key.len().min(NAME_LENGTH)]
                .trim_end_matches('-')
                .to_lowercase()
        );
        let (no_account, region) = match new.home() {
            "azure" => (NO_GUID, "westeurope"),
            "gcp" => ("<project>", "europe-west1"),
            _ => (NO_NUMBER, "eu-west-1"),
        };
        let storage = match (new.account, new.home()) {
            (None, _) => "<storage>".into(),
            (Some(id), "azure") => format!(
                "iacstate{}",
                hex::encode(&Sha256::digest(format!("{id}/{name}"))[..6])
            ),
            (Some(id), _) => format!("{name}-state-{id}"),
        };
        let region = new.region.unwrap_or(region);
        let binding = Binding::new(&format!("{platform_owner}/{platform_name}"), new.reference);
        let account = new.account.unwrap_or(no_account);
        let (own_account, appliers) = match new.has_account_for_each() {
            true => ("${yiac.account_id}", &["${yiac.env}"][..]),
            false => (account, &ENVIRONMENTS[..]),
        };
        let values = [
            ("cloud", new.cloud()),
            ("home", new.home()),
            ("key", key),
            ("name", &name),
            ("storage", &storage),
            ("account", account),
            ("own_account", own_account),
            ("tenant", new.tenant.unwrap_or(NO_GUID)),
            ("region", region),
            ("partition", Partition::of(region).name()),
            ("audience", Partition::of(region).audience()),
            ("owner", owner),
            ("repository", repository),
            ("repository_id", &repository_id),
            ("by_name", &format!("repo:{owner}/{repository}")),
            (
                "by_id",
                &format!("repo:{owner}@{owner_id}/{repository}@{repository_id}"),
            ),
            ("branch", branch),
            ("platform_owner", platform_owner),
            ("platform_name", platform_name),
            ("reference", new.reference),
            (
                "workflow_patterns",
                &serde_json::json!(binding.patterns()).to_string(),
            ),
            ("workflow_condition", &binding.condition()),
        ];
        let named = values.map(|(name, value)| (name, value.to_owned())).into();
        Ok(Self { named, appliers })
    }

    /// Fills the template of the file at `path`. `{{env}}` is its environment, and `{{place}}` is a digit that tells that
    /// environment's placeholders from the others'. A line with `{{applier}}` is written once for each applier.
    pub fn fill_file(&self, path: &str, template: &str) -> String {
        const APPLIER: &str = "{{applier}}";
        let mut text = String::new();
        for line in template.split_inclusive('\n') {
            if line.contains(APPLIER) {
                text.extend(self.appliers.iter().map(|it| line.replace(APPLIER, it)));
            } else {
                text += line;
            }
        }
        let name = path.split('/').nth(2).unwrap_or_default();
        let place = ENVIRONMENTS.iter().position(|it| *it == name);
        let text = text.replace("{{env}}", name);
        self.fill(&text.replace("{{place}}", &place.unwrap_or_default().to_string()))
    }

    pub fn fill(&self, template: &str) -> String {
        self.named
            .iter()
            .fold(template.to_owned(), |text, (name, value)| {
                text.replace(&format!("{{{{{name}}}}}"), value)
            })
    }
}
