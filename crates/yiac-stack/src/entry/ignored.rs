//! `lifecycle: {ignore_changes}` on a module's entry.
//!
//! The engine takes no `lifecycle` on a module call. So such an entry calls a copy of its module, in which an override
//! file adds to the `ignore_changes` of the module's resources.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde_json::json;
use sha2::{Digest, Sha256};
use yiac_config::{Kind, Node, suggest};
use yiac_hcl::File;

use super::lifecycle::ALL;
use super::lower::Lower;
use crate::address::Key;
use crate::catalog::module::Module;

/// The engine applies override files in order of name, so this one comes after any of the module's own.
const OVERRIDE_FILE: &str = "zz_yiac_override.tf.json";

/// Files by their path in a work folder.
type Files = Vec<(String, Arc<File>)>;

/// The attributes whose changes an entry ignores, by the `TYPE.NAME` of each resource in its module.
#[derive(Default)]
pub struct Ignored(BTreeMap<String, BTreeSet<String>>);

impl Ignored {
    /// The folder and the files of the module's copy, in a work folder. `None` if the entry ignores nothing.
    pub fn copy_of(&self, module: &Module) -> Option<(String, Files)> {
        let (mount, _) = module.dir.split_once('/').filter(|_| !self.0.is_empty())?;
        let mut overrides = json!({});
        for (resource, added) in &self.0 {
            let (kind, name) = resource.split_once('.')?;
            // An override replaces the module's own list.
            let own = module.arguments.ignored.get(resource).into_iter().flatten();
            let all: BTreeSet<_> = own.chain(added).map(String::as_str).collect();
            overrides["resource"][kind][name]["lifecycle"]["ignore_changes"] = if all.contains(ALL)
            {
                json!(ALL)
            } else {
                json!(all)
            };
        }
        let overrides = format!("{overrides:#}\n");
        let copy = format!("{mount}-{}", hex::encode(&Sha256::digest(&overrides)[..6]));
        let moved = |path: &str| format!("{copy}{}", &path[mount.len()..]);
        let dir = moved(&module.dir);
        let added = (
            format!("{dir}/{OVERRIDE_FILE}"),
            Arc::new(File::new(overrides.into_bytes(), false)),
        );
        let files = module.files.iter();
        let files = files.map(|(path, file)| (moved(path), file.clone()));
        Some((dir, files.chain([added]).collect()))
    }

    fn add(&mut self, resource: &str, attribute: String) {
        self.0
            .entry(resource.to_owned())
            .or_default()
            .insert(attribute);
    }
}

impl Lower<'_> {
    pub(super) fn module_lifecycle(&mut self, key: &Key, mut lifecycle: Node) -> Ignored {
        let mut ignored = Ignored::default();
        let written = lifecycle.take("ignore_changes");
        let other = match &lifecycle.kind {
            Kind::Map(pairs) => pairs.first().map(|(name, _)| name),
            _ => Some(&lifecycle),
        };
        if let Some(other) = other {
            self.fail::<()>(
                &other.span,
                "the `lifecycle` of a module's entry takes only `ignore_changes`",
                "write `lifecycle: {ignore_changes: [NAME]}`; the engine's other settings belong in the module, or on a `resource.*` entry",
            );
        }
        let module = self.scope.catalog.get(&key.kind).map(|it| &it.module);
        let Some((written, module)) = written.zip(module) else {
            return ignored;
        };
        if let Kind::Map(pairs) = &written.kind {
            for (resource, items) in pairs {
                self.ignore_in_resource(key, module, resource, items, &mut ignored);
            }
        } else {
            for item in written.items() {
                self.ignore_by_name(key, module, item, &mut ignored);
            }
        }
        ignored
    }

    fn ignore_in_resource(
        &mut self,
        key: &Key,
        module: &Module,
        resource: &Node,
        items: &Node,
        ignored: &mut Ignored,
    ) {
        let name = resource.key();
        if !module.resources.iter().any(|it| it == name) {
            let help = suggest(name, module.resources.iter().map(String::as_str));
            self.fail::<()>(
                &resource.span,
                format!("`{key}` has no resource `{name}`"),
                help,
            );
            return;
        }
        for path in items
            .items()
            .iter()
            .filter_map(|it| self.attribute_path(it))
        {
            ignored.add(name, path.to_owned());
        }
    }

    /// Reads `item` as an attribute of the main resource, unless only the module has an input of that name.
    fn ignore_by_name(
        &mut self,
        key: &Key,
        module: &Module,
        item: &Node,
        ignored: &mut Ignored,
    ) -> Option<()> {
        let path = self.attribute_path(item)?;
        let (name, rest) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
        let by_resource = "write a map from the module's resources to their attributes, such as `{TYPE.NAME: [ATTRIBUTE]}`";
        let arguments = &module.arguments;
        let only = module
            .resources
            .first()
            .filter(|_| module.resources.len() == 1);
        let main = module.main_resource(&key.kind).or(only.map(String::as_str));
        let is_argument = main
            .and_then(|main| arguments.names.get(main))
            .is_some_and(|names| names.contains(name));
        if name == ALL && rest.is_empty() {
            for resource in &module.resources {
                ignored.add(resource, ALL.to_owned());
            }
        } else if module.inputs.contains_key(name) && !is_argument {
            let filled = arguments.filled_by.get(name);
            let Some(filled) = filled.filter(|_| !arguments.mixed.contains(name)) else {
                let message = format!(
                    "the module `{}` mixes `{name}` with other values, so it cannot be ignored alone",
                    key.kind
                );
                return self.fail(&item.span, message, by_resource);
            };
            for (resource, attribute) in filled {
                ignored.add(resource, format!("{attribute}{rest}"));
            }
        } else if let Some(main) = main {
            ignored.add(main, path.to_owned());
        } else {
            let message = format!(
                "the module `{}` has no input `{name}`, and no main resource",
                key.kind
            );
            return self.fail(&item.span, message, by_resource);
        }
        Some(())
    }
}
