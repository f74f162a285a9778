//! Works out an import ID from a format such as `${main.id}/${self.name}`.

use hcl_edit::template::Template;
use serde_json::Value;

use super::evaluate::{Scope, UNKNOWN};

/// The attributes of `self` that a format names.
pub fn own_attributes(format: &str) -> impl Iterator<Item = &str> {
    let starts = format.split("self.").skip(1);
    starts.filter_map(|it| it.split(|c| !yiac_hcl::is_word_char(c)).next())
}

/// `None` unless each part of the ID is known. An attribute that `own` lacks is null, as in an older provider's state.
pub fn import_id(format: &str, main: &Value, own: &Value) -> Option<String> {
    let (scope, template) = (Scope::empty(), format.parse::<Template>().ok()?);
    let own = own_attributes(format)
        .map(|name| (name, own[name].clone()))
        .collect();
    let part = |part| {
        scope
            .text([part])
            .filter(|it| !it.is_empty() && it != UNKNOWN)
    };
    let whole = || template.iter().map(part).collect();
    scope.with("main", main.clone(), || scope.with("self", own, whole))
}
