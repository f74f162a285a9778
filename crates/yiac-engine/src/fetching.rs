//! What only the commands that fetch modules get: the tokens for private ones.

use std::path::{Path, PathBuf};

use crate::{Engine, Environment};

#[derive(Clone)]
pub struct Fetching {
    /// The variables that hold the tokens.
    pub env: Environment,
    /// Holds what may be private. In CI it is not the store, which the action caches.
    pub store: PathBuf,
}

impl Engine {
    /// This engine with the tokens, for a command that runs no provider.
    pub(crate) fn with_tokens(&self) -> Self {
        let mut engine = self.clone();
        engine.env.extend(self.fetching.env.clone());
        engine
    }

    /// Holds the providers that an existing stack's `init` chose. With a token, it may download a private one.
    pub(crate) fn store_for_init(&self) -> &Path {
        match self.fetching.env.is_empty() {
            true => &self.store,
            false => &self.fetching.store,
        }
    }

    pub(crate) fn plugin_cache(&self) -> PathBuf {
        self.store_for_init().join("plugins")
    }
}
