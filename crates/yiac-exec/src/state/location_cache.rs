//! A laptop has no records of what was applied, so it notes in its checkout where each stack's state was.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use serde::{Deserialize, Serialize};
use yiac_error::Error;
use yiac_pipeline::{PreviousLocation, are_alike};
use yiac_repo::Consumer;

use crate::Target;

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

/// Notes where a stack's state is now.
pub(super) fn remember(head: &Consumer, target: &Target) -> Result<(), Error> {
    let previous_location = PreviousLocation {
        id: target.id().to_owned(),
        backend: target.resolved()?.backend.clone(),
    };
    let cached = CachedLocation {
        previous_location,
        entries: target.stack().entries().collect(),
    };
    let path = cache_path(&head.work, target.id());
    let write = || {
        std::fs::create_dir_all(path.parent().unwrap_or(&path))?;
        std::fs::write(&path, serde_json::to_vec(&cached)?)
    };
    write().map_err(|error| Error::file(&path, error))
}
