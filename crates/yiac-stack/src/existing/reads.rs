//! Finds the files that HCL reads.

use hcl_edit::Span as _;
use hcl_edit::expr::{Expression, ObjectKey, ObjectValue};
use hcl_edit::structure::{Attribute, Block, Body};
use hcl_edit::visit::{Visit, visit_attr, visit_expr, visit_object_item};
use yiac_config::Source;

use super::Reader;
use super::paths::{Place, Text, resolve};
use crate::catalog::module::key_name;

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

/// Finds each call that reads files, and each other text that seems to be a path.
struct Reads<'a> {
    place: &'a Place<'a>,
    /// With the function that reads it, and the call's offset.
    found: Vec<(Text, String, usize)>,
}

/// Whether it is written with a first `/`, as a URL's or a role's path is, and so is no folder of ours.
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
        self.found
            .extend((is_path && (name != "source" || is_file())).then_some((
                path,
                String::new(),
                0,
            )));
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
            self.found.push((
                path.map(bare).map_err(bare),
                flag.unwrap_or_default().into(),
                at,
            ));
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
                self.found
                    .extend(path.map(|path| (path, name.to_owned(), at)));
            }
            Expression::String(_) | Expression::StringTemplate(_) => self.built(node),
            _ => {}
        }
        visit_expr(self, node);
    }
}

impl Reader<'_> {
    /// Depends on all that `body` reads, and gives the Terragrunt files among that.
    pub(super) fn follow_reads(
        &mut self,
        place: &Place,
        body: &Body,
        source: &std::sync::Arc<Source>,
    ) -> Vec<String> {
        let mut reads = Reads {
            place,
            found: Vec::new(),
        };
        reads.visit_body(body);
        let mut configs = Vec::new();
        for (text, function, at) in reads.found {
            let is_config = function == "read_terragrunt_config";
            let known = match &text {
                Ok(path) => Some(path.as_str()),
                Err(start) => start
                    .rsplit_once('/')
                    .map(|(dir, _)| if dir.is_empty() { "/" } else { dir })
                    .filter(|_| !is_config),
            };
            // The engine starts a relative path at the root, and Terragrunt at the file.
            let is_terragrunt = source.path.ends_with(".hcl");
            let starts = [place.root]
                .into_iter()
                .chain(is_terragrunt.then_some(place.home));
            let paths: Vec<_> = starts.filter_map(|from| resolve(from, known?)).collect();
            if paths.is_empty() && !function.is_empty() {
                self.code
                    .unknown_path
                    .get_or_insert_with(|| source.span(at..at));
            }
            paths.iter().for_each(|path| self.depend(path));
            configs.extend(paths.into_iter().filter(|_| is_config));
        }
        configs
    }
}
