//! Finds the stacks of a loaded checkout that may be different at another commit.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use yiac_config::{Entry, Lookup, PLATFORM_FOLDER, Tree, is_hcl_module};
use yiac_stack::Stack;

use super::links::Links;
use super::part::{Part, environment_of};
use crate::Consumer;
use crate::commit::Commit;

pub(super) enum Suspects {
    None,
    Some {
        /// The stacks that read something which differs, and all that read from those.
        stacks: BTreeSet<usize>,
        /// The other stacks without which they do not load.
        upstreams: BTreeSet<usize>,
        /// Leaves out the rest.
        part: Part,
    },
    All,
}

/// Stacks that are loaded, or left out, together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Group<'a> {
    Environment(&'a str),
    Existing(&'a str),
}

impl<'a> Group<'a> {
    fn of(stack: &'a Stack) -> Self {
        match stack.source.existing() {
            Some(_) => Self::Existing(&stack.id),
            None => Self::Environment(stack.environment()),
        }
    }
}

pub(super) fn find(checkout: &Consumer, commit: &Commit) -> Suspects {
    let (graph, tree) = (&checkout.graph, &*checkout.tree);
    let differs = |lookup: &&Lookup| !has_same_answer(tree, commit, lookup);
    if graph.shared_lookups.par_iter().any(|it| differs(&it)) {
        tracing::debug!("a module, a policy or a lock file differs");
        return Suspects::All;
    }
    let differing: Vec<_> = checkout.lookups.par_iter().filter(differs).collect();
    let mut changed = BTreeSet::new();
    for lookup in &differing {
        match environment_of(lookup.path()) {
            Some(environment) => _ = changed.insert(Group::Environment(environment)),
            None if only_finds_stacks(lookup) => {}
            None => {
                tracing::debug!("{} differs, and may concern any stack", lookup.path());
                return Suspects::All;
            }
        }
    }
    // Many stacks may read one file, which is compared once.
    let own: BTreeSet<_> = graph.stacks.iter().flat_map(|it| &it.lookups).collect();
    let own: BTreeSet<_> = own.into_par_iter().filter(differs).collect();
    let has_changed = |stack: &&Stack| stack.lookups.iter().any(|it| own.contains(it));
    changed.extend(graph.stacks.iter().filter(has_changed).map(Group::of));
    // An excluded unit is no stack, so it has no lookups. A load of any part reads it again.
    if changed.is_empty() && differing.is_empty() && graph.excluded.is_empty() {
        return Suspects::None;
    }

    let links = links(&graph.stacks);
    let suspects = links.with_readers(changed);
    let loaded = links.with_upstreams(suspects.clone());
    let (mut stacks, mut upstreams, mut part) = (BTreeSet::new(), BTreeSet::new(), Part::default());
    for (at, stack) in graph.stacks.iter().enumerate() {
        match Group::of(stack) {
            group if suspects.contains(&group) => _ = stacks.insert(at),
            group if loaded.contains(&group) => _ = upstreams.insert(at),
            Group::Existing(_) => _ = part.existing.insert(stack.id.clone()),
            Group::Environment(name) => {
                let ids = part.environments.entry(name.to_owned()).or_default();
                ids.push(stack.id.clone());
            }
        }
    }
    Suspects::Some {
        stacks,
        upstreams,
        part,
    }
}

/// Whether a lookup served only to find the existing stacks. A load of any part finds them all again.
fn only_finds_stacks(lookup: &Lookup) -> bool {
    match lookup {
        Lookup::File(path) => is_hcl_module(path) || path.ends_with(".hcl"),
        Lookup::Listing(dir) => dir.is_empty(),
        Lookup::Ignored(_) => false,
    }
}

pub(super) fn has_same_answer(checkout: &dyn Tree, commit: &Commit, lookup: &Lookup) -> bool {
    match lookup {
        _ if lookup.path().starts_with(PLATFORM_FOLDER) => true,
        Lookup::Ignored(path) => !checkout.is_ignored(path),
        Lookup::File(path) => match checkout.read(path) {
            Ok(bytes) => {
                commit.has(path, &bytes)
                    && commit.is_executable(path) == checkout.is_executable(path)
            }
            Err(_) => commit.lacks(path),
        },
        Lookup::Listing(dir) => {
            // These are in most checkouts and in no commit, and no stack counts them.
            let counts = |it: &Entry| ![".git", ".yiac"].contains(&&*it.name);
            let entries = |tree: &dyn Tree| {
                let entries = tree.list(dir).ok()?;
                Some(Vec::from_iter(entries.into_iter().filter(counts)))
            };
            entries(checkout) == entries(commit)
        }
    }
}

fn links(stacks: &[Stack]) -> Links<Group<'_>> {
    let existing = || {
        let stacks = stacks.iter();
        stacks.filter_map(|stack| Some((stack, stack.source.existing()?)))
    };
    let mut in_folder: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (stack, code) in existing() {
        let groups = in_folder.entry(&code.declared.path).or_default();
        groups.push(Group::of(stack));
    }
    let mut links = Links::new();
    for stack in stacks {
        for &other in stack.named.iter().chain(&stack.upstreams) {
            links.add(Group::of(stack), Group::of(&stacks[other]));
        }
    }
    for (stack, code) in existing() {
        // It takes the settings of a YAML environment of the same name.
        links.add(Group::of(stack), Group::Environment(stack.environment()));
        let needed = code.dependencies.iter();
        for &other in needed.filter_map(|it| in_folder.get(&it.path())).flatten() {
            links.add_for_loading(Group::of(stack), other);
        }
    }
    links
}
