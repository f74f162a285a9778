//! A scan's result in a few lines of plain text.

use sha2::{Digest, Sha256};
use yiac_plan::{Drift, Report, printable};

/// With these, the longest notice fits in a Teams card and in three Slack sections.
const MAX_LINES: usize = 29;
const MAX_LINE_CHARS: usize = 180;
const NAMED: usize = 3;

pub struct Notice {
    pub repository: String,
    pub title: String,
    /// None if all is clean.
    pub lines: Vec<String>,
    pub url: Option<String>,
    /// Tells new drift from old.
    pub digest: String,
    /// A plan failed, or the next apply would destroy something.
    pub is_urgent: bool,
}

pub(crate) fn short_hash(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..8])
}

fn clipped(line: &str) -> String {
    let line = printable(&line.replace('\n', " "));
    line.char_indices()
        .nth(MAX_LINE_CHARS)
        .map_or(line.clone(), |(at, _)| format!("{}…", &line[..at]))
}

impl Notice {
    pub fn of(report: &Report, repository: &str) -> Self {
        let mut stacks: Vec<_> = report
            .stacks
            .iter()
            .filter(|stack| stack.drift() != Drift::Clean)
            .collect();
        stacks.sort_by_key(|stack| (stack.drift(), !stack.production, &stack.id));
        let mut lines: Vec<_> = report
            .errors
            .iter()
            .map(|error| format!("The scan stopped: {}", error.message))
            .collect();
        lines.extend(stacks.iter().map(|stack| {
            let changed = stack
                .in_reading_order()
                .into_iter()
                .map(|change| &*change.label);
            let mut names: Vec<_> = changed
                .chain(stack.additions.iter().map(|it| &*it.label))
                .collect();
            names.dedup();
            names.truncate(NAMED);
            let names = if names.is_empty() {
                String::new()
            } else {
                format!(" ({})", names.join(", "))
            };
            format!(
                "{}: {}, {}{names}",
                stack.id,
                stack.drift().word(),
                stack.summary()
            )
        }));
        let more = lines.split_off(lines.len().min(MAX_LINES)).len();
        lines.extend((more > 0).then(|| format!("and {more} more")));
        // An error's text is left out, since it may hold a request's ID or the time.
        let summarise = |stack: &&yiac_plan::StackReport| {
            let added = stack
                .additions
                .iter()
                .map(|it| serde_json::json!([it.address, it.what]));
            let planned = [
                serde_json::json!(stack.id),
                stack.drift().word().into(),
                serde_json::json!(stack.digest),
            ];
            planned.into_iter().chain(added).collect::<Vec<_>>()
        };
        let found: Vec<_> = stacks.iter().map(summarise).collect();
        let is_grave = |stack: &&yiac_plan::StackReport| {
            stack.drift() == Drift::Failed || stack.changes.iter().any(|it| it.destroys())
        };
        Self {
            repository: repository.to_owned(),
            title: clipped(&format!("{} in {repository}", report.verdict())),
            lines: lines.iter().map(|line| clipped(line)).collect(),
            url: report.run.as_ref().map(|run| run.url()),
            digest: short_hash(&serde_json::json!([found, report.errors.len()]).to_string()),
            is_urgent: !report.errors.is_empty() || stacks.iter().any(is_grave),
        }
    }

    pub fn is_clean(&self) -> bool {
        self.lines.is_empty()
    }
}
