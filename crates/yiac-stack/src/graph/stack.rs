//! One stack: its blocks, its providers, and the stacks that it needs.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use yiac_config::{Diagnostic, Node, Pin, Pins, Resolved, Span};
use yiac_types::{EnvironmentId, StackId};

use crate::entry::Entry;
use crate::entry::address::{Class, Key};
use crate::entry::block::Block;
use crate::entry::lower::{Edge, Lower, Scope, Uses};
use crate::existing::{ExistingStack, Wanted};
use crate::graph::order::cycles;
use crate::provider::lock::Locked;
use crate::provider::{Providers, lock, short_source};

/// One stack.
pub struct Stack {
    pub id: StackId,
    environment: EnvironmentId,
    /// Its own code, if it is not made of YAML.
    pub code: Option<ExistingStack>,
    pub wanted: BTreeMap<usize, Wanted>,
    /// `None` when its settings have errors.
    pub resolved: Option<Resolved>,
    pub errors: Vec<Diagnostic>,
    /// The stacks that apply first, and where that is said.
    pub needs: BTreeMap<usize, Span>,
    /// Those among `needs` whose values it reads.
    pub upstreams: BTreeSet<usize>,
    pub(crate) blocks: BTreeMap<Key, Block>,
    pub(crate) written: BTreeMap<Key, Entry>,
    pub(crate) removed: Vec<Value>,
    pub(crate) providers: Providers,
    pub(crate) locks: BTreeMap<String, Locked>,
    /// What other stacks read from it.
    pub(crate) exports: BTreeSet<(Key, String)>,
}

impl Stack {
    pub fn environment(&self) -> &EnvironmentId {
        &self.environment
    }

    /// The names of its entries, data sources aside.
    pub fn entries(&self) -> impl Iterator<Item = String> {
        let own = self
            .code
            .iter()
            .flat_map(|code| code.blocks.keys().cloned());
        self.blocks
            .keys()
            .filter(|key| key.class != Class::Data)
            .map(Key::to_string)
            .chain(own)
    }

    /// What a committed lock file says of a provider.
    pub fn lock_of(&self, pin: &Pin) -> Option<&Locked> {
        self.locks.get(short_source(&pin.source))
    }

    /// The accounts that its entries go to.
    pub fn accounts(&self) -> impl Iterator<Item = &yiac_config::Account> {
        let all = self.resolved.iter().map(|resolved| &resolved.accounts);
        all.flat_map(|all| {
            self.providers
                .accounts(all)
                .chain(self.code.iter().flat_map(|code| code.accounts(all)))
        })
    }

    fn uses(&self) -> impl Iterator<Item = &Uses> {
        self.blocks
            .values()
            .map(|block| &block.uses)
            .chain(self.providers.used().map(|it| &it.uses))
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = &Edge> {
        self.uses().flat_map(|uses| &uses.edges)
    }
}

pub(super) fn compile(
    scope: &Scope,
    at: usize,
    stack: yiac_config::StackFiles,
    pins: &Pins,
    locks: &BTreeMap<String, Locked>,
) -> Stack {
    let yiac_config::StackFiles {
        id,
        environment: own_environment,
        mut resolved,
        mut errors,
        ..
    } = stack;
    let entries = &scope.entries[at];
    let mut lower = Lower::new(scope, at);
    let mut blocks: BTreeMap<_, _> = entries
        .all
        .iter()
        .map(|(key, entry)| (key.clone(), lower.block(key, entry, resolved.as_ref())))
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
    locks.extend(
        lock::read(scope.tree, &format!("environments/{id}"))
            .map_err(|error| errors.push(error))
            .unwrap_or_default(),
    );
    let mut providers = Providers::default();
    let mut needs = BTreeMap::new();
    if let Some(resolved) = &mut resolved {
        scope.codes[at]
            .iter()
            .for_each(|code| code.settle(&id, resolved));
        providers = Providers::configure(scope, at, resolved, pins, &mut errors);
        errors.extend(
            blocks
                .iter_mut()
                .flat_map(|(key, block)| providers.bind(scope, &resolved.accounts, key, block)),
        );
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
        for item in resolved
            .written
            .get("after")
            .into_iter()
            .flat_map(Node::items)
        {
            let name = item.key().trim_end_matches('/');
            let cloud = id.split('/').next().unwrap_or_default();
            let named = scope.find_stack(at, name).map(|stack| stack..stack + 1);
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
                .chain(declared)
                .find(|stacks| !stacks.is_empty())
            {
                Some(stacks) => needs.extend(
                    stacks
                        .into_iter()
                        .filter(|&other| other != at)
                        .map(|other| (other, item.span.clone())),
                ),
                None => {
                    let help = yiac_config::suggest(
                        name,
                        scope.ids.iter().chain(&scope.environments).copied(),
                    );
                    errors.push(Diagnostic::new(
                        &item.span,
                        format!("`{name}` is neither a stack nor an environment"),
                        help,
                    ));
                }
            }
        }
    }
    let mut unit = Stack {
        id,
        environment: own_environment,
        code: None,
        wanted: BTreeMap::new(),
        resolved,
        errors,
        needs,
        upstreams: BTreeSet::new(),
        blocks,
        written: BTreeMap::new(),
        removed,
        providers,
        locks,
        exports: BTreeSet::new(),
    };
    let crossing: Vec<_> = unit
        .edges()
        .filter(|it| it.stack != at)
        .map(|it| (it.stack, it.span.clone(), it.attribute.is_some()))
        .collect();
    for (other, span, is_read) in crossing {
        unit.needs.entry(other).or_insert(span);
        unit.upstreams.extend(is_read.then_some(other));
    }
    for (other, name, span) in unit
        .uses()
        .flat_map(|uses| uses.outputs.clone())
        .collect::<Vec<_>>()
    {
        unit.needs.entry(other).or_insert(span);
        unit.upstreams.insert(other);
        let wanted = unit.wanted.entry(other).or_default();
        wanted.read.insert(name.clone());
        wanted.required.insert(name);
    }
    scope.codes[at]
        .iter()
        .for_each(|code| code.link(scope, &mut unit));
    unit
}

/// Entries of one type may name each other, as security groups do: the engine orders their resources one by one.
fn entry_cycles(stack: usize, blocks: &BTreeMap<Key, Block>) -> Vec<Diagnostic> {
    let keys: Vec<_> = blocks.keys().collect();
    let needs = blocks.iter().map(|(key, block)| {
        let edges = block
            .uses
            .edges
            .iter()
            .filter(|edge| edge.stack == stack && !(edge.by_name && edge.key.kind == key.kind));
        edges
            .filter_map(|edge| keys.binary_search(&&edge.key).ok())
            .collect()
    });
    let describe = |cycle: Vec<usize>| {
        let names: Vec<_> = cycle.iter().map(|&at| keys[at].to_string()).collect();
        let message = format!("entries form a cycle: {}", names.join(" needs "));
        Diagnostic::new(
            &blocks[keys[cycle[0]]].span,
            message,
            "remove one of these references",
        )
    };
    cycles(&needs.collect::<Vec<_>>())
        .into_iter()
        .map(describe)
        .collect()
}
