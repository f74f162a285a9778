//! The environment variables that a unit reads with `get_env`. It gets only those that its entry names.

use std::collections::BTreeSet;

use hcl_edit::expr::Expression;
use hcl_edit::structure::Block;
use hcl_edit::template::Element;
use yiac_config::{Diagnostic, Span};

use super::ExistingStack;
use crate::evaluate::{Place, Step, named};
use crate::{Parsed, attribute, is_word_char};

/// The settings, of any backend, that say which state is meant.
const STATE_KEYS: [&str; 15] = [
    "address",
    "bucket",
    "conn_str",
    "container_name",
    "endpoint",
    "key",
    "name",
    "namespace",
    "path",
    "prefix",
    "schema_name",
    "secret_suffix",
    "storage_account_name",
    "workspace_dir",
    "workspace_key_prefix",
];
/// Every stack gets these.
const ALWAYS_SET: [&str; 2] = ["HOME", "PATH"];

pub struct Variable {
    /// The first place that reads it.
    pub span: Span,
    pub default: Option<String>,
    pub decides_state: bool,
}

impl Variable {
    pub(super) fn new(span: Span, default: Option<String>) -> Self {
        Self {
            span,
            default,
            decides_state: false,
        }
    }
}

/// The variables behind the `backend` block in the contents of a `generate` block.
fn behind_generated_backend(place: &Place, block: &Block) -> BTreeSet<String> {
    let Some(contents) = attribute(block, "contents") else {
        return BTreeSet::new();
    };
    let texts = place.choices(contents, &[]);
    // Where the text comes from a template, only the file's name tells what it holds.
    let path = attribute(block, "path").and_then(|it| place.text(it));
    let is_named_so = path.is_some_and(|it| it.contains("backend") || it.contains("state"));
    if !is_named_so && !texts.iter().any(|text| text.contains("backend ")) {
        return BTreeSet::new();
    }
    let elements: Vec<_> = match place.behind_locals(contents) {
        Expression::HeredocTemplate(it) => it.template.iter().collect(),
        Expression::StringTemplate(it) => it.iter().collect(),
        other => return place.variables_behind(other, &[]),
    };
    let (mut found, mut is_in_state_key) = (BTreeSet::new(), false);
    for element in elements {
        match element {
            Element::Literal(text) => {
                let line = text.rsplit('\n').next().unwrap_or_default();
                let key = line.rsplit_once('=').map(|(before, _)| {
                    let mut names = before.trim_end().rsplit(|c| !is_word_char(c));
                    names.next().unwrap_or_default()
                });
                if key.is_some() || text.contains('\n') {
                    is_in_state_key = key.is_some_and(|key| STATE_KEYS.contains(&key));
                }
            }
            Element::Interpolation(it) if is_in_state_key => {
                found.extend(place.variables_behind(&it.expr, &[]))
            }
            _ => {}
        }
    }
    found
}

/// Whether the file that an `include` names may say where the state is.
fn may_include_state(place: &Place, path: &Expression) -> bool {
    place.choices(path, &[]).iter().any(|text| {
        let file = place
            .path(text)
            .and_then(|it| place.context.parse(&it).ok());
        file.is_none_or(|it| it.source.text.contains("backend"))
    })
}

/// The variables by which `file` decides where the unit's state is.
pub(super) fn behind_state(place: &Place, file: &Parsed) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    let mut trace = |value: Option<&Expression>, steps: &[Step]| {
        found.extend(
            value
                .iter()
                .flat_map(|it| place.variables_behind(it, steps)),
        );
    };
    let as_attribute = file.body.get_attribute("remote_state").map(|it| &it.value);
    let as_block = file.body.get_blocks("remote_state").next();
    trace(as_block.and_then(|it| attribute(it, "backend")), &[]);
    for key in STATE_KEYS {
        trace(as_attribute, &[named("config"), named(key)]);
        trace(
            as_block.and_then(|it| attribute(it, "config")),
            &[named(key)],
        );
    }
    let terraform = file.body.get_blocks("terraform");
    for extra in terraform.flat_map(|it| it.body.get_blocks("extra_arguments")) {
        trace(attribute(extra, "env_vars"), &[named("TF_WORKSPACE")]);
        let arguments = attribute(extra, "arguments").map(|it| place.behind_locals(it));
        let arguments = arguments.and_then(Expression::as_array);
        for argument in arguments.into_iter().flatten() {
            let texts = place.choices(argument, &[]);
            let is_backend = texts.iter().any(|it| it.starts_with("-backend-config"));
            trace(is_backend.then_some(argument), &[]);
        }
    }
    for path in file
        .body
        .get_blocks("include")
        .filter_map(|it| attribute(it, "path"))
    {
        trace(may_include_state(place, path).then_some(path), &[]);
    }
    for block in file.body.get_blocks("generate") {
        found.extend(behind_generated_backend(place, block));
    }
    found
}

impl ExistingStack {
    pub(super) fn mark_state_variables(&mut self, names: BTreeSet<String>) {
        for name in names {
            let unplaced = Variable::new(self.span.clone(), None);
            self.variables.entry(name).or_insert(unplaced).decides_state = true;
        }
    }

    /// The variables that decide where its state is.
    pub fn state_variables(&self) -> impl Iterator<Item = &String> {
        let deciding = self.variables.iter().filter(|(_, it)| it.decides_state);
        deciding.map(|(name, _)| name)
    }

    /// The variables that it reads, and that neither `env` nor `secrets` names.
    pub fn unnamed_variables(&self) -> impl Iterator<Item = (&String, &Variable)> {
        (self.variables.iter()).filter(|(name, _)| {
            !self.declared.is_given(name) && !ALWAYS_SET.contains(&name.as_str())
        })
    }

    pub(super) fn unset_state_variables(&self) -> Vec<Diagnostic> {
        let deciding = self.unnamed_variables().filter(|(_, it)| it.decides_state);
        let refuse = |(name, variable): (&String, &Variable)| {
            let message =
                format!("`{name}` decides where the state is, and the stack is not given it");
            let help = format!(
                "add `env: {{{name}: VALUE}}` to its entry in `stacks`, with the value that you use by hand"
            );
            Diagnostic::new(&variable.span, message, help)
        };
        deciding.map(refuse).collect()
    }

    pub(super) fn unset_variables(&self) -> impl Iterator<Item = Diagnostic> {
        let others = self.unnamed_variables().filter(|(_, it)| !it.decides_state);
        others.map(|(name, variable)| {
            let message = format!("this reads `{name}`, which the stack's entry does not name");
            let help =
                "name it under `env` or `secrets`, or your own value may not reach the stack";
            Diagnostic::new(&variable.span, message, help)
        })
    }
}
