//! An object's attributes as they travel, and the key by which its refresh is recognised.

use std::collections::BTreeMap;

use rmpv::Value;

use crate::messages::DynamicValue;

/// The attributes of a resource or a data source.
pub(crate) struct Object(Vec<(Value, Value)>);

impl Object {
    /// `None` for a null, and for a value that came as JSON.
    pub fn decode(value: &DynamicValue) -> Option<Self> {
        match rmpv::decode::read_value(&mut &value.msgpack[..]).ok()? {
            Value::Map(pairs) => Some(Self(pairs)),
            _ => None,
        }
    }

    /// One whose attributes are all null.
    pub fn blank(names: impl IntoIterator<Item = String>) -> Self {
        Self(
            names
                .into_iter()
                .map(|it| (it.into(), Value::Nil))
                .collect(),
        )
    }

    pub fn encode(self) -> Option<DynamicValue> {
        let mut bytes = Vec::new();
        rmpv::encode::write_value(&mut bytes, &Value::Map(self.0)).ok()?;
        Some(DynamicValue {
            msgpack: bytes.into(),
            ..DynamicValue::default()
        })
    }

    /// The attributes that are strings.
    pub fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        let pairs = self.0.iter();
        pairs.filter_map(|(name, value)| name.as_str().zip(value.as_str()))
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.texts().find(|it| it.0 == name).map(|it| it.1)
    }

    /// Does nothing if there is no such attribute.
    pub fn set(&mut self, name: &str, text: &str) {
        if let Some((_, value)) = self.0.iter_mut().find(|it| it.0.as_str() == Some(name)) {
            *value = text.into();
        }
    }
}

/// Tells an object from the others of its state. A provider is never told an address, and not every type has an `id`,
/// so the key is the type and all the string attributes. It may hold secrets.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ObjectKey {
    kind: String,
    texts: BTreeMap<String, String>,
}

impl ObjectKey {
    /// From attributes as a state or a plan's JSON has them.
    pub fn from_json(kind: &str, attributes: &serde_json::Value) -> Self {
        let pairs = attributes.as_object().into_iter().flatten();
        Self::new(
            kind,
            pairs.filter_map(|(name, value)| Some((name.as_str(), value.as_str()?))),
        )
    }

    pub(crate) fn new<'a>(kind: &str, texts: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        // Providers turn an empty string into a null, and back, as they load a state.
        let texts = texts.filter(|(_, text)| !text.is_empty());
        Self {
            kind: kind.to_owned(),
            texts: texts.map(|(name, it)| (name.into(), it.into())).collect(),
        }
    }
}
