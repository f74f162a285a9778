//! Places in a module's inputs, and edits at them.

use serde_json::{Map, Value};
use yiac_config::{Field, Shape};

use crate::values::{children, fields, items};

/// Stands for a text that must be given, until the search finds it. Code that builds on it shows where the text goes.
pub const BLANK: &str = "\u{1}";

#[derive(Clone, PartialEq)]
pub enum Step {
    Field(String),
    Key(String),
    Index(usize),
}

/// One input, or a part of one.
#[derive(Clone)]
pub struct Place<'c> {
    pub path: Vec<Step>,
    pub shape: &'c Shape,
    pub is_required: bool,
}

impl<'c> Place<'c> {
    pub fn top(shape: &'c Shape) -> Self {
        Self {
            path: Vec::new(),
            shape,
            is_required: true,
        }
    }

    pub fn below(&self, step: Step, shape: &'c Shape, is_required: bool) -> Self {
        Self {
            path: [&self.path[..], &[step]].concat(),
            shape,
            is_required,
        }
    }

    pub fn is_single(&self) -> bool {
        matches!(self.shape, Shape::Text | Shape::Number | Shape::Bool)
    }

    /// The names of the fields that lead to it.
    pub fn names(&self) -> impl DoubleEndedIterator<Item = &String> {
        self.path.iter().filter_map(|step| match step {
            Step::Field(name) => Some(name),
            Step::Key(_) | Step::Index(_) => None,
        })
    }

    pub fn get<'v>(&self, inputs: &'v Value) -> &'v Value {
        self.path.iter().fold(inputs, |value, step| match step {
            Step::Field(name) | Step::Key(name) => &value[name],
            Step::Index(at) => &value[at],
        })
    }

    /// The inputs with this value here, or with none.
    pub fn with(&self, inputs: &Value, value: Option<Value>) -> Value {
        edited(inputs, &self.path, value).unwrap_or_default()
    }

    /// The places directly inside it that `inputs` give.
    pub fn given(&self, inputs: &Value) -> Vec<Self> {
        let value = self.get(inputs);
        match self.shape {
            Shape::Object(all) => {
                let given = all.iter().filter(|(name, _)| !value[*name].is_null());
                given.map(|(name, it)| self.field(name, it)).collect()
            }
            Shape::Map(item) => fields(value)
                .map(|it| self.below(Step::Key(it.0.clone()), item, false))
                .collect(),
            Shape::List(item) => (0..items(value).len())
                .map(|at| self.below(Step::Index(at), item, false))
                .collect(),
            _ => Vec::new(),
        }
    }

    fn field(&self, name: &str, field: &'c Field) -> Self {
        self.below(Step::Field(name.to_owned()), &field.shape, field.required)
    }

    /// The places to try values at, in the objects that exist. `completed` are the inputs with their defaults.
    pub fn open(&self, completed: &Value) -> Vec<Self> {
        let (Shape::Object(all), true) = (self.shape, self.get(completed).is_object()) else {
            // The code may build on an item, as it makes an ARN from a policy's name.
            let items = self.given(completed).into_iter().filter(Self::is_single);
            let items = items.filter(|_| matches!(self.shape, Shape::List(_)));
            return std::iter::once(self.clone()).chain(items).collect();
        };
        let mut inner = Vec::from_iter(all.iter().map(|(name, it)| self.field(name, it)));
        // A required input comes before one that overrides it.
        inner.sort_by_key(|it| !it.is_required);
        inner.iter().flat_map(|it| it.open(completed)).collect()
    }
}

fn edited(within: &Value, path: &[Step], value: Option<Value>) -> Option<Value> {
    let Some((step, rest)) = path.split_first() else {
        return value;
    };
    Some(match step {
        Step::Field(name) | Step::Key(name) => {
            let mut all = within.as_object().cloned().unwrap_or_default();
            all.remove(name);
            all.extend(edited(&within[name], rest, value).map(|it| (name.clone(), it)));
            all.into()
        }
        Step::Index(at) => {
            let mut all = items(within).to_vec();
            let replaced = (*at).min(all.len())..(at + 1).min(all.len());
            all.splice(replaced, edited(&within[at], rest, value));
            all.into()
        }
    })
}

pub fn has_blank(value: &Value) -> bool {
    let is_in = |text: &str| text.contains(BLANK);
    value.as_str().is_some_and(is_in)
        || fields(value).any(|it| is_in(it.0))
        || children(value).any(has_blank)
}

/// The least value of a type. An object keeps its fields' default objects, so that an edit inside one loses nothing.
pub fn blank(shape: &Shape) -> Value {
    match shape {
        Shape::Object(all) => {
            let start = |(name, field): (&String, &Field)| match (&field.default, &field.shape) {
                _ if field.required => Some((name.clone(), blank(&field.shape))),
                (Some(default @ Value::Object(_)), Shape::Object(_)) => {
                    Some((name.clone(), default.clone()))
                }
                _ => None,
            };
            Map::from_iter(all.iter().filter_map(start)).into()
        }
        Shape::Map(_) => Map::new().into(),
        Shape::List(_) | Shape::Tuple(_) => Value::Array(Vec::new()),
        Shape::Number => 1.into(),
        Shape::Bool => false.into(),
        _ => BLANK.into(),
    }
}
