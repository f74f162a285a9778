//! Writes `stacks:` for the Terraform and Terragrunt that a repository already has.

use std::collections::BTreeMap;

use serde_json::json;
use yiac_config::{Runner, Tree, join_path};

/// Words that name an environment, in a path or in a variables file's name.
const ENVIRONMENTS: &str =
    "dev development test qa uat stage staging preprod nonprod sandbox prod prd production";

fn environment(path: &str) -> Option<&str> {
    let is_named = |part: &&str| {
        part.to_lowercase()
            .split(['-', '_', '.'])
            .any(|word| ENVIRONMENTS.split(' ').any(|it| it == word))
    };
    path.rsplit('/').find(is_named)
}

/// The variables files that do not load by themselves, in `dir` and up to two folders down, by the environment that
/// each names.
fn var_files(tree: &dyn Tree, dir: &str) -> BTreeMap<Option<String>, Vec<String>> {
    let (mut found, mut pending) = (BTreeMap::<_, Vec<_>>::new(), vec![String::new()]);
    while let Some(below) = pending.pop() {
        for entry in join_path(dir, &below)
            .and_then(|it| tree.list(&it).ok())
            .unwrap_or_default()
        {
            let file = below.clone() + &entry.name;
            let has_code = || {
                join_path(dir, &file).is_some_and(|it| yiac_config::has_code(tree, &it).is_some())
            };
            if entry.is_dir
                && !entry.name.starts_with('.')
                && below.matches('/').count() < 2
                && !has_code()
            {
                pending.push(file + "/");
            } else if let Some(stem) = file
                .strip_suffix(".tfvars")
                .filter(|it| *it != "terraform" && !it.ends_with(".auto"))
            {
                found
                    .entry(environment(stem).map(str::to_owned))
                    .or_default()
                    .push(file);
            }
        }
    }
    found
}

/// `None` if it has none.
pub(super) fn config(tree: &dyn Tree) -> Option<String> {
    let mut entries = String::new();
    let found: Vec<_> = yiac_config::find_existing(tree, "")
        .into_iter()
        .map(|(dir, kind)| (var_files(tree, &dir), dir, kind))
        .collect();
    let parent = |dir: &str| dir.rsplit_once('/').map(|(parent, _)| parent.to_owned());
    for (mut shared, dir, kind) in found.clone() {
        // Alike siblings share a glob, which also takes in the ones added later.
        let mut siblings = found
            .iter()
            .filter(|(_, other, _)| parent(other) == parent(&dir));
        let are_alike = siblings.all(|(files, other, its)| {
            files.is_empty() && *its == kind && environment(other) == environment(&dir)
        });
        let glob = parent(&dir)
            .filter(|_| are_alike)
            .map(|parent| parent + "/*");
        let path = json!(
            glob.as_deref()
                .unwrap_or(if dir.is_empty() { "." } else { &dir })
        );
        let id = |name: &str| json!(join_path(&dir, name));
        shared.retain(|_, _| kind == Runner::Terraform);
        let is_shared = shared.len() > 1;
        if let Some(files) = shared.remove(&None) {
            entries += &format!(
                "  # In {}, these name no environment. Give each an entry, or add it to `var_files`: {}\n",
                json!(dir),
                json!(files)
            );
        }
        if is_shared {
            for (name, files) in shared {
                let name = name.unwrap_or_default();
                entries += &format!(
                    "  - path: {path}\n    id: {}\n    environment: {}\n    var_files: {}\n",
                    id(&name),
                    json!(name),
                    json!(files)
                );
                entries += "    backend_config: {key: <state-key>} # what you pass to `init -backend-config`\n";
            }
            continue;
        }
        let named = shared.keys().flatten().next().map(String::as_str);
        // Where a path does not say, production is the safe guess.
        let mut rest = format!(
            "environment: {}",
            json!(environment(&dir).or(named).unwrap_or("prod"))
        );
        rest.extend(dir.is_empty().then(|| format!(", id: {}", id("main"))));
        rest.extend(
            shared
                .values()
                .next()
                .map(|files| format!(", var_files: {}", json!(files))),
        );
        rest.extend((kind == Runner::Terragrunt).then_some(", kind: terragrunt"));
        let entry = format!("  - {{path: {path}, {rest}}}\n");
        entries.extend((!entries.contains(&entry)).then_some(entry));
    }
    let locks = yiac_config::walk(tree, "", &|it| it.is_dir && it.name.starts_with('.'))
        .unwrap_or_default();
    let lock = locks
        .iter()
        .find(|path| path.ends_with(".terraform.lock.hcl"))
        .and_then(|path| tree.text(path).ok());
    let engine = if lock.is_some_and(|lock| lock.contains("registry.terraform.io")) {
        "terraform"
    } else {
        "opentofu"
    };
    (!entries.is_empty())
        .then(|| format!("engine: {{name: {engine}}} # add the `version` that you use today\n\nstacks:\n{entries}"))
}
