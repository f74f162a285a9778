//! The environment that `yiac` runs in, and the part of it that the engine gets.

mod dotenv;
pub mod parallel;
pub mod user;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use secrecy::SecretString;
use yiac_config::{Disk, Tree};
use yiac_engine::Environment;
use yiac_error::Error;
use yiac_identity::Issuer;

/// In CI, the engine gets only these, those that start with a provider's name, and its stack's secrets.
const CI_NAMES: &[&str] = &[
    "PATH",
    "HOME",
    "USER",
    "LANG",
    "TZ",
    "TMPDIR",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "NO_PROXY",
    "ALL_PROXY",
    "SSH_AUTH_SOCK",
    "GCE_METADATA_HOST",
    "GOGC",
    "GOMEMLIMIT",
];
const CI_PREFIXES: &[&str] = &[
    "TF_",
    "SSL_CERT_",
    "GIT_",
    "LC_",
    "XDG_",
    "AWS_",
    "ARM_",
    "AZURE_",
    "GOOGLE_",
    "CLOUDSDK_",
    "STORAGE_EMULATOR_",
];
/// These would change a plan behind the YAML's back, or write its secrets to a log.
const WITHHELD_PREFIXES: &[&str] = &[
    "TF_VAR_",
    "TF_CLI_ARGS",
    "TF_LOG",
    "TF_WORKSPACE",
    "TF_DATA_DIR",
    "YIAC_",
    "ACTIONS_",
    "REPO_SUBSCRIPTION_MAPPING",
];

#[derive(Clone)]
pub struct Host {
    pub env: Environment,
}

impl Host {
    pub fn current() -> Self {
        Self {
            env: std::env::vars_os().collect(),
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

    /// What is left for working on someone else's repository: no credential, and nothing about this job.
    pub fn bare(&self) -> Self {
        let is_kept = |name: &str| {
            CI_NAMES.contains(&name)
                || ["SSL_CERT_", "LC_", "XDG_"]
                    .iter()
                    .any(|prefix| name.starts_with(prefix))
                || [
                    "TF_CLI_CONFIG_FILE",
                    "TF_BACKEND_BASE_PATH",
                    "YIAC_CACHE_DIR",
                    "AWS_EC2_METADATA_DISABLED",
                ]
                .contains(&name)
                || (name.starts_with("YIAC_") && name.ends_with("_MIRROR"))
        };
        let mut env = self.env.clone();
        env.retain(|name, _| is_kept(&name.to_string_lossy().to_uppercase()));
        Self { env }
    }

    pub fn with(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.env.insert(name.into(), value.into());
        self
    }

    /// What a scanner gets, which reaches no cloud.
    pub fn scanner_env(&self) -> Environment {
        let is_passed = |name: &str| {
            CI_NAMES.contains(&name)
                || name.starts_with("SSL_CERT_")
                || [
                    "INFRACOST_CURRENCY",
                    "INFRACOST_PRICING_API_ENDPOINT",
                    "WIZ_ENV",
                ]
                .contains(&name)
        };
        let passed = self
            .env
            .iter()
            .filter(|(name, _)| is_passed(&name.to_string_lossy().to_uppercase()));
        let quiet = [
            "TFLINT_DISABLE_VERSION_CHECK",
            "INFRACOST_SKIP_UPDATE_CHECK",
            "NO_COLOR",
        ]
        .map(|name| (name.into(), "true".into()));
        passed
            .map(|(name, value)| (name.clone(), value.clone()))
            .chain(quiet)
            .collect()
    }

    /// What these providers add to the environment that every engine gets.
    pub fn provider_env(&self, providers: &[&str]) -> Environment {
        let common = self.engine_env(&[]);
        self.engine_env(providers)
            .into_iter()
            .filter(|(name, _)| !common.contains_key(name))
            .collect()
    }

    pub fn engine_env(&self, providers: &[&str]) -> Environment {
        let is_passed = |name: &OsString| {
            let name = name.to_string_lossy().to_uppercase();
            let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
            let is_providers = providers
                .iter()
                .any(|it| *it != "github" && name.starts_with(&format!("{}_", it.to_uppercase())));
            !starts(WITHHELD_PREFIXES)
                && (!self.in_ci()
                    || CI_NAMES.contains(&name.as_str())
                    || starts(CI_PREFIXES)
                    || is_providers)
        };
        let passed = self
            .env
            .iter()
            .filter(|(name, _)| is_passed(name))
            .map(|(name, value)| (name.clone(), value.clone()));
        passed
            .chain(
                [("CHECKPOINT_DISABLE", "1"), ("TF_IN_AUTOMATION", "1")]
                    .map(|(name, value)| (name.into(), value.into())),
            )
            .collect()
    }
}
