//! Follows a Terragrunt unit through its includes, reads, source and dependencies.

use std::collections::BTreeSet;

use hcl_edit::expr::Expression;
use hcl_edit::structure::Block;
use yiac_config::{Diagnostic, Span, UNIT_FILES, find_existing, has_code};

use super::variables::behind_state;
use super::{Dependency, Doubt, Reader};
use crate::attribute;
use crate::evaluate::{Choices, Code, Place, Step, named};
use crate::parsed::Loss;
use crate::text::{TOP, UNKNOWN, child, name, parent};

/// What a unit's files say, gathered from the unit's own file outwards.
#[derive(Default)]
struct Unit {
    /// The files that are still to read, each with the folder that it is worked out for.
    pending: Vec<(String, String)>,
    source: Option<Source>,
    /// All their text, which is searched for reads of dependencies.
    text: String,
    has_exclusion: bool,
    state_variables: BTreeSet<String>,
}

/// The `source` of a `terraform` block.
struct Source {
    choices: Choices,
    written: String,
    span: Span,
}

/// The folders or files that a path may name. The order of stacks rests on them, so each must be known.
fn known_paths(
    place: &Place,
    path: &Expression,
    steps: &[Step],
    span: &Span,
) -> Result<Vec<String>, Diagnostic> {
    let choices = place.choices(path, steps);
    let paths: Option<_> = choices.iter().map(|it| place.path(it)).collect();
    paths.ok_or_else(|| {
        let message = "cannot work out this path, and so not the order of stacks";
        let help = "write it with text, locals, the variables under `env`, and functions such as find_in_parent_folders";
        Diagnostic::new(span, message, help)
    })
}

impl Reader<'_> {
    pub(super) fn unit(&mut self) -> Result<(), Diagnostic> {
        let folder = &*self.context.folder;
        if let Some(block) = &self.context.generated_by {
            self.follow_generation(block)?;
            if self.context.copy_of.is_none() {
                return Ok(());
            }
        }
        self.depend_on_copied(folder);
        // Terragrunt prefers the JSON file.
        let mut own = UNIT_FILES.iter().rev().map(|name| child(folder, name));
        let own = own.find(|path| self.context.is_file(path));
        let own = own.ok_or_else(|| self.missing_unit())?;
        let mut unit = Unit {
            pending: vec![(own, folder.to_owned())],
            ..Unit::default()
        };
        let mut seen = BTreeSet::new();
        while let Some((path, root)) = unit.pending.pop() {
            self.depend_on_file(&path);
            if self.context.is_file(&path) && seen.insert((path.clone(), root.clone())) {
                self.config(&path, &root, &mut unit)?;
            }
        }
        (self.stack.dependencies.iter_mut()).try_for_each(|it| it.find_reads(&unit.text))?;
        self.stack.mark_state_variables(unit.state_variables);
        match unit.source {
            Some(source) => self.source(source),
            None => self.root_module(folder, None),
        }
    }

    /// Terragrunt copies a unit's folder beside its module, less what is hidden.
    fn depend_on_copied(&mut self, unit: &str) {
        let context = self.context;
        let holds_units = |name: &str| {
            !find_existing(context.files.tree, &context.committed(&child(unit, name))).is_empty()
        };
        self.depend_on_some(unit, |it| {
            !(it.name.starts_with('.') || (it.is_dir && holds_units(&it.name)))
        });
        let lock = child(unit, ".terraform.lock.hcl");
        if context.is_file(&lock) {
            self.depend_on_file(&lock);
        }
    }

    fn config(&mut self, path: &str, root: &str, unit: &mut Unit) -> Result<(), Diagnostic> {
        let code = Code::new(parent(path), vec![self.parse(path)?]);
        let (place, file) = (Place::new(self.context, root, &code), &code.files[0]);
        // The rest may name a dependency, whose mocks must never be applied.
        if let Some(at) = file.unparsed.as_ref().filter(|_| file.loss == Loss::Blocks) {
            let message = "cannot parse this file, and so not tell the order of stacks";
            return Err(Diagnostic::new(at, message, "correct the syntax"));
        }
        let configs = self.follow_reads(&place, file).into_iter();
        (unit.pending).extend(configs.map(|it| (it.clone(), parent(&it).to_owned())));
        unit.text += &file.source.text;
        // A file that is only read gives the unit nothing but its dependencies.
        let is_merged = root == self.context.folder;
        if is_merged {
            unit.state_variables.extend(behind_state(&place, file));
            unit.has_exclusion = unit.has_exclusion || self.exclusion(&place, file);
        }
        for block in file.body.blocks() {
            let span = file.span(&block.ident);
            let paths = |key: &str, steps: &[Step]| match attribute(block, key) {
                Some(path) => known_paths(&place, path, steps, &span),
                None => Ok(Vec::new()),
            };
            let others = match block.ident.as_str() {
                "dependency" => paths("config_path", &[])?,
                "dependencies" => paths("paths", &[Step::AnyItem])?,
                _ => Vec::new(),
            };
            for other in others {
                let other = match UNIT_FILES.contains(&name(&other)) {
                    true => parent(&other),
                    false => &other,
                };
                let dependency = Dependency::new(&place, block, other, &span);
                self.stack.dependencies.push(dependency);
            }
            match block.ident.as_str() {
                "include" => {
                    let included = paths("path", &[])?.into_iter();
                    unit.pending
                        .extend(included.map(|it| (it, root.to_owned())));
                }
                "terraform" if is_merged => self.terraform_block(&place, block, &span, unit),
                "remote_state" if is_merged => {
                    let backend = attribute(block, "backend").and_then(|it| place.text(it));
                    if matches!(backend.as_deref(), Some("remote" | "cloud")) {
                        self.refuse_remote_runs(&span);
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn terraform_block(&mut self, place: &Place, block: &Block, span: &Span, unit: &mut Unit) {
        if let Some(source) = attribute(block, "source") {
            unit.source.get_or_insert_with(|| Source {
                choices: place.choices(source, &[]),
                written: source.to_string(),
                span: span.clone(),
            });
        }
        let items = |block: &Block, key: &str| {
            let list = attribute(block, key).map(|it| place.choices(it, &[Step::AnyItem]));
            list.unwrap_or_default()
        };
        for pattern in items(block, "include_in_copy") {
            let start = pattern.trim_start_matches("./");
            let start = start.split(['/', '*', '?', '[', '{', UNKNOWN]).next();
            let start = start.unwrap_or_default();
            self.depend_on_some(place.root, |it| {
                it.name.starts_with('.') && it.name.starts_with(start)
            });
        }
        for extra in block.body.get_blocks("extra_arguments") {
            for key in ["required_var_files", "optional_var_files"] {
                self.follow_paths(&[place.root], &items(extra, key), span);
            }
            let chosen =
                attribute(extra, "env_vars").map(|it| place.choices(it, &[named("TF_WORKSPACE")]));
            let declared = self.stack.declared.workspace.as_deref();
            let is_other =
                |name: &String| !name.contains(UNKNOWN) && name != declared.unwrap_or("default");
            if let Some(name) = chosen.unwrap_or_default().into_iter().find(is_other) {
                self.stack.refusals.push(Diagnostic::new(
                    span,
                    format!("this chooses the workspace `{name}` for only some commands"),
                    format!("add `workspace: {name}` to the stack's entry, so that all use it"),
                ));
            }
        }
    }

    fn source(&mut self, source: Source) -> Result<(), Diagnostic> {
        let (context, unit) = (self.context, &*self.context.folder);
        let has_remote_mark = |text: &str| {
            let marks = ["ref=", "version=", "::", "://"];
            marks.iter().any(|mark| text.contains(mark))
        };
        for text in &source.choices {
            let folder = context.home.path(unit, text);
            let has_module =
                |dir: &String| has_code(context.files.tree, &context.committed(dir)).is_some();
            let is_local =
                text.starts_with(['.', '/', TOP]) || folder.as_ref().is_some_and(has_module);
            match folder {
                Some(folder) if is_local => {
                    self.root_module(&folder, Some(unit).filter(|unit| *unit != folder))?;
                    self.stack
                        .sources
                        .extend((folder != unit).then_some(folder));
                }
                _ => {
                    let is_remote = !text.contains(UNKNOWN)
                        || has_remote_mark(&source.written)
                        || has_remote_mark(text);
                    if is_local || !is_remote {
                        self.doubt(Doubt::Path(source.span.clone()));
                    }
                    // It is all that tells a moved unit from a new one.
                    let address = source.written.split('?').next().unwrap_or_default();
                    (self.stack.blocks).insert(address.trim().to_owned(), source.span.clone());
                }
            }
        }
        if source.choices.len() > 1 {
            self.stack.outputs = None;
        }
        Ok(())
    }
}
