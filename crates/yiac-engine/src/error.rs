//! Why an engine command, or the work around it, failed.

use std::io;
use std::path::{Path, PathBuf};

use crate::Message;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The engine's own errors; never empty. They may quote a secret, so `Display` leaves them out.
    #[error("the engine failed")]
    Engine(Vec<Message>),
    /// Something that the engine would do, and that is not safe.
    #[error("{what}")]
    Refused { what: String, help: &'static str },
    #[error("{}: {source}", path.display())]
    File { path: PathBuf, source: io::Error },
    #[error("cannot install {what}: {why}")]
    Install { what: String, why: String },
    #[error("another yiac is using this stack in this checkout")]
    Busy,
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// The engine's own errors, or none if the failure is not the engine's.
    pub fn messages(&self) -> &[Message] {
        match self {
            Self::Engine(messages) => messages,
            _ => &[],
        }
    }
}

/// Names the path in a file error.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T, Error>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T, Error> {
        self.map_err(|source| Error::File {
            path: path.to_owned(),
            source,
        })
    }
}
