//! Tells when a type lacks its `resource.` prefix, so that this is one error and not one for each field and reference.

use yiac_config::{Diagnostic, Node, Shape};

use super::block::OWN_KEYS;
use super::lower::Scope;
use crate::address::{Class, Key};
use crate::catalog::Loaded;

/// A field that the module lacks, and that the provider's resource of the same type has.
pub(super) fn providers_argument<'a>(
    loaded: &Loaded,
    kind: &str,
    body: &'a Node,
) -> Option<&'a str> {
    let Shape::Object(fields) = &loaded.shape else {
        return None;
    };
    let names = body.pairs().iter().map(|(name, _)| name.key());
    let mut unknown = names.filter(|name| !fields.contains_key(*name) && !OWN_KEYS.contains(name));
    unknown.find(|name| {
        let arguments = loaded.module.arguments.names.get(&format!("{kind}.this"));
        arguments.is_some_and(|all| all.contains(*name))
    })
}

pub(super) fn missing_prefix(
    heading: &yiac_config::Span,
    kind: &str,
    argument: &str,
) -> Diagnostic {
    Diagnostic::new(
        heading,
        format!("`{kind}` is a module, but an entry has the arguments of the provider's resource"),
        format!(
            "for `{argument}`, write `resource.{kind}:`; or give the module's inputs, which `yiac modules show {kind}` lists"
        ),
    )
}

impl Scope<'_> {
    /// Whether the stack has this entry without its prefix, which is reported at the entry's type.
    pub fn lacks_prefix(&self, stack: usize, key: &Key) -> bool {
        let bare = Key {
            class: Class::Module,
            ..key.clone()
        };
        let Some(entry) = self.entries[stack].all.get(&bare) else {
            return false;
        };
        match self.catalog.get(&key.kind) {
            Some(loaded) => providers_argument(loaded, &key.kind, &entry.body()).is_some(),
            None => true,
        }
    }
}
