//! Shows the platform's files beside a consumer's, so that a platform's blueprint can read the files next to it.

use std::io;
use std::ops::Deref;

use crate::{Entry, PLATFORM_FOLDER, Tree};

/// A consumer's files, and the platform's under [`PLATFORM_FOLDER`].
pub struct WithPlatform<C, P> {
    pub consumer: C,
    pub platform: P,
}

impl<C, P> Tree for WithPlatform<C, P>
where
    C: Deref<Target: Tree> + Send + Sync,
    P: Deref<Target: Tree> + Send + Sync,
{
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        match path.strip_prefix(PLATFORM_FOLDER) {
            Some(path) => self.platform.read(path),
            None => self.consumer.read(path),
        }
    }

    fn list(&self, dir: &str) -> io::Result<Vec<Entry>> {
        match dir.strip_prefix(PLATFORM_FOLDER) {
            Some(dir) => self.platform.list(dir),
            None => self.consumer.list(dir),
        }
    }

    fn is_ignored(&self, path: &str) -> bool {
        !path.starts_with(PLATFORM_FOLDER) && self.consumer.is_ignored(path)
    }

    fn note_use(&self, path: &str) {
        self.consumer.note_use(path);
    }

    /// The binary keeps no modes, so a platform's checkout must show none either.
    fn is_executable(&self, path: &str) -> bool {
        !path.starts_with(PLATFORM_FOLDER) && self.consumer.is_executable(path)
    }
}
