//! Finds Terragrunt, and refuses a release that is too old for the commands that it would be given.

use std::path::PathBuf;

use yiac_config::exact_version;

use super::Toolchain;

/// The oldest release that the tests run.
const OLDEST: (u64, u64) = (0, 79);

impl Toolchain<'_> {
    /// The Terragrunt on PATH, or else the pinned release.
    pub async fn terragrunt(&self) -> Result<&PathBuf, String> {
        let find = async || {
            let binary = self.tool("terragrunt").await?;
            let said =
                yiac_engine::stated_version(&binary, "--version", &self.host.scanner_env()).await;
            // A build from source may state no version.
            match said.as_deref().and_then(exact_version) {
                Some(version) if (version.major, version.minor) < OLDEST => Err(format!(
                    "Terragrunt {version}, at {}, is too old. Use {}.{} or newer, or take it off PATH to get the pinned release.",
                    binary.display(),
                    OLDEST.0,
                    OLDEST.1
                )),
                _ => Ok(binary),
            }
        };
        self.terragrunt.get_or_try_init(find).await
    }
}
