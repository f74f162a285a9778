//! Finds a pinned engine or scanner on PATH or in the store, or else downloads its official release.

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use reqwest::StatusCode;

use crate::release::{Asset, Platform};
use crate::{Checksums, Environment, Error, Tool, write_whole};

/// Three more tries, after about half a second, one and two.
const RETRIES: ExponentialBuilder =
    ExponentialBuilder::new().with_min_delay(Duration::from_millis(500));

/// Every file of this name on PATH.
pub fn on_path(program: &str, env: &Environment) -> Vec<PathBuf> {
    let path = env
        .get(std::ffi::OsStr::new("PATH"))
        .cloned()
        .unwrap_or_default();
    let dirs = std::env::split_paths(&path).filter(|dir| dir.is_absolute());
    dirs.map(|dir| dir.join(program))
        .filter(|candidate| candidate.is_file())
        .collect()
}

/// The version that a program prints when it is given `argument`.
pub async fn stated_version(program: &Path, argument: &str, env: &Environment) -> Option<String> {
    let mut command = tokio::process::Command::new(program);
    let output = command.arg(argument).env_clear().envs(env).output();
    let said = String::from_utf8_lossy(&output.await.ok()?.stdout).into_owned();
    let mut words = said.split_whitespace().map(|it| it.trim_start_matches('v'));
    let version = words.find(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    version.map(str::to_owned)
}

impl Tool {
    /// Its binary. A download must match its `recorded` checksum, or else the one that its release publishes.
    pub async fn locate(
        &self,
        store: &Path,
        mirror: Option<&str>,
        recorded: &Checksums,
        env: &Environment,
    ) -> Result<PathBuf, Error> {
        for candidate in on_path(self.program(), env) {
            let stated = stated_version(&candidate, self.version_argument(), env).await;
            if stated.as_ref() == Some(&self.version) {
                return Ok(candidate);
            }
        }
        let asset = self.asset(Platform::CURRENT);
        let recorded = recorded.get(&self.record_name(&asset));
        // With the checksum in its path, what was stored before the record, or under another, is never taken for it.
        let folder = [self.program(), &self.version]
            .into_iter()
            .chain(recorded)
            .collect::<Vec<_>>()
            .join("-");
        let binary = store.join("tools").join(folder).join(self.program());
        if !binary.is_file() {
            let failed = |why: String| Error::Install {
                what: self.to_string(),
                why,
            };
            let archive = tokio::select! {
                archive = self.download(&asset, mirror, recorded) => archive.map_err(failed)?,
                () = crate::interrupted() => return Err(Error::Interrupted),
            };
            write_whole(
                &binary,
                &self
                    .unpack(&asset, archive)
                    .map_err(|error| failed(error.to_string()))?,
                0o500,
            )?;
        }
        Ok(binary)
    }

    pub fn is_recorded(&self, recorded: &Checksums) -> bool {
        Platform::ALL.iter().all(|&platform| {
            recorded
                .get(&self.record_name(&self.asset(platform)))
                .is_some()
        })
    }

    /// The checksum that its release publishes now for each platform, under its name in a record, or why there is none.
    pub async fn published(&self, mirror: Option<&str>) -> Vec<Result<(String, String), String>> {
        let (mut found, mut fetched) = (Vec::new(), std::collections::BTreeMap::new());
        let others = Platform::ALL
            .into_iter()
            .filter(|platform| *platform != Platform::CURRENT);
        for asset in [Platform::CURRENT]
            .into_iter()
            .chain(others)
            .map(|platform| self.asset(platform))
        {
            if !fetched.contains_key(&asset.sums) {
                fetched.insert(
                    asset.sums.clone(),
                    fetch(&self.url(mirror), &asset.sums).await,
                );
            }
            let sum = fetched[&asset.sums]
                .as_ref()
                .map_err(String::clone)
                .and_then(|sums| sum_of(&asset, sums));
            found.push(sum.map(|sum| (self.record_name(&asset), sum)));
            // A mirror may lack other platforms. One that lacks this platform is not worth three more waits.
            if found[0].is_err() {
                break;
            }
        }
        found
    }

    async fn download(
        &self,
        asset: &Asset,
        mirror: Option<&str>,
        recorded: Option<&str>,
    ) -> Result<Vec<u8>, String> {
        let release = self.url(mirror);
        let (wanted, source) = match recorded {
            Some(sum) => (
                sum.to_owned(),
                "that `yiac pin` recorded, so the release may have been replaced".into(),
            ),
            None => (
                sum_of(asset, &fetch(&release, &asset.sums).await?)?,
                format!("in {}", asset.sums),
            ),
        };
        let archive = fetch(&release, &asset.name).await?;
        match Checksums::verify(&archive, &wanted) {
            true => Ok(archive),
            false => Err(format!(
                "{} does not match the checksum {source}",
                asset.name
            )),
        }
    }

    fn unpack(&self, asset: &Asset, archive: Vec<u8>) -> std::io::Result<Vec<u8>> {
        if !asset.name.contains('.') {
            return Ok(archive);
        }
        let mut binary = Vec::new();
        let Some(stem) = asset.name.strip_suffix(".tar.gz") else {
            zip::ZipArchive::new(Cursor::new(archive))?
                .by_name(self.program())?
                .read_to_end(&mut binary)?;
            return Ok(binary);
        };
        let mut tar = tar::Archive::new(flate2::read::GzDecoder::new(&archive[..]));
        let found = tar.entries()?.flatten().find(|file| {
            file.path()
                .is_ok_and(|path| path.ends_with(self.program()) || path.ends_with(stem))
        });
        found
            .ok_or(std::io::ErrorKind::NotFound)?
            .read_to_end(&mut binary)
            .map(|_| binary)
    }
}

fn sum_of(asset: &Asset, sums: &[u8]) -> Result<String, String> {
    Checksums::published(sums, &asset.name)
        .ok_or_else(|| format!("{} has no checksum for {}", asset.sums, asset.name))
}

/// One file of a release. A broken connection, a limit and a server's error are tried again.
async fn fetch(release: &str, name: &str) -> Result<Vec<u8>, String> {
    let client = reqwest::Client::builder()
        .connect_timeout(Duration::from_secs(20))
        .read_timeout(Duration::from_secs(60));
    let client = client.build().map_err(|error| error.to_string())?;
    let get = || async {
        client
            .get(format!("{release}/{name}"))
            .send()
            .await?
            .error_for_status()?
            .bytes()
            .await
    };
    let may_pass = |error: &reqwest::Error| match error.status() {
        Some(status) => status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS,
        None => !error.is_builder(),
    };
    get.retry(RETRIES)
        .when(may_pass)
        .await
        .map(Vec::from)
        .map_err(|error| error.to_string())
}
