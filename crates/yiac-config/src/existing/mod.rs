//! `stacks:` in `config.yaml`: root modules and Terragrunt units that keep their own code and state.

mod discover;

use std::collections::BTreeMap;
use std::sync::LazyLock;

pub use discover::{UNIT_FILE, find, has_code, is_hcl_module, json_backend};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Diagnostic, Kind, Node, Shape, Span, Tree, join_path, typed};

const OWN_KEYS: [&str; 7] = [
    "path",
    "id",
    "environment",
    "kind",
    "var_files",
    "backend_config",
    "secrets",
];
static SHAPE: LazyLock<Shape> = LazyLock::new(Shape::of::<Declared>);

#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Runner {
    #[default]
    Terraform,
    Terragrunt,
}

/// An entry's own keys. The rest are settings.
#[derive(Debug, Clone, serde::Serialize, Deserialize, JsonSchema)]
pub struct Declared {
    /// A folder or a glob of folders.
    pub path: String,
    /// The stack's ID; by default, its path.
    pub id: Option<String>,
    /// The environment that it belongs to.
    pub environment: String,
    /// What runs it; by default, terraform.
    #[serde(default)]
    pub kind: Runner,
    /// Relative to the folder.
    #[serde(default)]
    pub var_files: Vec<String>,
    /// What `init -backend-config` is given.
    #[serde(default)]
    pub backend_config: BTreeMap<String, String>,
    /// Environment variables that it needs.
    #[serde(default)]
    pub secrets: Vec<String>,
}

pub struct Existing {
    /// Its `path` is one folder.
    pub declared: Declared,
    pub span: Span,
}

fn is_glob(path: &str) -> bool {
    path.contains(['*', '?', '[', '{'])
}

/// Each entry's folders, and its settings.
pub(crate) fn expand(
    tree: &dyn Tree,
    entries: &[Node],
    errors: &mut Vec<Diagnostic>,
) -> Vec<(Vec<Existing>, Node)> {
    let mut read = |entry: &Node| {
        let (own, settings) = entry
            .pairs()
            .iter()
            .cloned()
            .partition(|(key, _)| OWN_KEYS.contains(&key.key()));
        let node = |pairs| Node {
            kind: Kind::Map(pairs),
            span: entry.span.clone(),
        };
        errors.extend(
            entry
                .get("secrets")
                .into_iter()
                .flat_map(Node::items)
                .filter_map(crate::check_secret_name),
        );
        let declared: Declared = typed(&node(own), &SHAPE, errors)?;
        Some((
            Declared {
                path: join_path("", &declared.path).unwrap_or("..".into()),
                ..declared
            },
            node(settings),
        ))
    };
    let entries: Vec<_> = entries.iter().filter_map(&mut read).collect();
    let mut all = Vec::new();
    for (declared, settings) in &entries {
        let mut folders = folders(tree, declared).unwrap_or_default();
        let mistake = match declared.kind {
            _ if folders.is_empty() => Some((
                "this `path` matches no folder with a backend, or with a terragrunt.hcl for that `kind`",
                "correct it, or remove the entry",
            )),
            _ if is_glob(&declared.path) && declared.id.is_some() => {
                Some(("one `id` cannot name several folders", "give each an entry"))
            }
            _ if declared.path.is_empty() && declared.id.is_none() => {
                Some(("the top folder needs an `id`", "add one"))
            }
            _ if settings
                .get("backend")
                .or(settings.get("providers"))
                .is_some() =>
            {
                Some((
                    "this stack keeps its own backend and providers",
                    "use `backend_config`, or edit its code",
                ))
            }
            _ if declared
                .backend_config
                .values()
                .any(|value| value.starts_with('<')) =>
            {
                Some((
                    "this `backend_config` still has a placeholder",
                    "write what you pass to `init -backend-config`",
                ))
            }
            Runner::Terragrunt
                if !declared.var_files.is_empty() || !declared.backend_config.is_empty() =>
            {
                Some((
                    "Terragrunt sets a unit's variables and backend",
                    "remove `var_files` and `backend_config`",
                ))
            }
            _ => None,
        };
        errors
            .extend(mistake.map(|(message, help)| Diagnostic::new(&settings.span, message, help)));
        // An entry for one folder comes before a glob.
        folders.retain(|folder| {
            mistake.is_none()
                && (*folder == declared.path
                    || entries.iter().all(|(other, _)| other.path != *folder))
        });
        let existing = |path| Existing {
            declared: Declared {
                path,
                ..declared.clone()
            },
            span: settings.span.clone(),
        };
        all.push((
            folders.into_iter().map(existing).collect(),
            settings.clone(),
        ));
    }
    all
}

fn folders(tree: &dyn Tree, declared: &Declared) -> Option<Vec<String>> {
    if !is_glob(&declared.path) {
        let is_code = has_code(tree, &declared.path).is_some_and(|kind| kind == declared.kind)
            && declared.path != "..";
        return is_code.then(|| vec![declared.path.clone()]);
    }
    let glob = globset::GlobBuilder::new(&declared.path)
        .literal_separator(true)
        .build()
        .ok()?
        .compile_matcher();
    let fixed: Vec<_> = declared
        .path
        .split('/')
        .take_while(|part| !is_glob(part))
        .collect();
    let found = find(tree, &fixed.join("/")).into_iter();
    Some(
        found
            .filter(|(dir, kind)| *kind == declared.kind && glob.is_match(dir))
            .map(|(dir, _)| dir)
            .collect(),
    )
}
