//! Rewrites the list forms of `workflow`, `providers` and `backend` as the maps that the settings type expects.

use super::RepoName;
use crate::{Diagnostic, Kind, Node};

pub(super) fn expand(layer: &mut Node, repo_name: RepoName) -> Result<(), Diagnostic> {
    if let Some(workflow) = layer.get_mut("workflow")
        && let [only] = workflow.items()
    {
        *workflow = only.clone();
    }
    if let Some(providers) = layer.get_mut("providers") {
        key_providers_by_name(providers);
    }
    if let Some(backend) = layer.get_mut("backend") {
        *backend = choose_backend(backend, repo_name)?;
    }
    Ok(())
}

/// An item of the list is a provider's bare name, or a map from names to arguments.
fn key_providers_by_name(providers: &mut Node) {
    let pairs = providers.items().iter().flat_map(|item| match &item.kind {
        Kind::Map(pairs) => pairs.clone(),
        _ => {
            let no_arguments = Node {
                kind: Kind::Null,
                span: item.span.clone(),
            };
            vec![(item.clone(), no_arguments)]
        }
    });
    providers.kind = Kind::Map(pairs.collect());
}

/// The backend whose `repo` names this repository, or else the one that has no `repo`.
fn choose_backend(backends: &Node, repo_name: RepoName) -> Result<Node, Diagnostic> {
    let repo_of = |item: &Node| item.get("repo").map(|repo| repo.key().to_lowercase());
    let all = backends.items();
    let needs_name = all.iter().any(|item| repo_of(item).is_some());
    let name = needs_name.then(repo_name).flatten();
    let is_ours = |repo: String| {
        name.as_ref().is_some_and(|name| {
            name.to_lowercase() == repo || name.to_lowercase().ends_with(&format!("/{repo}"))
        })
    };
    let mut matches: Vec<_> = all
        .iter()
        .filter(|item| repo_of(item).is_some_and(is_ours))
        .collect();
    // While the repository's name is unknown, the fallback could be the wrong backend.
    if matches.is_empty() && (name.is_some() || !needs_name) {
        matches = all.iter().filter(|item| repo_of(item).is_none()).collect();
    }
    let (message, help) = match (&matches[..], name) {
        ([chosen], _) => return Ok((*chosen).clone()),
        ([], Some(name)) => (
            format!("no backend has `repo: {name}`"),
            "add one for this repository",
        ),
        ([], None) => (
            "backends are chosen by `repo`, but this repository's name is unknown".to_owned(),
            "add the GitHub remote as `origin`, or set GITHUB_REPOSITORY=owner/name",
        ),
        _ => (
            "several backends match this repository".to_owned(),
            "give each its own `repo`",
        ),
    };
    Err(Diagnostic::new(&backends.span, message, help))
}
