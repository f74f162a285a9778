//! Holds an input's value to its declared type.

use serde_json::Value;

use crate::blueprint::Input;
use crate::{Conform, Data, Diagnostic, Kind, Node, Shape, Span, Tag, conform};

/// Checks `value`, and converts it to the input's type.
pub(super) fn check(
    value: &mut Node,
    name: &str,
    input: &Input,
    errors: &mut Vec<Diagnostic>,
) -> Option<()> {
    let mut mismatches = Mismatches(Vec::new());
    if !value.is_null() {
        conform(value, &input.shape, name, &mut mismatches);
    } else if input.default.is_none() {
        let message = format!("the input `{name}` is required, but this is empty");
        mismatches.error(Diagnostic::new(&value.span, message, "give it a value"));
    }
    if mismatches.0.is_empty() {
        convert(value, &input.shape);
        return Some(());
    }
    for mut error in mismatches.0 {
        error.help += &format!(" ({} declares `{name}`)", input.span);
        errors.push(error);
    }
    None
}

struct Mismatches(Vec<Diagnostic>);

impl Conform for Mismatches {
    fn error(&mut self, error: Diagnostic) {
        self.0.push(error);
    }

    /// What a tag holds is checked where the input is used.
    fn tagged(&mut self, tag: Tag, at: &Span, _inner: &Node, shape: &Shape) -> Data {
        let is_structure = matches!(
            shape,
            Shape::List(_) | Shape::Tuple(_) | Shape::Map(_) | Shape::Object(_)
        );
        if is_structure && !matches!(tag, Tag::Ref | Tag::Fn) {
            let (wanted, example) = shape.describe();
            let message = format!("`{}` gives text, but the input takes {wanted}", tag.name());
            self.error(Diagnostic::new(at, message, format!("write {example}")));
        }
        Data::Null
    }
}

/// Makes each scalar read as its declared type wherever it is put, and adds an object's optional attributes.
fn convert(value: &mut Node, shape: &Shape) {
    if matches!(shape, Shape::Number | Shape::Bool) && value.text().is_some() {
        let text = conform(value, shape, "", &mut Mismatches(Vec::new())).to_hcl();
        // `2.0` is the number 2, and would be text in a field of no declared type.
        let text = text.strip_suffix(".0").unwrap_or(&text).to_owned();
        value.kind = Kind::Scalar { text, plain: true };
    }
    match (&mut value.kind, shape) {
        (Kind::Scalar { plain, .. }, Shape::Text) => *plain = false,
        (Kind::List(items), Shape::List(element)) => {
            items.iter_mut().for_each(|it| convert(it, element))
        }
        (Kind::List(items), Shape::Tuple(shapes)) => {
            items
                .iter_mut()
                .zip(shapes)
                .for_each(|(it, shape)| convert(it, shape));
        }
        (Kind::Map(pairs), Shape::Map(element)) => {
            for (_, it) in pairs {
                // A key with nothing after it is an object whose attributes are all left out.
                if it.is_null() && matches!(**element, Shape::Object(_)) {
                    it.kind = Kind::Map(Vec::new());
                }
                convert(it, element);
            }
        }
        (Kind::Map(pairs), Shape::Object(fields)) => {
            for (name, field) in fields {
                let default =
                    || Node::from_json(field.default.as_ref().unwrap_or(&Value::Null), &value.span);
                let at = pairs
                    .iter()
                    .position(|(key, _)| key.key() == name)
                    .unwrap_or_else(|| {
                        pairs.push((Node::quoted(name, &value.span), default()));
                        pairs.len() - 1
                    });
                let attribute = &mut pairs[at].1;
                if attribute.is_null() {
                    *attribute = default();
                }
                convert(attribute, &field.shape);
            }
        }
        _ => {}
    }
}

impl Node {
    /// A value as YAML, all of it at `span`.
    pub fn from_json(value: &Value, span: &Span) -> Self {
        let inner = |it| Self::from_json(it, span);
        let kind = match value {
            Value::Null => Kind::Null,
            Value::String(text) => return Self::quoted(text, span),
            Value::Bool(_) | Value::Number(_) => Kind::Scalar {
                text: value.to_string(),
                plain: true,
            },
            Value::Array(items) => Kind::List(items.iter().map(inner).collect()),
            Value::Object(pairs) => {
                let pairs = pairs.iter();
                Kind::Map(
                    pairs
                        .map(|(key, it)| (Self::quoted(key, span), inner(it)))
                        .collect(),
                )
            }
        };
        let span = span.clone();
        Self { kind, span }
    }
}
