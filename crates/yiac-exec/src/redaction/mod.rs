//! Teaches redaction what a stack's secrets are, and what they are not, beyond what its plan says.

mod clear;
mod remote_state;

pub(crate) use clear::learn_code;
pub(crate) use remote_state::learn_remote_states;
