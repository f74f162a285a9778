//! Loads a repository without some of its stacks.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use yiac_config::{Entry, Expansion, StackFiles, Tree};
use yiac_types::{EnvironmentId, StackId};

pub(super) const ENVIRONMENTS: &str = "environments";

/// What a load leaves out; by default, nothing.
///
/// An empty stand-in takes the place of each stack that is left out. So `after` means what it always does, and a
/// reference into such a stack is an error that cannot go unnoticed.
#[derive(Default)]
pub struct Part {
    /// YAML environments, each with its stacks. A name may mean an entry of any of those, so they stay or go together.
    pub(super) environments: BTreeMap<String, Vec<StackId>>,
    pub(super) existing: BTreeSet<StackId>,
}

impl Part {
    pub(super) fn is_whole(&self) -> bool {
        self.environments.is_empty() && self.existing.is_empty()
    }

    /// `tree`, in which no listing shows the folders of the environments that are left out.
    pub(crate) fn view<'a>(&'a self, tree: &'a dyn Tree) -> impl Tree {
        View { tree, part: self }
    }

    /// Puts the stand-ins among the stacks that were loaded through the view.
    pub(crate) fn add_stand_ins(&self, stacks: &mut Vec<StackFiles>) {
        if self.is_whole() {
            return;
        }
        for stack in stacks.iter_mut() {
            if self.existing.contains(&stack.id) {
                *stack = stand_in(&stack.id, &stack.environment);
            }
        }
        for (environment, ids) in &self.environments {
            stacks.extend(ids.iter().map(|id| stand_in(id, environment)));
        }
        stacks.sort_by_cached_key(|stack| stack.id.clone());
    }
}

fn stand_in(id: &StackId, environment: &str) -> StackFiles {
    StackFiles {
        id: id.clone(),
        environment: EnvironmentId::new(environment),
        existing: None,
        resolved: None,
        documents: Vec::new(),
        expansion: Expansion::default(),
        is_complete: true,
        errors: Vec::new(),
    }
}

/// The environment whose folder is `path`, or holds it.
pub(super) fn environment_of(path: &str) -> Option<&str> {
    let below = path.strip_prefix(ENVIRONMENTS)?.strip_prefix('/')?;
    let mut slashes = below.match_indices('/').map(|(at, _)| at);
    slashes.next()?;
    Some(&below[..slashes.next().unwrap_or(below.len())])
}

struct View<'a> {
    tree: &'a dyn Tree,
    part: &'a Part,
}

impl Tree for View<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.tree.read(path)
    }

    fn list(&self, dir: &str) -> io::Result<Vec<Entry>> {
        let mut entries = self.tree.list(dir)?;
        if let Some(cloud) = dir.strip_prefix("environments/") {
            let left_out = &self.part.environments;
            entries.retain(|it| !left_out.contains_key(&format!("{cloud}/{}", it.name)));
        }
        Ok(entries)
    }

    fn is_executable(&self, path: &str) -> bool {
        self.tree.is_executable(path)
    }

    fn is_ignored(&self, path: &str) -> bool {
        self.tree.is_ignored(path)
    }

    fn note_use(&self, path: &str) {
        self.tree.note_use(path);
    }
}
