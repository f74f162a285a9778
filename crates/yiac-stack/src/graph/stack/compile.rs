//! Checks one stack's entries and settings, and finds the stacks that it needs.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use yiac_config::{Diagnostic, Node, Pins, Resolved, Span};
use yiac_hcl::ExistingStack;

use super::shared_folder::{in_workspaces, read_by};
use super::{Stack, StackSource};
use crate::address::Key;
use crate::entry::block::Block;
use crate::entry::lower::{Edge, Lower, Scope};
use crate::graph::blame::{Link, cycle_error, dependants};
use crate::graph::order::cycles;
use crate::provider::lock::Locked;
use crate::provider::{Providers, lock, short_source};

pub(in crate::graph) fn compile(
    scope: &Scope,
    at: usize,
    files: yiac_config::StackFiles,
    pins: &Pins,
    locks: &BTreeMap<String, Locked>,
) -> Stack {
    let yiac_config::StackFiles {
        id,
        environment: own_environment,
        mut resolved,
        mut errors,
        expansion,
        ..
    } = files;
    let entries = &scope.entries[at];
    let mut lower = Lower::new(scope, at);
    let mut blocks: BTreeMap<_, _> = entries
        .all
        .iter()
        .map(|(key, entry)| (key.clone(), lower.block(key, entry, resolved.as_ref())))
        .collect();
    let outputs = entries.outputs.iter();
    let outputs = outputs
        .map(|(name, written)| (name.clone(), lower.declared_output(name, written)))
        .collect();
    let mut removed: Vec<_> = entries
        .forget
        .iter()
        .flat_map(|item| lower.forgotten(item))
        .collect();
    removed.sort_by_key(Value::to_string);
    removed.dedup();
    errors.append(&mut lower.errors);
    errors.extend(entry_cycles(at, &blocks));

    let mut locks = locks.clone();
    let mut providers = Providers::default();
    let mut needs = BTreeMap::new();
    if let Some(resolved) = &mut resolved {
        locks.extend(
            lock::read(scope.tree, &format!("environments/{id}"))
                .map_err(|error| errors.push(error))
                .unwrap_or_default(),
        );
        scope.codes[at]
            .iter()
            .for_each(|code| code.settle(&id, resolved));
        providers = Providers::configure(scope, at, resolved, pins, &mut errors);
        errors.extend(blocks.iter_mut().flat_map(|(key, block)| {
            providers.bind(scope, &resolved.accounts, key, &entries.all[key], block)
        }));
        resolved.production |= providers
            .accounts(&resolved.accounts)
            .any(|account| account.production);
        errors.extend(providers.used().filter_map(|provider| {
            let locked = locks
                .get(short_source(&provider.pin.source))
                .filter(|it| it.version != provider.pin.version)?;
            let message = format!(
                "{} is locked at {}, but pinned at {}",
                provider.pin.source, locked.version, provider.pin.version
            );
            Some(Diagnostic::new(
                &locked.span,
                message,
                "lock the pinned version, or set `override_versions`",
            ))
        }));
        needs = needs_by_after(scope, at, &id, resolved, &mut errors);
    }
    let mut stack = Stack {
        id,
        environment: own_environment,
        source: StackSource::Yaml,
        wanted: BTreeMap::new(),
        resolved,
        spreads: lower.spreads,
        usage: expansion.usage,
        errors,
        refusals: Vec::new(),
        misleading: lower.misleading,
        needs,
        upstreams: BTreeSet::new(),
        blocks,
        outputs,
        written: BTreeMap::new(),
        removed,
        providers,
        locks,
        exports: BTreeSet::new(),
        lookups: Vec::new(),
        named: BTreeSet::new(),
    };
    add_needs_by_reference(at, &mut stack);
    if let Some(existing) = &scope.codes[at] {
        add_needs_by_dependency(scope, existing, &mut stack);
    }
    stack
}

/// The stacks that the `after` setting names.
fn needs_by_after(
    scope: &Scope,
    at: usize,
    id: &str,
    resolved: &Resolved,
    errors: &mut Vec<Diagnostic>,
) -> BTreeMap<usize, Span> {
    let mut needs = BTreeMap::new();
    let written = resolved.written();
    for item in written.get("after").into_iter().flat_map(Node::items) {
        let name = item.key().trim_end_matches('/');
        let cloud = id.split('/').next().unwrap_or_default();
        let named = scope.place_of(at, name).map(|stack| stack..stack + 1);
        let ranges = [
            named.unwrap_or_default(),
            scope.below(name),
            scope.below(&format!("{cloud}/{name}")),
        ];
        let declared = std::iter::once_with(|| {
            (0..scope.ids.len())
                .filter(|&it| scope.environments[it] == name)
                .collect()
        });
        match ranges
            .into_iter()
            .map(Vec::from_iter)
            .chain(std::iter::once_with(|| in_workspaces(scope, at, name)))
            .chain(declared)
            .find(|stacks| !stacks.is_empty())
        {
            Some(stacks) => needs.extend(
                stacks
                    .into_iter()
                    .filter(|&other| other != at)
                    .map(|other| (other, item.span.clone())),
            ),
            None if scope.may_lack_stacks => {}
            None => {
                let help =
                    yiac_config::suggest(name, scope.ids.iter().chain(scope.environments).copied());
                errors.push(Diagnostic::new(
                    &item.span,
                    format!("`{name}` is neither a stack nor an environment"),
                    help,
                ));
            }
        }
    }
    needs
}

/// Orders a stack after those that its entries and providers name.
fn add_needs_by_reference(at: usize, stack: &mut Stack) {
    let crossing: Vec<_> = stack
        .edges()
        .filter(|it| it.stack != at)
        .map(|it| (it.stack, it.span.clone(), it.attribute.is_some()))
        .collect();
    for (other, span, is_read) in crossing {
        stack.needs.entry(other).or_insert(span);
        stack.upstreams.extend(is_read.then_some(other));
    }
    for (other, name, span) in stack
        .uses()
        .flat_map(|uses| uses.outputs.clone())
        .collect::<Vec<_>>()
    {
        stack.needs.entry(other).or_insert(span);
        stack.upstreams.insert(other);
        let wanted = stack.wanted.entry(other).or_default();
        wanted.read.insert(name.clone());
        wanted.required.insert(name);
    }
}

/// Orders `stack` after its Terragrunt dependencies.
fn add_needs_by_dependency(scope: &Scope, existing: &ExistingStack, stack: &mut Stack) {
    for dependency in &existing.dependencies {
        let Some(candidates) = scope.folders.get(dependency.path().as_str()) else {
            let message = format!(
                "`{}` is not a stack, so nothing says whether its outputs are mocks",
                dependency.path()
            );
            stack.refusals.extend(
                dependency
                    .has_read_mocks()
                    .then(|| Diagnostic::new(&dependency.span, message, "add it to `stacks`")),
            );
            continue;
        };
        let Some(other) = read_by(scope, existing, candidates) else {
            if dependency.reads.is_empty() {
                let all = candidates.iter().map(|&it| (it, dependency.span.clone()));
                stack.needs.extend(all);
            } else {
                let message = format!(
                    "no stack of `{}` has the state that `{}` would read",
                    dependency.path(),
                    stack.id
                );
                let help = "Terragrunt reads a dependency with the reader's workspace and variables, so give both the same `workspace` and `env`";
                stack
                    .refusals
                    .push(Diagnostic::new(&dependency.span, message, help));
            }
            continue;
        };
        stack.needs.entry(other).or_insert(dependency.span.clone());
        let has_values = !dependency.is_skipped || dependency.has_read_mocks();
        if has_values && !dependency.reads.is_empty() {
            stack.upstreams.insert(other);
            let wanted = stack.wanted.entry(other).or_default();
            wanted.read.extend(dependency.reads.iter().cloned());
            // No output has an empty name, so a unit that always gets mocks always waits.
            wanted.required.extend(
                dependency
                    .mocked
                    .iter()
                    .cloned()
                    .chain(dependency.is_skipped.then(String::new)),
            );
        }
    }
}

/// Entries of one type may name each other, as security groups do: the engine orders their resources one by one.
fn entry_cycles(stack: usize, blocks: &BTreeMap<Key, Block>) -> Vec<Diagnostic> {
    let keys: Vec<_> = blocks.keys().collect();
    let edges = |from: usize| {
        let key = keys[from];
        let all = blocks[key].uses.edges.iter();
        all.filter(move |edge| edge.stack == stack && !(edge.by_name && edge.key.kind == key.kind))
    };
    let place = |edge: &Edge| keys.binary_search(&&edge.key).ok();
    let needs: Vec<Vec<_>> = (0..keys.len())
        .map(|from| edges(from).filter_map(place).collect())
        .collect();
    let dependants = dependants(&needs);
    let link = |pair: &[usize]| {
        let edges: Vec<_> = edges(pair[0])
            .filter(|it| it.key == *keys[pair[1]])
            .collect();
        Some(Link {
            from: keys[pair[0]].to_string(),
            to: keys[pair[1]].to_string(),
            span: &edges.first()?.span,
            edges,
            dependants: dependants[pair[0]],
        })
    };
    let describe = |cycle: &Vec<usize>| {
        let links: Vec<_> = cycle.windows(2).filter_map(link).collect();
        cycle_error("entries", &links, "remove one of these references")
    };
    cycles(&needs).iter().filter_map(describe).collect()
}
