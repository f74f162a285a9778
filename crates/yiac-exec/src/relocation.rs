//! Keeps a stack from being planned against empty state after its folder or its backend moved.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use serde::{Deserialize, Serialize};
use yiac_engine::State;
use yiac_error::Error;
use yiac_pipeline::{PreviousLocation, are_alike};
use yiac_repo::Consumer;
use yiac_types::CommitId;

use crate::{Connected, Session, Target};

/// A laptop has no records of what was applied, so it notes here where each stack's state was.
const CACHE_FOLDER: &str = "known";

#[derive(Serialize, Deserialize)]
struct CachedLocation {
    previous_location: PreviousLocation,
    entries: BTreeSet<String>,
}

/// What this checkout last knew of each stack whose state no stack uses now.
pub struct LocationCache(Vec<CachedLocation>);

impl LocationCache {
    pub fn load(consumer: &Consumer) -> Self {
        let files = std::fs::read_dir(consumer.work.join(CACHE_FOLDER))
            .into_iter()
            .flatten()
            .flatten();
        let in_use: HashSet<_> = consumer
            .graph
            .stacks
            .iter()
            .filter_map(|stack| Some(stack.resolved.as_ref()?.backend.location()))
            .collect();
        let read = |file: std::fs::DirEntry| {
            serde_json::from_slice::<CachedLocation>(&std::fs::read(file.path()).ok()?).ok()
        };
        Self(
            files
                .filter_map(read)
                .filter(|cached| !in_use.contains(&cached.previous_location.backend.location()))
                .collect(),
        )
    }

    pub fn previous_location(&self, consumer: &Consumer, at: usize) -> Option<PreviousLocation> {
        let stack = &consumer.graph.stacks[at];
        let is_renamed = |cached: &&CachedLocation| {
            consumer.graph.find(&cached.previous_location.id).is_none()
                && !cache_path(&consumer.work, &stack.id).exists()
                && are_alike(&cached.entries, &stack.entries().collect())
        };
        let found = self
            .0
            .iter()
            .find(|cached| cached.previous_location.id == stack.id)
            .or_else(|| self.0.iter().find(is_renamed));
        found.map(|cached| cached.previous_location.clone())
    }
}

fn cache_path(work: &Path, id: &str) -> std::path::PathBuf {
    work.join(CACHE_FOLDER)
        .join(id.replace('/', "%2F") + ".json")
}

/// Whether `new` is a copy of `old`, or has gone on from one.
fn continues(new: &State, old: &State) -> bool {
    new.0["lineage"] == old.0["lineage"] && new.0["serial"].as_u64() >= old.0["serial"].as_u64()
}

impl Target<'_> {
    /// Where its state was at a commit.
    pub fn at_commit(
        &self,
        commit: &CommitId,
        host: &yiac_host::Host,
    ) -> Result<PreviousLocation, Error> {
        let then = self.consumer.at_commit(commit, host)?;
        let help = "Move the folder and the backend in separate changes.";
        let at = then.graph.find(self.id()).ok_or_else(|| {
            Error::usage(format!("{commit:.7} has no stack `{}`", self.id()), help)
        })?;
        Ok(PreviousLocation {
            id: self.id().to_owned(),
            backend: then.resolved(at)?.backend.clone(),
        })
    }
}

impl Session<'_> {
    pub async fn check_relocation(
        &self,
        target: &Target<'_>,
        stack: &mut Connected,
    ) -> Result<(), Error> {
        let backend = &target.resolved()?.backend;
        if let Some(previous_location) = &target.previous_location {
            if target.is_deleted(self.consumer) {
                // Its `previous_location` is what it seems to have become.
                return if stack.state.has_resources() {
                    Err(renamed(&previous_location.id, target))
                } else {
                    Ok(())
                };
            }
            if target.stack().code.is_some()
                || previous_location.backend.kind == "terragrunt"
                || previous_location.backend.path.starts_with("./")
            {
                // Only that stack's own code knew how to reach the old state.
                let message = format!(
                    "its state is empty, but seems to have been at {}",
                    previous_location.backend.location()
                );
                let help = "Move the state there first, with the engine's `init -migrate-state`, or put the backend back.";
                return if stack.state.has_resources() {
                    self.remember(target)
                } else {
                    Err(Error::blocked(message, help))
                };
            }
            let old = match self
                .read_state(target, stack, &previous_location.backend)
                .await
            {
                // The old backend may be gone once the state has moved.
                Err(_) if stack.state.has_resources() => State::default(),
                old => old?,
            };
            if old.has_resources() && !continues(&stack.state, &old) {
                let message = format!(
                    "its state is at {}, but its settings now name {}",
                    previous_location.backend.location(),
                    backend.location()
                );
                let help = format!(
                    "Copy the state there with `yiac migrate {} --from REF`, where REF has the old settings, or put them back.",
                    target.id()
                );
                return Err(if previous_location.id == *target.id() {
                    Error::blocked(message, help)
                } else {
                    moved(
                        target.id(),
                        &previous_location.id,
                        &in_settings(target.id()),
                    )
                });
            }
            stack.state = self.read_state(target, stack, backend).await?;
        }
        self.remember(target)
    }

    fn remember(&self, target: &Target) -> Result<(), Error> {
        let previous_location = PreviousLocation {
            id: target.id().to_owned(),
            backend: target.resolved()?.backend.clone(),
        };
        let cached = CachedLocation {
            previous_location,
            entries: target.consumer.graph.stacks[target.at].entries().collect(),
        };
        let path = cache_path(&self.consumer.work, target.id());
        let write = || {
            std::fs::create_dir_all(path.parent().unwrap_or(&path))?;
            std::fs::write(&path, serde_json::to_vec(&cached)?)
        };
        write().map_err(|error| Error::file(&path, error))
    }

    /// Copies a stack's state from where it was to where its settings now say. The old copy stays.
    pub async fn migrate(
        &self,
        target: &Target<'_>,
        previous_location: &PreviousLocation,
    ) -> Result<(), Error> {
        if target.stack().code.is_some() {
            return Err(Error::usage(
                "this stack keeps its own backend",
                "Move its state with the engine's `init -migrate-state`.",
            ));
        }
        let stack = &mut self.connect(target).await?;
        let old = self
            .read_state(target, stack, &previous_location.backend)
            .await?;
        if !old.has_resources() {
            return Err(Error::usage(
                format!(
                    "there is no state at {}",
                    previous_location.backend.location()
                ),
                "Name the commit that was last applied.",
            ));
        }
        if let Some(lock) = stack
            .workspace
            .lock()
            .await
            .map_err(|error| self.explain(target, stack, &error))?
        {
            return Err(Error::blocked(
                format!(
                    "{} holds the lock on the old state",
                    lock.holder.redact(&stack.redactor())
                ),
                "Wait for that apply to end.",
            ));
        }
        let new = self
            .read_state(target, stack, &target.resolved()?.backend)
            .await?;
        if !continues(&new, &old) {
            stack
                .workspace
                .adopt(&old)
                .await
                .map_err(|error| self.explain(target, stack, &error))?;
        }
        self.remember(target)
    }
}

fn in_settings(id: &str) -> String {
    format!("environments/{id}/common_vars.yaml")
}

fn renamed(new: &str, old: &Target) -> Error {
    moved(
        new,
        old.id(),
        &old.stack().code.as_ref().map_or(in_settings(new), |_| {
            "an entry of its own under `stacks`, with the same backend".into()
        }),
    )
}

fn moved(new: &str, old: &str, place: &str) -> Error {
    let help = format!(
        "To keep its resources, put `id: {old}` in {place}. To replace them, remove the old stack and add the new one in separate changes."
    );
    Error::blocked(
        format!("`{old}` seems to have moved to `{new}`, which would start from empty state"),
        help,
    )
}
