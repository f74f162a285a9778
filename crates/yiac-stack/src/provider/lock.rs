//! Reads a committed `.terraform.lock.hcl`.

use std::collections::BTreeMap;

use hcl_edit::Span as _;
use hcl_edit::expr::Expression;
use yiac_config::{Diagnostic, Span, Tree};
use yiac_hcl::{attribute, parse_hcl};

use crate::provider::short_source;

const NAME: &str = ".terraform.lock.hcl";

#[derive(Debug, Clone)]
pub struct Locked {
    pub version: String,
    /// By its address in each registry, since their builds differ.
    pub hashes: BTreeMap<String, Vec<String>>,
    pub span: Span,
}

/// What the lock file in `dir` says of each `namespace/name`.
pub fn read(tree: &dyn Tree, dir: &str) -> Result<BTreeMap<String, Locked>, Diagnostic> {
    let path = if dir.is_empty() {
        NAME.to_owned()
    } else {
        format!("{dir}/{NAME}")
    };
    if tree
        .read(&path)
        .is_err_and(|error| error.kind() == std::io::ErrorKind::NotFound)
    {
        return Ok(BTreeMap::new());
    }
    let (body, source) = parse_hcl(tree, &path)?;
    let mut providers: BTreeMap<String, Locked> = BTreeMap::new();
    for block in body.get_blocks("provider") {
        let Some(address) = block
            .labels
            .first()
            .map(|label| label.as_str().to_lowercase())
        else {
            continue;
        };
        let hashes = attribute(block, "hashes")
            .and_then(Expression::as_array)
            .into_iter()
            .flat_map(|list| list.iter());
        let version = attribute(block, "version")
            .and_then(Expression::as_str)
            .unwrap_or_default()
            .to_owned();
        let span = source.span(block.ident.span().unwrap_or_default());
        let first = Locked {
            version: version.clone(),
            hashes: BTreeMap::new(),
            span: span.clone(),
        };
        let locked = providers
            .entry(short_source(&address).to_owned())
            .or_insert(first);
        if locked.version != version {
            let message = format!(
                "this locks {version}, but another registry's entry locks {}",
                locked.version
            );
            return Err(Diagnostic::new(
                &span,
                message,
                "remove the entry of the engine that you do not use",
            ));
        }
        locked.hashes.insert(
            address,
            hashes
                .filter_map(Expression::as_str)
                .map(str::to_owned)
                .collect(),
        );
    }
    Ok(providers)
}
