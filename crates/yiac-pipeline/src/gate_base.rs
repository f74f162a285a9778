//! A change must not loosen the gates that judge it, so the gates of the commit that it starts from judge it too.

use yiac_github::Event;
use yiac_types::{CommitId, StackId};

use crate::{AffectedStack, ComparedWith, Purpose, Trigger};

/// The commit that the change starts from, if the run is about a change.
///
/// After a merge, that is the commit that the push moved the branch from. It is not the last applied commit, whose
/// gates could block a stack for ever.
pub fn gate_base(trigger: &Trigger, purpose: Purpose, compared: &ComparedWith) -> Option<CommitId> {
    match compared {
        ComparedWith::MergeBase { baseline, .. } => baseline.merge_base().cloned(),
        ComparedWith::LastApply { .. }
            if purpose == Purpose::Apply && trigger.event == Event::Push =>
        {
            trigger.payload.before.clone()
        }
        ComparedWith::LastApply { .. } => None,
    }
}

/// Names `base` on each stack that its gates would judge differently.
pub fn mark_gate_base(
    affected: &mut [AffectedStack],
    base: &CommitId,
    gates_differ: impl Fn(&StackId) -> bool,
) {
    for stack in affected.iter_mut().filter(|stack| gates_differ(&stack.id)) {
        tracing::debug!("{} is also judged by the gates of {base}", stack.id);
        stack.base = Some(base.clone());
    }
}
