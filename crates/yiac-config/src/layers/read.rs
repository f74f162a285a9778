//! Reads one settings file, and checks what can be checked without the other layers.

use super::{RepoName, SHAPE, shorthands};
use crate::accounts::key_by_name;
use crate::expand::{SETTINGS_WITH_VARIABLES, check_variable_name};
use crate::{CONFIG_FILE, Diagnostic, Kind, NoTags, Node, Span, Tag, Tree, conform, load_yaml};

/// What a settings file applies to, which decides the keys that it may hold.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    Repo,
    Environment,
    Stack,
    Blueprint,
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
    let layer = parse(tree, path, errors)?;
    check(layer, scope, repo_name, errors).filter(|_| errors.len() == before)
}

/// The one document of a settings file. `None` if the file does not parse.
pub(crate) fn parse(tree: &dyn Tree, path: &str, errors: &mut Vec<Diagnostic>) -> Option<Node> {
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
    Some(layer)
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
            // The loader takes an environment's own `use` out of its layer.
            "use" => "an environment's common_vars.yaml",
            "vars" if scope == Scope::Blueprint => "blueprint.yaml, as inputs with defaults",
            "production" | "approval" | "github_environment" if scope == Scope::Blueprint => {
                "the common_vars.yaml of an environment or a stack"
            }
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
    crate::settings::check_freezes(&layer, errors);
    let mut checked = layer.clone();
    checked.take("use");
    set_variables_aside(&mut checked, errors);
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

/// Removes `vars`, and the settings that read variables, whose types are checked for each stack.
fn set_variables_aside(layer: &mut Node, errors: &mut Vec<Diagnostic>) {
    if let Some(Node {
        kind: Kind::Map(vars),
        ..
    }) = layer.get_mut("vars")
    {
        errors.extend(
            vars.drain(..)
                .filter_map(|(name, _)| check_variable_name(&name)),
        );
    }
    let Kind::Map(settings) = &mut layer.kind else {
        return;
    };
    for (name, value) in settings
        .iter_mut()
        .filter(|(name, _)| name.key() != "providers")
    {
        let (mut has_variables, mut tagged_key) = (false, None);
        value.visit(&mut |node| {
            has_variables |= matches!(node.kind, Kind::Tagged(Tag::Var | Tag::Sub, _));
            let mut keys = node.pairs().iter().map(|(key, _)| key);
            tagged_key = tagged_key.or(keys.find(|key| key.text().is_none()));
        });
        if has_variables && SETTINGS_WITH_VARIABLES.contains(&name.key()) {
            value.kind = Kind::Null;
        } else if let Some(key) = tagged_key {
            errors.push(Diagnostic::new(
                &key.span,
                "a tag cannot be used here",
                "write the key itself",
            ));
        }
    }
}
