//! Follows a name, such as `local.a`, `each.value` or `data.a.b.c`, to the expression that it stands for.

use hcl_edit::expr::{Expression, TraversalOperator};
use hcl_edit::structure::Block;

use super::{
    Binding, Choices, Code, Place, Role, RootVariables, Step, Walk, named, only, prepend, unknown,
};
use crate::attribute;
use crate::text::{NULL, child, parent};

/// The parts of a dotted name.
pub(crate) fn dotted(expression: &Expression) -> Option<Vec<&str>> {
    let traversal = expression.as_traversal()?;
    let steps = traversal.operators.iter().map(|step| match step.value() {
        TraversalOperator::GetAttr(name) => Some(name.as_str()),
        _ => None,
    });
    [traversal.expr.as_variable().map(|it| it.as_str())]
        .into_iter()
        .chain(steps)
        .collect()
}

impl Walk {
    pub(super) fn reference(
        &mut self,
        place: &Place,
        node: &Expression,
        rest: &[Step],
    ) -> Option<Choices> {
        let Expression::Traversal(traversal) = node else {
            return self.name(place, node.as_variable()?.as_str(), rest);
        };
        let mut steps = Vec::new();
        for operator in &traversal.operators {
            steps.push(match operator.value() {
                TraversalOperator::GetAttr(name) => named(name.as_str()),
                TraversalOperator::Index(key) => {
                    only(&self.value(place, key, &[])).map_or(Step::AnyItem, named)
                }
                TraversalOperator::LegacyIndex(_) => Step::AnyItem,
                TraversalOperator::AttrSplat(_) | TraversalOperator::FullSplat(_) => return None,
            });
        }
        steps.extend_from_slice(rest);
        Some(self.value(place, &traversal.expr, &steps))
    }

    fn name(&mut self, place: &Place, first: &str, steps: &[Step]) -> Option<Choices> {
        if let Some(found) = self.loop_variable(place, first, steps) {
            return Some(found);
        }
        if first == "values" {
            return self.unit_values(place, steps);
        }
        let [Step::Named(name), rest @ ..] = steps else {
            return None;
        };
        let (context, code) = (place.context, place.code);
        match (first, name.as_str(), rest) {
            ("path", "module", []) => Some(vec![context.home.absolute(&code.folder)]),
            ("path", _, []) => Some(vec![context.home.absolute(place.root)]),
            ("terraform" | "tofu", "workspace", []) => {
                Some(vec![context.declared?.workspace.clone()?])
            }
            ("local", ..) => self.attributes(place, &format!("local.{name}"), name, rest),
            ("var", ..) if code.calls.is_empty() => self.root_variable(place, name, rest),
            ("var", ..) => self.variable(place, name, rest),
            ("feature", _, [_value, rest @ ..]) if !context.declared?.is_given("TG_FEATURE") => {
                self.attributes(place, &format!("feature.{name}"), "default", rest)
            }
            ("include", ..) => {
                let (block, rest) = match code.blocks(&format!("include.{name}")).pop() {
                    Some(block) => (block, rest),
                    None => (code.blocks("include").pop()?, steps),
                };
                let paths = self.value(place, attribute(block, "path")?, &[]);
                let [path] = &paths[..] else { return None };
                self.config(place, &place.path(path)?, Some(place.root), rest)
            }
            ("data", _, [Step::Named(label), rest @ ..]) => {
                self.argument(place, &format!("data.{name}.{label}"), rest)
            }
            _ => self.argument(place, &format!("resource.{first}.{name}"), rest),
        }
    }

    fn loop_variable(&mut self, place: &Place, name: &str, steps: &[Step]) -> Option<Choices> {
        let mut loops = std::iter::successors(place.binding, |it| it.outside.binding);
        let (binding, steps) = loops.find_map(|binding| {
            let steps = match (binding.role, steps) {
                (Role::Pair(pair), _) if pair != name => return None,
                (Role::Pair(_), [Step::Named(part)]) if part == "key" => vec![Step::AnyKey],
                (Role::Pair(_), [_value, rest @ ..]) => prepend(Step::AnyItem, rest),
                (Role::Apart { value, .. }, _) if value == name => prepend(Step::AnyItem, steps),
                (Role::Apart { key, .. }, []) if key == Some(name) => vec![Step::AnyKey],
                _ => return None,
            };
            Some((binding, steps))
        })?;
        Some(self.value(&binding.outside, binding.collection, &steps))
    }

    /// The attribute `key` of the blocks called `name`. `None` if none has it.
    fn attributes(
        &mut self,
        place: &Place,
        name: &str,
        key: &str,
        steps: &[Step],
    ) -> Option<Choices> {
        let top = Place {
            binding: None,
            ..*place
        };
        let mut found = None::<Choices>;
        for block in place.code.blocks(name) {
            if let Some(value) = attribute(block, key) {
                let binding = Binding::of_block(block, &top);
                let choices = self.value(&top.within(&binding), value, steps);
                found.get_or_insert_default().extend(choices);
            }
        }
        found
    }

    /// What a resource or a data source was given, which it gives back under the same name.
    fn argument(&mut self, place: &Place, name: &str, steps: &[Step]) -> Option<Choices> {
        let is_repeated = |block: &&Block| {
            attribute(block, "count").is_some() || attribute(block, "for_each").is_some()
        };
        let instance = usize::from(place.code.blocks(name).iter().any(is_repeated));
        let [Step::Named(key), rest @ ..] = steps.get(instance..)? else {
            return None;
        };
        let key = match (name.split('.').nth(1)?, key.as_str()) {
            ("terraform_data", "output") => "input",
            ("null_data_source", "outputs") => "inputs",
            (_, key) => key,
        };
        self.attributes(place, name, key, rest)
    }

    /// A root's variable may come from anywhere, but most often from its default, a variables file or `env`.
    fn root_variable(&mut self, place: &Place, name: &str, steps: &[Step]) -> Option<Choices> {
        if self.root_variables == RootVariables::Unknown {
            return None;
        }
        let default = self.attributes(place, &format!("variable.{name}"), "default", steps);
        let mut found = [unknown(), default.unwrap_or_default()].concat();
        let files = place.code.var_files.iter();
        for file in files.filter_map(|it| place.context.parse(it).ok()) {
            let value = file.body.get_attribute(name).map(|it| &it.value);
            found.extend(self.all(place, value, steps));
        }
        let declared = place.context.declared.filter(|_| steps.is_empty());
        found.extend(declared.and_then(|it| it.env.get(&format!("TF_VAR_{name}")).cloned()));
        Some(found)
    }

    /// What the calls of a module give its variable.
    fn variable(&mut self, place: &Place, name: &str, steps: &[Step]) -> Option<Choices> {
        let (mut found, mut has_default) = (Vec::new(), false);
        for call in &place.code.calls {
            let caller = Place {
                code: &place.modules[call.caller],
                ..*place
            };
            let given = self.attributes(&caller, &call.block, name, steps);
            has_default |= given
                .as_ref()
                .is_none_or(|it| it.iter().any(|it| it == NULL));
            found.extend(given.unwrap_or_default());
        }
        let variable = format!("variable.{name}");
        if has_default {
            let default = self.attributes(place, &variable, "default", steps);
            found.extend(default.unwrap_or_else(unknown));
        }
        // An `optional` in the type gives a part a default of its own, or null.
        let types = place.code.blocks(&variable);
        let mut types = types.iter().filter_map(|it| attribute(it, "type"));
        if !steps.is_empty() && types.any(|it| it.to_string().contains("optional")) {
            found.extend(unknown());
        }
        Some(found)
    }

    /// A part of the Terragrunt file at `path`, which is worked out in `root`, or else in its own folder.
    pub(super) fn config(
        &mut self,
        place: &Place,
        path: &str,
        root: Option<&str>,
        steps: &[Step],
    ) -> Option<Choices> {
        let code = Code::new(parent(path), vec![place.context.parse(path).ok()?]);
        let place = Place::new(place.context, root.unwrap_or(&code.folder), &code);
        let body = &code.files[0].body;
        match steps {
            [Step::Named(first), Step::Named(name), rest @ ..] if first == "locals" => {
                let found = self.attributes(&place, &format!("local.{name}"), name, rest);
                found.or(code.files[0].unparsed.is_none().then(Vec::new))
            }
            [Step::Named(first), rest @ ..] if body.has_attribute(first) => {
                let mut found = self.value(&place, &body.get_attribute(first)?.value, rest);
                // What it includes is merged into it.
                found.extend(body.has_blocks("include").then(unknown).unwrap_or_default());
                Some(found)
            }
            [Step::Named(block), Step::Named(key), rest @ ..] => {
                self.attributes(&place, block, key, rest)
            }
            _ => {
                self.trace(&place, |parts| {
                    let locals = body.get_blocks("locals");
                    locals.for_each(|it| hcl_edit::visit::Visit::visit_block(parts, it))
                });
                None
            }
        }
    }

    /// `values`, which a unit gets from the block that generates it, or from a file beside it.
    fn unit_values(&mut self, place: &Place, steps: &[Step]) -> Option<Choices> {
        let Some(unit) = &place.context.generated_by else {
            let file = child(&place.context.folder, "terragrunt.values.hcl");
            return self.config(place, &file, None, steps);
        };
        let found = self.attributes(&unit.place(), &unit.name, "values", steps);
        Some(found.unwrap_or_default())
    }
}
