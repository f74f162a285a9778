//! Tells Teams, Slack and Jira of drift. They get names and counts, never a value.

mod channels;
mod chat;
mod http;
mod jira;
mod notice;

pub use channels::{Message, notify};
pub use chat::Chat;
pub use jira::Jira;
pub use notice::Notice;
