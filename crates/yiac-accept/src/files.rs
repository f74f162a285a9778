//! The edited files: their new text, and writing it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};
use yiac_config::{walk, yaml_stem};
use yiac_error::Error;
use yiac_repo::{Consumer, Edit, Edits};

use crate::fix::Fix;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// By path in the consumer.
#[derive(Default, Serialize, Deserialize)]
pub struct Files(BTreeMap<String, Rewrite>);

/// Neither text has the file's byte order mark.
#[derive(Serialize, Deserialize)]
struct Rewrite {
    old: String,
    new: String,
}

impl Files {
    /// `None` if some edit cannot be made safely.
    pub(crate) fn with(fixes: &[Fix]) -> Option<Self> {
        let mut edits: Vec<_> = fixes.iter().flat_map(|fix| &fix.edits).collect();
        // Removals go last, so that a map keeps its style while one key replaces another.
        edits.sort_by_key(|edit| edit.new.is_null());
        let mut files = BTreeMap::<String, _>::new();
        for edit in edits {
            let span = &edit.slot.span;
            let file = files.entry(span.path().into()).or_insert_with(|| Rewrite {
                old: span.file_text().to_owned(),
                new: span.file_text().to_owned(),
            });
            file.new = edit.slot.set(&file.new, &edit.new)?;
        }
        Some(Self(files))
    }

    pub(crate) fn as_edits(&self) -> Edits {
        let write = |it: &Rewrite| Edit::Write(it.new.clone().into_bytes());
        let all = self.0.iter();
        all.map(|(path, it)| (path.clone(), write(it))).collect()
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Writes all of the files below `root`, or none if one has changed since it was read.
    pub fn write(&self, root: &Path) -> Result<(), Error> {
        let root = root.canonicalize().map_err(|it| Error::file(root, it))?;
        let mut texts = BTreeMap::new();
        for (name, Rewrite { old, new }) in &self.0 {
            let path = root.join(name);
            if !name.starts_with("environments/") || yaml_stem(name).is_none() || is_linked(&path) {
                let message = format!("{name} is no YAML file of an environment");
                return Err(Error::blocked(message, "Nothing was edited."));
            }
            let now = std::fs::read_to_string(&path).map_err(|it| Error::file(&path, it))?;
            let mark = now.strip_suffix(old.as_str());
            let Some(mark) = mark.filter(|it| ["", BYTE_ORDER_MARK].contains(it)) else {
                let message = format!("{name} changed during the scan, so nothing was edited");
                return Err(Error::failed(message, "Run it again."));
            };
            texts.insert(name.clone(), format!("{mark}{new}"));
        }
        yiac_repo::write_files(&root, &texts)
    }
}

/// Whether the way to a file leads through a symbolic link or a `..`.
fn is_linked(path: &Path) -> bool {
    !path.canonicalize().is_ok_and(|real| real == path)
}

/// The files that are symbolic links, lie behind one, or are the target of one.
pub struct Links(BTreeSet<String>);

impl Links {
    pub fn of(consumer: &Consumer) -> Self {
        let root = consumer.root.canonicalize().unwrap_or_default();
        let folders = ["environments", yiac_config::BLUEPRINTS_FOLDER];
        let files = folders.map(|it| walk(&*consumer.tree, it, &|_| false).unwrap_or_default());
        let mut involved = BTreeSet::new();
        for path in files.concat() {
            let real = root.join(&path).canonicalize().unwrap_or_default();
            let real = real.strip_prefix(&root).unwrap_or(&real);
            if real != Path::new(&path) {
                involved.extend([real.to_string_lossy().into_owned(), path]);
            }
        }
        Self(involved)
    }

    pub fn involve(&self, path: &str) -> bool {
        self.0.contains(path)
    }
}
