//! Labels each part of a plan or a state as marked by the engine, guessed to be secret, or neither.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::guess::{
    describes, is_no_credential, is_pair_name, is_pair_value, names_a_credential, names_a_hash,
    names_a_secret,
};

/// A value whose parts are labelled. It still borrows the raw JSON, so it never leaves this crate.
#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Val<'a> {
    Unknown,
    /// The engine marks it: it is a secret, or was made from one.
    Marked(&'a Value),
    /// Only its name suggests a secret.
    Guessed(&'a Value),
    /// An output that `yiac` marks as a precaution, so the mark says nothing about its value.
    Export(&'a Value),
    /// Part of the plan's own structure, such as an action.
    Fixed(&'a Value),
    Scalar(&'a Value),
    List(Vec<Val<'a>>),
    Map(BTreeMap<&'a str, Val<'a>>),
}

pub static NULL: Value = Value::Null;

/// How `yiac` names the outputs that may carry a secret to another stack, where they arrive unmarked.
pub const SECRET_EXPORT: &str = "_secret__";

/// Trees in the shape of a value, with `true` at what they mark.
#[derive(Clone, Copy)]
pub struct Marks<'a> {
    pub sensitive: &'a Value,
    pub unknown: &'a Value,
}

/// What the names above a value say about it.
#[derive(Clone, Copy, PartialEq)]
pub enum Context {
    /// A user chose the names, and none suggests a secret.
    Ordinary,
    /// A resource or one of its blocks, whose provider's schema marks the secret attributes.
    Schema,
    /// Its name suggests a secret.
    SecretName,
    /// It is a map inside a map whose name suggests secrets, as in `secrets: {db: {value: ...}}`.
    InsideSecrets,
}

impl<'a> Marks<'a> {
    pub fn of(sensitive: &'a Value) -> Self {
        Self {
            sensitive,
            unknown: &NULL,
        }
    }

    fn at<I: serde_json::value::Index + Copy>(self, index: I) -> Self {
        Self {
            sensitive: &self.sensitive[index],
            unknown: &self.unknown[index],
        }
    }
}

impl Context {
    /// For an output, a variable or an argument.
    pub fn of_name(name: &str, value: &Value) -> Self {
        // An API's `authorization = "NONE"` is a setting, and a header's is a credential.
        let is_header = name == "authorization"
            && value
                .as_str()
                .is_some_and(|text| text.contains(char::is_lowercase));
        if is_header || (!is_export(name, value) && names_a_secret(name)) {
            Self::SecretName
        } else {
            Self::Ordinary
        }
    }

    /// For a resource of a plan. Other providers than HashiCorp's too often leave a secret attribute unmarked.
    pub fn of_resource(resource: &Value) -> Self {
        let is_trusted = resource["provider_name"]
            .as_str()
            .is_some_and(|name| name.contains("/hashicorp/"));
        let has_marks = [
            &resource["sensitive_values"],
            &resource["change"]["after_sensitive"],
        ];
        if is_trusted && has_marks.iter().any(|marks| !marks.is_null()) {
            Self::Schema
        } else {
            Self::Ordinary
        }
    }

    fn of_field(self, name: &str, value: &Value) -> Self {
        let holds_maps = value.is_object() || value[0].is_object();
        match (self, Self::of_name(name, value)) {
            (Self::Schema, _) if value[0].is_object() => Self::Schema,
            (Self::Schema, _)
                if !value.is_object() && !value.is_array() && !names_a_credential(name) =>
            {
                Self::Ordinary
            }
            (Self::SecretName, Self::Ordinary) if holds_maps => Self::InsideSecrets,
            (Self::SecretName, _) if !describes(name) => Self::SecretName,
            (Self::InsideSecrets, _) if is_pair_value(name) => Self::SecretName,
            (_, own) => own,
        }
    }
}

/// Whether `yiac` named this output after an entry. `TYPE__NAME` holds all of a module entry's outputs.
pub fn is_export(name: &str, value: &Value) -> bool {
    name.starts_with(SECRET_EXPORT)
        || name.starts_with("_value__")
        || (name.contains("__") && value.is_object())
}

/// Classifies a value that has no marks, such as a JSON document inside a string.
pub fn unmarked(value: &Value) -> Val<'_> {
    data(value, Marks::of(&NULL), Context::Ordinary)
}

/// Classifies a user's value.
pub fn data<'a>(value: &'a Value, marks: Marks<'a>, context: Context) -> Val<'a> {
    let is_named = context == Context::SecretName;
    match value {
        _ if *marks.unknown == true => Val::Unknown,
        Value::Null => Val::Scalar(value),
        _ if *marks.sensitive == true => Val::Marked(value),
        Value::String(text) if is_named && !is_no_credential(text) => Val::Guessed(value),
        // A small number is a setting, such as how many passwords are remembered.
        Value::Number(number) if is_named && number.to_string().len() > 3 => Val::Guessed(value),
        Value::Array(items) => {
            let is_flag = |flag: &str| {
                flag.starts_with("--") && !flag.contains(['=', ' ']) && names_a_secret(flag)
            };
            let follows_flag = |at: usize| at > 0 && items[at - 1].as_str().is_some_and(is_flag);
            let classify = |(at, item)| {
                data(
                    item,
                    marks.at(at),
                    if follows_flag(at) {
                        Context::SecretName
                    } else {
                        context
                    },
                )
            };
            Val::List(items.iter().enumerate().map(classify).collect())
        }
        Value::Object(fields) => Val::Map(object(fields, marks, context)),
        _ => Val::Scalar(value),
    }
}

fn object<'a>(
    fields: &'a Map<String, Value>,
    marks: Marks<'a>,
    context: Context,
) -> BTreeMap<&'a str, Val<'a>> {
    let is_secret_pair = fields
        .iter()
        .any(|(key, value)| is_pair_name(key) && value.as_str().is_some_and(names_a_secret));
    let classify = |key: &str, value: &'a Value| match key {
        _ if key.starts_with(SECRET_EXPORT) => Val::Export(value),
        _ if is_secret_pair && is_pair_value(key) => {
            data(value, marks.at(key), Context::SecretName)
        }
        _ => data(value, marks.at(key), context.of_field(key, value)),
    };
    let mut classified: BTreeMap<_, _> = fields
        .iter()
        .map(|(key, value)| (key.as_str(), classify(key, value)))
        .collect();

    // A hash gives a weak secret away, so it is as secret as what stands beside it.
    let has_marked = classified
        .values()
        .any(|field| matches!(field, Val::Marked(_)));
    if has_marked
        || classified
            .values()
            .any(|field| matches!(field, Val::Guessed(_)))
    {
        for (_, field) in classified.iter_mut().filter(|(key, _)| names_a_hash(key)) {
            if let Val::Scalar(hash @ Value::String(_)) = field {
                *field = if has_marked {
                    Val::Marked(hash)
                } else {
                    Val::Guessed(hash)
                };
            }
        }
    }
    let unknown = marks
        .unknown
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(_, mark)| **mark == true);
    classified.extend(unknown.map(|(key, _)| (key.as_str(), Val::Unknown)));
    classified
}

/// Classifies an output's value. `sensitive` is the output's mark.
pub fn output<'a>(name: &str, value: &'a Value, sensitive: &'a Value) -> Val<'a> {
    if is_export(name, value)
        && !value.is_null()
        && (*sensitive == true || name.starts_with(SECRET_EXPORT))
    {
        Val::Export(value)
    } else {
        data(value, Marks::of(sensitive), Context::of_name(name, value))
    }
}

/// Classifies a whole plan.
pub fn plan(plan: &Value) -> Val<'_> {
    envelope(plan, "", Context::Ordinary)
}

/// Classifies a part of a plan above users' values. `label` is the key that holds it.
fn envelope<'a>(value: &'a Value, label: &str, outer: Context) -> Val<'a> {
    let fields = match value {
        Value::Object(fields) => fields,
        Value::Array(items) => {
            return Val::List(items.iter().map(|item| envelope(item, "", outer)).collect());
        }
        _ => return Val::Scalar(value),
    };
    let context = if label == "change" {
        outer
    } else {
        Context::of_resource(value)
    };
    let classify = |key: &str, child: &'a Value| match (key, child) {
        ("before" | "after", _) => {
            let sensitive = &value[format!("{key}_sensitive")];
            if label == "change" {
                data(child, Marks::of(sensitive), context)
            } else {
                output(label, child, sensitive)
            }
        }
        ("values", _) if !fields.contains_key("format_version") => {
            data(child, Marks::of(&value["sensitive_values"]), context)
        }
        ("value" | "default" | "constant_value", _) => output(label, child, &value["sensitive"]),
        ("actions" | "mode" | "type" | "provider_name" | "action_reason" | "format_version", _) => {
            Val::Fixed(child)
        }
        ("address" | "previous_address" | "module_address" | "name", Value::String(name))
            if !name.contains('[') =>
        {
            Val::Fixed(child)
        }
        (
            "output_changes" | "outputs" | "variables" | "module_calls" | "provider_config"
            | "expressions",
            Value::Object(names),
        ) => Val::Map(
            names
                .iter()
                .map(|(name, child)| (name.as_str(), envelope(child, name, context)))
                .collect(),
        ),
        ("config_values", _) => data(
            child,
            Marks::of(&value["config_sensitive"]),
            Context::Ordinary,
        ),
        _ => envelope(child, key, context),
    };
    Val::Map(
        fields
            .iter()
            .map(|(key, child)| (key.as_str(), classify(key, child)))
            .collect(),
    )
}

/// The engine does not repeat a variable's sensitivity beside its value. This does, for `envelope` to find.
pub fn mark_variables(plan: &mut Value) {
    fn mark(values: Option<&mut Value>, declared: &Value, when_undeclared: bool) {
        for (name, holder) in values.and_then(Value::as_object_mut).into_iter().flatten() {
            let is_sensitive = declared
                .get(name)
                .map_or(when_undeclared, |variable| variable["sensitive"] == true);
            if let Some(holder) = holder.as_object_mut().filter(|_| is_sensitive) {
                holder.insert("sensitive".into(), true.into());
            }
        }
    }
    fn mark_calls(module: Option<&mut Value>) {
        let calls = module
            .and_then(|module| module.get_mut("module_calls"))
            .and_then(Value::as_object_mut);
        for (_, call) in calls.into_iter().flatten() {
            let declared = call
                .pointer("/module/variables")
                .cloned()
                .unwrap_or_default();
            mark(call.get_mut("expressions"), &declared, false);
            mark_calls(call.get_mut("module"));
        }
    }
    let declared = plan
        .pointer("/configuration/root_module/variables")
        .cloned()
        .unwrap_or_default();
    mark(plan.get_mut("variables"), &declared, true);
    mark_calls(plan.pointer_mut("/configuration/root_module"));
}

impl<'a> Val<'a> {
    /// The field `name`, if this is a map that has it.
    pub fn get(&self, name: &str) -> Option<&Self> {
        if let Self::Map(fields) = self {
            fields.get(name)
        } else {
            None
        }
    }

    /// This value, less the parts that `marks` call unknown.
    pub fn with_unknown(self, marks: &'a Value) -> Self {
        match (self, marks) {
            (_, Value::Bool(true)) => Self::Unknown,
            (Self::List(items), _) => Self::List(
                items
                    .into_iter()
                    .enumerate()
                    .map(|(at, it)| it.with_unknown(&marks[at]))
                    .collect(),
            ),
            (Self::Map(mut fields), Value::Object(marks)) => {
                for (key, marks) in marks {
                    let field = fields.remove(key.as_str()).unwrap_or(Self::Scalar(&NULL));
                    fields.insert(key, field.with_unknown(marks));
                }
                Self::Map(fields)
            }
            (known, _) => known,
        }
    }

    /// Calls `visit` with each part that is neither a list nor a map.
    pub fn each_leaf(&self, visit: &mut impl FnMut(&Self)) {
        match self {
            Self::List(items) => items.iter().for_each(|item| item.each_leaf(visit)),
            Self::Map(fields) => fields.values().for_each(|field| field.each_leaf(visit)),
            leaf => visit(leaf),
        }
    }

    /// The value with no labels, and null for what is unknown.
    pub fn raw(&self) -> Value {
        match self {
            Self::Unknown => Value::Null,
            Self::Marked(value)
            | Self::Guessed(value)
            | Self::Export(value)
            | Self::Fixed(value)
            | Self::Scalar(value) => (*value).clone(),
            Self::List(items) => items.iter().map(Self::raw).collect(),
            Self::Map(fields) => fields
                .iter()
                .map(|(key, field)| (*key, field.raw()))
                .collect(),
        }
    }
}
