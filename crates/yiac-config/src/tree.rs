//! File trees as data, so that a checkout, a commit and the embedded platform all load the same way.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Read};
use std::path::PathBuf;

/// The largest file that is read from a checkout.
const MAX_FILE_BYTES: u64 = 64 << 20;
const MAX_FOLDER_DEPTH: usize = 32;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub name: String,
    pub is_dir: bool,
}

/// Paths are relative and separated by `/`; the root is the empty path.
pub trait Tree: Send + Sync {
    fn read(&self, path: &str) -> io::Result<Vec<u8>>;

    /// A folder's entries by name. A missing folder has none.
    fn list(&self, dir: &str) -> io::Result<Vec<Entry>>;

    fn is_executable(&self, _path: &str) -> bool {
        false
    }

    /// Stands for a read that the caller answered from a cache of its own. A `Recording` must hear of those too.
    fn note_use(&self, _path: &str) {}

    /// Whether git ignores a file, so that only this machine has it.
    fn is_ignored(&self, _path: &str) -> bool {
        false
    }

    /// A file's text, less a byte order mark.
    fn text(&self, path: &str) -> io::Result<String> {
        let text = String::from_utf8(self.read(path)?)
            .map_err(|_| io::Error::other("it is not UTF-8 text"))?;
        Ok(text
            .strip_prefix('\u{feff}')
            .map(str::to_owned)
            .unwrap_or(text))
    }
}

/// Resolves `relative` against `dir`. `None` if it leaves the tree.
pub fn join_path(dir: &str, relative: &str) -> Option<String> {
    if relative.starts_with('/') {
        return None;
    }
    let mut parts = Vec::new();
    for part in dir.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// Every file below `dir`, except what `skip` names.
pub fn walk(tree: &dyn Tree, dir: &str, skip: &dyn Fn(&Entry) -> bool) -> io::Result<Vec<String>> {
    if dir.split('/').count() > MAX_FOLDER_DEPTH {
        return Err(io::Error::other(format!(
            "{dir} is more than {MAX_FOLDER_DEPTH} folders deep"
        )));
    }
    let mut files = Vec::new();
    for entry in tree.list(dir)?.into_iter().filter(|entry| !skip(entry)) {
        let path = if dir.is_empty() {
            entry.name
        } else {
            format!("{dir}/{}", entry.name)
        };
        if entry.is_dir {
            files.extend(walk(tree, &path, skip)?);
        } else {
            files.push(path);
        }
    }
    Ok(files)
}

/// A folder on disk. A link that leads out of it cannot be read, and one to a folder above itself is not listed.
pub struct Disk(PathBuf);

impl Disk {
    pub fn open(root: impl Into<PathBuf>) -> io::Result<Self> {
        root.into().canonicalize().map(Self)
    }

    fn open_file(&self, path: &str) -> io::Result<fs::File> {
        // Resolving a path takes a system call for each of its parts, and most paths have no link to resolve.
        #[cfg(target_os = "linux")]
        if !path.starts_with('/') && !path.contains("..") {
            use rustix::fs::{CWD, Mode, OFlags, ResolveFlags, openat2};
            let (flags, resolve) = (OFlags::RDONLY | OFlags::CLOEXEC, ResolveFlags::NO_SYMLINKS);
            match openat2(CWD, self.0.join(path), flags, Mode::empty(), resolve) {
                Ok(file) => return Ok(file.into()),
                Err(error @ rustix::io::Errno::NOENT) => return Err(error.into()),
                Err(_) => {}
            }
        }
        let real = self.0.join(path).canonicalize()?;
        if !real.starts_with(&self.0) {
            return Err(io::Error::other(
                "it links to a file outside the repository",
            ));
        }
        fs::File::open(real)
    }
}

impl Tree for Disk {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let file = self.open_file(path)?;
        let size = file.metadata()?.len();
        if size > MAX_FILE_BYTES {
            return Err(io::Error::other(format!(
                "it is larger than {} MiB",
                MAX_FILE_BYTES >> 20
            )));
        }
        let mut bytes = Vec::with_capacity(size as usize);
        file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn list(&self, dir: &str) -> io::Result<Vec<Entry>> {
        let found = match fs::read_dir(self.0.join(dir)) {
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                ) =>
            {
                return Ok(Vec::new());
            }
            found => found?,
        };
        let mut entries = Vec::new();
        for entry in found {
            let entry = entry?;
            let kind = entry.file_type()?;
            let is_dir = kind.is_dir() || (kind.is_symlink() && entry.path().is_dir());
            if is_dir
                && kind.is_symlink()
                && self
                    .0
                    .join(dir)
                    .canonicalize()?
                    .starts_with(entry.path().canonicalize()?)
            {
                continue;
            }
            entries.push(Entry {
                name: entry.file_name().to_string_lossy().into_owned(),
                is_dir,
            });
        }
        entries.sort();
        Ok(entries)
    }

    fn is_executable(&self, path: &str) -> bool {
        use std::os::unix::fs::PermissionsExt;
        fs::metadata(self.0.join(path)).is_ok_and(|file| file.permissions().mode() & 0o100 != 0)
    }
}

/// Files held in memory.
pub struct MemoryTree<T>(pub BTreeMap<String, T>);

impl<T: AsRef<[u8]> + Send + Sync> Tree for MemoryTree<T> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.0
            .get(path)
            .map(|bytes| bytes.as_ref().to_vec())
            .ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn list(&self, dir: &str) -> io::Result<Vec<Entry>> {
        let prefix = if dir.is_empty() {
            String::new()
        } else {
            format!("{dir}/")
        };
        let mut entries: Vec<_> = (self.0.range(prefix.clone()..))
            .map_while(|(path, _)| path.strip_prefix(&prefix))
            .map(|rest| {
                rest.split_once('/')
                    .map_or((rest, false), |(folder, _)| (folder, true))
            })
            .collect();
        entries.dedup();
        entries.sort_unstable();
        Ok(entries
            .into_iter()
            .map(|(name, is_dir)| Entry {
                name: name.to_owned(),
                is_dir,
            })
            .collect())
    }
}
