//! Records what each block of a module declares: inputs, outputs, resources and providers.

use hcl_edit::expr::Expression;
use hcl_edit::structure::Block;
use yiac_config::{Diagnostic, Field, Shape, Span};
use yiac_hcl::{attribute, description, key_name};

use super::{Constraint, Module};
use crate::address::implied;

/// Which folder of a module a block is in.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Depth {
    /// The module's own folder, which alone declares its inputs and outputs.
    Top,
    /// The folder of a local module that it calls.
    Called,
}

pub(super) fn declare(
    module: &mut Module,
    block: &Block,
    depth: Depth,
    span: &Span,
) -> Result<(), Diagnostic> {
    let label = |at: usize| {
        block
            .labels
            .get(at)
            .map(|label| label.as_str().to_owned())
            .unwrap_or_default()
    };
    let is_sensitive = attribute(block, "sensitive")
        .and_then(Expression::as_bool)
        .unwrap_or_default();
    let is_top = depth == Depth::Top;
    match block.ident.as_str() {
        "variable" if is_top => {
            // An override file changes only what it names.
            let input = module
                .inputs
                .entry(label(0))
                .or_insert(Field::required(Shape::Any));
            if let Some(written) = attribute(block, "type") {
                input.shape = Shape::from_hcl(written).ok_or_else(|| {
                    let help =
                        "use string, number, bool, any, list(), set(), map(), tuple() and object()";
                    Diagnostic::new(
                        span,
                        format!("cannot read the type of `{}`", label(0)),
                        help,
                    )
                })?;
            }
            input.required &= attribute(block, "default").is_none();
            if attribute(block, "description").is_some() {
                input.description = description(block);
            }
            module
                .sensitive_inputs
                .extend(is_sensitive.then(|| label(0)));
        }
        "output" if is_top && attribute(block, "ephemeral").is_none() => {
            *module.outputs.entry(label(0)).or_default() |= is_sensitive;
        }
        kind @ ("resource" | "data" | "ephemeral") => {
            if attribute(block, "provider").is_none() {
                module
                    .providers
                    .entry(implied(&label(0)).to_owned())
                    .or_default();
            }
            module
                .manages
                .extend((kind == "resource").then(|| implied(&label(0)).to_owned()));
            let own = (is_top && kind == "resource").then(|| format!("{}.{}", label(0), label(1)));
            module
                .counted
                .extend(own.clone().filter(|_| attribute(block, "count").is_some()));
            module.resources.extend(own);
        }
        "terraform" => {
            for required in block
                .body
                .get_blocks("required_providers")
                .flat_map(|it| it.body.attributes())
            {
                let field = |name: &str| {
                    let (_, value) = required
                        .value
                        .as_object()?
                        .iter()
                        .find(|it| key_name(it.0) == Some(name))?;
                    value.expr().as_str()
                };
                let (provider, source) = (
                    required.key.as_str().to_owned(),
                    field("source").map(str::to_lowercase),
                );
                module.providers.insert(provider.clone(), source.clone());
                let versions = field("version")
                    .or(required.value.as_str())
                    .map(str::to_owned);
                module
                    .constraints
                    .extend(versions.map(|versions| Constraint {
                        provider,
                        source,
                        versions,
                    }));
            }
        }
        _ => {}
    }
    Ok(())
}
