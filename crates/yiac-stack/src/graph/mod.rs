//! Every stack of a consumer, checked and linked to the others.

mod blame;
mod engines;
mod existing;
mod exports;
mod guards;
pub(crate) mod imports;
pub(crate) mod location;
pub(crate) mod order;
mod parity;
mod picture;
mod production;
mod rules;
mod schemas;
mod stack;
mod stack_text;
pub(crate) mod transfers;
pub(crate) mod written;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use yiac_config::{
    Diagnostic, Engine, Gating, Lookup, Pin, Pins, Recording, Repo, Span, Tree, Workflow, walk,
};
use yiac_hcl::File;
use yiac_types::{EnvironmentId, StackId};

use crate::Transfer;
use crate::address::Key;
use crate::catalog::{Catalog, Fetch};
use crate::entry::Entries;
use crate::entry::lower::{Loops, Scope, Shipped, environment};
use crate::graph::order::cycles;
use crate::provider::{is_provider, lock};

pub use parity::{Difference, Parity};
pub use production::shortfalls;
pub use rules::Breach;
pub use stack::{Stack, StackSource};

pub struct StackGraph {
    pub workflow: Workflow,
    pub engine: Engine,
    /// For a plan that belongs to no stack.
    pub gating: Gating,
    pub tracking: yiac_config::Tracking,
    pub pins: Pins,
    pub inherited: yiac_config::Inherited,
    pub remote_modules: BTreeMap<String, (Pin, Span)>,
    /// In order of ID. Stacks name each other by their place here.
    pub stacks: Vec<Stack>,
    /// Each `moved_from` that names another stack.
    pub transfers: Vec<Transfer>,
    /// The errors that concern every stack.
    pub errors: Vec<Diagnostic>,
    /// Whether it is today's commit, which must pass more checks than an earlier one.
    pub(crate) is_present: bool,
    pub(crate) catalog: Catalog,
    /// Entries whose values may derive from a secret.
    pub(crate) tainted: BTreeSet<(usize, Key)>,
    /// The hash of each of the consumer's policy files.
    pub policies: BTreeMap<String, String>,
    /// The units that Terragrunt excludes, and that are therefore no stacks, each with the place that says so.
    pub excluded: Vec<(StackId, Span)>,
    /// What compiling asked of the repository for no one stack, as for modules and policies.
    pub shared_lookups: Vec<Lookup>,
}

impl StackGraph {
    /// `home` is the consumer's folder in its git repository.
    pub fn compile(
        repo: Repo,
        consumer: &dyn Tree,
        home: &str,
        platform: &dyn Tree,
        fetch: Fetch,
    ) -> Self {
        let may_lack_stacks = repo.may_lack_stacks();
        let Repo {
            workflow,
            engine,
            gating,
            tracking,
            pins,
            modules,
            inherited,
            mut stacks,
            mut errors,
        } = repo;
        let existing::Read {
            codes,
            recordings,
            excluded,
        } = existing::read_all(&mut stacks, consumer, home);
        let entries: Vec<_> = stacks
            .par_iter_mut()
            .map(|it| Entries {
                loops: Loops::new(std::mem::take(&mut it.expansion.loops)),
                ..Entries::gather(it.take_documents(), &mut it.errors)
            })
            .collect();
        let shared = Recording::new(consumer);
        let kinds = entries.iter().flat_map(|it| &it.module_types);
        let kinds: BTreeSet<_> = kinds.map(String::as_str).collect();
        let catalog = Catalog::load(&shared, platform, &modules, fetch, &|name| {
            kinds.contains(name)
        });
        let ids: Vec<_> = stacks.iter().map(|stack| stack.id.clone()).collect();
        let environments = Vec::from_iter(stacks.iter().map(|it| it.environment.clone()));
        let scope = Scope {
            environments: &Vec::from_iter(environments.iter().map(EnvironmentId::as_str)),
            codes: &codes,
            folders: &stack::units_by_folder(&codes),
            tree: &shared,
            named: &Mutex::default(),
            shipped: &Shipped::default(),
            catalog: &catalog,
            ids: &Vec::from_iter(ids.iter().map(StackId::as_str)),
            entries: &entries,
            may_lack_stacks,
            incomplete: &(0..stacks.len())
                .filter(|&at| !stacks[at].is_complete)
                .collect(),
        };
        let mut locks = |dir: String| {
            lock::read(&shared, &dir)
                .map_err(|error| errors.push(error))
                .unwrap_or_default()
        };
        let mut shared_locks = HashMap::new();
        let top = locks(String::new());
        for id in &ids {
            shared_locks.entry(environment(id)).or_insert_with(|| {
                top.clone()
                    .into_iter()
                    .chain(locks(format!("environments/{}", environment(id))))
                    .collect()
            });
        }
        let mut units: Vec<_> = (stacks.into_par_iter().enumerate())
            .map(|(at, stack)| {
                let (tree, named) = (&recordings[at], Mutex::default());
                let scope = Scope {
                    tree,
                    named: &named,
                    ..scope
                };
                let locks = &shared_locks[environment(&ids[at])];
                let mut stack = stack::compile(&scope, at, stack, &pins, locks);
                stack.named = named.into_inner().unwrap_or_else(PoisonError::into_inner);
                stack
            })
            .collect();
        units
            .iter_mut()
            .zip(entries)
            .for_each(|(unit, entries)| unit.written = entries.all);
        units
            .iter_mut()
            .zip(codes)
            .for_each(|(unit, code)| unit.source = StackSource::new(code));
        for (unit, recording) in units.iter_mut().zip(recordings) {
            unit.lookups = recording.into_lookups();
        }
        units
            .par_iter_mut()
            .for_each(|unit| unit.hold_to(inherited.rules()));
        check_shared_states(&mut units, &mut errors);
        let policies = walk(&shared, "policies", &|entry| {
            entry.name.starts_with('.') || entry.name.ends_with(".md")
        });
        let hash = |path: String| File::read(&shared, &path).map(|file| (path, file.hash.clone()));
        let policies = policies.map_err(|error| Diagnostic::unreadable("policies", &error));
        let policies = policies.and_then(|paths| paths.into_iter().map(hash).collect());
        let policies = policies
            .map_err(|error| errors.push(error))
            .unwrap_or_default();
        let mut graph = Self {
            workflow,
            engine,
            gating,
            tracking,
            pins,
            inherited,
            remote_modules: modules,
            stacks: units,
            transfers: Vec::new(),
            errors,
            catalog,
            is_present: false,
            tainted: BTreeSet::new(),
            policies,
            excluded,
            shared_lookups: shared.into_lookups(),
        };
        graph.link();
        graph.find_transfers();
        graph.check_order();
        graph
    }

    pub fn find(&self, id: &str) -> Option<usize> {
        self.stacks
            .binary_search_by(|stack| stack.id.as_str().cmp(id))
            .ok()
    }

    /// The version of a provider that a module names: the platform's, or else the first stack's.
    pub fn pin(&self, name: &str, source: Option<&str>) -> Option<&Pin> {
        let own = self
            .stacks
            .iter()
            .flat_map(|stack| &stack.providers.0)
            .map(|(name, provider)| (name, &provider.pin));
        self.pins
            .providers
            .iter()
            .chain(own)
            .chain(&self.pins.default_providers)
            .find(|(known, pin)| is_provider(known, pin, name, source))
            .map(|(_, pin)| pin)
    }

    /// The errors that stop these stacks: the shared ones, their own, and those of the stacks that they read.
    pub fn errors_for(&self, stacks: &[usize]) -> Vec<Diagnostic> {
        Diagnostic::tidy([self.mistakes_for(stacks), self.refusals_for(stacks)].concat())
    }

    /// Those of `errors_for` that stop a whole command or run, since they lie in YAML.
    pub fn mistakes_for(&self, stacks: &[usize]) -> Vec<Diagnostic> {
        let upstreams = stacks.iter().flat_map(|&at| &self.stacks[at].upstreams);
        let concerned: BTreeSet<_> = stacks.iter().chain(upstreams).collect();
        Diagnostic::tidy(
            concerned
                .into_iter()
                .flat_map(|&at| &self.stacks[at].errors)
                .chain(&self.errors)
                .cloned()
                .collect(),
        )
    }

    fn check_order(&mut self) {
        let needs: Vec<Vec<_>> = self
            .stacks
            .iter()
            .map(|stack| stack.needs.keys().copied().collect())
            .collect();
        let dependants = blame::dependants(&needs);
        let link = |pair: &[usize]| {
            let (from, to) = (&self.stacks[pair[0]], pair[1]);
            blame::Link {
                from: from.id.to_string(),
                to: self.stacks[to].id.to_string(),
                span: &from.needs[&to],
                edges: from.edges().filter(|edge| edge.stack == to).collect(),
                dependants: dependants[pair[0]],
            }
        };
        let describe = |cycle: &Vec<usize>| {
            let links: Vec<_> = cycle.windows(2).map(link).collect();
            let remedy =
                "move the entries that need each other into one stack, or remove one of these";
            blame::cycle_error("stacks", &links, remedy)
        };
        let with_error = |cycle: Vec<usize>| Some((describe(&cycle)?, cycle));
        let found: Vec<_> = cycles(&needs).into_iter().filter_map(with_error).collect();
        let is_existing = |&at: &usize| self.stacks[at].source.existing().is_some();
        if found
            .iter()
            .any(|(_, cycle)| !cycle.iter().all(is_existing))
        {
            self.errors
                .extend(found.into_iter().map(|(error, _)| error));
        } else if !found.is_empty() {
            found
                .iter()
                .for_each(|(error, cycle)| self.refuse_cycle(cycle, error));
            self.check_order();
        }
    }
}

/// Two existing stacks that share a state are both refused. Any other pair is an error of the repository.
fn check_shared_states(stacks: &mut [Stack], errors: &mut Vec<Diagnostic>) {
    let mut owners = HashMap::new();
    for at in 0..stacks.len() {
        let (stack, code) = (&stacks[at], stacks[at].source.existing());
        // Where a refused stack keeps its state may be the very thing that is not known.
        let is_refused = code
            .is_some_and(|it| !it.refusals.is_empty() || !it.missing_backend_settings().is_empty());
        let Some(resolved) = stack.resolved.as_ref().filter(|_| !is_refused) else {
            continue;
        };
        let location = resolved.backend.location();
        let Some(other) = owners.insert(location.clone(), at) else {
            continue;
        };
        let (first, second) = (&stacks[other].id, &stack.id);
        let message = format!("{first} and {second} would share the state at {location}");
        let error = match code {
            Some(code) => Diagnostic::new(
                &code.span,
                message,
                "give each its own key, in `backend_config`",
            ),
            None => Diagnostic::new(
                &Span::file(&format!("environments/{second}/common_vars.yaml")),
                message,
                "remove `id` or `backend.state` from the one that is a copy",
            ),
        };
        if code.is_some() && stacks[other].source.existing().is_some() {
            stacks[other].refusals.push(error.clone());
            stacks[at].refusals.push(error);
        } else {
            errors.push(error);
        }
    }
}
