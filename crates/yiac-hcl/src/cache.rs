//! Parses and hashes each of a repository's files once, however many stacks share it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use yiac_config::{Diagnostic, Tree};

use crate::{File, Parsed};

type Cache<T> = Mutex<HashMap<String, T>>;

pub struct Files<'a> {
    pub tree: &'a dyn Tree,
    parsed: Arc<Cache<Result<Arc<Parsed>, Diagnostic>>>,
    hashes: Arc<Cache<String>>,
}

impl<'a> Files<'a> {
    pub fn new(tree: &'a dyn Tree) -> Self {
        Self {
            tree,
            parsed: Arc::default(),
            hashes: Arc::default(),
        }
    }

    /// The same files and caches, through a tree that notes what one stack uses.
    pub fn through<'b>(&self, tree: &'b dyn Tree) -> Files<'b> {
        Files {
            tree,
            parsed: self.parsed.clone(),
            hashes: self.hashes.clone(),
        }
    }

    pub fn parse(&self, path: &str) -> Result<Arc<Parsed>, Diagnostic> {
        self.tree.note_use(path);
        cached(&self.parsed, path, || {
            Parsed::read(self.tree, path).map(Arc::new)
        })
    }

    /// Empty for a file that cannot be read.
    pub fn hash(&self, path: &str) -> String {
        self.tree.note_use(path);
        cached(&self.hashes, path, || {
            File::read(self.tree, path)
                .map(|it| it.hash.clone())
                .unwrap_or_default()
        })
    }
}

/// The lock is not held during `make`, so that one stack's parsing does not stall the others.
fn cached<T: Clone>(cache: &Cache<T>, path: &str, make: impl FnOnce() -> T) -> T {
    let lock = || cache.lock().unwrap_or_else(PoisonError::into_inner);
    let known = lock().get(path).cloned();
    known.unwrap_or_else(|| {
        let made = make();
        lock().entry(path.to_owned()).or_insert(made).clone()
    })
}
