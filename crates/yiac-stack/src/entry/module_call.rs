//! Turns the fields of a module's entry into the module's arguments.

use std::collections::BTreeMap;

use yiac_config::{Data, Kind, Node, Shape, conform, suggest};

use super::Entry;
use super::block::{into_map, tagged};
use super::lower::Lower;
use super::prefix::{missing_prefix, providers_argument};
use super::scalars::read_booleans;
use crate::address::Key;

impl Lower<'_> {
    /// Adds the entry's name and the stack's common tags, where the module takes them.
    pub(super) fn module_arguments(
        &mut self,
        key: &Key,
        entry: &Entry,
        mut body: Node,
        common_tags: &BTreeMap<String, String>,
    ) -> BTreeMap<String, Data> {
        let catalog = self.scope.catalog;
        let loaded = match catalog.modules.get(&key.kind) {
            Some(Ok(loaded)) => loaded,
            Some(Err(errors)) => {
                self.errors.extend_from_slice(errors);
                return BTreeMap::new();
            }
            None => {
                let near = suggest(&key.kind, catalog.names.iter().map(String::as_str));
                let help = format!(
                    "{near} (for a provider's own type, write `resource.{}`)",
                    key.kind
                );
                self.fail::<()>(
                    &entry.kind_span,
                    format!("there is no module `{}`", key.kind),
                    help,
                );
                return BTreeMap::new();
            }
        };
        if let Some(argument) = providers_argument(loaded, &key.kind, &body) {
            self.errors
                .push(missing_prefix(&entry.kind_span, &key.kind, argument));
            return BTreeMap::new();
        }
        let inputs = &loaded.module.inputs;
        let text = |text: &str| Node {
            kind: Kind::Scalar {
                text: text.into(),
                plain: false,
            },
            span: entry.span.clone(),
        };
        let mut given = Vec::new();
        match body.take("name") {
            Some(name) if inputs.contains_key("name") || name.key() != key.name => {
                given.push((text("name"), name))
            }
            None if inputs.contains_key("name") => given.push((text("name"), text(&key.name))),
            _ => {}
        }
        let takes_tags = |name: &&str| {
            inputs
                .get(*name)
                .is_some_and(|it| matches!(it.shape, Shape::Map(_) | Shape::Any))
        };
        let tag_inputs: Vec<_> = ["tags", "labels"]
            .into_iter()
            .filter(takes_tags)
            .filter(|_| !common_tags.is_empty())
            .collect();
        for name in &tag_inputs {
            let own = body.take(name).unwrap_or(Node {
                kind: Kind::Map(Vec::new()),
                span: entry.span.clone(),
            });
            given.push((text(name), own));
        }
        if let Kind::Map(pairs) = &mut body.kind {
            pairs.append(&mut given);
        }
        let mut arguments = conform(&body, &loaded.shape, &key.to_string(), self);
        read_booleans(&mut arguments, &body, &loaded.shape);
        let mut arguments = into_map(arguments);
        for (_, own) in arguments
            .iter_mut()
            .filter(|(name, _)| tag_inputs.contains(&name.as_str()))
        {
            *own = tagged(std::mem::replace(own, Data::Null), common_tags);
        }
        arguments
    }
}
