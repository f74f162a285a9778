//! Runs an existing stack in its own folder, and leaves that folder as it was.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;
use walkdir::WalkDir;

use super::Workspace;
use crate::in_place::UnitCache;
use crate::lock_file::LockFileGuard;
use crate::{Error, InPlace, State, private_dir};

impl Workspace {
    /// From now on works in that folder, with the paths that the code sees by hand. Initialises it, and reads its state.
    pub async fn enter(&mut self, place: InPlace) -> Result<State, Error> {
        if self.engine.is_under_terragrunt() {
            self.unit_cache = Some(UnitCache::take(&place.folder, &self.dir)?);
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
        let cache = self.engine.store.join("plugins");
        if self.lock_files[0].may_use(&cache) {
            private_dir(&cache)?;
            self.engine
                .env
                .entry("TF_PLUGIN_CACHE_DIR".into())
                .or_insert(cache.clone().into());
        }
        self.run(&self.engine.init_args(&flags)).await?.ok()?;
        self.lock_files[0].check_after_init(&cache)?;
        drop(alone);
        if self.engine.is_under_terragrunt() && !self.keeps_state_elsewhere() {
            return Err(Error::Refused {
                what: "this unit keeps its state in Terragrunt's cache, which is not kept".into(),
                help: "Give it a `remote_state`.",
            });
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

    fn keeps_state_elsewhere(&self) -> bool {
        let read = |path| serde_json::from_slice::<Value>(&fs::read(path).ok()?).ok();
        let is_lasting = |it: Value| {
            it["backend"]["type"] != "local"
                || it["backend"]["config"]["path"]
                    .as_str()
                    .is_some_and(|path| path.starts_with('/'))
        };
        let settings: Vec<_> = self
            .copies(".terraform/terraform.tfstate")
            .filter_map(read)
            .collect();
        !settings.is_empty() && settings.into_iter().all(is_lasting)
    }
}
