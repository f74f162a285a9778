//! Runs an existing stack in its own folder, and leaves that folder as it was.

use std::path::PathBuf;

use walkdir::WalkDir;

use super::Workspace;
use crate::in_place::UnitCache;
use crate::lock_file::LockFileGuard;
use crate::{Error, InPlace, State, private_dir};

impl Workspace {
    /// From now on works in that folder, with the paths that the code sees by hand. Initialises it, and reads its state.
    pub async fn enter(&mut self, place: InPlace) -> Result<State, Error> {
        if self.engine.is_under_terragrunt() {
            self.unit_cache = UnitCache::take(&place.folder, &self.dir)?;
        }
        let state = self.visit(place).await?;
        self.place_fetched_modules().map(|()| state)
    }

    /// Reads the state of the stack in that folder, which may be running there at the same time.
    pub async fn visit(&mut self, place: InPlace) -> Result<State, Error> {
        // Engines may not share a plugin cache, or write one lock file, at once.
        static INITIALISING: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
        let folders = [&place.folder].into_iter().chain(&place.neighbours);
        self.lock_files = folders
            .map(|it| LockFileGuard::of(it, self.engine.flavor))
            .collect::<Result<_, _>>()?;
        let flags = place.init_args.clone();
        let flags: Vec<_> = ["-lock=false"]
            .into_iter()
            .chain(flags.iter().map(String::as_str))
            .collect();
        (self.place, self.engine.cwd) = (Some(place), None);

        let alone = INITIALISING.lock().await;
        let cache = self.engine.plugin_cache();
        if self.lock_files[0].may_use(&cache) {
            private_dir(&cache)?;
            self.engine
                .env
                .entry("TF_PLUGIN_CACHE_DIR".into())
                .or_insert(cache.clone().into());
        }
        self.is_workspace_missing = !self.init_in_workspace(&flags).await?;
        self.lock_files[0].check_after_init(&cache)?;
        drop(alone);
        if self.engine.is_under_terragrunt() {
            self.check_unit_backend()?;
        }
        if self.is_workspace_missing {
            return Ok(State::default());
        }
        self.pull().await
    }

    /// The files of this name in the data folder, where Terragrunt has its copy of a unit.
    pub(super) fn copies(&self, name: &str) -> impl Iterator<Item = PathBuf> {
        let all = WalkDir::new(self.data())
            .into_iter()
            .filter_entry(|it| it.file_name() != "providers")
            .flatten();
        all.map(walkdir::DirEntry::into_path)
            .filter(move |path| path.ends_with(name))
    }
}
