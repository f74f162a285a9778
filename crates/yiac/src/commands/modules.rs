//! `yiac modules`. The Markdown that it prints is what the catalog keeps as its docs.

use clap::{Args, Subcommand};
use serde_json::json;
use yiac_error::Error;
use yiac_plan::{plural, printable};
use yiac_repo::Consumer;
use yiac_setup::modules::{Checked, Library};
use yiac_stack::Manual;

use crate::app::{App, catch_interrupts};
use crate::args::Format;
use crate::exit;
use crate::view::output::{print, print_json};
use crate::view::report::problem;

#[derive(Args)]
pub struct Modules {
    #[command(subcommand)]
    action: Option<ModulesAction>,
}

#[derive(Subcommand)]
enum ModulesAction {
    /// List this repository's modules and the catalog's (the default)
    List,
    /// Print a module's example, inputs and outputs
    Show { name: String },
    /// Check modules' rules, format and lint, and run their tests
    Check {
        /// [default: this repository's own modules; outside a repository, the catalog]
        names: Vec<String>,
    },
}

impl Modules {
    pub async fn run(&self, app: &App) -> Result<u8, Error> {
        let (consumer, format) = (app.any_consumer()?, app.format());
        let open = |names| Library::open(consumer, &app.host, names);
        match self.action.as_ref().unwrap_or(&ModulesAction::List) {
            ModulesAction::List => show_list(&open(&[])?.manuals(), format),
            ModulesAction::Show { name } => {
                for manual in open(std::slice::from_ref(name))?.manuals() {
                    show_manual(&manual, format);
                }
            }
            ModulesAction::Check { names } => {
                catch_interrupts()?;
                let only_own = names.is_empty() && Consumer::find_root(&app.cwd).is_some();
                let checked = open(names)?.check(only_own, &app.host, &app.progress).await;
                show_checked(&checked, format);
                if checked.iter().any(|module| !module.errors.is_empty()) {
                    return Ok(exit::BAD_INPUT);
                }
            }
        }
        Ok(exit::DONE)
    }
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn show_list(manuals: &[Manual], format: Format) {
    let width = manuals
        .iter()
        .map(|manual| manual.name.len())
        .max()
        .unwrap_or(0);
    let rows = |row: &dyn Fn(&Manual, String) -> String| {
        printable(
            &manuals
                .iter()
                .map(|it| row(it, one_line(&it.description)))
                .collect::<String>(),
        )
    };
    match format {
        Format::Json => {
            let brief = |it: &Manual| json!({ "name": it.name, "origin": it.origin, "category": it.category, "description": it.description, "stateful": it.stateful });
            print_json(&json!({ "modules": manuals.iter().map(brief).collect::<Vec<_>>() }));
        }
        Format::Markdown => {
            let row = |it: &Manual, description: String| {
                format!(
                    "| `{}` | {} | {} |\n",
                    it.name,
                    it.category,
                    description.replace('|', "\\|")
                )
            };
            print(&format!(
                "| Module | Category | Is |\n| --- | --- | --- |\n{}",
                rows(&row)
            ));
        }
        _ => print(&rows(&|it, description| {
            format!("{:width$}  {description}", it.name)
                .trim_end()
                .to_owned()
                + "\n"
        })),
    }
}

/// As Markdown, which reads well enough on a terminal too.
fn show_manual(manual: &Manual, format: Format) {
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
            .map(|yaml| format!("```yaml\n{}\n```\n", yaml.trim_end()))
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

fn show_checked(all: &[Checked], format: Format) {
    if format == Format::Json {
        return print_json(&json!({ "modules": all }));
    }
    for module in all {
        let verdict = if module.errors.is_empty() {
            format!("passed {}", module.steps.join(", "))
        } else {
            "failed".into()
        };
        print(&printable(&format!("{}: {verdict}\n", module.name)));
        module
            .errors
            .iter()
            .for_each(|error| print(&problem(error, "  ")));
    }
    print(&format!(
        "{} checked, {} failed\n",
        plural(all.len(), "module"),
        all.iter().filter(|it| !it.errors.is_empty()).count()
    ));
}
