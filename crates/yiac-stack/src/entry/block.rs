//! Turns one entry into the body of its block.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use yiac_config::{Data, Field, Kind, Node, Resolved, Shape, Span, conform, suggest};

use crate::entry::Entry;
use crate::entry::address::{Class, Key};
use crate::entry::lower::{Edge, Lower, Uses};
use crate::entry::moves::Move;
use crate::entry::reference::{Reference, steps, traversal};
use crate::provider::implied;

/// The engine's own arguments, which would run commands or add instances that no entry shows.
const META_ARGUMENTS: [&str; 6] = [
    "count",
    "for_each",
    "provisioner",
    "connection",
    "dynamic",
    "lifecycle",
];

pub struct Block {
    pub span: Span,
    /// Where its type is written.
    pub kind_span: Span,
    pub account: Option<Node>,
    /// Whose type it is, unless it is a module.
    pub provider: String,
    /// A provider's own arguments, for its schema to check.
    pub written: Option<Node>,
    pub field_spans: Vec<(String, Span)>,
    pub arguments: BTreeMap<String, Data>,
    /// Arguments that the engine reads as written, not as templates.
    pub meta: BTreeMap<&'static str, Value>,
    pub moves: Vec<Move>,
    pub imports: Vec<Value>,
    /// The addresses for which `import_id` says `create`.
    pub created: Vec<String>,
    pub uses: Uses,
}

impl Lower<'_> {
    pub fn block(&mut self, key: &Key, entry: &Entry, resolved: Option<&Resolved>) -> Block {
        let no_tags = BTreeMap::new();
        let common_tags = resolved.map_or(&no_tags, |it| &it.settings.common_tags);
        let mut body = Node {
            kind: Kind::Map(entry.body.pairs().to_vec()),
            span: entry.span.clone(),
        };
        let field_spans = body
            .pairs()
            .iter()
            .map(|(name, _)| (name.key().to_owned(), name.span.clone()))
            .collect();
        let mut meta = BTreeMap::new();
        let (mut moves, mut imports, mut created) = Default::default();
        if key.class != Class::Data {
            moves = body
                .take("moved_from")
                .map(|from| self.moves(key, &from))
                .unwrap_or_default();
            (imports, created) = body
                .take("import_id")
                .map(|id| self.imports(key, &id))
                .unwrap_or_default();
        }
        let after = body
            .take("depends_on")
            .map(|list| self.entry_list(&list))
            .filter(|after| !after.is_empty());
        meta.extend(after.map(|after| ("depends_on", json!(after))));
        // A few types have an argument of this name.
        let is_declared = |name: &Node| {
            resolved.is_none_or(|it| {
                it.accounts
                    .0
                    .iter()
                    .any(|account| account.name == name.key())
            })
        };
        let account = (key.class == Class::Module || body.get("account").is_some_and(is_declared))
            .then(|| body.take("account"))
            .flatten();
        let provider = (key.class != Class::Module)
            .then(|| body.take("provider"))
            .flatten();
        let provider = provider.map_or(implied(&key.kind).to_owned(), |name| name.key().to_owned());
        let (arguments, written) = if key.class == Class::Module {
            (self.module_arguments(key, entry, body, common_tags), None)
        } else {
            let lifecycle = (key.class == Class::Resource)
                .then(|| body.take("lifecycle"))
                .flatten();
            meta.extend(lifecycle.map(|written| ("lifecycle", self.lifecycle(written))));
            self.reject_meta_arguments(&body, true);
            (
                into_map(conform(&body, &Shape::Any, &key.kind, self)),
                Some(body),
            )
        };
        let uses = std::mem::take(&mut self.uses);
        Block {
            span: entry.span.clone(),
            kind_span: entry.kind_span.clone(),
            account,
            provider,
            written,
            field_spans,
            arguments,
            meta,
            moves,
            imports,
            created,
            uses,
        }
    }

    fn reject_meta_arguments(&mut self, body: &Node, is_top: bool) {
        for (name, value) in body.pairs() {
            if is_top && META_ARGUMENTS.contains(&name.key()) {
                let help =
                    "write an entry for each instance, or put the logic in a module of your own";
                self.fail::<()>(
                    &name.span,
                    format!(
                        "`{}` is the engine's argument, not the provider's",
                        name.key()
                    ),
                    help,
                );
            } else if name.key() == "dynamic"
                && value
                    .pairs()
                    .iter()
                    .any(|(_, it)| it.get("for_each").is_some())
            {
                self.fail::<()>(
                    &name.span,
                    "`dynamic` blocks cannot be written in YAML",
                    "write a list of blocks",
                );
            } else {
                value
                    .items()
                    .iter()
                    .for_each(|item| self.reject_meta_arguments(item, false));
            }
        }
    }

    fn module_arguments(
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
        let mut arguments = into_map(conform(&body, &loaded.shape, &key.to_string(), self));
        for (_, own) in arguments
            .iter_mut()
            .filter(|(name, _)| tag_inputs.contains(&name.as_str()))
        {
            *own = tagged(std::mem::replace(own, Data::Null), common_tags);
        }
        arguments
    }

    /// Records an ordering edge to each entry, and gives the addresses of those in this stack.
    fn entry_list(&mut self, list: &Node) -> BTreeSet<String> {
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
        list.items().iter().filter_map(&mut address).collect()
    }

    fn lifecycle(&mut self, mut written: Node) -> Value {
        let (ignored, triggers) = (
            written.take("ignore_changes"),
            written.take("replace_triggered_by"),
        );
        let mut lifecycle = into_map(conform(&written, &lifecycle_shape(), "lifecycle", self));
        let list =
            |items: BTreeSet<String>| Data::List(items.into_iter().map(Data::Text).collect());
        if let Some(ignored) = ignored {
            let mut path = |item: &Node| match steps(item.key()) {
                Some(steps) => Some(traversal(&steps).trim_start_matches('.').to_owned()),
                None => self.fail(
                    &item.span,
                    "this is not an attribute",
                    "write a path such as `tags[\"Owner\"]`",
                ),
            };
            let paths = list(ignored.items().iter().filter_map(&mut path).collect());
            lifecycle.insert(
                "ignore_changes".into(),
                if ignored.key() == "all" {
                    Data::Text("all".into())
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
            .map(|(name, it)| (name.into(), Field::new(it, false)))
            .collect(),
    )
}

/// An entry's own tags, over the stack's.
pub fn tagged(own: Data, common: &BTreeMap<String, String>) -> Data {
    let common = common
        .iter()
        .map(|(key, value)| (key.clone(), Data::Text(value.clone())));
    match own {
        Data::Code(code) => Data::Code(format!(
            "merge({}, {code})",
            Data::Map(common.collect()).to_hcl()
        )),
        own => Data::Map(common.chain(into_map(own)).collect()),
    }
}

pub fn into_map(data: Data) -> BTreeMap<String, Data> {
    match data {
        Data::Map(pairs) => pairs,
        _ => BTreeMap::new(),
    }
}
