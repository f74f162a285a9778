//! Reads a variable's `type`.

use hcl_edit::expr::Expression;
use yiac_config::{Field, Shape};

use crate::key_name;

/// `None` if `written` is not a type.
pub fn shape_of(written: &Expression) -> Option<Shape> {
    let (name, argument) = match written {
        Expression::Variable(name) => (name.as_str(), None),
        Expression::FuncCall(call) => (call.name.name.as_str(), call.args.iter().next()),
        Expression::Parenthesis(inner) => return shape_of(inner.inner()),
        _ => return None,
    };
    let element = || argument.map_or(Some(Shape::Any), shape_of).map(Box::new);
    Some(match name {
        "any" => Shape::Any,
        "string" => Shape::Text,
        "number" => Shape::Number,
        "bool" => Shape::Bool,
        "optional" => *element()?,
        "list" | "set" => Shape::List(element()?),
        "map" => Shape::Map(element()?),
        "tuple" => Shape::Tuple(
            argument?
                .as_array()?
                .iter()
                .map(shape_of)
                .collect::<Option<_>>()?,
        ),
        "object" => {
            let fields = argument?.as_object()?.iter().map(|(key, value)| {
                let required = value
                    .expr()
                    .as_func_call()
                    .is_none_or(|call| call.name.name.as_str() != "optional");
                Some((
                    key_name(key)?.to_owned(),
                    Field::new(shape_of(value.expr())?, required),
                ))
            });
            Shape::Object(fields.collect::<Option<_>>()?)
        }
        _ => return None,
    })
}
