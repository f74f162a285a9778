//! How a request to GitHub fails.

use http::StatusCode;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("GitHub answered {status} to {request}: {message}")]
    Status {
        request: String,
        status: StatusCode,
        message: String,
    },
    #[error("GitHub's rate limit refused {request}; run again in {minutes} minutes")]
    Limited { request: String, minutes: u64 },
    #[error("{request} to GitHub failed: {why}")]
    Transport { request: String, why: String },
    #[error("cannot use GitHub: {0}")]
    Invalid(String),
}

impl Error {
    pub fn status(&self) -> Option<u16> {
        if let Self::Status { status, .. } = self {
            Some(status.as_u16())
        } else {
            None
        }
    }

    /// Whether trying again may work. The request may have been carried out all the same.
    pub(crate) fn is_transient(&self) -> bool {
        matches!(self, Self::Transport { .. }) || self.status().is_some_and(|status| status >= 500)
    }
}

pub(crate) fn invalid(error: impl std::fmt::Display) -> Error {
    // Octocrab's errors go on with a backtrace.
    Error::Invalid(
        error
            .to_string()
            .lines()
            .next()
            .unwrap_or_default()
            .to_owned(),
    )
}
