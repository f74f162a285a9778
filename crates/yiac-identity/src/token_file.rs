//! The AWS and Google SDKs re-read a token file at each exchange but never renew it, so this does.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use secrecy::ExposeSecret;
use tempfile::{NamedTempFile, TempDir};
use tokio::task::JoinHandle;

use crate::{Error, Issuer};

const NAME: &str = "token";
const RETRY: Duration = Duration::from_secs(5);

/// A token in a private folder, kept fresh until this is dropped and then removed.
pub struct TokenFile {
    dir: TempDir,
    renewal: JoinHandle<()>,
}

impl TokenFile {
    pub(crate) async fn start(issuer: Issuer, audience: String) -> Result<Self, Error> {
        let dir = tempfile::Builder::new()
            .prefix("yiac-")
            .permissions(std::fs::Permissions::from_mode(0o700))
            .tempdir()?;
        let path = dir.path().to_owned();
        let mut pause = renew(&issuer, &audience, &path).await?;
        let renewal = tokio::spawn(async move {
            loop {
                tokio::time::sleep(pause).await;
                pause = renew(&issuer, &audience, &path)
                    .await
                    .inspect_err(|error| tracing::warn!("{error}"))
                    .unwrap_or(RETRY);
            }
        });
        Ok(Self { dir, renewal })
    }

    pub(crate) fn path(&self) -> PathBuf {
        self.dir.path().join(NAME)
    }
}

impl Drop for TokenFile {
    fn drop(&mut self) {
        self.renewal.abort();
    }
}

/// Replaces the file in one step, and gives the time until it is due again.
async fn renew(issuer: &Issuer, audience: &str, dir: &Path) -> Result<Duration, Error> {
    let token = issuer.mint(audience).await?;
    let mut file = NamedTempFile::new_in(dir)?;
    file.write_all(token.value.expose_secret().as_bytes())?;
    file.persist(dir.join(NAME)).map_err(|error| error.error)?;
    Ok(token.lifetime() / 3)
}
