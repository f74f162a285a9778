//! A module's provider must be pinned at a version that the module accepts.

use yiac_config::Diagnostic;
use yiac_types::VersionConstraint;

use crate::address::Class;
use crate::catalog::module::Constraint;
use crate::provider::is_provider;
use crate::{Catalog, Stack};

pub(super) fn check(stack: &Stack, catalog: &Catalog) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for (key, entry) in stack
        .written
        .iter()
        .filter(|(key, _)| key.class == Class::Module)
    {
        let constraints = catalog
            .get(&key.kind)
            .into_iter()
            .flat_map(|it| &it.module.constraints);
        for Constraint {
            provider: local,
            source,
            versions,
        } in constraints
        {
            let pinned = stack
                .providers
                .0
                .iter()
                .find(|(name, it)| is_provider(name, &it.pin, local, source.as_deref()));
            let Some((name, pin)) = pinned.map(|(name, it)| (name, &it.pin)) else {
                continue;
            };
            // What cannot be read here is left to the engine.
            let Some(accepted) = VersionConstraint::parse(versions) else {
                continue;
            };
            if accepted.admits(&pin.version) != Some(false) {
                continue;
            }
            let version = accepted.lowest().unwrap_or("X.Y.Z".to_owned());
            let message = format!(
                "the module `{}` needs {} `{versions}`, but the pin is {}",
                key.kind, pin.source, pin.version
            );
            let help = format!(
                "add `override_versions: {{{name}: {{version: {version}, reason: {} needs it}}}}` to the settings",
                key.kind
            );
            errors.push(Diagnostic::new(&entry.kind_span, message, help));
        }
    }
    errors
}
