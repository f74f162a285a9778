//! Keeps a state that an apply could not write to its backend, even when the disk is full.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::{remove, write_whole};

pub(crate) const FILE: &str = "errored.tfstate";
/// Memory, on Linux, so it has room when no disk has.
const SHARED_MEMORY: &str = "/dev/shm";

/// What is left of a state that the backend did not take.
pub enum Stranded {
    /// The whole state, secrets and all, and the private file that holds it if any place had room.
    Whole {
        bytes: Vec<u8>,
        path: Option<PathBuf>,
    },
    /// The engine could write only a part of it, and printed none.
    Lost,
}

/// The state that an earlier apply in the work folder `dir` could not write to the backend, if there is one.
pub(crate) fn find(dir: &Path) -> Option<PathBuf> {
    let path = dir.join(FILE).canonicalize().ok()?;
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600))
        .ok()
        .map(|()| path)
}

/// Removes that state, once it is safe elsewhere.
pub(crate) fn discard(dir: &Path) {
    for path in find(dir).into_iter().chain([dir.join(FILE)]) {
        let _ = remove(&path);
    }
}

/// Finds the state that a failed apply left, in one of `candidates` or in `dumped`, and gives it a place that lasts.
pub(crate) fn collect(
    dir: &Path,
    candidates: impl Iterator<Item = PathBuf>,
    dumped: Option<String>,
) -> Option<Stranded> {
    let own = dir.join(FILE);
    let found: Vec<_> = candidates.filter(|path| path.is_file()).collect();
    let is_whole =
        |bytes: &Vec<u8>| serde_json::from_slice::<Value>(bytes).is_ok_and(|it| it.is_object());
    let (whole, cut): (Vec<_>, Vec<_>) = found
        .iter()
        .map(|path| (path, fs::read(path).unwrap_or_default()))
        .partition(|it| is_whole(&it.1));
    cut.iter().for_each(|(path, _)| drop(remove(path)));
    let (source, bytes) = match (dumped, whole.into_iter().next()) {
        (Some(dumped), _) => (None, dumped.into_bytes()),
        (None, Some((path, bytes))) => (Some(path), bytes),
        (None, None) => return (!cut.is_empty()).then_some(Stranded::Lost),
    };
    // A move needs no room. The work folder lasts, and git ignores it.
    if source.is_some_and(|source| fs::rename(source, &own).is_ok()) {
        return Some(Stranded::Whole {
            bytes,
            path: find(dir),
        });
    }
    let path = keep(&bytes, &own);
    source
        .into_iter()
        .filter(|_| path.is_some())
        .for_each(|source| drop(remove(source)));
    Some(Stranded::Whole { bytes, path })
}

/// Writes `bytes` to `own`, or else to the first other place with room.
fn keep(bytes: &[u8], own: &Path) -> Option<PathBuf> {
    if write_whole(own, bytes, 0o600).is_ok() {
        return Some(own.to_owned());
    }
    let write = |dir: PathBuf| {
        let mut file = tempfile::Builder::new()
            .prefix("errored-")
            .suffix(".tfstate")
            .tempfile_in(dir)
            .ok()?;
        std::io::Write::write_all(&mut file, bytes).ok()?;
        file.keep().ok().map(|(_, path)| path)
    };
    let places = std::env::home_dir()
        .into_iter()
        .chain([std::env::temp_dir(), SHARED_MEMORY.into()]);
    let path = places.into_iter().find_map(write)?;
    // Later plans stop while this leads to a file. Most file systems can make a short link with no free block.
    let _ = symlink(&path, own);
    Some(path)
}
