//! A `moved_from` must name something that could exist. The engine passes over one that does not, and plans a create.

use std::collections::BTreeMap;

use yiac_config::{Diagnostic, suggest};

use crate::address::implied;
use crate::address::module_type;
use crate::address::reference::{resource_type, without_keys};
use crate::entry::moves::{Move, Spelling};
use crate::{Catalog, Stack};

/// By provider, then by type: the other types whose state that type takes over.
pub(super) type Conversions = BTreeMap<String, BTreeMap<String, Vec<String>>>;

pub(super) fn check(
    stack: &Stack,
    catalog: &Catalog,
    conversions: &Conversions,
) -> Vec<Diagnostic> {
    let mistake = |moved: &Move| {
        let (message, help) = missing_module(moved, catalog)
            .or_else(|| missing_resource(moved, catalog))
            .or_else(|| unrelated_modules(moved, catalog))
            .or_else(|| other_type(moved, conversions))?;
        Some(Diagnostic::new(&moved.span, message, help))
    };
    stack.moves().filter_map(mistake).collect()
}

fn missing_module(moved: &Move, catalog: &Catalog) -> Option<(String, String)> {
    let kind =
        module_type(&moved.from).filter(|kind| !catalog.names.iter().any(|name| name == kind))?;
    let near = suggest(kind, catalog.names.iter().map(String::as_str));
    let help = format!(
        "{near} (for a module that no longer exists, write its address, `{}`)",
        moved.from
    );
    (moved.spelling == Spelling::Entry)
        .then(|| (format!("there is no module `{kind}` to move from"), help))
}

/// A consumer's module may have just given the resource up, but the platform's keep their addresses.
fn missing_resource(moved: &Move, catalog: &Catalog) -> Option<(String, String)> {
    let kind = module_type(&moved.from)?;
    let module = &catalog
        .get(kind)
        .filter(|it| it.module.is_from_platform())?
        .module;
    let bare = without_keys(&moved.from);
    let inside = bare
        .splitn(3, '.')
        .nth(2)
        .filter(|inside| !inside.starts_with("module."))?;
    let help = suggest(inside, module.resources.iter().map(String::as_str));
    let is_missing = !module.resources.iter().any(|it| it == inside);
    is_missing.then(|| {
        (
            format!("the module `{kind}` has no resource `{inside}`"),
            help,
        )
    })
}

fn unrelated_modules(moved: &Move, catalog: &Catalog) -> Option<(String, String)> {
    let whole_entry = |address: &str| {
        let kind =
            module_type(address).filter(|_| without_keys(address).split('.').count() == 2)?;
        Some((kind.to_owned(), &catalog.get(kind)?.module))
    };
    let ((old_kind, old), (new_kind, new)) = (whole_entry(&moved.from)?, whole_entry(&moved.to)?);
    // The new module may call the old, or rename its resources in `moved` blocks.
    let has_in_common = |resource: &String| {
        new.resources
            .iter()
            .any(|it| resource_type(it) == resource_type(resource))
    };
    let is_related = match old.main_resource(&old_kind) {
        Some(main) => has_in_common(&main.to_owned()),
        None => old.resources.is_empty() || old.resources.iter().any(has_in_common),
    };
    let help =
        "name an entry of the same type, or write a map from each resource to its old address";
    (!is_related && !new.calls_others).then(|| {
        (
            format!("what the module `{old_kind}` makes has no place in `{new_kind}`"),
            help.to_owned(),
        )
    })
}

fn other_type(moved: &Move, conversions: &Conversions) -> Option<(String, String)> {
    let (old, new) = (resource_type(&moved.from)?, resource_type(&moved.to)?);
    let converts = conversions
        .get(implied(&new))?
        .get(&new)
        .is_some_and(|sources| sources.contains(&old));
    let help = format!(
        "write the type `{new}`; to change a resource's type, `forget` it and give this an `import_id`"
    );
    (old != new && !converts).then(|| (format!("a `{old}` cannot become a `{new}`"), help))
}
