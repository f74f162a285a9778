//! A checkout as it would be after some edits, so that a command can check them before it writes anything.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::ops::Deref;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use tempfile::NamedTempFile;
use yiac_config::{Entry, MemoryTree, Repo, Tree};
use yiac_error::Error;
use yiac_host::Host;
use yiac_stack::StackGraph;

use crate::checkout::Checkout;
use crate::{Consumer, Minimums, Part};

/// What becomes of one file.
#[derive(Clone)]
pub enum Edit {
    Write(Vec<u8>),
    /// It takes the content and the mode of the file that is at this path today.
    CopyOf(String),
    Remove,
}

/// By path.
pub type Edits = BTreeMap<String, Edit>;

struct Edited<T> {
    today: T,
    edits: Edits,
    /// The files that the edits write, for listing.
    written: MemoryTree<[u8; 0]>,
}

impl<T> Edited<T> {
    fn new(today: T, edits: &Edits) -> Self {
        let written = edits
            .iter()
            .filter(|(_, edit)| !matches!(edit, Edit::Remove));
        Self {
            today,
            edits: edits.clone(),
            written: MemoryTree(written.map(|(path, _)| (path.clone(), [])).collect()),
        }
    }
}

impl<T: Deref<Target: Tree> + Send + Sync> Tree for Edited<T> {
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

    /// The checkout as it would be after `edits`. Its YAML stacks can be planned.
    pub fn with_edits(&self, edits: &Edits, host: &Host) -> Result<Self, Error> {
        let today = Checkout::open(&self.git(host)).map_err(|it| Error::file(&self.root, it))?;
        let tree = Box::new(Edited::new(Box::new(today), edits));
        let (platform, minimums) = (self.platform.clone(), Minimums::RequiredInCi);
        let mut edited =
            Self::open_tree(&self.root, tree, platform, host, minimums, &Part::default())?;
        edited.work.clone_from(&self.work);
        Ok(edited)
    }

    /// The same without the checks that only today's commit must pass, for edits that will never be written.
    pub fn with_unchecked_edits(&self, edits: &Edits, host: &Host) -> Result<Self, Error> {
        let today = Checkout::open(&self.git(host)).map_err(|it| Error::file(&self.root, it))?;
        let (tree, platform) = (Edited::new(Box::new(today), edits), self.platform.clone());
        let mut edited =
            Self::load_part(&self.root, Box::new(tree), platform, host, &Part::default());
        edited.work.clone_from(&self.work);
        Ok(edited)
    }

    /// The stacks as they would be after `edits`.
    pub fn graph_after(&self, edits: &Edits, host: &Host) -> StackGraph {
        let tree = Edited::new(&*self.tree, edits);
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

/// Writes texts to their paths below `root`. No file changes until each text is on the disk, so a full disk cuts none short.
pub fn write_files(root: &Path, files: &BTreeMap<String, String>) -> Result<(), Error> {
    let mut staged = Vec::new();
    for (name, text) in files {
        let path = root.join(name);
        let copy = stage(&path, text).map_err(|error| Error::file(&path, error))?;
        staged.push((copy, path));
    }
    for (copy, path) in staged {
        copy.persist(&path)
            .map_err(|failure| Error::file(&path, failure.error))?;
    }
    Ok(())
}

/// Puts `text` in a file that can take the place of the one at `path`, with its mode.
fn stage(path: &Path, text: &str) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut copy = tempfile::Builder::new()
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder)?;
    copy.write_all(text.as_bytes())?;
    if let Ok(old) = path.metadata() {
        copy.as_file().set_permissions(old.permissions())?;
    }
    Ok(copy)
}
