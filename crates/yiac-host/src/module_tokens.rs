//! The workflow's `module-tokens`, and the variables by which git and the engine get them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use base64::prelude::*;
use secrecy::{ExposeSecret, SecretString};
use yiac_config::{Kind, MemoryTree, load_yaml};
use yiac_engine::{Environment, Fetching};
use yiac_error::Error;

use crate::Host;

const VARIABLE: &str = "YIAC_MODULE_TOKENS";

/// The user name that GitHub wants beside a token. GitLab and Azure DevOps take any.
const TOKEN_USER: &str = "x-access-token";

/// By the server's URL, such as `https://github.com`.
type Tokens = BTreeMap<String, SecretString>;

impl Host {
    /// An empty token is left out, since that is what a fork's pull request gets for a secret.
    fn module_tokens(&self) -> Option<Tokens> {
        let text = self.var(VARIABLE).unwrap_or_default();
        let file = MemoryTree([(String::new(), text)].into());
        let documents = load_yaml(&file, "", &mut Vec::new())?;
        let mut tokens = Tokens::new();
        for document in documents {
            if !matches!(document.kind, Kind::Map(_) | Kind::Null) {
                return None;
            }
            for (host, token) in document.pairs().iter().filter(|(_, it)| !it.is_null()) {
                let (host, token) = (host.key().to_ascii_lowercase(), token.text()?);
                let is_host = |c: char| c.is_ascii_alphanumeric() || "-.:".contains(c);
                if host.is_empty()
                    || !host.chars().all(is_host)
                    || token.contains(char::is_whitespace)
                {
                    return None;
                }
                if !token.is_empty() {
                    tokens.insert(format!("https://{host}"), token.into());
                }
            }
        }
        Some(tokens)
    }

    /// The error quotes nothing, since any part of the text may be a token.
    pub fn check_module_tokens(&self) -> Result<(), Error> {
        self.module_tokens().map(drop).ok_or_else(|| {
            Error::usage(
                format!("`module-tokens` ({VARIABLE}) is not a map from host to token"),
                "Write one line for each host, such as `github.com: TOKEN`, with no `https://` or path.",
            )
        })
    }

    /// Each form in which a token could be printed.
    pub fn module_secrets(&self) -> Vec<SecretString> {
        let tokens = self.module_tokens().unwrap_or_default().into_values();
        let forms = |token: SecretString| {
            let token = token.expose_secret();
            [credentials(token).1.into(), basic(token).into()]
        };
        tokens.flat_map(forms).collect()
    }

    /// What the engine fetches modules with.
    pub fn fetching(&self) -> Fetching {
        let tokens = self.module_tokens().unwrap_or_default();
        let mut env = self.git_variables(&tokens);
        for (server, token) in &tokens {
            let host = host_of(server).replace('-', "__").replace('.', "_");
            let (_, token) = credentials(token.expose_secret());
            env.insert(format!("TF_TOKEN_{host}").into(), token.into());
        }
        Fetching {
            env,
            store: self.private_store(),
        }
    }

    /// The runner empties its temporary folder after each job.
    pub fn private_store(&self) -> PathBuf {
        match self.var("RUNNER_TEMP").filter(|_| self.in_ci()) {
            Some(temp) => PathBuf::from(temp).join("yiac-fetched"),
            None => self.store(),
        }
    }

    /// What git fetches submodules with. On GitHub's own server, the job's token serves if no other is given.
    pub fn submodule_variables(&self) -> Environment {
        let mut tokens = self.module_tokens().unwrap_or_default();
        let own = (self.var("GITHUB_SERVER_URL")).zip(self.var("YIAC_GITHUB_TOKEN"));
        if let Some((server, token)) = own {
            tokens.entry(server.to_owned()).or_insert(token.into());
        }
        self.git_variables(&tokens)
    }

    /// Git's settings travel as variables, so that no file and no argument holds a token.
    fn git_variables(&self, tokens: &Tokens) -> Environment {
        let inherited = self.var("GIT_CONFIG_COUNT").and_then(|it| it.parse().ok());
        let (mut env, mut count): (_, usize) = (Environment::new(), inherited.unwrap_or(0));
        for (server, token) in tokens {
            let (header, rewrite) = (
                format!("http.{server}/.extraheader"),
                format!("url.{server}/.insteadOf"),
            );
            let (host, basic) = (host_of(server), basic(token.expose_secret()));
            for (key, value) in [
                // An empty value drops any header that is set already.
                (&header, String::new()),
                (&header, format!("Authorization: Basic {basic}")),
                // A hosted runner has no SSH key.
                (&rewrite, format!("git@{host}:")),
                (&rewrite, format!("ssh://git@{host}/")),
            ] {
                env.insert(format!("GIT_CONFIG_KEY_{count}").into(), key.into());
                env.insert(format!("GIT_CONFIG_VALUE_{count}").into(), value.into());
                count += 1;
            }
            env.insert("GIT_CONFIG_COUNT".into(), count.to_string().into());
        }
        env
    }
}

fn host_of(server: &str) -> &str {
    server.split_once("://").map_or(server, |(_, host)| host)
}

/// The user name and the token, from `TOKEN` or `USER:TOKEN`.
fn credentials(token: &str) -> (&str, &str) {
    token.split_once(':').unwrap_or((TOKEN_USER, token))
}

fn basic(token: &str) -> String {
    let (user, token) = credentials(token);
    BASE64_STANDARD.encode(format!("{user}:{token}"))
}
