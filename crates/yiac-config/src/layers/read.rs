//! Reads one settings file, and checks what can be checked without the other layers.

use super::{RepoName, SHAPE, shorthands};
use crate::accounts::key_by_name;
use crate::{CONFIG_FILE, Diagnostic, Kind, NoTags, Node, Span, Tree, conform, load_yaml};

/// What a settings file applies to, which decides the keys that it may hold.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    Repo,
    Environment,
    Stack,
}

/// Reads one layer and checks it alone. `None` if it has errors.
pub(crate) fn read(
    tree: &dyn Tree,
    path: &str,
    scope: Scope,
    repo_name: RepoName,
    errors: &mut Vec<Diagnostic>,
) -> Option<Node> {
    let before = errors.len();
    let mut documents = load_yaml(tree, path, errors)?.into_iter();
    let layer = documents.next().unwrap_or(Node {
        kind: Kind::Map(Vec::new()),
        span: Span::file(path),
    });
    if let Some(second) = documents.next() {
        errors.push(Diagnostic::new(
            &second.span,
            "a settings file holds one YAML document",
            "remove the `---` above",
        ));
    }
    check(layer, scope, repo_name, errors).filter(|_| errors.len() == before)
}

/// Checks one layer alone, and expands its shorthands. `None` if the layer has errors.
pub(crate) fn check(
    mut layer: Node,
    scope: Scope,
    repo_name: RepoName,
    errors: &mut Vec<Diagnostic>,
) -> Option<Node> {
    let before = errors.len();
    for (key, _) in layer.pairs() {
        let home = match key.key() {
            "workflow" | "engine" | "modules" | "stacks" if scope != Scope::Repo => CONFIG_FILE,
            "id" if scope != Scope::Stack => "a stack's own common_vars.yaml",
            _ => continue,
        };
        errors.push(Diagnostic::new(
            &key.span,
            format!("`{}` cannot be set here", key.key()),
            format!("move it to {home}"),
        ));
    }
    let tracking = layer
        .get("drift")
        .into_iter()
        .flat_map(Node::pairs)
        .filter(|(key, _)| key.key() != "ignore" && scope != Scope::Repo);
    errors.extend(tracking.map(|(key, _)| {
        Diagnostic::new(
            &key.span,
            format!("`drift.{}` cannot be set here", key.key()),
            format!("move it to {CONFIG_FILE}"),
        )
    }));
    if let Err(error) = shorthands::expand(&mut layer, repo_name) {
        errors.push(error);
        layer.take("backend");
    }
    let mut checked = layer.clone();
    key_by_name(&mut checked, errors);
    for (name, arguments) in checked.take("providers").iter().flat_map(Node::pairs) {
        if !matches!(arguments.kind, Kind::Map(_) | Kind::Null) {
            let message = format!("the provider `{}` takes a map of arguments", name.key());
            errors.push(Diagnostic::new(
                &arguments.span,
                message,
                "write `key: value` pairs",
            ));
        }
    }
    conform(
        &checked,
        &SHAPE,
        layer.span.path(),
        &mut NoTags {
            errors,
            whole: false,
        },
    );
    (errors.len() == before).then_some(layer)
}
