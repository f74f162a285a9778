//! The entry keys that edit state: `moved_from`, `import_id` and `forget`.

use serde_json::{Value, json};
use yiac_config::{Kind, Node, Shape, Span, conform, suggest};

use crate::address::reference::{PathStep, Reference, engine_address, split_stack, without_keys};
use crate::address::transit::Transit;
use crate::address::{Class, Key};
use crate::catalog::imports::CREATE;
use crate::entry::lower::Lower;

/// One `moved` block.
pub struct Move {
    /// The former address, in the state of `source`.
    pub from: String,
    pub to: String,
    pub span: Span,
    pub(crate) spelling: Spelling,
    /// `None` for the entry's own stack.
    pub(crate) source: Option<Source>,
}

/// Another stack, from whose state an entry comes.
pub(crate) struct Source {
    pub at: usize,
    id: String,
}

/// How `moved_from` names the former place.
#[derive(PartialEq)]
pub(crate) enum Spelling {
    Entry,
    /// An engine address, which may be that of a module that is gone.
    Address,
}

impl Move {
    pub(crate) fn block(&self) -> Value {
        let from = match &self.source {
            Some(source) => Transit::From(source.id.clone()).address(&self.from),
            None => self.from.clone(),
        };
        json!({ "from": from, "to": self.to })
    }
}

/// An address in state, and whether it is a whole module's.
struct Former {
    address: String,
    is_module: bool,
    key: Option<Key>,
}

impl Lower<'_> {
    /// Reads `TYPE.NAME`, `resource.TYPE.LABEL` or an engine address.
    fn former(&self, text: &str) -> Option<Former> {
        if text.starts_with("module.") {
            let is_module = without_keys(text).rsplit('.').nth(1) == Some("module");
            return Some(Former {
                address: engine_address(text)?,
                is_module,
                key: None,
            });
        }
        let Reference {
            stack: None,
            mut key,
            path,
        } = Reference::parse(text)?
        else {
            return None;
        };
        if key.class == Class::Module && !path.is_empty() {
            key.class = Class::Resource;
        }
        let index = match &path[..] {
            [] => String::new(),
            [PathStep::Index(index)] => format!("[{index}]"),
            [PathStep::Name(name)] if text.ends_with(']') => {
                format!("[{}]", yiac_config::Data::Text(name.clone()).to_hcl())
            }
            _ => return None,
        };
        let is_module = key.class == Class::Module;
        (key.class != Class::Data).then(|| Former {
            address: key.address() + &index,
            is_module,
            key: Some(key),
        })
    }

    /// Reads an address in an existing stack, where `TYPE.NAME` is a resource.
    fn former_in_code(&self, text: &str) -> Option<Former> {
        if text.starts_with("module.") {
            return self.former(text);
        }
        let address = engine_address(text.strip_prefix("resource.").unwrap_or(text))?;
        (without_keys(&address).split('.').count() == 2).then_some(Former {
            address,
            is_module: false,
            key: None,
        })
    }

    fn undeclared(
        &mut self,
        stack: usize,
        former: Former,
        written: &Node,
        help: &str,
    ) -> Option<Former> {
        let entry = former.key.as_ref();
        let entry = entry.filter(|key| self.scope.entries[stack].all.contains_key(key));
        let code = self.scope.codes[stack].as_ref();
        let is_in_code = code.is_some_and(|it| it.blocks.contains_key(&former.address));
        let name = match entry {
            Some(key) => key.to_string(),
            None if is_in_code => former.address,
            None => return Some(former),
        };
        let message = match stack == self.stack {
            true => format!("`{name}` is still declared"),
            false => format!("`{name}` is still declared in `{}`", self.scope.ids[stack]),
        };
        self.fail(&written.span, message, help)
    }

    /// Whether this starts with a type: `example.com` is a name, and `aws_vpc.main` is not.
    fn is_address(&self, text: &str) -> bool {
        text.split_once(['.', '[']).is_some_and(|(word, _)| {
            word.contains('_')
                || ["module", "resource"].contains(&word)
                || self.scope.catalog.names.iter().any(|it| it == word)
        })
    }

    /// The stack that a `moved_from` of the entry `key` names, and the place in that stack's state.
    fn former_place(&mut self, key: &Key, written: &Node) -> Option<(usize, Former)> {
        let (stack, text) = match split_stack(written.key()) {
            (Some(name), rest) if self.is_address(rest) => {
                let hint =
                    " (a stack must stay, even if empty, until what moves out of it has applied)";
                (self.stack_or_hint(name, &written.span, hint)?, rest)
            }
            _ => (self.stack, written.key()),
        };
        let former = if self.scope.codes[stack].is_some() {
            self.former_in_code(text)
        } else if self.is_address(text) {
            self.former(text)
        } else {
            let name = text.to_owned();
            self.former(
                &Key {
                    name,
                    ..key.clone()
                }
                .to_string(),
            )
        };
        let help = "write the old name, `TYPE.NAME`, `resource.TYPE.LABEL` or a `module.` address, after `STACK:` if it is another stack's";
        let former =
            former.or_else(|| self.fail(&written.span, "this is not a former address", help))?;
        Some((stack, former))
    }

    /// The address of an entry's main resource.
    fn main_resource(&mut self, key: &Key, written: &Node) -> Option<String> {
        if key.class != Class::Module {
            return Some(key.address());
        }
        let main = self
            .scope
            .catalog
            .get(&key.kind)
            .and_then(|loaded| loaded.module.main_resource(&key.kind));
        main.map(|main| format!("{}.{main}", key.address())).or_else(|| {
            let help = "call its main resource `this`, or write a map from its resources to their values";
            self.fail(&written.span, format!("the module `{}` has no main resource", key.kind), help)
        })
    }

    /// Pairs each value with the resource that it is for. One value is for the whole entry.
    fn per_resource<'n>(
        &mut self,
        key: &Key,
        written: &'n Node,
    ) -> Vec<(Option<String>, &'n Node)> {
        let (Kind::Map(pairs), Some(loaded)) = (&written.kind, self.scope.catalog.get(&key.kind))
        else {
            return vec![(None, written)];
        };
        let resources = &loaded.module.resources;
        let mut pair = |(name, value): &'n (Node, Node)| {
            let inner = match name.key().starts_with("module.") {
                true => self
                    .former(name.key())
                    .filter(|_| loaded.module.calls_others),
                false => (self.former(&format!("resource.{}", name.key()))).filter(|_| {
                    resources
                        .iter()
                        .any(|known| name.key().split('[').next() == Some(known))
                }),
            };
            match inner.filter(|_| key.class == Class::Module) {
                Some(inner) => Some((Some(format!("{}.{}", key.address(), inner.address)), value)),
                None => {
                    let help = suggest(name.key(), resources.iter().map(String::as_str));
                    self.fail(
                        &name.span,
                        format!("`{key}` has no resource `{}`", name.key()),
                        help,
                    )
                }
            }
        };
        pairs.iter().filter_map(&mut pair).collect()
    }

    pub fn moves(&mut self, key: &Key, written: &Node) -> Vec<Move> {
        let pairs = self.per_resource(key, written);
        pairs
            .into_iter()
            .filter_map(|(to, from)| self.moved(key, to, from))
            .collect()
    }

    fn moved(&mut self, key: &Key, to: Option<String>, written: &Node) -> Option<Move> {
        let (stack, mut from) = self.former_place(key, written)?;
        let to_module = key.class == Class::Module && to.is_none();
        if let Some(old) = from.key.clone().filter(|_| from.is_module && !to_module) {
            from.address = match self.scope.catalog.names.contains(&old.kind) {
                true => self.main_resource(&old, written)?,
                false => Key {
                    class: Class::Resource,
                    ..old
                }
                .address(),
            };
        }
        let from = self.undeclared(
            stack,
            from,
            written,
            "remove the old entry, or `moved_from`",
        )?;
        let to = match to {
            Some(to) => to,
            None if from.is_module => key.address(),
            None => self.main_resource(key, written)?,
        };
        let spelling = if from.key.is_some() {
            Spelling::Entry
        } else {
            Spelling::Address
        };
        Some(Move {
            from: from.address,
            to,
            span: written.span.clone(),
            spelling,
            source: (stack != self.stack).then(|| Source {
                at: stack,
                id: self.scope.ids[stack].to_owned(),
            }),
        })
    }

    /// The entry's `import` blocks, and the addresses of the resources that it says are new.
    pub fn imports(&mut self, key: &Key, written: &Node) -> (Vec<Value>, Vec<String>) {
        let (mut imports, mut created) = (Vec::new(), Vec::new());
        for (to, id) in self.per_resource(key, written) {
            if to.is_some()
                && matches!(&id.kind, Kind::Scalar { text, plain: true } if text == CREATE)
            {
                created.extend(to);
            } else if let Some(to) = to.or_else(|| self.main_resource(key, id)) {
                let id = conform(id, &Shape::Text, "import_id", self).to_expression();
                imports.push(json!({ "to": self.instance(key, to), "id": id }));
            }
        }
        (imports, created)
    }

    /// An import names an instance, and a resource that `count` switches on has only the first.
    fn instance(&self, key: &Key, address: String) -> String {
        let inside = address.strip_prefix(&format!("{}.", key.address()));
        let module = self.scope.catalog.get(&key.kind).map(|it| &it.module);
        let is_counted = inside
            .zip(module)
            .is_some_and(|(inside, module)| module.counted.contains(inside));
        if is_counted { address + "[0]" } else { address }
    }

    /// `TYPE.NAME` also covers the resource of that name, since leaving out `resource.` must not destroy it.
    pub fn forgotten(&mut self, written: &Node) -> Vec<Value> {
        let former = self.former(written.key()).or_else(|| {
            self.fail(
                &written.span,
                "this is not an entry to forget",
                "write `TYPE.NAME` or `resource.TYPE.LABEL`",
            )
        });
        let help = "remove the entry: `forget` keeps what it made in the cloud";
        let Some(former) =
            former.and_then(|former| self.undeclared(self.stack, former, written, help))
        else {
            return Vec::new();
        };
        let twin = former
            .key
            .map(|key| Key {
                class: Class::Resource,
                ..key
            })
            .filter(|_| former.is_module);
        let twin = twin
            .filter(|key| !self.scope.entries[self.stack].all.contains_key(key))
            .map(|key| key.address());
        let removed = |from| json!({ "from": from, "lifecycle": { "destroy": false } });
        twin.into_iter()
            .chain([former.address])
            .map(removed)
            .collect()
    }
}
