//! What an import has worked out, and writing it.

use std::fs;
use std::io;
use std::path::Path;

use yiac_error::Error;
use yiac_plan::{Action, Change, Counts, Safe, StackReport};

use crate::Secret;
use crate::read::Unread;
use crate::trial::sentence;

/// New entries, which are known to plan.
pub struct Drafted {
    /// The file that they go to.
    pub path: String,
    /// The YAML of the new entries alone.
    pub added: String,
    pub entries: Vec<Entry>,
    pub left_out: Vec<LeftOut>,
    pub secrets: Vec<Secret>,
    /// The plan of the whole stack with them.
    pub report: StackReport,
    /// The file's text before and after.
    pub(crate) old: String,
    pub(crate) text: String,
}

pub struct Entry {
    pub name: Safe,
    /// How many objects it imports.
    pub objects: usize,
    /// Whether it is a `resource.` entry although its type has a module.
    pub is_misfit: bool,
    pub notes: Vec<Safe>,
}

/// An object of a state that got no entry.
pub struct LeftOut {
    pub name: Safe,
    pub why: Safe,
}

impl LeftOut {
    pub(crate) fn new((wanted, problem): &Unread) -> Self {
        Self {
            name: Safe::from_input(wanted.name()),
            why: Safe::from_input(sentence(problem)),
        }
    }
}

/// Empty if there is no such file.
pub(crate) fn text_at(path: &Path) -> Result<String, Error> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        read => read.map_err(|error| Error::file(path, error)),
    }
}

impl Drafted {
    /// The plan's changes that do more than import. An entry's outputs arrive with it.
    pub fn remaining(&self) -> impl Iterator<Item = &Change> {
        let changes = self.report.changes.iter();
        changes.filter(|it| !it.is_output && (it.action != Action::Keep || it.import_id.is_none()))
    }

    /// What the plan does beside its imports.
    pub fn remaining_counts(&self) -> Counts {
        Counts {
            import: 0,
            ..Counts::of(self.remaining())
        }
    }

    /// Writes the file whole or not at all. `root` is the consumer's top folder.
    pub fn write(&self, root: &Path) -> Result<(), Error> {
        let path = root.join(&self.path);
        if text_at(&path)? != self.old || path.is_symlink() {
            let message = format!(
                "{} is a link, or changed during the import, so nothing was written",
                self.path
            );
            return Err(Error::usage(
                message,
                "Rename that file, and run the import again.",
            ));
        }
        yiac_repo::write_files(root, &[(self.path.clone(), self.text.clone())].into())
    }
}
