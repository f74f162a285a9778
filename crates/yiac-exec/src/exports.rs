//! The outputs in a stack's state, kept to tell whether an apply moved a value that another stack read.

use std::collections::BTreeMap;

use serde_json::Value;
use yiac_engine::State;
use yiac_plan::Read;

/// Holds secrets, so it can only be compared.
pub struct Exports(BTreeMap<String, Value>);

impl Exports {
    pub(crate) fn of(state: &State) -> Self {
        let output = |name: &String| Some((name.clone(), state.output(name)?.value.clone()));
        Self(state.output_names().filter_map(output).collect())
    }

    /// Whether `read` gets the same value from both.
    pub fn agree_on(&self, other: &Self, read: &Read) -> bool {
        if read.takes_all() {
            return self.0 == other.0;
        }
        self.value(read) == other.value(read)
    }

    fn value(&self, read: &Read) -> Option<&Value> {
        let output = self.0.get(&read.output)?;
        read.field
            .as_ref()
            .map_or(Some(output), |field| output.get(field))
    }
}
