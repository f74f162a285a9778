//! A Teams Workflows webhook, and a Slack incoming webhook. Both get only kinds of text that have no markup.

use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};

use crate::{Notice, http};

const LINES_PER_SECTION: usize = 10;

#[derive(Clone, Copy)]
pub enum Chat {
    Teams,
    Slack,
}

impl Chat {
    pub const ALL: [Self; 2] = [Self::Teams, Self::Slack];

    /// Its name, and the variable that holds its URL.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Teams => ("Teams", "TEAMS_WEBHOOK_URL"),
            Self::Slack => ("Slack", "SLACK_WEBHOOK_URL"),
        }
    }

    pub fn message(self, notice: &Notice) -> Value {
        match self {
            Self::Teams => teams(notice),
            Self::Slack => slack(notice),
        }
    }

    pub async fn tell(self, url: &SecretString, notice: &Notice) -> Result<(), String> {
        let sent = async {
            http::send(
                http::request(reqwest::Method::POST, url.expose_secret())?
                    .json(&self.message(notice)),
                http::Repeat::IfPassing,
            )
            .await
        };
        sent.await.map(drop).map_err(|failure| failure.why)
    }
}

fn teams(notice: &Notice) -> Value {
    let block = |run: Value| json!({ "type": "RichTextBlock", "inlines": [run] });
    let color = if notice.is_urgent {
        "attention"
    } else {
        "warning"
    };
    let title =
        json!({ "type": "TextRun", "text": notice.title, "weight": "bolder", "color": color });
    let lines = notice
        .lines
        .iter()
        .map(|line| json!({ "type": "TextRun", "text": line }));
    let body: Vec<_> = [title].into_iter().chain(lines).map(block).collect();
    let actions: Vec<_> = notice
        .url
        .iter()
        .map(|url| json!({ "type": "Action.OpenUrl", "title": "Open the scan", "url": url }))
        .collect();
    let card =
        json!({ "type": "AdaptiveCard", "version": "1.4", "body": body, "actions": actions });
    json!({ "type": "message", "attachments": [{ "contentType": "application/vnd.microsoft.card.adaptive", "content": card }] })
}

fn slack(notice: &Notice) -> Value {
    let escape = |text: &str| {
        text.replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;")
    };
    let section = |kind: &str, text: String| json!({ "type": "section", "text": { "type": kind, "text": text } });
    let texts = [notice.title.clone()].into_iter().chain(
        notice
            .lines
            .chunks(LINES_PER_SECTION)
            .map(|lines| lines.join("\n")),
    );
    let link = notice
        .url
        .iter()
        .map(|url| section("mrkdwn", format!("<{}|Open the scan>", escape(url))));
    json!({ "text": escape(&notice.title), "blocks": texts.map(|text| section("plain_text", text)).chain(link).collect::<Vec<_>>() })
}
