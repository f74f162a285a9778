//! Chooses each provider's version and arguments.

mod bind;
mod configured;
pub(crate) mod lock;
pub(crate) mod schema;

use std::collections::{BTreeMap, BTreeSet};

pub use bind::{BUILT_IN, alias};
pub use configured::Configured;
use yiac_config::{
    Account, Accounts, Diagnostic, PackedMap, Pin, Pins, Resolved, Shape, Span, conform, suggest,
};

use crate::entry::block::into_map;
use crate::entry::lower::{Lower, Scope};

/// Every stack has one for each pin. They are boxed, since a map's nodes are mostly empty room.
#[derive(Default)]
pub struct Providers(pub BTreeMap<String, Box<Configured>>);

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

/// The platform's pins, without the defaults that the stack replaces by name or by source.
fn platform_pins(pins: &Pins, resolved: &Resolved) -> BTreeMap<String, Pin> {
    let is_replaced = |name: &String, default: &Pin| {
        resolved.providers.iter().any(|(own_name, own)| {
            own.pin.as_ref().is_some_and(|own| {
                own_name == name || short_source(&own.source) == short_source(&default.source)
            })
        })
    };
    let defaults = pins.default_providers.iter();
    defaults
        .filter(|(name, default)| !is_replaced(name, default))
        .chain(&pins.providers)
        .map(|(name, pin)| (name.clone(), pin.clone()))
        .collect()
}

impl Providers {
    pub fn configure(
        scope: &Scope,
        stack: usize,
        resolved: &Resolved,
        pins: &Pins,
        errors: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut pins = platform_pins(pins, resolved);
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
                .map(|it| {
                    into_map(conform(
                        &it.arguments.unpack(),
                        &Shape::Any,
                        &name,
                        &mut lower,
                    ))
                })
                .unwrap_or_default();
            let span = given.map(|given| given.span.clone());
            let mut provider = Configured {
                pin,
                written: PackedMap::new(&written),
                span,
                uses: lower.uses.shared(),
                errors: lower.errors,
                aliases: BTreeSet::new(),
            };
            provider
                .errors
                .extend(provider.contradiction(&resolved.accounts));
            (name, Box::new(provider))
        };
        Self(pins.into_iter().map(configure).collect())
    }

    pub fn used(&self) -> impl Iterator<Item = &Configured> {
        self.0
            .values()
            .map(Box::as_ref)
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
