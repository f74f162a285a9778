//! Private folders, whole writes and folder locks.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

use crate::{At, Error};

/// The file that holds a rendered root module.
pub const ROOT_FILE: &str = "main.tf.json";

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
pub(crate) fn lock_folder(path: &Path) -> Result<File, Error> {
    let folder = File::open(path).at(path)?;
    match folder.try_lock() {
        Ok(()) => Ok(folder),
        Err(TryLockError::WouldBlock) => Err(Error::Busy),
        Err(TryLockError::Error(error)) => Err(error).at(path),
    }
}

/// Removes a file or a folder, if it is there.
pub(crate) fn remove(path: &Path) -> Result<(), Error> {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => std::fs::remove_dir_all(path).at(path),
        Ok(_) => std::fs::remove_file(path).at(path),
        Err(_) => Ok(()),
    }
}
