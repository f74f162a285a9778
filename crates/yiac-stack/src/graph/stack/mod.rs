//! One stack: its blocks, its providers, and the stacks that it needs.

mod compile;
mod shared_folder;
mod source;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use yiac_config::{Diagnostic, Lookup, Pin, Resolved, Span, Usage};
use yiac_hcl::Wanted;
use yiac_types::{EnvironmentId, StackId};

use crate::address::{Class, Key};
use crate::entry::Entry;
use crate::entry::block::Block;
use crate::entry::lower::{Edge, Spreads, Uses};
use crate::entry::output::Output;
use crate::provider::lock::Locked;
use crate::provider::{Providers, short_source};

pub(super) use compile::compile;
pub(super) use shared_folder::units_by_folder;
pub use source::StackSource;

/// One stack.
pub struct Stack {
    pub id: StackId,
    environment: EnvironmentId,
    pub source: StackSource,
    /// What it needs from the outputs of existing stacks, by their place in the graph.
    pub wanted: BTreeMap<usize, Wanted>,
    /// `None` when its settings have errors.
    pub resolved: Option<Resolved>,
    /// The blueprint that it comes from, if any.
    pub usage: Option<Usage>,
    pub errors: Vec<Diagnostic>,
    /// What is wrong between this existing stack and others. Unlike `errors`, these stop no unrelated stack.
    pub refusals: Vec<Diagnostic>,
    pub(crate) spreads: Spreads,
    /// What `check_present` adds to its errors.
    pub(crate) misleading: Vec<Diagnostic>,
    /// The stacks that apply first, and where that is said.
    pub needs: BTreeMap<usize, Span>,
    /// Those among `needs` whose values it reads.
    pub upstreams: BTreeSet<usize>,
    pub(crate) blocks: BTreeMap<Key, Block>,
    pub(crate) outputs: BTreeMap<String, Output>,
    pub(crate) written: BTreeMap<Key, Entry>,
    pub(crate) removed: Vec<Value>,
    pub(crate) providers: Providers,
    pub(crate) locks: BTreeMap<String, Locked>,
    /// What other stacks read from it.
    pub(crate) exports: BTreeSet<(Key, String)>,
    /// What compiling it asked of the repository. Its YAML and settings were read before that.
    pub lookups: Vec<Lookup>,
    /// The stacks that its values name, even where they take nothing, as from an empty loop.
    pub named: BTreeSet<usize>,
}

impl Stack {
    pub fn environment(&self) -> &EnvironmentId {
        &self.environment
    }

    /// An existing stack has no entries.
    pub fn entry_count(&self) -> usize {
        self.blocks.len()
    }

    /// The names of its entries, data sources aside.
    pub fn entries(&self) -> impl Iterator<Item = String> {
        let own = self
            .source
            .existing()
            .into_iter()
            .flat_map(|it| it.blocks.keys().cloned());
        self.blocks
            .keys()
            .filter(|key| key.class != Class::Data)
            .map(Key::to_string)
            .chain(own)
    }

    /// The names under its `outputs`.
    pub fn output_names(&self) -> impl Iterator<Item = &str> {
        self.outputs.keys().map(String::as_str)
    }

    /// What a committed lock file says of a provider.
    pub fn lock_of(&self, pin: &Pin) -> Option<&Locked> {
        self.locks.get(short_source(&pin.source))
    }

    /// The accounts that its entries go to.
    pub fn accounts(&self) -> impl Iterator<Item = &yiac_config::Account> {
        let all = self.resolved.iter().map(|resolved| &resolved.accounts);
        all.flat_map(|all| {
            self.providers.accounts(all).chain(
                self.source
                    .existing()
                    .into_iter()
                    .flat_map(|it| it.accounts(all)),
            )
        })
    }

    fn uses(&self) -> impl Iterator<Item = &Uses> {
        self.blocks
            .values()
            .map(|block| &*block.uses)
            .chain(self.outputs.values().map(|output| &output.uses))
            .chain(self.providers.used().map(|it| &*it.uses))
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = &Edge> {
        self.uses().flat_map(|uses| &uses.edges)
    }
}
