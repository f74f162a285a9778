//! Finds the files that people pass to a root by hand: variables files, and a partial backend's settings.

use std::collections::BTreeMap;

use yiac_config::{Tree, has_code};

use super::environments::{Environment, PRODUCTION, mention};
use super::{Notes, ancestors, child};

/// How many folders below a root its files may lie.
const MAX_DEPTH: usize = 2;
const BACKEND_ENDINGS: [&str; 4] = [".tfvars", ".hcl", ".conf", ".config"];
/// A variables file of this name is for every environment.
const SHARED_NAMES: [&str; 5] = ["common", "default", "defaults", "global", "shared"];
/// A backend's setting with one of these in its name is never copied.
const SECRET_WORDS: [&str; 7] = [
    "access_key",
    "conn_str",
    "credentials",
    "encryption_key",
    "password",
    "secret",
    "token",
];

/// Files of one use of a root, relative to it.
#[derive(Default, Clone)]
pub(super) struct Set {
    pub var_files: Vec<String>,
    pub backend_files: Vec<String>,
}

#[derive(Default)]
pub(super) struct SideFiles {
    /// By the name, such as `prod-eu`, that sets them apart.
    pub named: BTreeMap<(String, Environment), Set>,
    pub shared: Set,
    /// Variables files that name no environment.
    pub others: Vec<String>,
}

fn is_backend_file(path: &str) -> bool {
    path.ends_with(".tfbackend")
        || (path.contains("backend") && BACKEND_ENDINGS.iter().any(|it| path.ends_with(it)))
}

fn is_var_file(path: &str) -> bool {
    let stem = path.trim_end_matches(".json").strip_suffix(".tfvars");
    stem.is_some_and(|it| it != "terraform" && (it.contains('/') || !it.ends_with(".auto")))
}

/// The part of a file's path that names an environment.
fn label(path: &str) -> Option<(String, Environment)> {
    let named = path.split(['/', '.']).filter_map(|part| {
        let environment = mention(part).map(|it| it.environment);
        let part = part
            .trim_start_matches("backend")
            .trim_end_matches("backend")
            .trim_matches(['-', '_']);
        Some((
            part.to_owned(),
            environment.or((part == "live").then_some(PRODUCTION))?,
        ))
    });
    named.min_by_key(|(_, environment)| *environment != PRODUCTION)
}

impl SideFiles {
    pub fn of(tree: &dyn Tree, root: &str) -> Self {
        let (mut found, mut pending) = (Self::default(), vec![String::new()]);
        while let Some(below) = pending.pop() {
            for entry in tree.list(&child(root, &below)).unwrap_or_default() {
                let path = below.clone() + &entry.name;
                if entry.name.starts_with('.') {
                    continue;
                } else if !entry.is_dir {
                    found.add(path);
                } else if below.matches('/').count() < MAX_DEPTH
                    && has_code(tree, &child(root, &path)).is_none()
                {
                    pending.push(path + "/");
                }
            }
        }
        found
    }

    fn add(&mut self, path: String) {
        let is_backend = is_backend_file(&path);
        if !is_backend && !is_var_file(&path) {
            return;
        }
        let stem = path.rsplit('/').next().and_then(|it| it.split('.').next());
        let set = match label(&path) {
            Some(label) => self.named.entry(label).or_default(),
            None if is_backend || stem.is_some_and(|it| SHARED_NAMES.contains(&it)) => {
                &mut self.shared
            }
            None => return self.others.push(path),
        };
        match is_backend {
            true => set.backend_files.push(path),
            false => set.var_files.push(path),
        }
    }
}

/// The files that several roots may share, nearest first: those of each folder above `root`, and of its `config`.
fn files_above(tree: &dyn Tree, root: &str, is_wanted: fn(&str) -> bool) -> Vec<Vec<String>> {
    let above = ancestors(root).skip(1);
    let folders = above.flat_map(|dir| [dir.to_owned(), child(dir, "config")]);
    let files = folders.map(|dir| {
        let entries = tree.list(&dir).unwrap_or_default();
        let wanted = entries.iter().filter(|it| is_wanted(&it.name));
        Vec::from_iter(wanted.map(|it| child(&dir, &it.name)))
    });
    files.filter(|it| !it.is_empty()).collect()
}

/// The nearest backend files that several roots share.
pub(super) fn backend_files_above(tree: &dyn Tree, root: &str) -> Vec<String> {
    let all = files_above(tree, root, |it| is_backend_file(it) && label(it).is_none());
    all.into_iter().next().unwrap_or_default()
}

/// The variables files above a root, which the engine loads only if it is told to.
pub(super) fn var_files_above(tree: &dyn Tree, root: &str) -> Vec<String> {
    files_above(tree, root, |it| is_var_file(it) && !is_backend_file(it)).concat()
}

/// The settings that backend files give together. Files that disagree are for different states, so none is picked.
pub(super) fn backend_settings(
    tree: &dyn Tree,
    paths: &[String],
    notes: &mut Notes,
) -> BTreeMap<String, String> {
    let mut all = BTreeMap::new();
    for path in paths {
        for (key, value) in settings_of_file(tree, path, notes) {
            let known = all.entry(key).or_insert_with(|| value.clone());
            if *known != value {
                "<value>".clone_into(known);
                let text = "These backend files disagree, so `<value>` stands in `backend_config`. Give each state an entry";
                paths.iter().for_each(|it| notes.warn(text, it));
            }
        }
    }
    all
}

/// The settings in a backend file, less its secrets.
fn settings_of_file(tree: &dyn Tree, path: &str, notes: &mut Notes) -> BTreeMap<String, String> {
    let Ok((body, _)) = yiac_hcl::parse_hcl(tree, path) else {
        notes.skip("These backend files cannot be parsed", path);
        return BTreeMap::new();
    };
    notes.guess(
        "`backend_config` is a copy of the settings in these files",
        path,
    );
    let mut settings = BTreeMap::new();
    for setting in body.attributes() {
        let (key, value) = (setting.key.as_str(), &setting.value);
        let is_scalar = value.is_bool() || value.is_number();
        let text =
            (value.as_str().map(str::to_owned)).or_else(|| is_scalar.then(|| value.to_string()));
        match text.filter(|_| !SECRET_WORDS.iter().any(|word| key.contains(word))) {
            Some(text) => _ = settings.insert(key.to_owned(), text.trim().replace("${", "$${")),
            None => notes.skip(format!("The backend's `{key}` was not copied, since it may be a secret or is not plain text"), path),
        }
    }
    settings
}
