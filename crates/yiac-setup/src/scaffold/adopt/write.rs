//! Puts folders with equal entries under one glob, and writes the YAML.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;
use yiac_config::{Engine, Runner};
use yiac_hcl::ExistingStack;

use super::ancestors;
use super::entries::{Entry, Folder};
use super::globs::{Cover, Others, Target, cover, either, with_siblings};

const LINE_WIDTH: usize = 120;
/// With more globs than this, production takes all that earlier entries leave.
const FEW_GLOBS: usize = 3;

/// Folders, by the entries that they share.
type Groups<'a> = Vec<(Vec<Entry>, Vec<&'a Folder<'a>>)>;

/// A state's key may hold its folder's path or name, and then similar folders have equal entries.
fn with_placeholders(folder: &Folder) -> Vec<Entry> {
    let path = folder.stack.declared.path.as_str();
    let name = path.rsplit('/').next().unwrap_or(path);
    let mut entries = folder.entries.clone();
    let keys = entries.iter_mut().filter_map(|it| {
        it.backend_config
            .get_mut(super::entries::state_key(folder.stack))
    });
    for key in keys.filter(|it| !path.is_empty() && !yiac_config::is_blank(it)) {
        *key = match key.contains(path) && path != name {
            true => key.replacen(path, "${folder}", 1),
            false => key.replacen(name, "${name}", 1),
        };
    }
    entries
}

/// Production comes last, so that it can take what the others leave.
fn groups<'a>(folders: &'a [Folder<'a>]) -> Groups<'a> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for folder in folders {
        let is_top = folder.stack.declared.path.is_empty();
        groups
            .entry((is_top, with_placeholders(folder)))
            .or_default()
            .push(folder);
    }
    let plain_if_alone = |((_, entries), folders): (_, Vec<&'a Folder<'a>>)| match folders[..] {
        [only] => (only.entries.clone(), folders),
        _ => (entries, folders),
    };
    let mut groups: Groups = groups.into_iter().map(plain_if_alone).collect();
    groups.sort_by_key(|(entries, folders)| match &entries[..] {
        [only] if only.is_production => (only.is_unit, folders.len()),
        _ => (entries[0].is_unit, 0),
    });
    groups
}

pub(super) fn config(engine: &Engine, folders: &[Folder], found: &[ExistingStack]) -> String {
    let path = |folder: &'_ Folder<'_>| folder.stack.declared.path.clone();
    let all: BTreeSet<_> = folders.iter().map(path).collect();
    let above_stacks = all.iter().flat_map(|it| ancestors(it)).collect();
    let (mut text, mut taken, groups) = (String::new(), BTreeSet::new(), groups(folders));
    for (at, (entries, folders)) in groups.iter().enumerate() {
        let own: BTreeSet<_> = folders.iter().map(|it| path(it)).collect();
        let is_unit = entries[0].is_unit;
        let of_kind = found
            .iter()
            .filter(|it| (it.declared.kind == Runner::Terragrunt) == is_unit);
        let of_kind = of_kind
            .map(|it| it.declared.path.as_str())
            .filter(|it| !own.contains(*it));
        let (stacks, skipped) = of_kind.partition(|it| all.contains(*it));
        let mut others = Others {
            stacks,
            skipped,
            above_stacks: &above_stacks,
        };
        let is_production = matches!(&entries[..], [only] if only.is_production);
        let targets = |keeps_anchor: bool| {
            let target = |folder: &&'_ Folder<'_>| {
                (
                    path(folder),
                    folder.named.map(|it| it.part).filter(|_| keeps_anchor),
                )
            };
            Vec::from_iter(folders.iter().map(target))
        };
        let cover_with = |keeps_anchor: bool, others: &Others| {
            let targets = targets(keeps_anchor);
            let targets = targets.iter().map(|(path, anchor)| Target {
                path,
                anchor: *anchor,
            });
            cover(&Vec::from_iter(targets), others)
        };
        let mut best = cover_with(true, &others);
        let is_last = groups
            .get(at + 1)
            .is_none_or(|(next, _)| next[0].is_unit != is_unit);
        if is_production && is_last && best.globs.len() > FEW_GLOBS {
            others.stacks.retain(|it| !taken.contains(*it));
            let rest = cover_with(false, &others);
            if rest.globs.len() < best.globs.len() {
                text += "  # A folder that no entry above takes is production.\n";
                best = rest;
            }
        }
        if let ([entry], [folder]) = (&entries[..], &folders[..]) {
            let is_plain = entry.var_files.is_empty()
                && entry.backend_config.is_empty()
                && entry.engine.is_none();
            let anchor = folder.named.map(|it| it.part);
            let glob = with_siblings(
                Target {
                    path: &path(folder),
                    anchor,
                },
                &others,
            );
            best.globs = glob.filter(|_| is_plain).map_or(best.globs, |it| vec![it]);
        }
        let key = super::entries::state_key(folders[0].stack);
        entries
            .iter()
            .for_each(|entry| text += &entry_text(entry, &best, key));
        taken.extend(own);
    }
    let advice = if engine.version.is_none() {
        " # add the `version` that you use today"
    } else {
        ""
    };
    format!("engine: {}{advice}\n\nstacks:\n{text}", engine_text(engine))
}

/// Quotes all but a plain word that YAML reads as text.
fn scalar(text: &str) -> String {
    let is_plain = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c))
        && !["true", "false", "null"].contains(&&*text.to_lowercase());
    match is_plain || yiac_config::is_blank(text) {
        true => text.to_owned(),
        false => json!(text).to_string(),
    }
}

fn list<'a>(items: impl Iterator<Item = &'a String>) -> String {
    format!(
        "[{}]",
        Vec::from_iter(items.map(|it| scalar(it))).join(", ")
    )
}

fn map<'a>(pairs: impl IntoIterator<Item = (&'a String, &'a String)>) -> String {
    let pairs = pairs
        .into_iter()
        .map(|(key, value)| format!("{}: {}", scalar(key), scalar(value)));
    format!("{{{}}}", Vec::from_iter(pairs).join(", "))
}

fn engine_text(engine: &Engine) -> String {
    let version = engine.version.as_ref().map(|it| format!(", version: {it}"));
    format!(
        "{{name: {}{}}}",
        engine.name.as_str(),
        version.unwrap_or_default()
    )
}

/// `key` is the backend's setting that names a state.
fn entry_text(entry: &Entry, cover: &Cover, key: &str) -> String {
    let path = either(&cover.globs);
    let folder = match &path {
        path if path.contains(['*', '{']) => "${folder}",
        path if path.is_empty() => "main",
        path => path,
    };
    let id = match &entry.label {
        Some(label) if entry.workspace.is_some() => Some(format!("{folder}@{label}")),
        Some(label) => Some(format!("{folder}/{label}")),
        None => path.is_empty().then(|| folder.to_owned()),
    };
    let except: Vec<_> = cover.except.iter().map(|it| globset::escape(it)).collect();
    let keys = [
        (
            "path",
            Some(scalar(if path.is_empty() { "." } else { &path })),
        ),
        ("except", (!except.is_empty()).then(|| list(except.iter()))),
        ("id", id.as_deref().map(scalar)),
        ("environment", Some(scalar(entry.environment))),
        ("kind", entry.is_unit.then(|| "terragrunt".to_owned())),
        ("workspace", entry.workspace.as_deref().map(scalar)),
        ("engine", entry.engine.as_ref().map(engine_text)),
        (
            "var_files",
            (!entry.var_files.is_empty()).then(|| list(entry.var_files.iter())),
        ),
        ("env", (!entry.env.is_empty()).then(|| map(&entry.env))),
        (
            "backend_config",
            (!entry.backend_config.is_empty()).then(|| map(&entry.backend_config)),
        ),
    ];
    let mut lines: Vec<_> = (keys.into_iter())
        .filter_map(|(key, value)| Some(format!("{key}: {}", value?)))
        .collect();
    let in_one_line = format!("  - {{{}}}\n", lines.join(", "));
    if entry.missing.is_empty() && in_one_line.len() <= LINE_WIDTH {
        return in_one_line;
    }
    if !entry.missing.is_empty() {
        // A wrong key would plan against an empty state, so none is guessed.
        let example = |name: &&str| match *name == key {
            true => format!("{name}: \"${{folder}}/terraform.tfstate\""),
            false => format!("{name}: {}", name.to_uppercase()),
        };
        let settings = Vec::from_iter(entry.missing.iter().map(example)).join(", ");
        lines.push(match entry.backend_config.is_empty() {
            true => format!("# backend_config: {{{settings}}}"),
            false => format!("# add to backend_config: {settings}"),
        });
    }
    format!("  - {}\n", lines.join("\n    "))
}
