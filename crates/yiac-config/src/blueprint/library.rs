//! Finds blueprints, and reads each one when it is first used.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::{BLUEPRINTS_FOLDER, Blueprint, manifest};
use crate::layers::{self, RepoName, Scope};
use crate::repo::{Loader, SETTINGS_STEM};
use crate::{Diagnostic, PLATFORM_FOLDER, Span, Tree, WithPlatform, load_yaml, yaml_stem};

const MANIFEST_STEM: &str = "blueprint";

/// The blueprints that a consumer can use. One of its own hides the platform's of the same name.
pub struct Library<'a> {
    files: WithPlatform<&'a dyn Tree, &'a dyn Tree>,
    repo_name: RepoName<'a>,
    /// Each blueprint's folder, and its content once that is read.
    all: BTreeMap<String, (String, OnceLock<Blueprint>)>,
}

impl<'a> Library<'a> {
    pub fn new(consumer: &'a dyn Tree, platform: &'a dyn Tree, repo_name: RepoName<'a>) -> Self {
        let files = WithPlatform { consumer, platform };
        let mut all = BTreeMap::new();
        for top in [
            format!("{PLATFORM_FOLDER}{BLUEPRINTS_FOLDER}"),
            BLUEPRINTS_FOLDER.to_owned(),
        ] {
            let folders = files.list(&top).unwrap_or_default().into_iter();
            for entry in folders.filter(|it| it.is_dir && !it.name.starts_with('.')) {
                let folder = format!("{top}/{}", entry.name);
                all.insert(entry.name, (folder, OnceLock::new()));
            }
        }
        Self {
            files,
            repo_name,
            all,
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.all.keys().map(String::as_str)
    }

    /// The consumer's own blueprints, but for those that `is_used` names.
    pub fn own_but(&self, is_used: impl Fn(&str) -> bool) -> Vec<(&str, &Blueprint)> {
        let own = (self.all.iter())
            .filter(|(name, (folder, _))| !folder.starts_with(PLATFORM_FOLDER) && !is_used(name));
        own.filter_map(|(name, _)| Some((name.as_str(), self.get(name)?)))
            .collect()
    }

    pub fn get(&self, name: &str) -> Option<&Blueprint> {
        let (folder, content) = self.all.get(name)?;
        Some(content.get_or_init(|| self.read(folder)))
    }

    fn read(&self, folder: &str) -> Blueprint {
        let loader = Loader {
            tree: &self.files,
            platform: self.files.platform,
            repo_name: self.repo_name,
        };
        let mut errors = Vec::new();
        let entries = loader.list(folder, &mut errors);
        let manifest = match loader.one_file(folder, &entries, MANIFEST_STEM, &mut errors) {
            Some(path) => layers::parse(&self.files, &path, &mut errors)
                .and_then(|it| manifest::read(it, &mut errors)),
            None => {
                let help = "add one, with a `description` and the blueprint's `inputs`";
                let message = format!("{folder} has no {MANIFEST_STEM}.yaml");
                errors.push(Diagnostic::new(&Span::file(folder), message, help));
                None
            }
        };
        let settings = loader.one_file(folder, &entries, SETTINGS_STEM, &mut errors);
        let settings = settings.and_then(|path| {
            layers::read(
                &self.files,
                &path,
                Scope::Blueprint,
                self.repo_name,
                &mut errors,
            )
        });
        loader.refuse_nested_entries(folder, &entries, &mut errors);
        let holds_entries = |name: &str| {
            yaml_stem(name).is_some_and(|stem| ![MANIFEST_STEM, SETTINGS_STEM].contains(&stem))
        };
        let documents = entries
            .iter()
            .filter(|entry| !entry.is_dir && holds_entries(&entry.name))
            .filter_map(|entry| {
                load_yaml(
                    &self.files,
                    &format!("{folder}/{}", entry.name),
                    &mut errors,
                )
            })
            .flatten()
            .collect();
        let (description, inputs) = manifest.unwrap_or_default();
        let mut blueprint = Blueprint {
            folder: folder.to_owned(),
            description,
            inputs,
            settings,
            documents,
            errors,
        };
        if blueprint.errors.is_empty() {
            blueprint.errors = blueprint.check_inputs();
        }
        blueprint
    }
}
