//! Warns of the module inputs that a later release will drop.

use yiac_config::{Diagnostic, Shape};

use crate::StackGraph;
use crate::address::Class;

impl StackGraph {
    pub fn deprecated_inputs(&self, at: usize) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        let entries = self.stacks[at].written.iter();
        for (key, entry) in entries.filter(|(key, _)| key.class == Class::Module) {
            let loaded = self.catalog.get(&key.kind);
            let Some(loaded) = loaded.filter(|it| !it.manifest.deprecated.is_empty()) else {
                continue;
            };
            let Shape::Object(fields) = &loaded.shape else {
                continue;
            };
            for (field, _) in entry.body().pairs() {
                let name = field.key();
                let filled = fields.get(name).and_then(|it| it.fills.as_deref());
                let deprecation = [Some(name), filled]
                    .into_iter()
                    .find_map(|it| loaded.manifest.deprecated.get(it?))
                    .filter(|it| it.r#use != name);
                found.extend(deprecation.map(|it| {
                    let message = format!("`{name}` of `{}` is deprecated", key.kind);
                    Diagnostic::new(&field.span, message, it.advice())
                }));
            }
        }
        found
    }
}
