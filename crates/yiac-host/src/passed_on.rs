//! Which of our environment variables the engine, the scanners and another `yiac` get.

use std::ffi::OsString;

use yiac_engine::Environment;

use crate::Host;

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

impl Host {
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
        Self {
            env,
            engine_log: None,
        }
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
            .chain(self.log_variables())
            .collect()
    }
}
