//! Finds out whether an entry's JSON documents may be written as structures, which changes their spacing.

use serde_json::Value;

use super::essence;
use crate::values::{children, fields, is_document};
use crate::write::nodes::Json;

#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    Opened,
    /// The provider took the other spacing for a change.
    Verbatim,
    /// It takes the cloud's own text for a change too, so that is no better.
    OpenedAgain,
}

impl Spelling {
    pub fn json(self) -> Json {
        match self {
            Self::Opened | Self::OpenedAgain => Json::Opened,
            Self::Verbatim => Json::Verbatim,
        }
    }

    /// Goes on to the next spelling, if one of a plan's changes is only in spacing. Says whether it did.
    pub fn learn<'v>(&mut self, changes: impl IntoIterator<Item = &'v Value>) -> bool {
        let was = *self;
        if changes.into_iter().any(respaces_a_document) {
            *self = match was {
                Self::Opened => Self::Verbatim,
                Self::Verbatim | Self::OpenedAgain => Self::OpenedAgain,
            };
        }
        *self != was
    }
}

fn holds_document(value: &Value) -> bool {
    is_document(value) || children(value).any(holds_document)
}

fn respaces_a_document(change: &Value) -> bool {
    fields(&change["before"]).any(|(name, old)| {
        let new = &change["after"][name];
        old != new && holds_document(old) && essence(old) == essence(new)
    })
}
