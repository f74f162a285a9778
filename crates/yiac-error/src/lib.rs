//! Why a whole command stopped. A stack's own failure goes in its report instead.

use yiac_config::{Diagnostic, Span};
use yiac_plan::{Place, Problem, StackReport, Status};

#[derive(Debug, Clone)]
pub enum Error {
    /// Mistakes in the consumer's files.
    Input(Vec<Diagnostic>),
    Usage(Box<Problem>),
    Blocked(Box<Problem>),
    Failed(Vec<Problem>),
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

    pub fn file(path: &std::path::Path, error: &std::io::Error) -> Self {
        Self::failed(format!("{}: {error}", path.display()), "")
    }

    pub fn problems(&self) -> Vec<Problem> {
        let from_input = |it: &Diagnostic| Problem {
            place: Some(place(&it.span)),
            ..Problem::new(&it.message, &it.help)
        };
        match self {
            Self::Input(diagnostics) => diagnostics.iter().map(from_input).collect(),
            Self::Usage(problem) | Self::Blocked(problem) => vec![(**problem).clone()],
            Self::Failed(problems) => problems.clone(),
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

impl From<yiac_github::Error> for Error {
    fn from(error: yiac_github::Error) -> Self {
        let help = match error.status() {
            Some(401 | 403 | 404) => "Check the `permissions` of the job that calls the pipeline.",
            _ => "Re-run all jobs.",
        };
        Self::failed(error, help)
    }
}

pub fn place(span: &Span) -> Place {
    Place {
        file: span.path().to_owned(),
        line: span.line(),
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
