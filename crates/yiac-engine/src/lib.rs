//! Runs OpenTofu or Terraform: the store of tools and providers, work folders, signals and locks.
//!
//! Nothing here prints. What the engine wrote leaves as `EngineText`, which only a redactor can show.

mod borrowed;
mod checksums;
mod fetched;
mod in_place;
mod install;
mod lock_file;
mod machine;
mod modules;
mod output;
mod plan_file;
mod process;
mod providers;
mod release;
mod replay;
mod shared;
mod signals;
mod state;
mod stranded;
mod text;
mod version;
mod workspace;

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

pub use checksums::Checksums;
pub use in_place::InPlace;
pub use install::{Flavor, on_path};
pub use machine::Machine;
pub use modules::stored_module;
pub use output::{Event, Message, Operation};
pub use plan_file::PlanFile;
pub use process::{Engine, Environment};
pub use providers::{Hashes, Provider};
pub use release::Tool;
pub use signals::{catch_interrupts, interrupted, is_interrupted};
pub use state::{Instance, Lock, State};
pub use stranded::Stranded;
pub use text::EngineText;
pub use version::Version;
pub use workspace::{FailedApply, PlanOptions, ROOT_FILE, Workspace};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The engine's own errors; never empty. They may quote a secret, so `Display` leaves them out.
    #[error("the engine failed")]
    Engine(Vec<Message>),
    /// Something that the engine would do, and that is not safe.
    #[error("{what}")]
    Refused { what: String, help: &'static str },
    #[error("{}: {source}", path.display())]
    File { path: PathBuf, source: io::Error },
    #[error("cannot install {what}: {why}")]
    Install { what: String, why: String },
    #[error("another yiac is using this stack in this checkout")]
    Busy,
    #[error("interrupted")]
    Interrupted,
}

/// Names the path in a file error.
trait At<T> {
    fn at(self, path: &Path) -> Result<T, Error>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T, Error> {
        self.map_err(|source| Error::File {
            path: path.to_owned(),
            source,
        })
    }
}

/// Makes a folder, and any above it, for its owner alone.
pub fn private_dir(path: &Path) -> Result<(), Error> {
    use std::os::unix::fs::DirBuilderExt;
    std::fs::DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(path)
        .at(path)
}

/// A folder for its owner alone, which is removed when it is dropped.
pub fn private_temp() -> Result<tempfile::TempDir, Error> {
    let mode = std::os::unix::fs::PermissionsExt::from_mode(0o700);
    tempfile::Builder::new()
        .prefix("yiac-")
        .permissions(mode)
        .tempdir()
        .at(&std::env::temp_dir())
}

/// Writes a file that others see whole, or not at all.
pub fn write_whole(path: &Path, bytes: &[u8], mode: u32) -> Result<(), Error> {
    let dir = path.parent().unwrap_or(path);
    private_dir(dir)?;
    let mode = std::os::unix::fs::PermissionsExt::from_mode(mode);
    let mut partial = tempfile::Builder::new()
        .permissions(mode)
        .tempfile_in(dir)
        .at(dir)?;
    io::Write::write_all(&mut partial, bytes).at(path)?;
    partial
        .persist(path)
        .map(drop)
        .map_err(|error| error.error)
        .at(path)
}

/// Keeps other runs out of a folder, until the result is dropped.
fn lock_folder(path: &Path) -> Result<File, Error> {
    let folder = File::open(path).at(path)?;
    match folder.try_lock() {
        Ok(()) => Ok(folder),
        Err(TryLockError::WouldBlock) => Err(Error::Busy),
        Err(TryLockError::Error(error)) => Err(error).at(path),
    }
}

/// Removes a file or a folder, if it is there.
fn remove(path: &Path) -> Result<(), Error> {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => std::fs::remove_dir_all(path).at(path),
        Ok(_) => std::fs::remove_file(path).at(path),
        Err(_) => Ok(()),
    }
}
