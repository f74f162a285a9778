//! Finds modules, the consumer's before the platform's.

pub(crate) mod guard;
pub(crate) mod imports;
mod load;
pub(crate) mod manual;
pub(crate) mod module;
mod rules;

use std::collections::{BTreeMap, BTreeSet};

pub use load::Loaded;
use load::load;
use rayon::prelude::*;
use yiac_config::{Diagnostic, Pin, Span, Tree};

pub struct Catalog {
    pub names: Vec<String>,
    /// The modules in use.
    pub modules: BTreeMap<String, Result<Loaded, Vec<Diagnostic>>>,
}

/// Gives a registry or git module's package, and the module's folder in it.
pub type Fetch<'a> = &'a dyn Fn(&Pin) -> Result<(Box<dyn Tree>, String), String>;

impl Catalog {
    /// Reads the `wanted` modules.
    pub fn load(
        consumer: &dyn Tree,
        platform: &dyn Tree,
        remote: &BTreeMap<String, (Pin, Span)>,
        fetch: Fetch,
        wanted: &(dyn Fn(&str) -> bool + Sync),
    ) -> Self {
        let folders = |tree: &dyn Tree, dir: &str| -> Vec<(String, String)> {
            let entries = tree
                .list(dir)
                .unwrap_or_default()
                .into_iter()
                .filter(|entry| entry.is_dir);
            entries
                .map(|entry| (entry.name.clone(), format!("{dir}/{}", entry.name)))
                .collect()
        };
        let shipped = folders(platform, "modules")
            .into_iter()
            .flat_map(|(_, cloud)| folders(platform, &cloud));
        let mut found: BTreeMap<_, _> = shipped
            .map(|(name, dir)| (name, (platform, "platform", dir)))
            .collect();
        found.extend(
            folders(consumer, "modules")
                .into_iter()
                .map(|(name, dir)| (name, (consumer, "consumer", dir))),
        );
        let mut modules: BTreeMap<_, _> = (found.par_iter().filter(|(name, _)| wanted(name)))
            .map(|(name, (tree, mount, dir))| (name.clone(), load(*tree, mount, dir, &[])))
            .collect();
        for (name, (pin, span)) in remote.iter().filter(|(name, _)| wanted(name)) {
            let fail = |message: String, help: &str| vec![Diagnostic::new(span, message, help)];
            let loaded = match found.get(name) {
                Some((_, "consumer", dir)) => {
                    Err(fail(format!("`{name}` is also at {dir}"), "rename one"))
                }
                _ => fetch(pin)
                    .map_err(|why| {
                        fail(
                            format!("cannot fetch `{name}`: {why}"),
                            "check its `source` and `version`",
                        )
                    })
                    .and_then(|(tree, dir)| load(&*tree, &format!("remote-{name}"), &dir, &[])),
            };
            modules.insert(name.clone(), loaded);
        }
        let names: BTreeSet<_> = found.into_keys().chain(remote.keys().cloned()).collect();
        Self {
            names: names.into_iter().collect(),
            modules,
        }
    }

    pub fn get(&self, kind: &str) -> Option<&Loaded> {
        self.modules.get(kind)?.as_ref().ok()
    }
}
