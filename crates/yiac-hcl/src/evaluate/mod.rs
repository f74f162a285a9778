//! Works out, as far as it can, the texts that an expression may give.
//!
//! It may name texts that never occur, but never leaves one out: what it cannot follow becomes [`UNKNOWN`]. Only the
//! part of a value that is asked for is worked out, so a large object costs little.

mod folders;
mod functions;
mod names;
mod place;

use std::collections::BTreeSet;

pub(crate) use functions::matching;
use hcl_edit::expr::{BinaryOperator, Expression, ObjectKey, UnaryOperator};
use hcl_edit::template::Element;
use hcl_edit::visit::{Visit, visit_expr};
pub(crate) use names::dotted;
pub(crate) use place::{Binding, Call, Code, Context, Place, Role};

use crate::text::{NULL, TOP, UNKNOWN, is_plain};

/// How many expressions one value may take to work out, and how deep they may lie.
const MAX_STEPS: usize = 2_000;
const MAX_DEPTH: usize = 48;
/// Following the variables behind a value must reach all of it.
const MAX_TRACED_STEPS: usize = 100_000;
const MAX_CHOICES: usize = 64;
const MAX_TEXT_BYTES: usize = 64 << 10;

/// Each text that a value may be. It is empty if there is no such value, as for a key that an object lacks.
pub(crate) type Choices = Vec<String>;

/// One step from a value to a part of it.
#[derive(Clone)]
pub(crate) enum Step {
    Named(String),
    AnyItem,
    AnyKey,
}

pub(crate) fn named(name: &str) -> Step {
    Step::Named(name.to_owned())
}

fn unknown() -> Choices {
    vec![UNKNOWN.to_string()]
}

fn prepend(step: Step, rest: &[Step]) -> Vec<Step> {
    [&[step], rest].concat()
}

/// The one plain text that it is, if it is known.
fn only(choices: &[String]) -> Option<&str> {
    match choices {
        [text] if is_plain(text) => Some(text),
        _ => None,
    }
}

/// Each of `starts` followed by each of `ends`.
fn concatenate(starts: &[String], ends: &[String]) -> Choices {
    let join = |start: &String, end: &String| match end.strip_prefix("./") {
        // A file's name from `fileset` begins so, and may be joined to the start of a name.
        Some(rest) if rest.starts_with(UNKNOWN) && !start.is_empty() => start.clone() + rest,
        _ => start.clone() + end,
    };
    let ends = || ends.iter().filter(|end| *end != NULL);
    let all = (starts.iter()).flat_map(|start| ends().map(move |end| join(start, end)));
    tidy(all.collect())
}

/// Drops repeats. Too many choices become the start that they share.
fn tidy(mut choices: Choices) -> Choices {
    choices.sort_unstable();
    choices.dedup();
    if choices.len() <= MAX_CHOICES && choices.iter().all(|it| it.len() <= MAX_TEXT_BYTES) {
        return choices;
    }
    let (first, last) = (&choices[0], &choices[choices.len() - 1]);
    let pairs = first.chars().zip(last.chars()).take(1024);
    let shared = pairs.map_while(|(a, b)| (a == b).then_some(a));
    vec![shared.chain([UNKNOWN]).collect()]
}

/// What a walk takes a root's variable for.
#[derive(Clone, Copy, PartialEq)]
enum RootVariables {
    Unknown,
    /// Unknown, or any value that the repository gives it.
    AlsoWritten,
}

/// One evaluation.
struct Walk {
    steps: usize,
    depth: usize,
    root_variables: RootVariables,
    /// The variables that `get_env` was asked for, if they are wanted.
    variables: Option<BTreeSet<String>>,
}

impl Place<'_> {
    /// What the part of `expression` at `steps` may be, nulls aside.
    pub fn choices(&self, expression: &Expression, steps: &[Step]) -> Choices {
        self.walk(expression, steps, RootVariables::Unknown)
    }

    /// The choices for a path. A root's variable may lead out of the folder that the path starts in, so its written values count too.
    pub fn paths(&self, expression: &Expression, steps: &[Step]) -> Choices {
        let mut choices = self.choices(expression, steps);
        if choices.iter().any(|it| it.contains(UNKNOWN)) {
            choices.extend(self.walk(expression, steps, RootVariables::AlsoWritten));
            choices.sort_unstable();
            choices.dedup();
        }
        choices
    }

    fn walk(
        &self,
        expression: &Expression,
        steps: &[Step],
        root_variables: RootVariables,
    ) -> Choices {
        let mut walk = Walk {
            steps: MAX_STEPS,
            depth: 0,
            root_variables,
            variables: None,
        };
        let mut choices = walk.value(self, expression, steps);
        choices.retain(|it| it != NULL);
        choices
    }

    /// The text of `expression`, if it is known. A boolean is `true` or `false`.
    pub fn text(&self, expression: &Expression) -> Option<String> {
        only(&self.choices(expression, &[])).map(str::to_owned)
    }

    /// The environment variables that decide the part of `expression` at `steps`.
    pub fn variables_behind(&self, expression: &Expression, steps: &[Step]) -> BTreeSet<String> {
        let mut walk = Walk {
            steps: MAX_TRACED_STEPS,
            depth: 0,
            root_variables: RootVariables::Unknown,
            variables: Some(BTreeSet::new()),
        };
        walk.value(self, expression, steps);
        walk.variables.unwrap_or_default()
    }
}

impl Walk {
    fn value(&mut self, place: &Place, expression: &Expression, steps: &[Step]) -> Choices {
        if self.steps == 0 || self.depth == MAX_DEPTH {
            return unknown();
        }
        self.steps -= 1;
        self.depth += 1;
        let choices = self.by_form(place, expression, steps);
        self.depth -= 1;
        tidy(choices.unwrap_or_else(|| self.not_followed(place, expression)))
    }

    fn all<'e>(
        &mut self,
        place: &Place,
        expressions: impl IntoIterator<Item = &'e Expression>,
        steps: &[Step],
    ) -> Choices {
        (expressions.into_iter())
            .flat_map(|it| self.value(place, it, steps))
            .collect()
    }

    fn by_form(&mut self, place: &Place, node: &Expression, steps: &[Step]) -> Option<Choices> {
        Some(match (node, steps) {
            (Expression::Parenthesis(inner), _) => self.value(place, inner.inner(), steps),
            (Expression::Variable(_) | Expression::Traversal(_), _) => {
                self.reference(place, node, steps)?
            }
            (Expression::FuncCall(call), _) => self.call(place, call, steps)?,
            (Expression::Conditional(it), _) => {
                match only(&self.value(place, &it.cond_expr, &[])) {
                    Some("true") => self.value(place, &it.true_expr, steps),
                    Some("false") => self.value(place, &it.false_expr, steps),
                    _ => self.all(place, [&it.true_expr, &it.false_expr], steps),
                }
            }
            (Expression::StringTemplate(template), _) => {
                match Vec::from_iter(template.iter())[..] {
                    // One interpolation alone keeps its value's type.
                    [Element::Interpolation(part)] => self.value(place, &part.expr, steps),
                    _ if steps.is_empty() => self.template(place, template.iter()),
                    _ => Vec::new(),
                }
            }
            (Expression::HeredocTemplate(it), []) => self.template(place, it.template.iter()),
            (Expression::String(text), []) => vec![text.value().clone()],
            (Expression::Bool(value), []) => vec![value.value().to_string()],
            (Expression::Number(number), []) => vec![number.value().to_string()],
            (Expression::Null(_), []) => vec![NULL.to_owned()],
            (
                Expression::String(_)
                | Expression::HeredocTemplate(_)
                | Expression::Bool(_)
                | Expression::Number(_)
                | Expression::Null(_),
                _,
            ) => Vec::new(),
            (Expression::Array(items), [Step::AnyItem | Step::Named(_), rest @ ..]) => {
                self.all(place, items.iter(), rest)
            }
            (Expression::Object(fields), [step, rest @ ..]) => {
                let mut found = Vec::new();
                for (key, value) in fields.iter() {
                    let keys = match key {
                        ObjectKey::Ident(name) => vec![name.as_str().to_owned()],
                        ObjectKey::Expression(key) => self.value(place, key, &[]),
                    };
                    match step {
                        Step::AnyKey => found.extend(keys),
                        Step::Named(name) if keys.iter().all(|it| is_plain(it) && it != name) => {}
                        _ => found.extend(self.value(place, value.expr(), rest)),
                    }
                }
                found
            }
            (Expression::ForExpr(it), [step, rest @ ..]) => {
                let part = match step {
                    Step::AnyKey => it.key_expr.as_ref()?,
                    _ if it.grouping => return None,
                    _ => &it.value_expr,
                };
                let binding = Binding::of_loop(&it.intro, place);
                self.value(&place.with(&binding), part, rest)
            }
            (Expression::UnaryOp(it), []) if *it.operator == UnaryOperator::Not => {
                let value: bool = only(&self.value(place, &it.expr, &[]))?.parse().ok()?;
                vec![(!value).to_string()]
            }
            (Expression::BinaryOp(it), []) => {
                let [left, right] = [&it.lhs_expr, &it.rhs_expr].map(|side| {
                    let choices = self.value(place, side, &[]);
                    (choices.len() == 1 && !choices[0].contains([UNKNOWN, TOP])).then_some(choices)
                });
                let is =
                    |side: &Option<Choices>, text: &str| side.as_deref() == Some(&[text.into()]);
                let result = match *it.operator {
                    BinaryOperator::Eq => left? == right?,
                    BinaryOperator::NotEq => left? != right?,
                    BinaryOperator::And if is(&left, "false") || is(&right, "false") => false,
                    BinaryOperator::And if is(&left, "true") && is(&right, "true") => true,
                    BinaryOperator::Or if is(&left, "true") || is(&right, "true") => true,
                    BinaryOperator::Or if is(&left, "false") && is(&right, "false") => false,
                    _ => return None,
                };
                vec![result.to_string()]
            }
            _ => return None,
        })
    }

    fn template<'e>(&mut self, place: &Place, parts: impl Iterator<Item = &'e Element>) -> Choices {
        parts.fold(vec![String::new()], |text, part| {
            let part = match part {
                Element::Literal(part) => vec![part.value().clone()],
                Element::Interpolation(part) => self.value(place, &part.expr, &[]),
                Element::Directive(_) => {
                    self.trace(place, |parts| parts.visit_element(part));
                    unknown()
                }
            };
            concatenate(&text, &part)
        })
    }

    /// The value is unknown, but the variables behind its parts still decide it.
    fn not_followed(&mut self, place: &Place, expression: &Expression) -> Choices {
        self.trace(place, |parts| visit_expr(parts, expression));
        unknown()
    }

    fn trace(&mut self, place: &Place, visit: impl FnOnce(&mut Parts)) {
        if self.variables.is_some() {
            visit(&mut Parts { walk: self, place });
        }
    }
}

/// Works out each expression directly inside another.
struct Parts<'w> {
    walk: &'w mut Walk,
    place: &'w Place<'w>,
}

impl Visit for Parts<'_> {
    fn visit_expr(&mut self, node: &Expression) {
        self.walk.value(self.place, node, &[]);
    }
}
