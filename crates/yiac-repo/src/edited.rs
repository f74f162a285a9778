//! A checkout as it would be after some edits, so that a command can check them before it writes anything.

use std::collections::BTreeMap;
use std::io;

use yiac_config::{Entry, MemoryTree, Repo, Tree};
use yiac_host::Host;
use yiac_stack::StackGraph;

use crate::Consumer;

/// What becomes of one file.
pub enum Edit {
    Write(Vec<u8>),
    /// It takes the content and the mode of the file that is at this path today.
    CopyOf(String),
    Remove,
}

/// By path.
pub type Edits = BTreeMap<String, Edit>;

struct Edited<'a> {
    today: &'a dyn Tree,
    edits: &'a Edits,
    /// The files that the edits write, for listing.
    written: MemoryTree<[u8; 0]>,
}

impl Tree for Edited<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        match self.edits.get(path) {
            None => self.today.read(path),
            Some(Edit::Write(bytes)) => Ok(bytes.clone()),
            Some(Edit::CopyOf(other)) => self.today.read(other),
            Some(Edit::Remove) => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn list(&self, dir: &str) -> io::Result<Vec<Entry>> {
        let mut entries = [self.today.list(dir)?, self.written.list(dir)?].concat();
        entries.retain(|entry| {
            !matches!(
                self.edits.get(&format!("{dir}/{}", entry.name)),
                Some(Edit::Remove)
            )
        });
        entries.sort();
        entries.dedup();
        Ok(entries)
    }

    fn is_executable(&self, path: &str) -> bool {
        match self.edits.get(path) {
            Some(Edit::CopyOf(other)) => self.today.is_executable(other),
            _ => self.today.is_executable(path),
        }
    }

    fn is_ignored(&self, path: &str) -> bool {
        self.today.is_ignored(path)
    }
}

impl Consumer {
    /// Reads the consumer's files from `tree`, without compiling them.
    pub fn read_from(&self, tree: &dyn Tree, host: &Host) -> Repo {
        let name = std::sync::OnceLock::new();
        let home = crate::folder_in_repository(&self.root);
        Repo::load(
            &yiac_stack::WithUnits::new(tree, &home),
            &*self.platform,
            &|| name.get_or_init(|| self.git(host).repository()).clone(),
        )
    }

    /// The stacks as they would be after `edits`.
    pub fn graph_after(&self, edits: &Edits, host: &Host) -> StackGraph {
        let written = edits
            .iter()
            .filter(|(_, edit)| !matches!(edit, Edit::Remove));
        let tree = Edited {
            today: &*self.tree,
            edits,
            written: MemoryTree(written.map(|(path, _)| (path.clone(), [])).collect()),
        };
        let fetch = |pin: &_| self.fetch_module(pin, host);
        let home = crate::folder_in_repository(&self.root);
        StackGraph::compile(
            self.read_from(&tree, host),
            &tree,
            &home,
            &*self.platform,
            &fetch,
        )
    }
}
