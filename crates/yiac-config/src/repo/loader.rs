//! Walks `environments/`, and reads the settings and the YAML of each folder.

use yiac_types::{EnvironmentId, StackId};

use super::StackFiles;
use crate::layers::{self, Layered, RepoName, Scope};
use crate::names::bad_name;
use crate::{Diagnostic, Entry, Node, Span, Tree, load_yaml, walk, yaml_stem};

const SETTINGS_STEM: &str = "common_vars";

pub(super) struct Loader<'a> {
    pub tree: &'a dyn Tree,
    pub platform: &'a dyn Tree,
    pub repo_name: RepoName<'a>,
}

impl Loader<'_> {
    pub fn list(&self, dir: &str, errors: &mut Vec<Diagnostic>) -> Vec<Entry> {
        let entries = self
            .tree
            .list(dir)
            .map_err(|error| errors.push(Diagnostic::unreadable(dir, &error)));
        entries
            .unwrap_or_default()
            .into_iter()
            .filter(|entry| !entry.name.starts_with('.'))
            .collect()
    }

    /// The folders in a folder above the stacks. YAML that would be passed over there is an error.
    pub fn folders(&self, dir: &str, errors: &mut Vec<Diagnostic>) -> Vec<String> {
        let is_environment = dir.split('/').count() == 3;
        let mut folders = Vec::new();
        for entry in self.list(dir, errors) {
            let path = format!("{dir}/{}", entry.name);
            if entry.is_dir {
                folders.push(path);
            } else if yaml_stem(&entry.name)
                .is_some_and(|stem| !(is_environment && stem == SETTINGS_STEM))
            {
                errors.push(misplaced(&path));
            }
        }
        folders
    }

    /// Lays the folder's settings file, if it has one, over `base`.
    pub fn layer(
        &self,
        base: Option<Layered>,
        dir: &str,
        entries: &[Entry],
        scope: Scope,
        errors: &mut Vec<Diagnostic>,
    ) -> Option<Layered> {
        let stem = if scope == Scope::Repo {
            "config"
        } else {
            SETTINGS_STEM
        };
        let mut files = (entries
            .iter()
            .filter(|entry| yaml_stem(&entry.name) == Some(stem)))
        .filter_map(|entry| crate::join_path(dir, &entry.name));
        let Some(path) = files.next() else {
            return base;
        };
        if let Some(second) = files.next() {
            errors.push(Diagnostic::new(
                &Span::file(&second),
                format!("both {path} and {second} exist"),
                "keep one",
            ));
        }
        let layer = layers::read(self.tree, &path, scope, self.repo_name, errors)?;
        Some(layers::overlay(base?, &layer))
    }

    /// Tells entries from other YAML, such as a chart's values.
    fn holds_entries(&self, path: &str) -> bool {
        let has = |tree: &dyn Tree, dir: &str, name: &str| {
            tree.list(dir)
                .is_ok_and(|all| all.iter().any(|it| it.name == name))
        };
        let clouds = self.platform.list("modules").unwrap_or_default();
        let is_type = |name: &str| {
            name.strip_prefix("resource.")
                .is_some_and(|kind| !kind.contains('.'))
                || has(self.tree, "modules", name)
                || clouds
                    .iter()
                    .any(|cloud| has(self.platform, &format!("modules/{}", cloud.name), name))
        };
        let documents = load_yaml(self.tree, path, &mut Vec::new()).unwrap_or_default();
        documents.iter().flat_map(Node::pairs).any(|(key, value)| {
            value.text().is_none() && key.key().contains('_') && is_type(key.key())
        })
    }

    /// Loads the stack in `dir` over its environment's settings and errors. `None` if the folder holds no stack.
    pub fn stack(
        &self,
        dir: &str,
        (base, mut errors): (Option<Layered>, Vec<Diagnostic>),
    ) -> Option<StackFiles> {
        let id = dir.strip_prefix("environments/")?.to_owned();
        let inherited = errors.len();
        let entries = self.list(dir, &mut errors);
        let files: Vec<_> = entries
            .iter()
            .filter(|entry| !entry.is_dir && yaml_stem(&entry.name).is_some())
            .collect();
        for folder in entries.iter().filter(|entry| entry.is_dir) {
            let below = walk(self.tree, &format!("{dir}/{}", folder.name), &|entry| {
                entry.name.starts_with('.')
            });
            let is_ours = |path: &&String| {
                yaml_stem(path)
                    .is_some_and(|stem| stem.ends_with("/resources") || self.holds_entries(path))
            };
            errors.extend(
                below
                    .unwrap_or_default()
                    .iter()
                    .filter(is_ours)
                    .map(|path| misplaced(path)),
            );
        }
        if files.is_empty() && errors.len() == inherited {
            return None;
        }
        errors.extend(bad_name(&id, &Span::file(dir)));
        let environment = id.rsplit_once('/')?.0.to_owned();
        let merged = self.layer(base, dir, &entries, Scope::Stack, &mut errors);
        let resolved =
            merged.and_then(|merged| layers::resolve(merged, &environment, Some(&id), &mut errors));
        let loaded: Vec<_> = (files
            .iter()
            .filter(|file| yaml_stem(&file.name) != Some(SETTINGS_STEM)))
        .map(|file| load_yaml(self.tree, &format!("{dir}/{}", file.name), &mut errors))
        .collect();
        let is_complete = loaded.iter().all(Option::is_some);
        Some(StackFiles {
            id: StackId::new(id),
            environment: EnvironmentId::new(environment),
            existing: None,
            resolved,
            documents: loaded.into_iter().flatten().flatten().collect(),
            is_complete,
            errors,
        })
    }
}

fn misplaced(path: &str) -> Diagnostic {
    let help = "resources go in environments/<cloud>/<env>/<stack>/, and settings in an environment's common_vars.yaml";
    Diagnostic::new(
        &Span::file(path),
        format!("{path} belongs to no stack, so it would be ignored"),
        help,
    )
}
