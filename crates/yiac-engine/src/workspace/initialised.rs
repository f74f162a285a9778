//! The backend that an existing stack's `init` has set up, with every variable and function worked out.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::Workspace;
use crate::Error;

/// The engine's note of the backend, in its data folder. Despite its name, it is no state.
const NOTE: &str = "terraform.tfstate";

#[derive(Deserialize)]
pub struct InitialisedBackend {
    #[serde(rename = "type")]
    pub kind: String,
    /// Its arguments, which may hold credentials.
    pub config: BTreeMap<String, Value>,
}

impl InitialisedBackend {
    fn read(note: &Path) -> Option<Self> {
        let mut note: Value = serde_json::from_slice(&fs::read(note).ok()?).ok()?;
        serde_json::from_value(note.get_mut("backend")?.take()).ok()
    }

    /// Whether the state lies outside the folder that the engine runs in. `option` names a local state's place.
    fn is_elsewhere(&self, option: &str) -> bool {
        let path = self.config.get(option).and_then(Value::as_str);
        self.kind != "local" || path.is_some_and(|path| path.starts_with('/'))
    }
}

impl Workspace {
    /// `None` if the code declares no backend.
    pub fn initialised_backend(&self) -> Option<InitialisedBackend> {
        let note = match self.engine.is_under_terragrunt() {
            // Terragrunt initialises a unit's dependencies before the unit.
            true => (self.unit_notes())
                .max_by_key(|it| it.metadata().and_then(|it| it.modified()).ok())?,
            false => self.data().join(NOTE),
        };
        InitialisedBackend::read(&note)
    }

    fn unit_notes(&self) -> impl Iterator<Item = PathBuf> {
        self.copies(".terraform/terraform.tfstate")
    }

    /// Refuses a unit whose state would be lost with Terragrunt's copy of it.
    pub(super) fn check_unit_backend(&self) -> Result<(), Error> {
        let option = match self.chosen() {
            Some(_) => "workspace_dir",
            None => "path",
        };
        let (what, help) = match self.initialised_backend() {
            Some(backend) if backend.is_elsewhere(option) => return Ok(()),
            None if self
                .copies("terragrunt.hcl")
                .chain(self.copies("terragrunt.hcl.json"))
                .next()
                .is_none() =>
            {
                (
                    "this release of Terragrunt runs a unit that has no `source` in the unit's own folder",
                    "Use Terragrunt 1.0 or newer, or give the unit a `source`.",
                )
            }
            _ => (
                "this unit keeps its state in Terragrunt's cache, which is not kept",
                "Give it a `remote_state`. A local one needs an absolute `path`, or for a workspace, `workspace_dir`.",
            ),
        };
        let what = what.to_owned();
        Err(Error::Refused { what, help })
    }
}
