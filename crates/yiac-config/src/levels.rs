//! The level of a gate or a policy: whether its findings block, and whether a waiver can let them pass.

use crate::{Gating, Level};

/// The gate of all Rego policies, and the program that evaluates those that are not bundled.
pub const OPA: &str = "opa";

/// The bundled policy that runs whatever the settings, and is a gate of its own.
pub const STATEFUL: &str = "stateful";

/// A policy's name and each shorter one that covers it: `trivy.AWS-0086`, then `trivy`.
pub fn lineage(policy: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(policy), |name| Some(name.rsplit_once('.')?.0))
}

/// The scanner that a policy's name belongs to.
pub fn scanner_of(policy: &str) -> Option<&'static str> {
    Gating::SCANNERS
        .into_iter()
        .find(|scanner| policy.split('.').next() == Some(scanner))
}

/// The gate that a name under `gates` belongs to.
pub fn gate_of(name: &str) -> &'static str {
    if name == STATEFUL {
        STATEFUL
    } else {
        scanner_of(name).unwrap_or(OPA)
    }
}

/// The level that a name under `gates` has.
pub fn level_of(gating: &Gating, production: bool, name: &str) -> Level {
    level_in(gating, production, gate_of(name), name)
}

/// A consumer's Rego package may be named like another gate, so the name does not say whose policy it is.
pub fn level_in(gating: &Gating, production: bool, gate: &str, name: &str) -> Level {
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
