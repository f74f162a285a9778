//! Parses a file, and reads the plain parts of its blocks.

use std::sync::Arc;

use hcl_edit::expr::Expression;
use hcl_edit::structure::{Block, Body};
pub use yiac_config::key_name;
use yiac_config::{Diagnostic, Source, Tree};

pub fn parse_hcl(tree: &dyn Tree, path: &str) -> Result<(Body, Arc<Source>), Diagnostic> {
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

pub fn attribute<'a>(block: &'a Block, name: &str) -> Option<&'a Expression> {
    block
        .body
        .get_attribute(name)
        .map(|attribute| &attribute.value)
}

pub fn description(block: &Block) -> String {
    match attribute(block, "description") {
        Some(Expression::HeredocTemplate(text)) => text.template.to_string().trim().to_owned(),
        other => other
            .and_then(Expression::as_str)
            .unwrap_or_default()
            .to_owned(),
    }
}

/// Whether a character may be part of a name.
pub fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

/// The provider that a resource type belongs to.
pub fn implied(kind: &str) -> &str {
    kind.split('_').next().unwrap_or(kind)
}
