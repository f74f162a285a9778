//! Checks `resource.*` and `data.*` entries against their providers' schemas.

use std::collections::BTreeSet;

use yiac_config::{Conform, Data, Diagnostic, Node, Pin, Shape, Span, Tag, conform, suggest};

use super::StackGraph;
use crate::address::{Class, Key};
use crate::entry::misleading::literal_secrets;
use crate::provider::schema::{Schemas, Type};

/// Gathers errors and passes over tags, which were checked when the entry was read.
struct SkipTags(Vec<Diagnostic>);

impl Conform for SkipTags {
    fn error(&mut self, error: Diagnostic) {
        self.0.push(error);
    }

    fn takes_tags(&self) -> bool {
        true
    }

    fn tagged(&mut self, tag: Tag, at: &Span, _: &Node, shape: &Shape) -> Data {
        if matches!(shape, Shape::Blocks(_)) {
            let message = format!("this is a nested block, which `{}` cannot give", tag.name());
            self.error(Diagnostic::new(
                at,
                message,
                "write the block's fields, each of which may be a tag",
            ));
        }
        Data::Null
    }
}

impl StackGraph {
    fn pin_of(&self, at: usize, key: &Key) -> Option<&Pin> {
        let stack = &self.stacks[at];
        stack
            .providers
            .0
            .get(
                &stack
                    .blocks
                    .get(key)
                    .filter(|_| key.class != Class::Module)?
                    .provider,
            )
            .map(|it| &it.pin)
    }

    pub(crate) fn type_of<'a>(
        &self,
        at: usize,
        key: &Key,
        schemas: &'a Schemas,
    ) -> Option<&'a Type> {
        schemas.0.get(self.pin_of(at, key)?)?.get(key)
    }

    /// The providers of a stack's `resource.*` and `data.*` entries.
    pub fn schemas_for(&self, at: usize) -> BTreeSet<&Pin> {
        self.stacks[at]
            .blocks
            .keys()
            .filter_map(|key| self.pin_of(at, key))
            .collect()
    }

    /// The mistakes that the given schemas reveal in a stack.
    pub fn check_types(&self, at: usize, schemas: &Schemas) -> Vec<Diagnostic> {
        let mut found = SkipTags(Vec::new());
        for (key, block) in &self.stacks[at].blocks {
            let Some((pin, schema)) = self
                .pin_of(at, key)
                .and_then(|pin| schemas.0.get_key_value(pin))
            else {
                continue;
            };
            let Some((known, entry)) = schema.get(key).zip(self.stacks[at].written.get(key)) else {
                let prefix = format!("{}.", key.class.section());
                let help = suggest(
                    &key.kind,
                    schema
                        .type_names()
                        .filter_map(|name| name.strip_prefix(&prefix)),
                );
                let message = format!(
                    "{} {} has no `{prefix}{}`",
                    pin.source, pin.version, key.kind
                );
                found.error(Diagnostic::new(
                    &self.stacks[at].written[key].kind_span,
                    message,
                    help,
                ));
                continue;
            };
            let written = block.provider_fields(entry);
            conform(&written, &known.arguments, &key.to_string(), &mut found);
            if self.is_present && known.has_sensitive_attributes() {
                let is_sensitive = |name: &str| known.is_sensitive(name);
                found
                    .0
                    .extend(literal_secrets(&written, &known.arguments, &is_sensitive));
            }
        }
        for edge in self.stacks[at].edges() {
            let read = edge
                .attribute
                .as_ref()
                .zip(self.type_of(edge.stack, &edge.key, schemas));
            if let Some((attribute, known)) =
                read.filter(|(attribute, known)| !known.attributes.contains(*attribute))
            {
                let help = suggest(attribute, known.attributes.iter().map(String::as_str));
                found.error(Diagnostic::new(
                    &edge.span,
                    format!("`{}` has no attribute `{attribute}`", edge.key),
                    help,
                ));
            }
        }
        found.0
    }
}
