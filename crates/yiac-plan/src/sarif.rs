//! The report's findings and errors as SARIF 2.1.0, for code scanning.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::{Place, Report, Status};

fn text(message: &str) -> Value {
    // Square brackets would make a link.
    let text = message
        .replace('\\', "\\\\")
        .replace('[', "\\[")
        .replace(']', "\\]");
    json!({ "text": text })
}

fn result(rule: &str, level: &str, message: String, place: &Option<Place>) -> Value {
    // Code scanning drops a result that has no location.
    let (file, line) = place
        .as_ref()
        .map_or(("config.yaml", 1), |place| (&place.file, place.line));
    let location = json!({ "artifactLocation": { "uri": crate::markdown::url_path(file) }, "region": { "startLine": line } });
    json!({ "ruleId": rule, "level": level, "message": text(&message), "locations": [{ "physicalLocation": location }] })
}

pub fn sarif(report: &Report) -> Value {
    let problems = report
        .errors
        .iter()
        .chain(report.stacks.iter().flat_map(|stack| &stack.errors));
    let mut results: Vec<_> = problems
        .map(|it| {
            result(
                "yiac",
                "error",
                format!("{} {}", it.message, it.help),
                &it.place,
            )
        })
        .collect();
    for (stack, finding) in report
        .stacks
        .iter()
        .flat_map(|stack| stack.findings.iter().map(move |it| (stack, it)))
    {
        let message = format!("{} {}: {}", stack.id, finding.label, finding.message);
        let mut result = result(
            &finding.policy,
            if finding.blocking { "error" } else { "note" },
            message,
            &finding.place,
        );
        finding.waiver.iter().for_each(|terms| {
            result["suppressions"] = json!([{ "kind": "external", "justification": terms }])
        });
        results.push(result);
    }
    let rules: BTreeSet<_> = results
        .iter()
        .filter_map(|result| result["ruleId"].as_str())
        .collect();
    let rules: Vec<_> = rules
        .into_iter()
        .map(|id| json!({ "id": id, "shortDescription": { "text": id } }))
        .collect();
    let driver = json!({ "name": "yiac", "version": env!("CARGO_PKG_VERSION"), "rules": rules });
    let mut invocation = json!({ "executionSuccessful": report.worst() != Status::Failed });
    let cautions = report.stacks.iter().flat_map(|stack| {
        let cautions = stack.cautions.iter();
        cautions.map(
            |it| json!({ "level": "warning", "message": text(&format!("{}: {it}", stack.id)) }),
        )
    });
    let cautions = Vec::from_iter(cautions);
    if !cautions.is_empty() {
        invocation["toolExecutionNotifications"] = cautions.into();
    }
    json!({ "version": "2.1.0", "runs": [{ "tool": { "driver": driver }, "invocations": [invocation], "results": results }] })
}
