//! A commit's files on disk, where a deleted stack with its own code is planned.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use tempfile::TempDir;
use yiac_error::Error;
use yiac_host::Host;

use crate::{Consumer, Git};

pub(super) struct Unpacked {
    commit: String,
    /// The commit's private folder, and the consumer's top inside it.
    written: OnceLock<Result<(TempDir, PathBuf), Error>>,
}

impl Unpacked {
    pub fn of(commit: &str) -> Self {
        Self {
            commit: commit.replace('/', "-"),
            written: OnceLock::new(),
        }
    }

    /// Writes the files when they are first needed.
    pub fn path(&self, consumer: &Consumer, host: &Host) -> Result<&Path, Error> {
        let written = self.written.get_or_init(|| self.write(consumer, host));
        written
            .as_ref()
            .map(|(_, top)| top.as_path())
            .map_err(Error::clone)
    }

    /// Code may use its own path, or build its state's key from the checkout's name. So the path is the same in every
    /// job, and it ends in that name.
    fn write(&self, consumer: &Consumer, host: &Host) -> Result<(TempDir, PathBuf), Error> {
        let parent = consumer.work.join("commits");
        yiac_engine::private_dir(&parent).map_err(|error| Error::failed(error, ""))?;
        // A killed job may have left one.
        let _ = std::fs::remove_dir_all(parent.join(&self.commit));
        let dir = tempfile::Builder::new()
            .prefix(&self.commit)
            .rand_bytes(0)
            .tempdir_in(&parent);
        let dir = dir.map_err(|error| Error::file(&parent, error))?;
        let top = dir
            .path()
            .join(consumer.root.file_name().unwrap_or_default());
        crate::unpack(&*consumer.tree, "", &top).map_err(|error| Error::file(&top, error))?;
        // Terragrunt asks git for the repository's top.
        Git { root: &top, host }
            .run(&["init", "--quiet"])
            .map(|_| (dir, top))
    }
}
