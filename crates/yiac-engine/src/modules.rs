//! The store of registry and git modules, each fetched once by the engine.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{At, Engine, Error, ROOT_FILE, private_dir};

const CALL: &str = "package";

fn entry(store: &Path, source: &str, version: Option<&str>) -> PathBuf {
    store.join("modules").join(format!(
        "{:.24}",
        hex::encode(Sha256::digest(json!([source, version]).to_string()))
    ))
}

/// The folder that holds a module's package, and the module's folder below it.
pub fn stored_module(
    store: &Path,
    source: &str,
    version: Option<&str>,
) -> Option<(PathBuf, String)> {
    let packages = entry(store, source, version).join(".terraform/modules");
    let manifest: Value =
        serde_json::from_slice(&fs::read(packages.join("modules.json")).ok()?).ok()?;
    let dir = manifest["Modules"]
        .as_array()?
        .iter()
        .find(|module| module["Key"] == CALL)?["Dir"]
        .as_str()?;
    Some((
        packages,
        dir.strip_prefix(".terraform/modules/")?.to_owned(),
    ))
}

impl Engine {
    pub async fn module(
        &self,
        source: &str,
        version: Option<&str>,
    ) -> Result<(PathBuf, String), Error> {
        let parent = self.fetching.store.join("modules");
        private_dir(&parent)?;
        let partial = tempfile::tempdir_in(&parent).at(&parent)?;
        let mut call = json!({ "source": source });
        version
            .into_iter()
            .for_each(|version| call["version"] = version.into());
        fs::write(
            partial.path().join(ROOT_FILE),
            json!({ "module": { CALL: call } }).to_string(),
        )
        .at(&parent)?;
        self.with_tokens()
            .run(
                partial.path(),
                ".terraform".as_ref(),
                &["get", "-no-color"],
                &|_| {},
            )
            .await?
            .ok()?;
        // It fails if another process got there first, which is as good.
        let _ = fs::rename(partial.path(), entry(&self.fetching.store, source, version));
        let why = "the engine did not say where it put it".to_owned();
        stored_module(&self.fetching.store, source, version).ok_or(Error::Install {
            what: source.to_owned(),
            why,
        })
    }
}
