//! Trivy, on the plan's true values written out as HCL, in a private file.
//!
//! Trivy can read plan JSON, but keeps only the first of a list of blocks, and passes a whole plan that it fails to
//! convert, as it does one with a nested `dynamic` block.

use std::collections::HashMap;
use std::fmt::Write;

use serde_json::Value;
use yiac_config::Data;
use yiac_plan::Plan;

use super::{Runner, answer, items, text};
use crate::RawFinding;

pub(super) async fn scan(runner: &Runner<'_>, plan: &Plan) -> Result<Vec<RawFinding>, String> {
    let is_kept = |it: &&Value| {
        it["mode"] == "managed" && it["change"]["after"].is_object() && is_name(text(&it["type"]))
    };
    let resources: Vec<_> = items(&plan.unredacted["resource_changes"])
        .filter(is_kept)
        .collect();
    runner.write(
        "plan/main.tf",
        hcl(&resources, &plan.unredacted["configuration"]["root_module"]).as_bytes(),
    )?;
    let offline = [
        "--skip-check-update",
        "--skip-version-check",
        "--disable-telemetry",
        "--cache-dir=cache",
    ];
    let output = runner
        .run(
            &[
                &["config", "--format=json", "--exit-code=0"][..],
                &offline,
                &["plan"],
            ]
            .concat(),
            &[],
            &[0],
        )
        .await?;
    let report = answer(&output.stdout, "SchemaVersion")?;
    if String::from_utf8_lossy(&output.stderr).contains("Error parsing")
        || (!resources.is_empty() && report["Results"].is_null())
    {
        return Err("it could not read the plan".into());
    }
    let raise = |found: &Value| {
        let number = text(&found["CauseMetadata"]["Resource"])
            .split_once(".r")
            .and_then(|(_, rest)| rest.parse::<usize>().ok());
        let resource = number.and_then(|number| resources.get(number));
        // What this plan leaves as it is was judged when it last changed.
        resource
            .is_none_or(|it| it["change"]["actions"][0] != "no-op")
            .then(|| RawFinding {
                policy: format!("trivy.{}", text(&found["ID"]).trim_start_matches("AVD-")),
                address: resource.map(|it| text(&it["address"]).to_owned()),
                message: [&found["Message"], &found["Resolution"]]
                    .map(|it| text(it).trim().trim_end_matches('.'))
                    .join(". ")
                    + ".",
                is_warning: matches!(text(&found["Severity"]), "LOW" | "MEDIUM"),
                ..RawFinding::default()
            })
    };
    let found = items(&report["Results"]).flat_map(|result| items(&result["Misconfigurations"]));
    Ok(found
        .filter(|it| it["Status"] != "PASS")
        .filter_map(raise)
        .collect())
}

fn is_name(key: &str) -> bool {
    key.starts_with(|c: char| c.is_ascii_alphabetic())
        && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// A block for each instance, named after its place in `resources`.
fn hcl(resources: &[&Value], root: &Value) -> String {
    let short = |it: &Value| format!("{}.{}", text(&it["type"]), text(&it["name"]));
    let mut places = HashMap::new();
    for (at, it) in resources.iter().enumerate() {
        // An instance is found by its key, or else stands for them all.
        for index in [it["index"].to_string(), String::new()] {
            places.insert((text(&it["module_address"]), short(it), index), at);
        }
    }
    let mut written = HashMap::new();
    declarations(root, String::new(), &mut written);
    let mut code = String::from("variable \"unknown\" {}\n");
    for (at, resource) in resources.iter().enumerate() {
        let (module, change) = (text(&resource["module_address"]), &resource["change"]);
        let calls: String = module
            .split('[')
            .map(|part| part.rsplit(']').next().unwrap_or_default())
            .collect();
        let expressions = written.get(&(calls.clone(), short(resource))).copied();
        let awaited = awaited(
            &change["after_unknown"],
            expressions.unwrap_or(&Value::Null),
            &|expression| reads_a_result(root, &calls, expression),
        );
        let mut links = HashMap::new();
        for (name, expression) in expressions
            .and_then(Value::as_object)
            .into_iter()
            .flatten()
            .filter(|(name, _)| is_name(name))
        {
            // Trivy ties a bucket to its settings, say, by the reference between them.
            let sibling =
                parts(text(&expression["references"][0])).and_then(|(target, index, attribute)| {
                    let indexes = [
                        index.map_or(resource["index"].to_string(), str::to_owned),
                        String::new(),
                    ];
                    let at = *indexes
                        .into_iter()
                        .find_map(|index| places.get(&(module, target.to_owned(), index)))?;
                    Some((
                        format!("{}.r{at}.{attribute}", text(&resources[at]["type"])),
                        &resources[at]["change"]["after"],
                    ))
                });
            let value = &change["after"][name];
            let link = match change["after_unknown"][name] == true {
                true => Some(sibling.map_or("var.unknown".into(), |(link, _)| link)),
                false => sibling
                    .filter(|(link, other)| {
                        link.ends_with(".id") && value.is_string() && other["id"] == *value
                    })
                    .map(|(link, _)| link),
            };
            links.extend(link.map(|link| (name.as_str(), link)));
        }
        let _ = writeln!(
            code,
            "resource \"{}\" \"r{at}\" {{",
            text(&resource["type"])
        );
        links
            .iter()
            .for_each(|(name, link)| _ = writeln!(code, "{name} = {link}"));
        body(
            &change["after"],
            &awaited,
            &|name| !links.contains_key(name) && !["count", "for_each", "id"].contains(&name),
            &mut code,
        );
    }
    code
}

/// A reference's resource, key and attribute. The plan cuts one short at a computed key, and `id` is then most likely.
fn parts(reference: &str) -> Option<(&str, Option<&str>, &str)> {
    let (instance, attribute) = reference
        .rsplit_once('.')
        .filter(|(instance, _)| instance.contains('.'))
        .unwrap_or((reference, "id"));
    let (target, index) = instance
        .split_once('[')
        .map_or((instance, None), |(it, key)| (it, key.strip_suffix(']')));
    is_name(attribute).then_some((target, index, attribute))
}

/// Each resource's expressions, by its module's address and its own.
fn declarations<'a>(
    module: &'a Value,
    address: String,
    found: &mut HashMap<(String, String), &'a Value>,
) {
    found.extend(items(&module["resources"]).map(|it| {
        (
            (address.clone(), text(&it["address"]).to_owned()),
            &it["expressions"],
        )
    }));
    for (name, call) in module["module_calls"].as_object().into_iter().flatten() {
        declarations(
            &call["module"],
            format!("{address}.module.{name}")
                .trim_start_matches('.')
                .to_owned(),
            found,
        );
    }
}

/// Marks the unknown arguments for which `is_awaited` holds, through each block that is the only one of its kind. The
/// plan may sort several blocks otherwise than they were written.
fn awaited(unknown: &Value, expressions: &Value, is_awaited: &dyn Fn(&Value) -> bool) -> Value {
    let marks = unknown.as_object().into_iter().flatten();
    let marks = marks.filter_map(|(name, unknown)| {
        let written = &expressions[name];
        let mark = match (
            unknown.as_array().map(Vec::as_slice),
            written.as_array().map(Vec::as_slice),
        ) {
            (Some([unknown]), Some([written])) => awaited(unknown, written, is_awaited),
            _ if *unknown == true && is_awaited(written) => Value::Bool(true),
            _ => return None,
        };
        Some((name.clone(), mark))
    });
    Value::Object(marks.collect())
}

/// Whether an expression of the module at `calls` reads another resource, itself or as a whole input. An input that
/// nobody gave is unknown too where the provider has a default, and must still be judged as missing.
fn reads_a_result(root: &Value, calls: &str, expression: &Value) -> bool {
    match text(&expression["references"][0]).split_once('.') {
        Some(("var", input)) => calls.rsplit_once("module.").is_some_and(|(caller, name)| {
            let caller = caller.trim_end_matches('.');
            let names = caller.split('.').skip(1).step_by(2);
            let module = names.fold(root, |module, name| &module["module_calls"][name]["module"]);
            reads_a_result(
                root,
                caller,
                &module["module_calls"][name]["expressions"][input],
            )
        }),
        Some(("local" | "each" | "count", _)) | None => false,
        Some(_) => true,
    }
}

fn body(values: &Value, awaited: &Value, is_wanted: &dyn Fn(&str) -> bool, code: &mut String) {
    for (name, mark) in awaited.as_object().into_iter().flatten() {
        if *mark == true && is_name(name) && is_wanted(name) {
            let _ = writeln!(code, "{name} = var.unknown");
        }
    }
    for (name, value) in values
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(name, _)| is_name(name) && is_wanted(name))
    {
        match value {
            Value::Null => {}
            Value::Array(blocks) if blocks.iter().all(Value::is_object) => {
                for block in blocks {
                    let _ = writeln!(code, "{name} {{");
                    body(block, &awaited[name], &|_| true, code);
                }
            }
            // Trivy obeys `#trivy:ignore:` even inside a string. The escape means the same colon.
            _ => {
                _ = writeln!(
                    code,
                    "{name} = {}",
                    Data::from(value)
                        .to_hcl()
                        .replace("ignore:", "ignore\\u003a")
                )
            }
        }
    }
    code.push_str("}\n");
}
