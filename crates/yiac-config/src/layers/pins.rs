//! Checks that the engine, the providers and the modules are each pinned at one exact version.

use crate::backend::is_plain_path;
use crate::{Diagnostic, EngineName, Node, PackedNode, Pin, Span, exact_version};

/// One item of the `providers` setting.
#[derive(Debug)]
pub struct Provider {
    pub span: Span,
    pub pin: Option<Pin>,
    pub arguments: PackedNode,
}

pub(super) fn provider(name: &Node, mut arguments: Node, errors: &mut Vec<Diagnostic>) -> Provider {
    let pin = match (arguments.take("source"), arguments.take("version")) {
        (None, None) => None,
        (Some(source), Some(version)) => {
            check_version(&version, errors);
            if !is_plain_path(source.key()) || !(2..=3).contains(&source.key().split('/').count()) {
                errors.push(Diagnostic::new(
                    &source.span,
                    "this is not a provider source",
                    "write `namespace/name`",
                ));
            }
            Some(Pin {
                source: source.key().to_lowercase(),
                version: version.key().to_owned(),
            })
        }
        (Some(half), None) | (None, Some(half)) => {
            let help =
                "give both; to change a version that the platform pins, use `override_versions`";
            errors.push(Diagnostic::new(
                &half.span,
                "a provider's `source` and `version` go together",
                help,
            ));
            None
        }
    };
    Provider {
        span: name.span.clone(),
        pin,
        arguments: PackedNode::new(&arguments),
    }
}

pub(super) fn check_version(version: &Node, errors: &mut Vec<Diagnostic>) {
    if exact_version(version.key()).is_none() {
        let help = "write one version such as 1.2.3, so that plan and apply run the same code";
        errors.push(Diagnostic::new(
            &version.span,
            "this is not an exact version",
            help,
        ));
    }
}

pub(super) fn check_engine(engine: &Node, errors: &mut Vec<Diagnostic>) {
    let Some(version) = engine.get("version") else {
        return;
    };
    let name = match engine.get("name").map(Node::key) {
        Some("terraform") => EngineName::Terraform,
        _ => EngineName::Opentofu,
    };
    check_engine_version(name, version, errors);
}

/// Refuses an engine so old that it lacks `import` and `check` blocks, and parts of the plan JSON.
pub(crate) fn check_engine_version(name: EngineName, version: &Node, errors: &mut Vec<Diagnostic>) {
    check_version(version, errors);
    let (engine, oldest_minor) = (name, name.oldest_minor());
    let name = match engine {
        EngineName::Terraform => "Terraform",
        EngineName::Opentofu => "OpenTofu",
    };
    if exact_version(version.key()).is_some_and(|it| !engine.supports(it.major, it.minor)) {
        errors.push(Diagnostic::new(
            &version.span,
            format!("{name} {} is too old", version.key()),
            format!("use {name} 1.{oldest_minor} or newer"),
        ));
    }
}

pub(super) fn check_module(module: &Node, errors: &mut Vec<Diagnostic>) {
    let Some((source, version)) = module.get("source").zip(module.get("version")) else {
        return;
    };
    let pin = Pin {
        source: source.key().into(),
        version: version.key().into(),
    };
    let is_tag = pin.version.contains('.')
        && pin
            .version
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c));
    if pin.source.starts_with(['.', '/'])
        || pin.source.contains("ref=")
        || !is_plain_path(&pin.source.replace(['/', '.'], "_"))
    {
        let help = "write a registry address or a git URL, with the ref in `version`; a module of your own goes in modules/";
        errors.push(Diagnostic::new(
            &source.span,
            "this is not a module source",
            help,
        ));
    } else if !pin.is_git() {
        check_version(version, errors);
    } else if !crate::is_commit(&pin.version) && !is_tag {
        errors.push(Diagnostic::new(
            &version.span,
            "this does not pin the module",
            "write a tag such as v1.2.0, or a whole commit",
        ));
    }
}
