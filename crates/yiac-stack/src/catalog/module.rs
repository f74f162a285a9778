//! Reads one module: its inputs, outputs and providers, and every file that it needs.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use hcl_edit::Span as _;
use hcl_edit::expr::{Expression, ObjectKey};
use hcl_edit::structure::{Block, Body};
use sha2::{Digest, Sha256};
use yiac_config::{
    Diagnostic, Entry, Field, MemoryTree, Shape, Source, Span, Tree, is_hcl_module, join_path, walk,
};

use crate::catalog::mentions;

#[derive(Debug)]
pub struct File {
    pub bytes: Vec<u8>,
    pub executable: bool,
    pub(crate) hash: String,
}

/// The versions of a provider that a module accepts.
pub(crate) struct Constraint {
    /// What the module calls the provider.
    pub provider: String,
    pub source: Option<String>,
    pub versions: String,
}

#[derive(Default)]
pub struct Module {
    /// Its folder in a prepared root.
    pub dir: String,
    pub inputs: BTreeMap<String, Field>,
    pub sensitive_inputs: BTreeSet<String>,
    /// Whether each is sensitive.
    pub outputs: BTreeMap<String, bool>,
    /// Local name to source, where the module declares one.
    pub providers: BTreeMap<String, Option<String>>,
    /// Its own, and those of the local modules that it calls.
    pub(crate) constraints: Vec<Constraint>,
    /// The providers that it makes resources with.
    pub manages: BTreeSet<String>,
    /// `TYPE.NAME` of each resource in its own folder.
    pub resources: Vec<String>,
    /// Those among `resources` that have a `count`.
    pub(crate) counted: BTreeSet<String>,
    /// Whether it calls any module, local or not.
    pub(crate) calls_others: bool,
    /// The name and folder of each local module that its own folder calls.
    pub(crate) calls: Vec<(String, String)>,
    /// By path in a prepared root.
    pub files: BTreeMap<String, Arc<File>>,
}

impl File {
    pub(crate) fn read(tree: &dyn Tree, path: &str) -> Result<Arc<Self>, Diagnostic> {
        let bytes = tree
            .read(path)
            .map_err(|error| Diagnostic::unreadable(path, &error))?;
        let executable = tree.is_executable(path);
        Ok(Arc::new(Self {
            hash: format!("{:x} {executable}", Sha256::digest(&bytes)),
            bytes,
            executable,
        }))
    }
}

pub(crate) fn parse_hcl(tree: &dyn Tree, path: &str) -> Result<(Body, Arc<Source>), Diagnostic> {
    let source = Source::new(
        path,
        tree.text(path)
            .map_err(|error| Diagnostic::unreadable(path, &error))?,
    );
    match source.text.parse::<Body>() {
        Ok(body) => Ok((body, source)),
        Err(error) => {
            let at = error.location().offset();
            Err(Diagnostic::new(
                &source.span(at..at),
                format!("invalid HCL: {}", error.message()),
                "correct the syntax",
            ))
        }
    }
}

pub(crate) fn attribute<'a>(block: &'a Block, name: &str) -> Option<&'a Expression> {
    block
        .body
        .get_attribute(name)
        .map(|attribute| &attribute.value)
}

pub(crate) fn description(block: &Block) -> String {
    match attribute(block, "description") {
        Some(Expression::HeredocTemplate(text)) => text.template.to_string().trim().to_owned(),
        other => other
            .and_then(Expression::as_str)
            .unwrap_or_default()
            .to_owned(),
    }
}

impl Module {
    /// `mount` is the folder of a prepared root that stands for `tree`.
    pub fn read(tree: &dyn Tree, mount: &str, dir: &str) -> Result<Self, Diagnostic> {
        let mut reader = Reader {
            tree,
            mount,
            module: Self {
                dir: format!("{mount}/{dir}"),
                ..Self::default()
            },
        };
        let mut pending = vec![dir.to_owned()];
        let mut seen = BTreeSet::new();
        while let Some(next) = pending.pop() {
            if seen.insert(next.clone()) {
                pending.extend(reader.folder(&next, next == dir)?);
            }
        }
        Ok(reader.module)
    }

    /// Its folder in the tree that it came from.
    pub fn home(&self) -> &str {
        self.dir.split_once('/').map_or("", |(_, home)| home)
    }

    pub(crate) fn is_from_platform(&self) -> bool {
        self.dir.starts_with("platform/")
    }

    /// The HCL of its own folder.
    pub(crate) fn parsed(&self) -> Vec<(Body, Arc<Source>)> {
        let parse = |(path, file): (&String, &Arc<File>)| {
            let name = path
                .strip_prefix(&self.dir)?
                .strip_prefix('/')
                .filter(|it| it.ends_with(".tf") && !it.contains('/'))?;
            let path = format!("{}/{name}", self.home());
            parse_hcl(&MemoryTree([(path.clone(), &file.bytes)].into()), &path).ok()
        };
        self.files.iter().filter_map(parse).collect()
    }

    /// The resource called `this`, preferring the one of the module's own type.
    pub fn main_resource(&self, kind: &str) -> Option<&str> {
        let mains = || {
            self.resources
                .iter()
                .filter(|address| address.ends_with(".this"))
        };
        let only = mains().next().filter(|_| mains().count() == 1);
        mains()
            .find(|address| **address == format!("{kind}.this"))
            .or(only)
            .map(String::as_str)
    }
}

struct Reader<'a> {
    tree: &'a dyn Tree,
    mount: &'a str,
    module: Module,
}

impl Reader<'_> {
    /// Reads one folder of HCL, and gives the local modules that it calls.
    fn folder(&mut self, dir: &str, is_top: bool) -> Result<Vec<String>, Diagnostic> {
        let (mut calls, mut sources) = (Vec::new(), Vec::new());
        let mut files = self.include_folder(dir)?;
        files.retain(|path| {
            is_hcl_module(path) && path.rsplit_once('/').map_or("", |(at, _)| at) == dir
        });
        files.sort_by_key(|path| {
            ["/override.", "_override."]
                .iter()
                .any(|name| path[dir.len()..].contains(name))
        });
        for path in &files {
            if path.ends_with(".json") {
                let json: serde_json::Value =
                    serde_json::from_str(&self.tree.text(path).unwrap_or_default())
                        .unwrap_or_default();
                if is_top && json.get("variable").is_some() {
                    let message = "variables in JSON cannot be read";
                    return Err(Diagnostic::new(
                        &Span::file(path),
                        message,
                        "declare them in a .tf file",
                    ));
                }
                continue;
            }
            let (body, source) = parse_hcl(self.tree, path)?;
            for block in body.blocks() {
                let span = source.span(block.ident.span().unwrap_or_default());
                self.module.calls_others |= block.has_ident("module");
                match attribute(block, "source").and_then(Expression::as_str) {
                    Some(local) if block.has_ident("module") && local.starts_with('.') => {
                        let called = self.local_call(dir, local, &span)?;
                        self.module.calls.extend(
                            block
                                .labels
                                .first()
                                .filter(|_| is_top)
                                .map(|name| (name.as_str().to_owned(), called.clone())),
                        );
                        calls.push(called);
                    }
                    _ => self.block(block, is_top, &span)?,
                }
            }
            if let Some(at) = mentions::reads_cwd(&source.text).filter(|_| self.mount == "consumer")
            {
                let message =
                    "a change to a file that is read through `path.cwd` would affect no stack";
                return Err(Diagnostic::new(
                    &source.span(at..at),
                    message,
                    "start the path with `${path.module}/`",
                ));
            }
            if let Some(at) =
                mentions::climbs_unseen(&source.text).filter(|_| self.mount == "consumer")
            {
                let message =
                    "a change to a file that is reached in this way would affect no stack";
                return Err(Diagnostic::new(
                    &source.span(at..at),
                    message,
                    "write `${path.module}/../FOLDER`",
                ));
            }
            sources.push(source);
        }
        let is_handed_on = sources
            .iter()
            .any(|it| mentions::hands_on_own_folder(&it.text));
        for code in sources.iter().map(|it| &it.text) {
            let climbing = mentions::climbing(code).filter(|_| is_handed_on);
            mentions::below_own_folder(code)
                .chain(climbing)
                .try_for_each(|path| self.include_mentioned(dir, path))?;
        }
        Ok(calls)
    }

    fn local_call(&self, dir: &str, source: &str, span: &Span) -> Result<String, Diagnostic> {
        let exists = |path: &String| {
            self.tree
                .list(path)
                .is_ok_and(|entries| !entries.is_empty())
        };
        join_path(dir, source).filter(exists).ok_or_else(|| {
            Diagnostic::new(
                span,
                format!("there is no module at `{source}`"),
                "name a folder inside this repository",
            )
        })
    }

    fn block(&mut self, block: &Block, is_top: bool, span: &Span) -> Result<(), Diagnostic> {
        let label = |at: usize| {
            block
                .labels
                .get(at)
                .map(|label| label.as_str().to_owned())
                .unwrap_or_default()
        };
        let is_sensitive = attribute(block, "sensitive")
            .and_then(Expression::as_bool)
            .unwrap_or_default();
        let module = &mut self.module;
        match block.ident.as_str() {
            "variable" if is_top => {
                // An override file changes only what it names.
                let input = module
                    .inputs
                    .entry(label(0))
                    .or_insert(Field::new(Shape::Any, true));
                if let Some(written) = attribute(block, "type") {
                    input.shape = shape_of(written).ok_or_else(|| {
                        let help = "use string, number, bool, any, list(), set(), map(), tuple() and object()";
                        Diagnostic::new(span, format!("cannot read the type of `{}`", label(0)), help)
                    })?;
                }
                input.required &= attribute(block, "default").is_none();
                if attribute(block, "description").is_some() {
                    input.description = description(block);
                }
                module
                    .sensitive_inputs
                    .extend(is_sensitive.then(|| label(0)));
            }
            "output" if is_top && attribute(block, "ephemeral").is_none() => {
                *module.outputs.entry(label(0)).or_default() |= is_sensitive;
            }
            kind @ ("resource" | "data" | "ephemeral") => {
                if attribute(block, "provider").is_none() {
                    module
                        .providers
                        .entry(crate::provider::implied(&label(0)).to_owned())
                        .or_default();
                }
                module.manages.extend(
                    (kind == "resource").then(|| crate::provider::implied(&label(0)).to_owned()),
                );
                let own =
                    (is_top && kind == "resource").then(|| format!("{}.{}", label(0), label(1)));
                module
                    .counted
                    .extend(own.clone().filter(|_| attribute(block, "count").is_some()));
                module.resources.extend(own);
            }
            "terraform" => {
                for required in block
                    .body
                    .get_blocks("required_providers")
                    .flat_map(|it| it.body.attributes())
                {
                    let field = |name: &str| {
                        let (_, value) = required
                            .value
                            .as_object()?
                            .iter()
                            .find(|it| key_name(it.0) == Some(name))?;
                        value.expr().as_str()
                    };
                    let (provider, source) = (
                        required.key.as_str().to_owned(),
                        field("source").map(str::to_lowercase),
                    );
                    module.providers.insert(provider.clone(), source.clone());
                    let versions = field("version")
                        .or(required.value.as_str())
                        .map(str::to_owned);
                    module
                        .constraints
                        .extend(versions.map(|versions| Constraint {
                            provider,
                            source,
                            versions,
                        }));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn include(&mut self, path: &str) -> Result<(), Diagnostic> {
        self.module.files.insert(
            format!("{}/{path}", self.mount),
            File::read(self.tree, path)?,
        );
        Ok(())
    }

    /// Includes what the engine may need. Editing a module's tests or its manual affects no stack.
    fn include_folder(&mut self, dir: &str) -> Result<Vec<String>, Diagnostic> {
        let skip = |entry: &Entry| {
            [".terraform", "._", ".#"]
                .iter()
                .any(|start| entry.name.starts_with(start))
                || [".git", ".yiac", ".DS_Store"].contains(&&*entry.name)
        };
        let mut files =
            walk(self.tree, dir, &skip).map_err(|error| Diagnostic::unreadable(dir, &error))?;
        files.retain(|path| {
            let first = path[dir.len()..]
                .trim_start_matches('/')
                .split('/')
                .next()
                .unwrap_or_default();
            ![
                "tests",
                "examples",
                "README.md",
                "example.yaml",
                "module.yaml",
                "module.yml",
            ]
            .contains(&first)
                && !path.ends_with(".tftest.hcl")
        });
        files.iter().try_for_each(|path| self.include(path))?;
        Ok(files)
    }

    /// Includes the file at a path from `dir`; where the name is computed, the folder that holds it.
    fn include_mentioned(&mut self, dir: &str, written: &str) -> Result<(), Diagnostic> {
        match join_path(dir, mentions::fixed_part(written)) {
            Some(path) if self.tree.read(&path).is_ok() => self.include(&path),
            Some(path) if path != dir && !path.is_empty() => self.include_folder(&path).map(drop),
            _ => Ok(()),
        }
    }
}

pub(crate) fn key_name(key: &ObjectKey) -> Option<&str> {
    match key {
        ObjectKey::Ident(name) => Some(name.as_str()),
        ObjectKey::Expression(name) => name.as_str(),
    }
}

fn shape_of(written: &Expression) -> Option<Shape> {
    let (name, argument) = match written {
        Expression::Variable(name) => (name.as_str(), None),
        Expression::FuncCall(call) => (call.name.name.as_str(), call.args.iter().next()),
        Expression::Parenthesis(inner) => return shape_of(inner.inner()),
        _ => return None,
    };
    let element = || argument.map_or(Some(Shape::Any), shape_of).map(Box::new);
    Some(match name {
        "any" => Shape::Any,
        "string" => Shape::Text,
        "number" => Shape::Number,
        "bool" => Shape::Bool,
        "optional" => *element()?,
        "list" | "set" => Shape::List(element()?),
        "map" => Shape::Map(element()?),
        "tuple" => Shape::Tuple(
            argument?
                .as_array()?
                .iter()
                .map(shape_of)
                .collect::<Option<_>>()?,
        ),
        "object" => {
            let fields = argument?.as_object()?.iter().map(|(key, value)| {
                let required = value
                    .expr()
                    .as_func_call()
                    .is_none_or(|call| call.name.name.as_str() != "optional");
                Some((
                    key_name(key)?.to_owned(),
                    Field::new(shape_of(value.expr())?, required),
                ))
            });
            Shape::Object(fields.collect::<Option<_>>()?)
        }
        _ => return None,
    })
}
