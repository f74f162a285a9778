//! Lowers `!path` and `!zip`, which bring a file or a folder's archive along into the work folder.
//!
//! The path that they give holds a hash of the content, and nothing of the machine or of where the file lies. So it is
//! the same in every job, and an edit shows in the plan even where the provider looks only at the path.

use std::collections::HashMap;
use std::io::{self, Cursor, Write};
use std::sync::{Arc, Mutex, PoisonError};

use sha2::{Digest, Sha256};
use yiac_config::{Data, Entry, Node, Tag, Tree, join_path, walk};
use yiac_hcl::File;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

use super::Lower;

/// The part of a work folder that holds these files. Paths in states start with it, so it never changes.
const FOLDER: &str = "yiac-files";
const MAX_ARCHIVE_BYTES: usize = 128 << 20;
const MAX_ARCHIVE_FILES: usize = 50_000;

/// A file, and its path in the work folder.
type Placed = (String, Arc<File>);

/// Each file and archive by its path in the repository, since many stacks may share one.
#[derive(Default)]
pub struct Shipped(Mutex<HashMap<String, Result<Placed, String>>>);

impl Shipped {
    /// The lock is held during `make`, so that stacks which share an archive wait for it and do not each build it.
    fn get(
        &self,
        key: String,
        make: impl FnOnce() -> io::Result<Placed>,
    ) -> Result<Placed, String> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let made = all
            .entry(key)
            .or_insert_with(|| make().map_err(|error| error.to_string()));
        made.clone()
    }
}

/// Whether a path is git's, ours or the file of secrets.
fn is_private(path: &str) -> bool {
    path.split('/')
        .any(|part| [".git", ".yiac"].contains(&part))
        || path == ".env"
}

fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn place(name: &str, file: File) -> Placed {
    let hash = hex::encode(&Sha256::digest(&file.hash)[..8]);
    (format!("{FOLDER}/{hash}/{name}"), Arc::new(file))
}

/// The files below `folder` that a commit holds, in order of path.
fn members(tree: &dyn Tree, folder: &str) -> io::Result<Vec<String>> {
    let skip = |entry: &Entry| [".git", ".yiac", ".DS_Store"].contains(&&*entry.name);
    let mut paths = walk(tree, folder, &skip)?;
    paths.retain(|path| !is_private(path) && !tree.is_ignored(path));
    paths.sort_unstable();
    Ok(paths)
}

/// Nothing is compressed, because a compressor's bytes differ between its versions and between processors.
fn archive(tree: &dyn Tree, folder: &str, members: &[(String, bool)]) -> io::Result<Vec<u8>> {
    if members.len() > MAX_ARCHIVE_FILES {
        let message = format!("it has more than {MAX_ARCHIVE_FILES} files");
        return Err(io::Error::other(message));
    }
    let (mut zip, mut size) = (ZipWriter::new(Cursor::new(Vec::new())), 0);
    for (path, is_executable) in members {
        let bytes = tree
            .read(path)
            .map_err(|error| io::Error::other(format!("{path}: {error}")))?;
        size += bytes.len();
        if size > MAX_ARCHIVE_BYTES {
            let message = format!("it holds more than {} MiB", MAX_ARCHIVE_BYTES >> 20);
            return Err(io::Error::other(message));
        }
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Stored)
            .last_modified_time(DateTime::default())
            .unix_permissions(if *is_executable { 0o755 } else { 0o644 });
        zip.start_file(path[folder.len()..].trim_start_matches('/'), options)?;
        zip.write_all(&bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

impl Lower<'_> {
    /// The path from the repository's top of what `tag` names.
    pub(super) fn committed_path(&mut self, tag: Tag, written: &Node) -> Option<String> {
        let dir = written.span.path().rsplit_once('/').map_or("", |it| it.0);
        let path = written.text().and_then(|relative| join_path(dir, relative));
        path.filter(|path| !is_private(path)).or_else(|| {
            let what = if tag == Tag::Zip { "folder" } else { "file" };
            self.fail(
                &written.span,
                format!("`{}` reads a committed {what} of this repository", tag.name()),
                "write a path relative to this YAML file, which does not lead outside the repository",
            )
        })
    }

    pub(super) fn path(&mut self, written: &Node) -> Option<Data> {
        let (path, tree) = (self.committed_path(Tag::Path, written)?, self.scope.tree);
        let is_executable = tree.is_executable(&path);
        let read = || {
            Ok(place(
                last_part(&path),
                File::new(tree.read(&path)?, is_executable),
            ))
        };
        match self.scope.shipped.get(path.clone(), read) {
            Ok(_) if tree.is_ignored(&path) => self.fail(
                &written.span,
                format!("git ignores {path}, so no other machine has it"),
                "commit it, or give the folder of its sources to `!zip`",
            ),
            Ok(placed) => Some(self.ship(placed)),
            Err(_) if tree.list(&path).is_ok_and(|it| !it.is_empty()) => self.fail(
                &written.span,
                format!("{path} is a folder, and `!path` names a file"),
                "name one of its files, or write `!zip` for an archive of it",
            ),
            Err(error) => self.fail(
                &written.span,
                format!("cannot read {path}: {error}"),
                "paths are relative to this YAML file",
            ),
        }
    }

    pub(super) fn zip(&mut self, written: &Node) -> Option<Data> {
        let (folder, tree) = (self.committed_path(Tag::Zip, written)?, self.scope.tree);
        let with_mode = |path: String| {
            let is_executable = tree.is_executable(&path);
            (path, is_executable)
        };
        // Each stack lists the files itself, which is how change detection learns that it depends on them.
        let packed = match members(tree, &folder) {
            Ok(paths) if paths.is_empty() => {
                return self.fail(
                    &written.span,
                    format!("{folder} is not a folder with committed files"),
                    "name a folder, relative to this YAML file, that git does not ignore; for one file, write `!path`",
                );
            }
            Ok(paths) => {
                let members: Vec<_> = paths.into_iter().map(with_mode).collect();
                let name = Some(last_part(&folder)).filter(|it| !it.is_empty());
                let name = format!("{}.zip", name.unwrap_or("repository"));
                let pack = || {
                    Ok(place(
                        &name,
                        File::new(archive(tree, &folder, &members)?, false),
                    ))
                };
                self.scope.shipped.get(format!("{folder}/"), pack)
            }
            Err(error) => Err(error.to_string()),
        };
        match packed {
            Ok(placed) => Some(self.ship(placed)),
            Err(error) => self.fail(
                &written.span,
                format!("cannot archive {folder}: {error}"),
                "keep only the repository's own files there; publish a large build from its own workflow",
            ),
        }
    }

    fn ship(&mut self, (path, file): Placed) -> Data {
        self.uses.files.insert(path.clone(), file);
        Data::Text(path)
    }
}
