//! Finds the folders that hold a root module or a Terragrunt unit.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::Runner;
use crate::{Heredocs, Tree, join_path, without_comments};

pub const UNIT_FILE: &str = "terragrunt.hcl";

const MAX_DEPTH: usize = 16;

/// Whether the engine loads a file as code.
pub fn is_hcl_module(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default();
    !name.starts_with('.')
        && [".tf", ".tofu", ".tf.json", ".tofu.json"]
            .iter()
            .any(|ending| name.ends_with(ending))
}

/// What would run in a folder, if anything.
pub fn has_code(tree: &dyn Tree, dir: &str) -> Option<Runner> {
    let entries = tree.list(dir).ok()?;
    let unit = entries
        .iter()
        .any(|entry| entry.name == UNIT_FILE)
        .then_some(Runner::Terragrunt);
    unit.or(entries
        .iter()
        .any(|entry| is_hcl_module(&entry.name))
        .then_some(Runner::Terraform))
}

/// The type and options of the backend that a `.tf.json` declares.
pub fn json_backend(text: &str) -> Option<(String, BTreeMap<String, Value>)> {
    // A block is an object, or a list of them.
    fn blocks(value: &Value) -> impl Iterator<Item = &Value> {
        value
            .as_array()
            .map_or(std::slice::from_ref(value), Vec::as_slice)
            .iter()
    }
    let json: Value = serde_json::from_str(text).ok()?;
    let (kind, options) = blocks(&json["terraform"])
        .flat_map(|it| blocks(&it["backend"]))
        .find_map(|it| it.as_object()?.iter().next())?;
    Some((
        kind.clone(),
        blocks(options)
            .next()?
            .as_object()?
            .clone()
            .into_iter()
            .collect(),
    ))
}

/// Whether a file has a `backend` block. Code that does not parse is searched too, so that its stack is found and its error shows.
fn declares_backend(text: &str) -> bool {
    // A string is matched whole, so that nothing inside it is taken for a block.
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#""(?:[^"\\\n]|\\.)*"|(?-u)\b(backend)(?:\s*"\w+"|[ \t]+\w+)\s*\{"#)
            .expect("the pattern is valid")
    });
    let has_block = || {
        let code = without_comments(text, Heredocs::Code);
        TOKEN.captures_iter(&code).any(|it| it.get(1).is_some())
    };
    text.contains("backend") && (json_backend(text).is_some() || has_block())
}

/// Each folder at or below `top` that has a `terragrunt.hcl` or declares a backend.
pub fn find(tree: &dyn Tree, top: &str) -> Vec<(String, Runner)> {
    let (mut found, mut pending) = (Vec::new(), vec![top.to_owned()]);
    while let Some(dir) = pending.pop() {
        let entries = tree.list(&dir).unwrap_or_default();
        let entries = || {
            entries
                .iter()
                .filter(|it| !it.name.starts_with('.') && it.name != "node_modules")
        };
        let path = |entry: &crate::Entry| join_path(&dir, &entry.name);
        let has_backend = || {
            entries()
                .filter(|it| is_hcl_module(&it.name))
                .filter_map(path)
                .any(|file| {
                    tree.read(&file)
                        .is_ok_and(|bytes| declares_backend(&String::from_utf8_lossy(&bytes)))
                })
        };
        let kind = has_code(tree, &dir).filter(|kind| *kind == Runner::Terragrunt || has_backend());
        pending.extend(
            entries()
                .filter(|it| it.is_dir && dir.split('/').count() < MAX_DEPTH)
                .filter_map(path),
        );
        found.extend(kind.map(|kind| (dir.clone(), kind)));
    }
    found.sort_by(|a, b| a.0.cmp(&b.0));
    // An older layout keeps its shared settings in a terragrunt.hcl above the units.
    let is_shared = |(dir, kind): &(String, Runner)| {
        let prefix = if dir.is_empty() {
            String::new()
        } else {
            format!("{dir}/")
        };
        let below = found[found.partition_point(|it| it.0 <= prefix)..]
            .iter()
            .take_while(|it| it.0.starts_with(&prefix));
        let is_unit = || {
            tree.text(&format!("{prefix}{UNIT_FILE}"))
                .is_ok_and(|text| text.lines().any(|line| line.starts_with("include")))
        };
        *kind == Runner::Terragrunt
            && below.clone().any(|it| it.1 == Runner::Terragrunt)
            && !is_unit()
    };
    found.iter().filter(|it| !is_shared(it)).cloned().collect()
}
