//! Reads HCL without running it.
//!
//! Two modules here find the files that HCL needs, because two questions are asked:
//!
//! - `reads` finds what can change the plan of an existing stack. Such a stack runs in its own folder, so a path that
//!   cannot be worked out costs only an extra plan.
//! - `mentions` finds what must be copied with a module. A file that is left behind fails the apply, so it also takes
//!   paths from inside commands and heredocs, and what it cannot follow is refused.

mod cache;
pub(crate) mod mentions;
pub(crate) mod paths;
pub(crate) mod reads;
mod types;

use std::sync::Arc;

pub(crate) use cache::Files;
use hcl_edit::expr::{Expression, ObjectKey};
use hcl_edit::structure::{Block, Body};
pub(crate) use types::shape_of;
use yiac_config::{Diagnostic, Source, Tree};

pub(crate) fn parse_hcl(tree: &dyn Tree, path: &str) -> Result<(Body, Arc<Source>), Diagnostic> {
    let source = Source::new(
        path,
        tree.text(path)
            .map_err(|error| Diagnostic::unreadable(path, &error))?,
    );
    match source.text.parse::<Body>() {
        Ok(body) => Ok((body, source)),
        Err(error) => {
            let at = error.location().offset();
            Err(Diagnostic::new(
                &source.span(at..at),
                format!("invalid HCL: {}", error.message()),
                "correct the syntax",
            ))
        }
    }
}

pub(crate) fn attribute<'a>(block: &'a Block, name: &str) -> Option<&'a Expression> {
    block
        .body
        .get_attribute(name)
        .map(|attribute| &attribute.value)
}

pub(crate) fn description(block: &Block) -> String {
    match attribute(block, "description") {
        Some(Expression::HeredocTemplate(text)) => text.template.to_string().trim().to_owned(),
        other => other
            .and_then(Expression::as_str)
            .unwrap_or_default()
            .to_owned(),
    }
}

pub(crate) fn key_name(key: &ObjectKey) -> Option<&str> {
    match key {
        ObjectKey::Ident(name) => Some(name.as_str()),
        ObjectKey::Expression(name) => name.as_str(),
    }
}
