//! Checks values, and turns tags and names into expressions.

use std::collections::{BTreeMap, BTreeSet};

use yiac_config::{
    Conform, Data, Diagnostic, Kind, Link, Node, Shape, Span, Tag, Tree, conform, join_path,
    suggest,
};

use crate::catalog::Catalog;
use crate::entry::Entries;
use crate::entry::address::{Class, Key, escape};
use crate::entry::reference::{PathStep, Reference, traversal};
use crate::existing::ExistingStack;

/// What `!file` may add to one stack.
const MAX_FILE_BYTES: usize = 64 << 20;
/// Each suggestion searches every entry, so only a stack's first errors get one.
const MAX_SUGGESTIONS: usize = 50;

/// What any stack's values may refer to. Stacks are known by their place in `ids`, which is sorted.
pub struct Scope<'a> {
    pub tree: &'a dyn Tree,
    pub catalog: &'a Catalog,
    pub ids: Vec<&'a str>,
    pub environments: Vec<&'a str>,
    pub entries: &'a [Entries],
    pub codes: &'a [Option<ExistingStack>],
    /// The stack of each Terragrunt unit's folder.
    pub folders: BTreeMap<&'a str, usize>,
    /// Stacks with a file that did not parse. An entry that seems missing from one may be in that file.
    pub incomplete: BTreeSet<usize>,
}

/// What a value depends on.
#[derive(Default)]
pub struct Uses {
    pub secrets: BTreeMap<String, Span>,
    pub edges: Vec<Edge>,
    /// The outputs of stacks that have their own code.
    pub outputs: Vec<(usize, String, Span)>,
}

pub struct Edge {
    pub stack: usize,
    pub key: Key,
    /// The output or attribute that is read; `None` for `depends_on`.
    pub attribute: Option<String>,
    pub by_name: bool,
    pub span: Span,
}

pub struct Lower<'a> {
    pub scope: &'a Scope<'a>,
    pub stack: usize,
    pub errors: Vec<Diagnostic>,
    pub uses: Uses,
    file_bytes: usize,
}

pub fn environment(id: &str) -> &str {
    id.rsplit_once('/')
        .map_or(id, |(environment, _)| environment)
}

/// The local that holds another stack's value.
pub fn local_name(stack: &str, key: &Key, attribute: &str) -> String {
    format!("from_{}", escape(&format!("{stack}:{key}.{attribute}")))
}

/// The variable that holds, as JSON, an output of a stack that has its own code.
pub fn output_variable(stack: &str, output: &str) -> String {
    format!(
        "from_{}",
        escape(&format!("{stack}:{output}")).replace('-', "__2d")
    )
}

pub fn secret_variable(name: &str) -> String {
    format!("secret_{name}")
}

impl Scope<'_> {
    /// Finds a sibling of `from` by its name, or any stack by its ID.
    pub fn find_stack(&self, from: usize, name: &str) -> Option<usize> {
        let sibling = format!("{}/{name}", environment(self.ids[from]));
        self.ids
            .binary_search(&sibling.as_str())
            .or_else(|_| self.ids.binary_search(&name))
            .ok()
    }

    /// The stacks whose ID starts with `prefix` and a slash.
    pub fn below(&self, prefix: &str) -> std::ops::Range<usize> {
        let prefix = format!("{prefix}/");
        let start = self.ids.partition_point(|id| **id < *prefix);
        start..start + self.ids[start..].partition_point(|id| id.starts_with(&prefix))
    }

    pub fn suggest_stack(&self, from: usize, name: &str) -> String {
        let siblings = self
            .below(environment(self.ids[from]))
            .filter_map(|at| self.ids[at].rsplit('/').next());
        if name.contains('/') {
            suggest(name, self.ids.iter().copied())
        } else {
            suggest(name, siblings)
        }
    }
}

impl<'a> Lower<'a> {
    pub fn new(scope: &'a Scope<'a>, stack: usize) -> Self {
        Self {
            scope,
            stack,
            errors: Vec::new(),
            uses: Uses::default(),
            file_bytes: 0,
        }
    }

    pub fn fail<T>(
        &mut self,
        span: &Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Option<T> {
        self.errors.push(Diagnostic::new(span, message, help));
        None
    }

    fn stack_named(&mut self, name: &str, span: &Span) -> Option<usize> {
        self.scope.find_stack(self.stack, name).or_else(|| {
            self.fail(
                span,
                format!("there is no stack `{name}`"),
                self.scope.suggest_stack(self.stack, name),
            )
        })
    }

    /// The stack that holds the entry which `reference` names.
    pub fn locate(&mut self, reference: &Reference, span: &Span) -> Option<usize> {
        let stack = reference
            .stack
            .as_ref()
            .map_or(Some(self.stack), |name| self.stack_named(name, span))?;
        let (scope, key) = (self.scope, &reference.key);
        if scope.entries[stack].all.contains_key(key) {
            return Some(stack);
        }
        if scope.incomplete.contains(&stack) {
            return None;
        }
        let elsewhere = scope
            .below(environment(scope.ids[stack]))
            .find(|&at| scope.entries[at].all.contains_key(key));
        let help = match elsewhere.and_then(|at| scope.ids[at].rsplit('/').next()) {
            Some(other) => format!("did you mean `{other}:{key}`?"),
            None if self.errors.len() >= MAX_SUGGESTIONS => "check its name".into(),
            None => {
                let known: Vec<_> = scope.entries[stack]
                    .all
                    .keys()
                    .map(Key::to_string)
                    .collect();
                suggest(&key.to_string(), known.iter().map(String::as_str))
            }
        };
        self.fail(
            span,
            format!("{} has no entry `{key}`", scope.ids[stack]),
            help,
        )
    }

    fn read(&mut self, edge: Edge, rest: &[PathStep]) -> Option<Data> {
        let attribute = edge.attribute.clone()?;
        if edge.key.class == Class::Module {
            let outputs = &self.scope.catalog.get(&edge.key.kind)?.module.outputs;
            if !outputs.contains_key(&attribute) {
                let help = suggest(&attribute, outputs.keys().map(String::as_str));
                return self.fail(
                    &edge.span,
                    format!("`{}` has no output `{attribute}`", edge.key),
                    help,
                );
            }
        }
        let value = match edge.stack == self.stack {
            true => edge.key.address() + &traversal(&[PathStep::Name(attribute)]),
            false => format!(
                "local.{}",
                local_name(self.scope.ids[edge.stack], &edge.key, &attribute)
            ),
        };
        self.uses.edges.push(edge);
        Some(Data::Code(value + &traversal(rest)))
    }

    fn reference(&mut self, written: &Node) -> Option<Data> {
        let span = &written.span;
        let parsed = Reference::parse(written.key());
        let other = parsed
            .as_ref()
            .and_then(|it| self.scope.find_stack(self.stack, it.stack.as_ref()?));
        if let Some((reference, stack)) = parsed
            .as_ref()
            .zip(other.filter(|&at| self.scope.codes[at].is_some()))
        {
            return self.output(stack, reference, span);
        }
        let Some((reference, (PathStep::Name(attribute), rest))) = parsed
            .as_ref()
            .and_then(|it| Some((it, it.path.split_first()?)))
        else {
            let help = "write `!ref [STACK:]TYPE.NAME.ATTRIBUTE`, or `TYPE[\"a.b\"].ATTRIBUTE` for an awkward name";
            return self.fail(span, "this is not a reference", help);
        };
        let stack = self.locate(reference, span)?;
        let attribute = Some(attribute.clone());
        self.read(
            Edge {
                stack,
                key: reference.key.clone(),
                attribute,
                by_name: false,
                span: span.clone(),
            },
            rest,
        )
    }

    fn output(&mut self, stack: usize, reference: &Reference, span: &Span) -> Option<Data> {
        let (id, name) = (self.scope.ids[stack], &reference.key.name);
        if reference.key.kind != "output" {
            return self.fail(
                span,
                format!("`{id}` has its own code, so only its outputs can be read"),
                format!("write `{id}:output.NAME`"),
            );
        }
        if let Some(known) = self.scope.codes[stack]
            .as_ref()?
            .outputs
            .as_ref()
            .filter(|known| !known.contains(name))
        {
            return self.fail(
                span,
                format!("`{id}` has no output `{name}`"),
                suggest(name, known.iter().map(String::as_str)),
            );
        }
        self.uses.outputs.push((stack, name.clone(), span.clone()));
        Some(Data::Code(format!(
            "jsondecode(var.{}){}",
            output_variable(id, name),
            traversal(&reference.path)
        )))
    }

    fn name(&mut self, link: &Link, written: &Node) -> Option<Data> {
        let (scope, span, text) = (self.scope, &written.span, written.key());
        let matches = |stacks: std::ops::Range<usize>, name: &str| -> Vec<(usize, Key)> {
            let keys = link.module.iter().flat_map(|kind| {
                let typed = name
                    .strip_prefix(kind.as_str())
                    .and_then(|rest| rest.strip_prefix('.'));
                [Some(name), typed].into_iter().flatten().map(|name| Key {
                    class: Class::Module,
                    kind: kind.clone(),
                    name: name.to_owned(),
                })
            });
            let keys: Vec<_> = keys.collect();
            let held = |at: usize| {
                keys.iter()
                    .filter(move |key| scope.entries[at].all.contains_key(key))
                    .map(move |key| (at, key.clone()))
            };
            stacks.flat_map(held).collect()
        };
        let (mut stacks, mut name) = (self.stack..self.stack + 1, text);
        let mut found = matches(stacks.clone(), name);
        if found.is_empty() {
            stacks = scope.below(environment(scope.ids[self.stack]));
            found = matches(stacks.clone(), name);
        }
        if let Some((stack, rest)) = text.split_once(':').filter(|_| found.is_empty()) {
            let stack = self.stack_named(stack, span)?;
            (stacks, name) = (stack..stack + 1, rest);
            found = matches(stacks.clone(), name);
        }
        let kinds = link.module.join(" or ");
        match &found[..] {
            [(stack, key)] => {
                let attribute = Some(link.output.clone());
                self.read(
                    Edge {
                        stack: *stack,
                        key: key.clone(),
                        attribute,
                        by_name: true,
                        span: span.clone(),
                    },
                    &[],
                )
            }
            [] if stacks.clone().any(|at| scope.incomplete.contains(&at)) => None,
            [] if self.errors.len() >= MAX_SUGGESTIONS => self.fail(
                span,
                format!("no {kinds} is named `{name}`"),
                "check the name",
            ),
            [] => {
                let known = stacks.flat_map(|at| scope.entries[at].all.keys());
                let known = known
                    .filter(|key| key.class == Class::Module && link.module.contains(&key.kind));
                let help = suggest(name, known.map(|key| key.name.as_str()));
                self.fail(
                    span,
                    format!("no {kinds} is named `{name}`"),
                    format!("{help} (or give `{}` instead)", link.input),
                )
            }
            several => {
                let spelt = |(at, key): &(usize, Key)| {
                    format!(
                        "`{}:{}.{}`",
                        scope.ids[*at].rsplit('/').next().unwrap_or_default(),
                        key.kind,
                        key.name
                    )
                };
                let help = format!(
                    "write {}",
                    several.iter().map(spelt).collect::<Vec<_>>().join(" or ")
                );
                self.fail(
                    span,
                    format!("more than one {kinds} is named `{name}`"),
                    help,
                )
            }
        }
    }

    fn secret(&mut self, written: &Node) -> Option<Data> {
        let name = written.key();
        if !crate::entry::address::is_identifier(name) || name.contains('-') {
            let help = "write the name of an environment variable, such as `!secret APP_TOKEN`, never the value";
            return self.fail(&written.span, "this is not the name of a secret", help);
        }
        if let Some(error) = yiac_config::check_secret_name(written) {
            self.errors.push(error);
            return None;
        }
        self.uses
            .secrets
            .entry(name.to_owned())
            .or_insert_with(|| written.span.clone());
        Some(Data::Code(format!("var.{}", secret_variable(name))))
    }

    fn file(&mut self, written: &Node) -> Option<Data> {
        let span = &written.span;
        let dir = span.path().rsplit_once('/').map_or("", |(dir, _)| dir);
        let is_private = |path: &String| {
            path.split('/')
                .any(|part| [".git", ".yiac"].contains(&part))
                || path == ".env"
        };
        let Some(path) = written
            .text()
            .and_then(|relative| join_path(dir, relative))
            .filter(|path| !is_private(path))
        else {
            return self.fail(
                span,
                "`!file` reads a committed file of this repository",
                "write a path relative to this YAML file",
            );
        };
        if self.file_bytes > MAX_FILE_BYTES {
            return None;
        }
        match self
            .scope
            .tree
            .text(&path)
            .inspect(|text| self.file_bytes += text.len())
        {
            Ok(_) if self.file_bytes > MAX_FILE_BYTES => {
                let message = format!(
                    "`!file` adds more than {} MiB to this stack",
                    MAX_FILE_BYTES >> 20
                );
                self.fail(span, message, "read large files in a module of your own")
            }
            Ok(text) => Some(Data::Text(text)),
            Err(error) => self.fail(
                span,
                format!("cannot read {path}: {error}"),
                "paths are relative to this YAML file",
            ),
        }
    }

    fn join(&mut self, list: &Node) -> Option<Data> {
        if !matches!(list.kind, Kind::List(_)) {
            return self.fail(
                &list.span,
                "`!join` takes a list",
                "write `!join [text, !ref TYPE.NAME.ATTRIBUTE, text]`",
            );
        }
        let parts = conform(list, &Shape::List(Box::new(Shape::Text)), "!join", self);
        Some(Data::Code(format!("join(\"\", {})", parts.to_hcl())))
    }
}

impl Conform for Lower<'_> {
    fn error(&mut self, error: Diagnostic) {
        self.errors.push(error);
    }

    fn tagged(&mut self, tag: Tag, at: &Span, inner: &Node, shape: &Shape) -> Data {
        let is_structure = matches!(
            shape,
            Shape::List(_) | Shape::Tuple(_) | Shape::Map(_) | Shape::Object(_)
        );
        let lowered = match (tag, shape) {
            (_, Shape::Name(link)) => self.fail(
                at,
                "a name is plain text",
                format!("to use a tag, give `{}` instead", link.input),
            ),
            (Tag::Ref, _) => self.reference(inner),
            _ if is_structure => {
                let (wanted, example) = shape.describe();
                self.fail(
                    at,
                    format!("this tag gives text, but the field is {wanted}"),
                    format!("write {example}"),
                )
            }
            (Tag::Secret, _) => self.secret(inner),
            (Tag::File, _) => self.file(inner),
            (Tag::Join, _) => self.join(inner),
            (Tag::Json | Tag::Yaml, _) => {
                let function = if tag == Tag::Json {
                    "jsonencode"
                } else {
                    "yamlencode"
                };
                Some(Data::Code(format!(
                    "{function}({})",
                    conform(inner, &Shape::Document, function, self).to_hcl()
                )))
            }
        };
        lowered.unwrap_or(Data::Null)
    }

    fn named(&mut self, link: &Link, name: &Node) -> Data {
        self.name(link, name).unwrap_or(Data::Null)
    }
}
