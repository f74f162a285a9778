//! Reads what one engine command printed: its JSON stream, and its standard error.

use std::process::ExitStatus;

use serde_json::Value;

use crate::message::text;
use crate::{EngineText, Error, Message};

/// How many of the last lines that hooks printed go into an error.
const HOOK_LINES: usize = 20;

/// A resource began or finished an operation, or is still at it.
#[derive(Clone)]
pub struct Event {
    pub address: EngineText,
    pub operation: Operation,
    pub is_done: bool,
    pub seconds: u64,
}

/// What a provider is asked to do. A replacement is a `Create` and a `Delete`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Operation {
    Create,
    Read,
    Update,
    Delete,
}

#[derive(Default)]
pub(crate) struct Output {
    pub code: Option<i32>,
    /// What is not part of the JSON stream.
    pub stdout: String,
    pub errors: Vec<Message>,
    pub warnings: Vec<Message>,
    /// Whether the stream named any change.
    pub has_changes: bool,
    /// The state, which the engine prints if it can write it neither to its backend nor to a file.
    pub dumped_state: Option<String>,
}

impl Operation {
    pub fn word(self) -> &'static str {
        match self {
            Self::Create => "create",
            Self::Read => "read",
            Self::Update => "update",
            Self::Delete => "delete",
        }
    }

    fn named(word: &str) -> Option<Self> {
        [Self::Create, Self::Read, Self::Update, Self::Delete]
            .into_iter()
            .find(|it| it.word() == word)
    }
}

impl Output {
    pub fn ok(self) -> Result<Self, Error> {
        if self.code == Some(0) {
            Ok(self)
        } else {
            Err(self.failure())
        }
    }

    pub fn failure(self) -> Error {
        Error::Engine(self.errors)
    }

    pub fn read(&mut self, line: &str, on_event: &dyn Fn(Event)) {
        let Some(event) = line
            .starts_with("{\"@")
            .then(|| serde_json::from_str::<Value>(line).ok())
            .flatten()
        else {
            return self.stdout.extend([line, "\n"]);
        };
        match text(&event["type"]) {
            "diagnostic" if event["diagnostic"]["severity"] == "error" => {
                self.errors.push(Message::read(&event["diagnostic"]))
            }
            "diagnostic" => self.warnings.push(Message::read(&event["diagnostic"])),
            kind @ ("apply_start" | "apply_progress" | "apply_complete") => {
                let hook = &event["hook"];
                let Some(operation) = Operation::named(text(&hook["action"])) else {
                    return;
                };
                on_event(Event {
                    address: text(&hook["resource"]["addr"]).into(),
                    operation,
                    is_done: kind == "apply_complete",
                    seconds: hook["elapsed_seconds"].as_u64().unwrap_or_default(),
                })
            }
            "planned_change" | "planned_action_invocation" => {
                self.has_changes |= event["change"]["action"] != "read"
            }
            "outputs" => {
                let mut outputs = event["outputs"]
                    .as_object()
                    .into_iter()
                    .flat_map(|all| all.values());
                self.has_changes |= outputs.any(|output| output["action"] != "noop");
            }
            "log" if event["state"].is_object() => {
                self.dumped_state = Some(event["state"].to_string())
            }
            _ => {}
        }
    }

    /// Gives a command that failed with no error in its stream an error from its standard error.
    pub fn explain_exit(&mut self, command: &str, status: ExitStatus, stderr: &str) {
        let (summary, detail) = match stderr.split_once("Error: ") {
            Some((_, error)) => {
                let (summary, detail) = error.split_once('\n').unwrap_or((error, ""));
                (summary.to_owned(), detail)
            }
            None => (
                format!("the engine's `{command}` ended with {status}"),
                stderr,
            ),
        };
        // Beside the stream of these two are only the words of Terragrunt's hooks. Other commands print a plan or a state.
        let printed: Vec<_> = self
            .stdout
            .lines()
            .filter(|_| ["plan", "apply"].contains(&command))
            .collect();
        let printed = printed[printed.len().saturating_sub(HOOK_LINES)..].join("\n");
        let detail = format!("{printed}\n{}", detail.trim());
        self.errors.push(Message {
            summary: EngineText(summary),
            detail: detail.trim().into(),
            ..Message::default()
        });
    }
}

/// Engines print warnings about their own configuration before the JSON.
pub(crate) fn from_first_brace(mut stdout: String) -> String {
    let start = if stdout.starts_with('{') {
        0
    } else {
        stdout.find("\n{").unwrap_or(stdout.len())
    };
    stdout.drain(..start);
    stdout
}
