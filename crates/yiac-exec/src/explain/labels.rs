//! Gives changes the names and lines that people know them by.

use std::collections::{BTreeMap, BTreeSet};

use yiac_error::{input, place};
use yiac_plan::{Action, Change, Input, Redactor, Safe};
use yiac_stack::{Code, Origin, entry_name, output_name};

/// An address as its entry, then any resource inside it other than the main one.
pub fn entry_label(address: &str) -> String {
    match entry_name(address) {
        Some((entry, inner))
            if inner.is_empty()
                || inner
                    .strip_suffix(".this")
                    .is_some_and(|kind| entry.split(['.', '[']).next() == Some(kind)) =>
        {
            entry
        }
        Some((entry, inner)) => format!("{entry} ({})", inner.replace(".this", "")),
        None => address.to_owned(),
    }
}

/// What people call the resource at an address. An existing stack has no entries, so there it keeps its address.
pub fn label(code: &Code, address: &str) -> String {
    match code {
        Code::Rendered(_) => entry_label(address),
        Code::Existing(_) => address.to_owned(),
    }
}

/// The entry that an address lies in, if its label names more than that.
pub fn enclosing_entry(address: &str) -> Option<String> {
    entry_name(address)
        .map(|(entry, _)| entry)
        .filter(|entry| *entry != entry_label(address))
}

/// Gives each change its label, and the place of the code behind it.
pub fn annotate<'a>(
    changes: impl IntoIterator<Item = &'a mut Change>,
    code: &Code,
    redactor: &Redactor,
) {
    for change in changes {
        let name = match change
            .address
            .strip_prefix("output.")
            .filter(|_| change.is_output)
        {
            Some(output) => output_name(output).unwrap_or_else(|| output.to_owned()),
            None => label(code, &change.address),
        };
        change.label = redactor.address(&name);
        let entry =
            enclosing_entry(&change.address).filter(|_| !change.is_output && code.root().is_some());
        change.inside = entry.map(|entry| redactor.address(&entry));
        if let Some(origin) = code.origin(&change.address) {
            change.place = Some(place(&origin.span));
            change.inputs = inputs(change, &origin);
        }
    }
}

/// The inputs behind the fields that change. A module may call an attribute anything, so where no field is named like
/// one that changes, all of the entry's inputs count.
fn inputs(change: &Change, origin: &Origin) -> Vec<Input> {
    let paths = change.attributes.iter();
    let changed: BTreeSet<_> = paths
        .filter_map(|it| it.path.split(['.', '[']).next())
        .collect();
    let is_whole = change.action == Action::Create
        || !origin
            .fields
            .iter()
            .any(|(field, _)| changed.contains(field.as_str()));
    inputs_of(origin, &|field| is_whole || changed.contains(field))
}

/// The inputs that an entry's `wanted` fields take. A blueprint's entry that takes none gets the line that uses it.
pub(super) fn inputs_of(origin: &Origin, wanted: &dyn Fn(&str) -> bool) -> Vec<Input> {
    let taken = origin.inputs.iter().filter(|(field, _)| wanted(field));
    let mut inputs: BTreeSet<_> = taken.map(|(_, given)| input(given)).collect();
    if inputs.is_empty() {
        inputs.extend(origin.span.related().iter().map(input));
    }
    inputs.into_iter().collect()
}

/// Points out an entry that goes while another of its type arrives, which is how a rename looks.
pub fn rename_hints(changes: &[Change]) -> Vec<Safe> {
    let resources = changes.iter().filter(|change| {
        !change.is_output && (change.address.ends_with(".this") || change.inside.is_none())
    });
    let mut actions = BTreeMap::new();
    for change in
        resources.filter(|change| change.action != Action::Delete || change.place.is_none())
    {
        actions.entry(change.entry()).or_insert(change.action);
    }
    let mut by_type: BTreeMap<&str, (Vec<&str>, Vec<&str>)> = BTreeMap::new();
    for (entry, action) in actions {
        let kind = entry
            .split_once('[')
            .or_else(|| entry.rsplit_once('.'))
            .map_or(entry, |(kind, _)| kind);
        match action {
            Action::Delete => by_type.entry(kind).or_default().0.push(entry),
            Action::Create => by_type.entry(kind).or_default().1.push(entry),
            _ => {}
        }
    }
    let hint = |(gone, new): (Vec<&str>, Vec<&str>)| {
        let (old, renamed) = (gone.first()?, new.first()?);
        Some(Safe::from_input(match (gone.len(), new.len()) {
            (1, 1) => format!(
                "`{old}` is deleted and `{renamed}` created. If that is a rename, give the new entry `moved_from: {old}`."
            ),
            _ => format!(
                "Entries such as `{old}` are deleted while others such as `{renamed}` are created. Give each renamed entry a `moved_from`."
            ),
        }))
    };
    by_type.into_values().filter_map(hint).collect()
}
