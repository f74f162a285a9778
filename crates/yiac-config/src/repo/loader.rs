//! Lists the folders of `environments/` and `blueprints/`, and reads their settings.

use crate::layers::{self, RepoName, Scope};
use crate::{Diagnostic, Entry, Kind, Node, Span, Tree, load_yaml, walk, yaml_stem};

pub(crate) const SETTINGS_STEM: &str = "common_vars";

pub(crate) struct Loader<'a> {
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

    /// The path of the folder's `STEM.yaml` or `STEM.yml`.
    pub fn one_file(
        &self,
        dir: &str,
        entries: &[Entry],
        stem: &str,
        errors: &mut Vec<Diagnostic>,
    ) -> Option<String> {
        let named = entries
            .iter()
            .filter(|entry| yaml_stem(&entry.name) == Some(stem));
        let mut files = named.filter_map(|entry| crate::join_path(dir, &entry.name));
        let path = files.next()?;
        if let Some(second) = files.next() {
            errors.push(Diagnostic::new(
                &Span::file(&second),
                format!("both {path} and {second} exist"),
                "keep one",
            ));
        }
        Some(path)
    }

    /// The folder's settings, which are empty if it has no such file. `None` if they have errors.
    pub fn layer(
        &self,
        dir: &str,
        entries: &[Entry],
        scope: Scope,
        errors: &mut Vec<Diagnostic>,
    ) -> Option<Node> {
        let stem = if scope == Scope::Repo {
            "config"
        } else {
            SETTINGS_STEM
        };
        match self.one_file(dir, entries, stem, errors) {
            Some(path) => layers::read(self.tree, &path, scope, self.repo_name, errors),
            None => Some(Node {
                kind: Kind::Map(Vec::new()),
                span: Span::file(dir),
            }),
        }
    }

    /// Tells entries from other YAML, such as a chart's values.
    pub(super) fn holds_entries(&self, path: &str) -> bool {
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

    /// Refuses entries in the subfolders of a stack or a blueprint, where they would be passed over.
    pub fn refuse_nested_entries(
        &self,
        dir: &str,
        entries: &[Entry],
        errors: &mut Vec<Diagnostic>,
    ) {
        for folder in entries.iter().filter(|entry| entry.is_dir) {
            let below = walk(self.tree, &format!("{dir}/{}", folder.name), &|entry| {
                entry.name.starts_with('.')
            });
            let is_ours = |path: &&String| {
                yaml_stem(path)
                    .is_some_and(|stem| stem.ends_with("/resources") || self.holds_entries(path))
            };
            let files = below.unwrap_or_default();
            errors.extend(files.iter().filter(is_ours).map(|path| misplaced(path)));
        }
    }
}

fn misplaced(path: &str) -> Diagnostic {
    let help = "resources go in environments/<cloud>/<env>/<stack>/ or blueprints/<name>/, and settings in an environment's common_vars.yaml";
    Diagnostic::new(
        &Span::file(path),
        format!("{path} belongs to no stack, so it would be ignored"),
        help,
    )
}
