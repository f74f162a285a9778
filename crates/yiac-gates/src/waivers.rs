//! Matches waivers to findings, and keeps track of the ones that do nothing.

use jiff::civil::Date;
use yiac_config::levels::lineage;
use yiac_config::{Waiver, matches_wildcards};

pub(crate) struct Tracked<'a> {
    pub waiver: &'a Waiver,
    pub is_expired: bool,
    pub is_used: bool,
}

impl<'a> Tracked<'a> {
    pub fn new(waiver: &'a Waiver, today: Date) -> Self {
        Self {
            waiver,
            is_expired: yiac_config::has_expired(&waiver.expires, today),
            is_used: false,
        }
    }

    pub fn covers(&self, policy: &str, stack: &str, resource: &[&str]) -> bool {
        lineage(policy).any(|name| name == self.waiver.policy)
            && names(&self.waiver.resource, stack, resource)
    }
}

/// Whether a pattern names a resource: `[STACK:]` and then one of its names, with `*` for any text.
pub fn names(pattern: &str, stack: &str, resource: &[&str]) -> bool {
    let is_named = |name: &str| {
        matches_wildcards(pattern, name)
            || (pattern.contains(':') && matches_wildcards(pattern, &format!("{stack}:{name}")))
    };
    resource.iter().copied().any(is_named)
}
