//! Notes what is asked of a tree. Work that would get the same answers from another tree would come out the same there.

use std::io;
use std::sync::{Mutex, PoisonError};

use crate::{Entry, Tree};

/// One question to a tree.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lookup {
    /// Whether a file is there, what it holds, and whether it is executable.
    File(String),
    /// A folder's entries.
    Listing(String),
    /// Whether git ignores a file.
    Ignored(String),
}

impl Lookup {
    pub fn path(&self) -> &str {
        match self {
            Self::File(path) | Self::Listing(path) | Self::Ignored(path) => path,
        }
    }
}

pub struct Recording<'a> {
    tree: &'a dyn Tree,
    lookups: Mutex<Vec<Lookup>>,
}

impl<'a> Recording<'a> {
    pub fn new(tree: &'a dyn Tree) -> Self {
        let lookups = Mutex::default();
        Self { tree, lookups }
    }

    /// In order, each once.
    pub fn into_lookups(self) -> Vec<Lookup> {
        let mut lookups = self
            .lookups
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        lookups.sort_unstable();
        lookups.dedup();
        lookups.shrink_to_fit();
        lookups
    }

    fn note(&self, lookup: Lookup) {
        let mut lookups = self.lookups.lock().unwrap_or_else(PoisonError::into_inner);
        lookups.push(lookup);
    }
}

impl Tree for Recording<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.note_use(path);
        self.tree.read(path)
    }

    fn list(&self, dir: &str) -> io::Result<Vec<Entry>> {
        self.note(Lookup::Listing(dir.to_owned()));
        self.tree.list(dir)
    }

    fn is_ignored(&self, path: &str) -> bool {
        self.note(Lookup::Ignored(path.to_owned()));
        self.tree.is_ignored(path)
    }

    fn is_executable(&self, path: &str) -> bool {
        self.note_use(path);
        self.tree.is_executable(path)
    }

    fn note_use(&self, path: &str) {
        self.note(Lookup::File(path.to_owned()));
    }
}
