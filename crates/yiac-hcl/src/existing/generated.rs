//! Shows the units of each `terragrunt.stack.hcl` as folders, so that they are found and matched as any unit is.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex, PoisonError};

use yiac_config::{Entry, Tree, UNIT_FILE, in_scope};

use super::stack_file::{STACK_FILE, units, without_hidden};
use crate::Files;
use crate::text::{Home, ancestors, child};

/// The one unit that is shown for a stack file whose units cannot be listed. It fails with the reason.
const STAND_IN: &str = "unlisted";

/// A tree in which each generated unit is a folder with a `terragrunt.hcl`, which cannot be read.
pub struct WithUnits<'a> {
    files: Files<'a>,
    home: &'a str,
    by_folder: Mutex<HashMap<String, Arc<Units>>>,
}

/// What the stack file of one folder generates.
enum Units {
    Listed(Vec<String>),
    Unknown,
}

impl<'a> WithUnits<'a> {
    /// `home` is the consumer's folder in its git repository.
    pub fn new(tree: &'a dyn Tree, home: &'a str) -> Self {
        Self {
            files: Files::new(tree),
            home,
            by_folder: Mutex::default(),
        }
    }

    /// Whether code lies in a folder, or may be generated there. A stack that has code is never taken for deleted.
    pub fn may_have_code(&self, folder: &str) -> bool {
        yiac_config::has_code(self, folder).is_some()
            || (ancestors(folder).skip(1)).any(|dir| matches!(*self.units(dir), Units::Unknown))
    }

    fn units(&self, dir: &str) -> Arc<Units> {
        let lock = || {
            self.by_folder
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        if let Some(known) = lock().get(dir) {
            return known.clone();
        }
        let entries = self.files.tree.list(dir).unwrap_or_default();
        let found = match entries.iter().any(|it| it.name == STACK_FILE) {
            true => units(&self.files, Home(self.home), None, dir),
            false => Ok(Vec::new()),
        };
        let found = Arc::new(found.map_or(Units::Unknown, |all| {
            Units::Listed(all.iter().map(|it| without_hidden(&it.folder)).collect())
        }));
        lock().insert(dir.to_owned(), found.clone());
        found
    }
}

impl Tree for WithUnits<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.files.tree.read(path)
    }

    fn is_executable(&self, path: &str) -> bool {
        self.files.tree.is_executable(path)
    }

    fn note_use(&self, path: &str) {
        self.files.tree.note_use(path);
    }

    fn is_ignored(&self, path: &str) -> bool {
        self.files.tree.is_ignored(path)
    }

    fn list(&self, dir: &str) -> io::Result<Vec<Entry>> {
        let mut entries = self.files.tree.list(dir)?;
        let has_stack_file = entries.iter().any(|it| it.name == STACK_FILE);
        for above in ancestors(dir).skip(usize::from(!has_stack_file)) {
            let units = self.units(above);
            let stand_in = matches!(*units, Units::Unknown).then(|| child(above, STAND_IN));
            let listed = match &*units {
                Units::Listed(listed) => &listed[..],
                Units::Unknown => &[],
            };
            for unit in listed
                .iter()
                .chain(&stand_in)
                .filter(|it| in_scope(it, dir))
            {
                let next = unit[dir.len()..].split('/').find(|it| !it.is_empty());
                let name = next.unwrap_or(UNIT_FILE).to_owned();
                if let Err(at) = entries.binary_search_by(|it| it.name.cmp(&name)) {
                    let is_dir = next.is_some();
                    entries.insert(at, Entry { name, is_dir });
                }
            }
        }
        Ok(entries)
    }
}
