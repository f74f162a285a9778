//! What a person asked of one plan beyond its code, with `--replace` and `--entry`. An approval covers it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use yiac_types::PlanDigest;

use crate::Safe;

/// Entries are named as a plan names them. An existing stack has addresses in their place.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Focus {
    /// The resources to make anew, though their code has not changed.
    pub replace: BTreeSet<String>,
    /// If there are any, the plan covers only these, those to replace, and what they depend on.
    pub only: BTreeSet<String>,
}

impl Focus {
    pub fn is_empty(&self) -> bool {
        self.replace.is_empty() && self.only.is_empty()
    }

    pub fn is_partial(&self) -> bool {
        !self.only.is_empty()
    }

    /// What the report of a partial plan starts with.
    pub fn caution(&self) -> Option<Safe> {
        let names = self.only.union(&self.replace).map(|it| format!("`{it}`"));
        self.is_partial().then(|| {
            Safe::from_input(format!(
                "This plan is partial: it covers only {}, with any dependencies. The rest of the stack may have changes too, so applying this does not bring it in sync.",
                Vec::from_iter(names).join(", ")
            ))
        })
    }

    /// A plan's digest, which then differs from that of the same changes with another focus.
    pub(crate) fn bind(&self, digest: PlanDigest) -> PlanDigest {
        if self.is_empty() {
            return digest;
        }
        let both = serde_json::json!([digest, self]).to_string();
        PlanDigest::new(hex::encode(Sha256::digest(both)))
    }
}
