//! Decides whether the provider front can serve a stack, and gives it what it needs.

mod package;
mod requirements;
mod survey;

use std::path::PathBuf;

use crate::{Engine, Fronting};

pub(crate) use survey::{Purpose, survey};

impl Engine {
    /// The front runs the store's providers, so it stands back when the user has the engine run others.
    pub(crate) fn may_use_front(&self) -> bool {
        let overrides_providers =
            |path| std::fs::read_to_string(path).is_ok_and(|text| text.contains("dev_overrides"));
        self.fronting == Fronting::On
            && self.variable(yiac_front::VARIABLE).is_none()
            && !self
                .configuration_files()
                .into_iter()
                .any(overrides_providers)
    }

    fn variable(&self, name: &str) -> Option<PathBuf> {
        self.env.get(std::ffi::OsStr::new(name)).map(PathBuf::from)
    }

    /// Every file that may be the CLI configuration of either engine.
    fn configuration_files(&self) -> Vec<PathBuf> {
        let named = ["TF_CLI_CONFIG_FILE", "TERRAFORM_CONFIG"].map(|name| self.variable(name));
        if let Some(file) = named.into_iter().flatten().next() {
            return vec![file];
        }
        let home = self.variable("HOME").unwrap_or_default();
        let shared = self.variable("XDG_CONFIG_HOME").unwrap_or_default();
        let folders = [home.join(".terraform.d"), shared.join("opentofu")];
        let listed = folders.into_iter().flat_map(std::fs::read_dir).flatten();
        let usual = [".terraformrc", ".tofurc"].map(|name| home.join(name));
        listed.flatten().map(|it| it.path()).chain(usual).collect()
    }
}
