//! Looks at the code that an engine has loaded: which types it may use, and whether the front would change its result.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;
use yiac_front::{Package, Surroundings};
use yiac_hcl::is_word_char;
use yiac_types::VersionConstraint;

use super::requirements::{self, Requirement};
use crate::lock_file::{LOCK_FILE, locked_in};

const CODE_ENDINGS: [&str; 4] = [".tf", ".tf.json", ".tofu", ".tofu.json"];

/// What will come of a command.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// It makes a plan that is about to be applied.
    PlanToApply,
    Other,
}

/// Every word of the code, or why the engine must run its providers itself.
pub(crate) fn survey(
    engine: &Surroundings,
    packages: &[Arc<Package>],
    purpose: Purpose,
) -> Result<HashSet<String>, String> {
    let has_variable = |name| engine.env.contains_key(OsStr::new(name));
    if has_variable("TF_LOG") || has_variable("TF_LOG_PROVIDER") {
        return Err("the engine keeps its providers' logs".into());
    }
    let locked = locked_in(&engine.folder);
    let is_locked = |it: &&Arc<Package>| {
        locked
            .get(&it.address)
            .is_some_and(|own| own.version == it.version)
    };
    if let Some(other) = packages.iter().find(|it| !is_locked(it)) {
        let Package {
            address, version, ..
        } = &**other;
        return Err(format!("its {LOCK_FILE} lacks {address} {version}"));
    }
    let mut words = HashSet::new();
    for module in module_folders(engine) {
        let mut required = Vec::new();
        for path in code_files(&module) {
            let unreadable = || format!("{} was not read", path.display());
            let text = fs::read_to_string(&path).map_err(|_| unreadable())?;
            let own: HashSet<_> = text.split(|c| !is_word_char(c)).collect();
            if own.contains("required_providers")
                || (own.contains("provider") && own.contains("version"))
            {
                let read = match path.extension().is_some_and(|it| it == "json") {
                    true => requirements::in_json,
                    false => requirements::in_hcl,
                };
                required.extend(read(text.trim_start_matches('\u{feff}')).ok_or_else(unreadable)?);
            }
            words.extend(own.into_iter().map(str::to_owned));
        }
        check_versions(&required, packages)?;
    }
    // A provisioner inherits the engine's environment, so an engine that it ran would take our providers for its own.
    if purpose == Purpose::PlanToApply && words.contains("local-exec") {
        return Err("its apply may run other programs".into());
    }
    Ok(words)
}

/// The root's folder, and that of each module that the engine has found.
fn module_folders(engine: &Surroundings) -> BTreeSet<PathBuf> {
    let data = engine.env.get(OsStr::new("TF_DATA_DIR"));
    let data = engine
        .folder
        .join(data.map_or(OsStr::new(".terraform"), |it| it));
    let manifest = fs::read(data.join("modules/modules.json")).unwrap_or_default();
    let manifest: Value = serde_json::from_slice(&manifest).unwrap_or_default();
    let modules = manifest["Modules"].as_array().into_iter().flatten();
    let folders = modules.filter_map(|it| it["Dir"].as_str()).chain(["."]);
    folders.map(|it| engine.folder.join(it)).collect()
}

fn code_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_code = |entry: &fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        !name.starts_with('.') && CODE_ENDINGS.iter().any(|it| name.ends_with(it))
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(is_code).map(|entry| entry.path())
}

/// Holds the providers to one module's constraints. In doubt it refuses, and the engine then judges for itself.
fn check_versions(required: &[Requirement], packages: &[Arc<Package>]) -> Result<(), String> {
    let kind = |source: &str| source.rsplit('/').next().map(str::to_owned);
    for Requirement { name, versions, .. } in required {
        let Some(versions) = versions else { continue };
        let of_this_name = required.iter().filter(|it| it.name == *name);
        let sources = of_this_name.filter_map(|it| it.source.as_deref());
        let kinds: Vec<_> = sources.chain([name.as_str()]).map(kind).collect();
        for package in packages
            .iter()
            .filter(|it| kinds.contains(&kind(&it.address)))
        {
            let accepted = VersionConstraint::parse(versions);
            if accepted.and_then(|it| it.admits(&package.version)) != Some(true) {
                let Package {
                    address, version, ..
                } = &**package;
                return Err(format!("its code may not accept {address} {version}"));
            }
        }
    }
    Ok(())
}
