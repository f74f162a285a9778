//! Decides which folders each entry of `stacks` stands for.

use std::collections::{HashMap, HashSet};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use super::{Declared, Runner, find, has_code, is_glob, tidy_path};
use crate::Tree;

/// `*` stays within one folder's name.
pub fn glob_set(patterns: &[String]) -> Result<GlobSet, globset::Error> {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        let pattern = tidy_path(pattern);
        set.add(GlobBuilder::new(&pattern).literal_separator(true).build()?);
    }
    set.build()
}

/// Is asked for each entry in turn.
pub(super) struct Folders<'a> {
    tree: &'a dyn Tree,
    /// The paths of all entries. An entry for one folder comes before a glob.
    named: HashSet<&'a str>,
    /// The stacks below each folder that a glob has started in.
    found: HashMap<String, Vec<(String, Runner)>>,
    /// The `path` of the first entry that took each folder.
    taken: HashMap<String, &'a str>,
}

impl<'a> Folders<'a> {
    pub fn new(tree: &'a dyn Tree, entries: impl Iterator<Item = &'a Declared>) -> Self {
        Self {
            tree,
            named: entries.map(|it| it.path.as_str()).collect(),
            found: HashMap::new(),
            taken: HashMap::new(),
        }
    }

    /// The folders of an entry. `None` if its `path` matches none at all.
    pub fn take(&mut self, entry: &'a Declared) -> Option<Vec<String>> {
        if !is_glob(&entry.path) {
            let is_code =
                entry.path != ".." && has_code(self.tree, &entry.path) == Some(entry.kind);
            return is_code.then(|| vec![entry.path.clone()]);
        }
        let mut folders = Some(self.matching(entry)?).filter(|it| !it.is_empty())?;
        let except = glob_set(&entry.except).unwrap_or_default();
        folders.retain(|folder| {
            let mut above = folder.match_indices('/').map(|(at, _)| &folder[..at]);
            let is_excepted = except.is_match(folder) || above.any(|it| except.is_match(it));
            if is_excepted || self.named.contains(folder.as_str()) {
                return false;
            }
            // With an `id`, an entry adds a stack to a folder that has one already.
            let first = *self.taken.entry(folder.clone()).or_insert(&entry.path);
            first == entry.path || entry.id.is_some()
        });
        Some(folders)
    }

    fn matching(&mut self, entry: &Declared) -> Option<Vec<String>> {
        let glob = glob_set(std::slice::from_ref(&entry.path)).ok()?;
        let fixed = entry.path.split('/').take_while(|part| !is_glob(part));
        let top = Vec::from_iter(fixed).join("/");
        let found = (self.found.entry(top)).or_insert_with_key(|top| find(self.tree, top));
        let matching =
            (found.iter()).filter(|(dir, kind)| *kind == entry.kind && glob.is_match(dir));
        Some(matching.map(|(dir, _)| dir.clone()).collect())
    }
}
