//! Finds a few globs that match some folders and no others.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use yiac_config::glob_set;

use super::ancestors;

/// A glob must match this many folders for each stack of another entry that it has to list under `except`.
const MATCHES_PER_EXCEPTION: usize = 8;

/// A folder to match.
#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    pub path: &'a str,
    /// The part of the path that a glob must go by, so that no folder of production is ever matched by chance.
    pub anchor: Option<usize>,
}

/// The folders that must not match.
pub(super) struct Others<'a> {
    /// Those that a different entry takes.
    pub stacks: Vec<&'a str>,
    /// Those that no entry takes.
    pub skipped: Vec<&'a str>,
    /// Each folder that holds a stack, at any depth.
    pub above_stacks: &'a BTreeSet<&'a str>,
}

#[derive(Default)]
pub(super) struct Cover {
    pub globs: Vec<String>,
    pub except: BTreeSet<String>,
}

/// `*-dev` for `shop-dev`, and so on, with the name itself.
fn forms_of_anchor(name: &str) -> Vec<String> {
    let mut forms = vec![name.to_owned()];
    let environment = |text: &str| super::environments::mention(text).map(|it| it.environment);
    let marks = || name.match_indices(['-', '_', '.']).map(|(at, _)| at);
    let says_it = |text: &&str| environment(text) == environment(name);
    let end = marks().rev().map(|at| &name[at..]).find(says_it);
    let start = marks().map(|at| &name[..=at]).find(says_it);
    forms.extend(end.map(|end| format!("*{end}")));
    forms.extend(start.map(|start| format!("{start}*")));
    forms
}

/// The globs that could stand for a folder and its like.
fn candidates(target: Target) -> Vec<String> {
    let parts: Vec<_> = target.path.split('/').collect();
    let starred = |parts: &[&str], kept: usize| -> Vec<String> {
        let part = |(at, it): (usize, &&str)| {
            if at < kept {
                (*it).to_owned()
            } else {
                "*".to_owned()
            }
        };
        parts.iter().enumerate().map(part).collect()
    };
    let tails = |parts: &[&str]| {
        let same_depth = (0..=parts.len()).map(|kept| starred(parts, kept));
        let any_depth = (0..parts.len())
            .map(|kept| [starred(&parts[..kept], kept), vec!["**".into()]].concat());
        Vec::from_iter(same_depth.chain(any_depth))
    };
    let Some(anchor) = target.anchor else {
        return tails(&parts).iter().map(|it| it.join("/")).collect();
    };
    let mut all = Vec::new();
    for head in (0..=anchor).map(|kept| starred(&parts[..anchor], kept)) {
        for form in forms_of_anchor(parts[anchor]) {
            let join = |tail: Vec<String>| {
                [&head[..], std::slice::from_ref(&form), &tail]
                    .concat()
                    .join("/")
            };
            all.extend(tails(&parts[anchor + 1..]).into_iter().map(join));
        }
    }
    all
}

/// `None` if the glob matches too many others, or one that cannot be excepted because a target lies below it.
fn exceptions(
    glob: &str,
    matches: usize,
    others: &Others,
    above_targets: &BTreeSet<&str>,
) -> Option<BTreeSet<String>> {
    let glob = glob_set(&[glob.to_owned()]).ok()?;
    let matching = |all: &[&'_ str]| {
        Vec::from_iter(
            all.iter()
                .filter(|it| glob.is_match(it))
                .map(|it| it.to_string()),
        )
    };
    let (stacks, skipped) = (matching(&others.stacks), matching(&others.skipped));
    let widest = |path: &String| {
        let without_stacks = ancestors(path).take_while(|it| !others.above_stacks.contains(it));
        without_stacks.last().unwrap_or(path).to_owned()
    };
    let skipped: BTreeSet<_> = skipped.iter().map(widest).collect();
    let is_worth_it = stacks.len() * MATCHES_PER_EXCEPTION <= matches && skipped.len() < matches;
    let all: BTreeSet<_> = stacks.into_iter().chain(skipped).collect();
    (is_worth_it && all.iter().all(|it| !above_targets.contains(it.as_str()))).then_some(all)
}

pub(super) fn cover(targets: &[Target], others: &Others) -> Cover {
    let mut by_glob = BTreeMap::<String, BTreeSet<&str>>::new();
    for target in targets.iter().filter(|it| !it.path.is_empty()) {
        for glob in candidates(*target)
            .into_iter()
            .filter(|it| it.contains('*'))
        {
            by_glob.entry(glob).or_default().insert(target.path);
        }
    }
    let mut ranked: Vec<_> = by_glob
        .into_iter()
        .filter(|(_, paths)| paths.len() > 1)
        .collect();
    ranked.sort_by_key(|(glob, paths)| {
        (
            Reverse(paths.len()),
            glob.contains("**"),
            glob.matches('*').count(),
            Reverse(glob.len()),
        )
    });
    let above_targets = targets.iter().flat_map(|it| ancestors(it.path)).collect();
    let mut left: BTreeSet<_> = targets.iter().map(|it| it.path).collect();
    let mut cover = Cover::default();
    for (glob, paths) in ranked {
        let new = paths.iter().filter(|it| left.contains(*it)).count();
        let except = (new > 1).then(|| exceptions(&glob, new, others, &above_targets));
        if let Some(except) = except.flatten() {
            paths.iter().for_each(|it| _ = left.remove(it));
            cover.globs.push(glob);
            cover.except.extend(except);
        }
    }
    let chosen = glob_set(&cover.globs).unwrap_or_default();
    left.retain(|it| !chosen.is_match(it));
    cover.globs.extend(left.into_iter().map(str::to_owned));
    cover.globs.sort();
    cover
}

/// The glob for a folder that is alone in its parent, which also takes in the ones that are added later.
pub(super) fn with_siblings(target: Target, others: &Others) -> Option<String> {
    let (parent, _) = target.path.rsplit_once('/')?;
    let names_environment = target.anchor == Some(target.path.matches('/').count());
    let mut all = others.stacks.iter().chain(&others.skipped);
    (!names_environment && !all.any(|it| yiac_config::in_scope(it, parent)))
        .then(|| format!("{parent}/*"))
}

/// One glob for several, such as `live/{a,b}/*`.
pub(super) fn either(globs: &[String]) -> String {
    let all: Vec<Vec<_>> = globs.iter().map(|it| it.split('/').collect()).collect();
    let [first, _, ..] = &all[..] else {
        return globs.concat();
    };
    // Each keeps a part inside the braces.
    let room = all.iter().map(|it| it.len() - 1).min().unwrap_or(0);
    let head = (0..room)
        .take_while(|&at| all.iter().all(|it| it[at] == first[at]))
        .count();
    let is_shared = |back: &usize| {
        all.iter()
            .all(|it| it[it.len() - back] == first[first.len() - back])
    };
    let tail = (1..=room - head).take_while(is_shared).count();
    let middles: Vec<_> = all
        .iter()
        .map(|it| it[head..it.len() - tail].join("/"))
        .collect();
    // `**` means any depth only between slashes.
    if middles.iter().any(|it| it.starts_with("**")) {
        return format!("{{{}}}", globs.join(","));
    }
    let braces = format!("{{{}}}", middles.join(","));
    [
        &first[..head],
        &[braces.as_str()],
        &first[first.len() - tail..],
    ]
    .concat()
    .join("/")
}
