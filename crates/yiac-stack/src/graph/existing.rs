//! Reads the code of existing stacks. What is wrong there stops only that stack and its readers.

use std::collections::BTreeSet;

use rayon::prelude::*;
use yiac_config::{Diagnostic, Recording, Span, StackFiles, Tree};
use yiac_hcl::{ExistingStack, Files};
use yiac_types::StackId;

use super::{Stack, StackGraph};

pub(super) struct Read<'a> {
    /// For each stack, its code if it is an existing one.
    pub codes: Vec<Option<ExistingStack>>,
    /// For each stack, what has been asked of the consumer for it.
    pub recordings: Vec<Recording<'a>>,
    pub excluded: Vec<(StackId, Span)>,
}

/// Takes the excluded units out of `stacks`.
pub(super) fn read_all<'a>(
    stacks: &mut Vec<StackFiles>,
    consumer: &'a dyn Tree,
    home: &str,
) -> Read<'a> {
    let files = Files::new(consumer);
    let mut recordings: Vec<_> = stacks.iter().map(|_| Recording::new(consumer)).collect();
    let read = |(stack, recording): (&mut StackFiles, &Recording)| {
        let read = |it| ExistingStack::read(&files.through(recording), home, it);
        stack.existing.take().map(read)
    };
    let mut codes: Vec<_> = stacks.par_iter_mut().zip(&recordings).map(read).collect();
    let excluded_at = |code: &Option<ExistingStack>| code.as_ref()?.excluded_at.clone();
    let places: Vec<_> = codes.iter().map(excluded_at).collect();
    let excluded = (stacks.iter().zip(&places))
        .filter_map(|(stack, at)| Some((stack.id.clone(), at.clone()?)))
        .collect();
    keep_included(stacks, &places);
    keep_included(&mut codes, &places);
    keep_included(&mut recordings, &places);
    Read {
        codes,
        recordings,
        excluded,
    }
}

/// `excluded_at` has an item for each of `all`.
fn keep_included<T>(all: &mut Vec<T>, excluded_at: &[Option<Span>]) {
    let mut places = excluded_at.iter();
    all.retain(|_| places.next().is_some_and(Option::is_none));
}

impl Stack {
    /// Why this existing stack cannot be planned.
    pub fn own_refusals(&self) -> impl Iterator<Item = &Diagnostic> {
        let of_code = self
            .source
            .existing()
            .into_iter()
            .flat_map(|it| &it.refusals);
        of_code.chain(&self.refusals)
    }
}

impl StackGraph {
    /// Why the existing stacks among these, or among those that they read, cannot be planned.
    pub fn refusals_for(&self, stacks: &[usize]) -> Vec<Diagnostic> {
        let upstreams = stacks.iter().flat_map(|&at| &self.stacks[at].upstreams);
        let concerned: BTreeSet<_> = stacks.iter().chain(upstreams).collect();
        let refusals = concerned
            .into_iter()
            .flat_map(|&at| self.stacks[at].own_refusals());
        Diagnostic::tidy(refusals.cloned().collect())
    }

    /// What `validate` says of these stacks' own code, and of the units that are no stacks.
    pub fn existing_warnings(&self, stacks: &[usize]) -> Vec<Diagnostic> {
        let codes = stacks
            .iter()
            .filter_map(|&at| self.stacks[at].source.existing());
        let excluded = self.excluded.iter().map(|(id, at)| {
            let message = format!("Terragrunt excludes `{id}`, so it is not a stack");
            Diagnostic::new(at, message, "list it under `except` to end this warning")
        });
        Diagnostic::tidy(
            codes
                .flat_map(ExistingStack::warnings)
                .chain(excluded)
                .collect(),
        )
    }

    /// Refuses the stacks of a closed path, and opens it so that the others can be put in order.
    pub(super) fn refuse_cycle(&mut self, cycle: &[usize], error: &Diagnostic) {
        for pair in cycle.windows(2) {
            let stack = &mut self.stacks[pair[0]];
            stack.refusals.push(error.clone());
            stack.needs.remove(&pair[1]);
            stack.upstreams.remove(&pair[1]);
            stack.wanted.remove(&pair[1]);
        }
    }
}
