//! One side of a comparison: a `yiac` binary and perhaps a platform folder, driven through its JSON commands.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use tempfile::TempDir;
use yiac_config::Tree;
use yiac_engine::Checksums;
use yiac_error::Error;
use yiac_host::Host;
use yiac_plan::Problem;

use crate::github_access::{Checkout, refused};
use crate::version::Version;
use crate::{Fleet, scratch, unless_interrupted};

pub(super) const PREVIOUS: &str = "release:previous";
pub(super) const THIS_BINARY: &str = concat!("yiac ", env!("CARGO_PKG_VERSION"));

pub(super) struct PlatformBuild {
    pub name: String,
    binary: PathBuf,
    platform: Option<PathBuf>,
    /// Holds what was fetched for it.
    _fetched: TempDir,
}

#[derive(Deserialize)]
struct Answer<T> {
    stacks: Vec<T>,
    #[serde(default)]
    errors: Vec<Problem>,
}

impl PlatformBuild {
    /// The `stacks` of a command's answer.
    pub async fn ask<T: DeserializeOwned>(
        &self,
        checkout: &Checkout,
        host: &Host,
        args: &[&str],
    ) -> Result<Vec<T>, Error> {
        unless_interrupted()?;
        let work = tempfile::tempdir_in(&checkout.scratch)
            .map_err(|error| Error::file(checkout.scratch.path(), error))?;
        let mut command = tokio::process::Command::new(&self.binary);
        command
            .arg("-C")
            .arg(&checkout.root)
            .arg("--isolated")
            .arg(work.path())
            .args(["--format", "json"]);
        command
            .args(
                self.platform
                    .iter()
                    .flat_map(|dir| [Path::new("--platform"), dir]),
            )
            .args(args);
        // Each would otherwise size Go's heap as if it had the machine to itself.
        command
            .env_clear()
            .env("GOGC", "100")
            .envs(&host.env)
            .stdin(Stdio::null());
        let output = command
            .output()
            .await
            .map_err(|error| Error::file(&self.binary, error))?;
        match serde_json::from_slice::<Answer<T>>(&output.stdout) {
            Ok(answer) if answer.errors.is_empty() => Ok(answer.stacks),
            Ok(answer) => Err(Error::Failed(answer.errors)),
            Err(_) => Err(Error::failed(
                format!(
                    "`{}` under {} gave no report ({})",
                    args[0], self.name, output.status
                ),
                "Check that it is a yiac binary, and run that command yourself.",
            )),
        }
    }
}

impl Fleet<'_> {
    /// From a folder, a binary, `release:TAG` or a git ref. `None` is this binary with what it embeds.
    pub(super) async fn build(&self, written: Option<&str>) -> Result<PlatformBuild, Error> {
        let binary = std::env::current_exe()
            .map_err(|error| Error::failed(format!("cannot find this binary: {error}"), ""))?;
        let (fetched, name) = (scratch()?, written.unwrap_or(THIS_BINARY).to_owned());
        let dir = fetched.path().to_owned();
        let mut build = PlatformBuild {
            name,
            binary,
            platform: None,
            _fetched: fetched,
        };
        let Some(written) = written else {
            return Ok(build);
        };
        if let Some(tag) = written.strip_prefix("release:") {
            let none = || {
                Error::usage(
                    "there is no earlier release",
                    "Name a folder, a git ref or a release's tag.",
                )
            };
            let tag = if written == PREVIOUS {
                self.previous()?.ok_or_else(none)?
            } else {
                tag.to_owned()
            };
            (build.binary, build.name) =
                (self.download(&tag, &dir).await?, format!("release:{tag}"));
            return Ok(build);
        }
        match Path::new(written).canonicalize() {
            Ok(file) if file.is_file() => build.binary = file,
            Ok(folder) => build.platform = Some(folder),
            Err(_) => {
                let commit = self.git().commit(written).ok_or_else(|| {
                    Error::usage(
                        format!("`{written}` is no folder, file or git ref"),
                        "Run this in the platform's checkout, and fetch the ref.",
                    )
                })?;
                unpack(&self.git().tree(&commit)?, &dir)
                    .map_err(|error| Error::file(written.as_ref(), error))?;
                build.platform = Some(dir);
            }
        }
        if build
            .platform
            .as_ref()
            .is_some_and(|dir| !dir.join("config/defaults.yaml").is_file())
        {
            return Err(Error::usage(
                format!("`{written}` is not a platform"),
                "It must have config/defaults.yaml.",
            ));
        }
        Ok(build)
    }

    /// The newest final release before this commit, or `None` if there has been none.
    pub(super) fn previous(&self) -> Result<Option<String>, Error> {
        let help = "Run this in the platform's checkout with its history and tags fetched, or name a `--baseline`.";
        match Version::before(&self.git(), "HEAD") {
            Ok(None) if self.git().is_shallow() => Err(Error::usage(
                "a shallow clone hides the earlier releases",
                help,
            )),
            found => found.map_err(|_| {
                Error::usage("cannot look for an earlier release to compare with", help)
            }),
        }
    }

    async fn download(&self, tag: &str, dir: &Path) -> Result<PathBuf, Error> {
        let system = if cfg!(target_os = "macos") {
            "apple-darwin"
        } else {
            "unknown-linux-musl"
        };
        let name = format!("yiac-{}-{system}.tar.gz", std::env::consts::ARCH);
        let (_, github, release) = self.published(tag).await?;
        let get = async |name: &str| {
            let found = github.asset(&release, name).await.map_err(refused)?;
            found.ok_or_else(|| {
                Error::failed(
                    format!("release {tag} has no {name}"),
                    "Compare with its git ref instead.",
                )
            })
        };
        let (sums, archive) = (get("SHA256SUMS").await?, get(&name).await?);
        if !Checksums::published(&sums, &name).is_some_and(|sum| Checksums::verify(&archive, &sum))
        {
            return Err(Error::failed(
                format!("{name} does not match SHA256SUMS in release {tag}"),
                "Find out who changed the release.",
            ));
        }
        let extract = || {
            std::fs::write(dir.join(&name), archive)?;
            let output = Command::new("tar")
                .args(["-xzf", &name, "yiac"])
                .current_dir(dir)
                .output()?;
            if output.status.success() {
                Ok(dir.join("yiac"))
            } else {
                Err(io::Error::other("tar found no yiac in it"))
            }
        };
        extract().map_err(|error| Error::file(name.as_ref(), error))
    }
}

fn unpack(tree: &dyn Tree, into: &Path) -> io::Result<()> {
    ["blueprints", "config", "modules", "policies"]
        .into_iter()
        .try_for_each(|top| yiac_repo::unpack(tree, top, into))
}
