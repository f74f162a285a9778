//! `list --changed-since` and `diff`.

use std::collections::HashSet;
use std::path::Path;

use yiac_error::Error;
use yiac_plan::Safe;
use yiac_repo::{Change, Consumer, Git, Part};
use yiac_stack::Difference;
use yiac_types::StackId;

use crate::request::commit_in;

type Reasons = Vec<(StackId, String)>;

/// The stacks that differ from the merge base of `reference` and HEAD, each with its reason, and as much of the
/// checkout as `open` was asked to load.
pub fn changed_since(
    git: &Git,
    open: impl FnOnce(&Part) -> Result<&'static Consumer, Error>,
    reference: &str,
    selectors: &[String],
    cwd: &Path,
) -> Result<(&'static Consumer, Reasons), Error> {
    // A push event names a new branch's base as zeros, and a force push may leave a commit that is gone.
    let target = match commit_in(git, reference) {
        Err(_) if yiac_config::is_commit(reference) => git.fetch(reference).ok(),
        found => Some(found?),
    };
    let base = target.map(|it| git.merge_base(&it)).transpose()?.flatten();
    let Change { checkout, affected } = Change::find(git, base, open)?;
    let ids: Vec<_> = (checkout.graph.stacks.iter().map(|stack| &stack.id))
        .chain(affected.iter().map(|stack| &stack.id))
        .map(StackId::as_str)
        .collect();
    let chosen: HashSet<_> = checkout
        .choose(selectors, cwd, &ids)?
        .into_iter()
        .map(|at| ids[at])
        .collect();
    let listed = affected.iter().filter(|stack| chosen.contains(&*stack.id));
    let listed = listed.map(|stack| (stack.id.clone(), stack.reason.to_string()));
    Ok((checkout, listed.collect()))
}

/// What differs between two environments.
pub fn differences(consumer: &Consumer, environments: [&str; 2]) -> Result<Vec<Difference>, Error> {
    let all = &consumer.graph.stacks;
    let environments = environments.map(|name| {
        name.trim_start_matches("environments/")
            .trim_end_matches('/')
    });
    for name in environments {
        let stacks: Vec<_> = (0..all.len())
            .filter(|&at| all[at].environment() == name)
            .collect();
        consumer.check(&stacks)?;
        if stacks.is_empty() {
            let help =
                yiac_config::suggest(name, all.iter().map(|stack| stack.environment().as_str()));
            return Err(Error::usage(
                format!("there is no environment `{name}`"),
                help,
            ));
        }
    }
    let mut found = consumer.graph.differences(environments);
    for Difference {
        path,
        values,
        fields,
        ..
    } in &mut found
    {
        // A secret should not be in the YAML, but may be.
        let hide_as = |value: String, name: &String| {
            Safe::from_input(format!("{name}={value}"))
                .get(name.len() + 1..)
                .unwrap_or_default()
                .to_owned()
        };
        let hide = |value: &str| {
            fields
                .iter()
                .chain([&*path])
                .fold(value.to_owned(), hide_as)
        };
        *values = values.each_ref().map(|value| value.as_deref().map(hide));
    }
    Ok(found)
}
