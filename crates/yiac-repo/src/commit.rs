//! A commit as a file tree.

use std::collections::BTreeMap;
use std::io;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::sync::Mutex;

use sha1::{Digest, Sha1};
use sha2::Sha256;
use yiac_config::{Disk, Entry, MemoryTree, Tree, join_path};
use yiac_error::Error;

use crate::git::Git;

const SHA1_DIGITS: usize = 40;

impl Git<'_> {
    pub fn tree(&self, commit: &str) -> Result<Commit, Error> {
        if self.commit(commit).is_none() {
            self.fetch(commit)?;
        }
        let listing = self.run(&["ls-tree", "-r", "-z", "--end-of-options", commit])?;
        let entries = listing.split('\0').filter_map(|line| line.split_once('\t'));
        let has_submodules = entries.clone().any(|(about, _)| about.contains(" commit "));
        let blobs = entries.filter(|(about, _)| about.contains(" blob "));
        let blobs = MemoryTree(
            blobs
                .map(|(about, path)| (path.to_owned(), about.to_owned()))
                .collect(),
        );
        let spawned = self
            .command(&["cat-file", "--batch"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn();
        let mut process = spawned.map_err(|error| Error::failed(error, ""))?;
        let pipes = process
            .stdin
            .take()
            .zip(process.stdout.take().map(BufReader::new));
        let mut tree = Commit {
            blobs,
            has_submodules,
            checkout: Disk::open(self.root).ok(),
            pipes: Mutex::new(pipes),
            process,
        };
        tree.follow_links();
        Ok(tree)
    }
}

/// The files of one commit.
pub struct Commit {
    /// Each file's `MODE blob ID`.
    blobs: MemoryTree<String>,
    has_submodules: bool,
    /// Most files are the same there, and are read sooner than git unpacks them one at a time.
    checkout: Option<Disk>,
    pipes: Mutex<Option<(ChildStdin, BufReader<ChildStdout>)>>,
    process: Child,
}

impl Commit {
    /// Their files are not among this tree's.
    pub(crate) fn has_submodules(&self) -> bool {
        self.has_submodules
    }

    pub(crate) fn lacks(&self, path: &str) -> bool {
        self.id(path).is_none()
    }

    /// Whether the file at `path` has exactly this content. Its ID tells, so git is not asked.
    pub(crate) fn has(&self, path: &str, content: &[u8]) -> bool {
        fn id_by<Hash: Digest>(content: &[u8]) -> String {
            let header = Hash::new_with_prefix(format!("blob {}\0", content.len()));
            hex::encode(header.chain_update(content).finalize())
        }
        self.id(path).is_some_and(|id| match id.len() {
            SHA1_DIGITS => id == id_by::<Sha1>(content),
            _ => id == id_by::<Sha256>(content),
        })
    }

    fn id(&self, path: &str) -> Option<&str> {
        self.blobs.0.get(path)?.rsplit(' ').next()
    }

    /// Puts what each link leads to in its place, as a checkout would show it.
    fn follow_links(&mut self) {
        const LINKS_TO_LINKS: usize = 4;
        for _ in 0..LINKS_TO_LINKS {
            let mut found = BTreeMap::new();
            let links: Vec<_> = self
                .blobs
                .0
                .iter()
                .filter(|(_, about)| about.starts_with("120000"))
                .map(|(path, _)| path.clone())
                .collect();
            for link in &links {
                let target = self
                    .text(link)
                    .ok()
                    .and_then(|to| join_path(link, &format!("../{to}")));
                let Some(target) = target.filter(|target| !yiac_config::in_scope(link, target))
                else {
                    continue;
                };
                let below = self
                    .blobs
                    .0
                    .range(target.clone()..)
                    .map_while(|(path, about)| Some((path.strip_prefix(&target)?, about)));
                let below = below.filter(|(rest, _)| rest.is_empty() || rest.starts_with('/'));
                found.extend(below.map(|(rest, about)| (format!("{link}{rest}"), about.clone())));
            }
            links
                .iter()
                .for_each(|link| drop(self.blobs.0.remove(link)));
            self.blobs.0.append(&mut found);
        }
    }
}

impl Tree for Commit {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let id = self.id(path).ok_or(io::ErrorKind::NotFound)?;
        let today = self.checkout.as_ref().and_then(|it| it.read(path).ok());
        if let Some(content) = today.filter(|content| self.has(path, content)) {
            return Ok(content);
        }
        let mut pipes = self
            .pipes
            .lock()
            .unwrap_or_else(std::sync::PoisonError::into_inner);
        let (requests, answers) = pipes.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        requests.write_all(format!("{id}\n").as_bytes())?;
        let mut header = String::new();
        answers.read_line(&mut header)?;
        let size: usize = header
            .trim_end()
            .rsplit(' ')
            .next()
            .and_then(|size| size.parse().ok())
            .ok_or(io::ErrorKind::InvalidData)?;
        let mut content = vec![0; size + 1];
        answers.read_exact(&mut content)?;
        content.pop();
        Ok(content)
    }

    fn list(&self, dir: &str) -> io::Result<Vec<Entry>> {
        self.blobs.list(dir)
    }

    fn is_executable(&self, path: &str) -> bool {
        self.blobs
            .0
            .get(path)
            .is_some_and(|about| about.starts_with("100755"))
    }
}

impl Drop for Commit {
    fn drop(&mut self) {
        self.pipes = Mutex::new(None);
        let _ = self.process.wait();
    }
}

/// Writes a tree's files below `top` into a folder, for their owner alone.
pub fn unpack(tree: &dyn Tree, top: &str, into: &Path) -> io::Result<()> {
    for path in yiac_config::walk(tree, top, &|entry| entry.name == "..")? {
        let mode = if tree.is_executable(&path) {
            0o700
        } else {
            0o600
        };
        yiac_engine::write_whole(&into.join(&path), &tree.read(&path)?, mode)
            .map_err(io::Error::other)?;
    }
    Ok(())
}
