//! Chooses each provider's version and arguments, and the account that each entry goes to.

pub(crate) mod lock;
pub(crate) mod schema;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;
use yiac_config::{
    Account, Accounts, Cloud, Data, Diagnostic, Pin, Pins, Resolved, Shape, Span, conform, suggest,
};

use crate::entry::address::{Class, Key, identifier};
use crate::entry::block::{Block, into_map};
use crate::entry::lower::{Lower, Scope, Uses};

/// The provider that is part of the engine.
const BUILT_IN: &str = "terraform";

/// A provider that a stack could use. Its errors count only if the stack does.
pub struct Configured {
    pub pin: Pin,
    written: BTreeMap<String, Data>,
    pub span: Option<Span>,
    pub uses: Uses,
    errors: Vec<Diagnostic>,
    /// The aliases that entries use. `None` is the default configuration.
    pub aliases: BTreeSet<Option<String>>,
}

#[derive(Default)]
pub struct Providers(pub BTreeMap<String, Configured>);

/// The provider that a resource type belongs to.
pub fn implied(kind: &str) -> &str {
    kind.split('_').next().unwrap_or(kind)
}

/// `namespace/name`, since each engine has its own default registry.
pub fn short_source(source: &str) -> &str {
    source
        .split_once('/')
        .map(|(_, rest)| rest)
        .filter(|rest| rest.contains('/'))
        .unwrap_or(source)
}

/// Whether the pin called `name` is the provider that a module calls `local`.
pub fn is_provider(name: &str, pin: &Pin, local: &str, source: Option<&str>) -> bool {
    source.map_or(name == local, |source| {
        short_source(source) == short_source(&pin.source)
    })
}

fn alias(account: &Account) -> Option<String> {
    (!account.is_default).then(|| identifier(&account.name))
}

fn unpinned(
    span: &Span,
    name: &str,
    source: Option<&str>,
    pins: &mut dyn Iterator<Item = &String>,
) -> Diagnostic {
    let source = source.map_or_else(|| format!("hashicorp/{name}"), str::to_owned);
    let pin = format!(
        "add `providers: {{{name}: {{source: {source}, version: X.Y.Z}}}}` to the settings"
    );
    let near = Some(suggest(name, pins.map(String::as_str))).filter(|near| near.ends_with('?'));
    let help = near.map_or(pin.clone(), |near| format!("{near} If not, {pin}"));
    Diagnostic::new(
        span,
        format!("the provider `{name}` has no pinned version"),
        help,
    )
}

impl Configured {
    pub fn kind(&self) -> &str {
        self.pin.source.rsplit('/').next().unwrap_or_default()
    }

    /// The account behind an alias. State may name one that is now the default.
    pub fn account<'a>(&self, accounts: &'a Accounts, alias: Option<&str>) -> Option<&'a Account> {
        let is_it = |account: &&Account| {
            alias.map_or(account.is_default, |alias| {
                alias == identifier(&account.name)
            })
        };
        accounts.of(Cloud::of(self.kind())?).find(is_it)
    }

    pub fn arguments(&self, account: Option<&Account>) -> BTreeMap<String, Data> {
        let mut arguments = self.written.clone();
        let Some(account) = account else {
            return arguments;
        };
        for (name, value) in account.arguments(self.kind()) {
            if !account.is_default || !arguments.contains_key(name) {
                arguments.insert(name.into(), Data::Text(value.into()));
            }
        }
        if self.kind() == "aws"
            && arguments.get("skip_requesting_account_id") != Some(&Data::Bool(true))
        {
            arguments.insert(
                "allowed_account_ids".into(),
                Data::List(vec![Data::Text(account.id.clone())]),
            );
        }
        arguments
    }

    /// An argument that would send the provider somewhere else than the account says.
    fn contradiction(&self, accounts: &Accounts) -> Option<Diagnostic> {
        let account = self.account(accounts, None)?;
        let differs = |(name, value): &(&str, &str)| {
            *name != "region"
                && self
                    .written
                    .get(*name)
                    .is_some_and(|it| *it != Data::Text(value.to_string()))
        };
        let (name, _) = account.arguments(self.kind()).into_iter().find(differs)?;
        let (list, default) = account.cloud().keys();
        let message = format!(
            "this provider's `{name}` differs from that of `{}` in `{list}`",
            account.name
        );
        Some(Diagnostic::new(
            self.span.as_ref()?,
            message,
            format!("remove `{name}`, and choose with `{default}`"),
        ))
    }
}

impl Providers {
    pub fn configure(
        scope: &Scope,
        stack: usize,
        resolved: &Resolved,
        pins: &Pins,
        errors: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut pins = pins.providers.clone();
        for (name, written) in &resolved.providers {
            match (&written.pin, pins.get(name)) {
                (Some(own), Some(platform)) if own != platform => {
                    let message = format!("the platform pins `{name}` at {}", platform.version);
                    let help = format!(
                        "remove `source` and `version`; to differ, use `override_versions.{name}` with a reason"
                    );
                    errors.push(Diagnostic::new(&written.span, message, help));
                }
                (Some(own), _) => drop(pins.insert(name.clone(), own.clone())),
                (None, None) => errors.push(unpinned(&written.span, name, None, &mut pins.keys())),
                (None, Some(_)) => {}
            }
        }
        for (name, other) in &resolved.settings.override_versions {
            match pins.get_mut(name) {
                Some(pin) => pin.version = other.version.clone(),
                None => errors.push(unpinned(
                    &resolved.span(&["override_versions", name]),
                    name,
                    None,
                    &mut pins.keys(),
                )),
            }
        }
        let configure = |(name, pin): (String, Pin)| {
            let given = resolved.providers.get(&name);
            let mut lower = Lower::new(scope, stack);
            let written = given
                .map(|it| into_map(conform(&it.arguments, &Shape::Any, &name, &mut lower)))
                .unwrap_or_default();
            let span = given.map(|given| given.span.clone());
            let mut provider = Configured {
                pin,
                written,
                span,
                uses: lower.uses,
                errors: lower.errors,
                aliases: BTreeSet::new(),
            };
            provider
                .errors
                .extend(provider.contradiction(&resolved.accounts));
            (name, provider)
        };
        Self(pins.into_iter().map(configure).collect())
    }

    /// Marks the providers that an entry needs as used, and points its block at those of its account.
    pub fn bind(
        &mut self,
        scope: &Scope,
        accounts: &Accounts,
        key: &Key,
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
        let mut unknown = block.account.as_ref().map(|name| {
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
                    &block.kind_span,
                    local,
                    source,
                    &mut self.0.keys(),
                ));
                continue;
            };
            errors.append(&mut provider.errors);
            let cloud = Cloud::of(provider.kind());
            let named = cloud
                .zip(block.account.as_ref())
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
                        &block.kind_span,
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

    pub fn used(&self) -> impl Iterator<Item = &Configured> {
        self.0
            .values()
            .filter(|provider| !provider.aliases.is_empty())
    }

    /// The accounts that entries go to.
    pub fn accounts<'a>(&'a self, accounts: &'a Accounts) -> impl Iterator<Item = &'a Account> {
        self.used().flat_map(|it| {
            it.aliases
                .iter()
                .filter_map(|alias| it.account(accounts, alias.as_deref()))
        })
    }
}
