//! Finds a consumer's stacks and loads each one's settings and YAML.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;
use yiac_types::{EnvironmentId, StackId};

use crate::existing::Existing;
use crate::layers::{Layered, RepoName, Scope};
use crate::{
    Diagnostic, Engine, Entry, Gating, Node, Pin, Pins, Resolved, Shape, Span, Tree, Workflow,
    existing, layers, load_yaml, walk,
};

pub const CONFIG_FILE: &str = "config.yaml";
const SETTINGS_STEM: &str = "common_vars";

pub struct Repo {
    pub workflow: Workflow,
    /// Its version is always set.
    pub engine: Engine,
    /// As `config.yaml` leaves it.
    pub gating: Gating,
    pub tracking: crate::Tracking,
    pub pins: Pins,
    /// Registry and git modules, with where each is declared.
    pub modules: BTreeMap<String, (Pin, Span)>,
    pub inherited: Inherited,
    /// In order of ID.
    pub stacks: Vec<StackFiles>,
    /// The errors that concern every stack.
    pub errors: Vec<Diagnostic>,
}

/// The layers above the stacks: each environment's, and under the empty name, `config.yaml`'s.
pub struct Inherited(HashMap<String, Layered>);

impl Inherited {
    /// The settings that a stack would have with none of its own, but for its backend.
    pub fn resolve(&self, environment: &str) -> Option<Resolved> {
        let layered = self.0.get(environment).or_else(|| self.0.get(""))?;
        layers::resolve(layered.clone(), environment, None, &mut Vec::new())
    }
}

pub struct StackFiles {
    /// `<cloud>/<env>/<stack>`, unless it has its own code.
    pub id: StackId,
    pub environment: EnvironmentId,
    pub existing: Option<Existing>,
    /// `None` when its settings have errors.
    pub resolved: Option<Resolved>,
    pub documents: Vec<Node>,
    /// False when a file did not parse, so that its entries are unknown.
    pub is_complete: bool,
    pub errors: Vec<Diagnostic>,
}

/// Whether `id` is `scope` or lies below it.
pub fn in_scope(id: &str, scope: &str) -> bool {
    scope.is_empty()
        || id
            .strip_prefix(scope)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

impl Repo {
    pub fn load(consumer: &dyn Tree, platform: &dyn Tree, repo_name: RepoName) -> Self {
        let mut errors = Vec::new();
        let loader = Loader {
            tree: consumer,
            platform,
            repo_name,
        };
        let pins = load_yaml(platform, "config/pins.yaml", &mut errors)
            .and_then(|mut documents| documents.pop());
        let pins: Pins = pins
            .and_then(|pins| layers::typed(&pins, &Shape::of::<Pins>(), true, &mut errors))
            .unwrap_or_default();
        let defaults = layers::read(
            platform,
            "config/defaults.yaml",
            Scope::Repo,
            repo_name,
            &mut errors,
        );
        let defaults = defaults.map(|node| Layered {
            node,
            marked: Default::default(),
        });
        let top = loader.list("", &mut errors);
        let mut base = loader.layer(defaults, "", &top, Scope::Repo, &mut errors);
        let declared = base.as_mut().and_then(|base| base.node.take("stacks"));
        let mut settings = base
            .as_ref()
            .and_then(|base| layers::repo_wide(&base.node, &mut errors))
            .unwrap_or_default();
        settings.engine.version = settings
            .engine
            .version
            .or(pins.engines.get(settings.engine.name.as_str()).cloned());

        let (mut found, mut above) = (
            Vec::new(),
            HashMap::from_iter(base.clone().map(|base| (String::new(), base))),
        );
        for cloud in loader.folders("environments", &mut errors) {
            for environment in loader.folders(&cloud, &mut errors) {
                let mut shared = Vec::new();
                let entries = loader.list(&environment, &mut shared);
                let base = loader.layer(
                    base.clone(),
                    &environment,
                    &entries,
                    Scope::Environment,
                    &mut shared,
                );
                let folders = loader.folders(&environment, &mut shared);
                if folders.is_empty() {
                    errors.append(&mut shared);
                }
                above.extend(
                    base.clone()
                        .map(|base| (environment.replacen("environments/", "", 1), base)),
                );
                let inherited = std::sync::Arc::new((base, shared));
                found.extend(folders.into_iter().map(|dir| (dir, inherited.clone())));
            }
        }
        let stacks = found
            .into_par_iter()
            .filter_map(|(dir, inherited)| loader.stack(&dir, (*inherited).clone()));
        let mut stacks: Vec<_> = stacks.collect();
        for (folders, settings) in existing::expand(
            consumer,
            declared.as_ref().map_or(&[], Node::items),
            &mut errors,
        ) {
            let layer = layers::check(settings, Scope::Environment, repo_name, &mut errors);
            let Some(environment) = folders.first().map(|it| it.declared.environment.clone())
            else {
                continue;
            };
            // Only a YAML environment's name has a slash, and so settings of its own.
            let below = above
                .get(&environment)
                .filter(|_| environment.contains('/'))
                .or(base.as_ref());
            let merged = below
                .cloned()
                .zip(layer)
                .map(|(below, layer)| layers::overlay(below, &layer));
            merged
                .iter()
                .for_each(|merged| _ = above.entry(environment.clone()).or_insert(merged.clone()));
            stacks.extend(
                folders
                    .into_iter()
                    .map(|existing| StackFiles::existing(existing, merged.clone())),
            );
        }
        stacks.sort_by(|a, b| a.id.cmp(&b.id));
        for pair in stacks.windows(2).filter(|pair| pair[0].id == pair[1].id) {
            let span = pair[1]
                .existing
                .as_ref()
                .map_or(Span::file(CONFIG_FILE), |it| it.span.clone());
            errors.push(Diagnostic::new(
                &span,
                format!("two stacks are called `{}`", pair[0].id),
                "give this one another `id`",
            ));
        }
        let declared = base
            .iter()
            .filter_map(|base| base.node.get("modules"))
            .flat_map(Node::pairs);
        let modules = declared
            .filter_map(|(name, _)| {
                Some((
                    name.key().to_owned(),
                    (settings.modules.remove(name.key())?, name.span.clone()),
                ))
            })
            .collect();
        Self {
            workflow: settings.workflow,
            engine: settings.engine,
            gating: settings.gating,
            tracking: settings.drift.tracking,
            pins,
            modules,
            inherited: Inherited(above),
            stacks,
            errors,
        }
    }
}

impl StackFiles {
    fn existing(existing: Existing, merged: Option<Layered>) -> Self {
        let crate::Declared {
            id,
            path,
            environment,
            ..
        } = existing.declared.clone();
        let id = id.unwrap_or(path);
        let mut errors: Vec<_> = [&id, &environment]
            .into_iter()
            .filter_map(|name| bad_name(name, &existing.span))
            .collect();
        let resolved =
            merged.and_then(|merged| layers::resolve(merged, &environment, None, &mut errors));
        let (id, environment) = (StackId::new(id), EnvironmentId::new(environment));
        Self {
            id,
            environment,
            existing: Some(existing),
            resolved,
            documents: Vec::new(),
            is_complete: true,
            errors,
        }
    }
}

fn bad_name(name: &str, span: &Span) -> Option<Diagnostic> {
    let is_plain = crate::backend::is_plain_path(name)
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || "-_./".contains(c));
    let help = "name stacks and environments with letters, digits, `-`, `_` and `.`";
    (!is_plain).then(|| {
        Diagnostic::new(
            span,
            format!("`{name}` cannot name a stack or an environment"),
            help,
        )
    })
}

/// The name of a YAML file, less its ending.
pub fn yaml_stem(name: &str) -> Option<&str> {
    let (stem, ending) = name.rsplit_once('.')?;
    ["yaml", "yml"]
        .iter()
        .any(|known| ending.eq_ignore_ascii_case(known))
        .then_some(stem)
}

struct Loader<'a> {
    tree: &'a dyn Tree,
    platform: &'a dyn Tree,
    repo_name: RepoName<'a>,
}

impl Loader<'_> {
    fn list(&self, dir: &str, errors: &mut Vec<Diagnostic>) -> Vec<Entry> {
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
    fn folders(&self, dir: &str, errors: &mut Vec<Diagnostic>) -> Vec<String> {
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
    fn layer(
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

    fn stack(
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
