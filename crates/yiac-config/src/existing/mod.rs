//! `stacks:` in `config.yaml`: root modules and Terragrunt units that keep their own code and state.

mod declared;
mod discover;
mod entry;
mod folders;
mod placeholders;
mod variables;
mod workspaces;

use std::collections::BTreeMap;

pub use declared::{DEFAULT_WORKSPACE, Declared, Hooks, Runner, is_blank};
pub use discover::{UNIT_FILE, UNIT_FILES, find, has_code, is_hcl_module, json_backend};
pub(crate) use entry::Engines;
use entry::StacksEntry;
use folders::Folders;
pub use folders::glob_set;

use crate::{Diagnostic, Node, Span, Tree, join_path};

pub struct Existing {
    /// Its `path` is one folder, and its placeholders are filled in.
    pub declared: Declared,
    pub span: Span,
}

fn is_glob(path: &str) -> bool {
    path.contains(['*', '?', '[', '{'])
}

/// `..` stands for any path that leaves the consumer.
fn tidy_path(path: &str) -> String {
    join_path("", path).unwrap_or("..".into())
}

/// The stacks of each entry, with the entry's settings. The stacks of one group have one environment.
pub(crate) fn expand(
    tree: &dyn Tree,
    entries: &[Node],
    engines: Engines,
    errors: &mut Vec<Diagnostic>,
) -> Vec<(Vec<Existing>, Node)> {
    let entries: Vec<_> = (entries.iter())
        .flat_map(|entry| workspaces::split(entry.clone(), errors))
        .collect();
    let entries: Vec<_> = (entries.into_iter())
        .filter_map(|entry| StacksEntry::read(entry, engines, errors))
        .collect();
    let mut all_folders = Folders::new(tree, entries.iter().map(|it| &it.declared));
    let mut groups = Vec::new();
    for entry in &entries {
        let StacksEntry { declared, settings } = entry;
        let folders = all_folders.take(declared);
        let unmatched = folders.is_none().then_some((
            "this `path` matches no folder with a backend, or with a terragrunt.hcl for that `kind`",
            "correct it, or remove the entry",
        ));
        if let Some((message, help)) = unmatched.or(entry.mistake()) {
            errors.push(Diagnostic::new(&settings.span, message, help));
            continue;
        }
        let mut by_environment: BTreeMap<String, Vec<Existing>> = BTreeMap::new();
        for folder in folders.iter().flatten() {
            let (declared, span) = (placeholders::fill(declared, folder), settings.span.clone());
            let workspace = declared.workspace.as_deref().filter(|it| !is_blank(it));
            errors.extend(workspace.and_then(|name| workspaces::bad_name(name, &span)));
            let group = by_environment.entry(declared.environment.clone());
            group.or_default().push(Existing { declared, span });
        }
        groups.extend(
            by_environment
                .into_values()
                .map(|it| (it, settings.clone())),
        );
    }
    groups
}
