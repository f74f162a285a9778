//! Runs an existing stack in its own folder, and leaves that folder as it was.

use std::path::PathBuf;

use walkdir::WalkDir;

use super::Workspace;
use crate::in_place::UnitCache;
use crate::lock_file::{LockFileGuard, locked_in};
use crate::{Error, InPlace, State, private_dir};

impl Workspace {
    /// From now on works in that folder, with the paths that the code sees by hand. Initialises it, and reads its state.
    pub async fn enter(&mut self, place: InPlace) -> Result<State, Error> {
        if self.engine.is_under_terragrunt() {
            self.unit_cache = UnitCache::take(&place.folder, &self.dir)?;
        }
        let state = self.visit(place).await?;
        if !self.has_front() {
            self.front_installed_providers().await;
        }
        self.place_fetched_modules().map(|()| state)
    }

    /// Reads the state of the stack in that folder, which may be running there at the same time.
    pub async fn visit(&mut self, place: InPlace) -> Result<State, Error> {
        let folders = [&place.folder].into_iter().chain(&place.neighbours);
        self.lock_files = folders
            .map(|it| LockFileGuard::of(it, self.engine.flavor))
            .collect::<Result<_, _>>()?;
        (self.place, self.engine.cwd) = (Some(place), None);
        self.choose_workspace()?;
        self.front_locked_providers().await;
        self.is_workspace_missing = !self.init_own_folder().await?;
        if self.engine.is_under_terragrunt() {
            self.check_unit_backend()?;
        }
        if self.is_workspace_missing {
            return Ok(State::default());
        }
        self.pull().await
    }

    /// Says whether the stack's workspace exists.
    pub(super) async fn init_own_folder(&self) -> Result<bool, Error> {
        // Engines may not share a plugin cache, or write one lock file, at once.
        static INITIALISING: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
        let own = self.place.iter().flat_map(|place| &place.init_args);
        let flags: Vec<_> = ["-lock=false"]
            .into_iter()
            .chain(own.map(String::as_str))
            .collect();

        let _alone = INITIALISING.lock().await;
        let (cache, mut engine) = (self.engine.plugin_cache(), self.engine.clone());
        if self.lock_files[0].may_use(&cache) {
            private_dir(&cache)?;
            let variable = engine.env.entry("TF_PLUGIN_CACHE_DIR".into());
            variable.or_insert(cache.clone().into());
        }
        // `init` calls no provider. It only needs to be told which ones not to install.
        let left_out = self.fronted().not_installed().to_vec();
        if !left_out.is_empty() {
            let addresses = yiac_front::addresses(&left_out, self.private.path());
            engine
                .env
                .insert(yiac_front::VARIABLE.into(), addresses.into());
        }
        let has_workspace = self.init_in_workspace(&engine, &flags).await?;
        let is_installed = |address: &str| left_out.iter().all(|it| it.address != address);
        self.lock_files[0].check_after_init(&cache, is_installed)?;

        // `init` drops from the lock file what the code no longer needs.
        let needed = locked_in(self.folder());
        self.fronted()
            .packages
            .retain(|it| needed.contains_key(&it.address));
        // Terragrunt runs `init` again before each command until it sees this folder.
        for data in self.copies(".terraform").filter(|_| !left_out.is_empty()) {
            private_dir(&data.join("providers"))?;
        }
        Ok(has_workspace)
    }

    /// Has the store verify the committed lock file's providers, so that `init` need not install them.
    /// One that the store cannot get is left to `init`, which may have other ways, and else says why.
    async fn front_locked_providers(&self) {
        if !self.engine.may_use_front() {
            return;
        }
        let (mut providers, foreign) = (Vec::new(), self.engine.flavor.other().registry());
        for (address, locked) in self.lock_files[0].committed() {
            if !address.starts_with(foreign) {
                providers.extend(self.engine.locked_provider(address, locked, &|| {}).await);
            }
        }
        self.put_behind_front(&providers).await;
        let has_front = self.has_front();
        self.fronted().replaces_install = has_front;
    }

    /// For a stack that commits no lock file, whose providers are known only once `init` has chosen them.
    async fn front_installed_providers(&self) {
        if !self.engine.may_use_front() {
            return;
        }
        let copies = self.copies(".terraform").chain([self.data()]);
        let folders: Vec<_> = copies.map(|data| data.join("providers")).collect();
        let mut providers = Vec::new();
        for (address, locked) in locked_in(self.folder()) {
            let has_it = |folder: &&PathBuf| folder.join(&address).join(&locked.version).exists();
            if let Some(folder) = folders.iter().find(has_it) {
                providers.extend(
                    self.engine
                        .installed_provider(&address, &locked, folder)
                        .await,
                );
            }
        }
        self.put_behind_front(&providers).await;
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
