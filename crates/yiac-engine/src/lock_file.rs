//! Holds an existing stack to its lock file, and puts that file back as it was.
//!
//! `init` must be free to write it: a file from another platform lacks the hash by which later commands know the
//! provider that `init` verified.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hcl_edit::expr::Expression;
use hcl_edit::structure::{Block, Body};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::release::platform;
use crate::shared::Shared;
use crate::{At, Error, Flavor, write_whole};

pub(crate) const LOCK_FILE: &str = ".terraform.lock.hcl";

/// What a lock file says of one provider.
#[derive(Clone, PartialEq)]
pub(crate) struct Locked {
    pub version: String,
    pub hashes: Vec<String>,
}

/// Guards a folder's lock file until no stack works there.
pub(crate) struct LockFileGuard {
    path: PathBuf,
    original: Option<Vec<u8>>,
    /// By address.
    providers: BTreeMap<String, Locked>,
}

impl Locked {
    /// Its block in a lock file.
    pub fn block(&self, address: &str) -> String {
        let hashes = if self.hashes.is_empty() {
            String::new()
        } else {
            format!("  hashes = {}\n", json!(self.hashes))
        };
        format!(
            "provider {} {{\n  version = {}\n{hashes}}}\n",
            json!(address),
            json!(self.version)
        )
    }

    /// A file in the plugin cache that says that these hashes include this platform's.
    fn receipt(&self, address: &str, cache: &Path) -> PathBuf {
        cache
            .with_extension("matched")
            .join(hex::encode(Sha256::digest(
                self.block(address) + &platform(),
            )))
    }
}

/// What a folder's lock file says now, by each provider's address.
pub(crate) fn locked_in(folder: &Path) -> BTreeMap<String, Locked> {
    providers(&fs::read(folder.join(LOCK_FILE)).unwrap_or_default())
}

/// A file that does not parse has no providers here, and the engine says what is wrong with it.
fn providers(bytes: &[u8]) -> BTreeMap<String, Locked> {
    let body: Body = String::from_utf8_lossy(bytes)
        .trim_start_matches('\u{feff}')
        .parse()
        .unwrap_or_default();
    let read = |block: &Block| {
        let value = |name| block.body.get_attribute(name).map(|it| &it.value);
        let hashes = value("hashes")
            .and_then(Expression::as_array)
            .into_iter()
            .flat_map(|list| list.iter());
        let hashes = hashes
            .filter_map(Expression::as_str)
            .map(str::to_owned)
            .collect();
        let version = value("version")?.as_str()?.to_owned();
        Some((
            block.labels.first()?.as_str().to_lowercase(),
            Locked { version, hashes },
        ))
    };
    body.get_blocks("provider").filter_map(read).collect()
}

impl LockFileGuard {
    pub fn of(folder: &Path, flavor: Flavor) -> Result<Arc<Self>, Error> {
        static ALL: Shared<LockFileGuard> = Shared::new();
        ALL.get_or_make(folder, || {
            let path = folder.join(LOCK_FILE);
            let original = fs::read(&path).ok();
            let mut guard = Self {
                providers: providers(original.as_deref().unwrap_or_default()),
                original,
                path,
            };
            guard.carry_versions_over(flavor).map(|()| guard)
        })
    }

    /// Locks this engine's registry to the versions that the file has for the other's. Their builds differ, so the
    /// hashes do not carry over.
    fn carry_versions_over(&mut self, flavor: Flavor) -> Result<(), Error> {
        let other = flavor.other();
        let counterpart = |(address, locked): (&String, &Locked)| {
            let own = format!(
                "{}/{}",
                flavor.registry(),
                address.strip_prefix(other.registry())?.strip_prefix('/')?
            );
            let locked = Locked {
                version: locked.version.clone(),
                hashes: Vec::new(),
            };
            (!self.providers.contains_key(&own)).then_some((own, locked))
        };
        let added: Vec<_> = self.providers.iter().filter_map(counterpart).collect();
        if added.is_empty() {
            return Ok(());
        }
        self.providers.extend(added);
        let text: String = self
            .providers
            .iter()
            .map(|(address, locked)| locked.block(address))
            .collect();
        fs::write(&self.path, text).at(&self.path)
    }

    /// What the committed file locks, by address.
    pub fn committed(&self) -> &BTreeMap<String, Locked> {
        &self.providers
    }

    /// An engine writes over a cached provider unless the lock file has its hash, though another may be running it.
    pub fn may_use(&self, cache: &Path) -> bool {
        let is_safe = |(address, locked): (&String, &Locked)| {
            !cache.join(address).join(&locked.version).exists()
                || locked.receipt(address, cache).exists()
        };
        self.original.is_some() && self.providers.iter().all(is_safe)
    }

    /// Refuses what `init` chose beyond the committed file, and notes whose hashes were enough for this platform.
    /// `is_installed` says whether `init` itself installed the provider at an address.
    pub fn check_after_init(
        &self,
        cache: &Path,
        is_installed: impl Fn(&str) -> bool,
    ) -> Result<(), Error> {
        if self.original.is_none() {
            return Ok(());
        }
        for (address, now) in providers(&fs::read(&self.path).at(&self.path)?) {
            let Some(locked) = self
                .providers
                .get(&address)
                .filter(|it| it.version == now.version)
            else {
                return Err(Error::Refused {
                    what: format!("the stack needs {address}, which its {LOCK_FILE} does not lock"),
                    help: "Run the engine's `init` in its folder, and commit the lock file.",
                });
            };
            let receipt = locked.receipt(&address, cache);
            let mut of_this_platform = now.hashes.iter().filter(|hash| hash.starts_with("h1:"));
            if is_installed(&address)
                && of_this_platform.all(|hash| locked.hashes.contains(hash))
                && !receipt.exists()
            {
                write_whole(&receipt, b"", 0o600)?;
            }
        }
        Ok(())
    }
}

impl Drop for LockFileGuard {
    fn drop(&mut self) {
        if fs::read(&self.path).ok() != self.original {
            let _ = match &self.original {
                Some(bytes) => fs::write(&self.path, bytes),
                None => fs::remove_file(&self.path),
            };
        }
    }
}
