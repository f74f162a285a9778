//! Tells which texts must not be written to a file.

mod known;
mod own;

pub use known::KnownSecrets;
pub use own::OwnSecrets;

use serde_json::Value;
use yiac_plan::{Redactor, Secrets};

use crate::values::{document, fields, items};

/// Finds these secrets, also where they are encoded.
pub fn redactor<'s>(secrets: impl IntoIterator<Item = &'s String>) -> Redactor {
    let mut all = Secrets::default();
    secrets.into_iter().for_each(|it| all.add(it));
    all.redactor()
}

/// One string of an object, or of a JSON document in it.
struct Text<'v> {
    text: &'v str,
    /// The nearest key above it.
    name: &'v str,
    is_marked: bool,
    is_in_document: bool,
}

/// Visits each string in a value. `marks` is a tree with `true` where the value is sensitive.
fn each_text(value: &Value, marks: &Value, visit: &mut impl FnMut(Text)) {
    fn walk(value: &Value, marks: &Value, at: (&str, bool), visit: &mut impl FnMut(Text)) {
        let ((name, is_in_document), is_marked) = (at, *marks == true);
        if let Some(text) = value.as_str().filter(|it| !it.is_empty()) {
            visit(Text {
                text,
                name,
                is_marked,
                is_in_document,
            });
            walk(
                &document(text).unwrap_or_default(),
                marks,
                (name, true),
                visit,
            );
        }
        for (key, field) in fields(value) {
            let marks = if is_marked { marks } else { &marks[key] };
            walk(field, marks, (key, is_in_document), visit);
        }
        for (index, item) in items(value).iter().enumerate() {
            let marks = if is_marked { marks } else { &marks[index] };
            walk(item, marks, at, visit);
        }
    }
    walk(value, marks, ("", false), visit);
}
