//! The submodules of a checkout: fetching them for a job, and refusing what needs one that is absent.

use std::path::{Path, PathBuf};

use yiac_config::{Diagnostic, Span, Tree, in_scope};
use yiac_error::Error;
use yiac_host::Host;
use yiac_stack::{Stack, StackGraph};

use super::mounted::{Mount, mount};
use crate::Git;

/// The submodules of a consumer's repository that are not checked out.
pub(crate) struct Absent(Vec<Missing>);

struct Missing {
    /// From the repository's top.
    path: String,
    /// From the consumer's top, if it lies below that.
    in_consumer: Option<String>,
    is_skipped: bool,
}

/// The top of the repository that holds `dir`, if it has submodules.
fn top_with_submodules(dir: &Path) -> Option<&Path> {
    let top = dir.ancestors().find(|it| it.join(".git").exists())?;
    top.join(".gitmodules").is_file().then_some(top)
}

/// Fetches the submodules of the repository that holds `dir`, and gives an error for each that failed.
///
/// Those errors stop nothing, since the consumer may not need the submodule. Loading it tells.
pub fn check_out(dir: &Path, host: &Host) -> Vec<Error> {
    let Some(root) = top_with_submodules(dir) else {
        return Vec::new();
    };
    let git = Git { root, host };
    let update = [
        "submodule",
        "update",
        "--init",
        "--recursive",
        "--force",
        "--depth=1",
        "--",
    ];
    let all = git.submodules("--file=.gitmodules").into_iter();
    all.filter(|it| !it.is_skipped && git.has_gitlink(&it.path))
        .filter_map(|it| {
            let fetched = git.fetch_submodule(&[&update[..], &[&it.path]].concat());
            // On a runner that is used again, an older commit's files may still be there.
            fetched
                .inspect_err(|_| _ = git.run(&["submodule", "deinit", "--force", "--", &it.path]))
                .err()
        })
        .collect()
}

impl Git<'_> {
    /// `.gitmodules` may still name a submodule that has been removed.
    fn has_gitlink(&self, path: &str) -> bool {
        let listed = self.run(&["ls-files", "--stage", "-z", "--", path]);
        listed.is_ok_and(|it| it.starts_with("160000 "))
    }
}

/// Whether a submodule's folder has more than git's own link in it.
pub(super) fn is_checked_out(folder: &Path) -> bool {
    let mut entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    folder.join(".git").exists() && entries.any(|it| it.file_name() != ".git")
}

impl Absent {
    pub fn find(consumer: &Path, host: &Host) -> Self {
        let Some(top) = top_with_submodules(consumer) else {
            return Self(Vec::new());
        };
        let below = |folder: &Path, top: &Path| {
            Some(
                folder
                    .strip_prefix(top)
                    .ok()?
                    .to_string_lossy()
                    .into_owned(),
            )
        };
        let (mut missing, mut pending) = (Vec::new(), vec![PathBuf::from(top)]);
        while let Some(root) = &pending.pop() {
            let git = Git { root, host };
            for submodule in git.submodules("--file=.gitmodules") {
                let folder = root.join(&submodule.path);
                if is_checked_out(&folder) {
                    let is_inside = folder
                        .canonicalize()
                        .is_ok_and(|it| it.starts_with(root) && it != *root);
                    pending.extend(is_inside.then_some(folder));
                } else if git.has_gitlink(&submodule.path) {
                    missing.push(Missing {
                        path: below(&folder, top).unwrap_or_default(),
                        in_consumer: below(&folder, consumer),
                        is_skipped: submodule.is_skipped,
                    });
                }
            }
        }
        Self(missing)
    }

    /// The consumer's files, among which an absent submodule cannot be read.
    pub fn mark(&self, disk: Box<dyn Tree>) -> Box<dyn Tree> {
        let unreadable = |missing: &Missing| {
            let why = missing.message();
            Some(Mount::new(missing.in_consumer.clone()?, || Err(why)))
        };
        mount(disk, self.0.iter().filter_map(unreadable).collect())
    }

    /// Gives an error to each existing stack that may read an absent submodule.
    pub fn refuse_readers(&self, graph: &mut StackGraph, host: &Host) {
        let has_existing = graph.stacks.iter().any(|it| it.source.existing().is_some());
        for missing in &self.0 {
            let help = match (missing.is_skipped, host.in_ci()) {
                (true, _) => "remove its `update = none` from .gitmodules, and check it out",
                (false, true) => {
                    "give `module-tokens` a token that can read it; if no stack needs it, set `update = none` for it in .gitmodules"
                }
                (false, false) => "run `git submodule update --init --recursive`",
            };
            let error = |span: &Span| Diagnostic::new(span, missing.message(), help);
            // It may hold stacks, or files that a script opens, and a run would record their changes as applied.
            if host.in_ci() && has_existing && !missing.is_skipped {
                graph.errors.push(error(&Span::file(".gitmodules")));
                continue;
            }
            for stack in &mut graph.stacks {
                let reader = stack
                    .source
                    .existing()
                    .filter(|_| missing.may_be_read_by(stack));
                let error = reader.map(|it| error(&it.span));
                stack.refusals.extend(error);
            }
        }
    }
}

impl Missing {
    fn message(&self) -> String {
        format!("the submodule {} is not checked out", self.path)
    }

    /// A YAML stack has its own error, since it failed to read what it names.
    fn may_be_read_by(&self, stack: &Stack) -> bool {
        let is_looked_up = |own: &String| stack.lookups.iter().any(|it| in_scope(it.path(), own));
        stack.source.existing().is_some_and(|existing| {
            self.in_consumer.as_ref().is_some_and(is_looked_up)
                || (existing.always_affected().is_some() && !self.is_skipped)
        })
    }
}
