//! Writes `stacks:` for the Terraform and Terragrunt that a repository already has.

mod engines;
mod entries;
mod environments;
mod globs;
mod notes;
mod side_files;
mod skip;
mod write;

use rayon::prelude::*;
use serde_json::json;
use yiac_config::{Existing, Runner, Span, Tree, find_existing};
use yiac_hcl::{ExistingStack, Files, WithUnits};

use environments::Environments;
pub use notes::{Note, Notes};

/// What `init` makes of a repository's own code.
pub(super) struct Adoption {
    /// `None` if there is no stack to declare.
    pub config: Option<String>,
    pub notes: Notes,
}

/// `home` is the consumer's folder in its git repository.
pub(super) fn adopt(tree: &dyn Tree, home: &str) -> Adoption {
    let files = Files::new(tree);
    let read = |(path, kind): (String, Runner)| {
        let entry = json!({ "path": path, "kind": kind, "environment": "" });
        let declared = serde_json::from_value(entry).ok()?;
        let span = Span::file(&path);
        Some(ExistingStack::read(
            &files,
            home,
            Existing { declared, span },
        ))
    };
    let folders = find_existing(&WithUnits::new(tree, home), "");
    let found: Vec<_> = folders.into_par_iter().filter_map(read).collect();

    let mut notes = Notes::default();
    let environments = Environments::among(found.iter().map(|it| it.declared.path.as_str()));
    let stacks = skip::deployable(&found, &environments, &mut notes);
    let (engine, stacks) = engines::choose(tree, stacks, &mut notes);
    let folders = entries::for_all(tree, stacks, &environments, &mut notes);
    for folder in &folders {
        if folder.named.is_some() {
            let text = "Each `environment` comes from a word such as `dev` or `prod` in the folders' names";
            notes.guess(text, yiac_config::CONFIG_FILE);
        }
        let path = &folder.stack.declared.path;
        if folder.entries.iter().any(|it| !it.missing.is_empty()) {
            let text = "Some backends are partial. Write what you pass to `init -backend-config` where a comment asks for it, in";
            notes.warn(text, yiac_config::CONFIG_FILE);
        }
        if !folder.stack.is_loaded() {
            notes.warn("These may not load, and `yiac validate` says why", path);
        }
    }
    let config = (!folders.is_empty()).then(|| write::config(&engine, &folders, &found));
    Adoption { config, notes }
}

/// `dir`, and each folder above it up to the top.
fn ancestors(dir: &str) -> impl Iterator<Item = &str> {
    let above = dir.rmatch_indices('/').map(|(at, _)| &dir[..at]);
    ([dir].into_iter().chain(above)).chain((!dir.is_empty()).then_some(""))
}

fn child(dir: &str, name: &str) -> String {
    yiac_config::join_path(dir, name).unwrap_or_default()
}
