//! Where in a cloud an entry goes, as far as the YAML says.

use yiac_config::{Account, Accounts, Cloud, Data};

use crate::Stack;
use crate::address::implied;
use crate::entry::block::Block;

#[derive(Default)]
pub struct Location {
    /// The ID of its account, subscription, project or organisation.
    pub account: Option<String>,
    pub region: Option<String>,
}

impl Block {
    /// The account of this cloud that the entry goes to.
    pub(crate) fn account<'a>(&self, accounts: &'a Accounts, cloud: Cloud) -> Option<&'a Account> {
        let name = self.extras.account.as_ref();
        let named = name.and_then(|name| accounts.named(cloud, name).ok());
        named.or_else(|| accounts.default_for(cloud))
    }
}

impl Stack {
    /// `kind` is the type of one of the entry's resources.
    pub(crate) fn location(&self, block: &Block, kind: &str) -> Location {
        let (Some(resolved), Some(cloud)) = (&self.resolved, Cloud::of(implied(kind))) else {
            return Location::default();
        };
        let account = block.account(&resolved.accounts, cloud);
        let provider = self
            .providers
            .0
            .get(implied(kind))
            .map(|it| it.arguments(account))
            .unwrap_or_default();
        let own = block.arguments();
        // An entry's own argument wins over its provider's. One that is not plain text stands for itself.
        let argument = |name: &str| match own.get(name).or(provider.get(name))? {
            Data::Text(text) => Some(text.clone()),
            other => Some(other.to_hcl()),
        };
        let chosen = match cloud {
            Cloud::Aws => None,
            Cloud::Azure => argument("subscription_id"),
            Cloud::Gcp => argument("project"),
            Cloud::Github => argument("owner"),
        };
        Location {
            account: chosen.or(account.map(|it| it.id.clone())),
            region: argument("region"),
        }
    }
}
