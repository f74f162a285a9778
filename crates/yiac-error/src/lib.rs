//! Why a whole command stopped. A stack's own failure goes in its report instead.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use yiac_config::{Diagnostic, Given, Span};
use yiac_plan::{Input, Place, Problem, Safe, StackReport, Status};

/// Sources are shared, since one failure may stop several stacks.
#[derive(Debug, Clone)]
pub enum Error {
    /// Mistakes in the consumer's files.
    Input(Vec<Diagnostic>),
    /// A mistake in the command line or the environment.
    Usage(Box<Problem>),
    /// A gate or a safeguard refused to go on.
    Blocked(Box<Problem>),
    /// Failures that are redacted already, such as the engine's. There is at least one.
    Failed(Vec<Problem>),
    File {
        path: PathBuf,
        source: Arc<io::Error>,
    },
    /// A git command exited with an error.
    Git {
        command: String,
        complaint: String,
    },
    GitHub(Arc<yiac_github::Error>),
}

impl Error {
    pub fn usage(message: impl AsRef<str>, help: impl AsRef<str>) -> Self {
        Self::Usage(Problem::new(message, help).into())
    }

    pub fn blocked(message: impl AsRef<str>, help: impl AsRef<str>) -> Self {
        Self::Blocked(Problem::new(message, help).into())
    }

    pub fn failed(message: impl std::fmt::Display, help: &str) -> Self {
        Self::Failed(vec![Problem::new(message.to_string(), help)])
    }

    pub fn file(path: &Path, source: io::Error) -> Self {
        Self::File {
            path: path.to_owned(),
            source: source.into(),
        }
    }

    /// Its first problem's message, for a sentence that quotes it.
    pub fn summary(&self) -> Safe {
        self.problems()
            .into_iter()
            .next()
            .unwrap_or_default()
            .message
    }

    /// What people are shown.
    pub fn problems(&self) -> Vec<Problem> {
        let from_input = |it: &Diagnostic| Problem {
            place: Some(place(&it.span)),
            inputs: it.span.related().iter().map(input).collect(),
            ..Problem::new(&it.message, it.advice())
        };
        match self {
            Self::Input(diagnostics) => diagnostics.iter().map(from_input).collect(),
            Self::Usage(problem) | Self::Blocked(problem) => vec![(**problem).clone()],
            Self::Failed(problems) => problems.clone(),
            Self::File { path, source } => {
                vec![Problem::new(format!("{}: {source}", path.display()), "")]
            }
            Self::Git { command, complaint } => vec![Problem::new(
                format!("git {command} failed: {complaint}"),
                "",
            )],
            Self::GitHub(source) => {
                let help = match source.status() {
                    Some(401 | 403 | 404) => {
                        "Check the `permissions` of the job that calls the pipeline."
                    }
                    _ => "Re-run all jobs.",
                };
                vec![Problem::new(source.to_string(), help)]
            }
        }
    }

    /// `Ok` if there are none.
    pub fn unless_empty(diagnostics: Vec<Diagnostic>) -> Result<(), Self> {
        if diagnostics.is_empty() {
            Ok(())
        } else {
            Err(Self::Input(Diagnostic::tidy(diagnostics)))
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.summary().fmt(f)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::File { source, .. } => Some(&**source),
            Self::GitHub(source) => Some(&**source),
            Self::Input(_)
            | Self::Usage(_)
            | Self::Blocked(_)
            | Self::Failed(_)
            | Self::Git { .. } => None,
        }
    }
}

impl From<yiac_github::Error> for Error {
    fn from(source: yiac_github::Error) -> Self {
        Self::GitHub(source.into())
    }
}

/// The file and line of a span, as reports give them.
pub fn place(span: &Span) -> Place {
    Place {
        file: span.path().to_owned(),
        line: span.line(),
    }
}

pub fn input(given: &Given) -> Input {
    Input {
        name: Safe::from_input(&given.name),
        place: place(&given.span),
    }
}

/// Records what stopped a stack.
pub fn stop(report: &mut StackReport, error: &Error) {
    report.status = if matches!(error, Error::Blocked(_)) {
        Status::Blocked
    } else {
        Status::Failed
    };
    report.errors.extend(error.problems());
}
