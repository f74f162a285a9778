//! Follows a module through its local calls, and gathers every file that it needs.

use std::collections::BTreeSet;
use std::sync::Arc;

use hcl_edit::Span as _;
use hcl_edit::expr::Expression;
use yiac_config::{
    Diagnostic, Entry, Heredocs, Source, Span, Tree, is_hcl_module, join_path, walk,
    without_comments,
};
use yiac_hcl::{File, attribute, mentions, parse_hcl};

use super::Module;
use super::declarations::{Depth, declare};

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
                let depth = if next == dir {
                    Depth::Top
                } else {
                    Depth::Called
                };
                pending.extend(reader.folder(&next, depth)?);
            }
        }
        Ok(reader.module)
    }
}

struct Reader<'a> {
    tree: &'a dyn Tree,
    mount: &'a str,
    module: Module,
}

impl Reader<'_> {
    /// Reads one folder of HCL, and gives the local modules that it calls.
    fn folder(&mut self, dir: &str, depth: Depth) -> Result<Vec<String>, Diagnostic> {
        let is_top = depth == Depth::Top;
        let (mut calls, mut codes) = (Vec::new(), Vec::new());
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
                if is_top {
                    self.module.arguments.add(block);
                }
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
                    _ => declare(&mut self.module, block, depth, &span)?,
                }
            }
            let code = without_comments(&source.text, Heredocs::Text);
            if self.mount == "consumer" {
                refuse_unseen_reads(&code, &source)?;
            }
            codes.push(code);
        }
        let is_handed_on = codes.iter().any(|code| mentions::hands_on_own_folder(code));
        for code in &codes {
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

/// Refuses code that reads a file which we could not copy or fingerprint. `code` is `source` less its comments.
fn refuse_unseen_reads(code: &str, source: &Arc<Source>) -> Result<(), Diagnostic> {
    let refuse = |at: usize, message: &str, help: &str| {
        Err(Diagnostic::new(&source.span(at..at), message, help))
    };
    if let Some(at) = mentions::reads_cwd(code) {
        let message = "a change to a file that is read through `path.cwd` would affect no stack";
        return refuse(at, message, "start the path with `${path.module}/`");
    }
    if let Some(at) = mentions::climbs_unseen(code) {
        let message = "a change to a file that is reached in this way would affect no stack";
        return refuse(at, message, "write `${path.module}/../FOLDER`");
    }
    Ok(())
}
