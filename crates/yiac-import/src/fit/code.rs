//! A module's code, sorted for evaluation.

use std::collections::{BTreeMap, BTreeSet};

use hcl_edit::expr::Expression;
use hcl_edit::structure::{Body, Structure};
use serde_json::{Map, Value};
use yiac_config::Shape;
use yiac_hcl::{attribute, is_word_char};
use yiac_stack::Loaded;

use super::evaluate::Scope;
use crate::values::fields;

/// The arguments and blocks that are the engine's, and no provider's.
pub const META: [&str; 6] = [
    "count",
    "for_each",
    "depends_on",
    "lifecycle",
    "provider",
    "timeouts",
];

pub struct Code<'a> {
    pub name: &'a str,
    pub loaded: &'a Loaded,
    /// `TYPE.NAME` of the main resource.
    pub main: &'a str,
    /// By `TYPE.NAME`.
    pub resources: BTreeMap<String, Body>,
    pub locals: BTreeMap<String, Expression>,
    pub outputs: BTreeMap<String, Expression>,
    /// The type of an entry's fields, less the name fields.
    pub inputs: Shape,
    /// For each type and argument, the words of all the code that decides it. The argument `""` decides how many there are.
    words: BTreeMap<(String, String), BTreeSet<String>>,
}

/// The `TYPE` of `TYPE.NAME`.
pub fn kind_of(address: &str) -> &str {
    address.split('.').next().unwrap_or_default()
}

impl<'a> Code<'a> {
    /// `None` for a module with no main resource.
    pub fn read(name: &'a str, loaded: &'a Loaded) -> Option<Self> {
        let mut code = Self {
            name,
            loaded,
            main: loaded.module.main_resource(name)?,
            resources: BTreeMap::new(),
            locals: BTreeMap::new(),
            outputs: BTreeMap::new(),
            inputs: Shape::Any,
            words: BTreeMap::new(),
        };
        let (mut inputs, mut defaults) = (loaded.module.inputs.clone(), Vec::new());
        for (body, _) in loaded.module.parsed() {
            for block in body.blocks() {
                let label = Vec::from_iter(block.labels.iter().map(|it| it.as_str())).join(".");
                let given = |name| attribute(block, name).map(|it| (label.clone(), it.clone()));
                match block.ident.as_str() {
                    "resource" => _ = code.resources.insert(label.clone(), block.body.clone()),
                    "variable" => defaults.extend(given("default")),
                    "output" => code.outputs.extend(given("value")),
                    "locals" => {
                        let all = block.body.attributes();
                        code.locals
                            .extend(all.map(|it| (it.key.as_str().to_owned(), it.value.clone())));
                    }
                    _ => {}
                }
            }
        }
        for (name, default) in defaults {
            let default = Scope::empty().value(&default);
            inputs
                .entry(name)
                .and_modify(|input| input.default = default);
        }
        code.inputs = Shape::Object(inputs);
        code.words = code.index_words();
        Some(code)
    }

    fn index_words(&self) -> BTreeMap<(String, String), BTreeSet<String>> {
        let mut index: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for (address, body) in &self.resources {
            let loops = ["count", "for_each"]
                .into_iter()
                .filter_map(|it| body.get_attribute(it));
            let loops: String = loops.map(|it| it.value.to_string()).collect();
            let mut add = |argument: &str, code: String| {
                let words = index
                    .entry((kind_of(address).to_owned(), argument.to_owned()))
                    .or_default();
                self.add_words(&format!("{code} {loops}"), words);
            };
            add("", String::new());
            for structure in body.iter() {
                match structure {
                    Structure::Attribute(it) => add(it.key.as_str(), it.value.to_string()),
                    Structure::Block(it) => {
                        let name = it
                            .labels
                            .first()
                            .map_or(it.ident.as_str(), |it| it.as_str());
                        add(name, it.body.to_string());
                    }
                }
            }
        }
        index
    }

    /// Follows the locals that the code names. A word that stands in quotes is also added with one in front.
    fn add_words(&self, code: &str, words: &mut BTreeSet<String>) {
        words.extend(code.split(|c| !is_word_char(c)).map(str::to_owned));
        let constants = code.split('"').skip(1).step_by(2);
        let constants = constants.filter(|it| !it.is_empty() && it.chars().all(is_word_char));
        words.extend(constants.map(|it| format!("\"{it}")));
        for rest in code.split("local.").skip(1) {
            let name = rest.split(|c| !is_word_char(c)).next().unwrap_or_default();
            if let Some(local) = self
                .locals
                .get(name)
                .filter(|_| words.insert(format!("local.{name}")))
            {
                self.add_words(&local.to_string(), words);
            }
        }
    }

    /// `None` if no resource of the type has the argument.
    pub fn words(&self, kind: &str, argument: &str) -> Option<&BTreeSet<String>> {
        self.words.get(&(kind.to_owned(), argument.to_owned()))
    }

    pub fn requires(&self, input: &str) -> bool {
        let field = self.loaded.module.inputs.get(input);
        field.is_some_and(|it| it.required)
    }

    /// Whether the main resource, or another of its type, is made from an input.
    pub fn main_reads(&self, input: &str) -> bool {
        let mut own = self.words.iter().filter(|it| it.0.0 == kind_of(self.main));
        own.any(|it| it.1.contains(input))
    }

    /// The inputs as the module sees them, with their defaults.
    pub fn complete(&self, given: &Value) -> Value {
        complete(given, &self.inputs)
    }
}

fn complete(given: &Value, shape: &Shape) -> Value {
    match (given, shape) {
        (Value::Object(_), Shape::Object(all)) => {
            let completed = all.iter().map(|(name, field)| {
                let value = given.get(name).or(field.default.as_ref());
                (
                    name.clone(),
                    value
                        .map(|it| complete(it, &field.shape))
                        .unwrap_or_default(),
                )
            });
            Map::from_iter(completed).into()
        }
        (Value::Object(_), Shape::Map(item)) => fields(given)
            .map(|(key, it)| (key.clone(), complete(it, item)))
            .collect(),
        (Value::Array(items), Shape::List(item)) => {
            items.iter().map(|it| complete(it, item)).collect()
        }
        _ => given.clone(),
    }
}
