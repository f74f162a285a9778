//! Which stack is meant, where one folder is several stacks.

use std::collections::BTreeMap;

use yiac_config::Runner;
use yiac_hcl::ExistingStack;

use crate::entry::lower::Scope;

/// The places of the Terragrunt units' stacks.
pub(crate) fn units_by_folder(codes: &[Option<ExistingStack>]) -> BTreeMap<&str, Vec<usize>> {
    let mut folders: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (at, code) in codes.iter().enumerate() {
        if let Some(unit) = code
            .as_ref()
            .filter(|it| it.declared.kind == Runner::Terragrunt)
        {
            folders.entry(&*unit.declared.path).or_default().push(at);
        }
    }
    folders
}

/// The one among a folder's stacks whose state Terragrunt reads for `reader`, with that unit's own environment.
pub(super) fn read_by(
    scope: &Scope,
    reader: &ExistingStack,
    candidates: &[usize],
) -> Option<usize> {
    let has_same_state = |other: &ExistingStack| other.has_state_for(reader);
    let mut all = candidates.iter().copied();
    all.find(|&at| scope.codes[at].as_ref().is_some_and(has_same_state))
}

/// What `after: [NAME]` means for the stack `from`, if NAME has workspaces: the one that `from` is in, or else all.
pub(super) fn in_workspaces(scope: &Scope, from: usize, name: &str) -> Vec<usize> {
    let prefix = format!("{name}@");
    let start = scope.ids.partition_point(|id| **id < *prefix);
    let count = scope.ids[start..].partition_point(|id| id.starts_with(&prefix));
    let workspace = |at: usize| scope.codes[at].as_ref()?.declared.workspace.as_ref();
    match (start..start + count).find(|&at| workspace(at) == workspace(from)) {
        Some(same) => vec![same],
        None => (start..start + count).collect(),
    }
}
