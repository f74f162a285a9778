//! Which resources of a module hold data, so that destroying one needs a waiver.

use std::collections::BTreeMap;

use super::Catalog;
use crate::address::module_type;

/// These hold nothing, in a module that does not say which of its resources do.
const EMPTY: [&str; 4] = [
    "local_file",
    "local_sensitive_file",
    "null_resource",
    "terraform_data",
];

/// For a module, and each stateful one that it calls, by the start of its resources' addresses.
pub type Guards = BTreeMap<String, Guard>;

#[derive(Clone, PartialEq)]
pub struct Guard {
    pub main: Option<String>,
    pub resources: Vec<String>,
}

impl Guard {
    fn covers(&self, resource: &str) -> bool {
        match &self.main {
            // A `this` that the module no longer has may have been its main resource.
            Some(main) => {
                resource == main
                    || (resource.split_once('.').is_some_and(|it| it.1 == "this")
                        && !self.resources.iter().any(|it| it == resource))
            }
            None => !EMPTY.contains(&resource.rsplit('.').nth(1).unwrap_or_default()),
        }
    }
}

impl Catalog {
    pub fn is_stateful(&self, address: &str) -> bool {
        let Some(loaded) = module_type(address).and_then(|kind| self.get(kind)) else {
            return false;
        };
        let steps = crate::address::reference::without_keys(address);
        let inside = steps.splitn(3, '.').nth(2).unwrap_or_default();
        loaded.guards.iter().any(|(start, guard)| {
            inside
                .strip_prefix(start.as_str())
                .is_some_and(|it| guard.covers(it))
        })
    }
}
