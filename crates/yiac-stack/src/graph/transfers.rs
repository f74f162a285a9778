//! Transfers: each `moved_from` that names another stack.

use yiac_config::{Account, Cloud, Diagnostic, Span};

use crate::address::reference::{is_within, resource_type};
use crate::address::{Key, entry_name, module_type, output_name};
use crate::provider::{alias, short_source};
use crate::{Stack, StackGraph};

/// One resource or module that goes from one stack's state to another's.
pub struct Transfer {
    /// The two stacks, by their places in the graph.
    pub source: usize,
    pub destination: usize,
    /// Its address in the source, and in the destination.
    pub from: String,
    pub to: String,
    pub span: Span,
    /// The destination's entry.
    pub(crate) key: Key,
}

/// The configuration of a provider that a moved object gets in its destination.
#[derive(Default)]
pub struct Placement<'a> {
    pub account: Option<&'a Account>,
    pub alias: Option<String>,
}

fn cloud_of(provider: &str) -> Option<Cloud> {
    Cloud::of(provider.rsplit('/').next()?)
}

impl Transfer {
    /// Whether the object at this address of the source is of a type that the transfer could have meant.
    pub fn could_take(&self, address: &str) -> bool {
        let kind = resource_type(address);
        match resource_type(&self.to) {
            None => {
                module_type(address) == Some(&self.key.kind)
                    || kind.as_ref() == Some(&self.key.kind)
            }
            own => own == kind,
        }
    }
}

impl Stack {
    /// Whether one of its entries, or a block of its own root module, holds this address.
    pub fn declares(&self, address: &str) -> bool {
        let code = self.source.existing();
        let own = code.into_iter().flat_map(|it| it.blocks.keys().cloned());
        let mut all = self.blocks.keys().map(Key::address).chain(own);
        all.any(|declared| is_within(address, &declared))
    }

    /// The account behind a provider that its state names. `None` if there is none, or only its own code knows.
    pub fn account_behind(&self, provider: &str, alias: Option<&str>) -> Option<&Account> {
        let accounts = &self.resolved.as_ref()?.accounts;
        if self.source.existing().is_some() {
            let default = accounts.default_for(cloud_of(provider)?);
            return default.filter(|_| alias.is_none());
        }
        let mut all = self.providers.0.values();
        all.find(|it| short_source(&it.pin.source) == short_source(provider))?
            .account(accounts, alias)
    }
}

impl StackGraph {
    pub(super) fn find_transfers(&mut self) {
        for (destination, stack) in self.stacks.iter().enumerate() {
            for (key, block) in &stack.blocks {
                let transfers = block.extras.moves.iter().filter_map(|moved| {
                    Some(Transfer {
                        source: moved.source.as_ref()?.at,
                        destination,
                        from: moved.from.clone(),
                        to: moved.to.clone(),
                        span: moved.span.clone(),
                        key: key.clone(),
                    })
                });
                self.transfers.extend(transfers);
            }
        }
        // A source's fingerprint has its transfers, so a load that left the source out must not pass for a good one.
        for transfer in &self.transfers {
            let source = &self.stacks[transfer.source];
            let is_stand_in = source.resolved.is_none() && source.errors.is_empty();
            if is_stand_in && self.stacks[transfer.destination].resolved.is_some() {
                let message = format!("the settings of `{}` were not loaded", source.id);
                let error = Diagnostic::new(&transfer.span, message, "correct the other errors");
                self.stacks[transfer.destination].errors.push(error);
            }
        }
    }

    /// The transfers into and out of a stack.
    pub fn transfers_of(&self, at: usize) -> impl Iterator<Item = &Transfer> {
        let all = self.transfers.iter();
        all.filter(move |it| it.source == at || it.destination == at)
    }

    /// An error in another stack that may hide a `moved_from`, so that the stack at `at` may not know all that it hands over.
    pub fn error_hiding_transfers(&self, at: usize) -> Option<&Diagnostic> {
        let others = self
            .stacks
            .iter()
            .enumerate()
            .filter(|(other, _)| *other != at);
        let mut errors = others.flat_map(|(_, stack)| &stack.errors);
        // An earlier commit's errors cannot be corrected.
        errors.find(|error| self.is_present && error.span.file_text().contains("moved_from"))
    }

    /// Where the destination's entry takes the objects of `provider`, which is a provider's source.
    pub fn placement(&self, transfer: &Transfer, provider: &str) -> Placement<'_> {
        let stack = &self.stacks[transfer.destination];
        let Some((resolved, cloud)) = stack.resolved.as_ref().zip(cloud_of(provider)) else {
            return Placement::default();
        };
        let account = stack.blocks[&transfer.key].account(&resolved.accounts, cloud);
        Placement {
            account,
            alias: account.and_then(alias),
        }
    }

    /// Whether this output of the source only exports the entry that the transfer takes away.
    pub fn is_export_of(&self, transfer: &Transfer, output: &str) -> bool {
        let source = &self.stacks[transfer.source];
        let names = output_name(output).zip(entry_name(&transfer.from));
        names.is_some_and(|(exported, (entry, _))| is_within(&exported, &entry))
            && source.source.existing().is_none()
            && !source.declares(&transfer.from)
    }
}
