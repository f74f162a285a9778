//! `${folder}`, `${name}` and `${workspace}`, by which one entry gives each of its stacks values of its own.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::Declared;
use crate::{Diagnostic, Node, suggest};

const NAMES: [&str; 3] = ["folder", "name", "workspace"];

/// The keys whose values `fill` changes.
const KEYS: [&str; 7] = [
    "workspace",
    "id",
    "environment",
    "var_files",
    "reads",
    "env",
    "backend_config",
];

/// An escaped `$${`, or a placeholder's name and its closing brace.
static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$\$\{|\$\{([^}]*)(\}?)").expect("the pattern is valid"));

/// An error for each placeholder of an entry that could not be filled in.
pub(super) fn check(entry: &Node, errors: &mut Vec<Diagnostic>) {
    for key in KEYS {
        let has_workspace = key != "workspace" && entry.get("workspace").is_some();
        let values = entry.get(key).into_iter().flat_map(|value| {
            let of_map = value.pairs().iter().map(|(_, value)| value);
            value.items().iter().chain(of_map)
        });
        for value in values {
            for found in PLACEHOLDER.captures_iter(value.key()) {
                let (message, help) = match found.get(1).map(|name| name.as_str()) {
                    None => continue,
                    Some(name) if !NAMES.contains(&name) || found[2].is_empty() => (
                        format!("`{}` is not a placeholder", &found[0]),
                        format!("{} (`$${{` is a plain `${{`)", suggest(name, NAMES)),
                    ),
                    Some("workspace") if !has_workspace => (
                        "`${workspace}` has no value here".to_owned(),
                        "name a workspace with `workspace` or `workspaces`".to_owned(),
                    ),
                    Some(_) => continue,
                };
                errors.push(Diagnostic::new(&value.span, message, help));
            }
        }
    }
}

/// Whether a value differs from folder to folder.
pub(super) fn follows_folder(text: &str) -> bool {
    text.contains("${folder}") || text.contains("${name}")
}

/// The entry as it is for one of its folders.
pub(super) fn fill(entry: &Declared, folder: &str) -> Declared {
    let fill_in = |text: &str, workspace: &str| {
        let value = |found: &Captures| match found.get(1).map(|name| name.as_str()) {
            Some("folder") => folder,
            Some("name") => folder.rsplit('/').next().unwrap_or_default(),
            Some(_) => workspace,
            None => "${",
        };
        PLACEHOLDER
            .replace_all(text, |found: &Captures| value(found).to_owned())
            .into_owned()
    };
    let mut filled = Declared {
        path: folder.to_owned(),
        workspace: entry.workspace.as_ref().map(|name| fill_in(name, "")),
        ..entry.clone()
    };
    let values = (filled.id.iter_mut())
        .chain([&mut filled.environment])
        .chain(&mut filled.var_files)
        .chain(filled.reads.iter_mut().flatten())
        .chain(filled.env.values_mut())
        .chain(filled.backend_config.values_mut());
    for value in values {
        *value = fill_in(value, filled.workspace.as_deref().unwrap_or_default());
    }
    // An ID is one word of a command.
    if folder.contains(' ') {
        filled.id = Some(filled.id.as_deref().unwrap_or(folder).replace(' ', "_"));
    }
    filled
}
