//! Takes each stack's engine from the files of version managers, or else from its lock file.

use std::collections::BTreeMap;

use yiac_config::{Engine, EngineName, Tree, exact_version};
use yiac_hcl::ExistingStack;

use super::{Notes, ancestors, child};

/// A stack, and its own engine if that is not the repository's.
pub(super) type WithEngine<'a> = (&'a ExistingStack, Option<Engine>);

/// The nearest version file's path, with the engine and the version that it names.
fn version_file(tree: &dyn Tree, folder: &str) -> Option<(String, EngineName, String)> {
    let in_file = |dir: &str, file: &str, name: EngineName| {
        let path = child(dir, file);
        let text = tree.text(&path).ok()?;
        let mut lines = text.lines().filter_map(|line| line.split('#').next());
        let version = lines.find_map(|line| {
            let mut words = line.split_whitespace();
            let is_ours = file != ".tool-versions" || words.next() == Some(name.as_str());
            words.next().filter(|_| is_ours)
        })?;
        Some((path, name, version.trim_start_matches('v').to_owned()))
    };
    ancestors(folder).find_map(|dir| {
        in_file(dir, ".opentofu-version", EngineName::Opentofu)
            .or_else(|| in_file(dir, ".terraform-version", EngineName::Terraform))
            .or_else(|| in_file(dir, ".tool-versions", EngineName::Opentofu))
            .or_else(|| in_file(dir, ".tool-versions", EngineName::Terraform))
    })
}

fn locked_for(tree: &dyn Tree, folder: &str) -> Option<EngineName> {
    let lock = tree.text(&child(folder, ".terraform.lock.hcl")).ok()?;
    let by_host = [
        ("\"registry.opentofu.org/", EngineName::Opentofu),
        ("\"registry.terraform.io/", EngineName::Terraform),
    ];
    (by_host.into_iter()).find_map(|(host, name)| lock.contains(host).then_some(name))
}

fn most_common<T: Ord>(all: impl Iterator<Item = T>) -> Option<T> {
    let mut counts = BTreeMap::<T, usize>::new();
    all.for_each(|it| *counts.entry(it).or_default() += 1);
    counts
        .into_iter()
        .max_by_key(|(_, count)| *count)
        .map(|(it, _)| it)
}

/// The repository's engine, and the stacks that can run on one that is supported.
pub(super) fn choose<'a>(
    tree: &dyn Tree,
    stacks: Vec<&'a ExistingStack>,
    notes: &mut Notes,
) -> (Engine, Vec<WithEngine<'a>>) {
    let mut named: Vec<WithEngine> = Vec::new();
    for stack in stacks {
        let folder = &stack.declared.path;
        let Some((file, name, written)) = version_file(tree, folder) else {
            named.push((stack, None));
            continue;
        };
        let exact = exact_version(&written);
        if exact
            .as_ref()
            .is_some_and(|it| !name.supports(it.major, it.minor))
        {
            let name = name.as_str();
            notes.skip(
                format!("These use {name} {written}, which is too old. Upgrade them by hand first"),
                folder,
            );
            continue;
        }
        if exact.is_none() {
            notes.guess(
                "These name no exact version, so the platform's is used",
                &file,
            );
        }
        let version = exact.map(|_| written);
        named.push((stack, Some(Engine { name, version })));
    }
    let locked = |stack: &ExistingStack| locked_for(tree, &stack.declared.path);
    let unversioned = |name| Engine {
        name,
        version: None,
    };
    // A version is for the whole repository only if every stack has one.
    let of_repo = match named.iter().all(|(_, engine)| engine.is_some()) {
        true => most_common(named.iter().filter_map(|(_, engine)| engine.clone())),
        false => {
            let names = named.iter().filter_map(|(stack, engine)| {
                engine.as_ref().map(|it| it.name).or_else(|| locked(stack))
            });
            most_common(names).map(unversioned)
        }
    };
    let of_repo = of_repo.unwrap_or_default();
    if named.iter().any(|(_, engine)| engine.is_none()) {
        let name = of_repo.name.as_str();
        let text = format!(
            "Stacks with no version file get the platform's version of {name}, or of the engine that made their lock file. Set `engine` to what you use today"
        );
        notes.guess(text, yiac_config::CONFIG_FILE);
    }
    for (stack, engine) in &mut named {
        let own = engine.take().or_else(|| locked(stack).map(unversioned));
        *engine = own.filter(|it| *it != of_repo);
    }
    (of_repo, named)
}
