//! Doubts an empty state for a folder that was there before it became a stack. Such code has usually been applied.

use yiac_gates::Objection;
use yiac_plan::Plan;

use crate::Prepared;

/// The policy that a waiver names to say that the stack is new.
const POLICY: &str = "adoption";

/// `location` names the stack's state.
pub(crate) fn doubt_adoption(stack: &Prepared, plan: &Plan, location: &str) -> Option<Objection> {
    let (target, is_empty) = (stack.target(), !stack.state().has_resources());
    if !target.is_adopted || !is_empty || plan.changes.is_empty() {
        return None;
    }
    let finding =
        format!("Its folder is older than this change, but its state at {location} is empty.");
    Some(Objection {
        policy: POLICY,
        message: format!(
            "{finding} If it was ever applied, this would create everything a second time: check `workspace`, `backend_config` and `env` with `yiac doctor`. If it is new, add to its entry `waivers: [{{policy: {POLICY}, resource: \"{}\", reason: WHY, owner: WHO, expires: YYYY-MM-DD}}]`.",
            target.id()
        ),
        waived_message: finding,
    })
}
