//! Turns what the engine says into redacted problems and warnings, with the code behind them and a next step.

mod labels;
mod source;

use serde::Deserialize;
use yiac_config::{NoTags, Shape, Tree, conform, load_yaml};
use yiac_engine::{EngineText, Message};
use yiac_error::Error;
use yiac_plan::{Problem, Redactor, Safe, Secrets, Warning};
use yiac_stack::Code;

use crate::Failure;
use source::Source;

pub use labels::{annotate, entry_label};
pub(crate) use labels::{enclosing_entry, label, rename_hints};

/// Knows the failures of `config/errors.yaml`.
pub struct Explainer(Vec<KnownError>);

#[derive(Deserialize)]
struct KnownError {
    phrases: Vec<String>,
    help: String,
    #[serde(default)]
    transient: bool,
}

impl Explainer {
    /// A platform without a readable catalog only loses the advice.
    pub(crate) fn load(platform: &dyn Tree) -> Self {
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

    /// For an error from before the engine met any stack.
    pub fn explain_alone(&self, error: &yiac_engine::Error) -> Failure {
        self.explain("STACK", error, None, &Secrets::default().redactor())
    }

    /// `code` is `None` while the work folder holds none of the stack's.
    pub(crate) fn explain(
        &self,
        stack: &str,
        error: &yiac_engine::Error,
        code: Option<&Code>,
        redactor: &Redactor,
    ) -> Failure {
        let explained: Vec<(Problem, Option<&KnownError>)> = match error {
            yiac_engine::Error::Engine(messages) => {
                let explain = |message: &Message| {
                    let known = self.find(|phrase| message.mentions(phrase));
                    (problem(message, code, redactor), known)
                };
                messages.iter().map(explain).collect()
            }
            yiac_engine::Error::Refused { what, help } => vec![(Problem::new(what, help), None)],
            other => {
                let text = other.to_string();
                let problem = Problem {
                    message: redactor.text(&text),
                    ..Problem::default()
                };
                vec![(problem, self.find_in(&text))]
            }
        };
        let is_transient = explained
            .iter()
            .all(|(_, known)| known.is_some_and(|it| it.transient));
        let advise = |(mut problem, known): (Problem, Option<&KnownError>)| {
            if let Some(known) = known {
                problem.help = Safe::from_input(known.help.replace("STACK", stack));
            }
            problem
        };
        let mut problems: Vec<_> = explained.into_iter().map(advise).collect();
        problems.dedup();
        Failure {
            error: Error::Failed(problems),
            is_transient,
            messages: error.messages().to_vec(),
        }
    }

    /// For a failure that quotes another service's answer, such as a download's or a sign-in's.
    pub(crate) fn explain_service(&self, why: &str, help: &str) -> Failure {
        Failure {
            is_transient: self.find_in(why).is_some_and(|it| it.transient),
            ..Error::failed(why, help).into()
        }
    }

    fn find(&self, mentions: impl Fn(&str) -> bool) -> Option<&KnownError> {
        self.0
            .iter()
            .find(|known| known.phrases.iter().any(|phrase| mentions(phrase)))
    }

    fn find_in(&self, text: &str) -> Option<&KnownError> {
        let text = EngineText::from(text);
        self.find(|phrase| text.mentions(phrase))
    }
}

fn problem(message: &Message, code: Option<&Code>, redactor: &Redactor) -> Problem {
    let source = Source::of(message, code, redactor);
    let summary = message.summary.redact(redactor);
    // The engine quotes a bad argument, and redaction cannot recognise one that another function made from a secret.
    let detail = match message.function.as_ref().filter(|_| source.may_read_secret) {
        Some(function) => redactor.text(&format!(
            "The call to `{function}` failed. The engine's reason is hidden, because it may quote a secret."
        )),
        None => message.detail.redact(redactor),
    };
    let in_module = source
        .in_module
        .map(|file| format!("\n(in {file})"))
        .unwrap_or_default();
    Problem {
        message: match source.subject {
            Some(subject) => redactor.text(&format!("{summary} (`{subject}`)")),
            None => summary,
        },
        detail: redactor.text(format!("{detail}{in_module}").trim()),
        place: source.place,
        inputs: source.inputs,
        ..Problem::default()
    }
}

/// The engine's warnings, redacted, with each repeated one counted once.
pub(crate) fn warnings(messages: &[Message], code: &Code, redactor: &Redactor) -> Vec<Warning> {
    let redact = |message: &Message| {
        let source = Source::of(message, Some(code), redactor);
        let subject = source.subject.or(source.in_module);
        Warning {
            message: message.summary.redact(redactor),
            detail: message.detail.redact(redactor),
            subjects: subject.iter().map(|it| redactor.address(it)).collect(),
            place: source.place,
            is_check: message.check.is_some(),
        }
    };
    Warning::merge(messages.iter().map(redact))
}
