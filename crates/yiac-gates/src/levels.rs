//! The level of a gate or a policy: whether its findings block, and whether a waiver can let them pass.

use yiac_config::{Gating, Level};

use crate::{OPA, STATEFUL, lineage, scanners};

/// The level that a name under `gates` has.
pub fn level_of(gating: &Gating, production: bool, name: &str) -> Level {
    let gate = if name == STATEFUL {
        STATEFUL
    } else {
        scanners::gate_of(name).unwrap_or(OPA)
    };
    level_in(gating, production, gate, name)
}

/// A consumer's Rego package may be named like another gate, so the name does not say whose policy it is.
pub(crate) fn level_in(gating: &Gating, production: bool, gate: &str, name: &str) -> Level {
    if gate == STATEFUL {
        return gating
            .gates
            .get(gate)
            .map_or(Level::SoftMandatory, |level| {
                Level::SoftMandatory.max(*level)
            });
    }
    let default = if production && gate == OPA {
        Level::Mandatory
    } else {
        Level::SoftMandatory
    };
    lineage(name)
        .chain([gate])
        .find_map(|name| gating.gates.get(name))
        .copied()
        .unwrap_or(default)
}
