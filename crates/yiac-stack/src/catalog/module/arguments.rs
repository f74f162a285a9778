//! What a module's resources are given: which arguments, and from which inputs.

use std::collections::{BTreeMap, BTreeSet};

use hcl_edit::expr::{Expression, Traversal, TraversalOperator};
use hcl_edit::structure::{Block, Body};
use hcl_edit::visit::{Visit, visit_traversal};
use yiac_hcl::{attribute, key_name};

use crate::address::reference::PathStep;

/// What the blocks of a module's own folder say of their arguments.
#[derive(Default)]
pub(crate) struct Arguments {
    /// The arguments and nested blocks that each resource sets, by its `TYPE.NAME`.
    pub names: BTreeMap<String, BTreeSet<String>>,
    /// The `ignore_changes` of each resource that has one, as its items' code. `all` is an item too.
    pub ignored: BTreeMap<String, Vec<String>>,
    /// For each input, the resources' attributes that are made from it and from nothing else.
    pub filled_by: BTreeMap<String, Vec<(String, Vec<PathStep>)>>,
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
        self.add_body(resource, body, &[]);
    }

    fn add_body(&mut self, resource: &str, body: &Body, path: &[PathStep]) {
        let below = |name: &str| [path, &[PathStep::Name(name.to_owned())]].concat();
        for it in body.attributes() {
            if path.is_empty() && ["count", "for_each"].contains(&it.key.as_str()) {
                let mut sources = Sources::default();
                sources.visit_expr(&it.value);
                self.mixed.append(&mut sources.inputs);
            } else {
                self.add_value(resource, &it.value, below(it.key.as_str()));
            }
        }
        for block in body.blocks().filter(|it| !it.has_ident("lifecycle")) {
            let name = block.ident.as_str();
            let is_only_one = body.get_blocks(name).count() == 1;
            if is_only_one && block.labels.is_empty() {
                let path = [below(name), vec![PathStep::Index(0)]].concat();
                self.add_body(resource, &block.body, &path);
            } else {
                self.add_mixed(&block.body);
            }
        }
    }

    fn add_value(&mut self, resource: &str, value: &Expression, path: Vec<PathStep>) {
        let fields = value.as_object();
        if let Some(fields) = fields.filter(|it| it.iter().all(|it| key_name(it.0).is_some())) {
            for (key, field) in fields {
                let step = PathStep::Name(key_name(key).unwrap_or_default().to_owned());
                self.add_value(resource, field.expr(), [&path[..], &[step]].concat());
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

    fn add_mixed(&mut self, body: &Body) {
        let mut sources = Sources::default();
        sources.visit_body(body);
        self.mixed.append(&mut sources.inputs);
    }
}

/// An expression's code, less the comments and spaces around it.
fn code(expression: &Expression) -> String {
    let mut bare = expression.clone();
    hcl_edit::Decorate::decor_mut(&mut bare).clear();
    bare.to_string()
}
