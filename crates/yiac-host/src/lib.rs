//! The environment that `yiac` runs in: its variables, secrets and folders.

mod dotenv;
mod engine_log;
mod module_tokens;
pub mod parallel;
mod passed_on;
pub mod user;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use secrecy::SecretString;
use yiac_config::{Disk, Tree};
use yiac_engine::Environment;
use yiac_error::Error;
use yiac_identity::Issuer;

#[derive(Clone)]
pub struct Host {
    pub env: Environment,
    engine_log: Option<PathBuf>,
}

impl Host {
    pub fn current() -> Self {
        Self {
            env: std::env::vars_os().collect(),
            engine_log: None,
        }
    }

    /// An empty variable counts as unset, since that is how a workflow passes one.
    pub fn var(&self, name: &str) -> Option<&str> {
        self.env
            .get(OsStr::new(name))?
            .to_str()
            .filter(|value| !value.is_empty())
    }

    pub fn required(&self, name: &str) -> Result<&str, Error> {
        self.var(name).ok_or_else(|| {
            Error::usage(
                format!("{name} is not set"),
                "`yiac ci` runs in the reusable workflow.",
            )
        })
    }

    pub fn github_api(&self) -> &str {
        self.var("GITHUB_API_URL")
            .unwrap_or("https://api.github.com")
    }

    pub fn in_ci(&self) -> bool {
        self.var("GITHUB_ACTIONS") == Some("true")
    }

    /// Adds the consumer's `.env` beneath the real environment. CI never reads it.
    pub fn with_dotenv(mut self, root: &Path) -> Result<Self, Error> {
        if self.in_ci() || !root.join(".env").is_file() {
            return Ok(self);
        }
        let real = root
            .join(".env")
            .canonicalize()
            .map_err(|error| Error::file(root, error))?;
        let name = real.file_name().unwrap_or_default().to_string_lossy();
        let text = Disk::open(real.parent().unwrap_or(root)).and_then(|dir| dir.text(&name));
        let text = text.map_err(|error| {
            Error::usage(format!("cannot read .env: {error}"), "Save it as UTF-8.")
        })?;
        let help = "Write `NAME=value`. Quote a value of several lines, with the kind of quote that it does not hold.";
        let pairs = dotenv::parse(&text.replace("\r\n", "\n").replace('\r', "\n"))
            .map_err(|line| Error::usage(format!(".env:{line} is not a variable"), help))?;
        for (name, value) in pairs {
            self.env.entry(name.into()).or_insert(value.into());
        }
        Ok(self)
    }

    /// From the workflow's `stack-secrets`, which has lines of `NAME: "JSON string"`, or else the environment.
    pub fn secret(&self, name: &str) -> Option<SecretString> {
        let mut lines = self
            .var("YIAC_SECRETS")
            .unwrap_or_default()
            .lines()
            .filter_map(|line| line.split_once(':'));
        let passed = lines
            .find(|(key, _)| key.trim() == name)
            .and_then(|(_, json)| serde_json::from_str::<String>(json).ok());
        passed
            .or_else(|| self.var(name).map(str::to_owned))
            .filter(|secret| !secret.is_empty())
            .map(Into::into)
    }

    fn folder(&self, name: &str, below_home: &str) -> PathBuf {
        let home = || std::env::home_dir().unwrap_or_default();
        let path = self.var(name).map_or_else(
            || home().join(below_home),
            |path| {
                path.strip_prefix("~/")
                    .map_or(path.into(), |rest| home().join(rest))
            },
        );
        std::path::absolute(&path).unwrap_or(path)
    }

    pub fn store(&self) -> PathBuf {
        match self.var("YIAC_CACHE_DIR") {
            Some(_) => self.folder("YIAC_CACHE_DIR", ""),
            None => self.folder("XDG_CACHE_HOME", ".cache").join("yiac"),
        }
    }

    pub fn local_state(&self) -> PathBuf {
        self.folder("TF_BACKEND_BASE_PATH", "tf-backend")
    }

    pub fn issuer(&self) -> Option<Issuer> {
        let (url, token) = (
            self.var("ACTIONS_ID_TOKEN_REQUEST_URL")?,
            self.var("ACTIONS_ID_TOKEN_REQUEST_TOKEN")?,
        );
        // Only the pipeline's steps keep standard output for the runner.
        let on_mint: fn(&str) = if self.var("YIAC_JOB").is_some() {
            yiac_github::actions::mask
        } else {
            |_| {}
        };
        Some(Issuer {
            url: url.to_owned(),
            request_token: token.into(),
            on_mint,
        })
    }

    pub fn with(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.env.insert(name.into(), value.into());
        self
    }
}
