//! Follows a root module through its local module calls.

use std::sync::Arc;

use hcl_edit::expr::Expression;
use hcl_edit::structure::Block;
use yiac_config::{Diagnostic, Span, is_hcl_module, join_path};

use super::{Doubt, Reader};
use crate::evaluate::{Call, Code, Place};
use crate::parsed::Loss;
use crate::text::{UNKNOWN, name};
use crate::{Parsed, attribute, implied};

impl Reader<'_> {
    /// Terragrunt lays the files of a `unit` over it.
    pub(super) fn root_module(&mut self, root: &str, unit: Option<&str>) -> Result<(), Diagnostic> {
        let var_files = self.depend_on_variables(root);
        self.stack.outputs = self.stack.doubt.is_none().then(Default::default);
        let mut modules = vec![self.module(root, unit)?];
        modules[0].var_files = var_files;
        let mut next = 0;
        while next < modules.len() {
            for (folder, block) in self.calls(root, &modules[next]) {
                let known = modules.iter().position(|it| it.folder == folder);
                if known.is_none() {
                    modules.push(self.module(&folder, None)?);
                    self.stack.sources.insert(folder);
                }
                let (callee, caller) = (known.unwrap_or(modules.len() - 1), next);
                if callee > 0 {
                    modules[callee].calls.push(Call { caller, block });
                }
            }
            next += 1;
        }
        for (at, code) in modules.iter().enumerate() {
            let place = Place {
                modules: &modules,
                ..Place::new(self.context, root, code)
            };
            for file in &code.files {
                self.follow_reads(&place, file);
                for block in file.body.blocks() {
                    self.note_provider(block);
                    if at == 0 {
                        self.root_block(block, file.span(&block.ident));
                    }
                }
            }
        }
        let may_hide_backend =
            |it: &&Arc<Parsed>| it.loss == Loss::Blocks && it.source.text.contains("backend");
        let hiding = modules[0].files.iter().find(may_hide_backend);
        match hiding.and_then(|it| it.unparsed.as_ref()) {
            Some(at) if self.stack.backend.is_none() => {
                let message = "cannot parse this file, and so not tell where the state is";
                Err(Diagnostic::new(at, message, "correct the syntax"))
            }
            _ => Ok(()),
        }
    }

    /// Depends on the lock file, and on the variables files that the engine loads or is given. Gives the latter.
    fn depend_on_variables(&mut self, root: &str) -> Vec<String> {
        let mut var_files = Vec::new();
        for path in self.names(root) {
            let name = name(&path).trim_end_matches(".json");
            if name == ".terraform.lock.hcl" {
                self.depend_on_file(&path);
            } else if name == "terraform.tfvars" || name.ends_with(".auto.tfvars") {
                var_files.push(path);
            }
        }
        for name in self.stack.declared.var_files.clone() {
            let path = join_path(root, &name);
            var_files.extend(path.clone());
            let is_made_by_hook = !self.stack.declared.hooks.before_plan.is_empty();
            if !path.is_some_and(|path| is_made_by_hook || self.context.is_file(&path)) {
                self.stack.refusals.push(Diagnostic::new(
                    &self.stack.span,
                    format!("there is no {name} in `{root}`"),
                    "name a file relative to the stack's folder",
                ));
            }
        }
        var_files.iter().for_each(|path| self.depend_on_file(path));
        var_files
    }

    fn module(&mut self, folder: &str, unit: Option<&str>) -> Result<Code, Diagnostic> {
        let mut paths = self.names(folder);
        paths.extend(unit.into_iter().flat_map(|unit| self.names(unit)));
        paths.retain(|path| is_hcl_module(path));
        if paths.is_empty() {
            // The folder may be a submodule that is not checked out.
            self.depend_on_file(folder);
        }
        let files = paths.iter().map(|path| self.parse(path));
        Ok(Code::new(folder, files.collect::<Result<_, _>>()?))
    }

    /// The folder of each local module that `code` calls, with the name of the block.
    fn calls(&mut self, root: &str, code: &Code) -> Vec<(String, String)> {
        let place = Place::new(self.context, root, code);
        let mut calls = Vec::new();
        for file in &code.files {
            for block in file.body.get_blocks("module") {
                let sources = attribute(block, "source").map(|it| place.choices(it, &[]));
                for source in sources.unwrap_or_default() {
                    match self.context.home.path(&code.folder, &source) {
                        _ if !source.starts_with(['.', UNKNOWN]) => {}
                        Some(folder) => calls.push((folder, format!("module.{}", label(block, 0)))),
                        None => self.doubt(Doubt::Path(file.span(&block.ident))),
                    }
                }
            }
        }
        calls
    }

    fn note_provider(&mut self, block: &Block) {
        if matches!(block.ident.as_str(), "resource" | "data" | "provider") {
            let provider = implied(label(block, 0));
            self.stack.providers.insert(provider.to_owned());
        }
    }

    fn root_block(&mut self, block: &Block, span: Span) {
        let (stack, first) = (&mut self.stack, label(block, 0));
        match block.ident.as_str() {
            "resource" => _ = (stack.blocks).insert(format!("{first}.{}", label(block, 1)), span),
            "module" => _ = stack.blocks.insert(format!("module.{first}"), span),
            "output" => (stack.outputs.iter_mut()).for_each(|it| _ = it.insert(first.to_owned())),
            "terraform" => self.backend(block, &span),
            _ => {}
        }
    }

    fn backend(&mut self, terraform: &Block, span: &Span) {
        let backend = terraform.body.get_blocks("backend").next();
        let kind = backend.map(|it| label(it, 0));
        if terraform.body.has_blocks("cloud") || kind == Some("remote") {
            self.refuse_remote_runs(span);
        }
        let Some((kind, backend)) = kind.zip(backend) else {
            return;
        };
        let text = |value: &Expression| {
            let written = || value.to_string().trim().to_owned();
            value.as_str().map_or_else(written, str::to_owned)
        };
        let options = backend.body.attributes();
        let options = options.map(|it| (it.key.as_str().to_owned(), text(&it.value).into()));
        // The engine reads override files last, whatever their names.
        let is_override = span.path().contains("override.");
        if is_override || self.stack.backend.is_none() {
            self.stack.backend = Some((kind.to_owned(), options.collect()));
        }
    }
}

pub(super) fn label(block: &Block, at: usize) -> &str {
    block.labels.get(at).map_or("", |label| label.as_str())
}
