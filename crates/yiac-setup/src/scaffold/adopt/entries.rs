//! Works out what the entries of each folder must say.

use std::collections::{BTreeMap, HashMap};

use yiac_config::{Backend, BackendKind, Engine, Runner, Tree};
use yiac_hcl::ExistingStack;

use super::engines::WithEngine;
use super::environments::{Environment, Environments, Named, PRODUCTION, Position};
use super::side_files::{Set, SideFiles, backend_files_above, backend_settings, var_files_above};
use super::{Notes, child};

/// Variables of these names are taken to hold the environment's name.
const ENVIRONMENT_VARIABLES: [&str; 5] = ["ENV", "ENVIRONMENT", "STAGE", "TF_ENV", "TG_ENV"];

/// All that an entry says but its `path`. Folders whose entries are equal share a glob.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entry {
    pub environment: &'static str,
    pub is_production: bool,
    pub is_unit: bool,
    /// What sets it apart from the folder's other stacks.
    pub label: Option<String>,
    pub workspace: Option<String>,
    pub engine: Option<Engine>,
    pub var_files: Vec<String>,
    pub backend_config: BTreeMap<String, String>,
    /// The settings that its backend still needs.
    pub missing: Vec<&'static str>,
    pub env: BTreeMap<String, String>,
}

pub(super) struct Folder<'a> {
    pub stack: &'a ExistingStack,
    pub named: Option<Named>,
    pub entries: Vec<Entry>,
}

pub(super) fn for_all<'a>(
    tree: &dyn Tree,
    stacks: Vec<WithEngine<'a>>,
    environments: &Environments<'a>,
    notes: &mut Notes,
) -> Vec<Folder<'a>> {
    let mut folders = Vec::new();
    for (stack, engine) in stacks {
        let named = environments.of(&stack.declared.path);
        let mut reader = FolderReader {
            tree,
            stack,
            named,
            environments,
            notes,
        };
        let mut entries = match stack.declared.kind {
            Runner::Terraform => reader.root(),
            Runner::Terragrunt => vec![reader.unit()],
        };
        entries
            .iter_mut()
            .for_each(|it| it.engine.clone_from(&engine));
        folders.push(Folder {
            stack,
            named,
            entries,
        });
    }
    without_shared_states(folders, notes)
}

struct FolderReader<'a, 'e> {
    tree: &'a dyn Tree,
    stack: &'a ExistingStack,
    named: Option<Named>,
    environments: &'a Environments<'e>,
    notes: &'a mut Notes,
}

impl FolderReader<'_, '_> {
    /// An entry in the environment that its files name, if they do, or else in the one that its path names.
    fn entry(&mut self, of_files: Option<Environment>) -> Entry {
        let (path, of_path) = (
            &self.stack.declared.path,
            self.named.map(|it| it.mention.environment),
        );
        let environment = of_path
            .filter(|it| *it == PRODUCTION)
            .or(of_files)
            .or(of_path);
        if environment.is_none() {
            self.notes.guess(
                "These name no environment, so they were taken for production",
                path,
            );
        } else if self.named.is_some_and(|it| it.overrules) {
            self.notes.guess(
                "These name production and another environment, so they were taken for production",
                path,
            );
        }
        let environment = environment.unwrap_or(PRODUCTION);
        Entry {
            environment: self.environments.name(environment),
            is_production: environment == PRODUCTION,
            is_unit: self.stack.declared.kind == Runner::Terragrunt,
            ..Entry::default()
        }
    }

    fn unit(&mut self) -> Entry {
        let (mut entry, path) = (self.entry(None), &self.stack.declared.path);
        let own_folder = self
            .named
            .filter(|it| it.mention.position == Position::Alone);
        let own_folder = own_folder.and_then(|it| path.split('/').nth(it.part));
        for (name, variable) in self.stack.unnamed_variables() {
            let guess = match (own_folder, variable.default.as_deref()) {
                (Some(folder), _) if ENVIRONMENT_VARIABLES.contains(&name.as_str()) => Some(folder),
                // Any other default may well be that of another environment.
                (_, Some("")) if variable.decides_state => Some(""),
                _ => None,
            };
            let place = variable.span.path();
            if let Some(value) = guess {
                self.notes.guess(
                    format!("`{name}` was set to \"{value}\" under `env`. It is read in"),
                    place,
                );
                entry.env.insert(name.clone(), value.to_owned());
            } else if variable.decides_state {
                entry.env.insert(name.clone(), "<value>".to_owned());
            } else if variable.default.is_none() {
                self.notes.warn(
                    format!("These read `{name}`, which needs a value under `env` or `secrets`"),
                    path,
                );
            }
        }
        entry
    }

    fn root(&mut self) -> Vec<Entry> {
        let path = &self.stack.declared.path;
        let SideFiles {
            mut named,
            shared,
            mut others,
        } = SideFiles::of(self.tree, path);
        let is_loaded = |name: &str| self.tree.read(&child(path, name)).is_ok();
        // One file for a lesser environment may be for trying out a root that is itself production.
        let own = self.named.map(|it| it.mention.environment);
        let has_own_state = named.values().any(|set| !set.backend_files.is_empty());
        let own = own.or((!has_own_state || is_loaded("terraform.tfvars")).then_some(PRODUCTION));
        if named.len() == 1 || self.named.is_some() {
            let is_foreign =
                |(_, it): &(String, Environment), _: &mut Set| own.is_some_and(|own| own != *it);
            let foreign = named.extract_if(.., is_foreign);
            others.extend(foreign.flat_map(|(_, set)| [set.var_files, set.backend_files].concat()));
        }
        for file in others {
            let text = "These files may not be for their root's environment. Add each to `var_files`, or give it an entry";
            self.notes.skip(text, &child(path, &file));
        }
        for file in var_files_above(self.tree, path) {
            let text = "These files lie above roots. Add each to the `var_files` of the roots that you pass it to";
            self.notes.skip(text, &file);
        }
        if named.is_empty() {
            let entry = self.entry(None);
            return vec![self.with_files(entry, &shared, &Set::default())];
        }
        let are_several = named.len() > 1;
        let entry = |((label, environment), set): ((String, Environment), Set)| {
            let label =
                are_several.then(|| label.replace(|c: char| !c.is_ascii_alphanumeric(), "-"));
            let entry = Entry {
                label,
                ..self.entry(Some(environment))
            };
            self.with_files(entry, &shared, &set)
        };
        named.into_iter().map(entry).collect()
    }

    fn with_files(&mut self, mut entry: Entry, shared: &Set, own: &Set) -> Entry {
        let (stack, path) = (self.stack, &self.stack.declared.path);
        entry.var_files = [&shared.var_files[..], &own.var_files].concat();
        for file in &entry.var_files {
            self.notes
                .guess("These were taken for `var_files`", &child(path, file));
        }
        let missing = stack.missing_backend_settings();
        let in_root =
            |set: &Set| Vec::from_iter(set.backend_files.iter().map(|it| child(path, it)));
        let mut layers = [in_root(shared), in_root(own)];
        if layers.iter().all(Vec::is_empty) && !missing.is_empty() {
            layers[0] = backend_files_above(self.tree, path);
        }
        for files in layers {
            (entry.backend_config).extend(backend_settings(self.tree, &files, self.notes));
        }
        let key = state_key(stack);
        let has_own_state = !own.backend_files.is_empty();
        let has_prefix = backend_options(stack).any(|(name, _)| name == "workspace_key_prefix");
        let has_workspaces = stack.reads_workspace.is_some() || has_prefix;
        match &entry.label {
            Some(_) if has_own_state => {}
            Some(label) if has_workspaces => {
                self.notes.guess(
                    "These were given a workspace for each variables file, under that file's name",
                    path,
                );
                entry.workspace = Some(label.clone());
            }
            Some(_) => {
                _ = entry
                    .backend_config
                    .insert(key.to_owned(), "<state-key>".to_owned())
            }
            None if has_workspaces => entry.workspace = Some("<workspace>".to_owned()),
            None => {}
        }
        entry.missing = missing;
        entry
            .missing
            .retain(|it| !entry.backend_config.contains_key(*it));
        entry
    }
}

/// The setting by which stacks in one backend keep their states apart.
pub(super) fn state_key(stack: &ExistingStack) -> &'static str {
    match stack.backend.as_ref().map(|(kind, _)| kind.as_str()) {
        Some("gcs") => "prefix",
        Some("local" | "consul") => "path",
        _ => "key",
    }
}

fn backend_options(stack: &ExistingStack) -> impl Iterator<Item = (&String, &serde_json::Value)> {
    stack.backend.iter().flat_map(|(_, options)| options)
}

/// Nothing says which of two roots with one state is the copy, and to apply that one would destroy the other's resources.
fn without_shared_states<'a>(mut folders: Vec<Folder<'a>>, notes: &mut Notes) -> Vec<Folder<'a>> {
    let states = |folder: &Folder| -> Vec<String> {
        let is_settled = |it: &&Entry| {
            let mut values = it.backend_config.values().chain(&it.workspace);
            !it.is_unit && it.missing.is_empty() && !values.any(|it| yiac_config::is_blank(it))
        };
        let state = |entry: &Entry| {
            let (kind, mut options) = folder.stack.backend.clone()?;
            options.extend(
                (entry.backend_config.iter())
                    .map(|(key, value)| (key.clone(), value.as_str().into())),
            );
            let mut declared = folder.stack.declared.clone();
            declared.workspace.clone_from(&entry.workspace);
            Some(
                Backend::declared(BackendKind::Named(kind), options, &declared, &declared.path)
                    .location(),
            )
        };
        folder
            .entries
            .iter()
            .filter(is_settled)
            .filter_map(state)
            .collect()
    };
    let mut counts = HashMap::<String, usize>::new();
    (folders.iter().flat_map(states)).for_each(|it| *counts.entry(it).or_default() += 1);
    folders.retain(|folder| {
        let is_shared = states(folder).iter().any(|it| counts[it] > 1);
        if is_shared {
            let text =
                "These share a state with another root. Add an entry for the one that owns it";
            notes.skip(text, &folder.stack.declared.path);
        }
        !is_shared
    });
    folders
}
