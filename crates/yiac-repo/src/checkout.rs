//! A checkout as a file tree, which also knows what git ignores.

use std::collections::HashSet;
use std::io;
use std::path::Path;
use std::process::Command;
use std::sync::{Mutex, OnceLock, PoisonError};

use yiac_config::{Disk, Entry, Tree};

use crate::Git;

pub(crate) struct Checkout {
    disk: Disk,
    /// Lists what git ignores. It runs only if that is asked, so most commands start no process.
    listing: Mutex<Command>,
    /// Files, and folders whose files are all ignored.
    ignored: OnceLock<HashSet<String>>,
}

impl Checkout {
    pub fn open(git: &Git) -> io::Result<Self> {
        let arguments = "ls-files -z --others --ignored --exclude-standard --directory";
        Ok(Self {
            disk: Disk::open(git.root)?,
            listing: Mutex::new(git.command(&Vec::from_iter(arguments.split(' ')))),
            ignored: OnceLock::new(),
        })
    }

    /// Outside a git repository, nothing is ignored.
    fn list_ignored(&self) -> HashSet<String> {
        let mut listing = self.listing.lock().unwrap_or_else(PoisonError::into_inner);
        let output = listing.output().map(|it| it.stdout).unwrap_or_default();
        String::from_utf8_lossy(&output)
            .split_terminator('\0')
            .map(|path| path.trim_end_matches('/').to_owned())
            .collect()
    }
}

impl Tree for Checkout {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.disk.read(path)
    }

    fn list(&self, dir: &str) -> io::Result<Vec<Entry>> {
        self.disk.list(dir)
    }

    fn is_executable(&self, path: &str) -> bool {
        self.disk.is_executable(path)
    }

    fn is_ignored(&self, path: &str) -> bool {
        let ignored = self.ignored.get_or_init(|| self.list_ignored());
        let mut around = Path::new(path).ancestors().filter_map(Path::to_str);
        around.any(|it| ignored.contains(it))
    }
}
