//! Chooses the account, and so the provider's configuration, that each entry goes to.

use std::collections::BTreeMap;

use serde_json::json;
use yiac_config::{Account, Accounts, Cloud, Diagnostic};

use super::{Providers, is_provider, unpinned};
use crate::address::implied;
use crate::address::{Class, Key, identifier};
use crate::entry::Entry;
use crate::entry::block::Block;
use crate::entry::lower::Scope;

/// The provider that is part of the engine.
pub const BUILT_IN: &str = "terraform";

/// The alias of the provider configuration that serves an account. The default account has none.
pub fn alias(account: &Account) -> Option<String> {
    (!account.is_default).then(|| identifier(&account.name))
}

impl Providers {
    /// Marks the providers that an entry needs as used, and points its block at those of its account.
    pub fn bind(
        &mut self,
        scope: &Scope,
        accounts: &Accounts,
        key: &Key,
        entry: &Entry,
        block: &mut Block,
    ) -> Vec<Diagnostic> {
        let needed: Vec<_> = match key.class {
            Class::Module => {
                let Some(module) = scope.catalog.get(&key.kind).map(|it| &it.module) else {
                    return Vec::new();
                };
                let providers = module.providers.iter();
                providers
                    .map(|(name, source)| {
                        (
                            name.as_str(),
                            source.as_deref(),
                            module.manages.contains(name),
                        )
                    })
                    .collect()
            }
            class => vec![(block.provider.as_str(), None, class == Class::Resource)],
        };
        let (mut errors, mut routes) = (Vec::new(), BTreeMap::new());
        // An entry may span clouds, and its `account` is for whichever has one of that name.
        let mut unknown = block.extras.account.as_ref().map(|name| {
            Diagnostic::new(
                &name.span,
                format!("`{key}` uses no provider that has accounts"),
                "remove `account`",
            )
        });
        for (local, source, manages) in needed.into_iter().filter(|(name, ..)| *name != BUILT_IN) {
            let Some((name, provider)) = self
                .0
                .iter_mut()
                .find(|(name, provider)| is_provider(name, &provider.pin, local, source))
            else {
                errors.push(unpinned(
                    &entry.kind_span,
                    local,
                    source,
                    &mut self.0.keys(),
                ));
                continue;
            };
            errors.append(&mut provider.errors);
            let cloud = Cloud::of(provider.kind());
            let named = cloud
                .zip(block.extras.account.as_ref())
                .map(|(cloud, name)| accounts.named(cloud, name));
            unknown = unknown.and_then(|error| named.clone().map_or(Some(error), Result::err));
            let account = named
                .and_then(Result::ok)
                .or_else(|| accounts.default_for(cloud?));
            match (account, cloud.map(Cloud::keys)) {
                (Some(account), _) if account.is_data_only && manages => {
                    let message = format!(
                        "`{key}` makes resources in `{}`, which is `data_only`",
                        account.name
                    );
                    errors.push(Diagnostic::new(
                        &block.span,
                        message,
                        "read it with `data.TYPE`, or give another `account`",
                    ));
                }
                (None, Some((list, default)))
                    if unknown.is_none()
                        && accounts.0.iter().any(|it| Some(it.cloud()) == cloud) =>
                {
                    let message = format!("nothing says which of `{list}` this goes to");
                    errors.push(Diagnostic::new(
                        &entry.kind_span,
                        message,
                        format!("set `{default}`, or the entry's `account`"),
                    ));
                }
                _ => {}
            }
            let alias = account.and_then(alias);
            routes.insert(
                local,
                alias
                    .as_ref()
                    .map_or(name.clone(), |alias| format!("{name}.{alias}")),
            );
            provider.aliases.insert(alias);
        }
        match routes.values().find(|route| {
            route.contains('.') || (key.class != Class::Module && *route != implied(&key.kind))
        }) {
            Some(_) if key.class == Class::Module => {
                drop(block.meta.insert("providers", json!(routes)))
            }
            route => block
                .meta
                .extend(route.map(|route| ("provider", json!(route)))),
        }
        errors.extend(unknown);
        errors
    }
}
