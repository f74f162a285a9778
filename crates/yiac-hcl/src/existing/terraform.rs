//! Follows a root module through its local module calls.

use hcl_edit::Span as _;
use hcl_edit::expr::Expression;
use hcl_edit::structure::Block;
use yiac_config::{Diagnostic, Span, is_hcl_module, join_path, json_backend};

use super::Reader;
use crate::attribute;
use crate::paths::Place;

impl Reader<'_> {
    /// Terragrunt lays the files of a `unit` over it.
    pub(super) fn root_module(&mut self, root: &str, unit: Option<&str>) -> Result<(), Diagnostic> {
        let is_loaded = |path: &&String| {
            let name = path
                .rsplit('/')
                .next()
                .unwrap_or_default()
                .trim_end_matches(".json");
            ["terraform.tfvars", ".terraform.lock.hcl"].contains(&name)
                || name.ends_with(".auto.tfvars")
        };
        self.names(root)
            .iter()
            .filter(is_loaded)
            .for_each(|path| self.depend(path));
        for name in self.code.declared.var_files.clone() {
            let missing = || {
                Diagnostic::new(
                    &self.code.span,
                    format!("there is no {name} in `{root}`"),
                    "name a file relative to the stack's folder",
                )
            };
            let path = join_path(root, &name)
                .filter(|path| self.files.tree.read(path).is_ok())
                .ok_or_else(missing)?;
            self.depend(&path);
        }
        self.code.outputs = Some(Default::default());
        let mut pending = vec![root.to_owned()];
        while let Some(dir) = pending.pop() {
            if self.seen.insert(dir.clone()) {
                pending.extend(self.module(root, &dir, unit.filter(|_| dir == root))?);
            }
        }
        Ok(())
    }

    /// Gives the local modules that it calls.
    fn module(
        &mut self,
        root: &str,
        home: &str,
        unit: Option<&str>,
    ) -> Result<Vec<String>, Diagnostic> {
        let mut parsed = Vec::new();
        for path in self
            .names(home)
            .into_iter()
            .chain(unit.map(|it| self.names(it)).unwrap_or_default())
            .filter(|path| is_hcl_module(path))
        {
            self.depend(&path);
            if path.ends_with(".json") {
                self.code.unknown_path.get_or_insert(Span::file(&path));
                self.code.outputs = None;
                let backend = self
                    .files
                    .tree
                    .text(&path)
                    .ok()
                    .and_then(|text| json_backend(&text));
                self.code.backend = backend
                    .filter(|_| home == root)
                    .or(self.code.backend.take());
            } else {
                parsed.push(self.files.parse(&path)?);
            }
        }
        let place = Place {
            files: self.files,
            root,
            home,
            bodies: parsed.iter().map(|it| &it.0).collect(),
        };
        let mut calls = Vec::new();
        for (body, source) in parsed.iter().map(|it| &**it) {
            self.follow_reads(&place, body, source);
            for block in body.blocks() {
                let span = source.span(block.ident.span().unwrap_or_default());
                match attribute(block, "source")
                    .filter(|_| block.has_ident("module"))
                    .map(|it| place.text(it))
                {
                    Some(Ok(local)) if local.starts_with('.') => {
                        calls.extend(join_path(home, &local))
                    }
                    Some(Err(start)) if start.is_empty() || start.starts_with('.') => {
                        _ = self.code.unknown_path.get_or_insert(span.clone())
                    }
                    _ => {}
                }
                self.block(block, span, home == root)?;
            }
        }
        Ok(calls)
    }

    fn block(&mut self, block: &Block, span: Span, is_root: bool) -> Result<(), Diagnostic> {
        let label = |at: usize| block.labels.get(at).map_or("", |label| label.as_str());
        let code = &mut self.code;
        if matches!(block.ident.as_str(), "resource" | "data" | "provider") {
            code.providers.insert(crate::implied(label(0)).to_owned());
        }
        match block.ident.as_str() {
            _ if !is_root => {}
            "resource" => drop(
                code.blocks
                    .insert(format!("{}.{}", label(0), label(1)), span),
            ),
            "module" => drop(code.blocks.insert(format!("module.{}", label(0)), span)),
            "output" => code
                .outputs
                .iter_mut()
                .for_each(|outputs| _ = outputs.insert(label(0).to_owned())),
            "terraform" => {
                let backend = block.body.get_blocks("backend").next();
                let kind = backend
                    .and_then(|it| it.labels.first())
                    .map(|it| it.as_str().to_owned());
                if block.body.has_blocks("cloud") || kind.as_deref() == Some("remote") {
                    return Err(Diagnostic::new(
                        &span,
                        "this stack plans on another service, which keeps the plan",
                        "move it to a backend such as s3",
                    ));
                }
                let text = |value: &Expression| {
                    value
                        .as_str()
                        .map_or_else(|| value.to_string().trim().to_owned(), str::to_owned)
                };
                let options = backend
                    .iter()
                    .flat_map(|it| it.body.attributes())
                    .map(|it| (it.key.as_str().to_owned(), text(&it.value).into()));
                code.backend = kind
                    .map(|kind| (kind, options.collect()))
                    .or(code.backend.take());
            }
            _ => {}
        }
        Ok(())
    }
}
