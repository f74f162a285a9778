//! The one type checker, for settings, module inputs and providers' arguments alike.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;

use super::scalar::{boolean, decimal, number, untyped};
use super::{Field, Link, Shape};
use crate::{Data, Diagnostic, Kind, Node, Span, Tag, suggest};

/// Receives the errors of a check, and gives meaning to tags and names.
pub trait Conform {
    fn error(&mut self, error: Diagnostic);

    /// False while checking one layer of several, which may leave required fields to another.
    fn is_whole(&self) -> bool {
        true
    }

    /// Whether a value may be a tag, which help may then suggest.
    fn takes_tags(&self) -> bool {
        false
    }

    fn tagged(&mut self, _tag: Tag, at: &Span, _inner: &Node, _shape: &Shape) -> Data {
        let help = "write the value itself; tags work in resources and in `providers`, and `!var` and `!sub` in `after`, `common_tags` and `runner` too";
        self.error(Diagnostic::new(at, "a tag cannot be used here", help));
        Data::Null
    }

    fn named(&mut self, _link: &Link, name: &Node) -> Data {
        Data::Text(name.key().to_owned())
    }

    /// For an item of a list of names, where `LABEL[*]` stands for several.
    fn all_named(&mut self, link: &Link, name: &Node) -> Vec<Data> {
        vec![self.named(link, name)]
    }
}

/// The context for values that hold no tags.
pub struct NoTags<'a> {
    pub errors: &'a mut Vec<Diagnostic>,
    /// False for one layer of several, which may leave required fields to another.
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

/// Checks `node` against `shape`, required fields included, and reads it as a `T`.
pub fn typed<T: DeserializeOwned>(
    node: &Node,
    shape: &Shape,
    errors: &mut Vec<Diagnostic>,
) -> Option<T> {
    let before = errors.len();
    let data = conform(
        node,
        shape,
        node.span.path(),
        &mut NoTags {
            errors,
            whole: true,
        },
    );
    if errors.len() > before {
        return None;
    }
    serde_json::from_value(data.to_json())
        .map_err(|error| {
            errors.push(Diagnostic::new(
                &node.span,
                error.to_string(),
                "correct the value",
            ))
        })
        .ok()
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
        let is_document = node
            .items()
            .iter()
            .any(|it| matches!(it.kind, Kind::Map(_)));
        let help = match shape {
            Shape::Text if is_document && cx.takes_tags() => {
                format!("write `{owner}: !json` before this structure to encode it, or `!yaml`")
            }
            _ => format!("write {example}"),
        };
        cx.error(Diagnostic::new(
            &node.span,
            format!("`{owner}` must be {wanted}{found}"),
            help,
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
        (Kind::Scalar { .. } | Kind::List(_), Shape::List(element))
            if matches!(**element, Shape::Name(_))
                && node.text().is_none_or(|it| it.ends_with("[*]")) =>
        {
            let values = node.items().iter().flat_map(|item| match &**element {
                Shape::Name(link) if item.text().is_some() => cx.all_named(link, item),
                _ => vec![conform(item, element, owner, cx)],
            });
            Data::List(values.collect())
        }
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
