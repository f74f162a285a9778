//! Finds the value that `NAME.PATH` stands for.

use std::sync::Arc;

use super::placeholders::Path;
use super::{Expander, MAX_CHAIN, Site, typing};
use crate::blueprint::Input;
use crate::trail::Trail;
use crate::yaml::MAX_DEPTH;
use crate::{Given, Kind, Node, Span, suggest};

/// A trail names no more variables than this, so that its size does not grow with a value's.
const MAX_NAMED: usize = 16;

type Value = Arc<(Span, Node)>;

impl Expander<'_> {
    /// A copy of the value at `path`, whose positions also name `at`, the place that reads it.
    pub(super) fn read(&mut self, path: &Path, at: &Span, site: &Site) -> Option<Node> {
        let (first, rest) = match path.steps.split_first() {
            Some((first, rest)) => (*first, rest),
            None => ("", &[][..]),
        };
        let held;
        let (name, given, whole, steps) = match (path.name, site.each) {
            ("yiac", _) => {
                let text = self
                    .builtins
                    .get(first, at)
                    .map_err(|error| self.errors.push(error));
                held = Arc::new((at.clone(), Node::quoted(text.ok()??, at)));
                return self.descend(&held.1, rest, path, at).cloned();
            }
            ("each", None) => {
                let help = "`each` works only inside an entry that has `for_each`";
                return self.fail(at, "there is no loop here", help);
            }
            ("each", Some((key, _))) if first == "key" => ("each.key", &key.span, key, rest),
            ("each", Some((key, value))) if first == "value" => {
                ("each.value", &key.span, value, rest)
            }
            ("each", Some(_)) => {
                let message = format!("there is no variable `{}`", path.written);
                return self.fail(at, message, "write `each.key` or `each.value`");
            }
            (name, _) => {
                held = self.named(name, at, site)?;
                (name, &held.0, &held.1, &path.steps[..])
            }
        };
        let value = self.descend(whole, steps, path, at)?;
        self.add(value.measure().0, at)?;
        let around = site.trail.clone().or_else(|| self.blueprint_trail());
        let trail = Trail {
            read_at: Some(at.clone()),
            variables: vec![Given {
                name: name.to_owned(),
                span: given.clone(),
            }],
            ..around.as_deref().cloned().unwrap_or_default()
        };
        let mut copy = value.clone();
        retrace(&mut copy, &Arc::new(trail));
        Some(copy)
    }

    /// A blueprint reads only its inputs, and the entries that a folder adds to it read those before the variables.
    fn named(&mut self, name: &str, at: &Span, site: &Site) -> Option<Value> {
        let blueprint = self.used.map(|it| it.blueprint);
        let inputs = blueprint.filter(|it| site.is_entry || it.holds(at));
        let inputs = inputs.map(|it| &it.inputs);
        if inputs.is_some_and(|all| all.contains_key(name)) {
            return self.input(name);
        }
        let vars = self.vars?;
        if vars.get(name).is_some() {
            return self.variable(name);
        }
        let inputs = inputs
            .into_iter()
            .flat_map(|all| all.keys().map(String::as_str));
        let help = match suggest(name, vars.names().chain(inputs)) {
            near if near.ends_with('?') => near,
            _ => format!(
                "add `{name}` under `vars` in {}'s settings; to put an entry's value in text, use `!join` with `!ref`",
                self.builtins.environment
            ),
        };
        self.fail(at, format!("there is no variable `{name}`"), help)
    }

    fn variable(&mut self, name: &str) -> Option<Value> {
        if let Some(known) = self.variables.get(name) {
            return known.clone();
        }
        let (given, written) = self.vars?.get(name)?;
        let value = self.evaluate(written, &Site::default());
        let value = value.map(|value| Arc::new((given.clone(), value)));
        self.variables.insert(name.to_owned(), value.clone());
        value
    }

    /// An input takes `with`, else the variable of its name, else its default.
    pub(super) fn input(&mut self, name: &str) -> Option<Value> {
        if let Some(known) = self.inputs.get(name) {
            return known.clone();
        }
        let used = self.used?;
        let input = used.blueprint.inputs.get(name)?;
        let site = Site {
            trail: self.blueprint_trail(),
            ..Site::default()
        };
        let found = if let Some((key, written)) = used.given(name) {
            self.evaluate(written, &site)
                .map(|it| (key.span.clone(), it))
        } else if self.vars?.get(name).is_some() {
            self.variable(name)
                .map(Arc::unwrap_or_clone)
                .map(|(given, mut value)| {
                    retrace(&mut value, &used.trail);
                    (given, value)
                })
        } else if let Some(default) = &input.default {
            self.defaulted_inputs.push(name.to_owned());
            self.evaluate(default, &site)
                .map(|it| (input.span.clone(), it))
        } else {
            self.lacks(name, input)
        };
        let value = found.and_then(|(given, mut value)| {
            typing::check(&mut value, name, input, self.errors)?;
            Some(Arc::new((given, value)))
        });
        self.inputs.insert(name.to_owned(), value.clone());
        value
    }

    fn lacks<T>(&mut self, name: &str, input: &Input) -> Option<T> {
        // A misspelt input is one mistake, not two.
        let used = self.used.filter(|it| !it.has_unknown_input)?;
        let message = format!(
            "{} gives no value for the input `{name}` of the blueprint `{}`",
            used.instance.stack, used.instance.blueprint
        );
        let help = format!(
            "add `{name}` under `with` or `vars`; {} declares it as {}",
            input.span,
            input.shape.describe().0
        );
        self.fail(&used.instance.used_at, message, help)
    }

    /// Expands the value that is given for a variable or an input.
    fn evaluate(&mut self, written: &Node, site: &Site) -> Option<Node> {
        if self.chain >= MAX_CHAIN {
            let message = format!("a value passes through more than {MAX_CHAIN} variables");
            return self.fail(&written.span, message, "write one of them out");
        }
        let mut value = written.clone();
        self.chain += 1;
        let filled = self.fill(&mut value, site, 0);
        self.chain -= 1;
        filled.map(|()| value)
    }

    /// Follows keys and indexes into a value. Everything inside null is null.
    fn descend<'n>(
        &mut self,
        mut value: &'n Node,
        steps: &[&str],
        path: &Path,
        at: &Span,
    ) -> Option<&'n Node> {
        for step in steps {
            let (next, help) = match &value.kind {
                Kind::Null => break,
                Kind::Map(pairs) => {
                    if let Some((_, found)) = pairs.iter().find(|(key, _)| key.key() == *step) {
                        value = found;
                        continue;
                    }
                    (None, suggest(step, pairs.iter().map(|(key, _)| key.key())))
                }
                Kind::List(items) => (
                    step.parse().ok().and_then(|index: usize| items.get(index)),
                    format!("its length is {}, and indexes start at 0", items.len()),
                ),
                Kind::Scalar { .. } => (None, "remove that part of the path".to_owned()),
                Kind::Tagged(tag, _) => (
                    None,
                    format!(
                        "only the engine knows what `{}` gives, so pass that part itself",
                        tag.name()
                    ),
                ),
            };
            let Some(next) = next else {
                let message = format!(
                    "cannot read `{}`: {} at {} has no `{step}`",
                    path.written,
                    value.describe(),
                    value.span
                );
                return self.fail(at, message, help);
            };
            value = next;
        }
        Some(value)
    }

    /// Like `read`, for a value that will stand `depth` levels deep, and may be no deeper than a file.
    pub(super) fn read_into(
        &mut self,
        path: &Path,
        at: &Span,
        site: &Site,
        depth: usize,
    ) -> Option<Node> {
        // Working out a variable recurses, so its depth must be bounded before its value is known too.
        if self.nesting <= 2 * MAX_DEPTH {
            self.nesting += depth;
            let value = self.read(path, at, site);
            self.nesting -= depth;
            if depth + value.as_ref()?.measure().1 <= MAX_DEPTH {
                return value;
            }
        }
        let message = format!("this value would be nested more than {MAX_DEPTH} levels deep");
        self.fail(at, message, "flatten it")
    }
}

/// Adds the variables that `more` came from to `trail`.
pub(super) fn add_variables(trail: &mut Trail, more: &Span) {
    for given in more.trail.iter().flat_map(|it| &it.variables) {
        let is_new = !trail.variables.iter().any(|it| it.name == given.name);
        if is_new && trail.variables.len() < MAX_NAMED {
            trail.variables.push(given.clone());
        }
    }
}

/// Gives every position in `node` the trail, and keeps the variables that each part already came from.
pub(crate) fn retrace(node: &mut Node, trail: &Arc<Trail>) {
    // Neighbours mostly share their old trail, and then share the new one.
    let mut last: Option<(Arc<Trail>, Arc<Trail>)> = None;
    node.visit_mut(&mut |node| {
        let new = match (node.span.trail.clone(), &last) {
            (Some(old), Some((same, new))) if Arc::ptr_eq(&old, same) => new.clone(),
            (Some(old), _) if !old.variables.is_empty() => {
                let mut longer = Trail::clone(trail);
                add_variables(&mut longer, &node.span);
                last.insert((old, Arc::new(longer))).1.clone()
            }
            _ => trail.clone(),
        };
        node.span.trail = Some(new);
    });
}
