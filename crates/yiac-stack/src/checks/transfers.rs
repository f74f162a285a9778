//! One apply job writes both states of a move between stacks, so the two must be applied on the same terms.

use std::collections::BTreeMap;

use yiac_config::{Diagnostic, Resolved, Span};

use crate::address::reference::is_within;
use crate::{StackGraph, Transfer};

/// What to do where `moved_from` cannot serve.
pub const BY_FORGET_AND_IMPORT: &str = "remove `moved_from`; unless the move has already applied, list the old entry under `forget` (or in a `removed` block), and give this one an `import_id`";

/// Each error, with the place of the stack that has it.
pub(super) fn check(graph: &StackGraph) -> Vec<(usize, Diagnostic)> {
    let (mut errors, mut claims) = (Vec::new(), BTreeMap::new());
    for transfer in &graph.transfers {
        let claimed: &mut Vec<(&str, &Span)> = claims.entry(transfer.source).or_insert_with(|| {
            let renames = graph.stacks[transfer.source].renames();
            renames.map(|it| (&*it.from, &it.span)).collect()
        });
        let error = other_terms(graph, transfer).or_else(|| second_claim(transfer, claimed));
        errors.extend(error.map(|error| (transfer.destination, error)));
        claimed.push((&transfer.from, &transfer.span));
    }
    errors
}

fn other_terms(graph: &StackGraph, transfer: &Transfer) -> Option<Diagnostic> {
    let [source, destination] = [transfer.source, transfer.destination].map(|at| &graph.stacks[at]);
    let what = difference(source.resolved.as_ref()?, destination.resolved.as_ref()?)?;
    let message = format!(
        "nothing can move from `{}` to `{}`, which {what}",
        source.id, destination.id
    );
    Some(Diagnostic::new(
        &transfer.span,
        message,
        BY_FORGET_AND_IMPORT,
    ))
}

fn difference(one: &Resolved, other: &Resolved) -> Option<&'static str> {
    if one.github_environment != other.github_environment {
        Some("applies in another GitHub environment")
    } else if one.settings.runner != other.settings.runner {
        Some("applies on another runner")
    } else if one.settings.approval != other.settings.approval {
        Some("has another `approval` setting")
    } else if one.production != other.production {
        Some("differs in whether it is production")
    } else {
        None
    }
}

fn second_claim(transfer: &Transfer, claimed: &[(&str, &Span)]) -> Option<Diagnostic> {
    let from = transfer.from.as_str();
    let (_, first) = claimed
        .iter()
        .find(|(other, _)| is_within(from, other) || is_within(other, from))?;
    Some(Diagnostic::new(
        &transfer.span,
        format!("`{from}` cannot move to two places"),
        format!("it is also named at {first}; remove one `moved_from`"),
    ))
}
