//! Matches waivers to findings, and keeps track of the ones that do nothing.

use jiff::civil::Date;
use yiac_config::Waiver;

use crate::lineage;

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
        matches(pattern, name)
            || (pattern.contains(':') && matches(pattern, &format!("{stack}:{name}")))
    };
    resource.iter().copied().any(is_named)
}

fn matches(pattern: &str, text: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else {
        return pattern == text;
    };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text
        .strip_prefix(first)
        .and_then(|text| text.strip_suffix(last));
    between
        .and_then(|text| {
            middle
                .split('*')
                .try_fold(text, |text, part| Some(text.split_once(part)?.1))
        })
        .is_some()
}
