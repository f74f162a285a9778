//! A file tree in which some folders are other trees.

use std::io;
use std::sync::LazyLock;

use yiac_config::{Entry, Tree, in_scope};

/// A submodule's files, or why they cannot be had.
pub(super) type Contents = Result<Box<dyn Tree>, String>;

pub(super) struct Mount {
    path: String,
    contents: LazyLock<Contents, Box<dyn FnOnce() -> Contents + Send>>,
}

impl Mount {
    /// `open` runs when a file below `path` is first asked for, since it may have to fetch.
    pub fn new(path: String, open: impl FnOnce() -> Contents + Send + 'static) -> Self {
        Self {
            path,
            contents: LazyLock::new(Box::new(open)),
        }
    }
}

struct Mounted {
    base: Box<dyn Tree>,
    mounts: Vec<Mount>,
}

pub(super) fn mount(base: Box<dyn Tree>, mounts: Vec<Mount>) -> Box<dyn Tree> {
    match mounts.is_empty() {
        true => base,
        false => Box::new(Mounted { base, mounts }),
    }
}

impl Mounted {
    /// The tree that holds `path`, and the path in that tree.
    fn find<'a>(&self, path: &'a str) -> io::Result<(&dyn Tree, &'a str)> {
        let Some(mount) = self.mounts.iter().find(|it| in_scope(path, &it.path)) else {
            return Ok((&*self.base, path));
        };
        match &*mount.contents {
            Ok(tree) => Ok((&**tree, path[mount.path.len()..].trim_start_matches('/'))),
            Err(why) => Err(io::Error::other(why.clone())),
        }
    }
}

impl Tree for Mounted {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let (tree, path) = self.find(path)?;
        tree.read(path)
    }

    fn list(&self, dir: &str) -> io::Result<Vec<Entry>> {
        let (tree, inner) = self.find(dir)?;
        let mut entries = tree.list(inner)?;
        // A commit's tree lists only files, and the folders that lead to them.
        for mount in self.mounts.iter().filter(|it| in_scope(&it.path, dir)) {
            let below = mount.path[dir.len()..].split('/').find(|it| !it.is_empty());
            entries.extend(below.map(|name| Entry {
                name: name.to_owned(),
                is_dir: true,
            }));
        }
        entries.sort();
        entries.dedup();
        Ok(entries)
    }

    fn is_ignored(&self, path: &str) -> bool {
        self.base.is_ignored(path)
    }

    fn is_executable(&self, path: &str) -> bool {
        self.find(path)
            .is_ok_and(|(tree, path)| tree.is_executable(path))
    }
}
