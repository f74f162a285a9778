//! The platform's modules, blueprints, policies and defaults: those in the binary, or those of a checkout.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use include_dir::{Dir, DirEntry, include_dir};
use yiac_config::{Disk, MemoryTree, Tree};
use yiac_error::Error;

static EMBEDDED: [(&str, Dir); 5] = [
    (
        "blueprints",
        include_dir!("$CARGO_MANIFEST_DIR/../../blueprints"),
    ),
    ("config", include_dir!("$CARGO_MANIFEST_DIR/../../config")),
    ("modules", include_dir!("$CARGO_MANIFEST_DIR/../../modules")),
    (
        "policies",
        include_dir!("$CARGO_MANIFEST_DIR/../../policies"),
    ),
    (
        "workflows",
        include_dir!("$CARGO_MANIFEST_DIR/../../workflows"),
    ),
];

pub fn embedded() -> Arc<dyn Tree> {
    let mut files = BTreeMap::new();
    let mut pending: Vec<_> = EMBEDDED.iter().map(|(top, dir)| (top, dir)).collect();
    while let Some((top, dir)) = pending.pop() {
        for entry in dir.entries() {
            match entry {
                DirEntry::Dir(below) => pending.push((top, below)),
                DirEntry::File(file) => {
                    files.insert(format!("{top}/{}", file.path().display()), file.contents());
                }
            }
        }
    }
    Arc::new(MemoryTree(files))
}

pub fn is_checkout(dir: &Path) -> bool {
    dir.join("config/defaults.yaml").is_file()
}

pub fn checkout(dir: &Path) -> Result<Arc<dyn Tree>, Error> {
    match Disk::open(dir) {
        Ok(tree) if is_checkout(dir) => Ok(Arc::new(tree)),
        _ => Err(Error::usage(
            format!("{} is not a platform checkout", dir.display()),
            "It must have config/defaults.yaml.",
        )),
    }
}
