//! The entry keys that order changes: `depends_on` and `lifecycle`.

use std::collections::BTreeSet;

use serde_json::Value;
use yiac_config::{Data, Field, Node, Shape, conform};

use super::block::into_map;
use super::lower::{Edge, Lower};
use crate::address::reference::{Reference, steps};

/// Stands in `ignore_changes` for every attribute.
pub(super) const ALL: &str = "all";

impl Lower<'_> {
    /// Records an ordering edge to each entry, and gives the addresses of those in this stack.
    pub(super) fn entry_list(&mut self, list: &Node) -> BTreeSet<String> {
        let items: Vec<_> = list
            .items()
            .iter()
            .filter_map(|it| self.spread(it))
            .flatten()
            .collect();
        let mut address = |item: &Node| {
            let Some(reference) =
                Reference::parse(item.key()).filter(|reference| reference.path.is_empty())
            else {
                return self.fail(
                    &item.span,
                    "this is not an entry",
                    "write `[STACK:]TYPE.NAME`",
                );
            };
            let stack = self.locate(&reference, &item.span)?;
            let address = (stack == self.stack).then(|| reference.key.address());
            self.uses.edges.push(Edge {
                stack,
                key: reference.key,
                attribute: None,
                by_name: false,
                span: item.span.clone(),
            });
            address
        };
        items.iter().filter_map(&mut address).collect()
    }

    /// One item of `ignore_changes`, as it is written: the engine reads `a.b` as a field, and `a["b"]` as a map's key.
    pub(super) fn attribute_path<'n>(&mut self, item: &'n Node) -> Option<&'n str> {
        steps(item.key()).map(|_| item.key()).or_else(|| {
            self.fail(
                &item.span,
                "this is not an attribute",
                "write a path such as `tags[\"Owner\"]`",
            )
        })
    }

    pub(super) fn lifecycle(&mut self, mut written: Node) -> Value {
        let (ignored, triggers) = (
            written.take("ignore_changes"),
            written.take("replace_triggered_by"),
        );
        let mut lifecycle = into_map(conform(&written, &lifecycle_shape(), "lifecycle", self));
        let list =
            |items: BTreeSet<String>| Data::List(items.into_iter().map(Data::Text).collect());
        if let Some(ignored) = ignored {
            let mut path = |item: &Node| self.attribute_path(item).map(str::to_owned);
            let paths = list(ignored.items().iter().filter_map(&mut path).collect());
            lifecycle.insert(
                "ignore_changes".into(),
                if ignored.key() == ALL {
                    Data::Text(ALL.into())
                } else {
                    paths
                },
            );
        }
        if let Some(triggers) = triggers {
            let addresses = self.entry_list(&triggers);
            if addresses.len() < triggers.items().len()
                || addresses.iter().any(|it| it.starts_with("module."))
            {
                self.fail::<()>(
                    &triggers.span,
                    "only this stack's resources can trigger a replacement",
                    "list `resource.TYPE.LABEL`",
                );
            }
            lifecycle.insert("replace_triggered_by".into(), list(addresses));
        }
        Data::Map(lifecycle).to_json()
    }
}

pub fn lifecycle_shape() -> Shape {
    let switches = ["create_before_destroy", "prevent_destroy"].map(|name| (name, Shape::Bool));
    let lists = ["ignore_changes", "replace_triggered_by"].map(|name| (name, Shape::Any));
    Shape::Object(
        switches
            .into_iter()
            .chain(lists)
            .map(|(name, it)| (name.into(), Field::optional(it)))
            .collect(),
    )
}
