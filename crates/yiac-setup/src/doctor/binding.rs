//! Whether each apply identity admits only the platform's workflows, as far as the YAML that makes it says.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use yiac_config::{Access, Account, Gcp};
use yiac_host::Host;
use yiac_repo::Consumer;
use yiac_repo::platform_ref::pinned;

use super::{Check, stacks};
use crate::binding::Binding;

/// The platform's workflow that has the apply job.
const APPLY_WORKFLOW: &str = "wave.yml";
const CLAIM: &str = "job_workflow_ref";
const SEE_MANUAL: &str = "See \"Binding the apply identity\" in the platform's docs/identity.md.";

enum Trust {
    Bound,
    Unbound,
    /// It is bound, but not to the ref that the consumer calls.
    LockedOut,
    /// It has a condition of the consumer's own, which only the cloud can evaluate.
    Unread,
    /// No entry of a catalog module makes it.
    NotDeclared,
}

pub(super) fn check(consumer: &Consumer, host: &Host) -> Vec<Check> {
    let workflow = &consumer.graph.workflow;
    let platform = workflow
        .iac_github_org
        .as_ref()
        .zip(workflow.iac_shared_repo.as_ref());
    let binding = platform
        .zip(pinned(consumer))
        .map(|((owner, name), at)| Binding::new(&format!("{owner}/{name}"), &at));

    // Each account that trusts GitHub for applies, with the GitHub environments that sign in to it.
    let mut accounts: BTreeMap<_, (&Account, BTreeSet<&str>)> = BTreeMap::new();
    for (_, stack, resolved) in stacks(consumer) {
        for account in stack
            .accounts()
            .chain(&resolved.backend.account)
            .map(Account::entrance)
        {
            let [_, (_, Some(identity))] = account.identities() else {
                continue;
            };
            let entry = accounts
                .entry((account.cloud(), &account.id, identity))
                .or_insert((account, BTreeSet::new()));
            entry.1.insert(&resolved.github_environment);
        }
    }
    let mut checks = Vec::new();
    for ((cloud, _, identity), (account, environments)) in accounts {
        let name = format!("binding {}.{}", cloud.keys().0, account.name);
        let entries = |module: &str| entries(consumer, host, account, module);
        let trust = match (&account.access, &binding) {
            // An App signs in with its key, not with a job's token.
            (Access::Github(_), _) => continue,
            (_, None) => {
                let fix = "Name the platform and its ref under `workflow` in config.yaml.";
                checks.push(Check::unchecked(&name, "the platform is unknown", fix));
                continue;
            }
            (Access::Aws(_), Some(binding)) => aws(&entries("aws_iam_role"), identity, binding),
            (Access::Azure(_), Some(binding)) => azure(
                &entries("azurerm_user_assigned_identity"),
                &environments,
                binding,
            ),
            (Access::Gcp(project), Some(binding)) => gcp(
                &entries("google_iam_workload_identity_pool"),
                project,
                binding,
            ),
        };
        checks.push(match trust {
            Trust::Bound => Check::ok(&name, &format!("only the platform's workflows sign in as {identity}")),
            Trust::Unbound => {
                let message = format!("{identity} is not bound, so any workflow that names its environment can use it");
                Check::warning(&name, &message, SEE_MANUAL)
            }
            Trust::LockedOut => {
                let fix = "Admit that ref and apply the change before you pin it, or `yiac pin` a release tag.";
                Check::failure(&name, &format!("{identity} refuses the platform's ref that this repository calls"), fix)
            }
            Trust::Unread => Check::unchecked(
                &name,
                "its pool's condition is not the one that `init` writes for this ref",
                SEE_MANUAL,
            ),
            Trust::NotDeclared => {
                Check::unchecked(&name, &format!("no entry here says whom {identity} trusts"), SEE_MANUAL)
            }
        });
    }
    checks
}

/// The arguments of each entry of `module`, in the stacks that use `account`.
fn entries(consumer: &Consumer, host: &Host, account: &Account, module: &str) -> Vec<Value> {
    let mut found = Vec::new();
    for (at, stack, _) in stacks(consumer) {
        if stack.modules().any(|used| used == module)
            && stack.accounts().any(|used| used.id == account.id)
        {
            let Ok(root) = consumer.root_of(at, host, &[], &Default::default()) else {
                continue;
            };
            let blocks = root.module_calls();
            found.extend(
                blocks
                    .filter(|(name, _)| name.starts_with(&format!("{module}__")))
                    .map(|(_, it)| it.clone()),
            );
        }
    }
    found
}

fn texts(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
}

/// The claim's pattern within a subject, where the repository's subject template ends with that claim.
fn pattern_in(subject: &str) -> &str {
    subject
        .split_once(&format!(":{CLAIM}:"))
        .map_or("*", |(_, pattern)| pattern)
}

fn aws(roles: &[Value], role: &str, binding: &Binding) -> Trust {
    let roles = roles
        .iter()
        .filter(|it| it["name"].as_str() == role.rsplit('/').next());
    let mut patterns = Vec::new();
    for trust in roles
        .filter_map(|it| it["trusted_oidc"].as_array())
        .flatten()
    {
        match &trust["claims"][CLAIM] {
            Value::Null => patterns.extend(texts(&trust["subjects"]).map(pattern_in)),
            own => patterns.extend(texts(own)),
        }
    }
    judge(&patterns, binding)
}

/// A client ID says nothing of the entry behind it, so the identity is known by the environments that it trusts.
fn azure(identities: &[Value], environments: &BTreeSet<&str>, binding: &Binding) -> Trust {
    let credentials = identities
        .iter()
        .filter_map(|it| it["federated_credentials"].as_object())
        .flatten();
    let subjects = credentials.filter_map(|(_, credential)| credential["subject"].as_str());
    let is_for_applies = |subject: &&str| {
        environments
            .iter()
            .any(|it| format!("{subject}:").contains(&format!(":environment:{it}:")))
    };
    judge(
        &subjects
            .filter(is_for_applies)
            .map(pattern_in)
            .collect::<Vec<_>>(),
        binding,
    )
}

fn gcp(pools: &[Value], project: &Gcp, binding: &Binding) -> Trust {
    let path = project
        .workload_identity_provider
        .as_deref()
        .unwrap_or_default();
    let [.., pool, _, provider] = path.split('/').collect::<Vec<_>>()[..] else {
        return Trust::NotDeclared;
    };
    let pool = pools.iter().find(|it| it["name"] == pool);
    let Some(provider) = pool.and_then(|it| it["oidc_providers"].get(provider)) else {
        return Trust::NotDeclared;
    };
    let condition = provider["attribute_condition"].as_str().unwrap_or_default();
    if binding
        .clauses()
        .iter()
        .all(|clause| condition.contains(clause))
    {
        Trust::Bound
    } else if provider.to_string().contains(CLAIM) {
        Trust::Unread
    } else {
        Trust::Unbound
    }
}

/// `patterns` are all the values of the claim that an identity admits.
fn judge(patterns: &[&str], binding: &Binding) -> Trust {
    let admits = |claim: &str| {
        patterns.iter().any(|it| {
            globset::Glob::new(it).is_ok_and(|glob| glob.compile_matcher().is_match(claim))
        })
    };
    let unreviewed = format!("{}{APPLY_WORKFLOW}@refs/heads/any-branch", binding.folder);
    if patterns.is_empty() {
        Trust::NotDeclared
    } else if !admits(&binding.claim(APPLY_WORKFLOW)) {
        Trust::LockedOut
    } else if admits(&unreviewed) || patterns.iter().any(|it| !it.starts_with(&binding.folder)) {
        Trust::Unbound
    } else {
        Trust::Bound
    }
}
