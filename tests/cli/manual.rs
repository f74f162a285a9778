//! The references are what the binary prints, and the manual's links lead somewhere. `INSTA_UPDATE=always` rewrites them.

use std::path::Path;

use serde_json::Value;
use yiac_test::{Sandbox, files, project};

#[track_caller]
fn assert_current(page: impl AsRef<Path>, expected: &str) {
    let path = project().join(page);
    if std::env::var_os("INSTA_UPDATE").is_some_and(|it| it == "always") {
        std::fs::write(&path, expected).unwrap();
    }
    assert!(
        std::fs::read_to_string(&path).is_ok_and(|it| it == expected),
        "{} is stale",
        path.display()
    );
}

#[test]
fn the_module_reference_is_current() {
    let repo = Sandbox::empty();
    assert_current(
        "modules/README.md",
        &repo.yiac("modules --format markdown").exits(0).stdout,
    );
    for manifest in files(&project().join("modules"))
        .into_iter()
        .filter(|it| it.ends_with("module.yaml"))
    {
        let name = manifest
            .parent()
            .unwrap()
            .file_name()
            .unwrap()
            .to_str()
            .unwrap();
        let page = repo.yiac(&format!("modules show {name}")).exits(0).stdout;
        assert_current(manifest.with_file_name("README.md"), &page);
    }
}

/// A command's help and its subcommands', with the global options only once.
fn command_sections(repo: &Sandbox, command: &str) -> String {
    let help = repo.yiac(&format!("{command} -h")).exits(0).stdout;
    let parts = || help.trim_end().split("\n\n");
    let own: Vec<_> = parts()
        .filter(|part| command.is_empty() || !part.starts_with("Global options:"))
        .collect();
    let listed = parts()
        .filter_map(|part| part.strip_prefix("Commands:\n"))
        .flat_map(str::lines);
    let names = listed
        .filter_map(|line| line[2..].split(' ').next())
        .filter(|name| !["", "help"].contains(name));
    let below: String = names
        .map(|name| command_sections(repo, &format!("{command} {name}")))
        .collect();
    format!(
        "\n## yiac{command}\n\n```text\n{}\n```\n{below}",
        own.join("\n\n")
    )
}

#[test]
fn the_command_reference_is_current() {
    let head = "# Command reference\n\nGenerated from `yiac -h`. [Commands](../commands.md) explains selectors and formats.\n";
    assert_current(
        "docs/reference/commands.md",
        &(head.to_owned() + &command_sections(&Sandbox::empty(), "")),
    );
}

/// A row for each key at or below `path`, less those that `other` has too.
fn setting_rows(path: &str, schema: &Value, other: &Value) -> String {
    let (path, schema, other) = match schema["type"][0].as_str() {
        Some("array") => (format!("{path}[]"), &schema["items"], &other["items"]),
        _ if schema["additionalProperties"].is_object() => (
            format!("{path}.NAME"),
            &schema["additionalProperties"],
            other,
        ),
        _ => (path.to_owned(), schema, other),
    };
    let fields = schema["properties"].as_object().into_iter().flatten();
    let row = |(name, field): (&String, &Value)| {
        let key = format!("{path}.{name}").trim_start_matches('.').to_owned();
        let meaning = field["description"]
            .as_str()
            .unwrap_or_else(|| panic!("{key} has no description"));
        format!(
            "| `{key}` | {} | {meaning} |\n{}",
            setting_type(field),
            setting_rows(&key, field, &Value::Null)
        )
    };
    fields
        .filter(|(name, _)| other["properties"].get(name).is_none())
        .map(row)
        .collect()
}

fn setting_type(schema: &Value) -> String {
    let choices = |schema: &Value| {
        let words = schema["enum"].as_array()?.iter().filter_map(Value::as_str);
        Some(format!("`{}`", words.collect::<Vec<_>>().join("`, `")))
    };
    match schema["type"][0].as_str() {
        Some("object") => choices(&schema["additionalProperties"])
            .map_or("map".into(), |it| format!("map of {it}")),
        Some("array") => "list".into(),
        Some("string") => "text".into(),
        other => choices(schema).or(other.map(str::to_owned)).unwrap(),
    }
}

#[test]
fn the_settings_reference_is_current() {
    let repo = Sandbox::local();
    repo.yiac("schema").exits(0);
    let [mut top, lower] = ["config", "common_vars"].map(|name| {
        serde_json::from_str::<Value>(&repo.read(format!(".schemas/{name}.json"))).unwrap()
    });
    // A workspace takes its entry's keys, which are listed once.
    top["properties"]["stacks"]["items"]["properties"]["workspaces"]["additionalProperties"] =
        Value::Null;
    let (existing, drift) = (
        top["properties"]["stacks"]["items"].take(),
        &top["properties"]["drift"],
    );
    let only_top = setting_rows("", &top, &lower)
        + &setting_rows("stacks[]", &existing, &lower)
        + &setting_rows("drift", drift, &lower["properties"]["drift"]);
    let table = "| Key | Type | Meaning |\n| --- | --- | --- |";
    let page = format!(
        "# Settings reference\n\nGenerated from `yiac schema`. [Settings](../settings.md) explains the layers.\n\n\
         ## In any layer\n\n{table}\n{}\n## Only in `config.yaml`\n\n{table}\n{only_top}",
        setting_rows("", &lower, &Value::Null)
    );
    assert_current("docs/reference/settings.md", &page);
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut pages = files(&project().join("docs"));
    pages.retain(|page| page.extension().is_some_and(|it| it == "md"));
    pages.extend(
        ["README.md", "CHANGELOG.md", "modules/README.md"].map(|name| project().join(name)),
    );
    let anchor = |heading: &str| {
        heading
            .to_lowercase()
            .replace(' ', "-")
            .replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "")
    };
    for page in pages {
        let text = std::fs::read_to_string(&page).unwrap();
        let links = text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (path, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if path.is_empty() {
                page.clone()
            } else {
                page.parent().unwrap().join(path)
            };
            let has_heading = || {
                let text = std::fs::read_to_string(&target).unwrap();
                text.lines().any(|line| {
                    line.starts_with('#') && anchor(line.trim_start_matches('#').trim()) == heading
                })
            };
            assert!(
                target.exists() && (heading.is_empty() || has_heading()),
                "{}: {link}",
                page.display()
            );
        }
    }
}
