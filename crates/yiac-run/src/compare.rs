//! `list --changed-since` and `diff`.

use std::collections::HashSet;
use std::path::Path;

use yiac_error::Error;
use yiac_host::Host;
use yiac_pipeline::find_affected;
use yiac_plan::Safe;
use yiac_repo::{Consumer, baseline};
use yiac_stack::Difference;
use yiac_types::StackId;

use crate::request::commit;

/// The stacks that differ from the merge base of `reference` and HEAD, each with its reason.
pub fn changed_since(
    consumer: &Consumer,
    host: &Host,
    reference: &str,
    selectors: &[String],
    cwd: &Path,
) -> Result<Vec<(StackId, String)>, Error> {
    consumer.select(&[], &consumer.root, host)?;
    // A push event names a new branch's base as zeros, and a force push may leave a commit that is gone.
    let base = match commit(consumer, host, reference) {
        Err(_) if yiac_config::is_commit(reference) => consumer.git(host).fetch(reference).ok(),
        found => Some(found?),
    };
    let head = consumer.snapshot();
    let baseline = baseline::since(consumer, host, base.as_ref(), &head)?;
    let affected = find_affected(&head, &baseline, None);
    let ids: Vec<_> = head
        .keys()
        .chain(affected.iter().map(|stack| &stack.id))
        .map(StackId::as_str)
        .collect();
    let chosen: HashSet<_> = consumer
        .choose(selectors, cwd, &ids)?
        .into_iter()
        .map(|at| ids[at])
        .collect();
    Ok(affected
        .iter()
        .filter(|stack| chosen.contains(&*stack.id))
        .map(|stack| (stack.id.clone(), stack.reason.to_string()))
        .collect())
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
    for Difference { path, values, .. } in &mut found {
        // A secret should not be in the YAML, but may be.
        let hide = |value: &str| {
            Safe::from_input(format!("{path}={value}"))
                .get(path.len() + 1..)
                .unwrap_or_default()
                .to_owned()
        };
        *values = values.each_ref().map(|value| value.as_deref().map(hide));
    }
    Ok(found)
}
