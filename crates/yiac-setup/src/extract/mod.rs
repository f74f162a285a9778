//! Turns copies of a stack into one blueprint and each copy's inputs, and proves that nothing else changes.

mod copy;
mod inputs;
mod layout;
mod resources_file;
mod settings;
mod unify;

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;

use yiac_config::{BLUEPRINTS_FOLDER, walk};
use yiac_error::Error;
use yiac_host::Host;
use yiac_repo::{Consumer, Edit, Edits};
use yiac_stack::StackGraph;

use copy::Copy;

/// The edits that replace the copies. They are known to leave every stack as it is.
pub struct Extraction {
    pub blueprint: String,
    pub inputs: Vec<String>,
    edits: Edits,
}

/// How much goes into the blueprint beside the entries.
#[derive(Clone, Copy, PartialEq)]
enum Extent {
    /// The settings and the files that every copy has alike.
    Everything,
    /// Nothing, since another stack may read those files, and a blueprint's `after` adds where a folder's replaces.
    Entries,
}

impl Extraction {
    pub fn prepare(
        consumer: &Consumer,
        stacks: &[usize],
        name: Option<&str>,
        host: &Host,
    ) -> Result<Self, Error> {
        let copies = stacks.iter().map(|&at| Copy::read(consumer, at));
        let copies = copies.collect::<Result<Vec<_>, _>>()?;
        let blueprint = blueprint_name(consumer, &copies, name)?;
        let before = consumer.graph_after(&Edits::new(), host);
        let attempt = |extent| {
            let (edits, inputs) = layout::edits(&*consumer.tree, &copies, &blueprint, extent)?;
            refuse_links(consumer, &edits)?;
            refuse_ignored(consumer, &edits, host)?;
            prove(&before, &consumer.graph_after(&edits, host))?;
            let blueprint = blueprint.clone();
            Ok(Self {
                blueprint,
                inputs,
                edits,
            })
        };
        attempt(Extent::Everything).or_else(|_: Error| attempt(Extent::Entries))
    }

    pub fn written(&self) -> Vec<&str> {
        self.paths(|edit| !matches!(edit, Edit::Remove))
    }

    pub fn removed(&self) -> Vec<&str> {
        self.paths(|edit| matches!(edit, Edit::Remove))
    }

    fn paths(&self, is_wanted: fn(&Edit) -> bool) -> Vec<&str> {
        let wanted = self.edits.iter().filter(|(_, edit)| is_wanted(edit));
        wanted.map(|(path, _)| path.as_str()).collect()
    }

    /// Removes nothing until everything is written.
    pub fn write(&self, consumer: &Consumer) -> Result<(), Error> {
        for (path, edit) in &self.edits {
            let path = consumer.root.join(path);
            let write = |bytes: &[u8]| {
                fs::create_dir_all(path.parent().unwrap_or(&consumer.root))?;
                fs::write(&path, bytes)
            };
            let written = match edit {
                Edit::Write(bytes) => write(bytes),
                Edit::CopyOf(other) => consumer.tree.read(other).and_then(|bytes| {
                    write(&bytes)?;
                    let mode = if consumer.tree.is_executable(other) {
                        0o755
                    } else {
                        0o644
                    };
                    fs::set_permissions(&path, fs::Permissions::from_mode(mode))
                }),
                Edit::Remove => Ok(()),
            };
            written.map_err(|error| Error::file(&path, error))?;
        }
        for path in self.removed() {
            let path = consumer.root.join(path);
            fs::remove_file(&path).map_err(|error| Error::file(&path, error))?;
            // A folder that still holds something refuses, as the environment's always does.
            path.ancestors()
                .skip(1)
                .find(|folder| fs::remove_dir(folder).is_err());
        }
        Ok(())
    }
}

fn blueprint_name(
    consumer: &Consumer,
    copies: &[Copy],
    given: Option<&str>,
) -> Result<String, Error> {
    let names: BTreeSet<_> = copies.iter().map(|copy| copy.name).collect();
    let Some(name) = given.or(names.first().copied().filter(|_| names.len() == 1)) else {
        return Err(Error::usage(
            "these stacks have different names",
            "Name the blueprint with `--name`.",
        ));
    };
    if name.is_empty()
        || !name
            .chars()
            .all(|c| c.is_alphanumeric() || "-_.".contains(c))
        || name.starts_with('.')
    {
        let message = format!("`{name}` cannot name a blueprint");
        return Err(Error::usage(
            message,
            "Use letters, digits, `-`, `_` and `.`.",
        ));
    }
    let folder = format!("{BLUEPRINTS_FOLDER}/{name}");
    if consumer.root.join(&folder).symlink_metadata().is_ok() {
        return Err(Error::usage(
            format!("{folder} already exists"),
            "Choose another name with `--name`.",
        ));
    }
    Ok(name.to_owned())
}

/// An edit at either end of a link would also change the other end, which the proof does not see.
fn refuse_links(consumer: &Consumer, edits: &Edits) -> Result<(), Error> {
    let root = consumer
        .root
        .canonicalize()
        .map_err(|error| Error::file(&consumer.root, error))?;
    for path in walk(&*consumer.tree, "environments", &|_| false).unwrap_or_default() {
        let real = root.join(&path).canonicalize().unwrap_or_default();
        let target = real.strip_prefix(&root).unwrap_or(&real).to_string_lossy();
        if target != path && (edits.contains_key(&path) || edits.contains_key(&*target)) {
            return Err(Error::usage(
                format!("{path} is a link to {target}, so nothing was written"),
                "Replace the link with a copy, and extract both stacks.",
            ));
        }
    }
    Ok(())
}

/// A commit would lose what moves to a path that git ignores, and would publish what moves from one.
fn refuse_ignored(consumer: &Consumer, edits: &Edits, host: &Host) -> Result<(), Error> {
    const PATHS_AT_ONCE: usize = 200;
    let paths: Vec<_> = edits.keys().map(String::as_str).collect();
    for some in paths.chunks(PATHS_AT_ONCE) {
        // Git fails if it ignores none of them, and outside a repository.
        if let Ok(ignored) = consumer
            .git(host)
            .run(&[&["check-ignore", "--"][..], some].concat())
        {
            let first = ignored.lines().next().unwrap_or_default();
            return Err(Error::usage(
                format!("git ignores {first}, so nothing was written"),
                "Change .gitignore so that it can be committed, or take that file out of the stack.",
            ));
        }
    }
    Ok(())
}

/// Fails unless every stack, copy or not, keeps its fingerprint, its place in the order and its runner.
fn prove(before: &StackGraph, after: &StackGraph) -> Result<(), Error> {
    let facts = |graph: &StackGraph, at: usize| {
        let stack = &graph.stacks[at];
        let needs: Vec<_> = stack
            .needs
            .keys()
            .map(|&other| graph.stacks[other].id.clone())
            .collect();
        let settings = stack
            .resolved
            .as_ref()
            .map(|it| format!("{:?}", (&it.settings.runner, &it.settings.drift)));
        (graph.fingerprint(at), needs, settings)
    };
    for (at, stack) in before.stacks.iter().enumerate() {
        let found = after.find(&stack.id);
        if after.errors.is_empty()
            && found.is_some_and(|now| facts(after, now) == facts(before, at))
        {
            continue;
        }
        let errors = after.errors_for(found.as_slice());
        let cause = errors
            .first()
            .map(|it| format!(" ({}: {})", it.span, it.message));
        return Err(Error::usage(
            format!(
                "{} would not render as before{}, so nothing was written",
                stack.id,
                cause.unwrap_or_default()
            ),
            "Leave out the copies that differ most, or make them more alike first; `yiac diff` shows where they differ.",
        ));
    }
    Ok(())
}
