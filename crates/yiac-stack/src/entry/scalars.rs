//! Follows an entry's YAML together with its type, down to each scalar.

use yiac_config::{Data, Kind, Node, Shape, Tag, boolean};

/// One scalar of an entry.
pub struct Scalar<'a> {
    /// The keys that lead to it, outermost first.
    pub keys: &'a [&'a Node],
    pub node: &'a Node,
    /// `Shape::Document` inside `!json` and `!yaml`.
    pub shape: &'a Shape,
}

fn field_shape<'a>(shape: &'a Shape, name: &str) -> Option<&'a Shape> {
    match shape {
        Shape::Object(fields) => fields.get(name).map(|field| &field.shape),
        Shape::Blocks(block) => field_shape(block, name),
        Shape::Map(element) => Some(element),
        Shape::Any | Shape::Document => Some(shape),
        _ => None,
    }
}

fn item_shape(shape: &Shape, at: usize) -> Option<&Shape> {
    match shape {
        Shape::List(element) | Shape::Blocks(element) => Some(element),
        Shape::Tuple(shapes) => shapes.get(at),
        Shape::Any | Shape::Document => Some(shape),
        _ => None,
    }
}

/// Calls `see` on each scalar that is a value, and not the operand of a tag such as `!ref`.
pub fn each_scalar(node: &Node, shape: &Shape, see: &mut dyn FnMut(Scalar)) {
    fn descend<'a>(
        node: &'a Node,
        shape: &Shape,
        keys: &mut Vec<&'a Node>,
        see: &mut dyn FnMut(Scalar),
    ) {
        match &node.kind {
            Kind::Scalar { .. } => see(Scalar { keys, node, shape }),
            Kind::Tagged(Tag::Json | Tag::Yaml, inner) => {
                descend(inner, &Shape::Document, keys, see)
            }
            Kind::List(items) => {
                for (at, item) in items.iter().enumerate() {
                    if let Some(shape) = item_shape(shape, at) {
                        descend(item, shape, keys, see);
                    }
                }
            }
            Kind::Map(pairs) => {
                for (key, value) in pairs {
                    if let Some(shape) = field_shape(shape, key.key()) {
                        keys.push(key);
                        descend(value, shape, keys, see);
                        keys.pop();
                    }
                }
            }
            Kind::Null | Kind::Tagged(..) => {}
        }
    }
    descend(node, shape, &mut Vec::new(), see);
}

/// The value of an unquoted `True`, `TRUE`, `False` or `FALSE`.
pub fn capital_boolean(node: &Node) -> Option<bool> {
    match &node.kind {
        Kind::Scalar { text, plain: true } if text.starts_with(['T', 'F']) => boolean(text),
        _ => None,
    }
}

/// Makes a boolean of each `True` whose type is `any`, in the `data` that `node` was lowered to. Lowering keeps its
/// spelling, because a provider's schema may yet say that it is text. Says whether there was one.
pub fn read_booleans(data: &mut Data, node: &Node, shape: &Shape) -> bool {
    let mut found = false;
    match data {
        Data::Text(_) if matches!(shape, Shape::Any) => {
            if let Some(value) = capital_boolean(node) {
                (*data, found) = (Data::Bool(value), true);
            }
        }
        Data::List(items) => {
            for (at, (item, node)) in items.iter_mut().zip(node.items()).enumerate() {
                found |= item_shape(shape, at).is_some_and(|it| read_booleans(item, node, it));
            }
        }
        Data::Map(fields) => {
            for (key, node) in node.pairs() {
                let field = fields.get_mut(key.key()).zip(field_shape(shape, key.key()));
                found |= field.is_some_and(|(field, shape)| read_booleans(field, node, shape));
            }
        }
        _ => {}
    }
    found
}
