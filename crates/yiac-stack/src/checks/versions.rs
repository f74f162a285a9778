//! A module's provider must be pinned at a version that the module accepts.

use semver::Version;
use yiac_config::{Diagnostic, exact_version};

use crate::address::Class;
use crate::catalog::module::Constraint;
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
            let Some((pinned, bounds)) = release(&pin.version).zip(Bound::parse_all(versions))
            else {
                continue;
            };
            if bounds.iter().all(|bound| bound.admits(&pinned)) {
                continue;
            }
            let named = bounds.iter().map(|bound| &bound.version);
            let lowest = named
                .filter(|it| bounds.iter().all(|bound| bound.admits(it)))
                .min();
            let version = lowest.map_or("X.Y.Z".to_owned(), Version::to_string);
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

/// One part of a version constraint, such as `>= 6.5`. The engines' `~>` and `!=` are not in `semver`'s own grammar.
struct Bound<'a> {
    operator: &'a str,
    /// With a zero for each number that is left out.
    version: Version,
    /// Whether all three numbers are written.
    has_patch: bool,
}

/// `None` for a pre-release, which is left to the engine.
fn release(version: &str) -> Option<Version> {
    exact_version(version).filter(|it| it.pre.is_empty())
}

impl<'a> Bound<'a> {
    fn parse_all(constraint: &'a str) -> Option<Vec<Self>> {
        let parse = |part: &'a str| {
            let (operator, version) = part.split_at(part.find(|c: char| c.is_ascii_digit())?);
            let left_out = 2_usize.checked_sub(version.matches('.').count())?;
            Some(Self {
                operator: operator.trim(),
                version: release(&(version.trim().to_owned() + &".0".repeat(left_out)))?,
                has_patch: left_out == 0,
            })
        };
        constraint.split(',').map(parse).collect()
    }

    fn admits(&self, version: &Version) -> bool {
        let own = &self.version;
        match self.operator {
            "" | "=" => version == own,
            "!=" => version != own,
            ">" => version > own,
            ">=" => version >= own,
            "<" => version < own,
            "<=" => version <= own,
            // Only the last number that is written may grow.
            "~>" => {
                version >= own
                    && version.major == own.major
                    && (version.minor == own.minor || !self.has_patch)
            }
            _ => true,
        }
    }
}
