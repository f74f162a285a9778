//! The provider store. The engine verifies a provider as it enters, and again only if its files change.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use serde_json::json;
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use crate::blocking::blocking;
use crate::lock_file::{LOCK_FILE, Locked};
use crate::release::platform;
use crate::{At, Engine, Error, ROOT_FILE, private_dir, remove};

/// The folder, in a provider's entry in the store, that holds its recorded answers.
pub(crate) const RECORDING: &str = "answers";

/// A committed lock file's hashes of one provider, by its address in each registry.
pub type Hashes = BTreeMap<String, Vec<String>>;

/// A provider in the store.
pub struct Provider {
    pub(crate) address: String,
    version: String,
    pub(crate) entry: PathBuf,
}

impl Provider {
    /// Where its package lies in any folder of providers.
    pub(crate) fn package(&self) -> PathBuf {
        Path::new(&self.address)
            .join(&self.version)
            .join(platform())
    }

    pub(crate) fn dir(&self) -> PathBuf {
        self.entry.join("packages").join(self.package())
    }

    /// Its block in a lock file. With no hashes, the engine does not hash the package on every command.
    pub(crate) fn lock(&self, hashes: &[String]) -> String {
        Locked {
            version: self.version.clone(),
            hashes: hashes.to_vec(),
        }
        .block(&self.address)
    }

    /// A root that needs it alone.
    pub(crate) fn root(&self) -> String {
        let required = json!({ "only": { "source": self.address, "version": self.version } });
        json!({ "terraform": { "required_providers": required } }).to_string()
    }

    /// Changes whenever a file does: no process can set a file's ctime.
    fn stamp(&self) -> String {
        let files = WalkDir::new(self.dir())
            .sort_by_file_name()
            .into_iter()
            .flatten()
            .filter_map(|file| file.metadata().ok());
        files
            .map(|file| {
                format!(
                    "{} {} {}.{}\n",
                    file.ino(),
                    file.size(),
                    file.ctime(),
                    file.ctime_nsec()
                )
            })
            .collect()
    }
}

impl Engine {
    /// Each set of hashes has its own entry, verified against that set. Those of another registry are of other builds.
    pub async fn provider(
        &self,
        source: &str,
        version: &str,
        locked: Option<&Hashes>,
        on_install: &dyn Fn(),
    ) -> Result<Provider, Error> {
        let address = if source.split('/').count() == 3 {
            source.to_owned()
        } else {
            format!("{}/{source}", self.flavor.registry())
        };
        let hashes = locked
            .and_then(|all| all.get(&address.to_lowercase()))
            .map_or(&[][..], Vec::as_slice);
        let parent = self.store.join("providers").join(&address);
        let name = format!(
            "{version}-{:.16}",
            hex::encode(Sha256::digest(hashes.join(" ")))
        );
        let provider = Provider {
            address,
            version: version.to_owned(),
            entry: parent.join(&name),
        };
        let stamp = provider.entry.join("stamp");
        let is_intact = || fs::read_to_string(&stamp).is_ok_and(|stamp| stamp == provider.stamp());
        if is_intact() {
            return Ok(provider);
        }
        private_dir(&parent)?;
        let guard = fs::File::create(parent.join(name + ".lock")).at(&parent)?;
        let _guard = blocking(move || guard.lock().map(|()| guard))
            .await
            .at(&parent)?;
        if !is_intact() {
            on_install();
            // A restored cache has new stamps, and is cheaper to verify than to download.
            if !stamp.exists()
                || self
                    .verify(
                        &provider,
                        hashes,
                        &["-plugin-dir=packages", "-lockfile=readonly"],
                    )
                    .await
                    .is_err()
            {
                self.install(&provider, hashes).await?;
            }
            // Nothing can verify a recording.
            ["data", RECORDING]
                .iter()
                .try_for_each(|name| remove(&provider.entry.join(name)))?;
            fs::write(&stamp, provider.stamp()).at(&stamp)?;
        }
        Ok(provider)
    }

    /// Has the engine fetch the provider, as the user's CLI configuration says, and check it against the lock file.
    async fn verify(
        &self,
        provider: &Provider,
        hashes: &[String],
        flags: &[&str],
    ) -> Result<(), Error> {
        let entry = &provider.entry;
        fs::write(entry.join(ROOT_FILE), provider.root()).at(entry)?;
        if !hashes.is_empty() {
            fs::write(entry.join(LOCK_FILE), provider.lock(hashes)).at(entry)?;
        }
        let args = self.init_args(&[&["-backend=false"], flags].concat());
        self.run(entry, &entry.join("data"), &args, &|_| {})
            .await?
            .ok()
            .map(drop)
    }

    async fn install(&self, provider: &Provider, hashes: &[String]) -> Result<(), Error> {
        remove(&provider.entry)?;
        private_dir(&provider.entry)?;
        self.verify(provider, hashes, &[]).await?;
        // The engine only links to a mirror or a plugin cache, which may change later.
        let (from, to) = (
            provider
                .entry
                .join("data/providers")
                .join(provider.package()),
            provider.dir(),
        );
        blocking(move || copy_read_only(&from, &to))
            .await
            .at(&provider.entry)
    }
}

fn copy_read_only(from: &Path, to: &Path) -> std::io::Result<()> {
    for file in WalkDir::new(from).follow_links(true) {
        let file = file?;
        let target = to.join(file.path().strip_prefix(from).unwrap_or(file.path()));
        if file.file_type().is_dir() {
            fs::create_dir_all(target)?;
        } else {
            fs::copy(file.path(), &target)?;
            fs::set_permissions(
                target,
                fs::Permissions::from_mode(file.metadata()?.mode() & 0o555),
            )?;
        }
    }
    Ok(())
}
