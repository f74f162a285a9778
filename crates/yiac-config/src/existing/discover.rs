//! Finds the folders that hold a root module or a Terragrunt unit.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rayon::prelude::*;
use regex::Regex;
use serde_json::Value;

use super::Runner;
use crate::{Entry, Heredocs, Tree, hcl_items, join_path, without_comments};

pub const UNIT_FILE: &str = "terragrunt.hcl";
pub const UNIT_FILES: [&str; 2] = [UNIT_FILE, "terragrunt.hcl.json"];

const MAX_DEPTH: usize = 16;
/// How the files begin that most often declare the backend. They are read first.
const USUAL_NAMES: [&str; 5] = ["backend", "main", "provider", "terraform", "version"];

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
    runner_of(&tree.list(dir).ok()?)
}

fn runner_of(entries: &[Entry]) -> Option<Runner> {
    let names = || entries.iter().map(|entry| entry.name.as_str());
    if names().any(|name| UNIT_FILES.contains(&name)) {
        return Some(Runner::Terragrunt);
    }
    names().any(is_hcl_module).then_some(Runner::Terraform)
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

/// Whether a file has a `backend` or `cloud` block. Code that does not parse is searched too, so that its stack is found and its error shows.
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
    (text.contains("backend") && (json_backend(text).is_some() || has_block()))
        || has_cloud_block(text)
}

/// Some resources have a `cloud` block too.
fn has_cloud_block(text: &str) -> bool {
    let begins = |code: &str, word: &str| {
        (code.trim_start().strip_prefix(word)).is_some_and(|it| it.trim_start().starts_with('{'))
    };
    if !text.lines().any(|line| begins(line, "cloud")) {
        return false;
    }
    let code = without_comments(text, Heredocs::Text);
    let mut items = hcl_items(&code).into_iter().map(|it| &code[it.bytes]);
    items.any(|it| begins(it, "terraform") && it.lines().any(|line| begins(line, "cloud")))
}

/// The stacks at or below `dir`, with shared Terragrunt files still among them.
fn candidates(tree: &dyn Tree, dir: &str) -> Vec<(String, Runner)> {
    let mut entries = tree.list(dir).unwrap_or_default();
    entries.retain(|it| !it.name.starts_with('.') && it.name != "node_modules");
    let has_backend = || {
        let mut files: Vec<_> = entries
            .iter()
            .filter(|it| is_hcl_module(&it.name))
            .collect();
        files.sort_by_key(|it| !USUAL_NAMES.iter().any(|name| it.name.starts_with(name)));
        let mut texts = (files.iter()).filter_map(|it| tree.read(&join_path(dir, &it.name)?).ok());
        texts.any(|bytes| declares_backend(&String::from_utf8_lossy(&bytes)))
    };
    let kind = runner_of(&entries).filter(|kind| *kind == Runner::Terragrunt || has_backend());
    let folders = (entries.par_iter())
        .filter(|it| it.is_dir && dir.split('/').count() < MAX_DEPTH)
        .filter_map(|it| join_path(dir, &it.name));
    let mut found: Vec<_> = folders.flat_map_iter(|it| candidates(tree, &it)).collect();
    found.extend(kind.map(|kind| (dir.to_owned(), kind)));
    found
}

/// Each folder at or below `top` that has a `terragrunt.hcl` or declares a backend.
pub fn find(tree: &dyn Tree, top: &str) -> Vec<(String, Runner)> {
    let mut found = candidates(tree, top);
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
            let is_include =
                |line: &str| line.starts_with("include") || line.contains("\"include\"");
            let mut texts =
                (UNIT_FILES.iter()).filter_map(|name| tree.text(&format!("{prefix}{name}")).ok());
            texts.any(|text| text.lines().any(is_include))
        };
        *kind == Runner::Terragrunt
            && below.clone().any(|it| it.1 == Runner::Terragrunt)
            && !is_unit()
    };
    found.iter().filter(|it| !is_shared(it)).cloned().collect()
}
