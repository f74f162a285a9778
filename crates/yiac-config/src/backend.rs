//! Where a stack's state lives. The key layout is stored data: it never changes.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    Account, Accounts, Cloud, DEFAULT_WORKSPACE, Declared, Diagnostic, Node, Span, suggest,
};

/// Each type, with the options that say where it is.
const TYPES: [(&str, &[&str]); 4] = [
    ("local", &[]),
    ("s3", &["bucket"]),
    ("azurerm", &["storage_account_name", "container_name"]),
    ("gcs", &["bucket"]),
];

/// What keeps a state. Records and state locations hold it as the text of `as_str`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum BackendKind {
    /// One of the engine's backends, such as `s3`.
    Named(String),
    /// A Terragrunt unit's backend is known only once Terragrunt runs.
    ChosenByTerragrunt,
}

impl BackendKind {
    pub fn as_str(&self) -> &str {
        match self {
            Self::Named(name) => name,
            Self::ChosenByTerragrunt => "terragrunt",
        }
    }
}

impl Default for BackendKind {
    fn default() -> Self {
        Self::Named(String::new())
    }
}

impl From<String> for BackendKind {
    fn from(stored: String) -> Self {
        if stored == Self::ChosenByTerragrunt.as_str() {
            Self::ChosenByTerragrunt
        } else {
            Self::Named(stored)
        }
    }
}

impl From<BackendKind> for String {
    fn from(kind: BackendKind) -> Self {
        kind.as_str().to_owned()
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Backend {
    pub kind: BackendKind,
    /// `<key>/<stack id>/terraform.tfstate`
    pub path: String,
    options: BTreeMap<String, Value>,
    /// Whose identity reaches it.
    pub account: Option<Account>,
    /// Whether the settings name that account, so that other stacks read this state through it too.
    #[serde(default)]
    pub has_own_account: bool,
}

impl Backend {
    /// `written` is the merged `backend` node, for positions.
    pub(crate) fn new(
        mut options: BTreeMap<String, Value>,
        written: Option<&Node>,
        state_id: &str,
        accounts: &Accounts,
    ) -> Result<Self, Diagnostic> {
        let Some(written) = written else {
            let help =
                "add `backend: {type: local, key: my-infra}`, or a remote backend, to config.yaml";
            return Err(Diagnostic::new(
                &Span::file(crate::CONFIG_FILE),
                "no `backend` is set",
                help,
            ));
        };
        let required = |key: &str, help: &str| {
            let value = written.get(key).filter(|value| !value.key().is_empty());
            value.ok_or_else(|| {
                Diagnostic::new(
                    &written.span,
                    format!("`backend` lacks the required field `{key}`"),
                    help,
                )
            })
        };
        let kind = required("type", "add `type`: s3, azurerm, gcs or local")?;
        let Some((_, address)) = TYPES.iter().find(|(name, _)| *name == kind.key()) else {
            let message = format!("unknown backend type `{}`", kind.key());
            return Err(Diagnostic::new(
                &kind.span,
                message,
                suggest(kind.key(), TYPES.map(|(name, _)| name)),
            ));
        };
        let key = required(
            "key",
            "add `key`: state lives at <key>/<stack id>/terraform.tfstate",
        )?;
        if !is_plain_path(key.key()) {
            let help =
                "write a relative path such as `infra` or `team/infra`, with no `..` or stray `/`";
            return Err(Diagnostic::new(
                &key.span,
                "`key` is not a plain path",
                help,
            ));
        }
        let is_template = |name: &Node| {
            options
                .get(name.key())
                .is_some_and(|it| has_template(&it.to_string()))
        };
        if let Some((_, value)) = written.pairs().iter().find(|(name, _)| is_template(name)) {
            return Err(Diagnostic::new(
                &value.span,
                "backend settings cannot hold `${` or `%{`",
                "write the value itself",
            ));
        }
        options.retain(|name, value| {
            !["type", "key", "repo", "production", "account", "state"].contains(&name.as_str())
                && !value.is_null()
        });
        address
            .iter()
            .try_for_each(|name| required(name, "add it, to say where state is kept").map(drop))?;
        let stray = written.pairs().iter().find(|(name, _)| match kind.key() {
            "local" => options.contains_key(name.key()),
            other => other == "gcs" && name.key() == "prefix",
        });
        if let Some((name, _)) = stray {
            let help = "remove it: `key` places state, and local state lies under $TF_BACKEND_BASE_PATH or ~/tf-backend";
            return Err(Diagnostic::new(
                &name.span,
                format!("a {} backend takes no `{}`", kind.key(), name.key()),
                help,
            ));
        }
        let account = match (Cloud::of(kind.key()), written.get("account")) {
            (Some(cloud), Some(name)) => Some(accounts.named(cloud, name)?),
            (cloud, _) => cloud.and_then(|cloud| accounts.default_for(cloud)),
        };
        let mut defaults: Vec<(&str, Value)> = match kind.key() {
            "s3" => vec![("use_lockfile", true.into())],
            "azurerm" if !options.contains_key("resource_group_name") => {
                vec![("use_azuread_auth", true.into())]
            }
            _ => Vec::new(),
        };
        defaults.extend(
            account
                .iter()
                .flat_map(|it| it.arguments(kind.key()))
                .map(|(name, value)| (name, value.into())),
        );
        defaults
            .into_iter()
            .for_each(|(name, value)| _ = options.entry(name.into()).or_insert(value));
        // The gcs backend names the file itself.
        let file = if kind.key() == "gcs" {
            "default.tfstate"
        } else {
            "terraform.tfstate"
        };
        Ok(Self {
            kind: BackendKind::Named(kind.key().to_owned()),
            path: written
                .get("state")
                .map_or(format!("{}/{state_id}/{file}", key.key()), |state| {
                    state.key().to_owned()
                }),
            options,
            account: account.cloned(),
            has_own_account: written.get("account").is_some(),
        })
    }

    /// Where an existing stack keeps its state, to tell it from others. `options` are its backend's own.
    pub fn declared(
        kind: BackendKind,
        mut options: BTreeMap<String, Value>,
        declared: &Declared,
        id: &str,
    ) -> Self {
        let text = |name: &str| options.get(name).and_then(Value::as_str);
        let key = text("key").unwrap_or(id);
        let path = match (kind.as_str(), declared.other_workspace()) {
            ("local", None) => text("path").unwrap_or("terraform.tfstate").to_owned(),
            ("local", Some(name)) => format!(
                "{}/{name}/terraform.tfstate",
                text("workspace_dir").unwrap_or("terraform.tfstate.d")
            ),
            ("gcs", name) => format!(
                "{}/{}.tfstate",
                text("prefix").unwrap_or_default().trim_matches('/'),
                name.unwrap_or(DEFAULT_WORKSPACE)
            ),
            (_, None) => key.to_owned(),
            ("s3", Some(name)) => match text("workspace_key_prefix").unwrap_or("env:") {
                "" => format!("{name}/{key}"),
                prefix => format!("{prefix}/{name}/{key}"),
            },
            ("azurerm", Some(name)) => format!("{key}env:{name}"),
            (_, Some(name)) => {
                let ending = format!("@{name}");
                format!("{}{ending}", key.trim_end_matches(&ending))
            }
        };
        let path = crate::join_path(&declared.path, &path)
            .filter(|_| kind.as_str() == "local")
            .map_or(path, |inside| format!("./{inside}"));
        // The rest may be credentials.
        options.retain(|name, _| {
            TYPES
                .iter()
                .any(|(known, address)| *known == kind.as_str() && address.contains(&name.as_str()))
        });
        Self {
            kind,
            path,
            options,
            ..Self::default()
        }
    }

    pub fn is_local(&self) -> bool {
        self.kind.as_str() == "local"
    }

    /// Whether only an existing stack's own code knows the way to it: through Terragrunt, or from its own folder.
    pub fn needs_own_code(&self) -> bool {
        self.kind == BackendKind::ChosenByTerragrunt || self.path.starts_with("./")
    }

    /// Names the state, and holds no credential.
    pub fn location(&self) -> String {
        let names = TYPES
            .iter()
            .filter(|(kind, _)| *kind == self.kind.as_str())
            .flat_map(|(_, address)| *address);
        let place: String = names
            .filter_map(|name| self.options.get(*name))
            .map(|it| format!("{}/", it.to_string().trim_matches('"')))
            .collect();
        format!(
            "{}:{}{place}{}",
            self.kind.as_str(),
            if self.is_local() { "" } else { "//" },
            self.path
        )
    }

    /// The engine's arguments. Local state lives below `local_base`.
    pub fn arguments(&self, local_base: &Path) -> Value {
        if self.is_local() {
            return json!({ "path": local_base.join(&self.path).to_string_lossy() });
        }
        let mut arguments = json!(self.options);
        match self
            .path
            .rsplit_once('/')
            .filter(|_| self.kind.as_str() == "gcs")
        {
            Some((folder, _)) => arguments["prefix"] = folder.into(),
            None => arguments["key"] = self.path.as_str().into(),
        }
        arguments
    }
}

fn has_template(text: &str) -> bool {
    text.contains("${") || text.contains("%{")
}

pub(crate) fn is_plain_path(path: &str) -> bool {
    path.split('/')
        .all(|part| !matches!(part, "" | "." | "..") && !part.contains(char::is_control))
        && !has_template(path)
}
