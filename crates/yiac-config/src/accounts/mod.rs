//! The places that stacks deploy to: AWS accounts, Azure subscriptions, GCP projects and GitHub organisations.

mod account;
mod cloud;
mod declared;
mod hubs;

use std::collections::BTreeSet;

pub use account::{Access, Account, Aws, Azure, Gcp, Github};
pub use cloud::Cloud;
pub use declared::Declarations;
use declared::malformed;
pub(crate) use declared::{key_by_name, marked};

use crate::{Diagnostic, Node, suggest};

/// A stack's accounts.
#[derive(Debug, Default)]
pub struct Accounts(pub Vec<Account>);

impl Accounts {
    /// `marked` holds the IDs that any layer marked as production.
    pub(crate) fn new(
        declared: Declarations,
        merged: &Node,
        marked: &BTreeSet<String>,
        errors: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut all = declared.into_accounts();
        for account in &mut all {
            account.production |= marked.iter().any(|id| id.eq_ignore_ascii_case(&account.id));
        }
        let mut accounts = Self(all);
        accounts.link_hubs(merged, errors);
        for cloud in Cloud::ALL {
            errors.extend(
                merged
                    .get(cloud.keys().1)
                    .and_then(|name| accounts.named(cloud, name).err()),
            );
            let declared = merged.get(cloud.keys().0).into_iter().flat_map(Node::pairs);
            errors.extend(
                declared
                    .flat_map(|(_, account)| account.pairs())
                    .filter_map(|it| malformed(cloud, it)),
            );
        }
        accounts
    }

    pub fn of(&self, cloud: Cloud) -> impl Iterator<Item = &Account> {
        self.0
            .iter()
            .filter(move |account| account.cloud() == cloud)
    }

    pub fn default_for(&self, cloud: Cloud) -> Option<&Account> {
        self.of(cloud).find(|account| account.is_default)
    }

    pub fn named(&self, cloud: Cloud, name: &Node) -> Result<&Account, Diagnostic> {
        self.of(cloud)
            .find(|account| account.name == name.key())
            .ok_or_else(|| {
                let help = suggest(
                    name.key(),
                    self.of(cloud).map(|account| account.name.as_str()),
                );
                Diagnostic::new(
                    &name.span,
                    format!("`{}` has no `{}`", cloud.keys().0, name.key()),
                    help,
                )
            })
    }
}
