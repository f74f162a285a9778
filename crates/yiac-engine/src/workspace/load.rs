//! Puts a rendered root, its modules and its providers in the work folder.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use super::Workspace;
use crate::lock_file::LOCK_FILE;
use crate::{At, Error, Provider, ROOT_FILE, fetched, private_dir, remove};

/// Whatever the engine would load from a work folder.
const LOADED: [&str; 8] = [
    ".tf",
    ".tf.json",
    ".tofu",
    ".tofu.json",
    ".tfvars",
    ".tfvars.json",
    "terraform.tfstate",
    LOCK_FILE,
];

/// A file of a module that the root calls.
pub struct ModuleFile<'a> {
    /// Relative to the root.
    pub path: &'a str,
    pub bytes: &'a [u8],
    pub is_executable: bool,
}

impl Workspace {
    /// Starts afresh with only this root. Files that resources wrote stay.
    pub(super) fn reset(&self, root: &str) -> Result<(), Error> {
        for entry in fs::read_dir(&self.dir).at(&self.dir)?.flatten() {
            if LOADED
                .iter()
                .any(|ending| entry.file_name().to_string_lossy().ends_with(ending))
            {
                remove(&entry.path())?;
            }
        }
        self.write(ROOT_FILE, root.as_bytes())
    }

    fn write(&self, path: &str, bytes: &[u8]) -> Result<(), Error> {
        let path = self.dir.join(path);
        private_dir(path.parent().unwrap_or(&self.dir))?;
        fs::write(&path, bytes).at(&path)
    }

    /// Writes the root and its modules' files, and links the providers.
    pub async fn load(
        &self,
        root: &str,
        files: &[ModuleFile<'_>],
        providers: &[Provider],
    ) -> Result<(), Error> {
        self.reset(root)?;
        let mounts: std::collections::BTreeSet<_> = files
            .iter()
            .filter_map(|file| file.path.split('/').next())
            .collect();
        mounts
            .into_iter()
            .try_for_each(|mount| remove(&self.dir.join(mount)))?;
        for ModuleFile {
            path,
            bytes,
            is_executable,
        } in files
        {
            self.write(path, bytes)?;
            if *is_executable {
                fs::set_permissions(self.dir.join(path), fs::Permissions::from_mode(0o755))
                    .at(Path::new(path))?;
            }
        }
        if !files.is_empty() {
            self.get().await?;
        }
        self.link(providers)?;
        self.put_behind_front(providers).await;
        Ok(())
    }

    /// Finds the modules that the root calls.
    pub async fn get(&self) -> Result<(), Error> {
        self.fetch_on(&self.engine, &["get", "-no-color"]).await?;
        self.place_fetched_modules()
    }

    pub(super) fn place_fetched_modules(&self) -> Result<(), Error> {
        fetched::place(&self.data(), self.folder(), &self.fetched)
    }

    /// Gives the engine these providers from the store, so that it installs none.
    pub fn link(&self, providers: &[Provider]) -> Result<(), Error> {
        self.write(
            LOCK_FILE,
            providers
                .iter()
                .map(|provider| provider.lock(&[]))
                .collect::<String>()
                .as_bytes(),
        )?;
        for provider in providers {
            let link = self.data().join("providers").join(provider.package());
            private_dir(link.parent().unwrap_or(&link))?;
            symlink(provider.dir(), &link).at(&link)?;
        }
        Ok(())
    }
}
