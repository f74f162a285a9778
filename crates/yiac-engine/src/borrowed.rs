//! Borrows a folder that the engine or Terragrunt would use by hand, such as `.terraform/modules`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use crate::{At, Error, lock_folder, private_dir, remove};

/// Keeps git from seeing a borrowed folder, and tells one that a killed run left from the user's own.
const MARK: &str = "# yiac removes this folder when it is done.\n*\n";

/// An empty folder for its owner alone. When this is dropped, the folder goes, and what stood there comes back.
pub(crate) struct Borrowed {
    pub path: PathBuf,
    _exclusive: File,
}

fn set_aside(path: &Path) -> PathBuf {
    path.with_added_extension("yours")
}

impl Borrowed {
    pub fn take(path: PathBuf) -> Result<Self, Error> {
        let (mark, aside) = (path.join(".gitignore"), set_aside(&path));
        // A live run holds this lock from before it writes its mark.
        let _earlier = path.is_dir().then(|| lock_folder(&path)).transpose()?;
        if fs::read_to_string(&mark).is_ok_and(|text| text == MARK) {
            remove(&path)?;
        } else if path.symlink_metadata().is_ok() {
            if aside.symlink_metadata().is_ok() {
                return Err(Error::Refused {
                    what: format!(
                        "a run that was killed left your own folder at {}, and its usual place is taken",
                        aside.display()
                    ),
                    help: "Take what you need from that folder, and delete it.",
                });
            }
            fs::rename(&path, aside).at(&path)?;
        }
        private_dir(&path)?;
        let borrowed = Self {
            _exclusive: lock_folder(&path)?,
            path,
        };
        fs::write(&mark, MARK).at(&mark).map(|()| borrowed)
    }
}

impl Drop for Borrowed {
    fn drop(&mut self) {
        let _ = remove(&self.path);
        let _ = fs::rename(set_aside(&self.path), &self.path);
    }
}
