//! A platform with rules, which the shipped one lacks.

use std::fs;

use crate::{Sandbox, files, project};

/// The platform's folder, beside the consumer. Pass it to `--platform`.
pub const RULED_PLATFORM: &str = "ruled-platform";

impl Sandbox {
    /// Makes a platform that has the shipped settings and policies, no module, and these rules.
    pub fn platform_rules(&self, rules: &str) -> &Self {
        let shipped = ["config", "policies"].map(|folder| files(&project().join(folder)));
        for file in shipped.concat() {
            let path = file.strip_prefix(project()).unwrap().to_str().unwrap();
            self.platform_file(path, fs::read(&file).unwrap());
        }
        self.platform_file("config/rules.yaml", rules)
    }

    pub fn platform_file(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        self.write(&format!("../{RULED_PLATFORM}/{path}"), content)
    }
}
