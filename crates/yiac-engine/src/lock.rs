//! A state's lock, as the engine describes it when it cannot take it.

use jiff::Timestamp;

use crate::{EngineText, Message};

#[derive(Debug)]
pub struct Lock {
    pub id: EngineText,
    pub holder: EngineText,
    pub created: Option<Timestamp>,
}

impl Lock {
    /// The lock that an error describes.
    pub(crate) fn in_message(message: &Message) -> Option<Self> {
        let info = message.detail.0.split_once("Lock Info:")?.1;
        let field = |name: &str| {
            info.lines()
                .find_map(|line| line.trim().strip_prefix(name))
                .unwrap_or_default()
                .trim()
                .to_owned()
        };
        let created = field("Created:")
            .split(' ')
            .take(3)
            .collect::<Vec<_>>()
            .join(" ")
            .replace(" +", "+")
            .replace(" -", "-");
        Some(Self {
            id: EngineText(field("ID:")),
            holder: EngineText(field("Who:")),
            created: created.parse().ok(),
        })
        .filter(|lock| !lock.id.0.is_empty())
    }
}
