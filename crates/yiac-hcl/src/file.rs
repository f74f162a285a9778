//! Reads a file, with the hash that fingerprints use.

use std::sync::Arc;

use sha2::{Digest, Sha256};
use yiac_config::{Diagnostic, Tree};

/// The content of a file that a stack depends on.
#[derive(Debug)]
pub struct File {
    pub bytes: Vec<u8>,
    pub executable: bool,
    /// Covers the bytes and whether the file is executable.
    pub hash: String,
}

impl File {
    pub fn new(bytes: Vec<u8>, executable: bool) -> Self {
        Self {
            hash: format!("{:x} {executable}", Sha256::digest(&bytes)),
            bytes,
            executable,
        }
    }

    pub fn read(tree: &dyn Tree, path: &str) -> Result<Arc<Self>, Diagnostic> {
        let bytes = tree
            .read(path)
            .map_err(|error| Diagnostic::unreadable(path, &error))?;
        Ok(Arc::new(Self::new(bytes, tree.is_executable(path))))
    }
}
