//! Runs a consumer's Rego tests, with the versions, data and builtins that its policies have in the gate.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Serialize;
use serde_json::Value;
use yiac_config::Tree;

use super::process::Opa;
use super::{Files, Policies, Unusable, compile};
use crate::runner::Toolbox;
use crate::{items, text};

/// One `test_` rule, and what came of it.
#[derive(Serialize)]
pub struct RegoTest {
    /// Its package and its name.
    pub name: String,
    pub file: String,
    pub line: u64,
    pub outcome: TestOutcome,
    /// Its error, and what it printed.
    pub detail: String,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum TestOutcome {
    Passed,
    Failed,
    Skipped,
}

impl Policies {
    /// Runs the tests in `dir` of the tree, which messages call `folder`.
    pub async fn test(
        tree: &dyn Tree,
        dir: &str,
        folder: &str,
        toolbox: &Toolbox<'_>,
    ) -> Result<Vec<RegoTest>, Unusable> {
        let is_rego = |path: &str| path.to_lowercase().ends_with(".rego");
        let files = Files::read(tree, dir, folder, is_rego)
            .map_err(|mistake| Unusable::Mistakes(vec![mistake]))?;
        let compiled = compile::compile(&files, folder, toolbox).await?;
        let opa = Opa::new(toolbox, &files.modules).await?;
        opa.write(&compiled.capabilities, &compiled.old, &compiled.data)?;
        let results = opa.test().await?;
        let mut tests: Vec<_> = items(&results).map(|it| read(it, &opa)).collect();
        tests.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        Ok(tests)
    }
}

fn read(result: &Value, opa: &Opa) -> RegoTest {
    let package = text(&result["package"]).trim_start_matches("data.");
    let printed = BASE64_STANDARD.decode(text(&result["output"]));
    let printed = String::from_utf8_lossy(&printed.unwrap_or_default()).into_owned();
    let module = opa.module_at(&result["location"]);
    RegoTest {
        name: format!("{package}.{}", text(&result["name"])),
        file: module.map(|(_, it)| it.name.clone()).unwrap_or_default(),
        line: result["location"]["row"].as_u64().unwrap_or(1),
        outcome: if result["fail"] == true || !result["error"].is_null() {
            TestOutcome::Failed
        } else if result["skip"] == true {
            TestOutcome::Skipped
        } else {
            TestOutcome::Passed
        },
        detail: format!("{}\n{printed}", text(&result["error"]["message"]))
            .trim()
            .to_owned(),
    }
}
