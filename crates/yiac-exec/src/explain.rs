//! Turns an engine's error into a redacted problem, with the YAML behind it and a next step.

use serde::Deserialize;
use yiac_config::{NoTags, Shape, Tree, conform, load_yaml};
use yiac_engine::{Message, ROOT_FILE};
use yiac_error::{Error, place};
use yiac_plan::{Place, Problem, Redactor, Safe, Secrets};
use yiac_stack::{LineOwner, Root};

/// `config/errors.yaml`
pub struct KnownErrors(Vec<Known>);

#[derive(Deserialize)]
struct Known {
    phrases: Vec<String>,
    help: String,
    #[serde(default)]
    transient: bool,
}

fn line_owner(message: &Message, root: &Root) -> LineOwner {
    message
        .range
        .as_ref()
        .filter(|(file, _)| file == ROOT_FILE)
        .map_or(LineOwner::Other, |(_, line)| root.line_owner(*line))
}

/// The code that one of the engine's messages is about.
pub(super) struct Source {
    /// An entry, a resource or a check.
    pub subject: Option<String>,
    pub place: Option<Place>,
    /// A file and line that are not the consumer's own.
    pub in_module: Option<String>,
}

impl Source {
    pub fn of(message: &Message, root: &Root, redactor: &Redactor) -> Self {
        let (address, field) = match line_owner(message, root) {
            LineOwner::Block { address, field } => (Some(address), field),
            _ => {
                let own = message
                    .address
                    .as_ref()
                    .map(|it| it.redact_address(redactor).to_string());
                (
                    own.or_else(|| root.sole_caller(&message.range.as_ref()?.0)),
                    None,
                )
            }
        };
        let origin = address.as_deref().and_then(|address| root.origin(address));
        let subject = origin
            .map(|it| it.entry.clone())
            .or_else(|| address.as_deref().map(super::describe::label));
        let subject = match (&message.check, subject) {
            (Some(check), Some(entry)) => Some(format!("check.{check} of {entry}")),
            (check, subject) => check
                .as_ref()
                .map(|check| format!("check.{check}"))
                .or(subject),
        };
        let range = message
            .range
            .as_ref()
            .filter(|(file, _)| root.folder.is_some() || file != ROOT_FILE);
        let in_code = range
            .filter(|(file, _)| !file.starts_with(".terraform/"))
            .and_then(|(file, line)| {
                Some(Place {
                    file: yiac_config::join_path(root.folder.as_ref()?, file)?,
                    line: *line,
                })
            });
        let in_module = range.filter(|_| in_code.is_none()).map(|(file, line)| {
            format!(
                "{}:{line}",
                file.split_once('/').map_or(file.as_str(), |(_, path)| path)
            )
        });
        Self {
            subject,
            place: in_code.or(origin.map(|it| place(it.span_of(field.as_deref())))),
            in_module,
        }
    }
}

impl KnownErrors {
    /// A platform without a readable catalog only loses the advice.
    pub fn load(platform: &dyn Tree) -> Self {
        let errors = &mut Vec::new();
        let document = load_yaml(platform, "config/errors.yaml", errors)
            .and_then(|mut documents| documents.pop());
        let data = document.map(|it| {
            conform(
                &it,
                &Shape::Any,
                "errors",
                &mut NoTags {
                    errors,
                    whole: true,
                },
            )
            .to_json()
        });
        Self(
            data.and_then(|data| serde_json::from_value(data).ok())
                .unwrap_or_default(),
        )
    }

    fn find(&self, message: &str, detail: &str) -> Option<&Known> {
        let text = format!("{message} {detail}")
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .to_lowercase();
        self.0.iter().find(|known| {
            known
                .phrases
                .iter()
                .any(|phrase| text.contains(&phrase.to_lowercase()))
        })
    }

    pub fn is_transient(&self, error: &Error) -> bool {
        let is_transient = |problem: &Problem| {
            self.find(&problem.message, &problem.detail)
                .is_some_and(|known| known.transient)
        };
        matches!(error, Error::Failed(problems) if problems.iter().all(is_transient))
    }

    pub fn explain(
        &self,
        stack: &str,
        error: &yiac_engine::Error,
        root: &Root,
        secrets: &Secrets,
    ) -> Error {
        let redactor = secrets.redactor();
        let advice = |known: Option<&Known>| {
            Safe::from_input(
                known
                    .map(|it| it.help.replace("STACK", stack))
                    .unwrap_or_default(),
            )
        };
        let explain = |message: &Message| {
            let Source {
                subject,
                place,
                in_module,
            } = Source::of(message, root, &redactor);
            let (summary, detail) = (
                message.summary.redact(&redactor),
                message.detail.redact(&redactor),
            );
            let in_module = in_module
                .map(|file| format!("\n(in {file})"))
                .unwrap_or_default();
            Problem {
                message: subject.map_or(summary.clone(), |it| {
                    redactor.text(&format!("{summary} (`{it}`)"))
                }),
                detail: redactor.text(format!("{detail}{in_module}").trim()),
                help: advice(
                    self.0
                        .iter()
                        .find(|known| known.phrases.iter().any(|it| message.mentions(it))),
                ),
                place,
            }
        };
        let mut problems = match error {
            yiac_engine::Error::Engine(messages) => messages.iter().map(explain).collect(),
            yiac_engine::Error::Refused { what, help } => vec![Problem::new(what, help)],
            own => {
                let message = redactor.text(&own.to_string());
                vec![Problem {
                    help: advice(self.find(&message, "")),
                    message,
                    ..Problem::default()
                }]
            }
        };
        problems.dedup();
        Error::Failed(problems)
    }
}
