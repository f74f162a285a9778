//! How a piece of YAML reached its stack, so that every value can be followed to its line.

use std::sync::Arc;

pub use yiac_types::PLATFORM_FOLDER;
use yiac_types::StackId;

use crate::{Kind, Node, Span};

/// One stack's use of a blueprint.
#[derive(Debug)]
pub struct Instance {
    pub stack: StackId,
    pub blueprint: String,
    /// The stack's name under `use`.
    pub used_at: Span,
}

/// An input or a variable, and where its value is written.
#[derive(Debug, Clone)]
pub struct Given {
    pub name: String,
    pub span: Span,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Trail {
    pub instance: Option<Arc<Instance>>,
    /// The key of `for_each` that this copy of an entry was made for.
    pub loop_key: Option<Arc<str>>,
    /// The `!var` that the text took the place of.
    pub read_at: Option<Span>,
    pub variables: Vec<Given>,
}

impl Span {
    /// The use of a blueprint that brought this text into a stack.
    pub fn instance(&self) -> Option<&Instance> {
        self.trail.as_ref()?.instance.as_deref()
    }

    /// The other lines that explain this text, each with a word for it: the inputs and variables that it was made from,
    /// the `!var` that takes it, or else the stack's line under `use`.
    pub fn related(&self) -> Vec<Given> {
        let Some(trail) = &self.trail else {
            return Vec::new();
        };
        let named = |name: &str, span: &Span| Given {
            name: name.to_owned(),
            span: span.clone(),
        };
        // Where the text took the place of a `!var`, it is the first variable's value itself.
        let others = trail
            .variables
            .iter()
            .skip(usize::from(trail.read_at.is_some()));
        let taken = trail.read_at.iter().map(|span| named("!var", span));
        let mut related: Vec<_> = taken.chain(others.cloned()).collect();
        if related.is_empty() {
            related.extend(trail.instance.iter().map(|it| named("use", &it.used_at)));
        }
        related
    }

    pub fn is_platform(&self) -> bool {
        self.path().starts_with(PLATFORM_FOLDER)
    }

    /// Whether the text took the place of a `!var`.
    pub(crate) fn is_copied(&self) -> bool {
        self.trail.as_ref().is_some_and(|it| it.read_at.is_some())
    }

    /// The same text, reached by another trail.
    pub(crate) fn by(&self, trail: Option<&Arc<Trail>>) -> Self {
        let mut span = self.clone();
        span.trail = trail.cloned();
        span
    }

    /// Tells apart the copies that expansion makes of one text. `None` for text that is used where it is written.
    pub(crate) fn copy(&self) -> Option<(&str, Option<&str>)> {
        let trail = self.trail.as_ref()?;
        let stack = match &trail.instance {
            Some(instance) => instance.stack.as_str(),
            None => trail.read_at.as_ref().map_or("", Span::path),
        };
        Some((stack, trail.loop_key.as_deref()))
    }

    pub(crate) fn notes(&self) -> Vec<String> {
        let Some(trail) = &self.trail else {
            return Vec::new();
        };
        let mut notes = Vec::new();
        let mut variables = trail.variables.iter();
        if let Some(read_at) = &trail.read_at
            && let Some(Given { name, .. }) = variables.next()
        {
            notes.push(format!("{read_at} takes this value as `{name}`"));
        }
        notes.extend(variables.map(|it| format!("`{}` is given at {}", it.name, it.span)));
        notes.extend(
            trail
                .loop_key
                .iter()
                .map(|key| format!("`each.key` is `{key}`")),
        );
        notes.extend(trail.instance.iter().map(|it| {
            format!(
                "{} uses the blueprint `{}`, at {}",
                it.stack, it.blueprint, it.used_at
            )
        }));
        notes
    }
}

impl Node {
    /// The inputs and variables that this value was made from, each once.
    pub fn variables(&self) -> Vec<Given> {
        let mut found: Vec<Given> = Vec::new();
        self.visit(&mut |node| {
            for given in node.span.trail.iter().flat_map(|it| &it.variables) {
                if !found.iter().any(|known| known.name == given.name) {
                    found.push(given.clone());
                }
            }
        });
        found
    }

    /// Calls `see` on this node and on each one inside it, keys included.
    pub fn visit<'a>(&'a self, see: &mut dyn FnMut(&'a Node)) {
        see(self);
        match &self.kind {
            Kind::Null | Kind::Scalar { .. } => {}
            Kind::List(items) => items.iter().for_each(|item| item.visit(see)),
            Kind::Map(pairs) => pairs.iter().for_each(|(key, value)| {
                key.visit(see);
                value.visit(see);
            }),
            Kind::Tagged(_, inner) => inner.visit(see),
        }
    }
}
