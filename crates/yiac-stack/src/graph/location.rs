//! Where in a cloud an entry goes, as far as the YAML says.

use yiac_config::{Cloud, Data};

use crate::Stack;
use crate::address::implied;
use crate::entry::block::Block;

#[derive(Default)]
pub struct Location {
    /// The ID of its account, subscription, project or organisation.
    pub account: Option<String>,
    pub region: Option<String>,
}

impl Stack {
    /// `kind` is the type of one of the entry's resources.
    pub(crate) fn location(&self, block: &Block, kind: &str) -> Location {
        let (Some(resolved), Some(cloud)) = (&self.resolved, Cloud::of(implied(kind))) else {
            return Location::default();
        };
        let named = block
            .extras
            .account
            .as_ref()
            .and_then(|name| resolved.accounts.named(cloud, name).ok());
        let account = named.or_else(|| resolved.accounts.default_for(cloud));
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
