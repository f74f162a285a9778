//! A module's manual, from its own files.

use std::collections::BTreeMap;

use hcl_edit::Decorate;
use hcl_edit::expr::Expression;
use serde::Serialize;
use yiac_hcl::{attribute, description};

use super::Loaded;
use super::load::Deprecation;

#[derive(Serialize)]
pub struct Manual {
    pub name: String,
    /// `platform`, `consumer` or `remote`.
    pub origin: String,
    pub category: String,
    pub description: String,
    pub stateful: bool,
    /// The catalog's folder that holds it, such as `aws`.
    pub cloud: Option<String>,
    pub untested: Option<String>,
    pub planned_only: Option<String>,
    pub deprecated: BTreeMap<String, Deprecation>,
    pub example: Option<String>,
    pub inputs: Vec<Input>,
    pub names: Vec<Name>,
    pub outputs: Vec<Input>,
    pub resources: Vec<String>,
}

/// A variable, or an output.
#[derive(Serialize)]
pub struct Input {
    pub name: String,
    pub description: String,
    pub r#type: Option<String>,
    /// As HCL. A required input has none.
    pub default: Option<String>,
    pub sensitive: bool,
}

/// A field that holds the name of another entry, and the input that it stands for.
#[derive(Serialize)]
pub struct Name {
    pub field: String,
    pub modules: Vec<String>,
    pub input: String,
}

fn code(expression: &Expression) -> String {
    let mut bare = expression.clone();
    bare.decor_mut().clear();
    bare.to_string().replace("\n  ", "\n")
}

impl Loaded {
    pub fn manual(&self, name: &str, example: Option<String>) -> Manual {
        let files = self.module.parsed();
        let described = |kind: &str| {
            let blocks = files.iter().flat_map(|(body, _)| body.get_blocks(kind));
            let describe = |block: &hcl_edit::structure::Block| Input {
                name: block
                    .labels
                    .first()
                    .map(|label| label.as_str().to_owned())
                    .unwrap_or_default(),
                description: description(block),
                r#type: attribute(block, "type").map(code),
                default: attribute(block, "default").map(code),
                sensitive: attribute(block, "sensitive")
                    .and_then(Expression::as_bool)
                    .unwrap_or_default(),
            };
            blocks.map(describe).collect()
        };
        let manifest = &self.manifest;
        let names = manifest.references.iter();
        Manual {
            name: name.to_owned(),
            origin: self
                .module
                .dir
                .split(['/', '-'])
                .next()
                .unwrap_or_default()
                .to_owned(),
            category: manifest.category.clone(),
            description: manifest.description.trim().to_owned(),
            stateful: manifest.stateful,
            cloud: (self.module.is_from_platform())
                .then(|| self.module.home().split('/').nth(1).map(str::to_owned))
                .flatten(),
            untested: manifest.untested.clone(),
            planned_only: manifest.planned_only.clone(),
            deprecated: manifest.deprecated.clone(),
            example,
            inputs: described("variable"),
            names: names
                .map(|(field, it)| Name {
                    field: field.clone(),
                    modules: it.module.clone(),
                    input: it.input.clone(),
                })
                .collect(),
            outputs: described("output"),
            resources: self.module.resources.clone(),
        }
    }
}
