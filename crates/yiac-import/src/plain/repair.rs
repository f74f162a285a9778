//! Mends an entry that its provider refuses. Schemas do not say which arguments go together, and errors have no codes,
//! so this goes by the arguments that an error names.

use serde_json::Value;
use yiac_plan::Problem;

use super::schema::Parts;
use super::{Draft, Writing, below};
use crate::object::Object;
use crate::values::is_zero;

const CONFLICTS: [&str; 5] = [
    "conflicts with",
    "only one of",
    "cannot be specified",
    "cannot be set",
    "can only be set",
];
const LACKS: [&str; 5] = [
    "must be specified",
    "must be set",
    "must be configured",
    "required",
    "must set",
];

/// An argument that an error names.
struct Named {
    path: String,
    is_written: bool,
    has_value: bool,
    is_required: bool,
}

impl Draft {
    /// Says whether the entry changed.
    pub fn repair(&mut self, object: &Object, problems: &[Problem]) -> bool {
        let (was, written) = (self.fields(&object.values), self.written(&object.values));
        for problem in problems {
            let text = format!("{} {}", problem.message, problem.detail).to_lowercase();
            let words =
                Vec::from_iter(text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_'));
            let mut named = Vec::new();
            find_named(
                &self.parts,
                &words,
                (&[&object.values], &[&written]),
                "",
                &mut named,
            );
            // An argument's namesake inside a block is meant only if the error names that block too.
            if named.iter().any(|it| !it.path.contains('.')) {
                named.retain(|it| words.contains(&it.path.split('.').next().unwrap_or_default()));
            }
            let says = |phrases: &[&str]| phrases.iter().any(|it| text.contains(it));
            if says(&LACKS) && !says(&CONFLICTS) {
                self.add_lacking(object, &named, text.contains("one of"));
            } else if says(&CONFLICTS) || !self.complete_blocks(object, &named) {
                // Of `availability_zone` and `availability_zone_id`, people write the shorter.
                let optional = named.iter().filter(|it| it.is_written && !it.is_required);
                let dropped = optional.max_by_key(|it| (it.path.len(), &it.path));
                self.writing
                    .extend(dropped.map(|it| (it.path.clone(), Writing::Never)));
            }
        }
        if self.fields(&object.values) == was {
            self.write_all_that_is_set(object);
        }
        self.fields(&object.values) != was
    }

    fn add_lacking(&mut self, object: &Object, named: &[Named], is_one_enough: bool) {
        let is_open = |it: &&Named| {
            !it.is_written
                && self.writing.get(&it.path) != Some(&Writing::Never)
                && !self.unread.contains_key(&it.path)
        };
        let mut lacking = Vec::from_iter(named.iter().filter(is_open));
        if is_one_enough {
            // The provider says this once for each of the arguments.
            if named.iter().any(|it| self.unread.contains_key(&it.path)) {
                return;
            }
            // A file's path could not be made up, and such arguments sort early.
            let best = lacking.iter().find(|it| it.has_value).or(lacking.last());
            lacking = Vec::from_iter(best.copied());
        }
        let has_value = lacking.iter().any(|it| it.has_value);
        for it in lacking {
            if it.has_value || it.path.contains('.') {
                let ends = it
                    .path
                    .match_indices('.')
                    .map(|it| it.0)
                    .chain([it.path.len()]);
                self.writing
                    .extend(ends.map(|end| (it.path[..end].to_owned(), Writing::IfSet)));
            } else if !has_value && self.parts[&it.path].inner.is_none() {
                self.make_up(&it.path, object);
            }
        }
    }

    /// Writes all that is set in the blocks that an error names. Says whether that added anything.
    fn complete_blocks(&mut self, object: &Object, named: &[Named]) -> bool {
        let was = self.fields(&object.values);
        for it in named.iter().filter(|it| it.is_written) {
            let inner = self.parts.get(&it.path).and_then(|it| it.inner.as_ref());
            for name in inner.into_iter().flat_map(Parts::keys) {
                let path = below(&it.path, name);
                self.writing.entry(path).or_insert(Writing::IfSet);
            }
        }
        self.fields(&object.values) != was
    }

    /// The last resort, for an error that names no argument.
    fn write_all_that_is_set(&mut self, object: &Object) {
        for (name, part) in self.parts.clone().iter() {
            if !part.is_computed
                && !part.is_deprecated
                && !part.is_block
                && !is_zero(&object.values[name])
            {
                self.writing.entry(name.clone()).or_insert(Writing::IfSet);
            }
        }
    }
}

/// `values` and `written` are the objects at `path`, as the cloud and the entry have them.
fn find_named(
    parts: &Parts,
    words: &[&str],
    (values, written): (&[&Value], &[&Value]),
    path: &str,
    found: &mut Vec<Named>,
) {
    for (name, part) in parts {
        let path = below(path, name);
        let count = found.len();
        if let Some(inner) = &part.inner {
            let [values, written] = [values, written]
                .map(|all| Vec::from_iter(all.iter().flat_map(|it| part.elements(&it[name]))));
            if !written.is_empty() || words.contains(&name.as_str()) {
                find_named(inner, words, (&values, &written), &path, found);
            }
        }
        if found.len() == count && words.contains(&name.as_str()) {
            found.push(Named {
                is_written: written.iter().any(|it| !it[name].is_null()),
                has_value: values.iter().any(|it| !is_zero(&it[name])),
                is_required: part.is_required,
                path,
            });
        }
    }
}
