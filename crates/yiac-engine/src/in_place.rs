//! Where an existing stack runs, and what it borrows there.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::borrowed::Borrowed;
use crate::shared::Shared;
use crate::{At, Error, remove};

/// An existing stack's own folder, and the arguments that it takes by hand.
pub struct InPlace {
    pub folder: PathBuf,
    pub init_args: Vec<String>,
    /// Relative to the folder.
    pub var_files: Vec<String>,
    /// The engine's workspace, unless it is the default one.
    pub workspace: Option<String>,
    /// Other folders that Terragrunt may run in.
    pub neighbours: Vec<PathBuf>,
}

/// A unit's `.terragrunt-cache`, and the link by which Terragrunt is given it.
pub(crate) struct UnitCache {
    pub link: PathBuf,
    _cache: Arc<Borrowed>,
}

impl UnitCache {
    /// Given its usual cache by name, Terragrunt would also work in each dependency's, beside that stack's own run.
    /// Through a link in `work_dir`, it keeps them all in this one, and the engine still sees the usual path.
    ///
    /// `None` while another stack of the same folder, such as another workspace, has it.
    pub fn take(unit: &Path, work_dir: &Path) -> Result<Option<Self>, Error> {
        static TAKEN: Shared<Borrowed> = Shared::new();
        let mut was_free = false;
        let cache = TAKEN.get_or_make(unit, || {
            was_free = true;
            Borrowed::take(unit.join(".terragrunt-cache"))
        })?;
        if !was_free {
            return Ok(None);
        }
        let link = work_dir.join("terragrunt-cache");
        remove(&link)?;
        std::os::unix::fs::symlink(&cache.path, &link).at(&link)?;
        Ok(Some(Self {
            link,
            _cache: cache,
        }))
    }
}

impl Drop for UnitCache {
    fn drop(&mut self) {
        let _ = remove(&self.link);
    }
}
