//! Works out what a module's code gives for some inputs. It only guides a search, and the engine's plan then judges the
//! result, so whatever it cannot follow is simply `None`.

use std::cell::RefCell;
use std::collections::HashMap;

use hcl_edit::Decorated;
use hcl_edit::expr::{
    BinaryOp, BinaryOperator, Expression, ForExpr, ObjectKey, Traversal, TraversalOperator,
    UnaryOperator,
};
use hcl_edit::structure::{Block, Body, Structure};
use hcl_edit::template::Element;
use serde_json::{Map, Value, json};
use yiac_hcl::attribute;

use super::code::{Code, META, kind_of};
use super::functions::{call, number};
use crate::values::{fields, items, text_of};

/// Stands for an argument whose value could not be worked out.
pub const UNKNOWN: &str = "\u{0}unknown";

type Operators = [Decorated<TraversalOperator>];

pub struct Scope<'a> {
    code: Option<&'a Code<'a>>,
    inputs: &'a Value,
    main: &'a Value,
    /// The type and the attributes of the module's other objects.
    others: &'a [(&'a str, &'a Value)],
    locals: RefCell<HashMap<String, Option<Value>>>,
    /// The variables of the loops around the expression at hand.
    bound: RefCell<Vec<(String, Value)>>,
}

impl<'a> Scope<'a> {
    pub fn new(
        code: &'a Code<'a>,
        inputs: &'a Value,
        main: &'a Value,
        others: &'a [(&'a str, &'a Value)],
    ) -> Self {
        Self {
            code: Some(code),
            inputs,
            main,
            others,
            ..Self::empty()
        }
    }

    pub fn empty() -> Self {
        static NULL: Value = Value::Null;
        Self {
            code: None,
            inputs: &NULL,
            main: &NULL,
            others: &[],
            locals: RefCell::default(),
            bound: RefCell::default(),
        }
    }

    /// The module's outputs that can be worked out.
    pub fn outputs(&self) -> Map<String, Value> {
        let all = self.code.iter().flat_map(|code| &code.outputs);
        all.filter_map(|(name, it)| Some((name.clone(), self.value(it)?)))
            .collect()
    }

    /// The key and the arguments of each instance of a resource.
    pub fn instances(&self, body: &Body) -> Vec<(Value, Value)> {
        let meta = |name| {
            body.get_attribute(name)
                .map(|it| self.value(&it.value).unwrap_or_default())
        };
        if let Some(count) = meta("count") {
            let instance = |at: u64| {
                (
                    at.into(),
                    self.with("count", json!({ "index": at }), || self.body(body)),
                )
            };
            return (0..count.as_u64().unwrap_or_default().min(256))
                .map(instance)
                .collect();
        }
        let Some(each) = meta("for_each") else {
            return vec![(Value::Null, self.body(body))];
        };
        let instance = |(key, value): (Value, Value)| {
            let key = if each.is_array() { value.clone() } else { key };
            (
                key.clone(),
                self.with("each", json!({ "key": key, "value": value }), || {
                    self.body(body)
                }),
            )
        };
        pairs(&each).into_iter().map(instance).collect()
    }

    /// A block's arguments, with each nested block as a list, as in a plan.
    pub fn body(&self, body: &Body) -> Value {
        let mut found = Map::new();
        for structure in body.iter() {
            match structure {
                Structure::Attribute(it) if !META.contains(&it.key.as_str()) => {
                    found.insert(
                        it.key.as_str().to_owned(),
                        self.value(&it.value).unwrap_or(UNKNOWN.into()),
                    );
                }
                Structure::Block(it) if !META.contains(&it.ident.as_str()) => {
                    let (name, blocks) = match it.labels.first() {
                        Some(name) => (
                            name.as_str(),
                            self.dynamic(it, name.as_str()).unwrap_or_default(),
                        ),
                        None => (it.ident.as_str(), vec![self.body(&it.body)]),
                    };
                    let earlier = found.remove(name).unwrap_or_default();
                    let all = [items(&earlier), &blocks].concat();
                    found.extend((!all.is_empty()).then(|| (name.to_owned(), all.into())));
                }
                _ => {}
            }
        }
        found.into()
    }

    fn dynamic(&self, block: &Block, name: &str) -> Option<Vec<Value>> {
        let iterator = attribute(block, "iterator").and_then(Expression::as_variable);
        let iterator = iterator.map_or(name, |it| it.as_str());
        let content = block.body.get_blocks("content").next()?;
        let one = |(key, value)| {
            self.with(iterator, json!({ "key": key, "value": value }), || {
                self.body(&content.body)
            })
        };
        Some(
            pairs(&self.value(attribute(block, "for_each")?)?)
                .into_iter()
                .map(one)
                .collect(),
        )
    }

    pub(super) fn with<T>(&self, name: &str, value: Value, work: impl FnOnce() -> T) -> T {
        self.bound.borrow_mut().push((name.to_owned(), value));
        let result = work();
        self.bound.borrow_mut().pop();
        result
    }

    pub fn value(&self, expression: &Expression) -> Option<Value> {
        Some(match expression {
            Expression::Null(_) => Value::Null,
            Expression::Bool(it) => (*it.value()).into(),
            Expression::Number(it) => number(it.value().as_f64()?),
            Expression::String(it) => it.as_str().into(),
            Expression::Array(all) => all.iter().map(|it| self.value(it)).collect::<Option<_>>()?,
            Expression::Object(all) => {
                let pair = |(key, value): (&ObjectKey, &hcl_edit::expr::ObjectValue)| {
                    let key = match key {
                        ObjectKey::Ident(name) => name.as_str().to_owned(),
                        ObjectKey::Expression(key) => text_of(&self.value(key)?)?,
                    };
                    Some((key, self.value(value.expr())?))
                };
                all.iter().map(pair).collect::<Option<_>>()?
            }
            Expression::StringTemplate(it) => self.text(it.iter())?.into(),
            Expression::HeredocTemplate(it) => self.text(it.template.iter())?.into(),
            Expression::Parenthesis(it) => self.value(it.inner())?,
            Expression::Variable(name) => self.bound(name.as_str())?,
            Expression::Conditional(it) => match self.value(&it.cond_expr)?.as_bool()? {
                true => self.value(&it.true_expr)?,
                false => self.value(&it.false_expr)?,
            },
            Expression::FuncCall(it) => match it.name.name.as_str() {
                "try" => it.args.iter().find_map(|it| self.value(it))?,
                "can" => it.args.iter().all(|it| self.value(it).is_some()).into(),
                name => {
                    let mut arguments: Vec<_> = it
                        .args
                        .iter()
                        .map(|it| self.value(it))
                        .collect::<Option<_>>()?;
                    if it.args.expand_final() {
                        let last = arguments.pop()?;
                        arguments.extend_from_slice(items(&last));
                    }
                    call(name, &arguments)?
                }
            },
            Expression::Traversal(it) => self.traversal(it)?,
            Expression::UnaryOp(it) => match *it.operator {
                UnaryOperator::Not => (!self.value(&it.expr)?.as_bool()?).into(),
                UnaryOperator::Neg => number(-self.value(&it.expr)?.as_f64()?),
            },
            Expression::BinaryOp(it) => self.operation(it)?,
            Expression::ForExpr(it) => self.projection(it)?,
        })
    }

    pub(super) fn text<'e>(&self, parts: impl IntoIterator<Item = &'e Element>) -> Option<String> {
        let part = |part: &Element| match part {
            Element::Literal(text) => Some(text.as_str().to_owned()),
            Element::Interpolation(it) => text_of(&self.value(&it.expr)?),
            Element::Directive(_) => None,
        };
        parts.into_iter().map(part).collect()
    }

    fn bound(&self, name: &str) -> Option<Value> {
        let bound = self.bound.borrow();
        bound
            .iter()
            .rev()
            .find(|it| it.0 == name)
            .map(|it| it.1.clone())
    }

    fn traversal(&self, it: &Traversal) -> Option<Value> {
        let Some(start) = it.expr.as_variable().map(|it| it.as_str()) else {
            return self.follow(&self.value(&it.expr)?, &it.operators);
        };
        if let Some(value) = self.bound(start) {
            return self.follow(&value, &it.operators);
        }
        let name = |at: usize| match it.operators.get(at)?.value() {
            TraversalOperator::GetAttr(name) => Some(name.as_str()),
            _ => None,
        };
        let (code, rest) = (self.code?, it.operators.get(1..)?);
        match start {
            "var" => self.follow(self.inputs, &it.operators),
            "local" => self.follow(&self.local(name(0)?)?, rest),
            "data" => self.looked_up(name(0)?, name(it.operators.len() - 1)?),
            kind => {
                let address = format!("{kind}.{}", name(0)?);
                let others = self.others.iter().filter(|it| it.0 == kind_of(&address));
                let mut objects = others.map(|it| it.1);
                match (
                    address == code.main,
                    code.resources.get(&address)?.has_attribute("count"),
                ) {
                    (true, true) => self.follow(&json!([self.main]), rest),
                    (true, false) => self.follow(self.main, rest),
                    (false, true) => self.follow(&objects.cloned().collect(), rest),
                    (false, false) => self.follow(objects.next()?, rest),
                }
            }
        }
    }

    fn local(&self, name: &str) -> Option<Value> {
        if let Some(known) = self.locals.borrow().get(name) {
            return known.clone();
        }
        // A local that needs itself then ends as unknown.
        self.locals.borrow_mut().insert(name.to_owned(), None);
        let outer = self.bound.take();
        let value = self
            .code
            .and_then(|code| self.value(code.locals.get(name)?));
        self.bound.replace(outer);
        self.locals
            .borrow_mut()
            .insert(name.to_owned(), value.clone());
        value
    }

    /// Modules look up where they run, which the main object tells too.
    fn looked_up(&self, kind: &str, name: &str) -> Option<Value> {
        let in_arn = match (kind, name) {
            ("aws_partition", "partition") => 1,
            ("aws_region", _) => 3,
            ("aws_caller_identity", "account_id") => 4,
            _ if kind.ends_with("_client_config") => return self.main.get(name).cloned(),
            _ => return None,
        };
        Some(self.main["arn"].as_str()?.split(':').nth(in_arn)?.into())
    }

    fn follow(&self, value: &Value, operators: &Operators) -> Option<Value> {
        let Some((first, rest)) = operators.split_first() else {
            return Some(value.clone());
        };
        let inner = match first.value() {
            TraversalOperator::GetAttr(name) => value.get(name.as_str())?,
            TraversalOperator::LegacyIndex(at) => value.get(*at.value() as usize)?,
            TraversalOperator::Index(key) => match (self.value(key)?, value.is_array()) {
                (key, true) => value.get(key.as_u64()? as usize)?,
                (key, false) => value.get(text_of(&key)?)?,
            },
            TraversalOperator::AttrSplat(_) | TraversalOperator::FullSplat(_) => {
                let all = match value {
                    Value::Array(_) | Value::Null => items(value),
                    one => std::slice::from_ref(one),
                };
                return all.iter().map(|it| self.follow(it, rest)).collect();
            }
        };
        self.follow(inner, rest)
    }

    fn operation(&self, it: &BinaryOp) -> Option<Value> {
        let (left, right) = (self.value(&it.lhs_expr), self.value(&it.rhs_expr));
        let either_is = |value: bool| [&left, &right].contains(&&Some(value.into()));
        let numbers = || left.as_ref()?.as_f64().zip(right.as_ref()?.as_f64());
        Some(match *it.operator.value() {
            BinaryOperator::And if either_is(false) => false.into(),
            BinaryOperator::Or if either_is(true) => true.into(),
            BinaryOperator::And | BinaryOperator::Or => right.and(left)?,
            BinaryOperator::Eq => (left? == right?).into(),
            BinaryOperator::NotEq => (left? != right?).into(),
            BinaryOperator::Less => numbers().map(|(a, b)| a < b)?.into(),
            BinaryOperator::LessEq => numbers().map(|(a, b)| a <= b)?.into(),
            BinaryOperator::Greater => numbers().map(|(a, b)| a > b)?.into(),
            BinaryOperator::GreaterEq => numbers().map(|(a, b)| a >= b)?.into(),
            BinaryOperator::Plus => numbers().map(|(a, b)| number(a + b))?,
            BinaryOperator::Minus => numbers().map(|(a, b)| number(a - b))?,
            BinaryOperator::Mul => numbers().map(|(a, b)| number(a * b))?,
            BinaryOperator::Div => numbers().map(|(a, b)| number(a / b))?,
            BinaryOperator::Mod => numbers().map(|(a, b)| number(a % b))?,
        })
    }

    fn projection(&self, it: &ForExpr) -> Option<Value> {
        let collection = self
            .value(&it.intro.collection_expr)
            .filter(|it| !it.is_null())?;
        let (mut list, mut map) = (Vec::new(), Map::new());
        for (key, value) in pairs(&collection) {
            let add = || {
                if let Some(condition) = &it.cond
                    && !self.value(&condition.expr)?.as_bool()?
                {
                    return Some(());
                }
                let value = self.value(&it.value_expr)?;
                let Some(key) = &it.key_expr else {
                    list.push(value);
                    return Some(());
                };
                let slot = map
                    .entry(text_of(&self.value(key)?)?)
                    .or_insert(Value::Null);
                *slot = if it.grouping {
                    [items(slot), &[value]].concat().into()
                } else {
                    value
                };
                Some(())
            };
            let key_name = it.intro.key_var.as_ref().map_or("", |it| it.as_str());
            self.with(key_name, key, || {
                self.with(it.intro.value_var.as_str(), value, add)
            })?;
        }
        Some(if it.key_expr.is_some() {
            map.into()
        } else {
            list.into()
        })
    }
}

/// A map's keys and values, or a list's indexes and items.
fn pairs(collection: &Value) -> Vec<(Value, Value)> {
    let listed = items(collection)
        .iter()
        .enumerate()
        .map(|(at, it)| (at.into(), it.clone()));
    listed
        .chain(fields(collection).map(|(key, it)| (key.as_str().into(), it.clone())))
        .collect()
}
