//! Follows a Terragrunt unit through its includes, reads, source and dependencies.

use hcl_edit::Span as _;
use hcl_edit::expr::Expression;
use yiac_config::{Diagnostic, UNIT_FILE, find_existing, has_code, join_path};

use super::Reader;
use super::dependency::{Dependency, may_hold};
use crate::attribute;
use crate::paths::{Place, parent, resolve};

impl Reader<'_> {
    pub(super) fn unit(&mut self, unit: &str) -> Result<(), Diagnostic> {
        // Terragrunt copies them all beside the module.
        let is_copied = |path: &&String| {
            !path.contains(".tfstate")
                && (!path.contains("/.") || path.ends_with(".terraform.lock.hcl"))
        };
        self.names(unit)
            .iter()
            .filter(is_copied)
            .for_each(|path| self.depend(path));
        let tree = self.files.tree;
        let folders = tree
            .list(unit)
            .unwrap_or_default()
            .into_iter()
            .filter(|it| it.is_dir && !it.name.starts_with('.'));
        let folders = folders.filter_map(|it| join_path(unit, &it.name));
        folders
            .filter(|dir| find_existing(tree, dir).is_empty())
            .for_each(|dir| self.depend(&dir));
        let (mut source, mut texts) = (None, String::new());
        // With each, the folder that it is worked out for.
        let mut pending: Vec<_> = join_path(unit, UNIT_FILE)
            .map(|path| (path, unit.to_owned()))
            .into_iter()
            .collect();
        while let Some((path, root)) = pending.pop() {
            self.depend(&path);
            if self.code.files.get(&path).is_none_or(String::is_empty)
                || !self.seen.insert(path.clone())
            {
                continue;
            }
            let parsed = self.files.parse(&path)?;
            let (body, file) = &*parsed;
            let place = Place {
                files: self.files,
                root: &root,
                home: parent(&path),
                bodies: vec![body],
            };
            pending.extend(
                self.follow_reads(&place, body, file)
                    .into_iter()
                    .map(|read| (read.clone(), parent(&read).to_owned())),
            );
            texts += &file.text;
            for block in body.blocks() {
                let span = file.span(block.ident.span().unwrap_or_default());
                let folder = |expression: &Expression| {
                    let help = "write it with text, locals, and functions such as find_in_parent_folders and get_repo_root";
                    let known = place
                        .text(expression)
                        .ok()
                        .and_then(|text| resolve(&root, &text));
                    known.ok_or_else(|| {
                        Diagnostic::new(
                            &span,
                            "cannot work out this path, and so not the order of stacks",
                            help,
                        )
                    })
                };
                match (
                    block.ident.as_str(),
                    attribute(block, "path").or(attribute(block, "config_path")),
                ) {
                    ("include", Some(included)) => pending.push((folder(included)?, root.clone())),
                    ("dependency", Some(other)) => self.code.dependencies.push(Dependency::new(
                        &place,
                        block,
                        &folder(other)?,
                        &span,
                    )),
                    ("dependencies", _) => {
                        for other in attribute(block, "paths")
                            .and_then(Expression::as_array)
                            .into_iter()
                            .flat_map(|it| it.iter())
                        {
                            self.code.dependencies.push(Dependency::new(
                                &place,
                                block,
                                &folder(other)?,
                                &span,
                            ));
                        }
                    }
                    ("exclude", _) if root == unit && may_hold(block, "if") => {
                        let message = format!(
                            "Terragrunt may exclude `{unit}`, but as a stack it would be applied"
                        );
                        return Err(Diagnostic::new(
                            &span,
                            message,
                            "leave it out of `path`, or remove this block",
                        ));
                    }
                    ("terraform", _) if root == unit => {
                        source = source.or(attribute(block, "source")
                            .map(|it| (place.text(it), it.to_string(), span.clone())));
                        let extras = block
                            .body
                            .get_blocks("extra_arguments")
                            .flat_map(|it| it.body.attributes());
                        for list in extras
                            .filter(|it| it.key.ends_with("var_files"))
                            .map(|it| &it.value)
                        {
                            let paths = place
                                .behind_locals(list)
                                .as_array()
                                .map(|it| it.iter().map(folder).collect());
                            match paths {
                                Some(Ok::<Vec<_>, _>(paths)) => {
                                    paths.iter().for_each(|path| self.depend(path))
                                }
                                _ => _ = self.code.unknown_path.get_or_insert(span.clone()),
                            }
                        }
                    }
                    _ => {}
                }
            }
        }
        self.code
            .dependencies
            .iter_mut()
            .try_for_each(|it| it.find_reads(&texts))?;
        let is_here =
            |path: &str| resolve(unit, path).is_some_and(|dir| has_code(tree, &dir).is_some());
        match source {
            None => self.root_module(unit, None),
            Some((Ok(local), ..)) if local.starts_with(['.', '/']) || is_here(&local) => {
                resolve(unit, &local).map_or(Ok(()), |dir| {
                    self.root_module(&dir, Some(unit).filter(|unit| *unit != dir))
                })
            }
            Some((text, written, span)) => {
                let is_remote = text.is_ok()
                    || ["ref=", "version=", "::", "://"]
                        .iter()
                        .any(|mark| written.contains(mark));
                self.code.unknown_path = self
                    .code
                    .unknown_path
                    .take()
                    .or((!is_remote).then(|| span.clone()));
                // It is all that tells a moved unit from a new one.
                self.code.blocks.insert(
                    written
                        .split('?')
                        .next()
                        .unwrap_or_default()
                        .trim()
                        .to_owned(),
                    span,
                );
                Ok(())
            }
        }
    }
}
