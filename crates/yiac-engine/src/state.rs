//! Reaching a stack's state: reading it, writing it, and its lock.

use std::collections::BTreeSet;
use std::fs;

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::workspace::{LOCK_TIMEOUT, from_first_brace};
use crate::{At, EngineText, Error, Message, Workspace, private_dir, remove};

/// A state file, secrets and all. Null where there is none yet.
#[derive(Default)]
pub struct State(pub Value);

pub struct Instance<'a> {
    pub address: EngineText,
    /// Its resource type.
    pub kind: &'a str,
    /// Its `attributes`, its `dependencies` and so on.
    pub fields: &'a Value,
}

#[derive(Debug)]
pub struct Lock {
    pub id: EngineText,
    pub holder: EngineText,
    pub created: Option<Timestamp>,
}

impl State {
    /// Each instance of a managed resource.
    pub fn instances(&self) -> impl Iterator<Item = Instance<'_>> {
        self.managed().flat_map(|resource| {
            let parts: Vec<_> = ["module", "type", "name"]
                .iter()
                .filter_map(|part| resource[part].as_str())
                .collect();
            resource["instances"]
                .as_array()
                .into_iter()
                .flatten()
                .map(move |fields| {
                    let key = fields
                        .get("index_key")
                        .map(|key| format!("[{key}]"))
                        .unwrap_or_default();
                    let kind = resource["type"].as_str().unwrap_or_default();
                    Instance {
                        address: EngineText(parts.join(".") + &key),
                        kind,
                        fields,
                    }
                })
        })
    }

    fn managed(&self) -> impl Iterator<Item = &Value> {
        self.0["resources"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(|resource| resource["mode"] == "managed")
    }

    pub fn has_resources(&self) -> bool {
        self.managed().next().is_some()
    }

    /// The source and alias of each provider that its resources need.
    pub fn providers(&self) -> Vec<(String, Option<String>)> {
        let provider = |resource: &Value| {
            let (module, rest) = resource["provider"].as_str()?.split_once("provider[\"")?;
            let (source, alias) = rest
                .split_once("\"]")
                .filter(|_| !rest.starts_with("terraform.io/builtin/"))?;
            Some((
                source.to_owned(),
                alias
                    .strip_prefix('.')
                    .filter(|_| module.is_empty())
                    .map(str::to_owned),
            ))
        };
        self.0["resources"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(provider)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    }
}

impl Lock {
    /// The lock that an error describes.
    pub fn in_message(message: &Message) -> Option<Self> {
        let info = message.detail.0.split_once("Lock Info:")?.1;
        let field = |name: &str| {
            info.lines()
                .find_map(|line| line.trim().strip_prefix(name))
                .unwrap_or_default()
                .trim()
                .to_owned()
        };
        let created = field("Created:")
            .split(' ')
            .take(3)
            .collect::<Vec<_>>()
            .join(" ")
            .replace(" +", "+")
            .replace(" -", "-");
        Some(Self {
            id: EngineText(field("ID:")),
            holder: EngineText(field("Who:")),
            created: created.parse().ok(),
        })
        .filter(|lock| !lock.id.0.is_empty())
    }
}

impl Workspace {
    /// Initialises the backend alone, and reads its state.
    pub async fn connect(&self, kind: &str, arguments: &Value) -> Result<State, Error> {
        remove(&self.data())?;
        self.reset(&json!({ "terraform": { "backend": { kind: arguments } } }).to_string())?;
        // `init` goes on to install, and hash, the providers that state names. An empty folder of them cuts that short.
        let nothing = self.private.path().join("no-providers");
        private_dir(&nothing)?;
        let plugins = format!("-plugin-dir={}", nothing.display());
        let init = self
            .run(&self.engine.init_args(&["-lock=false", &plugins]))
            .await?;
        if !self.data().join("terraform.tfstate").exists() {
            init.ok()?;
        }
        remove(&self.data().join("plugin_path"))?;
        self.pull().await
    }

    pub async fn pull(&self) -> Result<State, Error> {
        let pulled = from_first_brace(
            self.run(&["state", "pull", "-no-color"])
                .await?
                .ok()?
                .stdout,
        );
        let parsed = if pulled.trim().is_empty() {
            Ok(Value::Null)
        } else {
            serde_json::from_str(&pulled)
        };
        parsed
            .map(State)
            .map_err(std::io::Error::other)
            .at("the state".as_ref())
    }

    /// The engine refuses a state of another lineage, or one older than the backend's.
    pub async fn push_state(&self, path: &std::path::Path) -> Result<(), Error> {
        self.run(&[
            "state",
            "push",
            "-no-color",
            LOCK_TIMEOUT,
            &path.to_string_lossy(),
        ])
        .await?
        .ok()
        .map(drop)
    }

    /// Writes `state` to this backend, which must be empty.
    pub async fn adopt(&self, state: &State) -> Result<(), Error> {
        let path = self.private.path().join("adopted.tfstate");
        fs::write(&path, state.0.to_string()).at(&path)?;
        self.push_state(&path).await
    }

    /// Finds who holds the lock by asking for it, in a command that then has nothing to do.
    pub async fn lock(&self) -> Result<Option<Lock>, Error> {
        let probe = self
            .run(&[
                "untaint",
                "-no-color",
                "-allow-missing",
                "-lock-timeout=0s",
                "yiac_probe.absent",
            ])
            .await?;
        match probe
            .errors
            .iter()
            .find(|error| error.summary.mentions("lock"))
        {
            Some(error) => Lock::in_message(error)
                .map(Some)
                .ok_or_else(|| Error::Engine(vec![error.clone()])),
            None => Ok(None),
        }
    }

    pub async fn unlock(&self, lock: &Lock) -> Result<(), Error> {
        self.run(&["force-unlock", "-no-color", "-force", "--", &lock.id.0])
            .await?
            .ok()
            .map(drop)
    }
}
