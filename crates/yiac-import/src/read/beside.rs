//! Looks for the other resources of an object's module, by the `imports` of its `module.yaml`.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use crate::fit::code::{Code, kind_of};
use crate::fit::evaluate::Scope;
use crate::fit::id_format::{import_id, own_attributes};
use crate::fit::{Member, search};
use crate::object::{Source, Wanted};
use crate::values::{fields, is_zero, items};

/// What may exist beside the object at `at`. A state lists all that its author manages, so for an object of a state
/// these are only the resources that the module cannot do without.
pub fn wanted(code: &Code, main: &Member, at: usize) -> Vec<Wanted> {
    let Ok(fit) = search::fit(code, main, &[], &BTreeSet::new()) else {
        return Vec::new();
    };
    let (inputs, values) = (code.complete(&fit.inputs), &main.object.values);
    let scope = Scope::new(code, &inputs, values, &[]);
    let is_stored = matches!(main.object.wanted.source, Source::State { .. });
    let mut found = BTreeSet::new();
    for (address, format) in &code.loaded.manifest.imports {
        let Some(body) = code
            .resources
            .get(address)
            .filter(|_| format.contains("${"))
        else {
            continue;
        };
        let mut guesses = Vec::from_iter(scope.instances(body).into_iter().map(|it| it.1));
        if !is_stored {
            guesses.push(scope.body(body));
            guesses.extend(listed(values, format));
        }
        let ids = guesses
            .iter()
            .filter_map(|own| import_id(format, values, own));
        found.extend(ids.map(|id| (kind_of(address), id)));
    }
    let wanted = |(kind, id): (&str, String)| Wanted {
        kind: kind.to_owned(),
        ids: vec![id],
        labels: main.object.wanted.labels.clone(),
        module: None,
        source: Source::Beside(at),
    };
    found.into_iter().map(wanted).collect()
}

/// An object often lists what is attached to it, as a role does its policies. This gives each item of such a list the
/// attributes that `format` asks for, where their names are alike.
fn listed(main: &Value, format: &str) -> Vec<Value> {
    let names = Vec::from_iter(own_attributes(format));
    let mut found = Vec::new();
    for (list, item) in
        fields(main).flat_map(|(name, all)| items(all).iter().map(move |it| (name, it)))
    {
        let value_for = |name: &str| {
            let is_alike =
                |(field, value): &(&String, &Value)| name.ends_with(*field) && !is_zero(value);
            let own = (item.is_string() && list.contains(name)).then_some(item);
            own.or(fields(item).find(is_alike).map(|it| it.1))
        };
        let own = names.iter().map(|&name| {
            (
                name.to_owned(),
                value_for(name).cloned().unwrap_or_default(),
            )
        });
        found.push(Value::Object(Map::from_iter(own)));
    }
    found
}
