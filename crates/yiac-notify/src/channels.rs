//! Tells every configured channel of a scan. One that is down keeps none of the others from being told.

use std::collections::BTreeSet;

use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use yiac_config::Tracking;
use yiac_error::Error;
use yiac_github::{Client, Issue};
use yiac_host::Host;
use yiac_plan::{COMMENT_LIMIT, Problem, Report, markdown, plural};

use crate::{Chat, Jira, Notice};

const TRACKED_BYTES: usize = 400;

/// What the GitHub issue remembers, on its first line.
#[derive(Default, Serialize, Deserialize)]
struct TrackedDrift {
    digest: String,
    /// The chats that have heard of that drift.
    told: BTreeSet<String>,
    jira: Option<String>,
}

/// What a channel would be sent, if the drift were new to it.
#[derive(Serialize)]
pub struct Message {
    pub to: &'static str,
    pub body: Value,
}

fn jira(host: &Host, settings: &Tracking) -> Option<Result<Jira, String>> {
    let text = |name: &str| {
        host.secret(name)
            .map(|it| it.expose_secret().trim().to_owned())
    };
    let (url, jira) = (text("JIRA_URL")?, &settings.jira);
    let connect = || {
        Ok(Jira {
            url,
            username: text("JIRA_USERNAME"),
            token: text("JIRA_API_TOKEN")
                .ok_or("JIRA_API_TOKEN is not set")?
                .into(),
            project: jira
                .project
                .clone()
                .ok_or("`drift.jira.project` is not set")?,
            issue_type: jira.issue_type.clone(),
            priorities: [jira.priority.clone(), jira.urgent_priority.clone()],
        })
    };
    Some(connect())
}

fn github(host: &Host, settings: &Tracking) -> Option<Result<Client, yiac_github::Error>> {
    let token = host
        .var("YIAC_GITHUB_TOKEN")
        .or(host.var("GITHUB_TOKEN"))
        .filter(|_| settings.github_issue)?;
    Some(Client::new(
        host.github_api(),
        host.var("GITHUB_REPOSITORY")?,
        token.into(),
    ))
}

/// Gives a problem for each channel that failed or, on a `dry_run`, the messages.
pub async fn notify(
    report: &Report,
    repository: &str,
    settings: &Tracking,
    host: &Host,
    dry_run: bool,
) -> (Vec<Problem>, Vec<Message>) {
    // Each consumer of a repository has its own topic, and so its own issue.
    let marker = format!("<!-- yiac-drift{} ", report.topic);
    let notice = Notice::of(report, repository);
    let (github, jira) = (github(host, settings), jira(host, settings));
    let chats: Vec<(Chat, SecretString)> = Chat::ALL
        .into_iter()
        .filter_map(|chat| Some((chat, host.secret(chat.names().1)?)))
        .collect();
    let mut problems = Vec::new();
    let mut failed = |channel: &str, why: String| {
        problems.push(Problem::new(
            format!("{channel} was not told: {why}"),
            "Check its settings. The next scan tries again.",
        ));
    };
    let jira = jira.and_then(|jira| jira.map_err(|why| failed("Jira", why)).ok());
    let body = markdown(report, COMMENT_LIMIT - TRACKED_BYTES);
    // To renew a waiver takes someone else's time, so the issue gives notice even if nothing has drifted.
    let needs_issue = !notice.is_clean() || report.expiring().keys().any(|it| it.needs_approver);
    let title = match report.expiring().len() {
        0 => notice.title.clone(),
        count => format!(
            "{}; {} about to expire",
            notice.title,
            plural(count, "exception")
        ),
    };
    if dry_run {
        let issue = (settings.github_issue && needs_issue).then(|| Message {
            to: "GitHub",
            body: json!({ "title": title, "body": body }),
        });
        let chats = chats.iter().map(|(chat, _)| Message {
            to: chat.names().0,
            body: chat.message(&notice),
        });
        let ticket = jira.map(|jira| Message {
            to: "Jira",
            body: jira.preview(&notice),
        });
        let others = chats.chain(ticket).filter(|_| !notice.is_clean());
        return (problems, issue.into_iter().chain(others).collect());
    }

    let find = async |client: Result<Client, _>| {
        let client = client?;
        Ok::<_, Error>((client.drift_issue(&marker).await?, client))
    };
    let tracker = match github {
        Some(client) => find(client)
            .await
            .map_err(|error| failed("GitHub", error.summary().to_string()))
            .ok(),
        None => None,
    };
    let recall = |issue: &Issue| {
        serde_json::from_str(
            issue
                .body
                .as_ref()?
                .strip_prefix(&marker)?
                .split(" -->")
                .next()?,
        )
        .ok()
    };
    let mut tracked: TrackedDrift = tracker
        .as_ref()
        .and_then(|(issue, _)| recall(issue.as_ref()?))
        .unwrap_or_default();
    let is_new = std::mem::replace(&mut tracked.digest, notice.digest.clone()) != notice.digest;
    tracked.told.retain(|_| !is_new);
    for (chat, url) in chats.iter().filter(|_| !notice.is_clean()) {
        let name = chat.names().0;
        if !tracked.told.contains(name) {
            tracked.told.extend(
                chat.tell(url, &notice)
                    .await
                    .map_err(|why| failed(name, why))
                    .ok()
                    .map(|()| name.to_owned()),
            );
        }
    }
    if let Some(jira) = jira {
        tracked.jira = jira
            .track(&notice, tracked.jira.as_deref())
            .await
            .map_err(|why| failed("Jira", why))
            .unwrap_or(tracked.jira);
    }
    let body = format!("{marker}{} -->\n{body}", json!(tracked));
    let changed = format!("This has changed. {}", report.verdict());
    let kept = match &tracker {
        Some((Some(issue), client)) if !needs_issue => {
            client
                .edit_issue(
                    issue,
                    json!({ "state": "closed" }),
                    Some("The latest scan is clean."),
                )
                .await
        }
        Some((Some(issue), client)) => {
            client
                .edit_issue(
                    issue,
                    json!({ "title": title, "body": body }),
                    is_new.then_some(&changed),
                )
                .await
        }
        Some((None, client)) if needs_issue => {
            client.open_drift_issue(&marker, &title, &body).await
        }
        _ => Ok(()),
    };
    kept.unwrap_or_else(|error| failed("GitHub", error.to_string()));
    (problems, Vec::new())
}
