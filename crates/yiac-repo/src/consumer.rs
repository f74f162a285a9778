//! An infrastructure repository, loaded from its checkout or from a commit.

mod snapshot;
mod unpacked;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use yiac_config::{
    Diagnostic, Disk, Gating, Lookup, MemoryTree, Node, Recording, Repo, Resolved, Tree, load_yaml,
};
use yiac_engine::Checksums;
use yiac_error::Error;
use yiac_host::Host;
use yiac_stack::{Catalog, Code, Facts, Root, Schemas, StackGraph, WithUnits};
use yiac_types::CommitId;

use crate::changes::{Compared, Part};
use crate::checkout::Checkout;
use crate::submodules::{self, Absent};
use crate::{Git, folder_in_repository};
use unpacked::Unpacked;

/// Whether it is an error for production to lack its minimums, such as a released platform.
#[derive(Clone, Copy, PartialEq)]
pub enum Minimums {
    Required,
    RequiredInCi,
}

pub struct Consumer {
    pub root: PathBuf,
    /// Where its work folders go.
    pub work: PathBuf,
    pub graph: StackGraph,
    pub tree: Box<dyn Tree>,
    pub platform: Arc<dyn Tree>,
    /// For a commit, its files on disk.
    copy: Option<Unpacked>,
    /// What the downloads of its tools must match.
    pub checksums: Checksums,
    pub own_policies: OnceLock<yiac_gates::Policies>,
    /// What finding its stacks, and reading their YAML and settings, asked of its tree.
    pub(crate) lookups: Vec<Lookup>,
    pub(crate) compared: Compared,
}

impl Consumer {
    /// The consumer's top folder, at or above `dir`.
    pub fn find_root(dir: &Path) -> Option<&Path> {
        // Git keeps no empty folder, so `environments` goes when the last stack does. `check` needs only the gates.
        let is_key = |key: &str| {
            [
                "backend", "stacks", "gates", "waivers", "volatile", "policy",
            ]
            .contains(&key)
                || key
                    .strip_suffix("_enabled")
                    .is_some_and(|gate| gate == "opa" || Gating::SCANNERS.contains(&gate))
        };
        let mut doubtful = None;
        for dir in dir.ancestors() {
            let Some(name) = ["config.yaml", "config.yml"]
                .into_iter()
                .find(|name| dir.join(name).is_file())
            else {
                continue;
            };
            if dir.join("environments").is_dir() {
                return Some(dir);
            }
            let documents = Disk::open(dir)
                .ok()
                .and_then(|tree| load_yaml(&tree, name, &mut Vec::new()));
            if documents
                .iter()
                .flatten()
                .flat_map(Node::pairs)
                .any(|(key, _)| is_key(key.key()))
            {
                return Some(dir);
            }
            // One that does not load may be ours, and must not be passed over.
            doubtful = doubtful.or(documents.is_none().then_some(dir));
        }
        doubtful
    }

    /// Loads a checkout, and checks what only a checkout can tell: its workflows, its submodules and its neighbours.
    pub fn open(
        root: &Path,
        platform: Arc<dyn Tree>,
        host: &Host,
        minimums: Minimums,
    ) -> Result<Self, Error> {
        Self::open_part(root, platform, host, minimums, &Part::default())
    }

    pub fn open_part(
        root: &Path,
        platform: Arc<dyn Tree>,
        host: &Host,
        minimums: Minimums,
        part: &Part,
    ) -> Result<Self, Error> {
        let tree = Checkout::open(&Git { root, host }).map_err(|error| Error::file(root, error))?;
        Self::open_tree(root, Box::new(tree), platform, host, minimums, part)
    }

    /// `tree` is the checkout at `root`, perhaps with edits.
    pub(crate) fn open_tree(
        root: &Path,
        tree: Box<dyn Tree>,
        platform: Arc<dyn Tree>,
        host: &Host,
        minimums: Minimums,
        part: &Part,
    ) -> Result<Self, Error> {
        host.check_module_tokens()?;
        let absent = Absent::find(root, host);
        let mut consumer = Self::load_part(root, absent.mark(tree), platform, host, part);
        absent.refuse_readers(&mut consumer.graph, host);
        let minimums = if host.in_ci() {
            Minimums::Required
        } else {
            minimums
        };
        let wrong_refs = crate::platform_ref::check_pin(&consumer, minimums);
        consumer.refuse_shared_states(host);
        let Self {
            graph, platform, ..
        } = &mut consumer;
        graph.check_present(&**platform);
        graph.errors.extend(wrong_refs);
        for stack in graph
            .stacks
            .iter_mut()
            .filter(|_| minimums == Minimums::Required)
        {
            let found = stack.resolved.as_ref().map(|resolved| {
                yiac_stack::shortfalls(
                    stack.environment(),
                    stack.source.existing().map(|it| &it.span),
                    resolved,
                )
            });
            stack.errors.extend(found.into_iter().flatten());
        }
        Ok(consumer)
    }

    /// One with no files, for commands that also work outside a consumer.
    pub fn empty(dir: &Path, platform: Arc<dyn Tree>, host: &Host) -> Self {
        Self::load(
            dir,
            Box::new(MemoryTree::<&[u8]>(Default::default())),
            platform,
            host,
        )
    }

    pub fn at_commit(&self, commit: &CommitId, host: &Host) -> Result<Self, Error> {
        let then = Self::load(
            &self.root,
            submodules::tree_at(&self.git(host), commit)?,
            self.platform.clone(),
            host,
        );
        Ok(Self {
            copy: Some(Unpacked::of(commit)),
            work: self.work.clone(),
            ..then
        })
    }

    fn load(root: &Path, tree: Box<dyn Tree>, platform: Arc<dyn Tree>, host: &Host) -> Self {
        Self::load_part(root, tree, platform, host, &Part::default())
    }

    pub(crate) fn load_part(
        root: &Path,
        tree: Box<dyn Tree>,
        platform: Arc<dyn Tree>,
        host: &Host,
        part: &Part,
    ) -> Self {
        let tree: Box<dyn Tree> = Box::new(yiac_config::WithPlatform {
            consumer: tree,
            platform: platform.clone(),
        });
        let name = OnceLock::new();
        let home = folder_in_repository(root);
        let recording = Recording::new(&*tree);
        let mut repo = Repo::load(
            &WithUnits::new(&part.view(&recording), &home),
            &*platform,
            &|| name.get_or_init(|| Git { root, host }.repository()).clone(),
        );
        part.add_stand_ins(&mut repo.stacks);
        let engine = repo.engine.clone();
        let checksums = crate::tools::recorded(&recording, &*platform);
        let lookups = recording.into_lookups();
        let fetch = |pin: &_| {
            let checksums = checksums
                .as_ref()
                .map_err(|mistake| format!("{} does not load", mistake.span.path()))?;
            crate::store::module(&engine, checksums, root, host, pin)
        };
        let mut graph = StackGraph::compile(repo, &*tree, &home, &*platform, &fetch);
        let checksums = checksums
            .map_err(|mistake| graph.errors.push(mistake))
            .unwrap_or_default();
        Self {
            root: root.to_owned(),
            work: root.join(".yiac"),
            graph,
            tree,
            platform,
            copy: None,
            checksums,
            own_policies: OnceLock::new(),
            lookups,
            compared: Compared::default(),
        }
    }

    /// Where its files are on disk. A commit's are written out when they are first needed.
    pub fn on_disk(&self, host: &Host) -> Result<&Path, Error> {
        self.copy
            .as_ref()
            .map_or(Ok(&self.root), |copy| copy.path(self, host))
    }

    /// Reads the `wanted` modules, whether or not an entry uses them.
    pub fn catalog(&self, host: &Host, wanted: &(dyn Fn(&str) -> bool + Sync)) -> Catalog {
        self.catalog_in(&*self.tree, host, wanted)
    }

    pub(crate) fn catalog_in(
        &self,
        tree: &dyn Tree,
        host: &Host,
        wanted: &(dyn Fn(&str) -> bool + Sync),
    ) -> Catalog {
        let fetch = |pin: &_| self.fetch_module(pin, host);
        Catalog::load(
            tree,
            &*self.platform,
            &self.graph.remote_modules,
            &fetch,
            wanted,
        )
    }

    pub(crate) fn fetch_module(
        &self,
        pin: &yiac_config::Pin,
        host: &Host,
    ) -> Result<(Box<dyn Tree>, String), String> {
        crate::store::module(&self.graph.engine, &self.checksums, &self.root, host, pin)
    }

    pub fn git<'a>(&'a self, host: &'a Host) -> Git<'a> {
        Git {
            root: &self.root,
            host,
        }
    }

    pub fn check(&self, stacks: &[usize]) -> Result<(), Error> {
        Error::unless_empty(self.graph.errors_for(stacks))
    }

    /// Like `check`, but lets existing stacks pass whose own code is at fault. Each of those fails when it is opened.
    pub fn check_yaml(&self, stacks: &[usize]) -> Result<(), Error> {
        match self.graph.mistakes_for(stacks).is_empty() {
            true => Ok(()),
            false => self.check(stacks),
        }
    }

    pub fn type_errors(&self, stacks: &[usize], schemas: &Schemas) -> Vec<Diagnostic> {
        stacks
            .par_iter()
            .flat_map(|&at| self.graph.check_types(at, schemas))
            .collect()
    }

    pub fn resolved(&self, at: usize) -> Result<&Resolved, Error> {
        self.graph.stacks[at]
            .resolved
            .as_ref()
            .ok_or_else(|| Error::Input(self.graph.errors_for(&[at])))
    }

    /// A stack's code, whatever its kind, as far as it is known without its state.
    pub fn code_of(&self, at: usize, host: &Host, schemas: &Schemas) -> Result<Code<'_>, Error> {
        let facts = Facts {
            local_base: &host.local_state(),
            in_state: &[],
            schemas,
        };
        let code = self.graph.code(at, facts);
        code.ok_or_else(|| Error::Input(self.graph.errors_for(&[at])))
    }

    /// A YAML stack's root. `in_state` are the providers that its state still needs.
    pub fn root_of(
        &self,
        at: usize,
        host: &Host,
        in_state: &[(String, Option<String>)],
        schemas: &Schemas,
    ) -> Result<Root, Error> {
        self.graph
            .root(
                at,
                Facts {
                    local_base: &host.local_state(),
                    in_state,
                    schemas,
                },
            )
            .ok_or_else(|| Error::Input(self.graph.errors_for(&[at])))
    }
}
