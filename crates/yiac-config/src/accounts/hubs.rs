//! An AWS account's `via` names its hub: the account whose roles assume its own in CI.

use super::{Account, Accounts, Cloud};
use crate::{Diagnostic, Node, Partition};

impl Accounts {
    pub(super) fn link_hubs(&mut self, merged: &Node, errors: &mut Vec<Diagnostic>) {
        let via = |account: &Account| {
            merged
                .get(account.cloud().keys().0)?
                .get(&account.name)?
                .get("via")
        };
        for at in 0..self.0.len() {
            let Some(name) = via(&self.0[at]).filter(|name| name.text().is_some()) else {
                continue;
            };
            match self.hub_of(&self.0[at], name).cloned() {
                Ok(hub) => {
                    // A job that goes through the hub can act in the hub too.
                    self.0[at].production |= hub.production;
                    self.0[at].hub = Some(Box::new(hub));
                }
                Err(error) => errors.push(error),
            }
        }
    }

    fn hub_of(&self, account: &Account, via: &Node) -> Result<&Account, Diagnostic> {
        let hub = self.named(Cloud::Aws, via)?;
        let refuse = |message: String, help: &str| Err(Diagnostic::new(&via.span, message, help));
        if hub.aws().is_some_and(|aws| aws.via.is_some()) {
            let help = "name an account that trusts GitHub directly; a chain has one hub";
            return refuse(
                format!("the hub `{}` has a `via` of its own", hub.name),
                help,
            );
        }
        let partition = |account: &Account| account.aws().map(|aws| Partition::of(&aws.region));
        if partition(hub) != partition(account) {
            let help = "name a hub in the same partition; no role can assume one in another";
            return refuse(
                format!(
                    "`{}` and `{}` are in different AWS partitions",
                    account.name, hub.name
                ),
                help,
            );
        }
        if account.identities().iter().all(|(_, role)| role.is_none()) {
            return refuse(
                format!("`{}` has a `via`, but no role", account.name),
                "add `plan_role` and `apply_role`",
            );
        }
        for ((key, own), (_, hubs)) in account.identities().into_iter().zip(hub.identities()) {
            if own.is_some() && hubs.is_none() {
                let help = "add it: plan role assumes plan role, and apply role assumes apply role";
                return refuse(format!("the hub `{}` has no `{key}`", hub.name), help);
            }
        }
        Ok(hub)
    }
}
