//! Reaches the platform's and the consumers' repositories, with a token or a GitHub App.

use std::path::PathBuf;

use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};
use tempfile::TempDir;
use yiac_error::Error;
use yiac_github::{Client, Release};
use yiac_host::Host;
use yiac_repo::{Consumer, Git};

use crate::inventory::Member;
use crate::{Fleet, scratch, unless_interrupted};

const ACCESS: &str =
    "Check the name, and that YIAC_GITHUB_TOKEN, or the App in YIAC_APP_ID, has access.";

/// A consumer's files: its own folder, or a shallow clone that goes when this does.
pub(super) struct Checkout {
    pub root: PathBuf,
    pub scratch: TempDir,
    /// For what loads or plans it, so it holds no token.
    pub host: Host,
    /// For git alone.
    signed_in: Host,
}

/// What GitHub refused, with help that fits these commands.
pub(super) fn refused(error: yiac_github::Error) -> Error {
    let help = if matches!(error.status(), Some(401 | 403 | 404)) {
        ACCESS
    } else {
        "Run it again."
    };
    Error::failed(error, help)
}

impl Checkout {
    pub fn git(&self) -> Git<'_> {
        Git {
            root: &self.root,
            host: &self.signed_in,
        }
    }

    pub fn github(&self, repository: &str) -> Result<Client, Error> {
        let token = self
            .signed_in
            .var("YIAC_GITHUB_TOKEN")
            .ok_or_else(no_token)?;
        Client::new(self.signed_in.github_api(), repository, token.into()).map_err(refused)
    }
}

fn no_token() -> Error {
    Error::usage(
        "GitHub's API needs a token",
        "Set YIAC_GITHUB_TOKEN, or YIAC_APP_ID and YIAC_APP_PRIVATE_KEY.",
    )
}

impl Fleet<'_> {
    async fn token(
        &self,
        repository: &str,
        permissions: Value,
    ) -> Result<Option<SecretString>, Error> {
        let host = self.host;
        match (host.var("YIAC_APP_ID"), host.var("YIAC_APP_PRIVATE_KEY")) {
            (Some(id), Some(key)) => {
                let token = yiac_github::repository_token(
                    host.github_api(),
                    repository,
                    id,
                    &key.into(),
                    permissions,
                )
                .await;
                token.map(Some).map_err(refused)
            }
            (None, None) => Ok(host.var("YIAC_GITHUB_TOKEN").map(Into::into)),
            _ => Err(Error::usage(
                "only one of YIAC_APP_ID and YIAC_APP_PRIVATE_KEY is set",
                "Set both, or neither.",
            )),
        }
    }

    pub(super) async fn client(
        &self,
        repository: &str,
        permissions: Value,
    ) -> Result<Client, Error> {
        let token = self
            .token(repository, permissions)
            .await?
            .ok_or_else(no_token)?;
        Client::new(self.host.github_api(), repository, token).map_err(refused)
    }

    pub(super) fn git(&self) -> Git<'_> {
        Git {
            root: self.checkout,
            host: self.host,
        }
    }

    /// The platform's name on GitHub, a client for it, and one of its releases.
    pub(super) async fn published(&self, tag: &str) -> Result<(String, Client, Release), Error> {
        let name = self
            .host
            .var("GITHUB_REPOSITORY")
            .map(str::to_owned)
            .or_else(|| self.git().on_github());
        let name = name.ok_or_else(|| {
            Error::usage(
                "cannot tell the platform's repository",
                "Run this in its checkout, or set GITHUB_REPOSITORY.",
            )
        })?;
        let token = match self.host.var("YIAC_PLATFORM_TOKEN") {
            Some(token) => token.into(),
            None => self
                .token(&name, json!({ "contents": "read" }))
                .await?
                .ok_or_else(no_token)?,
        };
        let github = Client::new(self.host.github_api(), &name, token).map_err(refused)?;
        let release = github.release(tag).await.map_err(|error| match error.status() {
            Some(404) => Error::usage(
                format!("{name} has no release {tag}"),
                "Push the tag, and wait for its workflow. A private platform needs a token that reads it.",
            ),
            _ => refused(error),
        })?;
        Ok((name, github, release))
    }

    /// `permissions` are all that an App's token may do there.
    pub(super) async fn fetch(
        &self,
        member: &Member,
        permissions: Value,
    ) -> Result<Checkout, Error> {
        unless_interrupted()?;
        let (scratch, mut host) = (scratch()?, self.host.bare());
        let server = self
            .host
            .var("GITHUB_SERVER_URL")
            .unwrap_or("https://github.com")
            .trim_end_matches('/');
        let mut signed_in = host
            .clone()
            .with("GITHUB_SERVER_URL", server)
            .with("GITHUB_API_URL", self.host.github_api());
        let mut root = member.path.clone();
        if let Some(repository) = &member.repository {
            if let Some(token) = self.token(repository, permissions).await? {
                signed_in = signed_in.with("YIAC_GITHUB_TOKEN", token.expose_secret());
            }
            let (url, top, git_host) = (
                format!("{server}/{repository}.git"),
                scratch.path().to_owned(),
                signed_in.clone(),
            );
            let clone = move || {
                Git {
                    root: &top,
                    host: &git_host,
                }
                .run(&["clone", "--quiet", "--depth=1", "--", &url, "consumer"])
            };
            let cloned = tokio::task::spawn_blocking(clone)
                .await
                .map_err(|error| Error::failed(error, ""))?;
            cloned.map_err(|error| Error::failed(error.summary(), ACCESS))?;
            (root, host) = (
                scratch.path().join("consumer"),
                host.with("GITHUB_REPOSITORY", repository),
            );
        }
        let root = root.canonicalize().map_err(|error| {
            Error::failed(format!("cannot open it: {error}"), "Correct the inventory.")
        })?;
        if Consumer::find_root(&root) != Some(&root) {
            return Err(Error::failed(
                "it has no config.yaml and environments/ at its top",
                "Correct the inventory.",
            ));
        }
        Ok(Checkout {
            root,
            scratch,
            host,
            signed_in,
        })
    }
}
