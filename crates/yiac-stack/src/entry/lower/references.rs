//! Lowers `!ref`.

use yiac_config::{Data, Node, Span, suggest};

use super::{Edge, Lower, MAX_SUGGESTIONS, environment, local_name, output_variable};
use crate::address::reference::{PathStep, Reference, reach, traversal};
use crate::address::{Class, Key};

impl Lower<'_> {
    pub(super) fn reference(&mut self, written: &Node) -> Option<Data> {
        let span = &written.span;
        let parsed = Reference::parse(written.key());
        let other = parsed
            .as_ref()
            .and_then(|it| self.scope.find_stack(self.stack, it.stack.as_ref()?));
        if let Some((reference, stack)) = parsed
            .as_ref()
            .zip(other.filter(|&at| self.scope.codes[at].is_some()))
        {
            return self.output(stack, reference, span);
        }
        let is_output = |it: &&Reference| it.key.class == Class::Module && it.key.kind == "output";
        if let Some(reference) = parsed.as_ref().filter(is_output) {
            return self.other_stacks_output(reference, span);
        }
        let Some((reference, (PathStep::Name(attribute), rest))) = parsed
            .as_ref()
            .and_then(|it| Some((it, it.path.split_first()?)))
        else {
            let help = "write `!ref [STACK:]TYPE.NAME.ATTRIBUTE`, or `TYPE[\"a.b\"].ATTRIBUTE` for an awkward name";
            return self.fail(span, "this is not a reference", help);
        };
        let stack = self.locate(reference, span)?;
        let attribute = Some(attribute.clone());
        self.read(
            Edge {
                stack,
                key: reference.key.clone(),
                attribute,
                by_name: false,
                span: span.clone(),
            },
            rest,
        )
    }

    /// The stack that holds the entry which `reference` names.
    pub fn locate(&mut self, reference: &Reference, span: &Span) -> Option<usize> {
        let stack = self.stack_of(reference, span)?;
        let (scope, key) = (self.scope, &reference.key);
        if scope.entries[stack].all.contains_key(key) {
            return Some(stack);
        }
        if scope.incomplete.contains(&stack) || scope.lacks_prefix(stack, key) {
            return None;
        }
        let other_class = [Class::Resource, Class::Data, Class::Module]
            .map(|class| Key {
                class,
                ..key.clone()
            })
            .into_iter()
            .find(|it| scope.entries[stack].all.contains_key(it));
        if let Some(meant) = other_class {
            let message = format!("{} has no entry `{key}`", scope.ids[stack]);
            return self.fail(span, message, format!("did you mean `{meant}`?"));
        }
        if let Some(help) = scope.entries[stack].loops.advice(key) {
            return self.fail(
                span,
                format!("{} has no entry `{key}`", scope.ids[stack]),
                help,
            );
        }
        let elsewhere = scope
            .below(environment(scope.ids[stack]))
            .find(|&at| scope.entries[at].all.contains_key(key));
        let help = match elsewhere.and_then(|at| scope.ids[at].rsplit('/').next()) {
            Some(other) => format!("did you mean `{other}:{key}`?"),
            None if self.errors.len() >= MAX_SUGGESTIONS => "check its name".into(),
            None => {
                let known: Vec<_> = scope.entries[stack]
                    .all
                    .keys()
                    .map(Key::to_string)
                    .collect();
                suggest(&key.to_string(), known.iter().map(String::as_str))
            }
        };
        self.fail(
            span,
            format!("{} has no entry `{key}`", scope.ids[stack]),
            help,
        )
    }

    fn stack_of(&mut self, reference: &Reference, span: &Span) -> Option<usize> {
        match &reference.stack {
            Some(name) => self.stack_named(name, span),
            None => Some(self.stack),
        }
    }

    pub(super) fn stack_named(&mut self, name: &str, span: &Span) -> Option<usize> {
        self.stack_or_hint(name, span, "")
    }

    /// `hint` ends the error's help, if there is no such stack.
    pub fn stack_or_hint(&mut self, name: &str, span: &Span, hint: &str) -> Option<usize> {
        self.scope.find_stack(self.stack, name).or_else(|| {
            if self.scope.may_lack_stacks {
                return None;
            }
            self.fail(
                span,
                format!("there is no stack `{name}`"),
                self.scope.suggest_stack(self.stack, name) + hint,
            )
        })
    }

    /// The expression for the value that `edge` reads, followed by the path `rest`. The edge is recorded.
    pub(super) fn read(&mut self, edge: Edge, rest: &[PathStep]) -> Option<Data> {
        let attribute = edge.attribute.clone()?;
        if edge.key.class == Class::Module {
            let outputs = &self.scope.catalog.get(&edge.key.kind)?.module.outputs;
            if !outputs.contains_key(&attribute) {
                if self.scope.lacks_prefix(edge.stack, &edge.key) {
                    return None;
                }
                let help = suggest(&attribute, outputs.keys().map(String::as_str));
                return self.fail(
                    &edge.span,
                    format!("`{}` has no output `{attribute}`", edge.key),
                    help,
                );
            }
        }
        let value = match edge.stack == self.stack {
            true => edge.key.address() + &traversal(&[PathStep::Name(attribute)]),
            false => format!(
                "local.{}",
                local_name(self.scope.ids[edge.stack], &edge.key, &attribute)
            ),
        };
        let value = self.marked_if_copy(reach(value, rest), &edge, rest);
        self.uses.edges.push(edge);
        Some(Data::Code(value))
    }

    /// The expression for one of the `outputs` of another YAML stack.
    fn other_stacks_output(&mut self, reference: &Reference, span: &Span) -> Option<Data> {
        let stack = self.stack_of(reference, span)?;
        let (scope, name) = (self.scope, &reference.key.name);
        let declared = &scope.entries[stack].outputs;
        if stack == self.stack {
            return self.fail(
                span,
                "a stack cannot read its own outputs",
                "refer to the entry that has the value, or write `STACK:output.NAME` for another stack's",
            );
        }
        if !declared.contains_key(name) {
            let help = match declared.is_empty() {
                _ if scope.incomplete.contains(&stack) => return None,
                true => "declare it under `outputs` in that stack".to_owned(),
                false => suggest(name, declared.keys().map(String::as_str)),
            };
            return self.fail(
                span,
                format!("{} has no output `{name}`", scope.ids[stack]),
                help,
            );
        }
        let edge = Edge {
            stack,
            key: Key::output(name),
            attribute: Some(name.clone()),
            by_name: false,
            span: span.clone(),
        };
        self.read(edge, &reference.path)
    }

    /// The expression for an output of an existing stack.
    fn output(&mut self, stack: usize, reference: &Reference, span: &Span) -> Option<Data> {
        let (id, name) = (self.scope.ids[stack], &reference.key.name);
        if reference.key.kind != "output" {
            return self.fail(
                span,
                format!("`{id}` has its own code, so only its outputs can be read"),
                format!("write `{id}:output.NAME`"),
            );
        }
        if let Some(known) = self.scope.codes[stack]
            .as_ref()?
            .outputs
            .as_ref()
            .filter(|known| !known.contains(name))
        {
            return self.fail(
                span,
                format!("`{id}` has no output `{name}`"),
                suggest(name, known.iter().map(String::as_str)),
            );
        }
        self.uses.outputs.push((stack, name.clone(), span.clone()));
        let value = format!("jsondecode(var.{})", output_variable(id, name));
        Some(Data::Code(reach(value, &reference.path)))
    }
}
