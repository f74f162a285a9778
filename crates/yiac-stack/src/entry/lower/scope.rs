//! The stacks and entries that a value may refer to.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

use yiac_config::{Tree, suggest};
use yiac_hcl::ExistingStack;

use super::Shipped;
use crate::catalog::Catalog;
use crate::entry::Entries;

/// What any stack's values may refer to. Stacks are known by their place in `ids`, which is sorted.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    /// Notes what the stack at hand reads, so that a change to those files is known to concern it.
    pub tree: &'a dyn Tree,
    /// The stacks whose content the stack at hand has looked for, for the same reason.
    pub named: &'a Mutex<BTreeSet<usize>>,
    pub shipped: &'a Shipped,
    pub catalog: &'a Catalog,
    pub ids: &'a [&'a str],
    pub environments: &'a [&'a str],
    pub entries: &'a [Entries],
    pub codes: &'a [Option<ExistingStack>],
    /// The stacks of each Terragrunt unit's folder, such as one for each workspace.
    pub folders: &'a BTreeMap<&'a str, Vec<usize>>,
    /// Stacks with a file that did not parse. An entry that seems missing from one may be in that file.
    pub incomplete: &'a BTreeSet<usize>,
    /// Whether an error that is reported already hides some stacks.
    pub may_lack_stacks: bool,
}

impl Scope<'_> {
    /// Finds a stack in order to look into it, and notes that.
    pub fn find_stack(&self, from: usize, name: &str) -> Option<usize> {
        let found = self.place_of(from, name)?;
        let mut named = self.named.lock().unwrap_or_else(PoisonError::into_inner);
        named.insert(found);
        Some(found)
    }

    /// The place of a sibling of `from` with this name, or of any stack with this ID.
    pub fn place_of(&self, from: usize, name: &str) -> Option<usize> {
        let sibling = format!("{}/{name}", environment(self.ids[from]));
        self.ids
            .binary_search(&sibling.as_str())
            .or_else(|_| self.ids.binary_search(&name))
            .ok()
    }

    /// The stacks whose ID starts with `prefix` and a slash.
    pub fn below(&self, prefix: &str) -> std::ops::Range<usize> {
        let prefix = format!("{prefix}/");
        let start = self.ids.partition_point(|id| **id < *prefix);
        start..start + self.ids[start..].partition_point(|id| id.starts_with(&prefix))
    }

    pub fn suggest_stack(&self, from: usize, name: &str) -> String {
        let siblings = self
            .below(environment(self.ids[from]))
            .filter_map(|at| self.ids[at].rsplit('/').next());
        if name.contains('/') {
            suggest(name, self.ids.iter().copied())
        } else {
            suggest(name, siblings)
        }
    }
}

/// The ID of the environment that holds the YAML stack `id`.
pub fn environment(id: &str) -> &str {
    id.rsplit_once('/')
        .map_or(id, |(environment, _)| environment)
}
