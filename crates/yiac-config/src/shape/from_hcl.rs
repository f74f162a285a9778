//! Reads a type as `variables.tf` writes it.

use hcl_edit::expr::{Expression, ObjectKey};
use serde_json::Value;

use super::{Field, Shape};

/// The HCL parser recurses at each bracket and operator, so a type in YAML may hold only this many.
const MAX_TYPE_SYMBOLS: usize = 512;
const MAX_TYPE_DEPTH: usize = 32;

impl Shape {
    /// `None` if `written` is not a type.
    pub fn from_hcl(written: &Expression) -> Option<Self> {
        let (name, argument) = match written {
            Expression::Variable(name) => (name.as_str(), None),
            Expression::FuncCall(call) => (call.name.name.as_str(), call.args.iter().next()),
            Expression::Parenthesis(inner) => return Self::from_hcl(inner.inner()),
            _ => return None,
        };
        let element = || argument.map_or(Some(Self::Any), Self::from_hcl);
        Some(match name {
            "any" => Self::Any,
            "string" => Self::Text,
            "number" => Self::Number,
            "bool" => Self::Bool,
            "optional" => element()?,
            "list" | "set" => Self::List(Box::new(element()?)),
            "map" => Self::Map(Box::new(element()?)),
            "tuple" => {
                let items = argument?.as_array()?.iter().map(Self::from_hcl);
                Self::Tuple(items.collect::<Option<_>>()?)
            }
            "object" => {
                let fields = argument?
                    .as_object()?
                    .iter()
                    .map(|(key, value)| Some((key_name(key)?.to_owned(), field(value.expr())?)));
                Self::Object(fields.collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }

    /// Reads the `type` of a blueprint's input. `None` if `text` is not a type.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (mut depth, mut symbols) = (0_usize, 0);
        for c in text.chars() {
            match c {
                '(' | '[' | '{' | '!' | '?' => (depth, symbols) = (depth + 1, symbols + 1),
                ')' | ']' | '}' => depth = depth.saturating_sub(1),
                '-' | '+' | '*' | '/' | '%' | '&' | '|' | '<' | '>' => symbols += 4,
                _ => {}
            }
            if depth > MAX_TYPE_DEPTH || symbols > MAX_TYPE_SYMBOLS {
                return None;
            }
        }
        Self::from_hcl(&text.trim().parse().ok()?)
    }
}

/// An object's attribute, which `optional(TYPE, DEFAULT)` lets a value leave out.
fn field(written: &Expression) -> Option<Field> {
    let optional = written
        .as_func_call()
        .filter(|call| call.name.name.as_str() == "optional");
    Some(Field {
        default: optional.and_then(|call| literal(call.args.iter().nth(1)?)),
        ..Field::new(Shape::from_hcl(written)?, optional.is_none())
    })
}

fn literal(written: &Expression) -> Option<Value> {
    match written {
        Expression::String(text) => Some(text.as_str().into()),
        Expression::Bool(value) => Some((*value.value()).into()),
        Expression::Array(items) => items.iter().map(literal).collect(),
        Expression::Object(pairs) => pairs
            .iter()
            .map(|(key, value)| Some((key_name(key)?, literal(value.expr())?)))
            .collect(),
        // A number or null, which JSON writes alike.
        other => other.to_string().trim().parse().ok(),
    }
}

/// The name of an object's key, unless it is computed.
pub fn key_name(key: &ObjectKey) -> Option<&str> {
    match key {
        ObjectKey::Ident(name) => Some(name.as_str()),
        ObjectKey::Expression(name) => name.as_str(),
    }
}
