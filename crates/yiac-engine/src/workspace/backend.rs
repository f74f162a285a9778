//! Reaches a stack's state: reading it, writing it, and its lock.

use std::fs;

use serde_json::{Value, json};

use super::{LOCK_TIMEOUT, Workspace};
use crate::output::from_first_brace;
use crate::{At, Error, Lock, State, private_dir, remove};

impl Workspace {
    /// Initialises the backend alone, and reads its state.
    pub async fn connect(&self, kind: &str, arguments: &Value) -> Result<State, Error> {
        self.leave_front().await?;
        remove(&self.data())?;
        self.reset(&json!({ "terraform": { "backend": { kind: arguments } } }).to_string())?;
        // `init` goes on to install, and hash, the providers that state names. An empty folder of them cuts that short.
        let nothing = self.private.path().join("no-providers");
        private_dir(&nothing)?;
        let plugins = format!("-plugin-dir={}", nothing.display());
        let init = self
            .run(&self.engine.init_args(&["-lock=false", &plugins]))
            .await?;
        if !self.data().join("terraform.tfstate").exists() {
            init.ok()?;
        }
        remove(&self.data().join("plugin_path"))?;
        self.pull().await
    }

    /// Points the work folder at a private copy of `state`, for a plan that is never applied. Gives the copy's path.
    pub async fn connect_to_copy(&self, state: &State) -> Result<std::path::PathBuf, Error> {
        let [plain, path] =
            ["plain.tfstate", "copy.tfstate"].map(|it| self.private.path().join(it));
        self.connect("local", &json!({ "path": path.to_string_lossy() }))
            .await?;
        // The engine writes the copy itself, since it may read only states that it has encrypted.
        fs::write(&plain, state.to_json()).at(&plain)?;
        self.push_state(&plain).await.map(|()| path)
    }

    pub async fn pull(&self) -> Result<State, Error> {
        let pulled = from_first_brace(
            self.run(&["state", "pull", "-no-color"])
                .await?
                .ok()?
                .stdout,
        );
        let state = State::parse(pulled.into_bytes()).await?;
        self.fronted()
            .types_in_state
            .extend(state.types().map(str::to_owned));
        Ok(state)
    }

    /// The engine refuses a state of another lineage, or one older than the backend's.
    pub async fn push_state(&self, path: &std::path::Path) -> Result<(), Error> {
        self.run(&[
            "state",
            "push",
            "-no-color",
            LOCK_TIMEOUT,
            &path.to_string_lossy(),
        ])
        .await?
        .ok()
        .map(drop)
    }

    /// Writes `state` to this backend, which must be empty or have the version that `state` follows.
    pub async fn adopt(&self, state: &State) -> Result<(), Error> {
        let path = self.private.path().join("adopted.tfstate");
        fs::write(&path, state.to_json()).at(&path)?;
        self.push_state(&path).await
    }

    /// Finds who holds the lock by asking for it, in a command that then has nothing to do.
    pub async fn lock(&self) -> Result<Option<Lock>, Error> {
        let probe = self
            .run(&[
                "untaint",
                "-no-color",
                "-allow-missing",
                "-lock-timeout=0s",
                "yiac_probe.absent",
            ])
            .await?;
        match probe
            .errors
            .iter()
            .find(|error| error.summary.mentions("lock"))
        {
            Some(error) => Lock::in_message(error)
                .map(Some)
                .ok_or_else(|| Error::Engine(vec![error.clone()])),
            None => Ok(None),
        }
    }

    pub async fn unlock(&self, lock: &Lock) -> Result<(), Error> {
        self.run(&["force-unlock", "-no-color", "-force", "--", &lock.id.0])
            .await?
            .ok()
            .map(drop)
    }
}
