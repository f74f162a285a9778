//! Gives registry and git modules the `path.module` that they have by hand: `.terraform/modules/NAME`.
//!
//! The engine fetches them into its data folder, which is private and has another name in each run. It reads their
//! places from a manifest, so they are copied to their usual place, and the manifest is changed to say so.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::borrowed::Borrowed;
use crate::shared::Shared;
use crate::{At, Error};

const USUAL_PLACE: &str = ".terraform/modules";

/// A folder's `.terraform/modules`, which all the stacks of that folder share.
pub(crate) struct FetchedModules {
    /// The source and version of each package there.
    packages: Mutex<BTreeMap<String, Value>>,
    borrowed: Borrowed,
    _parent: RemovedIfEmpty,
}

struct RemovedIfEmpty(PathBuf);

impl Drop for RemovedIfEmpty {
    fn drop(&mut self) {
        let _ = fs::remove_dir(&self.0);
    }
}

impl FetchedModules {
    fn of(folder: &Path) -> Result<Arc<Self>, Error> {
        static ALL: Shared<FetchedModules> = Shared::new();
        ALL.get_or_make(folder, || {
            let borrowed = Borrowed::take(folder.join(USUAL_PLACE))?;
            Ok(Self {
                packages: Mutex::default(),
                borrowed,
                _parent: RemovedIfEmpty(folder.join(".terraform")),
            })
        })
    }

    /// Copies a package here, unless it is here. False if another stack has put something else under its name.
    fn add(&self, from: &Path, name: &str, origin: Value) -> Result<bool, Error> {
        let mut packages = self.packages.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(present) = packages.get(name) {
            return Ok(*present == origin);
        }
        let to = self.borrowed.path.join(name);
        copy_tree(&from.join(name), &to).at(&to)?;
        packages.insert(name.to_owned(), origin);
        Ok(true)
    }
}

fn copy_tree(from: &Path, to: &Path) -> std::io::Result<()> {
    for entry in WalkDir::new(from) {
        let entry = entry?;
        let target = to.join(entry.path().strip_prefix(from).unwrap_or(entry.path()));
        if entry.path().is_dir() && (entry.depth() == 0 || !entry.path_is_symlink()) {
            fs::create_dir_all(target)?;
        } else if entry.path_is_symlink() {
            std::os::unix::fs::symlink(fs::read_link(entry.path())?, target)?;
        } else {
            fs::copy(entry.path(), target)?;
        }
    }
    Ok(())
}

/// Moves the modules that the engine has just fetched into `data` to their usual place in `folder`. They stay there
/// for as long as `held` lives.
pub(crate) fn place(
    data: &Path,
    folder: &Path,
    held: &OnceLock<Arc<FetchedModules>>,
) -> Result<(), Error> {
    let fetched = data.join("modules");
    let path = fetched.join("modules.json");
    let Ok(bytes) = fs::read(&path) else {
        return Ok(());
    };
    let mut manifest: Value = serde_json::from_slice(&bytes)
        .map_err(std::io::Error::other)
        .at(&path)?;
    let real = fetched.canonicalize().at(&fetched)?;
    let records = manifest["Modules"].as_array().cloned().unwrap_or_default();
    for record in manifest["Modules"].as_array_mut().into_iter().flatten() {
        let dir = PathBuf::from(record["Dir"].as_str().unwrap_or_default());
        let Ok(below) = dir
            .strip_prefix(&fetched)
            .or_else(|_| dir.strip_prefix(&real))
        else {
            continue;
        };
        // A package has the name of the call that fetched it, and may hold other modules too.
        let name = below.iter().next().unwrap_or_default().to_string_lossy();
        let call = records
            .iter()
            .find(|it| it["Key"] == *name)
            .unwrap_or(record);
        let home = FetchedModules::of(folder)?;
        if home.add(&fetched, &name, json!([call["Source"], call["Version"]]))? {
            record["Dir"] = Path::new(USUAL_PLACE).join(below).to_string_lossy().into();
        }
        held.get_or_init(|| home);
    }
    fs::write(&path, manifest.to_string()).at(&path)
}
