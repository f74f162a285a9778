//! Finds the files that HCL reads.

use hcl_edit::Span as _;
use hcl_edit::expr::{Expression, ObjectKey, ObjectValue};
use hcl_edit::structure::{Attribute, Block, Body};
use hcl_edit::visit::{Visit, visit_attr, visit_expr, visit_object_item};

use crate::key_name;
use crate::paths::{Place, Text, resolve};

/// An argument whose name ends in one of these may name a file or a folder.
const PATH_WORDS: [&str; 9] = [
    "chart",
    "context",
    "dir",
    "directory",
    "file",
    "filename",
    "folder",
    "path",
    "source",
];

/// A path that some code reads, or may read.
pub(crate) struct Read {
    pub path: Text,
    pub via: Via,
    /// The offset of the call or the flag.
    pub at: usize,
}

/// How we know that a path is read.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Via {
    /// The text only seems to be a path, so nothing is lost if it leads nowhere.
    Guess,
    /// A function such as `file`, or a flag such as `-var-file`.
    FunctionOrFlag,
    /// `read_terragrunt_config`, whose file may read others in turn.
    TerragruntConfig,
}

/// Each call in `body` that reads files, and each other text that seems to be a path.
pub(crate) fn find(place: &Place, body: &Body) -> Vec<Read> {
    let mut reads = Reads {
        place,
        found: Vec::new(),
    };
    reads.visit_body(body);
    reads.found
}

struct Reads<'a> {
    place: &'a Place<'a>,
    found: Vec<Read>,
}

/// Whether `text` is written with a first `/`, as a URL's or a role's path is, and so is no folder of ours.
fn is_absolute(text: &Expression) -> bool {
    let text = text
        .as_func_call()
        .and_then(|format| format.args.get(0))
        .unwrap_or(text);
    let first = text
        .as_string_template()
        .and_then(|it| it.iter().next()?.as_literal())
        .map(|it| it.as_str());
    first
        .or(text.as_str())
        .is_some_and(|start| start.starts_with('/'))
}

impl Reads<'_> {
    fn argument(&mut self, name: &str, value: &Expression) {
        let word = name.rsplit('_').next().unwrap_or_default();
        if !PATH_WORDS.contains(&word) || name == "config_path" {
            return;
        }
        let path = self.place.text(value);
        let (Ok(start) | Err(start)) = &path;
        // A module's folder is followed by what its code reads.
        let is_file = || {
            resolve(self.place.root, start)
                .is_some_and(|it| self.place.files.tree.read(&it).is_ok())
        };
        let is_path = !start.is_empty() && !is_absolute(self.place.behind_locals(value));
        if is_path && (name != "source" || is_file()) {
            self.found.push(Read {
                path,
                via: Via::Guess,
                at: 0,
            });
        }
    }

    /// Takes a text that is built on a folder of the repository, or that a flag gives to the engine.
    fn built(&mut self, node: &Expression) {
        let path = self.place.text(node);
        let (Ok(start) | Err(start)) = &path;
        let flag = ["-var-file=", "-backend-config="]
            .into_iter()
            .find(|flag| start.starts_with(flag));
        if flag.is_some() || (start.starts_with('/') && !is_absolute(node)) {
            let bare = |text: String| text[flag.map_or(0, str::len)..].to_owned();
            let at = node.span().map_or(0, |span| span.start);
            self.found.push(Read {
                path: path.map(bare).map_err(bare),
                via: flag.map_or(Via::Guess, |_| Via::FunctionOrFlag),
                at,
            });
        }
    }
}

impl Visit for Reads<'_> {
    // A local often names a wide folder, of which only its uses say what is read.
    fn visit_block(&mut self, node: &Block) {
        match node.has_ident("locals") {
            true => node
                .body
                .attributes()
                .for_each(|local| self.visit_expr(&local.value)),
            false => self.visit_body(&node.body),
        }
    }

    fn visit_attr(&mut self, node: &Attribute) {
        self.argument(node.key.as_str(), &node.value);
        visit_attr(self, node);
    }

    fn visit_object_item(&mut self, key: &ObjectKey, value: &ObjectValue) {
        self.argument(key_name(key).unwrap_or_default(), value.expr());
        visit_object_item(self, key, value);
    }

    fn visit_expr(&mut self, node: &Expression) {
        let at = node.span().map_or(0, |span| span.start);
        match node {
            Expression::FuncCall(call) if call.name.name.as_str() == "format" => self.built(node),
            Expression::FuncCall(call) if call.name.namespace.is_empty() => {
                let (name, argument) = (call.name.name.as_str(), |at| {
                    call.args.get(at).map(|it| self.place.text(it))
                });
                let is_reader = name.starts_with("file")
                    || name.ends_with("_file")
                    || ["templatefile", "read_terragrunt_config", "mark_as_read"].contains(&name);
                let path = match (name, argument(0)) {
                    // The pattern's fixed start narrows the folder.
                    ("fileset", Some(Ok(dir))) => {
                        let pattern = argument(1)
                            .map_or(String::new(), |it| it.unwrap_or_else(|start| start));
                        Some(Err(format!(
                            "{dir}/{}",
                            pattern
                                .split(['*', '?', '[', '{'])
                                .next()
                                .unwrap_or_default()
                        )))
                    }
                    // A script's output could depend on anything.
                    ("run_cmd", _) => Some(Err(String::new())),
                    (_, path) => path.filter(|_| is_reader),
                };
                let via = match name {
                    "read_terragrunt_config" => Via::TerragruntConfig,
                    _ => Via::FunctionOrFlag,
                };
                self.found.extend(path.map(|path| Read { path, via, at }));
            }
            Expression::String(_) | Expression::StringTemplate(_) => self.built(node),
            _ => {}
        }
        visit_expr(self, node);
    }
}
