//! Why work on a stack stopped, with what a caller needs to decide what to do next.

use yiac_engine::Message;
use yiac_error::Error;
use yiac_plan::Problem;

/// An error that is ready to show, and its cause as it was first read. Decisions rest on the cause, never on the
/// error's words.
#[derive(Debug)]
pub struct Failure {
    pub(crate) error: Error,
    /// Whether the same work may succeed if it is tried again.
    pub(crate) is_transient: bool,
    /// What the engine said, if the failure is the engine's.
    pub(crate) messages: Vec<Message>,
}

impl Failure {
    pub fn problems(&self) -> Vec<Problem> {
        self.error.problems()
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self {
            error,
            is_transient: false,
            messages: Vec::new(),
        }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        failure.error
    }
}
