//! The identities that the settings declare.

use yiac_config::{Access, Account, Gcp};
use yiac_repo::Consumer;

use super::{Check, stacks};

pub(super) fn check(consumer: &Consumer) -> Vec<Check> {
    let mut checks = Vec::new();
    for check in stacks(consumer)
        .flat_map(|(.., resolved)| &resolved.accounts.0)
        .map(declared)
    {
        if !checks.contains(&check) {
            checks.push(check);
        }
    }
    checks
}

fn declared(account: &Account) -> Check {
    let name = format!("identities {}.{}", account.cloud().keys().0, account.name);
    let [plan, apply] = account.identities();
    let needed = [Some(plan), (!account.is_data_only).then_some(apply)]
        .into_iter()
        .flatten();
    let mut missing: Vec<_> = needed
        .filter(|(_, identity)| identity.is_none())
        .map(|(key, _)| key)
        .collect();
    if matches!(
        account.access,
        Access::Gcp(Gcp {
            workload_identity_provider: None,
            ..
        })
    ) {
        missing.push("workload_identity_provider");
    }
    if !missing.is_empty() {
        let message = format!("it lacks `{}`", missing.join("` and `"));
        Check::failure(
            &name,
            &message,
            "Add what the pipeline signs in with; see the platform's docs/bootstrap.md.",
        )
    } else if plan.1 == apply.1 && !account.is_data_only {
        let message = format!("`{}` and `{}` are the same", plan.0, apply.0);
        Check::failure(
            &name,
            &message,
            "Give plans a read-only identity of their own, since pull requests use it.",
        )
    } else {
        Check::ok(
            &name,
            &format!(
                "{} plans, and {} applies",
                plan.1.unwrap_or_default(),
                apply.1.unwrap_or("nothing")
            ),
        )
    }
}
