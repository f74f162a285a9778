//! What a module's resources are given: which arguments, and from which inputs.

use std::collections::{BTreeMap, BTreeSet};

use hcl_edit::expr::{Expression, Traversal, TraversalOperator};
use hcl_edit::structure::{Block, Body};
use hcl_edit::visit::{Visit, visit_traversal};
use yiac_config::Data;
use yiac_hcl::{attribute, key_name};

use crate::address::is_identifier;

/// How the names of the attributes that providers type as maps end.
const MAPS: [&str; 8] = [
    "annotations",
    "app_settings",
    "keepers",
    "labels",
    "parameters",
    "tags",
    "triggers",
    "variables",
];

/// What the blocks of a module's own folder say of their arguments.
#[derive(Default)]
pub(crate) struct Arguments {
    /// The arguments and nested blocks that each resource sets, by its `TYPE.NAME`.
    pub names: BTreeMap<String, BTreeSet<String>>,
    /// The `ignore_changes` of each resource that has one, as its items' code. `all` is an item too.
    pub ignored: BTreeMap<String, Vec<String>>,
    /// For each input, the resources' attributes that are made from it and from nothing else.
    pub filled_by: BTreeMap<String, Vec<(String, String)>>,
    /// The inputs that reach a resource in some other way too, such as inside a document or through a local.
    pub mixed: BTreeSet<String>,
}

/// The names that some code starts from.
#[derive(Default)]
struct Sources {
    inputs: BTreeSet<String>,
    has_others: bool,
}

impl Visit for Sources {
    fn visit_traversal(&mut self, node: &Traversal) {
        let start = node.expr.as_variable().map(|it| it.as_str());
        match (start, node.operators.first().map(|it| it.value())) {
            (Some("var"), Some(TraversalOperator::GetAttr(name))) => {
                self.inputs.insert(name.as_str().to_owned());
            }
            _ => self.has_others = true,
        }
        visit_traversal(self, node);
    }
}

impl Arguments {
    pub(super) fn add(&mut self, block: &Block) {
        match (block.ident.as_str(), &block.labels[..]) {
            ("resource", [kind, name]) => {
                let resource = format!("{}.{}", kind.as_str(), name.as_str());
                self.add_resource(&resource, &block.body);
            }
            ("locals" | "module" | "data", _) => self.add_mixed(&block.body),
            _ => {}
        }
    }

    fn add_resource(&mut self, resource: &str, body: &Body) {
        let blocks = body.blocks().map(|block| match block.labels.first() {
            Some(label) if block.has_ident("dynamic") => label.as_str(),
            _ => block.ident.as_str(),
        });
        let names = body.attributes().map(|it| it.key.as_str()).chain(blocks);
        let known = self.names.entry(resource.to_owned()).or_default();
        known.extend(names.map(str::to_owned));
        let lifecycles = body.get_blocks("lifecycle");
        for ignored in lifecycles.filter_map(|it| attribute(it, "ignore_changes")) {
            let items = match ignored.as_array() {
                Some(items) => items.iter().map(code).collect(),
                None => vec![code(ignored)],
            };
            self.ignored.insert(resource.to_owned(), items);
        }
        self.add_body(resource, body, "");
    }

    /// `start` is the path of the nested block that has this body, and a dot.
    fn add_body(&mut self, resource: &str, body: &Body, start: &str) {
        for it in body.attributes() {
            if start.is_empty() && ["count", "for_each"].contains(&it.key.as_str()) {
                self.add_mixed_value(&it.value);
            } else {
                self.add_value(resource, &it.value, format!("{start}{}", it.key.as_str()));
            }
        }
        for block in body.blocks().filter(|it| !it.has_ident("lifecycle")) {
            let name = block.ident.as_str();
            let is_only_one = body.get_blocks(name).count() == 1;
            if is_only_one && block.labels.is_empty() {
                self.add_body(resource, &block.body, &format!("{start}{name}[0]."));
            } else {
                self.add_mixed(&block.body);
            }
        }
    }

    fn add_value(&mut self, resource: &str, value: &Expression, path: String) {
        let fields = value.as_object();
        if let Some(fields) = fields.filter(|it| it.iter().all(|it| key_name(it.0).is_some())) {
            for (key, field) in fields {
                match field_path(resource, &path, key_name(key).unwrap_or_default()) {
                    Some(path) => self.add_value(resource, field.expr(), path),
                    None => self.add_mixed_value(field.expr()),
                }
            }
            return;
        }
        let mut sources = Sources::default();
        sources.visit_expr(value);
        // A function such as `jsonencode` may put the input beside constants, which must not be ignored with it.
        let is_whole = matches!(
            value,
            Expression::Traversal(_) | Expression::StringTemplate(_)
        );
        match sources.inputs.first() {
            Some(input) if is_whole && sources.inputs.len() == 1 && !sources.has_others => {
                let filled = self.filled_by.entry(input.clone()).or_default();
                filled.push((resource.to_owned(), path));
            }
            _ => self.mixed.append(&mut sources.inputs),
        }
    }

    fn add_mixed_value(&mut self, value: &Expression) {
        let mut sources = Sources::default();
        sources.visit_expr(value);
        self.mixed.append(&mut sources.inputs);
    }

    fn add_mixed(&mut self, body: &Body) {
        let mut sources = Sources::default();
        sources.visit_body(body);
        self.mixed.append(&mut sources.inputs);
    }
}

/// The path of one field of the `{…}` at `path`, where we know whether the provider takes that for a map or an object.
/// A guess is not safe: the engine ignores nothing for `map.key`, and the whole object for `object["field"]`.
fn field_path(resource: &str, path: &str, name: &str) -> Option<String> {
    if resource.starts_with("terraform_data.") {
        return is_identifier(name).then(|| format!("{path}.{name}"));
    }
    let key = Data::Text(name.to_owned()).to_hcl();
    MAPS.iter()
        .any(|it| path.ends_with(it))
        .then(|| format!("{path}[{key}]"))
}

/// An expression's code, less the comments and spaces around it.
fn code(expression: &Expression) -> String {
    let mut bare = expression.clone();
    hcl_edit::Decorate::decor_mut(&mut bare).clear();
    bare.to_string()
}
