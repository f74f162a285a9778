//! The list of modules, and each one's page. The Markdown is what the catalog keeps as its docs.

use std::collections::BTreeMap;

use serde_json::json;
use yiac_plan::{plural, printable};
use yiac_stack::Manual;

use super::output::{print, print_json};
use crate::args::Format;

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn show_list(manuals: &[Manual], format: Format) {
    let width = manuals
        .iter()
        .map(|manual| manual.name.len())
        .max()
        .unwrap_or(0);
    match format {
        Format::Json => {
            let brief = |it: &Manual| json!({ "name": it.name, "origin": it.origin, "cloud": it.cloud, "category": it.category, "description": it.description, "stateful": it.stateful });
            print_json(&json!({ "modules": manuals.iter().map(brief).collect::<Vec<_>>() }));
        }
        Format::Markdown => print(&printable(&catalog_page(manuals))),
        _ => {
            for it in manuals {
                let row = format!("{:width$}  {}", it.name, one_line(&it.description));
                print(&printable(&format!("{}\n", row.trim_end())));
            }
        }
    }
}

/// A table for each cloud, with links that lead from `modules/README.md` to the modules' pages.
fn catalog_page(manuals: &[Manual]) -> String {
    let mut clouds = BTreeMap::<_, Vec<_>>::new();
    for it in manuals {
        clouds.entry(it.cloud.as_deref()).or_default().push(it);
    }
    let mut page = "# Modules\n".to_owned();
    for (cloud, mut manuals) in clouds {
        manuals.sort_by_key(|it| &it.category);
        page += &format!(
            "\n## {}\n\n{}.\n\n| Module | Category | Is |\n| --- | --- | --- |\n",
            cloud.map_or("This repository", title),
            plural(manuals.len(), "module")
        );
        for it in manuals {
            let name = &it.name;
            let link = cloud.map_or(format!("`{name}`"), |cloud| {
                format!("[`{name}`]({cloud}/{name}/README.md)")
            });
            let description = one_line(&it.description).replace('|', "\\|");
            page += &format!("| {link} | {} | {description} |\n", it.category);
        }
    }
    page
}

fn title(cloud: &str) -> &str {
    match cloud {
        "aws" => "AWS",
        "azure" => "Azure",
        "gcp" => "Google Cloud",
        "github" => "GitHub",
        "grafana" => "Grafana",
        "helm" => "Helm",
        "kubernetes" => "Kubernetes",
        "local" => "No cloud",
        other => other,
    }
}

/// How far the platform's tests take a catalog module's example.
fn how_tested(manual: &Manual) -> Option<String> {
    let cloud = manual.cloud.as_deref()?;
    let how = match (&manual.planned_only, cloud) {
        _ if manual.untested.is_some() => return None,
        (Some(why), _) => format!("plan this example with the real provider, and do not apply it: {}", why.trim()),
        (None, "aws") => "apply this example on moto, a local stand-in for AWS, plan it again to no change, and destroy it.".into(),
        (None, "local") => "apply this example with the real provider.".into(),
        (None, _) => "plan this example with the real provider, and do not apply it.".into(),
    };
    Some(format!("\nThe tests {how}\n"))
}

/// As Markdown, which reads well enough on a terminal too.
pub fn show_manual(manual: &Manual, format: Format) {
    if format == Format::Json {
        return print_json(&json!({ "modules": [manual] }));
    }
    let mut text = format!("# {}\n\n{}\n", manual.name, manual.description);
    text.extend(
        manual
            .stateful
            .then_some("\nIt holds data, so deleting or replacing it needs a waiver.\n"),
    );
    text.extend(
        manual
            .untested
            .as_ref()
            .map(|why| format!("\n**Untested:** {why}\n")),
    );
    let mut section = |title: &str, body: String| {
        text.extend((!body.is_empty()).then(|| format!("\n## {title}\n\n{body}")))
    };
    section(
        "Example",
        manual
            .example
            .as_ref()
            .map(|yaml| {
                format!(
                    "```yaml\n{}\n```\n{}",
                    yaml.trim_end(),
                    how_tested(manual).unwrap_or_default()
                )
            })
            .unwrap_or_default(),
    );
    let item = |it: &yiac_stack::Input| {
        let (kind, default) = (it.r#type.as_deref(), it.default.as_deref());
        let mut facts: Vec<_> = kind
            .filter(|kind| !kind.contains('\n'))
            .map(|kind| format!("`{kind}`"))
            .into_iter()
            .collect();
        facts.extend(kind.map(|_| match default {
            None => "required".into(),
            Some("null" | "{}" | "[]") => "optional".into(),
            Some(default) => format!("default `{}`", one_line(default)),
        }));
        facts.extend(it.sensitive.then(|| "sensitive".into()));
        let deprecation = manual.deprecated.get(&it.name).filter(|_| kind.is_some());
        facts.extend(deprecation.map(|it| format!("**deprecated**; {}", it.advice())));
        let facts = if facts.is_empty() {
            String::new()
        } else {
            format!(" ({})", facts.join(", "))
        };
        let block = kind
            .filter(|kind| kind.contains('\n'))
            .map(|kind| format!("\n```hcl\n{kind}\n```").replace('\n', "\n  "));
        format!(
            "- `{}`{facts}: {}{}\n",
            it.name,
            one_line(&it.description),
            block.unwrap_or_default()
        )
    };
    let name = |it: &yiac_stack::Name| {
        format!(
            "- `{}`, in place of `{}`: `{}`\n",
            it.field,
            it.input,
            it.modules.join("`, `")
        )
    };
    section(
        "Names of other entries",
        manual.names.iter().map(name).collect(),
    );
    section("Inputs", manual.inputs.iter().map(item).collect());
    section("Outputs", manual.outputs.iter().map(item).collect());
    section(
        "Resources",
        manual
            .resources
            .iter()
            .map(|address| format!("- `{address}`\n"))
            .collect(),
    );
    print(&printable(&text));
}
