//! Reads a stack that has its own code: its backend, the files that it depends on, and the stacks that it needs.

mod dependency;
mod link;
mod paths;
mod reads;
mod terraform;
mod terragrunt;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use dependency::Dependency;
use hcl_edit::structure::Body;
pub use link::Wanted;
use serde_json::Value;
use yiac_config::{Declared, Diagnostic, Entry, Runner, Source, Span, Tree, join_path, walk};

use crate::catalog::module::{File, parse_hcl};

/// What is known of its code without running it.
pub struct ExistingStack {
    pub declared: Declared,
    pub span: Span,
    /// The hash of each file that it may read. A file that is not there has an empty one.
    pub(crate) files: BTreeMap<String, String>,
    /// Where it reads from a path that cannot be worked out, so that any change may affect it.
    pub unknown_path: Option<Span>,
    pub dependencies: Vec<Dependency>,
    pub(crate) backend: Option<(String, BTreeMap<String, Value>)>,
    pub providers: BTreeSet<String>,
    /// Its root's resources and module calls, by address.
    pub(crate) blocks: BTreeMap<String, Span>,
    /// `None` where its root module is remote.
    pub(crate) outputs: Option<BTreeSet<String>>,
}

type Parsed = Arc<(Body, Arc<Source>)>;

/// A repository's files, each parsed and hashed once however many stacks share it.
pub(crate) struct Files<'a> {
    tree: &'a dyn Tree,
    parsed: Mutex<HashMap<String, Result<Parsed, Diagnostic>>>,
    hashes: Mutex<HashMap<String, String>>,
}

fn cached<T: Clone>(cache: &Mutex<HashMap<String, T>>, path: &str, make: impl FnOnce() -> T) -> T {
    let lock = || cache.lock().unwrap_or_else(PoisonError::into_inner);
    let known = lock().get(path).cloned();
    known.unwrap_or_else(|| {
        let made = make();
        lock().entry(path.to_owned()).or_insert(made).clone()
    })
}

struct Reader<'a> {
    files: &'a Files<'a>,
    code: ExistingStack,
    /// The folders and files that have been followed.
    seen: BTreeSet<String>,
}

impl<'a> Files<'a> {
    pub fn new(tree: &'a dyn Tree) -> Self {
        Self {
            tree,
            parsed: Mutex::default(),
            hashes: Mutex::default(),
        }
    }

    fn parse(&self, path: &str) -> Result<Parsed, Diagnostic> {
        cached(&self.parsed, path, || {
            parse_hcl(self.tree, path).map(Arc::new)
        })
    }

    pub fn read(
        &'a self,
        existing: yiac_config::Existing,
        errors: &mut Vec<Diagnostic>,
    ) -> ExistingStack {
        let yiac_config::Existing { declared, span } = existing;
        let (files, dependencies, providers, blocks) = Default::default();
        let code = ExistingStack {
            declared,
            span,
            files,
            unknown_path: None,
            dependencies,
            backend: None,
            providers,
            blocks,
            outputs: None,
        };
        let mut reader = Reader {
            files: self,
            code,
            seen: BTreeSet::new(),
        };
        let folder = reader.code.declared.path.clone();
        let read = match reader.code.declared.kind {
            Runner::Terraform => reader.root_module(&folder, None),
            Runner::Terragrunt => reader.unit(&folder),
        };
        errors.extend(read.err());
        reader.code
    }
}

impl Reader<'_> {
    /// A folder's own files.
    fn names(&self, dir: &str) -> Vec<String> {
        let entries = self.files.tree.list(dir).unwrap_or_default();
        entries
            .iter()
            .filter(|entry| !entry.is_dir)
            .filter_map(|entry| join_path(dir, &entry.name))
            .collect()
    }

    /// Depends on a file, or on all that a folder holds.
    fn depend(&mut self, path: &str) {
        let is_generated = |it: &Entry| {
            it.name.starts_with(".terra")
                || it.name.contains(".tfstate")
                || [".git", ".yiac", ".env"].contains(&&*it.name)
        };
        let below = walk(self.files.tree, path, &is_generated).unwrap_or_default();
        let itself = (below.is_empty() && !path.contains(".tfstate")).then_some(path);
        for path in below.iter().map(String::as_str).chain(itself) {
            let hash = cached(&self.files.hashes, path, || {
                File::read(self.files.tree, path)
                    .map(|it| it.hash.clone())
                    .unwrap_or_default()
            });
            self.code.files.insert(path.to_owned(), hash);
        }
    }
}
