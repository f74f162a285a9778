//! What a Jira ticket says.

use serde_json::{Value, json};

use super::server::JiraServer;
use crate::notice::{Notice, short_hash};

/// How the label starts that tells which drift a ticket last described.
pub(super) const DIGEST_LABEL: &str = "yiac-digest-";

/// The label that marks a repository's ticket.
pub(super) fn label(notice: &Notice) -> String {
    format!(
        "yiac-drift-{}",
        short_hash(&notice.repository.to_lowercase())
    )
}

impl JiraServer<'_> {
    /// A ticket's fields. Of its present `labels`, those that people added stay.
    pub(super) fn fields(&self, notice: &Notice, labels: &Value) -> Value {
        let own = [label(notice), format!("{DIGEST_LABEL}{}", notice.digest)];
        let others = labels
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .filter(|it| !it.starts_with("yiac-d"));
        let lines: Vec<_> = notice
            .lines
            .iter()
            .chain(&notice.url)
            .map(String::as_str)
            .collect();
        json!({
            "summary": notice.title,
            "description": self.text(&lines.join("\n")),
            "labels": others.chain(own.iter().map(String::as_str)).collect::<Vec<_>>(),
            "priority": { "name": self.jira.priorities[usize::from(notice.is_urgent)] },
        })
    }

    /// Text in which nothing is markup.
    pub(super) fn text(&self, text: &str) -> Value {
        match self.is_cloud {
            true => {
                json!({ "type": "doc", "version": 1, "content": [{ "type": "codeBlock", "content": [{ "type": "text", "text": text }] }] })
            }
            false => format!(
                "{{noformat}}\n{}\n{{noformat}}",
                text.replace('{', "(").replace('}', ")")
            )
            .into(),
        }
    }
}
