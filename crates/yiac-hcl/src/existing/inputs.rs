//! Turns what a stack's code reads into the files that the stack depends on.

use std::collections::BTreeSet;

use yiac_config::{Diagnostic, Entry, Span, has_code, join_path, walk};

use super::{Doubt, Reader, Variable};
use crate::evaluate::Place;
use crate::reads::{self, Read};
use crate::text::{self, Target, ancestors, child, parent, words};
use crate::{Parsed, is_word_char};

/// A longer file is taken for data, and is not searched for the names of others.
const MAX_SCRIPT_BYTES: usize = 256 << 10;

/// Whether a tool made it, or it is private to a checkout.
fn is_generated(entry: &Entry) -> bool {
    entry.name.starts_with(".terra")
        || entry.name.contains(".tfstate")
        || [".git", ".yiac", ".env", "__pycache__"].contains(&&*entry.name)
}

impl Reader<'_> {
    /// A folder's own files.
    pub(super) fn names(&self, dir: &str) -> Vec<String> {
        let entries = self.context.list(dir).into_iter();
        let files = entries.filter(|entry| !entry.is_dir);
        files.map(|entry| child(dir, &entry.name)).collect()
    }

    pub(super) fn depend_on_file(&mut self, path: &str) {
        let path = self.context.committed(path);
        let hash = self.context.files.hash(&path);
        self.stack.files.insert(path, hash);
    }

    fn files_below(&self, path: &str) -> Vec<String> {
        let (tree, path) = (self.context.files.tree, self.context.committed(path));
        walk(tree, &path, &is_generated).unwrap_or_default()
    }

    /// Depends on a file, or on all that a folder holds.
    pub(super) fn depend(&mut self, path: &str) {
        let below = self.files_below(path);
        let is_state = path.contains(".tfstate");
        let itself = (below.is_empty() && !is_state).then_some(path);
        for path in below.iter().map(String::as_str).chain(itself) {
            self.depend_on_file(path);
        }
    }

    /// Depends on the entries of a folder that `is_wanted` picks.
    pub(super) fn depend_on_some(&mut self, folder: &str, is_wanted: impl Fn(&Entry) -> bool) {
        for entry in self.context.list(folder) {
            if is_wanted(&entry) && !is_generated(&entry) {
                self.depend(&child(folder, &entry.name));
            }
        }
    }

    /// Depends on what `text` names from any of the folders `starts`. Gives whether that is known.
    pub(super) fn follow_path(&mut self, starts: &[&str], text: &str) -> bool {
        let mut is_known = false;
        for from in starts {
            match self.context.home.target(from, text) {
                Target::Path(path) => self.depend(&path),
                Target::Starting { folder, start } => {
                    self.depend_on_some(&folder, |it| it.name.starts_with(&start))
                }
                Target::Machine => {}
                Target::Unknown => continue,
            }
            is_known = true;
        }
        is_known
    }

    /// Depends on all that `file` reads, and gives the Terragrunt files among that.
    pub(super) fn follow_reads(&mut self, place: &Place, file: &Parsed) -> Vec<String> {
        // The engine starts a relative path at the root, and Terragrunt at the file.
        let is_terragrunt = !yiac_config::is_hcl_module(&file.source.path);
        let mut starts = vec![place.root];
        starts.extend(
            (is_terragrunt && place.code.folder != place.root).then_some(&*place.code.folder),
        );
        let home = self.context.home;
        let paths = |text: &str| Vec::from_iter(starts.iter().filter_map(|it| home.path(it, text)));
        let mut configs = Vec::new();
        for (read, at) in reads::find(place, file) {
            match read {
                Read::Path(texts) => self.follow_paths(&starts, &texts, &at),
                Read::Config(texts) => {
                    for found in texts.iter().map(|text| paths(text)) {
                        if found.is_empty() {
                            self.doubt(Doubt::Path(at.clone()));
                        }
                        configs.extend(found);
                    }
                }
                Read::Argument(texts) => {
                    for text in &texts {
                        // Any other unknown argument is seldom a path at all.
                        if !self.follow_path(&starts, text) && text.starts_with(text::TOP) {
                            self.doubt_unless_state(text, &at);
                        }
                    }
                }
                Read::Built(texts) => texts
                    .iter()
                    .for_each(|it| _ = self.follow_path(&starts, it)),
                // In Terragrunt's files, a folder that is a `source` holds a module or units.
                Read::Source(texts) if is_terragrunt => {
                    for path in texts.iter().flat_map(|text| paths(text)) {
                        if self.context.is_file(&path) {
                            self.depend_on_file(&path);
                        }
                    }
                }
                Read::Source(texts) => {
                    for text in &texts {
                        if text.contains(text::UNKNOWN) {
                            self.follow_path(&starts, text);
                        }
                        paths(text).iter().for_each(|it| self.follow_source(it));
                    }
                }
                Read::Command { line, folders } => {
                    let folders: Vec<_> = folders.iter().flat_map(|it| paths(it)).collect();
                    let folders = folders.iter().map(String::as_str);
                    self.follow_command(&Vec::from_iter(folders.chain(starts.clone())), &line);
                }
                Read::RunCmd(line) => {
                    let named = self.follow_command(&starts, &line);
                    if !named.iter().any(|path| self.context.is_file(path)) {
                        self.doubt(Doubt::Command(at));
                    }
                }
                Read::Variable(Some(name), default) => {
                    let variable = Variable::new(at, default);
                    self.stack.variables.entry(name).or_insert(variable);
                }
                Read::Variable(None, _) => {}
                Read::Workspace => _ = self.stack.reads_workspace.get_or_insert(at),
            }
        }
        configs
    }

    pub(super) fn follow_paths(&mut self, starts: &[&str], texts: &[String], at: &Span) {
        for text in texts {
            if !self.follow_path(starts, text) {
                self.doubt(Doubt::Path(at.clone()));
            }
        }
    }

    /// Depends on a file, or on a folder of plain files, such as one that a provisioner uploads.
    fn follow_source(&mut self, path: &str) {
        let context = self.context;
        let is_plain_folder = || {
            let is_above = ancestors(&context.folder).any(|it| it == path);
            !is_above
                && !context.list(path).is_empty()
                && has_code(context.files.tree, &context.committed(path)).is_none()
        };
        if context.is_file(path) || is_plain_folder() {
            self.depend(path);
        }
    }

    /// A local backend's `path` may lie anywhere, and is no input.
    fn doubt_unless_state(&mut self, text: &str, at: &Span) {
        if !text.contains(".tfstate") {
            self.doubt(Doubt::Path(at.clone()));
        }
    }

    /// Depends on each file or folder that a word of a command names, and gives those.
    fn follow_command(&mut self, folders: &[&str], line: &[String]) -> Vec<String> {
        let mut named = Vec::new();
        let is_name = |word: &&str| word.contains(is_word_char) && !word.starts_with('-');
        let whole = line.iter().filter(|it| !it.contains('\n')).map(|it| &**it);
        let all: BTreeSet<_> = line.iter().flat_map(|it| words(it)).chain(whole).collect();
        for word in all.into_iter().filter(is_name) {
            for folder in folders {
                let Target::Path(path) = self.context.home.target(folder, word) else {
                    continue;
                };
                if self.context.is_file(&path) {
                    self.follow_script(&path, folder);
                } else if ancestors(folder).any(|it| it == path)
                    || self.context.list(&path).is_empty()
                {
                    // A script is often told the folder that it runs in, or one above.
                    continue;
                }
                self.depend(&path);
                named.push(path);
            }
        }
        named
    }

    /// Depends on the files that a script mentions by name: those beside it, and those at or above where it runs.
    fn follow_script(&mut self, script: &str, runs_in: &str) {
        let text = self
            .context
            .files
            .tree
            .text(&self.context.committed(script));
        let Some(text) = text.ok().filter(|it| it.len() <= MAX_SCRIPT_BYTES) else {
            return;
        };
        let tokens = text.split(|c: char| !is_word_char(c) && c != '.' && c != '/');
        let mentions: BTreeSet<_> = tokens.filter(|it| it.contains('.')).collect();
        let names: BTreeSet<_> = mentions.iter().map(|it| text::name(it)).collect();
        for folder in ancestors(runs_in).chain([parent(script)]) {
            self.depend_on_some(folder, |it| !it.is_dir && names.contains(&*it.name));
        }
        for mention in mentions.iter().filter(|it| it.contains('/')) {
            for from in [runs_in, parent(script)] {
                let path = join_path(from, mention.trim_start_matches('/'));
                if let Some(path) = path.filter(|it| self.context.is_file(it)) {
                    self.depend(&path);
                }
            }
        }
    }

    /// Depends on what the stack's entry names: its `reads`, and the scripts of its hooks.
    pub(super) fn follow_declared(&mut self) {
        let (declared, folder) = (self.stack.declared.clone(), &*self.context.folder);
        let line: Vec<_> = declared.hooks.commands().flatten().cloned().collect();
        self.follow_command(&[folder], &line);
        for glob in declared.reads.iter().flatten() {
            let from = [String::new(), declared.path.clone()];
            let patterns: BTreeSet<_> = (from.iter())
                .filter_map(|from| join_path(&globset::escape(from), glob))
                .collect();
            let is_valid = patterns.iter().all(|it| self.follow_glob(it).is_ok());
            if patterns.is_empty() || !is_valid {
                let message =
                    format!("`{glob}` under `reads` is not a glob of the consumer's files");
                let help = "write a path from the folder of config.yaml, such as `policies/*.json`";
                let refusal = Diagnostic::new(&self.stack.span, message, help);
                self.stack.refusals.push(refusal);
            }
        }
    }

    /// Depends on the files that match, and on all in the folders that do.
    fn follow_glob(&mut self, pattern: &str) -> Result<(), globset::Error> {
        let mut builder = globset::GlobBuilder::new(pattern);
        let glob = builder.literal_separator(true).build()?.compile_matcher();
        let Some(wild) = pattern.find(['*', '?', '[', '{', '\\']) else {
            self.depend(pattern);
            return Ok(());
        };
        let depth = |path: &str| path.matches('/').count();
        let mut pending = vec![parent(&pattern[..wild]).to_owned()];
        while let Some(dir) = pending.pop() {
            for entry in self.context.list(&dir) {
                let path = child(&dir, &entry.name);
                if is_generated(&entry) {
                    continue;
                } else if glob.is_match(&path) {
                    self.depend(&path);
                } else if entry.is_dir && (pattern.contains("**") || depth(&path) < depth(pattern))
                {
                    pending.push(path);
                }
            }
        }
        Ok(())
    }
}
