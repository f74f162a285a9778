//! The provider store. The engine verifies a provider as it enters, and again only if its files change.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use serde_json::json;
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use crate::blocking::blocking;
use crate::lock_file::{LOCK_FILE, Locked};
use crate::release::platform;
use crate::{At, Engine, Error, ROOT_FILE, private_dir, remove};

/// The file, in a provider's entry in the store, that holds its recorded schema.
pub(crate) const RECORDING: &str = "recording";

const STAMP: &str = "stamp";

/// A committed lock file's hashes of one provider, by its address in each registry.
pub type Hashes = BTreeMap<String, Vec<String>>;

/// A provider in the store.
pub struct Provider {
    pub(crate) address: String,
    pub(crate) version: String,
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
            .follow_links(true)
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

    fn is_intact(&self) -> bool {
        fs::read_to_string(self.entry.join(STAMP)).is_ok_and(|stamp| stamp == self.stamp())
    }

    /// Notes that its files, as they are now, have been verified.
    fn seal(&self) -> Result<(), Error> {
        // Nothing can verify a recording.
        ["data", RECORDING]
            .iter()
            .try_for_each(|name| remove(&self.entry.join(name)))?;
        fs::write(self.entry.join(STAMP), self.stamp()).at(&self.entry)
    }

    /// Keeps others, in this process or another, from changing its entry until the result is dropped.
    pub(crate) async fn exclusive(&self) -> Result<fs::File, Error> {
        let path = self.entry.with_added_extension("lock");
        private_dir(path.parent().unwrap_or(&path))?;
        let guard = fs::File::create(&path).at(&path)?;
        blocking(move || guard.lock().map(|()| guard))
            .await
            .at(&path)
    }

    /// Takes the package that the engine has verified, and put among `installed`.
    async fn take_from(&self, installed: &Path, how: Taking) -> Result<(), Error> {
        let (from, to) = (installed.join(self.package()), self.dir());
        private_dir(to.parent().unwrap_or(&to))?;
        let taken = match how {
            // That is a mirror's or a plugin cache's. If it changes later, so does the stamp.
            _ if from.is_symlink() => from.canonicalize().and_then(|real| symlink(real, to)),
            Taking::Move => fs::rename(from, &to).and_then(|()| make_read_only(&to)),
            Taking::Copy => {
                blocking(move || copy(&from, &to).and_then(|()| make_read_only(&to))).await
            }
        };
        taken.at(&self.entry)
    }
}

#[derive(Clone, Copy)]
enum Taking {
    Move,
    Copy,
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
        let hashes = locked.and_then(|all| all.get(&address.to_lowercase()));
        let locked = Locked {
            version: version.to_owned(),
            hashes: hashes.cloned().unwrap_or_default(),
        };
        self.locked_provider(&address, &locked, on_install).await
    }

    fn entry(store: &Path, address: &str, Locked { version, hashes }: &Locked) -> Provider {
        let name = format!(
            "{version}-{:.16}",
            hex::encode(Sha256::digest(hashes.join(" ")))
        );
        Provider {
            address: address.to_owned(),
            version: version.clone(),
            entry: store.join("providers").join(address).join(name),
        }
    }

    pub(crate) async fn locked_provider(
        &self,
        address: &str,
        locked: &Locked,
        on_install: &dyn Fn(),
    ) -> Result<Provider, Error> {
        let provider = Self::entry(&self.store, address, locked);
        if provider.is_intact() {
            return Ok(provider);
        }
        let _alone = provider.exclusive().await?;
        if !provider.is_intact() {
            on_install();
            // A restored cache has new stamps, and is cheaper to verify than to download.
            let in_place = ["-plugin-dir=packages", "-lockfile=readonly"];
            let is_restored = provider.entry.join(STAMP).exists()
                && self
                    .verify(&provider, &locked.hashes, &in_place)
                    .await
                    .is_ok();
            if !is_restored {
                self.install(&provider, &locked.hashes).await?;
            }
            provider.seal()?;
        }
        Ok(provider)
    }

    /// Stores a provider that a stack's own `init` has just verified, and put among `installed`.
    pub(crate) async fn installed_provider(
        &self,
        address: &str,
        locked: &Locked,
        installed: &Path,
    ) -> Result<Provider, Error> {
        let provider = Self::entry(self.store_for_init(), address, locked);
        let _alone = provider.exclusive().await?;
        if !provider.is_intact() {
            remove(&provider.entry)?;
            provider.take_from(installed, Taking::Copy).await?;
            provider.seal()?;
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
        let installed = provider.entry.join("data/providers");
        provider.take_from(&installed, Taking::Move).await
    }
}

fn copy(from: &Path, to: &Path) -> std::io::Result<()> {
    for file in WalkDir::new(from).follow_links(true) {
        let file = file?;
        let target = to.join(file.path().strip_prefix(from).unwrap_or(file.path()));
        if file.file_type().is_dir() {
            fs::create_dir_all(target)?;
        } else {
            fs::copy(file.path(), &target)?;
        }
    }
    Ok(())
}

fn make_read_only(folder: &Path) -> std::io::Result<()> {
    for file in WalkDir::new(folder) {
        let file = file?;
        if file.file_type().is_file() {
            let mode = file.metadata()?.mode() & 0o555;
            fs::set_permissions(file.path(), fs::Permissions::from_mode(mode))?;
        }
    }
    Ok(())
}
