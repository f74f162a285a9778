//! Gathers a stack's entries from its files.

pub(crate) mod block;
mod editor;
pub(crate) mod ignored;
mod lifecycle;
pub(crate) mod lower;
pub(crate) mod misleading;
mod module_call;
pub(crate) mod moves;
pub(crate) mod output;
mod prefix;
pub(crate) mod scalars;

use std::collections::btree_map::Entry as Slot;
use std::collections::{BTreeMap, BTreeSet};

use yiac_config::{Diagnostic, Kind, Node, PackedNode, Span};

use crate::address::module_type;
use crate::address::reference::split_stack;
use crate::address::{Class, Key, is_type_name};

pub struct Entry {
    pub span: Span,
    /// Where its type is written.
    pub kind_span: Span,
    body: PackedNode,
}

impl Entry {
    /// The map of its fields, with the position of its name.
    pub fn body(&self) -> Node {
        self.body.unpack()
    }
}

#[derive(Default)]
pub struct Entries {
    pub all: BTreeMap<Key, Entry>,
    pub forget: Vec<Node>,
    pub loops: lower::Loops,
    pub outputs: BTreeMap<String, output::WrittenOutput>,
    /// The types of module that its entries have now, or may have had before a `moved_from`.
    pub module_types: BTreeSet<String>,
}

impl Entries {
    pub fn gather(documents: Vec<Node>, errors: &mut Vec<Diagnostic>) -> Self {
        let mut entries = Self::default();
        for document in documents {
            let Kind::Map(sections) = document.kind else {
                let message = format!(
                    "a resources file is a map of types to entries, but this is {}",
                    document.describe()
                );
                errors.push(Diagnostic::new(
                    &document.span,
                    message,
                    "start with a type, such as `aws_vpc:`",
                ));
                continue;
            };
            for (heading, section) in sections {
                match heading.key() {
                    "forget" => entries.forget.extend_from_slice(section.items()),
                    "outputs" => output::gather(section, &mut entries.outputs, errors),
                    _ => entries.section(&heading, section, errors),
                }
            }
        }
        // A map that is built in one go has no half-empty nodes.
        entries.all = entries.all.into_iter().collect();
        entries
    }

    fn note_module_types(&mut self, key: &Key, body: &Node) {
        let own = (key.class == Class::Module).then_some(key.kind.as_str());
        let formers = (body.get("moved_from").into_iter())
            .flat_map(|it| it.pairs().iter().map(|(_, former)| former).chain([it]))
            .map(|former| split_stack(former.key()).1)
            .filter_map(|former| {
                module_type(former).or_else(|| Some(former.split_once(['.', '['])?.0))
            });
        for kind in own.into_iter().chain(formers) {
            if !self.module_types.contains(kind) {
                self.module_types.insert(kind.to_owned());
            }
        }
    }

    fn section(&mut self, heading: &Node, section: Node, errors: &mut Vec<Diagnostic>) {
        let (class, kind) = Class::split(heading.key());
        if !is_type_name(kind) {
            let help = "write a module's name, `resource.TYPE` or `data.TYPE`";
            return errors.push(Diagnostic::new(
                &heading.span,
                format!("`{}` is not a type", heading.key()),
                help,
            ));
        }
        let named: Vec<_> = match section.kind {
            Kind::Null => Vec::new(),
            Kind::Map(_) if section.get("name").and_then(Node::text).is_some() => {
                let message = format!(
                    "`{}` holds one entry's fields, but takes a list or a map of entries",
                    heading.key()
                );
                return errors.push(Diagnostic::new(
                    &heading.span,
                    message,
                    "start the entry with `- name:`",
                ));
            }
            Kind::Map(pairs) => pairs
                .into_iter()
                .map(|(name, body)| (Some(name), body))
                .collect(),
            Kind::List(items) => items
                .into_iter()
                .map(|body| (body.get("name").cloned(), body))
                .collect(),
            _ => {
                let message = format!(
                    "`{}` must hold entries, but this is {}",
                    heading.key(),
                    section.describe()
                );
                return errors.push(Diagnostic::new(
                    &section.span,
                    message,
                    "write a list of `- name: ...`, or a map by name",
                ));
            }
        };
        for (name, body) in named {
            let Some(name) = name.filter(|name| !name.key().is_empty()) else {
                let message = format!("this `{}` entry has no name", heading.key());
                errors.push(Diagnostic::new(
                    &body.span,
                    message,
                    "add `name:`, as plain text",
                ));
                continue;
            };
            let key = Key {
                class,
                kind: kind.to_owned(),
                name: name.key().to_owned(),
            };
            if !matches!(body.kind, Kind::Map(_) | Kind::Null) {
                let message = format!(
                    "`{key}` must be a map of fields, but this is {}",
                    body.describe()
                );
                let help = format!(
                    "put each entry's fields below its name, or start the entry with `- {}:`",
                    name.key()
                );
                errors.push(Diagnostic::new(&name.span, message, help));
                continue;
            }
            self.note_module_types(&key, &body);
            match self.all.entry(key) {
                Slot::Vacant(slot) => {
                    let body = PackedNode::new(&Node {
                        kind: match body.kind {
                            Kind::Null => Kind::Map(Vec::new()),
                            fields => fields,
                        },
                        span: name.span.clone(),
                    });
                    slot.insert(Entry {
                        span: name.span,
                        kind_span: heading.span.clone(),
                        body,
                    });
                }
                Slot::Occupied(first) => {
                    let help = format!("it is also at {}; rename or remove one", first.get().span);
                    errors.push(Diagnostic::new(
                        &name.span,
                        format!("duplicate entry `{}`", first.key()),
                        help,
                    ));
                }
            }
        }
    }
}
