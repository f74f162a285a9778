//! Reads a stack that has its own code: its backend, the files that it depends on, and the stacks that it needs.

mod dependency;
mod link;
mod terraform;
mod terragrunt;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use dependency::Dependency;
use hcl_edit::structure::Body;
pub use link::Wanted;
use serde_json::Value;
use yiac_config::{Declared, Diagnostic, Entry, Runner, Source, Span, join_path, walk};

use crate::Files;
use crate::paths::{Place, resolve};
use crate::reads::{self, Via};

/// What is known of an existing stack's code without running it.
pub struct ExistingStack {
    pub declared: Declared,
    pub span: Span,
    /// The hash of each file that it may read. A file that is not there has an empty one.
    pub files: BTreeMap<String, String>,
    /// Where it reads from a path that cannot be worked out, so that any change may affect it.
    pub unknown_path: Option<Span>,
    pub dependencies: Vec<Dependency>,
    pub backend: Option<(String, BTreeMap<String, Value>)>,
    pub providers: BTreeSet<String>,
    /// Its root's resources and module calls, by address.
    pub blocks: BTreeMap<String, Span>,
    /// `None` where its root module is remote.
    pub outputs: Option<BTreeSet<String>>,
}

impl ExistingStack {
    pub fn read(
        files: &Files,
        existing: yiac_config::Existing,
        errors: &mut Vec<Diagnostic>,
    ) -> ExistingStack {
        let yiac_config::Existing { declared, span } = existing;
        let code = ExistingStack {
            declared,
            span,
            files: BTreeMap::new(),
            unknown_path: None,
            dependencies: Vec::new(),
            backend: None,
            providers: BTreeSet::new(),
            blocks: BTreeMap::new(),
            outputs: None,
        };
        let mut reader = Reader {
            files,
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

struct Reader<'a> {
    files: &'a Files<'a>,
    code: ExistingStack,
    /// The folders and files that have been followed.
    seen: BTreeSet<String>,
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
            self.code
                .files
                .insert(path.to_owned(), self.files.hash(path));
        }
    }

    /// Depends on all that `body` reads, and gives the Terragrunt files among that.
    fn follow_reads(&mut self, place: &Place, body: &Body, source: &Arc<Source>) -> Vec<String> {
        let mut configs = Vec::new();
        for reads::Read { path, via, at } in reads::find(place, body) {
            let is_config = via == Via::TerragruntConfig;
            let known = match &path {
                Ok(path) => Some(path.as_str()),
                Err(start) => start
                    .rsplit_once('/')
                    .map(|(dir, _)| if dir.is_empty() { "/" } else { dir })
                    .filter(|_| !is_config),
            };
            // The engine starts a relative path at the root, and Terragrunt at the file.
            let is_terragrunt = source.path.ends_with(".hcl");
            let starts = [place.root]
                .into_iter()
                .chain(is_terragrunt.then_some(place.home));
            let paths: Vec<_> = starts.filter_map(|from| resolve(from, known?)).collect();
            if paths.is_empty() && via != Via::Guess {
                self.code
                    .unknown_path
                    .get_or_insert_with(|| source.span(at..at));
            }
            paths.iter().for_each(|path| self.depend(path));
            configs.extend(paths.into_iter().filter(|_| is_config));
        }
        configs
    }
}
