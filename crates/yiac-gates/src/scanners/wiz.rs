//! Wiz's CLI, version 1. The tenant's own policies give the verdict.

use serde_json::Value;
use yiac_plan::Plan;

use super::{Runner, answer, items, text};
use crate::RawFinding;

const POLICY_FAILED: i32 = 4;

pub(super) async fn scan(runner: &Runner<'_>, plan: &Plan) -> Result<Vec<RawFinding>, String> {
    runner.write("plan/plan.json", plan.redacted().to_string().as_bytes())?;
    let args = [
        "scan",
        "dir",
        "plan",
        "--no-publish",
        "--json-output-file",
        "wiz.json",
    ];
    let output = runner
        .run(
            &args,
            &["WIZ_CLIENT_ID", "WIZ_CLIENT_SECRET"],
            &[0, POLICY_FAILED],
        )
        .await?;
    let report = answer(
        &std::fs::read(runner.dir().join("wiz.json")).unwrap_or_default(),
        "status",
    )?;
    let has_failed = match (text(&report["status"]["verdict"]), output.status.success()) {
        ("PASSED_BY_POLICY", true) => return Ok(Vec::new()),
        ("WARN_BY_POLICY", true) => false,
        ("FAILED_BY_POLICY", _) => true,
        (verdict, _) => {
            return Err(format!(
                "its verdict `{verdict}` is not known, or disagrees with its exit code"
            ));
        }
    };
    let result = &report["result"];
    let rules = items(&result["ruleMatches"]).chain(items(&result["iac"]["ruleMatches"]));
    let raise = |(rule, found): (&Value, &Value)| RawFinding {
        policy: format!(
            "wiz.{}",
            rule["rule"]["shortId"]
                .as_str()
                .unwrap_or(text(&rule["rule"]["id"]))
        ),
        address: found["resourceName"].as_str().map(address),
        message: format!(
            "{}. {}",
            text(&rule["rule"]["name"]),
            text(&found["expected"])
        )
        .trim()
        .to_owned(),
        is_warning: !has_failed || items(&rule["failedPolicyMatches"]).next().is_none(),
        ..RawFinding::default()
    };
    let mut raw_findings: Vec<_> = rules
        .flat_map(|rule| items(&rule["matches"]).map(move |found| (rule, found)))
        .map(raise)
        .collect();
    if raw_findings.iter().all(|it| it.is_warning == has_failed) {
        let message = format!(
            "Wiz's verdict is {}. Run `wizcli scan dir` on the plan for the rules.",
            text(&report["status"]["verdict"])
        );
        raw_findings.push(RawFinding {
            policy: "wiz".into(),
            message,
            is_warning: !has_failed,
            ..RawFinding::default()
        });
    }
    Ok(raw_findings)
}

/// It writes `TYPE[NAME]`.
fn address(name: &str) -> String {
    let parts = name
        .strip_suffix(']')
        .and_then(|name| name.split_once('['))
        .filter(|(kind, _)| !kind.contains('.'));
    parts.map_or(name.to_owned(), |(kind, name)| format!("{kind}.{name}"))
}
