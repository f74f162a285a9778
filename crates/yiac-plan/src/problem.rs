//! An error as people see it: what, where, and what to do.

use serde::{Deserialize, Serialize};

use crate::{Input, Place, Safe};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub message: Safe,
    pub detail: Safe,
    pub help: Safe,
    pub place: Option<Place>,
    /// The lines that brought the text at `place` into its stack.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<Input>,
}

impl Problem {
    pub fn new(message: impl AsRef<str>, help: impl AsRef<str>) -> Self {
        Self {
            message: Safe::from_input(message),
            help: Safe::from_input(help),
            ..Self::default()
        }
    }
}
