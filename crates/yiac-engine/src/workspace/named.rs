//! The engine's own workspaces, by which one backend keeps several states for one folder.

use std::ffi::OsStr;
use std::fs;

use super::Workspace;
use crate::output::Output;
use crate::{Engine, Error, Message};

const VARIABLE: &str = "TF_WORKSPACE";
const DEFAULT: &str = "default";

/// The engine for `init` and `workspace`. Terragrunt keeps the variable, and `wrap_engine` takes it away.
fn in_default(engine: &Engine) -> Engine {
    let mut engine = engine.clone();
    if !engine.is_under_terragrunt() {
        engine.env.remove(OsStr::new(VARIABLE));
    }
    engine
}

impl Workspace {
    /// The workspace that the stack runs in, unless that is the default one.
    pub(super) fn chosen(&self) -> Option<&str> {
        self.place.as_ref()?.workspace.as_deref()
    }

    /// Has every later command run in the stack's workspace.
    pub(super) fn choose_workspace(&mut self) -> Result<(), Error> {
        self.engine.env.remove(OsStr::new(VARIABLE));
        let Some(name) = self.chosen().map(str::to_owned) else {
            return Ok(());
        };
        self.engine.env.insert(VARIABLE.into(), name.into());
        if self.engine.is_under_terragrunt() {
            self.wrap_engine()?;
        }
        Ok(())
    }

    /// Terragrunt needs the workspace's name for every command, to read the unit's dependencies. So it gets a script
    /// in place of the engine, which runs `init` and `workspace` without that name.
    fn wrap_engine(&mut self) -> Result<(), Error> {
        let real = self.engine.binary.to_string_lossy().replace('\'', r"'\''");
        let script = format!(
            "#!/bin/sh\ncase $1 in init | workspace) unset {VARIABLE} ;; esac\nexec '{real}' \"$@\"\n"
        );
        let name = self.engine.binary.file_name().unwrap_or_default();
        let path = self.private.path().join("bin").join(name);
        crate::write_whole(&path, script.as_bytes(), 0o500)?;
        self.engine.binary = path;
        Ok(())
    }

    async fn run_in_default(&self, args: &[&str]) -> Result<Output, Error> {
        self.run_on(&in_default(&self.engine), args, &|_| {}).await
    }

    /// Runs `init`, and says whether the stack's workspace exists.
    ///
    /// In a workspace that does not exist, `init` would fail or else create it. So it runs in the default one, as it
    /// does by hand in a fresh clone.
    pub(super) async fn init_in_workspace(
        &self,
        engine: &Engine,
        flags: &[&str],
    ) -> Result<bool, Error> {
        self.fetch_on(&in_default(engine), &engine.init_args(flags))
            .await?;
        let Some(name) = self.chosen() else {
            return Ok(true);
        };
        Ok(self.other_workspaces().await?.iter().any(|it| it == name))
    }

    /// The names of the backend's workspaces, but for the default one.
    pub async fn other_workspaces(&self) -> Result<Vec<String>, Error> {
        let args = ["workspace", "list", "-no-color"];
        let listed = self.run_in_default(&args).await?.ok()?.stdout;
        let names = listed
            .lines()
            .filter_map(|line| line.strip_prefix("  ").or(line.strip_prefix("* ")))
            .filter(|name| !name.is_empty() && !name.contains(' ') && *name != DEFAULT);
        Ok(names.map(str::to_owned).collect())
    }

    /// Creates the stack's workspace if `enter` found it missing, which writes an empty state.
    pub async fn create_missing_workspace(&self) -> Result<(), Error> {
        let Some(name) = self.chosen().filter(|_| self.is_workspace_missing) else {
            return Ok(());
        };
        let args = ["workspace", "new", "-no-color", "-lock=false", name];
        let mut output = self.run_in_default(&args).await?;
        let what = Message {
            summary: format!("the workspace `{name}` does not exist, and could not be created")
                .as_str()
                .into(),
            detail: "Check its name. If it is new, run `yiac plan` once with credentials that may write state.".into(),
            ..Message::default()
        };
        output.errors.insert(0, what);
        output.ok().map(drop)
    }

    /// The workspace that the user has selected in the stack's folder, unless that is the default one.
    pub fn selected_by_hand(&self) -> Option<String> {
        selected(&self.folder().join(SELECTION))
    }

    /// The workspace that one of Terragrunt's hooks has selected, unless that is the default one.
    pub fn selected_by_terragrunt(&self) -> Option<String> {
        self.copies(SELECTION).find_map(|path| selected(&path))
    }
}

/// Where `workspace select` notes its choice.
const SELECTION: &str = ".terraform/environment";

fn selected(path: &std::path::Path) -> Option<String> {
    let name = fs::read_to_string(path).ok()?.trim().to_owned();
    (!name.is_empty() && name != DEFAULT).then_some(name)
}
