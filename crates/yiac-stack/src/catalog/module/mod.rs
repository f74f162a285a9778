//! One module: its inputs, outputs and providers, and every file that it needs.

mod arguments;
mod declarations;
mod reader;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use hcl_edit::structure::Body;
use yiac_config::{Field, MemoryTree, Source};
use yiac_hcl::{File, parse_hcl};

/// The versions of a provider that a module accepts.
pub(crate) struct Constraint {
    /// What the module calls the provider.
    pub provider: String,
    pub source: Option<String>,
    pub versions: String,
}

/// What a module takes, gives and needs.
#[derive(Default)]
pub struct Module {
    /// The module's folder in a prepared root.
    pub dir: String,
    pub inputs: BTreeMap<String, Field>,
    pub sensitive_inputs: BTreeSet<String>,
    /// Each output's name, and whether it is sensitive.
    pub outputs: BTreeMap<String, bool>,
    /// Local name to source, where the module declares one.
    pub providers: BTreeMap<String, Option<String>>,
    /// The module's own constraints, and those of the local modules that it calls.
    pub(crate) constraints: Vec<Constraint>,
    /// The providers that it makes resources with.
    pub manages: BTreeSet<String>,
    /// `TYPE.NAME` of each resource in its own folder.
    pub resources: Vec<String>,
    pub(crate) arguments: arguments::Arguments,
    /// Those among `resources` that have a `count`.
    pub(crate) counted: BTreeSet<String>,
    /// Whether it calls any module, local or not.
    pub(crate) calls_others: bool,
    /// The name and folder of each local module that its own folder calls.
    pub(crate) calls: Vec<(String, String)>,
    /// By path in a prepared root.
    pub files: BTreeMap<String, Arc<File>>,
}

impl Module {
    /// The module's folder in the tree that it came from.
    pub fn home(&self) -> &str {
        self.dir.split_once('/').map_or("", |(_, home)| home)
    }

    pub(crate) fn is_from_platform(&self) -> bool {
        self.dir.starts_with("platform/")
    }

    /// The HCL of the module's own folder.
    pub fn parsed(&self) -> Vec<(Body, Arc<Source>)> {
        let parse = |(path, file): (&String, &Arc<File>)| {
            let name = path
                .strip_prefix(&self.dir)?
                .strip_prefix('/')
                .filter(|it| it.ends_with(".tf") && !it.contains('/'))?;
            let path = format!("{}/{name}", self.home());
            parse_hcl(&MemoryTree([(path.clone(), &file.bytes)].into()), &path).ok()
        };
        self.files.iter().filter_map(parse).collect()
    }

    /// The resource called `this`, preferring the one of the module's own type.
    pub fn main_resource(&self, kind: &str) -> Option<&str> {
        let mains = || {
            self.resources
                .iter()
                .filter(|address| address.ends_with(".this"))
        };
        let only = mains().next().filter(|_| mains().count() == 1);
        mains()
            .find(|address| **address == format!("{kind}.this"))
            .or(only)
            .map(String::as_str)
    }
}
