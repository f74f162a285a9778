//! One type checker for settings and for module inputs.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Number, Value};

use crate::{Data, Diagnostic, Kind, Node, Span, Tag, suggest};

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
    /// For editors.
    pub description: String,
}

impl Field {
    pub fn new(shape: Shape, required: bool) -> Self {
        Self {
            shape,
            required,
            fills: None,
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

/// Receives the errors of a check, and gives meaning to tags and names.
pub trait Conform {
    fn error(&mut self, error: Diagnostic);

    /// False while checking one layer of several, which may leave required fields to another.
    fn is_whole(&self) -> bool {
        true
    }

    fn tagged(&mut self, _tag: Tag, at: &Span, _inner: &Node, _shape: &Shape) -> Data {
        let help = "write the value itself; tags work in resources and in `providers`";
        self.error(Diagnostic::new(at, "a tag cannot be used here", help));
        Data::Null
    }

    fn named(&mut self, _link: &Link, name: &Node) -> Data {
        Data::Text(name.key().to_owned())
    }
}

/// The context for values that hold no tags.
pub struct NoTags<'a> {
    pub errors: &'a mut Vec<Diagnostic>,
    pub whole: bool,
}

impl Conform for NoTags<'_> {
    fn error(&mut self, error: Diagnostic) {
        self.errors.push(error);
    }

    fn is_whole(&self) -> bool {
        self.whole
    }
}

/// Checks `node` against `shape`, and reports every mismatch. `owner` is what messages call the value.
pub fn conform(node: &Node, shape: &Shape, owner: &str, cx: &mut dyn Conform) -> Data {
    let mismatch = |cx: &mut dyn Conform| {
        let (wanted, example) = shape.describe();
        let found = if node.text().is_some() {
            String::new()
        } else {
            format!(", but this is {}", node.describe())
        };
        cx.error(Diagnostic::new(
            &node.span,
            format!("`{owner}` must be {wanted}{found}"),
            format!("write {example}"),
        ));
        Data::Null
    };
    match (&node.kind, shape) {
        (Kind::Tagged(tag, inner), _) => cx.tagged(*tag, &node.span, inner, shape),
        (Kind::Map(_) | Kind::Null, Shape::Object(fields)) => object(node, fields, owner, cx),
        (Kind::Null, Shape::Any | Shape::Json | Shape::Document) => Data::Null,
        (Kind::Scalar { text, plain: true }, Shape::Json) => {
            boolean(text).map_or_else(|| untyped(text), Data::Bool)
        }
        (Kind::Scalar { text, plain: true }, Shape::Document) => {
            decimal(text).map_or_else(|| conform(node, &Shape::Json, owner, cx), Data::Number)
        }
        (Kind::Scalar { text, plain: true }, Shape::Any) => untyped(text),
        (Kind::Scalar { text, .. }, Shape::Any | Shape::Json | Shape::Document | Shape::Text) => {
            Data::Text(text.clone())
        }
        (Kind::Scalar { text, .. }, Shape::Number) => {
            number(text).map_or_else(|| mismatch(cx), Data::Number)
        }
        (Kind::Scalar { text, .. }, Shape::Bool) => {
            boolean(text).map_or_else(|| mismatch(cx), Data::Bool)
        }
        (Kind::Scalar { text, .. }, Shape::OneOf(allowed)) => {
            if !allowed.contains(text) {
                let help = suggest(text, allowed.iter().map(String::as_str));
                cx.error(Diagnostic::new(
                    &node.span,
                    format!("`{owner}` cannot be `{text}`"),
                    help,
                ));
            }
            Data::Text(text.clone())
        }
        (Kind::Scalar { .. }, Shape::Name(link)) => cx.named(link, node),
        (Kind::Map(_), Shape::Blocks(block)) => conform(node, block, owner, cx),
        (
            Kind::List(items),
            Shape::List(_) | Shape::Blocks(_) | Shape::Any | Shape::Json | Shape::Document,
        ) => Data::List(
            items
                .iter()
                .map(|item| conform(item, shape.element(), owner, cx))
                .collect(),
        ),
        (Kind::List(items), Shape::Tuple(shapes)) if items.len() == shapes.len() => Data::List(
            items
                .iter()
                .zip(shapes)
                .map(|(item, shape)| conform(item, shape, owner, cx))
                .collect(),
        ),
        (Kind::Map(pairs), Shape::Map(_) | Shape::Any | Shape::Json | Shape::Document) => {
            Data::Map(
                pairs
                    .iter()
                    .map(|(key, value)| {
                        (
                            key.key().to_owned(),
                            conform(value, shape.element(), key.key(), cx),
                        )
                    })
                    .collect(),
            )
        }
        _ => mismatch(cx),
    }
}

fn object(
    node: &Node,
    fields: &BTreeMap<String, Field>,
    owner: &str,
    cx: &mut dyn Conform,
) -> Data {
    let mut values = BTreeMap::new();
    let mut hints = Vec::new();
    for (key, value) in node.pairs() {
        let name = key.key();
        let Some(field) = fields.get(name) else {
            let help = suggest(name, fields.keys().map(String::as_str));
            cx.error(Diagnostic::new(
                &key.span,
                format!("unknown field `{name}` in `{owner}`"),
                &help,
            ));
            hints.push(help);
            continue;
        };
        let target = field.fills.as_deref().unwrap_or(name);
        if !value.is_null()
            && values
                .insert(target.to_owned(), conform(value, &field.shape, name, cx))
                .is_some()
        {
            let message = format!("`{owner}` gives `{target}` both by name and by value");
            cx.error(Diagnostic::new(&key.span, message, "remove one of the two"));
        }
    }
    for (name, field) in fields
        .iter()
        .filter(|(name, field)| field.required && !values.contains_key(*name))
    {
        let (name, field) = fields
            .iter()
            .find(|(_, it)| it.fills.as_ref() == Some(name))
            .unwrap_or((name, field));
        // A misspelt field is one mistake, not two.
        if cx.is_whole() && !hints.iter().any(|hint| hint.contains(&format!("`{name}`"))) {
            let help = format!("add `{name}`, which is {}", field.shape.describe().0);
            cx.error(Diagnostic::new(
                &node.span,
                format!("`{owner}` lacks the required field `{name}`"),
                help,
            ));
        }
    }
    Data::Map(values)
}

/// A plain scalar of no declared type keeps its text wherever a number or a boolean would alter it.
fn untyped(text: &str) -> Data {
    match (text, number(text)) {
        ("true", _) => Data::Bool(true),
        ("false", _) => Data::Bool(false),
        (_, Some(number))
            if number.to_string() == text && !text.ends_with(".0") && !text.contains('e') =>
        {
            Data::Number(number)
        }
        _ => Data::Text(text.to_owned()),
    }
}

/// A number with a point or an exponent, as JSON writes it, whose digits a float can hold.
fn decimal(text: &str) -> Option<Number> {
    let mantissa = text.split(['e', 'E']).next()?;
    let digits = mantissa
        .trim_start_matches(['-', '0', '.'])
        .bytes()
        .filter(u8::is_ascii_digit)
        .count();
    text.parse()
        .ok()
        .filter(|_| text.contains(['.', 'e', 'E']) && digits <= f64::DIGITS as usize)
}

pub fn boolean(text: &str) -> Option<bool> {
    match text {
        "true" | "True" | "TRUE" => Some(true),
        "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

fn number(text: &str) -> Option<Number> {
    let radix = |prefix, radix| {
        u64::from_str_radix(text.strip_prefix(prefix)?, radix)
            .ok()
            .map(Number::from)
    };
    (text.parse::<i64>().ok().map(Number::from))
        .or_else(|| text.parse::<u64>().ok().map(Number::from))
        .or_else(|| radix("0x", 16).or_else(|| radix("0o", 8)))
        .or_else(|| {
            Number::from_f64(
                text.parse()
                    .ok()
                    .filter(|_| text.contains(['.', 'e', 'E']))?,
            )
        })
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

    /// The shape of a Rust type, so that each setting is declared once.
    pub fn of<T: schemars::JsonSchema>() -> Self {
        let generator =
            schemars::generate::SchemaSettings::default().with(|it| it.inline_subschemas = true);
        Self::from_schema(
            generator
                .into_generator()
                .into_root_schema_for::<T>()
                .as_value(),
        )
    }

    fn from_schema(schema: &Value) -> Self {
        let list = |key: &str| schema[key].as_array().into_iter().flatten();
        if let Some(present) = list("anyOf").next() {
            return Self::from_schema(present);
        }
        let choices = list("enum").chain(list("oneOf").map(|choice| &choice["const"]));
        let choices: Vec<_> = choices
            .filter_map(Value::as_str)
            .map(str::to_owned)
            .collect();
        match schema["type"]
            .as_str()
            .or_else(|| schema["type"][0].as_str())
        {
            _ if !choices.is_empty() => Self::OneOf(choices),
            Some("string") => Self::Text,
            Some("boolean") => Self::Bool,
            Some("integer" | "number") => Self::Number,
            Some("array") => Self::List(Box::new(Self::from_schema(&schema["items"]))),
            Some("object") => match schema["properties"].as_object() {
                None => Self::Map(Box::new(Self::from_schema(&schema["additionalProperties"]))),
                Some(fields) => Self::Object(
                    (fields.iter())
                        .map(|(name, field)| {
                            let required = list("required").any(|it| it == name);
                            let description = field["description"]
                                .as_str()
                                .unwrap_or_default()
                                .replace('\n', " ");
                            (
                                name.clone(),
                                Field {
                                    description,
                                    ..Field::new(Self::from_schema(field), required)
                                },
                            )
                        })
                        .collect(),
                ),
            },
            _ => Self::Json,
        }
    }
}
