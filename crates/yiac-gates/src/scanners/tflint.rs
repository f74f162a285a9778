//! TFLint, on the consumer's own modules. The catalog's are linted before a release, and a root holds no code.

use std::collections::BTreeSet;

use yiac_plan::Place;

use super::{Runner, answer, items, text};
use crate::RawFinding;

/// In the platform. A consumer's own file would let a change switch off the rule that it breaks.
pub const TFLINT_CONFIG: &str = "config/tflint.hcl";

pub(super) async fn scan(runner: &Runner<'_>) -> Result<Vec<RawFinding>, String> {
    let modules = &runner.toolbox.modules;
    runner.write(
        "tflint.hcl",
        &runner
            .toolbox
            .platform
            .read(TFLINT_CONFIG)
            .map_err(|error| error.to_string())?,
    )?;
    // A comment that silences a rule would be a waiver that no reviewer is shown.
    modules.iter().try_for_each(|(path, bytes)| {
        runner.write(
            path,
            String::from_utf8_lossy(bytes)
                .replace("tflint-ignore", "ignored")
                .as_bytes(),
        )
    })?;
    let dirs: BTreeSet<_> = modules
        .iter()
        .filter_map(|(path, _)| Some(path.strip_suffix(".tf")?.rsplit_once('/')?.0))
        .collect();
    let config = format!("--config={}", runner.dir().join("tflint.hcl").display());
    let mut raw_findings = Vec::new();
    // With no module, the empty folder still shows that it runs.
    for dir in dirs.iter().chain(dirs.is_empty().then_some(&".")) {
        let args = [
            "--format=json",
            "--force",
            "--call-module-type=none",
            &config,
            &format!("--chdir={dir}"),
        ];
        let report = answer(&runner.run(&args, &[], &[0]).await?.stdout, "issues")?;
        raw_findings.extend(
            items(&report["issues"])
                .filter(|_| !dirs.is_empty())
                .map(|issue| {
                    let file = Some(text(&issue["range"]["filename"]))
                        .filter(|file| !file.is_empty())
                        .map_or(format!("{dir}/main.tf"), str::to_owned);
                    RawFinding {
                        policy: format!("tflint.{}", text(&issue["rule"]["name"])),
                        address: Some(dir.to_string()),
                        message: text(&issue["message"]).to_owned(),
                        place: Some(Place {
                            file,
                            line: issue["range"]["start"]["line"].as_u64().unwrap_or(1).max(1)
                                as usize,
                        }),
                        is_warning: matches!(text(&issue["rule"]["severity"]), "notice" | "info"),
                        ..RawFinding::default()
                    }
                }),
        );
    }
    Ok(raw_findings)
}
