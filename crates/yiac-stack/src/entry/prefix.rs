//! Tells when a type lacks its `resource.` prefix, so that this is one error and not one for each field and reference.

use yiac_config::{Diagnostic, Node, Shape, Span, nearest};

use super::block::OWN_KEYS;
use super::lower::Scope;
use crate::address::{Class, Key};
use crate::catalog::Loaded;

/// The fields that the module lacks, each with whether it is like one that the module has.
fn unknown_fields<'a>(loaded: &'a Loaded, body: &'a Node) -> impl Iterator<Item = (&'a str, bool)> {
    let names = body.pairs().iter().map(|(name, _)| name.key());
    names.filter_map(|name| match &loaded.shape {
        Shape::Object(fields) if !fields.contains_key(name) && !OWN_KEYS.contains(&name) => Some((
            name,
            nearest(name, fields.keys().map(String::as_str)).is_some(),
        )),
        _ => None,
    })
}

/// A field that shows the entry to be written for the provider's resource, which the module of the same name wraps:
/// one that the module gives to that resource, or the first of several that are no misspelling of an input.
pub(super) fn providers_argument<'a>(
    loaded: &'a Loaded,
    kind: &str,
    body: &'a Node,
) -> Option<&'a str> {
    let unknown: Vec<_> = unknown_fields(loaded, body).collect();
    unknown.first()?;
    let arguments = loaded.module.arguments.names.get(&format!("{kind}.this"))?;
    let foreign: Vec<_> = unknown.iter().filter(|(_, is_near)| !is_near).collect();
    let given = unknown.iter().find(|(name, _)| arguments.contains(*name));
    given
        .or(foreign.first().copied().filter(|_| foreign.len() > 1))
        .map(|(name, _)| *name)
}

pub(super) fn missing_prefix(heading: &Span, kind: &str, argument: &str) -> Diagnostic {
    Diagnostic::new(
        heading,
        format!("`{kind}` is a module, but an entry has the arguments of the provider's resource"),
        format!(
            "for `{argument}`, write `resource.{kind}:`; or give the module's inputs, which `yiac modules show {kind}` lists"
        ),
    )
}

impl Scope<'_> {
    /// Whether the stack has this entry under a type that may lack its prefix, which the entry's own errors say.
    pub fn lacks_prefix(&self, stack: usize, key: &Key) -> bool {
        let bare = Key {
            class: Class::Module,
            ..key.clone()
        };
        let Some(entry) = self.entries[stack].all.get(&bare) else {
            return false;
        };
        match self.catalog.get(&key.kind) {
            Some(loaded) => unknown_fields(loaded, &entry.body()).next().is_some(),
            None => true,
        }
    }
}
