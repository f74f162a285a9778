//! A shape is the type that a YAML value must have.

mod check;
mod from_hcl;
mod from_type;
mod scalar;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use check::{Conform, NoTags, conform, typed};
pub use from_hcl::key_name;
pub use scalar::boolean;
use serde::Deserialize;

#[derive(Debug, Clone)]
pub enum Shape {
    Any,
    /// Like `Any`, where no engine will convert `True` to what is wanted.
    Json,
    /// Like `Json`, inside a document that will be encoded, where `1.0` must be a number.
    Document,
    Text,
    Number,
    Bool,
    OneOf(Vec<String>),
    List(Box<Shape>),
    /// A provider's nested block: one, or a list.
    Blocks(Box<Shape>),
    Tuple(Vec<Shape>),
    Map(Box<Shape>),
    Object(BTreeMap<String, Field>),
    /// The name of another entry.
    Name(Arc<Link>),
}

#[derive(Debug, Clone)]
pub struct Field {
    pub shape: Shape,
    pub required: bool,
    /// The field that receives this one's value, as `vpc_id` does for `vpc_name`.
    pub fills: Option<String>,
    /// The value that `optional(TYPE, DEFAULT)` gives it.
    pub default: Option<serde_json::Value>,
    /// For editors.
    pub description: String,
}

impl Field {
    pub fn required(shape: Shape) -> Self {
        Self::new(shape, true)
    }

    pub fn optional(shape: Shape) -> Self {
        Self::new(shape, false)
    }

    pub fn new(shape: Shape, required: bool) -> Self {
        Self {
            shape,
            required,
            fills: None,
            default: None,
            description: String::new(),
        }
    }
}

/// What a name may refer to, and which of its outputs is meant.
#[derive(Debug, Clone, Deserialize, schemars::JsonSchema)]
pub struct Link {
    pub module: Vec<String>,
    pub output: String,
    pub input: String,
}

impl Shape {
    fn element(&self) -> &Shape {
        match self {
            Self::List(element) | Self::Blocks(element) | Self::Map(element) => element,
            untyped => untyped,
        }
    }

    /// What it is called, and how to write one.
    pub fn describe(&self) -> (&'static str, &'static str) {
        match self {
            Self::Any | Self::Json | Self::Document => ("any value", "a value"),
            Self::Text | Self::OneOf(_) => ("text", "one piece of text"),
            Self::Name(_) => ("the name of an entry", "one name"),
            Self::Number => ("a number", "a number such as 443"),
            Self::Bool => ("true or false", "`true` or `false`"),
            Self::List(_) => ("a list", "`[a, b]`, or one `- item` to a line"),
            Self::Tuple(_) => (
                "a list of fixed length",
                "one item for each in the module's type",
            ),
            Self::Map(_) | Self::Object(_) | Self::Blocks(_) => ("a map", "`key: value` pairs"),
        }
    }
}
