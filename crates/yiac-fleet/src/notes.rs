//! A release's notes, from its tag's CHANGELOG.md and from what changed since the release before.

use std::collections::BTreeSet;

use yiac_config::{Tree, walk};
use yiac_error::Error;
use yiac_plan::escape::code;
use yiac_stack::Catalog;

use crate::Fleet;
use crate::version::Version;

const CHANGELOG: &str = "CHANGELOG.md";
const STEPS: &str = "### Steps for consumers";

/// Also refuses a tag that consumers could not call, that the action would not find, or whose changelog is silent.
pub fn notes(fleet: &Fleet, tag: &str) -> Result<String, Error> {
    let (git, version) = (fleet.git(), Version::required(tag)?);
    let commit = |tag: &str| {
        let help = "Run this in the platform's checkout, with its tags fetched.";
        git.commit(&format!("refs/tags/{tag}"))
            .ok_or_else(|| Error::usage(format!("git has no tag {tag}"), help))
    };
    if git.is_shallow() {
        return Err(Error::usage(
            "a shallow clone hides the earlier releases",
            "Run `git fetch --unshallow --tags`.",
        ));
    }
    let own = commit(tag)?;
    if git.run(&["cat-file", "-t", &format!("refs/tags/{tag}")])? != "commit" {
        return Err(Error::usage(
            format!(
                "{tag} is an annotated or signed tag, through which GitHub cannot find the pipeline's inner workflow"
            ),
            format!(
                "Make it a lightweight one with `git tag --force --no-sign {tag} {own}`, and push that with `--force`."
            ),
        ));
    }
    let new = git.tree(&own)?;
    let wanted = format!("version = \"{}\"", &tag[1..]);
    let manifest = new.text("Cargo.toml").unwrap_or_default();
    if !section(&manifest, "[workspace.package]", "[").contains(&&*wanted) {
        return Err(Error::usage(
            format!(
                "Cargo.toml at {tag} lacks `{wanted}`, so the action would not find this release"
            ),
            "Set it under [workspace.package], update Cargo.lock, and tag that commit.",
        ));
    }
    let heading = format!("## {}", tag.split('-').next().unwrap_or(tag));
    let changelog = new.text(CHANGELOG).unwrap_or_default();
    let written = section(&changelog, &heading, "## ").join("\n");
    if section(&written, STEPS, "### ")
        .iter()
        .all(|line| line.trim().is_empty())
    {
        return Err(Error::usage(
            format!("{CHANGELOG} at {tag} has no `{STEPS}` under `{heading}`"),
            "Add it, with `None.` if there are none, and tag that commit.",
        ));
    }
    let warning = if version.is_final {
        ""
    } else {
        "This is a release candidate, which production stacks refuse.\n\n"
    };
    let mut text = format!(
        "{warning}{}\n\nTo move to it, run `yiac pin {tag}` and open a pull request.\n",
        written.trim()
    );
    let Some(previous) = Version::before(&git, &own)? else {
        return Ok(text + "\nThis is the first release.\n");
    };
    let old = git.tree(&commit(&previous)?)?;
    let settings = |tree: &dyn Tree, top: &str| -> BTreeSet<_> {
        let paths = walk(tree, top, &super::is_idle)
            .unwrap_or_default()
            .into_iter();
        paths
            .filter(|path| !path.starts_with("config/starter/"))
            .map(|path| (path.clone(), tree.read(&path).unwrap_or_default()))
            .collect()
    };
    let lists = [
        ("Modules", modules(&old), modules(&new)),
        (
            "Policies",
            settings(&old, "policies"),
            settings(&new, "policies"),
        ),
        (
            "Defaults and pinned versions",
            settings(&old, "config"),
            settings(&new, "config"),
        ),
    ];
    for (title, old, new) in lists {
        let has =
            |all: &BTreeSet<(String, _)>, name: &String| all.iter().any(|(known, _)| known == name);
        let names: BTreeSet<_> = old
            .symmetric_difference(&new)
            .map(|(name, _)| name)
            .collect();
        let line = |name: &&String| {
            let how = if !has(&old, name) {
                "added"
            } else if has(&new, name) {
                "changed"
            } else {
                "removed"
            };
            format!("- {}: {how}\n", code(name))
        };
        let lines = if names.is_empty() {
            "No change.\n".to_owned()
        } else {
            names.iter().map(line).collect()
        };
        text += &format!("\n### {title} since {previous}\n\n{lines}");
    }
    Ok(text)
}

/// The lines after `heading`, up to one that starts with `next`.
fn section<'a>(text: &'a str, heading: &str, next: &str) -> Vec<&'a str> {
    text.lines()
        .skip_while(|line| line.trim_end() != heading)
        .skip(1)
        .take_while(|line| !line.starts_with(next))
        .collect()
}

/// Each module with all that a consumer can feel of it, so not its tests or its manual.
fn modules(platform: &dyn Tree) -> BTreeSet<(String, Vec<u8>)> {
    let none = yiac_config::MemoryTree::<&[u8]>(Default::default());
    let catalog = Catalog::load(
        &none,
        platform,
        &Default::default(),
        &|_| Err(String::new()),
        &|_| true,
    );
    let content = |name: &String| {
        let Some(loaded) = catalog.get(name) else {
            return Vec::new();
        };
        let manifest = format!(
            "{:?}",
            (loaded.manifest.stateful, &loaded.manifest.references)
        );
        let files = loaded
            .module
            .files
            .iter()
            .flat_map(|(path, file)| [path.as_bytes(), &file.bytes]);
        files
            .chain([manifest.as_bytes()])
            .collect::<Vec<_>>()
            .join(&0)
    };
    catalog
        .names
        .iter()
        .map(|name| (name.clone(), content(name)))
        .collect()
}
