//! A module's provider must be pinned at a version that the module accepts.

use yiac_config::Diagnostic;

use crate::catalog::module::Constraint;
use crate::entry::address::Class;
use crate::provider::is_provider;
use crate::{Catalog, Stack};

pub(super) fn check(stack: &Stack, catalog: &Catalog) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for (key, block) in stack
        .blocks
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
            let Some((pinned, bounds)) = numbers(&pin.version).zip(Bound::parse_all(versions))
            else {
                continue;
            };
            if bounds.iter().all(|bound| bound.admits(&pinned)) {
                continue;
            }
            let named = bounds.iter().map(|bound| padded(&bound.version));
            let lowest = named
                .filter(|it| bounds.iter().all(|bound| bound.admits(it)))
                .min();
            let version = lowest.map_or("X.Y.Z".to_owned(), |[major, minor, patch]| {
                format!("{major}.{minor}.{patch}")
            });
            let message = format!(
                "the module `{}` needs {} `{versions}`, but the pin is {}",
                key.kind, pin.source, pin.version
            );
            let help = format!(
                "add `override_versions: {{{name}: {{version: {version}, reason: {} needs it}}}}` to the settings",
                key.kind
            );
            errors.push(Diagnostic::new(&block.kind_span, message, help));
        }
    }
    errors
}

/// One part of a version constraint, such as `>= 6.5`.
struct Bound<'a> {
    operator: &'a str,
    version: Vec<u64>,
}

/// `None` for a pre-release, which is left to the engine.
fn numbers(version: &str) -> Option<Vec<u64>> {
    version.split('.').map(|part| part.parse().ok()).collect()
}

fn padded(version: &[u64]) -> [u64; 3] {
    [0, 1, 2].map(|at| version.get(at).copied().unwrap_or_default())
}

impl<'a> Bound<'a> {
    fn parse_all(constraint: &'a str) -> Option<Vec<Self>> {
        let parse = |part: &'a str| {
            let (operator, version) = part.split_at(part.find(|c: char| c.is_ascii_digit())?);
            Some(Self {
                operator: operator.trim(),
                version: numbers(version.trim())?,
            })
        };
        constraint.split(',').map(parse).collect()
    }

    fn admits(&self, version: &[u64]) -> bool {
        let (version, own) = (padded(version), padded(&self.version));
        match self.operator {
            "" | "=" => version == own,
            "!=" => version != own,
            ">" => version > own,
            ">=" => version >= own,
            "<" => version < own,
            "<=" => version <= own,
            // Only the last number that is written may grow.
            "~>" => {
                version >= own && version.starts_with(&own[..(self.version.len() - 1).clamp(1, 2)])
            }
            _ => true,
        }
    }
}
