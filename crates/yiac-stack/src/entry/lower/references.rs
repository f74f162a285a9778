//! Lowers `!ref`.

use yiac_config::{Data, Node, Span, suggest};

use super::{Edge, Lower, MAX_SUGGESTIONS, environment, local_name, output_variable};
use crate::address::reference::{PathStep, Reference, traversal};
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
        let stack = reference
            .stack
            .as_ref()
            .map_or(Some(self.stack), |name| self.stack_named(name, span))?;
        let (scope, key) = (self.scope, &reference.key);
        if scope.entries[stack].all.contains_key(key) {
            return Some(stack);
        }
        if scope.incomplete.contains(&stack) {
            return None;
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

    pub(super) fn stack_named(&mut self, name: &str, span: &Span) -> Option<usize> {
        self.scope.find_stack(self.stack, name).or_else(|| {
            self.fail(
                span,
                format!("there is no stack `{name}`"),
                self.scope.suggest_stack(self.stack, name),
            )
        })
    }

    /// The expression for the value that `edge` reads, followed by the path `rest`. The edge is recorded.
    pub(super) fn read(&mut self, edge: Edge, rest: &[PathStep]) -> Option<Data> {
        let attribute = edge.attribute.clone()?;
        if edge.key.class == Class::Module {
            let outputs = &self.scope.catalog.get(&edge.key.kind)?.module.outputs;
            if !outputs.contains_key(&attribute) {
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
        self.uses.edges.push(edge);
        Some(Data::Code(value + &traversal(rest)))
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
        Some(Data::Code(format!(
            "jsondecode(var.{}){}",
            output_variable(id, name),
            traversal(&reference.path)
        )))
    }
}
