//! What a generated unit depends on beside its own code, and the check of a unit whose code is fetched.

use yiac_config::{CONFIG_FILE, Diagnostic, Existing, UNIT_FILE};

use super::stack_file::{UnitBlock, units, without_hidden};
use super::{Dependency, ExistingStack, Generated, Reader};
use crate::Files;
use crate::evaluate::{Code, Place, Step};
use crate::text::{ancestors, child, is_plain, parent};

/// The endings of the files that a fetched unit is taken to look for in the folders above it.
const SETTINGS_FILES: [&str; 5] = [".hcl", ".json", ".tfvars", ".yaml", ".yml"];
/// How deep in `values` a path is looked for.
const VALUES_DEPTH: usize = 3;

impl Reader<'_> {
    /// Depends on the stack files that generate the unit.
    pub(super) fn follow_generation(&mut self, unit: &UnitBlock) -> Result<(), Diagnostic> {
        let mut top = String::new();
        let outwards =
            std::iter::successors(Some(unit), |it| it.place().context.generated_by.as_deref());
        for block in outwards {
            let place = block.place();
            top = place.root.to_owned();
            self.stack.sources.extend(block.source.clone());
            self.follow_stack_file(&place)?;
        }
        let own = child(&self.stack.declared.path, UNIT_FILE);
        if unit.folder != self.stack.declared.path && self.context.is_file(&own) {
            let message = format!("this unit would have the same path as {own}");
            return Err(Diagnostic::new(
                &unit.span,
                message,
                "give it another `path`",
            ));
        }
        if unit.source.is_none() {
            self.guess_at_fetched(unit, &top)?;
        }
        self.stack.generated = Some(Generated {
            folder: unit.folder.clone(),
            top,
            is_remote: unit.source.is_none(),
            variables: self.stack.variables.keys().cloned().collect(),
        });
        Ok(())
    }

    /// Depends on a stack file, and on the Terragrunt files that it reads, to any depth.
    fn follow_stack_file(&mut self, place: &Place) -> Result<(), Diagnostic> {
        let file = self.parse(&place.code.files[0].source.path)?;
        let mut pending = self.follow_reads(place, &file);
        let mut seen = std::collections::BTreeSet::new();
        while let Some(path) = pending.pop() {
            self.depend_on_file(&path);
            if self.context.is_file(&path) && seen.insert(path.clone()) {
                let code = Code::new(parent(&path), vec![self.parse(&path)?]);
                let place = Place::new(place.context, &code.folder, &code);
                pending.extend(self.follow_reads(&place, &code.files[0]));
            }
        }
        Ok(())
    }

    /// Fetched code cannot be read yet. It is taken to read the settings above it, and the units that its values name.
    fn guess_at_fetched(&mut self, unit: &UnitBlock, top: &str) -> Result<(), Diagnostic> {
        let (context, place) = (self.context, unit.place());
        for folder in ancestors(top) {
            self.depend_on_some(folder, |it| {
                let is_ours = folder.is_empty() && it.name == CONFIG_FILE;
                let is_settings = SETTINGS_FILES.iter().any(|end| it.name.ends_with(end));
                !it.is_dir && !it.name.starts_with('.') && !is_ours && is_settings
            });
        }
        let siblings = units(context.files, context.home, context.declared, top)?;
        for block in place.code.blocks(&unit.name) {
            let source = crate::attribute(block, "source").map(ToString::to_string);
            let address = source.iter().flat_map(|it| it.split('?').next());
            // It is all that tells a moved unit from a new one.
            (self.stack.blocks).extend(address.map(|it| (it.trim().to_owned(), unit.span.clone())));
            let Some(values) = crate::attribute(block, "values") else {
                continue;
            };
            let texts = (1..=VALUES_DEPTH)
                .flat_map(|depth| place.choices(values, &vec![Step::AnyItem; depth]));
            for text in texts.filter(|it| it.contains('/')) {
                let path = context.home.path(&unit.folder, &text);
                match path.filter(|it| {
                    *it != unit.folder && siblings.iter().any(|other| other.folder == *it)
                }) {
                    Some(other) => {
                        (self.stack.dependencies).push(Dependency::unread(&other, &unit.span))
                    }
                    None if is_plain(&text) => _ = self.follow_path(&[top], &text),
                    None => {}
                }
            }
        }
        Ok(())
    }

    /// The error for a unit that has no file: the stack file that should generate it does not load.
    pub(super) fn missing_unit(&self) -> Diagnostic {
        let context = self.context;
        if let Some(unit) = &context.generated_by {
            let message = format!("this unit's source has no {UNIT_FILE}");
            return Diagnostic::new(&unit.span, message, "correct its `source`");
        }
        let mut above = context.stack_folders_above();
        let error = above.find_map(|dir| units(context.files, context.home, None, dir).err());
        error.unwrap_or_else(|| {
            let path = child(&context.folder, UNIT_FILE);
            Diagnostic::unreadable(&path, &std::io::ErrorKind::InvalidData.into())
        })
    }
}

impl ExistingStack {
    /// Reads a fetched unit now that `files` has it, and gives what was guessed wrongly of it.
    pub fn check_fetched(&self, files: &Files, home: &str) -> Vec<Diagnostic> {
        let mut declared = self.declared.clone();
        declared.path = self.folder().to_owned();
        let span = self.span.clone();
        let fetched = Self::read(files, home, Existing { declared, span });
        let mut errors = fetched.refusals.clone();
        let mut refuse =
            |at: &_, message: String, help: &str| errors.push(Diagnostic::new(at, message, help));
        let copy = "copy the unit's source into this repository";
        for dependency in &fetched.dependencies {
            let other = without_hidden(&dependency.folder);
            if self
                .dependencies
                .iter()
                .all(|it| it.folder != dependency.folder)
            {
                let message = format!(
                    "this fetched unit depends on `{other}`, which its `values` do not name"
                );
                refuse(
                    &dependency.span,
                    message,
                    "add that unit's relative path to its `values`",
                );
            } else if dependency.may_mix_in_mocks() {
                let message =
                    format!("this fetched unit may use mocks beside the outputs of `{other}`");
                refuse(&dependency.span, message, copy);
            }
        }
        for at in fetched.excluded_at.iter().chain(&fetched.spared_at) {
            refuse(
                at,
                "`exclude` is not supported in a fetched unit".into(),
                copy,
            );
        }
        let is_missed = |(path, hash): &(&String, &String)| {
            !hash.is_empty()
                && without_hidden(path) == **path
                && !self.files.contains_key(*path)
                && !yiac_config::in_scope(path, self.folder())
        };
        if let Some((path, _)) = fetched.files.iter().find(is_missed) {
            let message = format!(
                "the fetched unit `{}` reads {path}, and a change there would go unseen",
                self.declared.path
            );
            refuse(&self.span, message, "add that file to `reads`");
        }
        errors
    }
}
