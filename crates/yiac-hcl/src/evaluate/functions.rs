//! The functions that code builds paths with.

use hcl_edit::expr::{Expression, FuncCall};

use super::{Choices, Place, Step, Walk, concatenate, named, only, prepend, unknown};
use crate::text::{NULL, TOP, UNKNOWN, is_plain, name, parent};

/// How the variables start that a stack may get from the machine or from its accounts, without naming them.
const AMBIENT: [&str; 8] = [
    "AWS_", "ARM_", "AZURE_", "GOOGLE_", "GITHUB_", "HOME", "PATH", "TF_",
];

impl Walk {
    pub(super) fn call(
        &mut self,
        place: &Place,
        call: &FuncCall,
        steps: &[Step],
    ) -> Option<Choices> {
        if !call.name.namespace.is_empty() {
            return None;
        }
        let (function, arguments) = (call.name.name.as_str(), Vec::from_iter(call.args.iter()));
        if call.args.expand_final() {
            let ("merge" | "concat", [list]) = (function, &arguments[..]) else {
                return None;
            };
            return Some(self.value(place, list, &prepend(Step::AnyItem, steps)));
        }
        Some(match (function, &arguments[..], steps) {
            ("abspath" | "pathexpand" | "tostring" | "tomap" | "mark_as_read", [it], _)
            | ("sensitive" | "nonsensitive", [it], _) => self.value(place, it, steps),
            ("try" | "coalesce" | "coalescelist", ..) | ("merge", _, [_, ..]) => {
                self.all(place, arguments, steps)
            }
            // A set's keys are its items.
            ("toset" | "setunion", _, [_, rest @ ..])
            | (
                "concat" | "tolist" | "sort" | "distinct" | "compact" | "values",
                _,
                [Step::AnyItem | Step::Named(_), rest @ ..],
            ) => self.all(place, arguments, &prepend(Step::AnyItem, rest)),
            ("keys", [map], [Step::AnyItem | Step::Named(_)]) => {
                self.value(place, map, &[Step::AnyKey])
            }
            ("one" | "element", [list, ..], _) => {
                self.value(place, list, &prepend(Step::AnyItem, steps))
            }
            ("lookup", [map, key, default @ ..], _) => {
                let key = only(&self.value(place, key, &[])).map_or(Step::AnyItem, named);
                let found = self.value(place, map, &prepend(key, steps));
                [found, self.all(place, default.iter().copied(), steps)].concat()
            }
            ("fileset", [_, pattern], [_]) => {
                let patterns = self.value(place, pattern, &[]);
                patterns.iter().map(|it| matching(it)).collect()
            }
            ("read_terragrunt_config", [path, default @ ..], _) => {
                let mut found = self.all(place, default.iter().copied(), steps);
                for path in self.value(place, path, &[]) {
                    let path = place.context.home.path(&place.code.folder, &path)?;
                    if default.is_empty() || place.context.is_file(&path) {
                        found.extend(self.config(place, &path, None, steps)?);
                    }
                }
                found
            }
            ("get_env", [variable, default @ ..], []) => self.get_env(place, variable, default)?,
            ("format", [form, values @ ..], []) => self.format(place, form, values)?,
            ("join", [separator, list], []) => {
                let separator = self.value(place, separator, &[]);
                let items = place.behind_locals(list).as_array()?.iter().enumerate();
                items.fold(vec![String::new()], |text, (at, item)| {
                    let text = match at {
                        0 => text,
                        _ => concatenate(&text, &separator),
                    };
                    concatenate(&text, &self.value(place, item, &[]))
                })
            }
            (_, _, []) => {
                let texts: Vec<_> = (arguments.iter())
                    .map(|it| self.value(place, it, &[]))
                    .collect();
                // The arguments are traced already.
                let found = self.folder(place, function, &texts);
                found
                    .or_else(|| edited(place, function, &texts))
                    .unwrap_or_else(unknown)
            }
            _ => return None,
        })
    }

    fn get_env(
        &mut self,
        place: &Place,
        variable: &Expression,
        default: &[&Expression],
    ) -> Option<Choices> {
        let variable = only(&self.value(place, variable, &[]))?.to_owned();
        if let Some(traced) = &mut self.variables {
            traced.insert(variable.clone());
        }
        let declared = place.context.declared;
        let is_hidden = declared.is_some_and(|it| it.is_given(&variable))
            || AMBIENT.iter().any(|start| variable.starts_with(start));
        match (declared.and_then(|it| it.env.get(&variable)), default) {
            (Some(value), _) if !yiac_config::is_blank(value) => Some(vec![value.clone()]),
            (None, [default]) if !is_hidden => Some(self.value(place, default, &[])),
            _ => None,
        }
    }

    fn format(
        &mut self,
        place: &Place,
        form: &Expression,
        values: &[&Expression],
    ) -> Option<Choices> {
        let values: Vec<_> = values.iter().map(|it| self.value(place, it, &[])).collect();
        let fill = |form: String| {
            let mut parts = form.split('%');
            let mut text = Vec::from_iter(parts.next().map(str::to_owned));
            for (at, part) in parts.enumerate() {
                let Some((rest, value)) = part.strip_prefix(['s', 'v', 'd']).zip(values.get(at))
                else {
                    return concatenate(&text, &unknown());
                };
                text = concatenate(&concatenate(&text, value), &[rest.to_owned()]);
            }
            text
        };
        let forms = self.value(place, form, &[]);
        Some(forms.into_iter().flat_map(fill).collect())
    }
}

/// A name that a `fileset` pattern may match. It begins with `./` if no folder is named, since it is never absolute.
pub(crate) fn matching(pattern: &str) -> String {
    match pattern.find(['*', '?', '[', '{', UNKNOWN]) {
        Some(0) => format!("./{UNKNOWN}"),
        Some(at) => format!("{}{UNKNOWN}", &pattern[..at]),
        None => pattern.to_owned(),
    }
}

/// The result of a function that edits its first argument.
fn edited(place: &Place, function: &str, arguments: &[Choices]) -> Option<Choices> {
    let (texts, others) = arguments.split_first()?;
    let others: Vec<_> = others.iter().map(|it| only(it)).collect::<Option<_>>()?;
    let edit = |text: &String| {
        Some(match (function, &others[..]) {
            ("dirname", []) if text.contains(UNKNOWN) => {
                match parent(text.split(UNKNOWN).next()?) {
                    "" => return None,
                    folder => format!("{folder}/{UNKNOWN}"),
                }
            }
            ("trimspace" | "chomp", []) => text.trim().to_owned(),
            _ if text.contains(UNKNOWN) => return None,
            ("dirname", []) if text.contains(TOP) => format!("{text}/.."),
            ("dirname", []) if text.contains('/') => parent(text).to_owned(),
            ("dirname", []) => ".".to_owned(),
            ("basename", []) => {
                let path = place.context.home.in_repository(place.root, text)?;
                Some(name(&path)).filter(|it| !it.is_empty())?.to_owned()
            }
            ("trimsuffix", [end]) => text.strip_suffix(end).unwrap_or(text).to_owned(),
            // A pattern between slashes is a regular expression.
            ("replace", [old, new]) if !(old.len() > 1 && old.starts_with('/')) => {
                text.replace(old, new)
            }
            _ if !is_plain(text) => return None,
            ("trimprefix", [start]) => text.strip_prefix(start).unwrap_or(text).to_owned(),
            ("lower", []) => text.to_lowercase(),
            ("upper", []) => text.to_uppercase(),
            _ => return None,
        })
    };
    texts.iter().filter(|it| *it != NULL).map(edit).collect()
}
