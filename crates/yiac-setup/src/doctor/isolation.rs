//! What production shares with other environments, whose applies may need no approval.

use std::collections::{BTreeMap, BTreeSet};

use yiac_config::{Access, Resolved};
use yiac_repo::Consumer;
use yiac_stack::Stack;

use super::storage::storage;
use super::{Check, stacks};

/// Something that a stack uses.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Used {
    /// The account within which the name is unique, if it is not unique everywhere.
    scope: Option<String>,
    name: String,
}

#[derive(Default)]
struct Environment {
    is_production: bool,
    uses: BTreeSet<Used>,
}

pub(super) fn check(consumer: &Consumer) -> Vec<Check> {
    let mut checks = Vec::new();
    let mut add = |check: &str, what: &str, used_by: fn(&Stack, &Resolved) -> Vec<Used>| {
        for (environment, shared) in sharing(consumer, used_by) {
            let name = format!("{check} {environment}");
            checks.push(match shared.is_empty() {
                true => Check::ok(&name, &format!("no other environment uses its {what}")),
                false => {
                    let fix = format!("Give production {what} of its own.");
                    Check::warning(&name, &format!("it shares {}", shared.join("; ")), &fix)
                }
            });
        }
    };
    add("isolation", "identities", identities);
    add("state isolation", "state storage", state_storage);
    checks
}

fn identities(stack: &Stack, resolved: &Resolved) -> Vec<Used> {
    let mut all = Vec::new();
    for account in stack
        .accounts()
        .chain(&resolved.backend.account)
        .flat_map(|it| [it, it.entrance()])
    {
        // A client ID or an App is the same identity in every subscription or organisation.
        let scope =
            matches!(account.access, Access::Aws(_) | Access::Gcp(_)).then(|| account.id.clone());
        let names = account
            .identities()
            .into_iter()
            .filter_map(|(_, identity)| identity);
        all.extend(names.map(|name| Used {
            scope: scope.clone(),
            name: name.to_owned(),
        }));
    }
    all
}

/// Nothing for local state, nor for a backend whose bucket only its own code knows.
fn state_storage(_: &Stack, resolved: &Resolved) -> Vec<Used> {
    let name = storage(&resolved.backend);
    Vec::from_iter(name.contains("://").then_some(Used { scope: None, name }))
}

/// Each production environment that uses anything, with what it shares and with whom.
fn sharing(
    consumer: &Consumer,
    used_by: fn(&Stack, &Resolved) -> Vec<Used>,
) -> Vec<(&str, Vec<String>)> {
    let mut all: BTreeMap<&str, Environment> = BTreeMap::new();
    for (_, stack, resolved) in stacks(consumer) {
        let environment = all.entry(stack.environment()).or_default();
        environment.is_production |= resolved.production;
        environment.uses.extend(used_by(stack, resolved));
    }
    let shared_with_others = |name: &str, own: &Environment| {
        let others = all.iter().filter(|(other, _)| **other != name);
        let shared = others.filter_map(|(other, theirs)| {
            let both: Vec<_> = own
                .uses
                .intersection(&theirs.uses)
                .map(|it| it.name.as_str())
                .collect();
            (!both.is_empty()).then(|| format!("{} with {other}", both.join(" and ")))
        });
        shared.collect()
    };
    let production = all
        .iter()
        .filter(|(_, it)| it.is_production && !it.uses.is_empty());
    production
        .map(|(name, own)| (*name, shared_with_others(name, own)))
        .collect()
}
